"""Drafts of checks for existing ADRs, from what a record names and what the repository has or had."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.folding import fold
from magi_lint.base.ordering import invert
from magi_lint.base.paths import is_foreign, is_markup
from magi_lint.base.pattern import pattern
from magi_lint.code.enforce.checks import Checks
from magi_lint.code.enforce.manifests import Dependency, ecosystem_of, read_dependencies
from magi_lint.code.enforce.results import try_checks
from magi_lint.code.files import FileIndex, read_files, text_of
from magi_lint.code.references.path_history import PathHistory
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.read.decision import split_sentences
from magi_lint.kinds.adr.read.lexicon import MARK, lexicon_for
from magi_lint.markup.document import Document, open_document

_MOST_MANIFESTS = 300
#: Earlier versions of manifests, spread evenly over the history.
_MOST_VERSIONS = 400
_MOST_FILES_FOR_AN_ADR = 3
_FEWEST_IN_A_STACK = 2
#: How far before a path a negation may stand.
_NEGATION_REACH = 40

#: A code span, or a word that may be a package's name, with any version after it.
_NAME = pattern(r"(?:`(?P<code>[^`]{1,120})`|(?P<word>@?\w(?:[\w./:-]*\w)?))(?: \(?v?\d+(?:\.[\dx]+)*\+?\)?)?")
_VERSIONED = pattern(r"(?<=\w)(?:\[[\w,]+\]|[@<>=~^ ]+[\d^~].*)$")
_PACKAGE = r"(?:@[\w-]+/)?[a-z][a-z0-9]*(?:-[a-z0-9]+)*"
_PACKAGE_SHAPE = pattern(_PACKAGE)
#: The rest of a product's name, as in "React Hook Form".
_MORE_WORDS = pattern(r"( \w+)( \w+)?")
_NAME_BEFORE = pattern(r"[a-z,;] [A-Z]\w+ $")
_BY_MEANS_OF = pattern(r"\b(?:with|via|using|through|uses|is) $")
#: After one of these, a package is the background of a decision and not its subject.
_BACKGROUND = pattern(r"\b(?:for|in|into|of|from|like|than|under|inside|its|existing|current)(?: the)? $")
#: A noun after a name may show that it only describes that noun: "use request headers".
_NOUN_FOLLOWS = pattern(
    r" (?!(?:for|as|to|in|on|and|or|with|over|instead|rather|because|everywhere|is|will|behind|async)\b)[a-z`]"
)
_LIST_JOINT = pattern(rf"(?<={MARK}),? ?(?:and|or|nor|\+|/|と|や) ?(?={MARK})")
#: A refusal that is limited to some place forbids no dependency.
_LIMITED = pattern(r" ?(?:in|inside|outside|from|for|on|at|to|as|when|directly)\b")
_CLAUSE_END = pattern("[,、(]|し(?![ぁ-ん])|して(?![はい])")
_TEST_FILE = pattern(r"(?i)(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-]|$)|Tests?\.\w+$")
_TEST_NAME = pattern(r"test_\w+|[Tt]est[A-Z]\w+")
_TEST_DEFINITION = pattern(r"\b(?:def|fn|func|fun|void|function) (test_\w+|[Tt]est[A-Z]\w+)")
_OPTION_NAME = pattern(rf"(?:\w[.):] +)?(?:use )?(?P<code>`)?(?P<name>{_PACKAGE})(?(code)`)(?:$|[:(.|]| [-—–(|])")
_PATH_AND_TEST = pattern(r"([\w./-]+\.\w+)::(?:\w+::)?(\w+)")


class Suggestion(NamedTuple):
    #: The ADR, and the line and sentence of it that the check comes from.
    path: str
    line: int
    sentence: str
    kind: str
    value: str
    #: The glob for `in`, if the check needs one.
    scope: str = ""
    holds: bool = False

    @property
    def check(self) -> dict[str, str]:
        return {self.kind: self.value} | ({"in": self.scope} if self.scope else {})


class _Sentence(NamedTuple):
    line: int
    text: str


class _Package(NamedTuple):
    name: str
    #: Where its name ends in the sentence.
    end: int
    #: Whether a manifest has or had it.
    is_known: bool
    is_code: bool
    #: Whether a noun follows it, as in "React components".
    is_modifier: bool = False


def suggest_checks(project: Project, adrs: Sequence[Adr]) -> list[Suggestion]:
    """The checks that these ADRs seem to call for and do not have yet, each tried on the repository as it is."""
    checks, drafter = project.derive(Checks), _Drafter(project)
    declared = (*checks.in_force, *checks.proposed)
    seen = {(it.adr, it.check.kind, value) for it in declared for value in it.check.values}
    drafts = []
    for draft in (draft for adr in adrs for draft in drafter.drafts(adr)):
        if (draft.path, draft.kind, draft.value) not in seen:
            seen.add((draft.path, draft.kind, draft.value))
            drafts.append(draft)
    verdicts = try_checks(project, [(draft.path, draft.check) for draft in drafts])
    ran = ((draft, verdict) for draft, verdict in zip(drafts, verdicts, strict=True) if verdict)
    return [draft._replace(holds=it.holds) for draft, it in ran if not (it.invalid or it.is_empty)]


def _comparable(name: str) -> str:
    return name.lower().replace("_", "-")


def _known_packages(project: Project) -> dict[str, str]:
    """Maps each name that prose may use to a dependency that the manifests have or had, except our own packages."""
    tree = project.tree
    paths = dict.fromkeys((*tree.files, *project.derive(PathHistory).removals))
    manifests = [it for it in paths if ecosystem_of(it) and not is_foreign(posixpath.dirname(it))][:_MOST_MANIFESTS]
    contents = read_files(tree, list(filter(tree.has, manifests)))
    own = {_comparable(Path(tree.root, path).parent.name) for path in manifests}
    found: dict[str, str] = {}
    for path, content in (*contents, *_earlier_versions(project, manifests)):
        try:
            dependencies = read_dependencies(path, text_of(content) or "")
        except Unreadable:
            continue  # `check` reports a manifest that a check needs
        for dependency in dependencies:
            if _comparable(dependency.name.replace(":", "/").rpartition("/")[2]) not in own:
                found[_comparable(dependency.name)] = dependency.name
                for name in _short_names(dependency):
                    found.setdefault(_comparable(name), dependency.name)
    return found


def _short_names(dependency: Dependency) -> list[str]:
    """Prose says "Biome" for `@biomejs/biome`, and "TanStack Router" for `@tanstack/react-router`."""
    owner, _, last = dependency.name.removeprefix("@").rpartition("/")
    names = [*dependency.aliases, *[last] * (dependency.ecosystem == "go" or owner.startswith(last))]
    if dependency.name.startswith("@"):
        names += [owner] if last in ("core", "client") else [f"{owner}-{last.rpartition('-')[2]}"]
    return names


def _earlier_versions(project: Project, manifests: list[str]) -> Iterator[tuple[str, bytes]]:
    """The path and content of a sample of the manifests' versions in history."""
    git = project.tree.git
    if git is None or not manifests or git.commit("HEAD") is None:
        return
    fields = git.offline.log("--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM", "--format=", paths=manifests)
    versions = [(entry.split()[3], path) for entry, path in zip(fields[::2], fields[1::2], strict=False)]
    versions = versions[:: len(versions) // _MOST_VERSIONS + 1]
    while versions:
        # In a partial clone, git ends at an object that it may not fetch.
        for content in git.offline.blobs([blob for blob, _ in versions], limits.RECORD_BYTES):
            _, path = versions.pop(0)
            if content is None:
                break
            yield path, content


class _Drafter:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lexicon = lexicon_for(project.config.for_readers)
        self._packages = project.derive(_known_packages)
        self._files = project.derive(FileIndex)

    def drafts(self, adr: Adr) -> Iterator[Suggestion]:
        document = open_document(adr.path, text_of(self._project.tree.read(adr.path, limits.RECORD_BYTES)) or "")
        kept = [it for it in _sentences(document) if not any(a <= it.line <= b for a, b in adr.rejected_lines)]
        first, last = adr.decision_lines or (0, 0)
        aside = self._lexicon.pattern("headings", "consequences")
        asides = [it for it in document.sections if first < it.line and aside.search(fold(it.key))]
        deciding = [
            it for it in kept if first < it.line <= last and not any(s.line <= it.line <= s.end for s in asides)
        ]
        opening = deciding[:1]
        title = [_Sentence(adr.title.line, adr.title.text)] if adr.title else []
        deciding, title = ([it for it in part if not self._has("hedges", fold(it.text))] for part in (deciding, title))
        yield from self._dependencies(adr, [*deciding, *title], opening, document)
        yield from list(self._required_files(adr, deciding))[:_MOST_FILES_FOR_AN_ADR]
        yield from self._tests(adr, kept)

    def _has(self, key: str, folded: str) -> bool:
        return self._lexicon.pattern("checks", key).search(folded) is not None

    def _dependencies(
        self, adr: Adr, sentences: list[_Sentence], opening: list[_Sentence], document: Document
    ) -> Iterator[Suggestion]:
        adopted: dict[str, _Sentence] = {}
        refused: dict[str, _Sentence] = {}
        for sentence in sentences:
            for name, is_adopted in self._adopted_or_refused(
                sentence.text, is_opening=sentence in opening, title=adr.title.text if adr.title else ""
            ):
                (adopted if is_adopted else refused).setdefault(name, sentence)
        if adopted:
            # The record chooses a library, so an option that is only a name is another library.
            for line, _ in adr.rejected_lines:
                text = " ".join(block.lines[0] for block in document.between(line, line)) or document.lines[line - 1]
                if (other := self._option_package(text)) and other not in adopted:
                    refused.setdefault(other, _Sentence(line, split_sentences([text])[0]))
        # The ADR's scope may leave out every manifest.
        scope = "**" if adr.ties.scope else ""
        for kind, names, others in (("require-dependency", adopted, refused), ("forbid-dependency", refused, adopted)):
            yield from (Suggestion(adr.path, *names[it], kind, it, scope) for it in names if it not in others)

    def _adopted_or_refused(self, sentence: str, *, is_opening: bool, title: str) -> Iterator[tuple[str, bool]]:
        """Each package that the sentence adopts or refuses, and whether it adopts it."""
        packages, marked = self._marked(sentence)

        def phrases_by_mark(key: str) -> dict[int, re.Match[str]]:
            """The phrases of this lexicon key, by the index of each package that they include."""
            phrases = self._lexicon.pattern("checks", key).finditer(marked)
            return {
                place: phrase
                for phrase in phrases
                for place in range(marked.count(MARK, 0, phrase.start()), marked.count(MARK, 0, phrase.end()))
            }

        adopts, refuses, replaces = phrases_by_mark("adopts"), phrases_by_mark("refuses"), phrases_by_mark("replaces")
        is_stack = sum(package.is_known for package in packages) >= _FEWEST_IN_A_STACK
        # The opening sentence of a decision needs no verb, if it plainly names libraries and tells of no removal.
        needs_no_verb = is_opening and not self._lexicon.words("removal").search(marked)
        for place, package in enumerate(packages):
            phrase = refuses.get(place)
            before = marked[: phrase.start()] if phrase else MARK.join(marked.split(MARK)[: place + 1])
            verb = phrase or adopts.get(place) or replaces.get(place)
            after = _CLAUSE_END.split(marked[verb.end() :])[0] if verb else ""
            if self._lexicon.words("not", "nobody").search(before) or self._lexicon.words("not-after").search(after):
                continue
            if phrase:
                if package.is_known and not _LIMITED.match(marked, phrase.end()):
                    yield package.name, False
            elif place in replaces:
                has_successor = any(packages[it].is_known for it in adopts if it not in replaces)
                if has_successor or (package.is_known and package.is_code):
                    yield package.name, False
            elif package.is_known:
                is_in_title = _comparable(package.name) in _comparable(title).split()
                is_subject = not package.is_modifier and (is_stack or is_in_title or _BY_MEANS_OF.search(before))
                if place in adopts or (
                    needs_no_verb and is_subject and not _BACKGROUND.search(before.rstrip(MARK + ","))
                ):
                    yield package.name, True

    def _marked(self, sentence: str) -> tuple[list[_Package], str]:
        """The packages that a sentence may name, and its folded text with a MARK in place of each."""
        packages: list[_Package] = []
        marked, position = "", 0
        for found in _NAME.finditer(sentence):
            if found.start() >= position and (package := self._package_at(found)):
                packages.append(package)
                marked += sentence[position : found.start()].replace(MARK, " ") + MARK
                position = package.end
        marked += sentence[position:].replace(MARK, " ")
        return packages, _LIST_JOINT.sub(",", " ".join(fold(marked).replace('"', "").replace(":", " ").split()))

    def _package_at(self, found: re.Match[str]) -> _Package | None:
        word, sentence = found["word"], found.string
        if not word:
            written = _VERSIONED.sub("", found["code"])
            known = self._packages.get(_comparable(written))
            is_modifier = _NOUN_FOLLOWS.match(sentence, found.end()) is not None
            package = _Package(known or written, found.end(), known is not None, is_code=True, is_modifier=is_modifier)
            return package if known or _PACKAGE_SHAPE.fullmatch(written) else None
        more, before = _MORE_WORDS.match(sentence, found.end()), sentence[: found.start()]
        ends = [more.end(), more.end(1)] if more else []
        spellings = [(sentence[found.start() : end].replace(" ", "-"), end) for end in ends]
        is_common = word.isalpha() and (word.islower() or word.isupper())
        is_noun = is_common and (_NOUN_FOLLOWS.match(sentence, found.end()) or before.lower().endswith("the "))
        # Between other capitals it is part of another product's name: "Azure OpenAI", "Effect DO".
        is_part = (more and more[1][1].isupper()) or (word[0].isupper() and _NAME_BEFORE.search(before))
        if not (is_noun or is_part):
            spellings += [(word, found.end()), (word.removesuffix(".js"), found.end())]
        for written, end in spellings:
            name = self._packages.get(_comparable(written), "")
            # A Maven artifact such as `org.testcontainers:postgresql` is often named after another product.
            is_its_own = ":" not in name or written.lower().partition("-")[0] in name.partition(":")[0]
            # "Use Material UI's TreeView" chooses the part, and takes the library as given.
            if name and is_its_own and not sentence.startswith(("'s", "’s"), end):
                is_modifier = _NOUN_FOLLOWS.match(sentence, end) is not None
                return _Package(name, end, is_known=True, is_code=False, is_modifier=is_modifier)
        return None

    def _option_package(self, title: str) -> str | None:
        """The package that a rejected option's title names, if the title names nothing else."""
        text = self._lexicon.words("option").sub("", fold(title).replace("*", "").strip("| ")).strip()
        found = _OPTION_NAME.match(text)
        if found is None or self._lexicon.words("nobody").fullmatch(found["name"]):
            return None
        return self._packages.get(_comparable(found["name"])) or (found["name"] if found["code"] else None)

    def _required_files(self, adr: Adr, sentences: list[_Sentence]) -> Iterator[Suggestion]:
        retold = {named.text for named in adr.ties.named if named.is_historical or named.is_removed}
        paths = {named.text for named in adr.ties.named} - retold
        for sentence in sentences:
            for found in _NAME.finditer(sentence.text):
                if (written := found["code"] or found["word"]) not in paths:
                    continue
                before, after = fold(sentence.text[: found.start()]), fold(sentence.text[found.end() :])
                marked = f"{before}{MARK}{after}"
                # After a semicolon it is one item in a list of work, and not what the sentence orders.
                is_aside = ";" in before or self._lexicon.words("not", "nobody").search(before[-_NEGATION_REACH:])
                if self._has("places", marked) and not is_aside and (path := self._path(written, adr)):
                    yield Suggestion(adr.path, *sentence, "require-file", path)

    def _path(self, written: str, adr: Adr) -> str | None:
        """The present or former file or folder that `written` names, from the root. None for a record."""
        path = self._files.named_by(written, adr.path)
        if path is None and not self._files.ending_in(written.strip("/")):
            gone = self._project.derive(PathHistory).ending_in(written.strip("/"))
            path = gone[0].path if len(gone) == 1 else None
        if path is None or path in self._project.records or set(path) & set("*?[]{}()!"):
            return None
        # A file that git ignores is not in another clone, and a top-level folder is there for many reasons.
        is_listed = self._files.ending_in(path) or not self._project.tree.has(path)
        return path if is_listed and ("/" in path or path not in self._project.tree.folders) else None

    def _tests(self, adr: Adr, sentences: list[_Sentence]) -> Iterator[Suggestion]:
        for sentence in sentences:
            for code in (found["code"] for found in _NAME.finditer(sentence.text) if found["code"]):
                if (named := _PATH_AND_TEST.fullmatch(code)) and _TEST_FILE.search(named[1]):
                    path, name = self._path(named[1], adr), named[2]
                else:
                    name = code.removesuffix("()")
                    holders = self._test_files.get(name, ()) if _TEST_NAME.fullmatch(name) else ()
                    path = holders[0] if len(holders) == 1 else None
                if path:
                    yield Suggestion(adr.path, *sentence, "tested-by", f"{path}::{name}")

    @cached_property
    def _test_files(self) -> dict[str, list[str]]:
        """By a test function's name, the test files that define it."""
        tree = self._project.tree
        paths = [path for path in tree.files if _TEST_FILE.search(path) and not is_markup(path)]
        texts = ((path, content.decode(errors="replace")) for path, content in read_files(tree, paths))
        return invert({path: _TEST_DEFINITION.findall(text) for path, text in texts})


def _sentences(document: Document) -> Iterator[_Sentence]:
    """The sentences of a document's prose and headings, each at the line of its block."""
    for block in document.blocks:
        if block.kind in ("text", "heading"):
            yield from (_Sentence(block.line, text) for text in split_sentences(block.lines))

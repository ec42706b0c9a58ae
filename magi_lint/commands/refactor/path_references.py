"""Rewrite the links and paths that point at a moved record, and its own links if it changes folder."""

import json
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from magi_lint.base.language import say
from magi_lint.base.paths import is_markup, leaves_root, path_key
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import Span
from magi_lint.code.references.citations import retargeted
from magi_lint.commands.refactor.moved_records import MovedRecords
from magi_lint.commands.refactor.text_files import TextFile, link_target, overlap
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.deliberation.ledger import anchored_path, ledger
from magi_lint.markup.links import Link, file_target, retarget

#: `0003-queue` is a name without its suffix. `caching` is a word, and `ADR-0003` an id.
_DISTINCTIVE = unicode_pattern(r"\d[-_. ]*[^\W\d_]{2}|\d[-_][^\W\d_]")
_LONGEST_FOLDER = 300
_FOLDER_BEFORE = unicode_pattern(r"[A-Za-z0-9_.:%~/\\-]*[/\\]$")


class _Mention(NamedTuple):
    """A moved record's path or name, outside a link."""

    span: Span
    record: str
    #: None where it is not sure to mean that record.
    new_text: str | None


def path_fixes(moves: MovedRecords) -> Iterator[Fix]:
    names = _NameSearch(moves)
    for text in moves.mentioning_files:
        is_moved = text.path in moves.names
        settled: dict[int, list[Span]] = {}
        for link in text.links_and_paths(moves.before) if is_moved else text.links:
            target = link_target(moves.before, link)
            if target or (is_moved and _leaves_root(moves, link)):
                yield from _link_fix(moves, text.path, link, target or link.path)
            if target or (is_moved and (moves.state != "now" or _leaves_root(moves, link))):
                settled.setdefault(link.line, []).append(link.span)
        for mention in (*_citations(moves, text), *names.in_text(text)):
            taken = settled.setdefault(mention.span.line, [])
            if not any(overlap(mention.span, other) for other in taken):
                taken.append(mention.span)
                yield from _mention_fix(moves, text, mention)


def _leaves_root(moves: MovedRecords, link: Link) -> bool:
    """Whether a link leaves the root. Its target cannot be checked, so it is adjusted only in our own move."""
    return moves.state == "now" and leaves_root(link.path)


def _link_fix(moves: MovedRecords, source: str, link: Link, target: str) -> Iterator[Fix]:
    old, new_source = moves.old_path(target), moves.new_path(source)
    if old is None and (posixpath.dirname(source) == posixpath.dirname(new_source) or link.written.startswith("/")):
        return
    if _is_updated_already(moves, new_source, link.written):
        return
    if not moves.is_own(source):
        moves.leave(source, link.line, _historical_file_message(target))
        return
    new_target = moves.new_path(old or target)
    if link.path.startswith(f"{target}:"):  # a line number follows
        new_target += link.path.removeprefix(target)
    elif target != link.path:
        # A site's build may find the target from another folder, or by another suffix, so only the move is applied.
        shift = posixpath.relpath(f"/{new_target}", f"/{posixpath.dirname(target)}")
        new_target = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), posixpath.splitext(shift)[0]))
        new_target += "" if target.startswith(f"{link.path}.") else posixpath.splitext(link.path)[1]
    if (text := _retargeted(link, new_source, new_target)) != link.written:
        # The anchor may hold the record's number, which has a fix of its own.
        anchor = "".join(link.written.partition("#")[1:])
        kept = len(anchor) if text.endswith(anchor) else 0
        yield moves.fix(source, link.span._replace(end=link.span.end - kept), text[: len(text) - kept])


def _is_updated_already(moves: MovedRecords, source: str, written: str) -> bool:
    """After a plain `git mv`, whether a relative path leads to a file from where it now stands."""
    if moves.state == "now" or (path := file_target(written, source)) is None:
        return False
    return link_target(moves.revision.project, Link(Span(0, 0, 0), written, path)) is not None


def _retargeted(link: Link, source: str, new_target: str) -> str:
    """The link's destination for leading from `source` to `new_target`, in its own style."""
    # Made-up folders above the root let a path that leaves it be treated as any other.
    above = "_/" * new_target.count("../")
    file, *rest = re.split("([#?])", retarget(link, above + source, posixpath.normpath(above + new_target)), maxsplit=1)
    if not link.renders and link.written.startswith("../") and not file.startswith("."):
        file = f"./{file}"  # outside a link, only the dot shows that a path is relative
    is_folder = re.split("[#?]", link.written)[0].endswith("/")
    return "".join([(".." if file == "./.." else file.rstrip("/")) + "/" * is_folder, *rest])


def _historical_file_message(name: str) -> str:
    return say("names {name}, but is an account of the past, test data or excluded", name=name)


def _citations(moves: MovedRecords, text: TextFile) -> Iterator[_Mention]:
    for citation in moves.citations(text):
        if old := moves.old_path(citation.target):
            line, span, new = text.lines[citation.span.line - 1], citation.span, moves.new_path(old)
            if line[: span.start].endswith("\\"):
                continue  # the end of a Windows path
            is_from_here = posixpath.dirname(text.path) == posixpath.dirname(old)
            if citation.is_doubtful:
                yield _Mention(span, old, None)
            elif "/" not in citation.written and not is_from_here:
                yield _Mention(span, old, posixpath.basename(retargeted(citation, new)))
            else:
                yield _Mention(span, old, retargeted(citation._replace(path=moves.new_path(text.path)), new))


def _mention_fix(moves: MovedRecords, text: TextFile, mention: _Mention) -> Iterator[Fix]:
    span, old, new_text = mention
    line, written, new = text.lines[span.line - 1], text.at(span), moves.new_path(old)
    # A program may join a name that stays to a folder that does not.
    if new_text == written and not (is_markup(text.path) or moves.state != "now"):
        new_text = None
    if new_text == written or _is_updated_already(moves, moves.new_path(text.path), written):
        return
    is_in_label = any(link.line == span.line and written in link.label for link in text.links)
    rest = line[: span.start] + " " + line[span.end :]
    new_name = stem(new) if stem(new) != stem(old) else new
    describes_the_move = moves.state != "now" and not is_in_label and new_name in rest
    if new_text is None or describes_the_move or not text.is_editable:
        moves.leave(text.path, span.line, say("{text} may mean {name}", text=written, name=stem(old)))
    elif moves.is_living(text.path) or (is_in_label and moves.is_own(text.path)):
        yield moves.fix(text.path, span, new_text)
    else:
        moves.leave(text.path, span.line, _historical_file_message(old))


class _NameSearch:
    """Finds a record's name where it is no citation: without a suffix, with a space, escaped or after backslashes."""

    def __init__(self, moves: MovedRecords) -> None:
        self._moves = moves
        self._files_per_stem = Counter(path_key(stem(path)) for path in moves.before.tree.files if is_markup(path))
        self._patterns = {old: self._pattern(old) for old in moves.names}

    @staticmethod
    def _pattern(old: str) -> re.Pattern[str]:
        spellings = [unicodedata.normalize(form, stem(old)) for form in ("NFC", "NFD")]
        forms = "|".join(map(re.escape, dict.fromkeys([*spellings, quote(stem(old)), json.dumps(stem(old))[1:-1]])))
        ending = rf"(?P<suffix>{re.escape(posixpath.splitext(old)[1])})(?![A-Za-z0-9]|[-_.][A-Za-z0-9])"
        if _DISTINCTIVE.search(stem(old)):
            # Japanese prose runs on after an ASCII name; after a Japanese one, it may be more of the name.
            letter = "[A-Za-z0-9_]" if stem(old).isascii() else r"\w"
            ending += rf"|(?!{letter}|-|\.(?!html\b){letter})"
        return re.compile(rf"(?i)(?<![A-Za-z0-9])(?<![A-Za-z0-9][-_.])(?P<stem>{forms})(?:{ending})")

    def in_text(self, text: TextFile) -> Iterator[_Mention]:
        for old, pattern in self._patterns.items():
            for number, line in enumerate(text.lines if pattern.search(text.text) else (), 1):
                for found in pattern.finditer(line):
                    yield from self._mention(text.path, Span(number, *found.span()), found, old)

    def _mention(self, source: str, span: Span, found: re.Match[str], old: str) -> Iterator[_Mention]:
        new, before = self._moves.new_path(old), found.string[: span.start]
        name = posixpath.basename(new) if found["suffix"] else stem(new)
        folder, new_folder = posixpath.dirname(old) + "/", posixpath.dirname(new) + "/"
        written = (lead[0] if (lead := _FOLDER_BEFORE.search(before[-_LONGEST_FOLDER:])) else "").replace("\\", "/")
        is_unique = self._files_per_stem[path_key(stem(old))] == 1
        if path_key(found["stem"]) != path_key(stem(old)):  # escaped, or in another case
            yield _Mention(span, old, None)
        elif not written:
            yield _Mention(span, old, name if is_unique or posixpath.dirname(source) + "/" == folder else None)
        elif before.replace("\\", "/").endswith(folder) and len(written.removeprefix("./").lstrip("/")) <= len(folder):
            whole = new_folder.replace("/", before[-1]) + name
            yield _Mention(span._replace(start=span.start - len(folder)), old, whole)
        elif not self._names_another_file(source, written + posixpath.basename(old)):
            is_tail = is_unique and folder == new_folder and f"/{folder}".endswith("/" + written.lstrip("./"))
            yield _Mention(span, old, name if is_tail else None)

    def _names_another_file(self, source: str, written: str) -> bool:
        paths = map(posixpath.normpath, (written.lstrip("/"), posixpath.join(posixpath.dirname(source), written)))
        return any(self._moves.before.tree.exists(path) and not self._moves.old_path(path) for path in paths)


def anchor_fixes(project: Project, moves: Mapping[str, str]) -> Iterator[Fix]:
    """The edits of the metrics lines whose anchor is a moved file. In `project`, the files have moved."""
    metrics = project.derive(ledger)
    targets = {path_key(old): new for old, new in moves.items()}
    known = {*targets, *map(path_key, project.records)}
    for line in metrics.lines:
        if line.anchor and line.anchor_span and (old := anchored_path(line.anchor, project.tree, known)) in targets:
            is_unicode = project.readings[metrics.path].encoding.startswith("utf")
            text = json.dumps(_repointed(line.anchor, old, targets[old]), ensure_ascii=not is_unicode)
            yield Fix(metrics.path, line.anchor_span, text[1:-1])


def _repointed(anchor: str, old: str, new: str) -> str:
    """The anchor with the new path. A leading folder and a fragment are kept."""
    before, found, after = path_key(anchor).replace("\\", "/").rpartition(old)
    return before + new + after if found else new + "".join(anchor.partition("#")[1:])

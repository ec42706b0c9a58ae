"""The files that an ADR is about: the globs of its scope, and the paths that its text names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import prod

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.base.span import Place, line_of
from magi_lint.base.yaml_nodes import Node
from magi_lint.kinds.adr.model import Glob, Lines, NamedPath, RelatedFiles
from magi_lint.kinds.adr.read.decision import SENTENCE_END
from magi_lint.kinds.adr.read.head import opens_with_label
from magi_lint.kinds.adr.read.lexicon import Lexicon
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document
from magi_lint.markup.front_matter import FrontMatter
from magi_lint.markup.text import BARE_TAIL, LONGEST, blanks, mask_code

#: Front-matter keys, and the labels of fields.
_SCOPE_KEYS = ("governs", "files", "affects")
#: Files whose names have no suffix.
_BARE_FILES = r"[A-Za-z]*file|CODEOWNERS|LICENSE"
_SENTENCE_REACH = 300
_NEAR, _DENIAL_REACH = 20, 5

#: A link is `adr/broken-link`'s to judge, label and all; an address is of somewhere else.
_NO_PATHS = pattern(rf"\[[^\[\]]{{0,300}}\](?:{BARE_TAIL}|\[[^\[\]]{{0,100}}\])|[a-z]{{2,10}}://[^\s`]+")
_CODE = pattern(r"`(?<!``)`*+([^`]{1,300}+)`++")
_FILE_IN_CODE = pattern(rf"`[^`.\s]*+\.|`(?:{_BARE_FILES})\b")
_PLACE_IN_FILE = r"(?::[\d:,~–-]+|#[\w-]+|::?[A-Za-z_][\w:.()]*| ?§.*)?"
_WHOLE_PATH = unicode_pattern(rf"(?P<path>[\w.@/+\[\]()-]+)(?:/\*\*(?:/\*)?|/\*)?{_PLACE_IN_FILE}")
_FILE_OR_FOLDER = unicode_pattern(rf"(?:.*\w/.*|.*\.[A-Za-z][\w-]*|{_BARE_FILES})")
_PATH_IN_TEXT = pattern(r"(?<![\w./@:$~*{}<>-])(?:[\w.-]{1,100}/){1,20}(?:[\w.-]{0,100}\.[A-Za-z]\w*)?(?![\w/*{<-])")

_ARROW = pattern(r"→|->|=>|⇒")
#: In a list of paths, a remark in brackets is about the one before it.
_REMARK_ON_ANOTHER = pattern(r"(?<=\0) ?\([^()]*\)(?=,? )")
#: Before a path, these make it the agent or the destination of a removal, and not what is removed.
_NOT_THE_OBJECT = pattern(r"\b(?:by|via|see|into|to|with)(?: the)?[\s*(\0]*$")
#: A word of removal before this is about something else: "Instead of cron, we use". Not so "Previously, we".
_NEW_CLAUSE = pattern(r", (?:and |so |but )?(?:we|it|they) ")
#: After a path, a particle that ties it to a verb still to come, and not in the past tense.
_VERB_FOLLOWS = pattern(r"[\s*]*[をにへで](?!.*(?:いた|あった))")
#: Between a word and the path that it describes: 旧 `a`, 廃止した `a`.
_DESCRIBES = pattern(r"(?:[済ぁ-ん]*[たのる])?[\s*\0]*")
#: Before a word of removal: "do not delete".
_DENIAL = pattern(r"(?:\b(?:not|never)|n't) (?:be |been )?$")
#: Before and after a verb's plain form, these make it part of a name: "the delete endpoint".
_ARTICLE, _IN_A_NAME = pattern(r"\b(?:the|an?) $"), pattern(r"(?<=[^n]e|op) (?!(?:of|from|to|into|away) )[a-z]")
#: In Japanese, where a verb's ending is over.
_WORD_START = pattern("[、一-龥ァ-ヶ]")
#: After a path, a verb in the third person with an object of its own: "`purge.py` removes old rows".
_PATH_IS_SUBJECT = pattern(r"[\s*\0]*(?:(?:\w+ )?\w{4,}s (?!(?:in)?to|under|away)\w|(?:が|で)[^。]*を)")
#: No more than this stands between a word of removal and the path that it is about.
_ADJACENT = pattern(r"(?:[\s*\0,:(（をはがもとや、]|\b[a-z]{1,4}\b){0,200}+")

_MOST_WILDCARDS = 8
_MOST_FORMS = 256

_LABEL_END = r"(?:[:：][*_]{0,2}(?![/.])|[*_]{0,2} ?[:：]|[*_]{0,2} *\|)"
_LABEL = pattern(rf"(?i)\|? ?[*_]{{0,2}}(?:{'|'.join(_SCOPE_KEYS)}){_LABEL_END}")
_LABEL_IN_BODY = pattern(rf"(?i)\|? ?[*_]{{0,2}}(?:governs|affects){_LABEL_END}")
_ITEM = pattern(r"[\s,;、|\[]*(?:and )?(?:`([^`]+)`|\"([^\"]+)\"|'([^']+)'|((?:\{[^{}\s]*\}|[^\s,;、|`\"'（])+))")
_IN_LIST = pattern(r"(?:\{[^{}]*\}|[^,\s])(?:\{[^{}]*\}|[^,\n])*")
_WILDCARD = pattern(r"[*?\[{]|[@+!]\(")
_ESCAPE = pattern(r"\\(?=[()\[\]])")
_STARS = pattern(r"\*+")
#: A range in braces, a group that repeats, or more brackets than any real glob has.
_UNBOUNDED = pattern(r"\.\.[-+\w]+\}|[*+]\([^()]*[*+(]|(?:[{(][^{(]*+){20}")
_PATH_SHAPE = unicode_pattern(rf"[^\s:@]*(?:[/*]\S*|\.[A-Za-z]\w*)|{_BARE_FILES}")
_SURELY_A_PATH = unicode_pattern(r".*(?:\*|/$|/.*\.[A-Za-z]\w*$)")


def read_related_files(
    document: Document, front: FrontMatter, rejected: Sequence[Lines], lexicon: Lexicon
) -> RelatedFiles:
    scope = _scope(document, front)
    declared = {(line_of(glob.place), glob.head.rstrip("/")) for glob in scope}
    named = tuple(_named_paths(document, rejected, lexicon))
    if not scope:
        return RelatedFiles((), named)
    retold = {(it.span.line, it.text.strip("/")) for it in named if it.is_historical}
    # Under a heading such as Files, the list may say which of them the decision removes.
    scope = tuple(it._replace(is_path=False) if (line_of(it.place), it.head) in retold else it for it in scope)
    return RelatedFiles(scope, tuple(it for it in named if (it.span.line, it.text.strip("/")) not in declared))


def _named_paths(document: Document, rejected: Sequence[Lines], lexicon: Lexicon) -> Iterator[NamedPath]:
    @cache
    def lists_past_paths(head: str) -> bool:
        """Whether the paths under a heading or lead-in are removed, or are only those that the work touched."""
        folded = fold(mask_code(head))
        return lexicon.has(folded, "words", "removal") or lexicon.has(folded, "headings", "work")

    for section in document.sections:
        #: What introduces the list at each depth.
        lead_ins: dict[int, str] = {}
        heading = document.between(section.line, section.line)
        for block in (*heading, *(block for block in section.blocks if block.kind in ("text", "table"))):
            depth = block.level + (block.kind == "table")
            lead_ins = {level: text for level, text in lead_ins.items() if level < depth} if lead_ins else {}
            if found := _in_block(block, lexicon):
                titles = (above.title for above in section.lineage() if above.level > 1)
                heads = [*titles, *lead_ins.values(), *block.lines[: block.kind == "table"]]
                label = block.lines[0].partition(":")[0]
                is_work = lexicon.has(fold(label), "headings", "work") and opens_with_label(block.lines[0])
                is_listed = is_work or any(map(lists_past_paths, heads))
                for named in found:
                    is_historical = is_listed or any(first <= named.span.line <= last for first, last in rejected)
                    yield named._replace(is_historical=True) if is_historical else named
            if block.lines[-1].rstrip("*_ ").endswith((":", "：")):
                lead_ins[block.level] = SENTENCE_END.split(" ".join(block.lines)[-LONGEST:])[-1]


def _in_block(block: Block, lexicon: Lexicon) -> list[NamedPath]:
    spans = list(map(_paths_in, block.lines))
    if not any(spans):
        return []
    is_table = block.kind == "table"
    prose = mask_code(("\n" if is_table else " ").join(block.lines), "\0")
    # Most blocks have no such word, and then no sentence needs finding.
    mentions_removal = lexicon.has(fold(prose), "words", "removal") or _ARROW.search(prose)
    found, offset = [], 0
    for number, line in enumerate(block.lines, block.line):
        for start, end in spans[number - block.line]:
            is_historical = is_removed = False
            if mentions_removal:
                before, after = _sentence(prose, offset + start, offset + end, is_row=is_table)
                is_historical, is_removed = _removal(before, after, lexicon)
            found.append(NamedPath(line[start:end], block.span(number, start, end), is_historical, is_removed))
        offset += len(line) + 1
    return found


def _sentence(prose: str, start: int, end: int, *, is_row: bool) -> tuple[str, str]:
    """The sentence's parts before and after a path. A table's row is one statement, whatever full stops it holds."""
    before = prose[max(start - _SENTENCE_REACH, 0) : start].lower()
    after = prose[end : end + _SENTENCE_REACH].lower().lstrip("\0")
    if is_row:
        return before.rpartition("\n")[2], after.partition("\n")[0]
    return SENTENCE_END.split(before)[-1], SENTENCE_END.split(after, 1)[0]


def _paths_in(line: str) -> list[tuple[int, int]]:
    if "/" not in line and not _FILE_IN_CODE.search(line):
        return []
    spans = []

    def take_path(code: re.Match[str]) -> str:
        if path := _path_in_code(code[1]):
            spans.append((code.start(1), code.start(1) + len(path)))
            return blanks(code)
        return code[0]

    rest = _NO_PATHS.sub(blanks, line) if "](" in line or "][" in line or "://" in line else line
    rest = _CODE.sub(take_path, rest)
    rest, end = f"{rest} ", 0
    # Only the words with a slash are searched.
    while (slash := rest.find("/", end)) >= 0:
        start, end = rest.rfind(" ", 0, slash) + 1, rest.find(" ", slash)
        spans += (found.span() for found in _PATH_IN_TEXT.finditer(rest, start, end))
    return sorted(spans)


@lru_cache(maxsize=1 << 12)
def _path_in_code(code: str) -> str | None:
    """The path that is all of a code span, less a wildcard or a place in the file. The same spans recur."""
    whole = _WHOLE_PATH.fullmatch(code)
    is_path = whole and (_FILE_OR_FOLDER.fullmatch(whole["path"]) or code.startswith("/*", whole.end("path")))
    return whole["path"] if whole and is_path else None


def _removal(before: str, after: str, lexicon: Lexicon) -> tuple[bool, bool]:
    """Whether the sentence around a path orders or recalls a removal, and whether it is plainly this path that goes."""
    is_subject = _PATH_IS_SUBJECT.match(after)
    before, after = (fold(_REMARK_ON_ANOTHER.sub("", side)) if "(" in side else fold(side) for side in (before, after))
    earlier = [] if _NOT_THE_OBJECT.search(before[-_NEAR:]) else _verbs_of_removal(before, lexicon)
    earlier = [word for word in earlier if not _NEW_CLAUSE.search(before, word.end() + 1)]
    if _VERB_FOLLOWS.match(after):
        earlier = [word for word in earlier if _DESCRIBES.fullmatch(before, word.end())]
    later = [] if is_subject else _verbs_of_removal(after, lexicon)
    gap = found.end() if (found := _ADJACENT.match(after)) else 0
    follows = _ARROW.match(after, gap) or (later and later[0].start() <= gap)
    is_removed = bool(follows or (earlier and _ADJACENT.fullmatch(before, earlier[-1].end())))
    return is_removed or bool(earlier or later), is_removed


def _verbs_of_removal(folded: str, lexicon: Lexicon) -> list[re.Match[str]]:
    def is_affirmative_verb(word: re.Match[str]) -> bool:
        before, after = folded[: word.start()][-_NEAR:], _WORD_START.split(folded[word.end() :][:_DENIAL_REACH])[0]
        is_in_a_name = _ARTICLE.search(before) and _IN_A_NAME.match(folded, word.end())
        return not (is_in_a_name or _DENIAL.search(before) or lexicon.words("not-after").search(after))

    found = lexicon.words("removal").finditer(folded) if lexicon.may_have(folded, "words", "removal") else ()
    return list(filter(is_affirmative_verb, found))


def _scope(document: Document, front: FrontMatter) -> tuple[Glob, ...]:
    declared = ((key.lower(), node) for key, node in front.values.items() if key.lower() in _SCOPE_KEYS)
    globs = [glob for key, node in declared for glob in _of_node(node, is_ours=key == "governs")]
    return (*globs, *_of_fields(document))


def _of_node(node: Node, *, is_ours: bool) -> Iterator[Glob]:
    for item in node.value if isinstance(node.value, list) else [node]:
        if isinstance(item.value, dict):
            yield from _of_matcher(item.value)
        elif isinstance(item.value, str):
            parts = _IN_LIST.finditer(item.value) if item is node else re.finditer(r"\S.*", item.value)
            for part in parts:
                # Front matter that is not valid YAML comes with its quotes.
                text = part[0].strip().strip("\"'`")
                start = part.start() + part[0].find(text)
                place = item.span.part(start, start + len(text)) if item.span else item.line
                # Other tools, and people, give these keys to teams and services too.
                is_path = is_ours or bool(_PATH_SHAPE.fullmatch(text) and text.lower() != "n/a")
                yield parse_glob(text, place, is_path=is_path)


def _of_matcher(matcher: dict[str, Node]) -> Iterator[Glob]:
    """As adrkit writes one. It may be of a package, an entity, or another repository's files."""
    values = {key: node.value.lower() for key, node in matcher.items() if isinstance(node.value, str)}
    if values.get("type", "path") == "path" and "pattern" in values and "repo" not in values:
        node = matcher["pattern"]
        glob = parse_glob(str(node.value), node.span or node.line)
        yield glob._replace(negated=True) if values.get("negate") in ("true", "yes") else glob


def _of_fields(document: Document) -> Iterator[Glob]:
    first = next((section for section in document.sections if section.level > 1), None)
    for section in document.sections:
        # Further down, "Files:" lists what one step of the work touches.
        labels = _LABEL if section.level <= 1 or section is first else _LABEL_IN_BODY
        blocks = [block for block in section.blocks if block.kind in ("text", "table")]
        # A field's value may be the list below it, and a heading's the section.
        depth = -1 if section.level <= 2 and section.key.rstrip(":") in _SCOPE_KEYS else None
        for block in blocks:
            if depth is not None and block.level <= depth:
                depth = None
            for number, text in enumerate(block.lines, block.line):
                if label := labels.match(text):
                    if block.kind != "table" or text.count("|") <= 3:
                        yield from _of_line(block, number, label.end())
                    depth = None if text[label.end() :].strip() else block.level
                elif depth is not None and (number == block.line or not block.level):
                    yield from _of_line(block, number, 0)


def _of_line(block: Block, number: int, position: int) -> Iterator[Glob]:
    """The paths with which a value starts. What follows them is prose."""
    text = block.lines[number - block.line]
    while item := _ITEM.match(text, position):
        group = item.lastindex or 0
        value = item[group].rstrip(".:]") if group == 4 else item[group]
        is_marked = group != 4
        if not (is_marked or _SURELY_A_PATH.match(value) or _PATH_SHAPE.fullmatch(value)) or "](" in value:
            return
        span = block.span(number, item.start(group), item.start(group) + len(value))
        is_path = _PATH_SHAPE.fullmatch(value) and (is_marked or _SURELY_A_PATH.match(value))
        yield parse_glob(value if is_marked else value.replace("\\*", "*"), span, is_path=bool(is_path))
        position = item.end()


def parse_glob(text: str, place: Place, *, is_path: bool = True) -> Glob:
    negated = text.startswith("!") and not text.startswith("!(")
    # Among slashes, a backslash before a bracket is an escape, and no separator.
    form = _ESCAPE.sub("", text[negated:]) if "/" in text else text[negated:]
    form = "/".join(part for part in form.replace("\\", "/").split("/") if part not in ("", "."))
    form = form or "**" * bool(text[negated:])
    wildcard = _WILDCARD.search(form)
    head, regex = (form[: wildcard.start()], _regex(form)) if wildcard else (form, "")
    return Glob(text=text, place=place, head=head, regex=regex, negated=negated, is_path=is_path)


def _regex(form: str) -> str | None:
    from wcmatch import glob  # noqa: PLC0415  (part of the reader, for the few ADRs that have a glob)

    most_forms = prod(choices.count(",") + 1 for choices in form.split("{")[1:])
    if len(_STARS.findall(form)) > _MOST_WILDCARDS or most_forms > _MOST_FORMS or _UNBOUNDED.search(form):
        return None
    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.EXTGLOB | glob.FORCEUNIX | glob.CASE
    # Brackets are also the name of a folder, in a web framework's routes.
    included, _ = glob.translate(sorted({form, form.replace("[", r"\[")}), flags=flags)
    return "|".join(included)

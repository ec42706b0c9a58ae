"""From an ADR's blocks to its ties to the code."""

import re
from collections.abc import Iterator, Sequence

from magi_lint.base.language import shorten
from magi_lint.base.pattern import pattern
from magi_lint.base.span import line_of
from magi_lint.core.reading import Source
from magi_lint.kinds.adr import tie_words as words
from magi_lint.kinds.adr.read.scope import read_scope
from magi_lint.kinds.adr.ties import NamedPath, Ties
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Section
from magi_lint.markup.front_matter import FrontMatter
from magi_lint.markup.text import BARE_TAIL, LONGEST, mask_code, without_emphasis, without_links

_OPENING_LENGTH = 240
#: An opening shorter than this takes the next sentence too.
_SHORT_OPENING = 60
_SENTENCE_REACH = 300

#: A link is `adr/broken-link`'s to judge, label and all; an address is of somewhere else.
_NO_PATHS = pattern(rf"\[[^\[\]]{{0,300}}\](?:{BARE_TAIL}|\[[^\[\]]{{0,100}}\])|[a-z]{{2,10}}://[^\s`]+")
_CODE = pattern(r"(?<!`)`++([^`]{1,300}+)`++")
_PLACE_IN_FILE = r"(?::[\d:,~–-]+|#[\w-]+|::?[A-Za-z_][\w:.()]*| ?§.*)?"
_WHOLE_PATH = re.compile(rf"(?P<path>[\w.@/+\[\]()-]+?)(?:/\*\*(?:/\*)?|/\*)?{_PLACE_IN_FILE}")
_FILE_OR_FOLDER = re.compile(rf"(?:.*\w/.*|.*\.[A-Za-z][\w-]*|{words.BARE_FILES})")
_PATH_IN_TEXT = pattern(r"(?<![\w./@:$~*{}<>-])(?:[\w.-]{1,100}/){1,20}(?:[\w.-]{0,100}\.[A-Za-z]\w*)?(?![\w/*{<-])")
_SENTENCE_END = pattern(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?][*_)\"]{0,3}(?=\s|$)|[。！？]")

_REMOVAL = re.compile(words.REMOVAL)
_FORMER = re.compile(words.FORMER)
_AT_THE_TIME = re.compile(words.AT_THE_TIME)
_BETWEEN = rf"(?:[\s*\0,:(（]|\b(?:{words.FILLER})\b|{words.PARTICLES}){{0,200}}+"
_ADJACENT = re.compile(_BETWEEN)
_ARROW = re.compile(words.ARROW)
#: In a list of paths, a remark in brackets is of the one before it.
_REMARK_ON_ANOTHER = pattern(r"(?<=\0) ?\([^()]*\)(?=,? )")
_AGENT_BEFORE = pattern(rf"(?:{words.AGENT_BEFORE})[\s*(\0]*$")
_AGENT_AFTER = pattern(rf"[\s*\0]*(?:{words.AGENT_AFTER})")
_DESTINATION = pattern(rf"(?:{words.DESTINATION})[\s*\0]*$")
_PAST_HEADING = pattern(words.PAST_HEADING)


def read_ties(source: Source, front: FrontMatter, decision: Section | None) -> Ties:
    scope = read_scope(source.document, front)
    declared = {(line_of(glob.place), glob.head.rstrip("/")) for glob in scope}
    named = list(_named(source.document, decision))
    retold = {(it.span.line, it.text.strip("/")) for it in named if it.is_retold}
    # Under a heading such as Files, the list may say which of them the decision removes.
    scope = tuple(it._replace(is_path=False) if (line_of(it.place), it.head) in retold else it for it in scope)
    return Ties(
        scope=scope,
        named=tuple(it for it in named if (it.span.line, it.text.strip("/")) not in declared),
        opening=_opening(decision) if decision else "",
    )


def _opening(decision: Section) -> str:
    text = ""
    for block in (block for block in decision.all_blocks() if block.kind == "text"):
        text = _unwrapped([text, without_emphasis(_unwrapped(block.lines))])
        if len(text) >= _SHORT_OPENING or not (text.endswith((":", "：")) or block.level):
            break
    text = without_links(text)
    end = _SENTENCE_END.search(mask_code(text, "x"), _SHORT_OPENING)
    return shorten(text[: end.end()] if end else text, _OPENING_LENGTH)


def _unwrapped(lines: Sequence[str]) -> str:
    """Japanese and Chinese have no space where a line was broken."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        is_spaced = text and not all("\u3000" <= side <= "\u9fff" for side in (text[-1], line[0]))
        text += f" {line}" if is_spaced else line
    return text


def _named(document: Document, decision: Section | None) -> Iterator[NamedPath]:
    for section in document.sections:
        titles = [above.title.lower() for above in section.lineage() if above.level > 1]
        #: What introduces the list at each depth.
        lead_ins: dict[int, str] = {}
        for block in (block for block in section.blocks if block.kind in ("text", "table")):
            depth = block.level + (block.kind == "table")
            lead_ins = {level: text for level, text in lead_ins.items() if level < depth}
            if found := list(_in_block(block, decides=section.is_in(decision))):
                heads = [*lead_ins.values(), *block.lines[: block.kind == "table"]]
                is_past = any(map(_PAST_HEADING.search, titles))
                is_listed = is_past or any(_REMOVAL.search(mask_code(text).lower()) for text in (*titles, *heads))
                yield from (named._replace(is_retold=True) if is_listed else named for named in found)
            if block.lines[-1].rstrip("*_ ").endswith((":", "：")):
                lead_ins[block.level] = _SENTENCE_END.split(" ".join(block.lines)[-LONGEST:])[-1]


def _in_block(block: Block, *, decides: bool) -> Iterator[NamedPath]:
    spans = [_paths_in(line) if "`" in line or "/" in line else [] for line in block.lines]
    if not any(spans):
        return
    is_table = block.kind == "table"
    prose = mask_code(("\n" if is_table else " ").join(block.lines), "\0")
    # Most blocks have no such word, and then no sentence needs finding.
    has_cue = any(cue.search(prose.lower()) for cue in (_ARROW, _AT_THE_TIME, _FORMER, _REMOVAL))
    offset = 0
    for number, line in enumerate(block.lines, block.line):
        for start, end in spans[number - block.line]:
            named = NamedPath(line[start:end], block.span(number, start, end))
            if has_cue:
                before, after = _sentence(prose, offset + start, offset + end, is_row=is_table)
                is_retold, is_removed = _fate(before, after, decides=decides)
                named = named._replace(is_retold=is_retold, is_removed=is_removed)
            yield named
        offset += len(line) + 1


def _sentence(prose: str, start: int, end: int, *, is_row: bool) -> tuple[str, str]:
    """Its parts before and after a path. A table's row is one statement, whatever full stops it holds."""
    before = prose[max(start - _SENTENCE_REACH, 0) : start].lower()
    after = prose[end : end + _SENTENCE_REACH].lower().lstrip("\0")
    if is_row:
        return before.rpartition("\n")[2], after.partition("\n")[0]
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after, 1)[0]


def _paths_in(line: str) -> list[tuple[int, int]]:
    spans = []

    def take_whole(code: re.Match[str]) -> str:
        whole = _WHOLE_PATH.fullmatch(code.string, *code.span(1))
        if whole and (_FILE_OR_FOLDER.fullmatch(whole["path"]) or code.string.startswith("/*", whole.end("path"))):
            spans.append(whole.span("path"))
            return _blank(code)
        return code[0]

    rest = _NO_PATHS.sub(_blank, line) if "](" in line or "][" in line or "://" in line else line
    rest = _CODE.sub(take_whole, rest)
    return sorted([*spans, *(found.span() for found in _PATH_IN_TEXT.finditer(rest))]) if "/" in rest else spans


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _fate(before: str, after: str, *, decides: bool) -> tuple[bool, bool]:
    """Whether the sentence around a path is about a removal or the past, and whether it is this path that goes."""
    before, after = (_REMARK_ON_ANOTHER.sub("", side) for side in (before, after))
    # What a script does to old rows is nothing to its own fate.
    is_subject = _AGENT_AFTER.match(after)
    sentence = before if is_subject else f"{before} {after}"
    if not (is_subject or _AGENT_BEFORE.search(before) or (_DESTINATION.search(before) and not _REMOVAL.search(after))):
        verbs = list(_REMOVAL.finditer(before))
        gap = filler.end() if (filler := _ADJACENT.match(after)) else 0
        is_object = verbs and _ADJACENT.fullmatch(before, verbs[-1].end())
        is_removed = bool(is_object or _REMOVAL.match(after, gap) or _ARROW.match(after, gap))
        if is_removed or verbs or _REMOVAL.search(sentence):
            return True, is_removed
    return bool(_FORMER.search(sentence) or (not decides and _AT_THE_TIME.search(sentence))), False

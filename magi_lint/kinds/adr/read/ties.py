"""From an ADR's blocks to its ties to the code."""

import re
from collections.abc import Iterator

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
from magi_lint.markup.text import LONGEST, mask_code, without_emphasis

_OPENING_LENGTH = 240
#: An opening shorter than this takes the next sentence too.
_SHORT_OPENING = 60
_SENTENCE_REACH = 300

#: A link is `adr/broken-link`'s to judge, label and all; an address is of somewhere else.
_NO_PATHS = pattern(r"\[[^\[\]]{0,300}\](?:\([^\s()]{0,500}\)|\[[^\[\]]{0,100}\])|[a-z]{2,10}://[^\s`]+")
_CODE = pattern(r"`+([^`]{1,300})`+")
_PLACE_IN_FILE = r"(?::[\d:,~–-]+|#[\w-]+|::?[A-Za-z_][\w:.()]*| ?§.*)?"
_WHOLE_PATH = re.compile(rf"(?P<path>[\w.@/+\[\]()-]+?)(?:/\*\*(?:/\*)?|/\*)?{_PLACE_IN_FILE}")
_FILE_OR_FOLDER = re.compile(rf"(?:.*\w/.*|.*\.[A-Za-z][\w-]*|{words.BARE_FILES})")
_PATH_IN_TEXT = pattern(r"(?<![\w./@:$~*{}<>-])(?:[\w.-]{1,100}/){1,20}(?:[\w.-]{0,100}\.[A-Za-z]\w*)?(?![\w/*{<-])")
_SENTENCE_END = pattern(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?][*_)\"]{0,3}(?=\s|$)|[。！？]")
_LINK = pattern(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_WRAPPED_WIDE = pattern(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])")

_REMOVAL = re.compile(words.REMOVAL)
_ANY_REMOVAL = re.compile(f"{words.REMOVAL}|{words.ARROW}")
_FORMER = re.compile(words.FORMER)
_AT_THE_TIME = re.compile(words.AT_THE_TIME)
_BETWEEN = rf"(?:[\s*\0,:(（]|\b(?:{words.FILLER})\b|{words.PARTICLES}){{0,200}}+"
_REMOVES = re.compile(rf"(?:{words.REMOVAL}){_BETWEEN}$")
_IS_REMOVED = re.compile(rf"{_BETWEEN}(?:{words.REMOVAL}|{words.ARROW})")
#: In a list of paths, a remark in brackets is of the one before it.
_REMARK_ON_ANOTHER = pattern(r"(?<=\0) ?\([^()]*\)(?=,? )")
_AGENT_BEFORE = pattern(rf"(?:{words.AGENT_BEFORE})[\s*(\0]*$")
_AGENT_AFTER = pattern(rf"[\s*\0]*(?:{words.AGENT_AFTER})")
_PAST_HEADING = pattern(words.PAST_HEADING)


def read_ties(source: Source, front: FrontMatter, decision: Section | None = None) -> Ties:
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
        text = f"{text} {without_emphasis(' '.join(block.lines))}".strip()
        if len(text) >= _SHORT_OPENING or not (text.endswith((":", "：")) or block.level):
            break
    text = _WRAPPED_WIDE.sub("", _LINK.sub(r"\1", " ".join(text.split())))
    end = _SENTENCE_END.search(mask_code(text, "x"), _SHORT_OPENING)
    return shorten(text[: end.end()] if end else text, _OPENING_LENGTH)


def _named(document: Document, decision: Section | None) -> Iterator[NamedPath]:
    for section in document.sections:
        titles = [above.title.lower() for above in section.lineage() if above.level > 1]
        is_past = any(_PAST_HEADING.search(title) or _REMOVAL.search(title) for title in titles)
        #: What introduces the list at each depth.
        lead_ins: dict[int, str] = {}
        for block in (block for block in section.blocks if block.kind in ("text", "table")):
            depth = block.level + (block.kind == "table")
            lead_ins = {level: text for level, text in lead_ins.items() if level < depth}
            if any("`" in line or "/" in line for line in block.lines):
                heads = [*lead_ins.values(), *block.lines[: block.kind == "table"]]
                is_listed = is_past or any(_REMOVAL.search(mask_code(text).lower()) for text in heads)
                for named in _in_block(block, decides=section.is_in(decision)):
                    yield named._replace(is_retold=True) if is_listed else named
            if block.lines[-1].rstrip("*_ ").endswith((":", "：")):
                lead_ins[block.level] = _SENTENCE_END.split(" ".join(block.lines)[-LONGEST:])[-1]


def _in_block(block: Block, *, decides: bool) -> Iterator[NamedPath]:
    # A table's row is one statement, whatever full stops it holds.
    is_table = block.kind == "table"
    prose = mask_code(("\n" if is_table else " ").join(block.lines), "\0")
    offset = 0
    for number, line in enumerate(block.lines, block.line):
        for start, end in _paths_in(line) if "`" in line or "/" in line else ():
            before = prose[max(offset + start - _SENTENCE_REACH, 0) : offset + start].lower()
            after = prose[offset + end : offset + end + _SENTENCE_REACH].lower().lstrip("\0")
            before = before.rpartition("\n")[2] if is_table else _SENTENCE_END.split(before)[-1]
            after = after.partition("\n")[0] if is_table else _SENTENCE_END.split(after)[0]
            is_retold, is_removed = _fate(before, after, decides=decides)
            yield NamedPath(line[start:end], block.span(number, start, end), is_retold, is_removed)
        offset += len(line) + 1


def _paths_in(line: str) -> Iterator[tuple[int, int]]:
    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    rest = line = _NO_PATHS.sub(blank, line) if "](" in line or "][" in line or "://" in line else line
    for code in _CODE.finditer(line):
        whole = _WHOLE_PATH.fullmatch(line, *code.span(1))
        if whole and (_FILE_OR_FOLDER.fullmatch(whole["path"]) or line.startswith("/*", whole.end("path"))):
            yield whole.span("path")
            rest = rest[: code.start()] + blank(code) + rest[code.end() :]
    if "/" in rest:
        yield from (found.span() for found in _PATH_IN_TEXT.finditer(rest))


def _fate(before: str, after: str, *, decides: bool) -> tuple[bool, bool]:
    """Whether the sentence around a path is about a removal or the past, and whether it is this path that goes."""
    before, after = (_REMARK_ON_ANOTHER.sub("", side) for side in (before, after))
    sentence = f"{before} {after}"
    if _ANY_REMOVAL.search(sentence) and not (_AGENT_BEFORE.search(before) or _AGENT_AFTER.match(after)):
        is_removed = bool(_REMOVES.search(before) or _IS_REMOVED.match(after))
        if is_removed or _REMOVAL.search(sentence):
            return True, is_removed
    return bool(_FORMER.search(sentence) or (not decides and _AT_THE_TIME.search(sentence))), False

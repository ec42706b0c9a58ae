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
_FORMER = re.compile(words.FORMER)
_AGENT_BEFORE = pattern(rf"(?:{words.AGENT_BEFORE})[\s*(\0]*$")
_AGENT_AFTER = pattern(rf"[\s*\0]*(?:{words.AGENT_AFTER})")
_ARROW = pattern(rf"[\s*\0]*(?:{words.ARROW})")
_PAST_HEADING = pattern(words.PAST_HEADING)


def read_ties(source: Source, front: FrontMatter, decision: Section | None = None) -> Ties:
    scope = read_scope(source.document, front)
    declared = {(line_of(glob.place), glob.head.rstrip("/")) for glob in scope}
    named = list(_named(source.document))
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


def _named(document: Document) -> Iterator[NamedPath]:
    for section in document.sections:
        titles = (above.title.lower() for above in section.lineage() if above.level > 1)
        under_past = any(_PAST_HEADING.search(title) or _REMOVAL.search(title) for title in titles)
        #: What introduces the list at each depth.
        lead_ins: dict[int, str] = {}
        for block in section.blocks:
            if block.kind not in ("text", "table"):
                continue
            lead_ins = {
                level: text for level, text in lead_ins.items() if level < block.level + (block.kind == "table")
            }
            if any("`" in line or "/" in line for line in block.lines):
                heads = [*lead_ins.values(), *([block.lines[0]] if block.kind == "table" else [])]
                is_retold = under_past or any(_REMOVAL.search(mask_code(text).lower()) for text in heads)
                yield from _in_block(block, is_retold=is_retold)
            if block.lines[-1].rstrip("*_ ").endswith((":", "：")):
                lead_ins[block.level] = _SENTENCE_END.split(" ".join(block.lines)[-LONGEST:])[-1]


def _in_block(block: Block, *, is_retold: bool) -> Iterator[NamedPath]:
    # A table's row is one statement, whatever full stops it holds.
    prose = mask_code("\n".join(block.lines) if block.kind == "table" else " ".join(block.lines), "\0")
    offset = 0
    for number, line in enumerate(block.lines, block.line):
        for start, end in _paths_in(line) if "`" in line or "/" in line else ():
            before = prose[max(offset + start - _SENTENCE_REACH, 0) : offset + start].lower()
            after = prose[offset + end : offset + end + _SENTENCE_REACH].lower()
            if block.kind == "table":
                before, after = before.rpartition("\n")[2], after.partition("\n")[0]
            else:
                before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
            yield NamedPath(line[start:end], block.span(number, start, end), is_retold or _retells(before, after))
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


def _retells(before: str, after: str) -> bool:
    if _ARROW.match(after) or _FORMER.search(f"{before} {after}"):
        return True
    is_agent = _AGENT_BEFORE.search(before) or _AGENT_AFTER.match(after)
    return not is_agent and bool(_REMOVAL.search(f"{before} {after}"))

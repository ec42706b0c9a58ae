"""From Markdown to a Log. It reads what it can, and reports nothing."""

from collections.abc import Iterator

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation.read.headings import Role, context_of, role_of, says_not_run
from magi_lint.kinds.deliberation.read.lines import is_template, span_within
from magi_lint.kinds.deliberation.read.parts import Parts
from magi_lint.kinds.deliberation.vocabulary import NOTICE
from magi_lint.kinds.magi import vocabulary as words
from magi_lint.kinds.magi.model import Log
from magi_lint.kinds.magi.names import ADR_CITATION, date_in_name
from magi_lint.kinds.magi.read.header import read_header
from magi_lint.markup.document import Document, Section, prose, unfilled
from magi_lint.markup.text import Stated, key, mask_code, without_emphasis

_SYNTHESIS_LABEL = pattern(rf"(?:{words.SYNTHESIS_LABEL})[^:]{{0,30}}:")
_PROMPT = pattern(r"(?:^|[:：] ?)(\[[^\[\]]{1,120}\]|\.\.\.|X\.XX|YYYY-MM-DD)$")


def read_log(source: Source) -> Log | None:
    document, parts = source.document, Parts(source)
    header, voices = read_header(document, parts), sorted({turn.voice for turn in parts.turns})
    deliberates = parts.tables or parts.broken_tables or (header.mode and not source.placed)
    if date_in_name(source.path) is None and (len(voices) < 2 or not deliberates):
        return None
    syntheses = [section for section, role in parts.roles.items() if role is Role.SYNTHESIS]
    deliberation = parts.read(header.mode)
    labels = (
        Stated(said.labelled[0], said.line)
        for said in parts.lines
        if (said.block.kind == "text" and _SYNTHESIS_LABEL.match(said.lowered))
        or (said.is_heading and said.line > deliberation.last_step and _closes(said.section, parts))
    )
    hidden = (miss for miss in parts.misses if not miss.is_table and role_of(miss.key) is Role.SYNTHESIS)
    aot_syntheses = (section.line for section in syntheses if "aot" in section.key and not says_not_run(section))
    title = next((section for section in document.sections if section.level), None)
    notices = ((block, NOTICE.match(block.lines[0])) for block in document.blocks if block.kind == "definition")
    return Log(
        path=source.path,
        date=first_date(source.path.rpartition("/")[2]).iso or header.date,
        title=Stated(without_emphasis(title.title), title.line) if title else Stated("", 1),
        aot_counts=header.aot_counts,
        deliberation=deliberation,
        unread_mode=header.unread_mode,
        voices=tuple(voices),
        synthesis=Stated(syntheses[-1].key, syntheses[-1].line) if syntheses else next(labels, None),
        aot_synthesis=next(aot_syntheses, None) if header.mode and header.mode.text == "lightweight" else None,
        reflections=tuple(
            section.line
            for section in document.sections
            if words.REFLECTION.match(section.key) and not words.ABOLISHED.search(section.key)
        ),
        placeholders=tuple(_placeholders(document)),
        hidden_notices=tuple(
            Stated.at(found[0], block.span(block.line, *found.span())) for block, found in notices if found
        ),
        adr_citations=tuple(dict.fromkeys(_citations(parts))),
        scanned_adrs=any("adr" in said.lowered and words.ADR_SCAN.search(said.lowered) for said in parts.lines),
        hidden_synthesis=next((Stated(miss.cause, miss.line) for miss in hidden), None),
    )


def _closes(section: Section, parts: Parts) -> bool:
    return context_of(section, parts.roles) is Role.OTHER and bool(words.CLOSING_HEADING.match(section.key))


def _placeholders(document: Document) -> Iterator[Stated]:
    ours = {stated.line: stated for stated in unfilled(document)}
    for line in prose(document.blocks, ("text", "heading", "definition")):
        if line.text.endswith(("]", "...", "XX", "DD")) and (found := _PROMPT.search(mask_code(line.text, "`"))):
            if is_template(key(found[1])) if found[1][0] == "[" else found.start(1) > 0 or line.block.starts_item:
                ours.setdefault(line.number, Stated.at(found[1], line.span(*found.span(1))))
    yield from (ours[line] for line in sorted(ours))


def _citations(parts: Parts) -> Iterator[Stated]:
    for said in (said for said in parts.lines if "ADR" in said.text and not said.is_code):
        for found in ADR_CITATION.finditer(said.text) if not words.ADR_TO_BE_WRITTEN.search(said.lowered) else ():
            yield Stated(found[1], said.line, span_within(said, found[0]))

"""From Markdown to a Log. It reads what it can, and reports nothing."""

from collections.abc import Iterator

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Log
from magi_lint.kinds.deliberation.read.handling import NOTICE
from magi_lint.kinds.deliberation.read.headings import Role, role_of
from magi_lint.kinds.deliberation.read.parts import Parts
from magi_lint.kinds.deliberation.read.probes import says_not_run
from magi_lint.kinds.deliberation.read.state import is_template
from magi_lint.kinds.magi.names import ADR_CITATION, date_in_name
from magi_lint.markup.document import Document, prose
from magi_lint.markup.placeholders import unfilled
from magi_lint.markup.text import Stated, key, mask_code, plain, without_emphasis

_REFLECTION = pattern(rf"(?:旧 ?|aot )?(?:{words.REFLECTION})(?! ?[のをは]| (?:step )?(?:is|was|of))")
_ADR_SCAN = pattern(f"(?i){words.ADR_SCAN}")
_TO_BE_WRITTEN = pattern(r"(?i)起票|起草|新規|新設|作成|予定|候補|\b(?:new|draft|write|create|propose|will)\b")
_PROMPT = pattern(r"(?:^|[:：] ?)(\[[^\[\]]{1,120}\]|\.\.\.|X\.XX|YYYY-MM-DD)$")
_SYNTHESIS_LABEL = pattern(r"[*_]*(?:統合結論|(?:AoT )?Synthesis)[^:：]{0,30}[:：]")


def read_log(source: Source) -> Log | None:
    document, named = source.document, date_in_name(source.path)
    parts = Parts(source)
    if named is None and source.placed and not (parts.tables or parts.broken_tables):
        return None
    deliberation, voices, header = parts.read()
    if named is None and (len(voices) < 2 or not (parts.tables or parts.broken_tables or header.mode)):
        return None
    syntheses = [section for section, role in parts.roles.items() if role is Role.SYNTHESIS]
    labels = (Stated("統合結論", line.number) for line in prose(document.blocks) if _SYNTHESIS_LABEL.match(line.text))
    hidden = (miss for miss in parts.misses if not miss.is_table and role_of(miss.key) is Role.SYNTHESIS)
    aot_syntheses = (section.line for section in syntheses if "aot" in section.key and not says_not_run(section))
    title = next((section for section in document.sections if section.level), None)
    return Log(
        source.path,
        first_date(source.path.rpartition("/")[2]).iso or header.date,
        Stated(without_emphasis(title.title), title.line) if title else Stated("", 1),
        header.mode,
        header.aot_counts,
        deliberation,
        tuple(sorted(voices)),
        Stated(syntheses[-1].title[:200], syntheses[-1].line) if syntheses else next(labels, None),
        next(aot_syntheses, None) if header.mode and header.mode.text == "lightweight" else None,
        tuple(section.line for section in document.sections if _is_reflection(section.key)),
        tuple(_placeholders(document)),
        tuple(_hidden_notices(document)),
        tuple(_citations(document)),
        "adr" in document.text.lower() and bool(_ADR_SCAN.search(document.text, 0, 100_000)),
        next((Stated(miss.cause, miss.line) for miss in hidden), None),
    )


def _is_reflection(heading: str) -> bool:
    return bool(_REFLECTION.match(heading)) and not pattern(words.ABOLISHED).search(heading)


def _placeholders(document: Document) -> Iterator[Stated]:
    ours = {stated.line: stated for stated in unfilled(document)}
    for line in prose(document.blocks, ("text", "heading", "definition")):
        if line.number not in ours and line.text.endswith(("]", "...", "XX", "DD")):
            found = _PROMPT.search(mask_code(line.text[-200:], "`"))
            if found and (
                is_template(key(found[1])) if found[1][0] == "[" else found.start(1) > 0 or line.block.starts_item
            ):
                ours[line.number] = Stated(found[1], line.number)
    yield from (ours[line] for line in sorted(ours))


def _hidden_notices(document: Document) -> Iterator[Stated]:
    for block in document.blocks:
        if block.kind == "definition" and (found := NOTICE.match(block.lines[0])):
            yield Stated(found[0], block.line)


def _citations(document: Document) -> Iterator[Stated]:
    if "ADR" in document.text:
        for line in prose(document.blocks, ("text", "heading", "table", "definition")):
            if (
                "ADR" in line.text
                and (cited := ADR_CITATION.findall(plain(line.text)))
                and not _TO_BE_WRITTEN.search(line.text)
            ):
                yield from (Stated(number, line.number) for number in cited)

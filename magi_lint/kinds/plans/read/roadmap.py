"""From a ROADMAP.md to the plans that it lists and the rows of its progress table."""

from collections.abc import Iterator
from itertools import groupby
from re import Match

from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.base.span import Span
from magi_lint.core.reading import Source
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import PHASE, unpadded, without_code
from magi_lint.kinds.plans.model import ListedPlan, PhaseMention, ProgressRow, Roadmap
from magi_lint.kinds.plans.read.plan import live_text
from magi_lint.markup.blocks import cell_slices
from magi_lint.markup.text import Stated, key, plain, undecorated, without_remarks

#: A phase's number, and not the start of a range such as `1–4`.
_NUMBER = rf"({PHASE}(?:-\d\d(?!\d))?)(?![A-Za-z0-9]|\.\d| ?[-–〜~,/&] ?\d)"
_PHASE_TITLE = pattern(rf"(?i)\[?(?:{vocabulary.PHASE_WORD}) ?{_NUMBER}(.*)")
_PHASE_CELL = pattern(rf"(?i)\[?(?:(?:{vocabulary.PHASE_WORD}) ?)?{_NUMBER}(.*)")
_END_OF_TITLE = pattern(r"\]\(| [—–-] ")
_MARKER = pattern(r"[ \t]*(?:(#{1,6}) +|([-*+]|\d{1,3}[.)])[ \t]+(?:\[([ xX])\][ \t]*)?)?")
_PLAN_NAME = pattern(
    rf"(?i)[*_`\[ ]*(?:(?:{vocabulary.PLAN_WORD}) +)?"
    rf"(({PHASE})-(\d{{1,9}})[a-z]?(-\d\d(?![^-\s:*`\]]))?[^\s:：*`\]()（—–,]*|(?:plans/)?PLAN-\d[^\s:：*`\]]*|PLAN\.md)"
)
_WAVE = pattern(rf"(?i:{vocabulary.WAVE_WORD}) ?(\d{{1,4}})(?!\d)")
#: `01-02-PLAN.md — Wave 2: text`, or `(wave 2)` anywhere in the text.
_WAVE_OF_ITEM = pattern(rf"^[*`\]\s:—–-]*{_WAVE.pattern}|[(\[]{_WAVE.pattern}[)\],]")
_OTHER_DOCUMENT = pattern(rf"-(?:{vocabulary.DOCUMENTS})\.md$")
_PLANS_LABEL = pattern(rf"(?i)(?:{vocabulary.PLANS_LABEL}):?")
_PROGRESS_COLUMN = pattern(vocabulary.PROGRESS_COLUMNS)
#: The whole cell, but for marks before the word and a date or remark after it.
_COMPLETE = unicode_pattern(rf"(?i)[\W_]{{0,20}}(?:\[x\] *)?({vocabulary.COMPLETE})(?![ *_]*[^\W\d_])")
_PROGRESS = pattern(r"(?<![\d/])(\d{1,6}) ?/ ?(?:(\d{1,6})(?![\d/+])|\d+\+|[^\s\d*_`|()]+)")


def read_roadmap(source: Source) -> Roadmap:
    document = source.document
    lines = list(_with_folding(live_text(document.lines, document.front_matter.stop).split("\n")))
    lists = _Lists()
    rows: list[ProgressRow] = []
    for is_table, group in groupby(lines, lambda line: "|" in line[1] and not _has_marker(line[1])):
        block = list(group)
        if is_table:
            rows += _progress_rows(block)
        for number, text, is_folded in () if is_table and block[1:] else block:
            lists.take(number, text, is_folded=is_folded)
    return Roadmap(plans=tuple(lists.plans), rows=tuple(rows), phases=tuple(lists.phases))


def _with_folding(lines: list[str]) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, and whether it stands inside `<details>`."""
    depth = 0
    for number, text in enumerate(lines, 1):
        depth = max(depth + text.count("<details") - text.count("</details"), 0)
        yield number, text, depth > 0


def _has_marker(text: str) -> bool:
    marker = _MARKER.match(text)
    return bool(marker and marker[0].strip())


def _mention(number: str, title: str = "", *, milestone: str = "", is_folded: bool) -> PhaseMention:
    return PhaseMention(
        number=unpadded(without_code(number)),
        title=without_remarks(_END_OF_TITLE.split(title.lstrip(" .:)—–-"), 1)[0]),
        milestone=milestone,
        is_folded=is_folded,
    )


class _Lists:
    """Follows the phase and the wave under which each line stands."""

    def __init__(self) -> None:
        self.plans: list[ListedPlan] = []
        self.phases: list[PhaseMention] = []
        self._phase: PhaseMention | None = None
        self._wave: int | None = None
        self._label_line = 0

    def take(self, number: int, text: str, *, is_folded: bool) -> None:
        marker = _MARKER.match(text)
        if marker is None or not text.strip():
            return
        heading, bullet, tick = marker.groups()
        words = undecorated(plain(text[marker.end() :]))
        is_label = bool(heading) or text.startswith("**") or (not bullet and words.endswith(":"))
        if bullet and (name := _PLAN_NAME.match(text, marker.end())):
            self._list(number, name, is_ticked=tick in ("x", "X"), is_folded=is_folded)
        elif wave := _WAVE.match(words):
            self._wave, self._label_line = int(wave[1]), number
        elif (is_label or tick) and (title := _PHASE_TITLE.match(words)):
            self._phase = _mention(title[1], title[2], is_folded=is_folded)
            self._wave, self._label_line = None, number
            self.phases.append(self._phase)
        elif is_label and not _PLANS_LABEL.fullmatch(words):
            self._wave, self._label_line = None, number

    def _list(self, number: int, found: Match[str], *, is_ticked: bool, is_folded: bool) -> None:
        name, first, second, third = found.groups()
        phase = self._phase
        if first and not (phase and unpadded(without_code(name)).startswith(phase.number + "-")):
            phase = _mention(f"{first}-{second}" if third else first, is_folded=is_folded)
        own_wave = _WAVE_OF_ITEM.search(found.string[found.end() :])
        if phase and not _OTHER_DOCUMENT.search(name):
            self.plans.append(
                ListedPlan(
                    phase=phase,
                    name=Stated.at(name, Span(number, *found.span(1))),
                    is_ticked=is_ticked,
                    wave=int(own_wave[1] or own_wave[2]) if own_wave else self._wave,
                    wave_line=self._label_line,
                )
            )


def _progress_rows(table: list[tuple[int, str, bool]]) -> Iterator[ProgressRow]:
    header = table[0][1]
    titles = [without_remarks(key(header[start:end])) for start, end in cell_slices(header)]

    def column(names: tuple[str, ...]) -> int | None:
        return next((place for place, title in enumerate(titles) if title in names), None)

    counts = next((place for place, title in enumerate(titles) if _PROGRESS_COLUMN.fullmatch(title)), None)
    status = column(vocabulary.STATUS_COLUMNS)
    for number, text, is_folded in table[1:] if counts is not None else ():
        slices = dict(enumerate(cell_slices(text)))
        cells: dict[int | None, str] = {place: plain(text[start:end]) for place, (start, end) in slices.items()}
        phase = _PHASE_CELL.match(undecorated(cells.get(column(vocabulary.PHASE_COLUMNS), "")))
        if phase and counts in slices:
            found = _PROGRESS.search(text, *slices[counts])
            complete = _COMPLETE.match(text, *slices[status]) if status in slices else None
            yield ProgressRow(
                phase=_mention(
                    phase[1],
                    cells.get(column(vocabulary.TITLE_COLUMNS)) or phase[2],
                    milestone=undecorated(cells.get(column(vocabulary.MILESTONE_COLUMNS), "")).partition(" ")[0],
                    is_folded=is_folded,
                ),
                cell=Stated.at(found[0], Span(number, *found.span())) if found else None,
                finished=int(found[1]) if found else None,
                total=int(found[2]) if found and found[2] else None,
                complete=Stated.at(complete[1], Span(number, *complete.span(1))) if complete else None,
            )

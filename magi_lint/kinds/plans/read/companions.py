"""The files around the plans: a summary, a phase's CONTEXT, the REQUIREMENTS, config.json and the roadmap."""

import json
from collections.abc import Iterator
from itertools import groupby, takewhile
from re import Match

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.base.span import Span
from magi_lint.base.yaml_nodes import Node
from magi_lint.core.reading import Source
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import PHASE, unpadded, without_code
from magi_lint.kinds.plans.layout import FOLDERS, split
from magi_lint.kinds.plans.model import (
    GsdConfig,
    ListedPlan,
    PhaseContext,
    PhaseDecision,
    PhaseMention,
    PlanSummary,
    ProgressRow,
    Requirements,
    Roadmap,
)
from magi_lint.kinds.plans.read.front_matter import items_of, names_in, read_front_matter
from magi_lint.kinds.plans.read.paths import declared_paths, unique_paths
from magi_lint.kinds.plans.read.plan import REQUIREMENT_ID, blank_code_and_comments
from magi_lint.markup.blocks import cell_slices
from magi_lint.markup.text import LONGEST, Stated, key, plain, undecorated, without_remarks

#: How far after a decision's bold label its tag may stand.
_TAG_DISTANCE = 30
#: In lines.
_LONGEST_DECISION = 60

_DECISION = pattern(r"[ \t]*[-*+] +\*\*(D\d{0,3}-[A-Za-z]{0,12}-?\d{1,5}[a-z]?)\b")
#: `[deferred]` or `(deferred to phase 4)`, and not `(deferred jobs run last)`.
_NEEDS_NO_PLAN = pattern(
    rf"(?i)[\[(][^\])]{{0,40}}(?<!not )\b({vocabulary.NEEDS_NO_PLAN})\b(?! (?!(?:{vocabulary.AFTER_A_TAG})\b)[a-z])"
)
_OPTIONAL_HEADING = pattern(vocabulary.OPTIONAL_HEADING)
_DECISIONS_HEADING = pattern(vocabulary.DECISIONS_HEADING)
_HEADING = pattern(r"(#{1,6}) (.*)")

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


def read_companion_file(source: Source) -> GsdConfig | Requirements | Roadmap | PhaseContext | PlanSummary:
    if source.path.endswith("config.json"):
        return read_gsd_config(source)
    if source.path.endswith("REQUIREMENTS.md"):
        return read_requirements(source)
    if source.path.endswith("ROADMAP.md"):
        return read_roadmap(source)
    return read_context(source) if source.path.endswith("CONTEXT.md") else read_summary(source)


def read_summary(source: Source) -> PlanSummary:
    front = read_front_matter(source.document)
    items = (item for name in vocabulary.KEY_FILES if name in front.values for item in _written(front.values[name]))
    paths = (path for item in items for name in names_in(item) for path in declared_paths(name, may_list=True))
    return PlanSummary(
        blocked=front.has_status(vocabulary.BLOCKED),
        written=unique_paths(path for path in paths if not _is_bookkeeping(path.text)),
    )


def _written(key_files: Node) -> Iterator[Node]:
    """The files that `key-files` lists as created, modified or deleted; all of them if it has no such groups."""
    for item in items_of(key_files):
        groups = item.value if isinstance(item.value, dict) else {}
        lists = [node for name, node in groups.items() if name.lower() in vocabulary.WRITTEN]
        if lists or (groups and item is key_files):
            yield from (inner for node in lists for inner in items_of(node))
        else:
            yield item


def _is_bookkeeping(path: str) -> bool:
    folder, name = split(path)
    return name in vocabulary.BOOKKEEPING and (not folder or not set(FOLDERS).isdisjoint(folder.split("/")))


def _prose_lines(source: Source) -> list[str]:
    return blank_code_and_comments(source.document.lines, source.document.front_matter.stop).split("\n")


def read_context(source: Source) -> PhaseContext:
    tagged, decisions = False, []
    headings: dict[int, str] = {}
    for number, text in enumerate(_prose_lines(source), 1):
        if text.lstrip().startswith(("<decisions>", "<decisions ", "</decisions>")):
            tagged, headings = "</decisions>" not in text, {}
        elif heading := _HEADING.match(text):
            headings = {level: title for level, title in headings.items() if level < len(heading[1])}
            headings[len(heading[1])] = key(heading[2])
        elif (found := _DECISION.match(text)) and (tagged or any(map(_DECISIONS_HEADING.search, headings.values()))):
            optional = any(_OPTIONAL_HEADING.search(title) for level, title in headings.items() if level > 1)
            decisions.append(_decision(found, number, source.document.lines, is_optional=optional))
    return PhaseContext(tuple(decisions))


def _decision(found: Match[str], line: int, lines: list[str], *, is_optional: bool) -> PhaseDecision:
    indent = _indent(found.string)
    below = takewhile(lambda text: _continues(text, indent), lines[line : line + _LONGEST_DECISION])
    parts = [found.string[found.end(1) :], *below]
    while not parts[-1].strip() and parts[1:]:
        parts.pop()
    label, _, text = " ".join(" ".join(parts).split())[:LONGEST].partition("**")
    tag = _NEEDS_NO_PLAN.search(label + text[:_TAG_DISTANCE])
    return PhaseDecision(
        id=Stated.at(found[1], Span(line, *found.span(1))),
        title=label.strip(" :：—–-"),
        text=text.lstrip(" :：—–-"),
        end=line + len(parts) - 1,
        tag=tag[1].lower() if tag else "optional" if is_optional else "",
    )


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _continues(text: str, indent: int) -> bool:
    return not text.strip() or (_indent(text) > indent and not _DECISION.match(text))


def read_requirements(source: Source) -> Requirements:
    return Requirements(tuple(dict.fromkeys(REQUIREMENT_ID.findall(source.document.text))))


def read_gsd_config(source: Source) -> GsdConfig:
    try:
        settings = json.loads(source.document.text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(say("it is not JSON"), getattr(error, "lineno", 1)) from None
    if not isinstance(settings, dict) or "parallelization" not in settings:
        return GsdConfig(parallel=None, is_object=False)
    value = settings["parallelization"]
    if isinstance(value, dict):
        return GsdConfig(parallel=bool(value["enabled"]) if "enabled" in value else None, is_object=True)
    return GsdConfig(parallel=value is not False, is_object=False)


def read_roadmap(source: Source) -> Roadmap:
    lines = _with_collapsed_state(_prose_lines(source))
    scanner = _RoadmapScanner()
    rows: list[ProgressRow] = []
    for is_table, group in groupby(lines, lambda line: "|" in line[1] and not _has_marker(line[1])):
        block = list(group)
        if is_table:
            rows += _progress_rows(block)
        for number, text, is_collapsed in () if is_table and block[1:] else block:
            scanner.take(number, text, is_collapsed=is_collapsed)
    return Roadmap(plans=tuple(scanner.plans), rows=tuple(rows), phases=tuple(scanner.phases))


def _with_collapsed_state(lines: list[str]) -> Iterator[tuple[int, str, bool]]:
    """Each line with its number, and whether it stands inside `<details>`."""
    depth = 0
    for number, text in enumerate(lines, 1):
        depth = max(depth + text.count("<details") - text.count("</details"), 0)
        yield number, text, depth > 0


def _has_marker(text: str) -> bool:
    marker = _MARKER.match(text)
    return bool(marker and marker[0].strip())


def _mention(number: str, title: str = "", *, milestone: str = "", is_collapsed: bool) -> PhaseMention:
    return PhaseMention(
        number=unpadded(without_code(number)),
        title=without_remarks(_END_OF_TITLE.split(title.lstrip(" .:)—–-"), 1)[0]),
        milestone=milestone,
        is_collapsed=is_collapsed,
    )


class _RoadmapScanner:
    """Collects a roadmap's phases and listed plans, keeping track of the phase and wave that a line is under."""

    def __init__(self) -> None:
        self.plans: list[ListedPlan] = []
        self.phases: list[PhaseMention] = []
        self._phase: PhaseMention | None = None
        self._wave: int | None = None
        self._label_line = 0

    def take(self, number: int, text: str, *, is_collapsed: bool) -> None:
        marker = _MARKER.match(text)
        if marker is None or not text.strip():
            return
        heading, bullet, tick = marker.groups()
        words = undecorated(plain(text[marker.end() :]))
        is_label = bool(heading) or text.startswith("**") or (not bullet and words.endswith(":"))
        if bullet and (name := _PLAN_NAME.match(text, marker.end())):
            self._add_plan(number, name, is_ticked=tick in ("x", "X"), is_collapsed=is_collapsed)
        elif wave := _WAVE.match(words):
            self._wave, self._label_line = int(wave[1]), number
        elif (is_label or tick) and (title := _PHASE_TITLE.match(words)):
            self._phase = _mention(title[1], title[2], is_collapsed=is_collapsed)
            self._wave, self._label_line = None, number
            self.phases.append(self._phase)
        elif is_label and not _PLANS_LABEL.fullmatch(words):
            self._wave, self._label_line = None, number

    def _add_plan(self, number: int, found: Match[str], *, is_ticked: bool, is_collapsed: bool) -> None:
        name, first, second, third = found.groups()
        phase = self._phase
        if first and not (phase and unpadded(without_code(name)).startswith(phase.number + "-")):
            phase = _mention(f"{first}-{second}" if third else first, is_collapsed=is_collapsed)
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
    for number, text, is_collapsed in table[1:] if counts is not None else ():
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
                    is_collapsed=is_collapsed,
                ),
                cell=Stated.at(found[0], Span(number, *found.span())) if found else None,
                finished=int(found[1]) if found else None,
                total=int(found[2]) if found and found[2] else None,
                complete=Stated.at(complete[1], Span(number, *complete.span(1))) if complete else None,
            )

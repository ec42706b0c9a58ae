"""From a PLAN.md to a Plan. The body is neither XML nor Markdown, so its few tags are found by scanning."""

from collections.abc import Iterator
from itertools import islice

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.core.reading import Source
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import full_id, phase_number, unpadded
from magi_lint.kinds.plans.layout import has_plan_in_name, is_run_by_gsd, locate, may_be_stray
from magi_lint.kinds.plans.model import DependsOn, Plan, is_glob
from magi_lint.kinds.plans.read.front_matter import FrontMatter, items_of, names_in, read_front_matter, stated
from magi_lint.kinds.plans.read.paths import declared_paths, tagged_paths, unique_paths
from magi_lint.markup.text import LONGEST, Stated, mask_remarks

_MOST_UNSPLIT_PATHS = 50
_WIDEST_RANGE, _MOST_CITATIONS = 1_000, 100_000
#: A quick task's id starts with the date, less the century.
_CENTURY = "20"

_WAVE = pattern(r"\d{1,9}(?![^\s(（])")
_WAVE_ZERO = pattern(r"[+-]?0+(?!\d)")
#: Commas, "and", and the space between two ids.
_BETWEEN_NAMES = pattern(rf"[,、，;]| ?(?<=[\d ])(?:{vocabulary.AND}|&|\+) ?(?=\d)|(?<=\d) +(?=\d+-\d)")
_CITATION = pattern(
    r"\b(D\d{0,3}-[A-Za-z]{0,12}-?)(\d{1,5}[a-z]?)\b"
    rf"(?: ?(?:\.{{2,3}}|…|–|〜|～|~|-|{vocabulary.RANGE_WORD}) ?\1(\d{{1,5}})|"
    r"(?:\.{2,3}|[–〜～])(\d{1,5})|((?:/\d{1,5}\b){1,20}))?"
)
REQUIREMENT_ID = pattern(
    r"(?<![A-Za-z0-9])[A-Z][A-Za-z0-9]{0,15}(?:[-_][A-Z0-9]{1,15}){0,4}-?\d{1,5}(?:\.\d{1,3})?[a-z]?(?![A-Za-z0-9])"
)

_LONGEST_ELEMENT = 50_000
#: How far above its end tag the start of an `<action>` is looked for.
_LONGEST_ACTION = 200

_FENCE = pattern(r"[ \t]*(`{3,}|~{3,})")
_COMMENT_START = pattern(r"<(?<!`<)!--")
_NOT_A_LINE_END = pattern(r"[^\n]")
_CHECKPOINT = pattern(
    rf"(?i)(?<!`)<task\s[^<>]{{0,200}}?((?<![\w-])type\s*=\s*[\"']?{vocabulary.CHECKPOINT}[\w:-]*[\"']?)"
)
_TAGS = {
    tag: (pattern(rf"(?i)<{tag}(?:\s[^<>]{{0,300}})?(?<!/)>"), pattern(rf"(?i)</{tag}\s*>"))
    for tag in (vocabulary.WRITES_TAG, vocabulary.READS_TAG)
}


def read_plan(source: Source) -> Plan | None:
    area, name = locate(source.path)
    is_stray = not is_run_by_gsd(source.path)
    if is_stray and not may_be_stray(source.path):
        return None
    front = read_front_matter(source.document)
    if (is_stray or area.kind == "other") and not _has_plan_front_matter(source, front):
        return None
    plan_id = full_id(name)
    body = blank_code_and_comments(source.document.lines, front.length)
    modified = [stated(item) for item in front.items(*vocabulary.FILES_MODIFIED) if isinstance(item.value, str)]
    declared = list(_declared_writes(front))
    # Splitting a tag's text at commas and spaces would break these. The longest come first.
    with_separators = {path.text for path in declared if "," in path.text or " " in path.text}
    unsplit = sorted(with_separators, key=lambda it: (-len(it), it))[:_MOST_UNSPLIT_PATHS]
    in_tasks = _paths_in_tag(body, vocabulary.WRITES_TAG, unsplit)
    reads = (path for path, is_sure in _paths_in_tag(body, vocabulary.READS_TAG, unsplit) if is_sure)
    wave, date = front.scalar("wave"), front.scalar(*vocabulary.DATE_KEYS)
    dated_by = date.text if date else _CENTURY + plan_id if area.kind == "quick" else ""
    number = _WAVE.match(wave.text) if wave else None
    return Plan(
        path=source.path,
        date=first_date(dated_by).iso,
        id=plan_id,
        folder=area.folder,
        is_quick=area.kind == "quick" or (area.kind == "other" and phase_number(plan_id) is None),
        is_stray=is_stray,
        has_front_matter=front.present,
        front_matter_problem=front.problem,
        phase=front.scalar("phase"),
        wave=int(number[0]) if number else None,
        wave_place=wave.place if wave else 1,
        starts_at_zero=bool(wave and _WAVE_ZERO.match(wave.text)),
        depends_on=tuple(_dependencies(front, source.document.lines)),
        coupling_justified=tuple(_justified_couplings(front)),
        files_modified=tuple(item.text for item in modified),
        files_line=next((front.values[key].line for key in vocabulary.FILES_MODIFIED if key in front.values), 1),
        writes=unique_paths([*declared, *(path for path, is_sure in in_tasks if is_sure)]),
        may_write=unique_paths(path for path, is_sure in in_tasks if not is_sure),
        reads=unique_paths(path for path in reads if not path.text.endswith("/") and not is_glob(path.text)),
        superseded=front.has_status(vocabulary.SUPERSEDED),
        gap_closure=front.word("gap_closure") in vocabulary.YES,
        needs_person=front.word("autonomous") in vocabulary.NO,
        checkpoint=_checkpoint(body),
        requirements=tuple(_requirements(front)),
        cited=tuple(dict.fromkeys(islice(_citations(source.document.text), _MOST_CITATIONS))),
    )


def _has_plan_front_matter(source: Source, front: FrontMatter) -> bool:
    """Whether a file in an unusual place is a plan: it has two scheduling keys, or one and a plan's name or tasks."""
    keys = len(vocabulary.SCHEDULING_KEYS & front.values.keys())
    has_tasks = any(tag in source.document.text for tag in vocabulary.PLAN_TAGS)
    is_numbered = {"phase", "plan"} <= front.values.keys()
    return keys + has_plan_in_name(source.path) + has_tasks > 1 if keys else is_numbered and has_tasks


def _declared_writes(front: FrontMatter) -> Iterator[Stated]:
    """An item of a list is one path, whatever commas it holds. A lone value may be a list that lacks its brackets."""
    for key in (*vocabulary.FILES_MODIFIED, *vocabulary.FILES_DELETED):
        for name in (name for item in front.items(key) for name in names_in(item)):
            yield from declared_paths(name, may_list=isinstance(front.values[key].value, str))


def _paths_in_tag(body: str, tag: str, unsplit: list[str]) -> list[tuple[Stated, bool]]:
    """Each path in the elements with this tag, and whether it surely is one."""
    is_read = tag == vocabulary.READS_TAG
    return [found for line in _lines_within(body, tag) for found in tagged_paths(line, unsplit, is_read=is_read)]


def _split_names(entry: Stated) -> Iterator[Stated]:
    """The ids in a value such as `01-01, 01-02` or `01-01 and 01-02`."""
    text = entry.text[:LONGEST]
    gaps = list(_BETWEEN_NAMES.finditer(mask_remarks(text)))
    for start, stop in zip([0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), None], strict=True):
        name = text[start:stop].strip(" []\"'\u3000\n")
        if name.partition(" (")[0].lower() not in vocabulary.NOTHING:
            start = text.index(name, start)
            yield Stated(name, entry.line, entry.span and entry.span.part(start, start + len(name)))


def _dependencies(front: FrontMatter, lines: list[str]) -> Iterator[DependsOn]:
    for key, node in front.values.items():
        if key.lower() not in vocabulary.DEPENDS_ON_SPELLINGS:
            continue
        for item in items_of(node):
            for text, line, span in (name for entry in names_in(item) for name in _split_names(entry)):
                is_verbatim = span is not None and lines[span.line - 1][span.start : span.end] == text
                is_entry = key == vocabulary.DEPENDS_ON and text == item.value
                yield DependsOn(text=text, line=line, span=span if is_verbatim else None, is_entry=is_entry)


def _justified_couplings(front: FrontMatter) -> Iterator[str]:
    for entry in (name for item in front.items("coupling_justified") for name in names_in(item)):
        if entry.text.lower() not in vocabulary.NO:
            yield from (name.text for name in _split_names(Stated(entry.text.partition(":")[0], entry.line)))


def _requirements(front: FrontMatter) -> Iterator[Stated]:
    for item in (stated(node) for node in front.items("requirements") if isinstance(node.value, str)):
        for name in _split_names(item):
            if found := REQUIREMENT_ID.match(name.text):
                yield Stated(found[0], name.line, name.span and name.span.part(0, found.end()))


def _citations(text: str) -> Iterator[str]:
    """The decision ids in a text, with `D-04..D-06` and `D-04/05` expanded."""
    for found in _CITATION.finditer(text):
        series, first, last = found[1], found[2], found[3] or found[4]
        numbers = [first, *(found[5] or "").split("/")[1:]]
        if last and first.isdigit():
            numbers += map(str, range(int(first), int(last))[:_WIDEST_RANGE])
        yield from (unpadded(series + number) for number in (*numbers, last) if number)


def blank_code_and_comments(source: list[str], skipped: int = 0) -> str:
    """The text with its first lines, closed code fences and comments blanked. All else keeps its line and column."""
    lines = [""] * skipped + source[skipped:]
    opened: tuple[int, str] | None = None
    for place, line in enumerate(lines):
        if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)) and "`" not in line[fence.end() :]:
            if opened is None:
                opened = place, fence[1]
            elif fence[1].startswith(opened[1]):
                lines[opened[0] : place] = [""] * (place - opened[0])
                opened = None
        elif (
            opened
            and line.lstrip().startswith("</action>")
            and "<action>" not in "".join(lines[max(opened[0], place - _LONGEST_ACTION) : place])
        ):
            opened = None  # a fence left open ends with its tag
    first, *rest = _COMMENT_START.split("\n".join(lines))
    parts = (("<!--" + part).partition("-->") for part in rest)
    return first + "".join(
        _NOT_A_LINE_END.sub(" ", inside + end) + after if end else inside for inside, end, after in parts
    )


def _checkpoint(body: str) -> Span | None:
    found = _CHECKPOINT.search(body)
    if found is None:
        return None
    start = found.start(1)
    column = start - body.rfind("\n", 0, start) - 1
    return Span(body.count("\n", 0, start) + 1, column, column + len(found[1].partition("\n")[0]))


def _lines_within(body: str, tag: str) -> Iterator[Stated]:
    """Each line of each closed element with this tag."""
    start_tag, end_tag = _TAGS[tag]
    openings = list(start_tag.finditer(body))
    stops = [*(opening.start() for opening in openings), len(body)][1:]
    line, line_start, counted = 1, 0, 0
    for opening, stop in zip(openings, stops, strict=True):
        start = opening.end()
        line += body.count("\n", counted, start)
        line_start = max(line_start, body.rfind("\n", counted, start) + 1)
        counted = start
        closing = end_tag.search(body, start, min(stop, start + _LONGEST_ELEMENT))
        if closing and not body.endswith("`", 0, opening.start()):
            for number, text in enumerate(body[start : closing.start()].split("\n"), line):
                column = start - line_start if number == line else 0
                yield Stated.at(text, Span(number, column, column + len(text)))

"""Finding the ids and paths in a text of any type."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from magi_lint.base.decoding import split_lines
from magi_lint.base.pattern import pattern
from magi_lint.kinds.across import vocabulary as words
from magi_lint.kinds.across.mentions import Mention, Scan, Sought
from magi_lint.kinds.across.read.context import address_around, is_sample, owner_of, tells_removal, waiver_on
from magi_lint.kinds.adr.names import YEAR, series_key

_LONGEST_PATH = 400
#: Enough for the other end of a range.
_RANGE_REACH = 24

_NO_PATH = r"\s\x00-\x1f\"'`<>()\[\]{}|*,;:=\\!?#$@&^、。，．「」『』（）【】：；・→　“”‘’"
_PATH_END = pattern(
    r"(?i)\.(?:md|markdown|rst|adoc|asciidoc)(?![a-z0-9/-]|_[a-z0-9]|\.[a-z0-9])"
    r"|(?:adrs?|decisions|decision-records|architecture)/(?:adr-)?\d{1,8}-[\w-]{0,200}[a-z0-9](?:\.html)?(?![\w-]|[./]\w)"
    r"(?![^\x00-\x7f]{0,100}\.md)"
)
_PATH_START = re.compile(rf"[^{_NO_PATH}]*")
#: Prose in a script without spaces, the letter of an escape, or a mark of emphasis.
_LEAD = pattern(r"[^/0-9]*[^\x00-\x7f](?=[\w.])|[_+~-]{1,2}(?=[a-z.]+/|\d)")
_DIGIT = pattern(r"\d")
_SAMPLE_NAME = pattern(rf"(?i)(?:^|/)[a-z-]*[\d-]+(?:magi-)?(?:{words.SAMPLE_SLUG})\.\w+$")
_LINK_STARTS = ("](", "]: ", "<", 'href="', "link:", "xref:")
_FENCE = pattern(r"\s*(?:```|~~~)")

_NUMBER = (
    rf"(?P<year>{YEAR})?"
    r"(?P<digits>\d{1,7})(?P<variant>[a-z]|\.\d{1,2}(?![\d.]))?(?![A-Za-z0-9]|-\d\d-\d\d)"
)
_OTHER_END = r"[`*\[]{0,3}(?:[A-Za-z-]{2,20}[- ]?)?\d"
_RANGE_AFTER = pattern(
    rf"(?i)[`*\]]{{0,3}}(?:(?:{words.RANGE}){_OTHER_END}| (?:{words.RANGE}) [`*\[]{{0,3}}(?:adr|0\d))"
)
_RANGE_BEFORE = pattern(rf"(?i)(?:adr[- ]?|[a-z]-0)\d+[`*\]]{{0,3}} ?(?:{words.RANGE}) ?[`*\[]{{0,3}}$")
_REST_OF_A_NAME = pattern(r"_[A-Za-z]|[\w-]{0,200}\.(?!html?\b)[a-z][a-z0-9]{1,6}(?![\w-])")
_NEXT_IN_LIST = pattern(rf"(?:{words.LIST})(\d{{2,7}})(?![A-Za-z0-9%]|[.,-]\d)")


@cache
def _ids(prefixes: tuple[str, ...]) -> re.Pattern[str]:
    own = "".join(f"{re.escape(prefix)}-|" for prefix in sorted(prefixes, key=len, reverse=True))
    return pattern(
        r"(?<![A-Za-z0-9])(?<![A-Za-z0-9]{8}[+/])"
        rf"(?P<prefix>(?i:{own}@adr:? +|adrs?[-_]|adrs?:? ?#?(?=0\d)|(?:adrs?|decisions)/(?=0\d+(?![-_.]?\w)))"
        rf"|ADRs?(?:[ \xa0]#?|#|[‐‑–－]|(?=\d\d))){_NUMBER}"
    )


def scan(text: str, sought: Sought) -> Scan:
    lines = split_lines(text)
    has_fences = "```" in text or "~~~" in text
    fences = [number for number, line in enumerate(lines, 1) if _FENCE.match(line)] if has_fences else []
    fences = fences[: len(fences) // 2 * 2]
    found = Scan([], [])
    for number in _lines_with(sought.needles, "\n".join(lines).lower()):
        line = lines[number - 1]
        mentions = _in_line(number, line, lines[number - 2] if number > 1 else "", sought)
        if bisect_left(fences, number) % 2:
            mentions = [mention._replace(is_sample=True) for mention in mentions]
        elif "magi-lint" in line and (waiver := waiver_on(number, line, len(lines))):
            found.waivers.append(waiver)
        found.mentions.extend(mentions)
    return found


def _lines_with(needles: Sequence[str], text: str) -> list[int]:
    numbers = set()
    for needle in needles:
        number, position = 1, 0
        while position >= 0 and (found := text.find(needle, position)) >= 0:
            numbers.add(number := number + text.count("\n", position, found))
            position = text.find("\n", found)
    return sorted(numbers)


def _in_line(number: int, line: str, above: str, sought: Sought) -> list[Mention]:
    def mention(start: int, end: int, digits: str = "", prefix: str = "", variant: str = "", head: int = -1) -> Mention:
        head = start if head < 0 else head  # where the `ADR` that it shares stands
        return Mention(
            line=number,
            start=start,
            written=line[start:end],
            digits=digits,
            prefix=prefix,
            variant=variant,
            owner=owner_of(line, head, end, above, is_path=not digits),
            address=address_around(line, head, end, digits),
            tells_removal=tells_removal(line, head, end),
            is_sample=is_sample(line, head, end) or bool(_SAMPLE_NAME.search(line[start:end])),
            is_linked=line.endswith(_LINK_STARTS, 0, start),
        )

    paths = list(_paths(line, sought))
    found = [mention(start, end) for start, end in paths]
    in_paths = {place for start, end in paths for place in range(start, end)}
    for match in _ids(sought.prefixes).finditer(line):
        start, end = match.span()
        if start in in_paths or _is_in_range(line, start, end) or _is_part_of_a_name(match):
            continue
        prefix = _prefix_key(match["prefix"]) + (match["year"] or "")
        found.append(mention(start, end, match["digits"], prefix, match["variant"] or ""))
        # `ADR-0028/0051`. A number of another width is something else.
        may_list = match["digits"][0] == "0" or "s" in match["prefix"]
        while may_list and (more := _NEXT_IN_LIST.match(line, end)) and len(more[1]) == len(match["digits"]):
            if not _RANGE_AFTER.match(line, end := more.end()):
                found.append(mention(more.start(1), end, more[1], prefix, head=start))
    return sorted(found)


def _prefix_key(written: str) -> str:
    key = series_key(written.strip("@:#/ \xa0‐‑–－"))
    return "" if key in ("adrs", "decisions") else key


def _is_part_of_a_name(match: re.Match[str]) -> bool:
    """Code depends on the spelling of `adr0001_backfill`, `adr-0001-flow.png` and the column `adr_1`."""
    is_column = match["prefix"].endswith("_") and match["prefix"].islower() and match["digits"][0] != "0"
    return is_column or _REST_OF_A_NAME.match(match.string, match.end()) is not None


def _is_in_range(line: str, start: int, end: int) -> bool:
    return bool(_RANGE_AFTER.match(line, end) or _RANGE_BEFORE.search(line, max(start - _RANGE_REACH, 0), start))


def _paths(line: str, sought: Sought) -> Iterator[tuple[int, int]]:
    """A path is found by its end, and read backwards from there."""
    last = 0
    for found in _PATH_END.finditer(line):
        end = found.end()
        backwards = _PATH_START.match(line[max(end - _LONGEST_PATH, last) : end][::-1])
        start, last = end - (backwards.end() if backwards else 0), end
        if line[start - 1 : start + 1] in ("\\n", "\\t"):
            start += 1
        elif lead := _LEAD.match(line, start, end):
            start = lead.end()
        written = line[start:end]
        folder, _, name = written.rpartition("/")
        if _DIGIT.search(written if "PLAN" in name else name) or folder.rpartition("/")[2] in sought.folders:
            yield start, end

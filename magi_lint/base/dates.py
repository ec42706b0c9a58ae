"""Dates as people write them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern

#: A date stands near the start of the value that states it.
_CHARACTERS_SEARCHED = 200
_SHORTEST_NAME = 3
_LONGEST_MISSPELLING = 9
_ENGLISH_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_LETTER = r"(?u:[^\W\d_])"
_MONTH = rf"(?P<name>{_LETTER}{{2,15}})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|o)?"
_YEAR = r"(?P<year>\d{4})"
_GAP = r"[ ,./-]{1,3}"
#: As in "5th of March" and "5 de marzo de 2024".
_WORDY_GAP = rf"(?: (?:of|de|del))?{_GAP}"
_FORMS = (
    pattern(
        # A five-digit year at the start is a typo, and is read so that it can be reported.
        rf"(?<!\d)(?P<year>\d{{4}}|^\d{{5}}) ?(?:[-/.年‐–−]|{fold('년')}) ?(?P<month>\d{{1,2}}) ?"
        rf"(?:[-/.月‐–−]|{fold('월')}) ?(?P<day>\d{{1,2}})(?!\d)"
    ),
    pattern(rf"(?<!\d){_DAY}(?:[-/]|\. ?)(?P<either>\d{{1,2}})(?:[-/]|\. ?){_YEAR}(?!\d)"),
    pattern(rf"(?<!{_LETTER}){_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}(?!\d)"),
    pattern(rf"(?<!\d){_DAY}{_WORDY_GAP}{_MONTH}{_WORDY_GAP}{_YEAR}(?!\d)"),
    pattern(rf"(?<!\d){_YEAR}(?:{_GAP}|年){_MONTH}(?:{_GAP})?{_DAY}(?!\d)"),
    pattern(r"^(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)"),
)

#: Each month's number, by its folded name.
Months = Mapping[str, int]


class Day(NamedTuple):
    #: None when there is no whole date, when day and month cannot be told apart, or when it does not exist.
    iso: str | None = None
    impossible: bool = False


def month_names(calendars: Iterable[Sequence[str]]) -> Months:
    """From each language's twelve names (`Januar|Jänner`), those and every abbreviation that fits one month."""
    whole = {
        fold(name): number
        for calendar in calendars
        for number, names in enumerate(calendar, 1)
        for name in names.split("|")
    }
    short: dict[str, set[int]] = {}
    for name, number in whole.items():
        for length in range(_SHORTEST_NAME, len(name)):
            short.setdefault(name[:length], set()).add(number)
    return {name: min(numbers) for name, numbers in short.items() if len(numbers) == 1} | whole


def first_date(text: str, months: Months | None = None) -> Day:
    """The first date in a plain text. English months are always known."""
    text = fold(text[:_CHARACTERS_SEARCHED])
    if at_start := _FORMS[0].match(text):
        return _day(at_start, int(at_start["month"]))
    dated = ((found, month) for form in _FORMS for found, month in _matches_with_month(form, text, months or {}))
    first = min(dated, key=lambda pair: pair[0].start(), default=None)
    return _day(*first) if first else Day()


def _matches_with_month(form: re.Pattern[str], text: str, months: Months) -> Iterator[tuple[re.Match[str], int]]:
    for found in form.finditer(text):
        parts = found.groupdict()
        if (name := parts.get("name")) is None:
            yield found, int(parts.get("month") or found["either"])
        elif name in months:
            yield found, months[name]
        elif name[:_SHORTEST_NAME] in _ENGLISH_MONTHS and len(name) <= _LONGEST_MISSPELLING:
            yield found, _ENGLISH_MONTHS.index(name[:_SHORTEST_NAME]) + 1


def _day(found: re.Match[str], month: int) -> Day:
    year, day = int(found["year"]), int(found["day"])
    readings = {_iso(year, month, day)}
    if "either" in found.groupdict():
        readings.add(_iso(year, day, month))
    readings.discard(None)
    return Day(readings.pop()) if len(readings) == 1 else Day(None, not readings)


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None

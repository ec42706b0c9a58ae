"""Dates as people write them."""

from datetime import date
from typing import NamedTuple

from magi_lint.base.pattern import pattern

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_GAP = r"[ ,./-]{1,3}"
_FORMS = (
    pattern(rf"(?<!\d){_YEAR} ?[-/.年‐–−] ?(?P<month>\d{{1,2}}) ?[-/.月‐–−] ?(?P<day>\d{{1,2}})(?!\d)"),
    pattern(rf"(?<!\d){_DAY}[-/.](?P<either>\d{{1,2}})[-/.]{_YEAR}(?!\d)"),
    pattern(rf"\b{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}(?!\d)"),
    pattern(rf"(?<!\d){_DAY}(?: of)?{_GAP}{_MONTH}{_GAP}{_YEAR}(?!\d)"),
    pattern(rf"(?<!\d){_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}(?!\d)"),
    pattern(r"^(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)"),
)


class Day(NamedTuple):
    #: None when there is no whole date, when day and month cannot be told apart, or when it does not exist.
    iso: str | None = None
    impossible: bool = False


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


def first_date(text: str) -> Day:
    """The first date in a plain text."""
    text = text[:200].lower()
    found = _FORMS[0].match(text) or min(
        filter(None, (form.search(text) for form in _FORMS)), key=lambda match: match.start(), default=None
    )
    if found is None:
        return Day()
    year, day = int(found["year"]), int(found["day"])
    if "either" in found.groupdict():
        readings = {_iso(year, int(found["either"]), day), _iso(year, day, int(found["either"]))} - {None}
        return Day(readings.pop()) if len(readings) == 1 else Day(None, not readings)
    month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"]) + 1
    iso = _iso(year, month, day)
    return Day(iso, iso is None)

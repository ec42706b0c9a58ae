"""Atom ids in plain text: `A1`, `A4b`, `A2'`, and lists and ranges of them."""

from collections.abc import Collection, Iterator, Sequence

from magi_lint.base.pattern import pattern

ID = r"[A-Z]{1,2}\d{1,5}[a-z]?'{0,3}"
RANGE_MARK = r" ?(?:[~〜–]|\.\.|から|through|to) ?|-"
#: Ids with only joining words between them.
ID_LIST = rf"{ID}(?: ?(?:[+/・,、&~〜–-]|と|および|and|, and) ?(?:(?i:atom) )?{ID}){{0,50}}(?![A-Za-z0-9])"

IS_ID = pattern(ID)
LEADING_ID = pattern(rf"(?:(?i:atom) ?)?({ID}(?:[-.]\w{{1,3}})?)(?![A-Za-z0-9])")
_MENTION = pattern(
    rf"(?<![A-Za-z0-9_.])(?<![A-Za-z0-9]-)({ID})([-.]\d{{1,2}}(?!\d))?(?:(?:{RANGE_MARK})({ID}))?"
    rf"(?![A-Za-z0-9_]|\.[a-z]{{1,4}}\b)"
)
_PARTS = pattern(r"([A-Z]+)(\d+)")
_MOST_IN_A_SUBJECT = 20


def mentions(text: str, known: Collection[str] = ()) -> Iterator[str]:
    """The ids that a text names. A range gives its ends, and the `known` ids between them."""
    for found in _MENTION.finditer(text):
        first, tail, last = found.groups()
        if tail and first + tail in known:
            yield first + tail
            continue
        yield first
        if last := last or (tail and tail[0] == "-" and prefix(first) + tail[1:]):
            yield from _between(first, last, known)
            yield last


def _between(first: str, last: str, known: Collection[str]) -> Iterator[str]:
    low, high = _PARTS.match(first), _PARTS.match(last)
    if low and high and low[1] == high[1]:
        for name in known:
            if (parts := _PARTS.match(name)) and parts[1] == low[1] and int(low[2]) <= int(parts[2]) <= int(high[2]):
                yield name


def prefix(name: str) -> str:
    parts = _PARTS.match(name)
    return parts[1] if parts else ""


def stem(name: str) -> str:
    """`A4b'` gives `A4`."""
    parts = _PARTS.match(name)
    return parts[0] if parts else name


def subject_of(ids: Sequence[str]) -> str:
    """What a baseline knows a finding on these atoms by."""
    return " ".join(ids[:_MOST_IN_A_SUBJECT])

"""Atom ids in plain text: `A1`, `A4b`, `A2'`, and lists and ranges of them."""

from collections.abc import Collection, Iterator, Sequence

from magi_lint.base.pattern import pattern

ID = r"[A-Z]{1,2}\d{1,5}[a-z]?'{0,3}"
RANGE_MARK = r" ?(?:[~〜–]|\.\.|から|through|to) ?|-"
#: Ids with only joining words between them.
ID_LIST = rf"{ID}(?: ?(?:[+/・,、&~〜–-]|と|および|and|, and) ?(?:(?i:atom) )?{ID}){{0,50}}(?![A-Za-z0-9])"

IS_ID = pattern(r"(?P<stem>(?P<prefix>[A-Z]{1,2})(?P<number>\d{1,5}))[a-z]?'{0,3}")
LEADING_ID = pattern(rf"(?:(?i:atom) ?)?({ID}(?:[-.]\w{{1,3}})?)(?![A-Za-z0-9])")
_MENTION = pattern(
    rf"(?<![A-Za-z0-9_.])(?<![A-Za-z0-9]-)({ID})([-.]\d{{1,2}}(?!\d))?(?:(?:{RANGE_MARK})({ID}))?"
    rf"(?![A-Za-z0-9_]|\.[a-z]{{1,4}}\b)"
)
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
    low, high = IS_ID.match(first), IS_ID.match(last)
    if low and high and low["prefix"] == high["prefix"]:
        numbers = range(int(low["number"]), int(high["number"]) + 1)
        for name in known:
            if (parts := IS_ID.match(name)) and parts["prefix"] == low["prefix"] and int(parts["number"]) in numbers:
                yield name


def prefix(name: str) -> str:
    """`A4b'` gives `A`; a name that is no id gives nothing."""
    parts = IS_ID.match(name)
    return parts["prefix"] if parts else ""


def stem(name: str) -> str:
    """`A4b'` gives `A4`."""
    parts = IS_ID.match(name)
    return parts["stem"] if parts else name


def subject_of(ids: Sequence[str]) -> str:
    """The subject under which the baseline holds a finding on these atoms."""
    return " ".join(ids[:_MOST_IN_A_SUBJECT])

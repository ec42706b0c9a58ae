"""The metrics file through the cache. It only grows, so all but its last stretch of lines has been read before."""

from collections.abc import Iterable
from typing import NamedTuple

from magi_lint.base import storage
from magi_lint.base.language import current
from magi_lint.base.memo import Memo, digest
from magi_lint.kinds.deliberation.metrics import Line, MetricsFile, Run
from magi_lint.kinds.deliberation.read.metrics import read_lines, read_text

_LINES_IN_A_STRETCH = 500


@storage.storable
class _Contents(NamedTuple):
    encoding: str
    #: The keys of its stretches.
    stretches: tuple[str, ...]


@storage.storable
class _Stretch(NamedTuple):
    """Lines as columns, which load several times faster than one object each."""

    runs: tuple[Run, ...]
    numbers: tuple[int, ...]
    run_places: tuple[int, ...]
    anchors: tuple[str | None, ...]
    dates: tuple[str | None, ...]
    elapsed: tuple[int | None, ...]
    flaws: tuple[str, ...]
    sources: tuple[str, ...]
    anchor_starts: tuple[int, ...]
    anchor_ends: tuple[int, ...]
    action_starts: tuple[int, ...]


def read_metrics(data: bytes, memo: Memo) -> MetricsFile:
    """Bytes that were read before are not even decoded."""
    whole = digest("metrics file", current(), data)
    if known := memo.get(whole):
        encoding, keys = storage.loads(known)
        if len(stored := list(filter(None, map(memo.get, keys)))) == len(keys):
            return MetricsFile(_lines(stored), encoding)
    texts, encoding = read_text(data)
    stretches = {}
    for start in range(0, len(texts), _LINES_IN_A_STRETCH):
        part = texts[start : start + _LINES_IN_A_STRETCH]
        if (stretch := memo.get(key := digest("metrics", current(), str(start), "\n".join(part)))) is None:
            memo.put(key, stretch := storage.dumps(_columns(list(read_lines(part, start + 1)))))
        stretches[key] = stretch
    memo.put(whole, storage.dumps(_Contents(encoding, tuple(stretches))))
    return MetricsFile(_lines(stretches.values()), encoding)


def _columns(lines: list[Line]) -> _Stretch:
    places = {run: place for place, run in enumerate(dict.fromkeys(line.run for line in lines))}
    numbers, runs, *rest = zip(*lines, strict=True) if lines else [()] * len(Line._fields)
    return _Stretch(tuple(places), numbers, tuple(map(places.__getitem__, runs)), *rest)


def _lines(stored: Iterable[str]) -> list[Line]:
    lines: list[Line] = []
    for runs, numbers, run_places, *rest in map(storage.loads, stored):
        lines += map(Line, numbers, map(runs.__getitem__, run_places), *rest)
    return lines

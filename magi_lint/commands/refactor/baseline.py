"""Update the baseline for a change. An entry that the change does not touch keeps its bytes."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from magi_lint.base.decoding import decode
from magi_lint.base.paths import path_key
from magi_lint.base.pattern import unicode_pattern
from magi_lint.core.finding import Finding
from magi_lint.engine.baseline import BaselineKey
from magi_lint.engine.run import Outcome

_STRING = r'"(?:[^"\\]|\\.)*"'
#: The file has been validated, so its innermost objects are its entries.
_ENTRY = unicode_pattern(rf'(\{{(?:[^{{}}\["]|{_STRING})*\}})')
_MEMBER = unicode_pattern(rf"({_STRING})(\s*:\s*)({_STRING}|[^\s,}}]+)")

#: For an entry, what each of the faults that it lets off becomes; None for one that the change mends.
_Successors = dict[BaselineKey, list[BaselineKey | None]]


def updated_baseline(data: bytes, moves: Mapping[str, str], before: Outcome, after: Outcome) -> bytes:
    """The baseline with each entry under its new path and subject, and without those of mended faults."""
    renamed = {path_key(old): new for old, new in moves.items()}
    successors = _successors(renamed, before, after)
    decoded = decode(data)
    # `parts` alternates between an entry and the text that follows it.
    head, *parts = _ENTRY.split(decoded.text)
    if not parts:
        return data
    entries, gaps = parts[::2], parts[1::2]
    gap = gaps[0] if len(gaps) > 1 else "," + head[len(head.rstrip()) :]
    pieces = [
        piece
        for entry, following in zip(entries, [*gaps[:-1], gap], strict=True)
        for text in _rewritten(entry, renamed, successors)
        for piece in (text, following)
    ]
    text = "".join([head, *pieces[:-1], gaps[-1]]) if pieces else head.rstrip() + gaps[-1].lstrip()
    escaped = "".join(it if _can_encode(it, decoded.encoding) else json.dumps(it)[1:-1] for it in text)
    return data if text == decoded.text else decoded.mark + decoded.encode(escaped)


def _can_encode(character: str, encoding: str) -> bool:
    return character.isascii() or bool(character.encode(encoding, "ignore"))


def _successors(renamed: Mapping[str, str], before: Outcome, after: Outcome) -> _Successors:
    """Pairs baselined faults with those after the change, by rule and line, since a subject may have changed."""

    def key_after(finding: Finding) -> BaselineKey:
        return BaselineKey.of(renamed.get(path_key(finding.path), finding.path), finding.rule, finding.subject)

    let_off = [item.finding for item in before.report.let_off if item.by == "baseline"]
    present = [*after.suppressible, *(item.finding for item in after.report.let_off if item.by == "baseline")]
    remaining = Counter(map(key_after, present))
    fresh = remaining - Counter(map(key_after, [*before.suppressible, *let_off]))
    successors: _Successors = {}
    for finding in let_off:
        successor: BaselineKey | None = (same := key_after(finding))
        if remaining[same] > 0:
            remaining[same] -= 1
        elif after.suppressions.was_checked(same.rule, same.path):
            candidates = map(key_after, _possible_successors(finding, same, present))
            successor = next((it for it in candidates if fresh[it] > 0), None)
            fresh.subtract(filter(None, [successor]))
        successors.setdefault(BaselineKey.of(finding.path, finding.rule, finding.subject), []).append(successor)
    return successors


def _possible_successors(finding: Finding, same: BaselineKey, present: Sequence[Finding]) -> list[Finding]:
    """What a finding may have become, the likeliest first. It may now be reported on another of its records."""
    alike = [other for other in present if other.rule == same.rule and same.path in map(path_key, other.involves)]
    return sorted(alike, key=lambda other: (path_key(other.path) != same.path, abs(other.line - finding.line)))


def _rewritten(text: str, renamed: Mapping[str, str], successors: _Successors) -> Iterator[str]:
    """The entries that take one entry's place: none if its faults are mended, several if they now differ."""
    entry = json.loads(text)
    old = BaselineKey.of(entry["path"], entry["rule"], entry["subject"])
    unused = old._replace(path=path_key(renamed.get(old.path, old.path)))
    own = successors.get(old, [])
    number = int(entry.get("count", 1))
    followed, own[:number] = own[:number], []
    counts = Counter(filter(None, followed)) + Counter({unused: number - len(followed)})
    for new, count in counts.items():
        values = {"path": (old.path, new.path), "subject": (old.subject, new.subject), "count": (number, count)}
        yield _with_values(text, {key: now for key, (was, now) in values.items() if now != was})


def _with_values(text: str, values: Mapping[str, object]) -> str:
    def member(found: re.Match[str]) -> str:
        key = json.loads(found[1])
        return found[1] + found[2] + json.dumps(values[key], ensure_ascii=False) if key in values else found[0]

    return _MEMBER.sub(member, text)

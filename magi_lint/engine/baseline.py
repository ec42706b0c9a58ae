"""The baseline file: the faults that a project had when it adopted magi-lint, each by file, rule and subject."""

import json
from collections import Counter
from typing import NamedTuple

from magi_lint.base import limits, strict_json, validation
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import path_key
from magi_lint.base.storage import cached, digest
from magi_lint.core.project import Project

VERSION = 1


class BaselineKey(NamedTuple):
    path: str
    rule: str
    subject: str

    @classmethod
    def of(cls, path: str, rule: str, subject: str) -> "BaselineKey":
        return cls(path_key(path), rule, path_key(subject))

    @property
    def json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)


class BaselineEntry(NamedTuple):
    key: BaselineKey
    count: int  # type: ignore[assignment]
    line: int


def baseline_entries(project: Project) -> list[BaselineEntry]:
    path = project.config.baseline
    if not project.tree.has(path):
        return []
    try:
        file = project.tree.version(path, limits.METRICS_BYTES)
        entries = cached(project.memo, digest("baseline", file.id), lambda: _parse(path, decode(file.read()).text))
    except Unreadable as problem:
        raise _corrupt(f"{path}:{problem.line}", problem.cause) from None
    return [BaselineEntry(BaselineKey(*key), count, line) for key, count, line in entries]


def _corrupt(where: str, cause: str) -> UsageError:
    advice = say("Restore it from git, or write it anew with `magi-lint baseline`.")
    return UsageError(
        say("{where}: the baseline is corrupt: {cause}. {advice}", where=where, cause=cause, advice=advice)
    )


def _parse(path: str, text: str) -> list[BaselineEntry]:
    content = strict_json.loads(text)
    if isinstance(content, dict) and isinstance(content.get("version"), int) and content["version"] > VERSION:
        raise UsageError(
            say("{path}: the baseline has version {n}; upgrade magi-lint to read it", path=path, n=content["version"])
        )
    if faults := validation.faults("baseline.schema.json", content):
        raise _corrupt(path, faults[0].message)
    heads = (line.strip().partition(', "count"')[0].rstrip("},") for line in split_lines(text))
    lines = {head: number for number, head in enumerate(heads, 1)}
    keys = (BaselineKey.of(entry["path"], entry["rule"], entry["subject"]) for entry in content["entries"])
    return [
        BaselineEntry(key, int(entry.get("count", 1)), lines.get(key.json.rstrip("}"), 1))
        for key, entry in zip(keys, content["entries"], strict=True)
    ]


def load_baseline(project: Project) -> Counter[BaselineKey]:
    entries: Counter[BaselineKey] = Counter()
    for entry in project.derive(baseline_entries):
        entries[entry.key] += entry.count
    return entries


def render_baseline(entries: Counter[BaselineKey]) -> bytes:
    """One entry a line, sorted, so that a diff shows exactly what is suppressed."""
    lines = [
        "    " + (key.json if number == 1 else f'{key.json[:-1]}, "count": {number}}}')
        for key, number in sorted((+entries).items())
    ]
    body = "[\n" + ",\n".join(lines) + "\n  ]" if lines else "[]"
    return f'{{\n  "version": {VERSION},\n  "entries": {body}\n}}\n'.encode(errors="backslashreplace")

"""The baseline file: faults that were there before the tool was, each by file, rule and subject."""

import json
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from magi_lint import limits, strict_json, validation
from magi_lint.engine.cache import digest
from magi_lint.errors import Unreadable, UsageError
from magi_lint.repository.decoding import decode
from magi_lint.repository.paths import path_key

if TYPE_CHECKING:
    from magi_lint.engine.project import Project

VERSION = 1


class Known(NamedTuple):
    path: str
    rule: str
    subject: str

    @classmethod
    def of(cls, path: str, rule: str, subject: str) -> "Known":
        return cls(path_key(path), rule, path_key(subject))

    @property
    def json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)


def load_baseline(project: "Project") -> Counter[Known]:
    path = project.config.baseline
    entries: Counter[Known] = Counter()
    if not project.tree.has(path):
        return entries
    mend = "Restore it from git, or write it anew with `magi-lint baseline`."
    try:
        data = project.tree.read(path, limits.METRICS_BYTES)
        content = strict_json.loads(decode(data).text)
    except Unreadable as problem:
        raise UsageError(f"{path}:{problem.line}: the baseline is corrupt: {problem.cause}. {mend}") from None
    if isinstance(content, dict) and isinstance(content.get("version"), int) and content["version"] > VERSION:
        raise UsageError(f"{path}: the baseline has version {content['version']}; upgrade magi-lint to read it")
    if project.cache.get(key := digest("baseline", data)) is None:
        if faults := validation.faults("baseline.schema.json", content):
            raise UsageError(f"{path}: the baseline is corrupt: {faults[0].message}. {mend}")
        project.cache.put(key, "true")
    for entry in content["entries"]:
        entries[Known.of(entry["path"], entry["rule"], entry["subject"])] += int(entry.get("count", 1))
    return entries


def render_baseline(entries: Counter[Known]) -> bytes:
    """One entry a line, sorted, so that a diff shows exactly what is let off."""
    lines = [
        "    " + (known.json if number == 1 else f'{known.json[:-1]}, "count": {number}}}')
        for known, number in sorted((+entries).items())
    ]
    body = "[\n" + ",\n".join(lines) + "\n  ]" if lines else "[]"
    return f'{{\n  "version": {VERSION},\n  "entries": {body}\n}}\n'.encode(errors="backslashreplace")

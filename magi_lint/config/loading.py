"""Finding the config, and reading it through the cache."""

import json
from collections.abc import Sequence
from typing import Any

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.memo import Memo, digest
from magi_lint.base.paths import path_key, tidy
from magi_lint.config.settings import Config
from magi_lint.repository.root import CONFIG_NAMES, configures_us
from magi_lint.repository.tree import Tree


def _sources(tree: Tree) -> dict[str, bytes]:
    found = {}
    for name in filter(tree.has, (*CONFIG_NAMES, "pyproject.toml")):
        try:
            data = tree.read(name, limits.RECORD_BYTES)
        except Unreadable as problem:
            raise UsageError(f"{name} cannot be read: {problem.cause}") from None
        if name in CONFIG_NAMES or configures_us(data):
            found[name] = data
    return found


def load_config(tree: Tree, memo: Memo, rules: Sequence[str], kinds: Sequence[str]) -> Config:
    found = {}
    for name, data in _sources(tree).items():
        if (stored := memo.get(key := digest("config", name, data))) is None:
            from magi_lint.config.file import parse_config  # noqa: PLC0415  (on the first cache miss)

            memo.put(key, stored := json.dumps(parse_config(name, data, rules, kinds)))
        if (settings := json.loads(stored)) is not None:
            found[name] = settings
    if len(found) > 1:
        raise UsageError(f"{' and '.join(found)} both configure magi-lint; keep one")
    return _build(*found.popitem()) if found else Config()


def _build(source: str, settings: dict[str, Any]) -> Config:
    default = Config()
    metrics = settings.get("metrics", {})
    return Config(
        source=source,
        language=settings.get("lang"),
        folders={kind: [tidy(folder) for folder in folders] for kind, folders in settings.get("folders", {}).items()},
        exclude=[path_key(tidy(glob)).lstrip("/") for glob in settings.get("exclude", ())],
        metrics_path=tidy(metrics.get("path", default.metrics_path)),
        metrics_optional=metrics.get("optional", False),
        timeout_seconds=metrics.get("timeout-seconds", default.timeout_seconds),
        rules=settings.get("rules", {}),
        since=settings.get("since", {}),
        unwaivable=settings.get("unwaivable", ()),
        baseline=tidy(settings.get("baseline", default.baseline)),
        deleted_logs={path_key(tidy(path)): reason for path, reason in settings.get("deleted-logs", {}).items()},
        required_sections=settings.get("required-sections", ()),
        vocabulary=settings.get("vocabulary", {}),
    )

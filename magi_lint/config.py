"""`.magi-lint.yaml`, or `[tool.magi-lint]` in `pyproject.toml`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint import limits
from magi_lint.engine.cache import Cache, digest
from magi_lint.errors import Unreadable, UsageError, nearest
from magi_lint.repository.paths import path_key, tidy
from magi_lint.repository.root import CONFIG_NAMES, configures_us
from magi_lint.repository.tree import Tree


class Config(NamedTuple):
    #: The file it came from; empty if there is none.
    source: str = ""
    language: str | None = None
    folders: Mapping[str, Sequence[str]] = {}
    exclude: Sequence[str] = ()
    metrics_path: str = ".claude/gabriel-metrics.log"
    metrics_optional: bool = False
    timeout_seconds: int = 360
    rules: Mapping[str, str] = {}
    since: Mapping[str, str] = {}
    unwaivable: Sequence[str] = ()
    baseline: str = ".magi-lint-baseline.json"
    deleted_logs: Mapping[str, str] = {}
    required_sections: Sequence[str] = ()
    vocabulary: Mapping[str, Sequence[str]] = {}


def check_rule_names(names: Iterable[str], rules: Sequence[str], where: str) -> None:
    known = {*rules, *(rule.partition("/")[0] for rule in rules)}
    for name in names:
        if name not in known:
            guess = next((rule for rule in rules if rule.endswith("/" + name)), None) or nearest(name, known, 0.4)
            advice = f"Did you mean `{guess}`? " if guess else ""
            raise UsageError(f"{where}: there is no rule or family `{name}`. {advice}`magi-lint rules` lists them.")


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


def load_config(tree: Tree, cache: Cache, rules: Sequence[str], kinds: Sequence[str]) -> Config:
    found = {}
    for name, data in _sources(tree).items():
        if (stored := cache.get(key := digest("config", name, data))) is None:
            from magi_lint.config_file import parse_config

            cache.put(key, stored := json.dumps(parse_config(name, data, rules, kinds)))
        if (settings := json.loads(stored)) is not None:
            found[name] = settings
    if len(found) > 1:
        raise UsageError(f"{' and '.join(found)} both configure magi-lint; keep one")
    return _build(*found.popitem()) if found else Config()


def _build(source: str, settings: dict[str, Any]) -> Config:
    default = Config()
    metrics = settings.get("metrics", {})
    return Config(
        source,
        settings.get("lang"),
        {kind: [tidy(folder) for folder in folders] for kind, folders in settings.get("folders", {}).items()},
        [path_key(tidy(glob)).lstrip("/") for glob in settings.get("exclude", ())],
        tidy(metrics.get("path", default.metrics_path)),
        metrics.get("optional", False),
        metrics.get("timeout-seconds", default.timeout_seconds),
        settings.get("rules", {}),
        settings.get("since", {}),
        settings.get("unwaivable", ()),
        tidy(settings.get("baseline", default.baseline)),
        {path_key(tidy(path)): reason for path, reason in settings.get("deleted-logs", {}).items()},
        settings.get("required-sections", ()),
        settings.get("vocabulary", {}),
    )

"""`.magi-lint.yaml`, or `[tool.magi-lint]` in `pyproject.toml`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from magi_lint.base.errors import UsageError, nearest


class ReaderSettings(NamedTuple):
    """All that a reader may know of the config. It is part of the key of every cached reading."""

    vocabulary: Mapping[str, Sequence[str]] = {}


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

    @property
    def for_readers(self) -> ReaderSettings:
        return ReaderSettings(vocabulary=self.vocabulary)


def check_rule_names(names: Iterable[str], rules: Sequence[str], where: str) -> None:
    known = {*rules, *(rule.partition("/")[0] for rule in rules)}
    for name in names:
        if name not in known:
            guess = next((rule for rule in rules if rule.endswith("/" + name)), None) or nearest(name, known, 0.4)
            advice = f"Did you mean `{guess}`? " if guess else ""
            raise UsageError(f"{where}: there is no rule or family `{name}`. {advice}`magi-lint rules` lists them.")

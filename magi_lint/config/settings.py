"""`.magi-lint.yaml`, or `[tool.magi-lint]` in `pyproject.toml`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base.errors import UsageError, nearest
from magi_lint.base.paths import matches_any


class ReaderSettings(NamedTuple):
    """All that a reader may know of the config. It is part of the key of every cached reading."""

    vocabulary: Mapping[str, Sequence[str]] = {}


class AdrTemplate(NamedTuple):
    """What a team asks of the ADRs in a folder."""

    #: Headings; `Context|背景` takes either.
    sections: Sequence[str] = ()
    statuses: Sequence[str] = ()
    #: A JSON Schema over the fields.
    fields: Mapping[str, Any] = {}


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
    #: By folder or glob.
    adr_templates: Mapping[str, AdrTemplate] = {}

    def template_for(self, path: str) -> AdrTemplate | None:
        """Of several that fit, the one with the longest key, which is the most particular."""
        fitting = [place for place in self.adr_templates if matches_any(path, [place])]
        return self.adr_templates[max(fitting, key=len)] if fitting else None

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

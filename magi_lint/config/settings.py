"""`.magi-lint.yaml`, or `[tool.magi-lint]` in `pyproject.toml`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base.errors import UsageError, nearest
from magi_lint.base.language import say
from magi_lint.base.paths import matches_any

_NEAR_ENOUGH = 0.4


class ReaderSettings(NamedTuple):
    """All that a reader may know of the config. It is part of the key of every cached reading."""

    vocabulary: Mapping[str, Sequence[str]] = {}
    #: The content of each of the team's own language files, as JSON.
    adr_languages: tuple[str, ...] = ()
    #: The fields that the team's templates name. A section of such a name is a field too.
    adr_fields: tuple[str, ...] = ()


class AdrTemplate(NamedTuple):
    """What a team asks of the ADRs in a folder."""

    #: Headings; `Context|背景` takes either.
    sections: Sequence[str] = ()
    statuses: Sequence[str] = ()
    #: A JSON Schema over the fields.
    fields: Mapping[str, Any] = {}
    #: The keys that the schema names, at any depth.
    field_names: Sequence[str] = ()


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
    #: See ReaderSettings.
    adr_languages: tuple[str, ...] = ()
    #: The folder that `.adr-dir` names; or `.adr-dir` itself, to be reported, if it names none that can be read.
    adr_dir: str = ""
    proposal_days: int = 90
    #: Names after which an ADR's id is another project's.
    other_projects: Sequence[str] = ()
    #: Folders that hold another repository's decisions, which bind this one.
    inherit: Sequence[str] = ()

    def template_for(self, path: str) -> AdrTemplate | None:
        """Of several that fit, the one with the longest key, which is the most specific."""
        fitting = [place for place in self.adr_templates if matches_any(path, [place])]
        return self.adr_templates[max(fitting, key=len)] if fitting else None

    @property
    def for_readers(self) -> ReaderSettings:
        names = {name for template in self.adr_templates.values() for name in template.field_names}
        return ReaderSettings(self.vocabulary, adr_languages=self.adr_languages, adr_fields=tuple(sorted(names)))


def check_rule_names(names: Iterable[str], rules: Sequence[str], where: str) -> None:
    known = {*rules, *(rule.partition("/")[0] for rule in rules)}
    for name in names:
        if name not in known:
            with_family = next((rule for rule in rules if rule.endswith("/" + name)), None)
            guess = with_family or nearest(name, known, _NEAR_ENOUGH)
            advice = say("Did you mean `{name}`? ", name=guess) if guess else ""
            message = say(
                "there is no rule or family `{name}`. {advice}`magi-lint rules` lists them.", name=name, advice=advice
            )
            raise UsageError(f"{where}: {message}")

"""Finding the config, and reading it through the cache."""

import json
from collections.abc import Sequence
from typing import Any

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import normalise_path, path_key
from magi_lint.base.storage import Memo, cached, digest
from magi_lint.config.settings import AdrTemplate, Config
from magi_lint.repository.root import CONFIG_NAMES, mentions_our_table
from magi_lint.repository.tree import Tree

_ADR_DIR = ".adr-dir"
_SECTION_RULE = "adr/missing-section"


def load_config(tree: Tree, memo: Memo, rules: Sequence[str], kinds: Sequence[str]) -> Config:
    names = filter(tree.has, (*CONFIG_NAMES, "pyproject.toml"))
    parsed = {name: _load(tree, memo, "config", name, name, rules, kinds) for name in names}
    found = {name: settings for name, settings in parsed.items() if settings is not None}
    if len(found) > 1:
        raise UsageError(say("{names} both configure magi-lint; keep one", names=say(" and ").join(found)))
    source, settings = found.popitem() if found else ("", {})
    languages = tuple(
        json.dumps(_load(tree, memo, "language", path, f"{where}: {path}"))
        for path, where in settings.get("adr-languages", {}).items()
    )
    return _build(source, settings)._replace(adr_languages=languages, adr_dir=_adr_dir(tree, memo))


def _load(tree: Tree, memo: Memo, format: str, path: str, shown: str, *more: Sequence[str]) -> Any:
    """`shown` names the file in a message."""
    try:
        file = tree.version(path, limits.RECORD_BYTES)
        return cached(memo, digest(format, path, file.id), lambda: _parse(format, path, file.read(), *more))
    except Unreadable as problem:
        raise UsageError(say("{name} cannot be read: {cause}", name=shown, cause=problem.cause)) from None


def _parse(format: str, path: str, data: bytes, *more: Sequence[str]) -> Any:
    if (format, path) == ("config", "pyproject.toml") and not mentions_our_table(data):
        return None
    from magi_lint.config.file import PARSERS  # noqa: PLC0415  (on the first cache miss)

    return PARSERS[format](path, data, *more)


def _adr_dir(tree: Tree, memo: Memo) -> str:
    try:
        return str(_load(tree, memo, "folder", _ADR_DIR, _ADR_DIR)) if tree.has(_ADR_DIR) else ""
    except UsageError:
        return _ADR_DIR


def _build(source: str, settings: dict[str, Any]) -> Config:
    default = Config()
    metrics = settings.get("metrics", {})
    templates = {
        path_key(normalise_path(place)).lstrip("/"): AdrTemplate(**template)
        for place, template in settings.get("adr-templates", {}).items()
    }
    levels, required_sections = settings.get("rules", {}), settings.get("required-sections", ())
    if any(template.sections for template in templates.values()) and _SECTION_RULE not in levels:
        # A template turns the rule on for its own folder alone.
        levels, required_sections = {_SECTION_RULE: levels.get("adr", "warning"), **levels}, ()
    return Config(
        source=source,
        language=settings.get("lang"),
        folders={
            kind: [normalise_path(folder) for folder in folders]
            for kind, folders in settings.get("folders", {}).items()
        },
        exclude=[path_key(normalise_path(glob)).lstrip("/") for glob in settings.get("exclude", ())],
        metrics_path=normalise_path(metrics.get("path", default.metrics_path)),
        metrics_optional=metrics.get("optional", False),
        timeout_seconds=metrics.get("timeout-seconds", default.timeout_seconds),
        rules=levels,
        since=settings.get("since", {}),
        unwaivable=settings.get("unwaivable", ()),
        baseline=normalise_path(settings.get("baseline", default.baseline)),
        deleted_logs={
            path_key(normalise_path(path)): reason for path, reason in settings.get("deleted-logs", {}).items()
        },
        required_sections=required_sections,
        adr_templates=templates,
        proposal_days=settings.get("proposal-days", default.proposal_days),
        inherit=[normalise_path(folder) for folder in settings.get("inherit", ())],
        other_projects=settings.get("other-projects", ()),
        vocabulary=settings.get("vocabulary", {}),
    )

"""How a change weakens the checks: new waivers, new baseline entries, and a relaxed config."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import UsageError
from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.paths import is_under, matches_any, path_key
from magi_lint.base.storage import digest
from magi_lint.config.settings import Config
from magi_lint.core.finding import Finding, Loosening
from magi_lint.core.kind import Catalogue
from magi_lint.core.project import Project
from magi_lint.core.rule import Rule, may_be_waived
from magi_lint.engine.baseline import baseline_entries, load_baseline
from magi_lint.engine.opening import read_config
from magi_lint.engine.suppression import Suppressions
from magi_lint.repository.change import Change
from magi_lint.repository.root import CONFIG_NAMES

_STRICTNESS = ("off", "warning", "error")
_NAMES_SHOWN = 3


def loosenings(catalogue: Catalogue, suppressions: Suppressions, findings: Iterable[Finding]) -> Iterator[Loosening]:
    project = suppressions.project
    if (change := project.change) is None:
        return
    yield from _new_waivers(suppressions)
    old_config, new_config = _old_and_new_config(catalogue, project, change)
    if old_config != new_config:
        path = project.config.source or old_config.source
        lines = split_lines(change.text(path))
        for setting, value, message in _relaxed_settings(catalogue, project, change, old_config, new_config):
            line = next((number for number, text in enumerate(lines, 1) if setting in text), 1)
            yield Loosening("config", path, line, message, f"config {setting} {value}")
    yield from _new_nested_configs(project)
    yield from _new_baseline_entries(project, change, old_config)
    for finding in findings:
        if project.rules[finding.rule].loosens_guard:
            key = f"{finding.rule} {finding.path} {finding.subject}"
            yield Loosening(finding.rule, finding.path, finding.line, finding.message, key)


def _new_waivers(suppressions: Suppressions) -> Iterator[Loosening]:
    found = {(path, waiver.line, waiver.names): waiver for path, waiver in sorted(suppressions.new_waivers)}
    seen: Counter[str] = Counter()
    for (path, line, names), waiver in found.items():
        seen[key := f"waiver {path} {' '.join(names)}"] += 1
        message = say("a new waiver of {rules}: {reason}", rules=listing(names), reason=shorten(waiver.reason, 120))
        yield Loosening("waiver", path, line, message, f"{key} {seen[key]}")


def _new_nested_configs(project: Project) -> Iterator[Loosening]:
    """A config file makes its folder a project of its own, which takes the records there out of this one."""
    for folder in project.boundary.with_own_config:
        for path in filter(project.adds, (f"{folder}/{name}" for name in CONFIG_NAMES)):
            if any(is_under(found, folder) for paths in project.found.values() for found in paths):
                message = say("this config takes the records in {path} out of the project", path=folder)
                yield Loosening("config", path, 1, message, f"config {path}")


def _new_baseline_entries(project: Project, change: Change, old_config: Config) -> Iterator[Loosening]:
    """An entry that only follows its renamed record is not new."""
    path = project.config.baseline
    if path == old_config.baseline and path not in change.authored:
        return
    try:
        now = load_baseline(project)
        before = load_baseline(replace(project, tree=change.before, config=old_config))
    except UsageError:
        return
    added, dropped = now - before, before - now
    renamed = {path_key(old): path_key(new) for old, new in change.renamed.items()}
    for old in dropped.elements():
        subjects = [old.subject.removesuffix(it) + renamed[it] for it in renamed if old.subject.endswith(f" {it}")]
        alike = (key for key in +added if key.rule == old.rule)
        moved = (
            it for it in alike if it.path == renamed.get(old.path) or (it.path == old.path and it.subject in subjects)
        )
        if same := next(moved, None):
            added[same] -= 1
    lines = {entry.key: entry.line for entry in project.derive(baseline_entries)}
    new = sorted((+added).elements())
    if change.merged:
        new = [key for key in new if change.adds_line(path, lines[key])]
    if new:
        message = count(
            len(new),
            "{n} new baseline entry: {entries}",
            "{n} new baseline entries: {entries}",
            entries=listing((f"{key.rule} ({key.path})" for key in new), _NAMES_SHOWN),
        )
        yield Loosening("baseline", path, lines[new[0]], message, "baseline " + digest(*(it.json for it in new)))


def _old_and_new_config(catalogue: Catalogue, project: Project, change: Change) -> tuple[Config, Config]:
    """An old config that cannot be read counts as unchanged."""
    if change.start and not change.authored.isdisjoint((*CONFIG_NAMES, "pyproject.toml")):
        with suppress(UsageError):
            old = read_config(catalogue, change.before, project.memo)
            return old, read_config(catalogue, project.tree, project.memo)
    return project.config, project.config


def _strictness(rule: Rule, config: Config) -> tuple[int, int]:
    return _STRICTNESS.index(rule.level(config, new=True)), _STRICTNESS.index(rule.level(config))


def _relaxed_settings(
    catalogue: Catalogue, project: Project, change: Change, old: Config, new: Config
) -> Iterator[tuple[str, str, str]]:
    """For each relaxed setting: a word of the config to point at, its value, and a message."""
    for rule in project.rules.values():
        if _strictness(rule, new) < _strictness(rule, old):
            name = rule.name if rule.name in new.rules or rule.family not in new.rules else rule.family
            yield name, rule.level(new), say("the config lowers {name} to {level}", name=name, level=rule.level(new))
        if (day := rule.since(new)) > rule.since(old):
            name = rule.name if rule.name in new.since else rule.family
            yield name, day, say("the config lets {name} off before {day}", name=name, day=day)
        if may_be_waived(rule, new.unwaivable) and not may_be_waived(rule, old.unwaivable):
            name = rule.name if rule.name in old.unwaivable else rule.family
            yield "unwaivable", name, say("the config now lets {name} be waived", name=name)
    for glob in new.exclude:
        if not matches_any(glob, old.exclude):
            yield glob, "exclude", say("the config excludes {path}", path=glob)
    for name in new.other_projects:
        if name not in old.other_projects:
            yield name, "other-projects", say("the config leaves citations of {name} unchecked", name=name)
    for folder in new.inherit:
        if folder not in old.inherit and folder in change.before.folders:
            yield folder, "inherit", say("the config no longer checks the records in {path}", path=folder)
    for folder in old.inherit:
        if folder not in new.inherit:
            yield "inherit", folder, say("the config no longer inherits {path}", path=folder)
    for path in sorted(new.deleted_logs.keys() - old.deleted_logs.keys()):
        yield path, "deleted-logs", say("the config allows the deletion of {path}", path=path)
    if new.metrics_optional and not old.metrics_optional:
        yield "optional", "true", say("the config makes the metrics file optional")
    for kind in catalogue.kinds:
        if new.folders.get(kind.name) != old.folders.get(kind.name):
            paths = set(filter(kind.may_be_record, kind.find(project.tree, old))) - set(project.found[kind.name])
            if paths:
                message = say("the config's `folders` no longer cover {names}", names=listing(sorted(paths), 3))
                yield "folders", kind.name, message

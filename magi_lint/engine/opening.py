"""Opening a project: choosing the tree, finding its records and nested projects, and loading them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from types import MappingProxyType

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import matches_any
from magi_lint.base.storage import Memo
from magi_lint.config.loading import load_config
from magi_lint.config.settings import Config
from magi_lint.core.kind import Catalogue, Kind
from magi_lint.core.project import Project, no_progress
from magi_lint.core.reading import Reading, Record
from magi_lint.core.rule import RETIRED_RULES, Rule
from magi_lint.engine.cache import Cache, Loader
from magi_lint.engine.discovery import boundary_of, files_to_read, inherited_tree, nested_roots
from magi_lint.engine.options import Options
from magi_lint.engine.rules import GENERAL_RULES
from magi_lint.repository.change import Change, resolve
from magi_lint.repository.disk import CheckedOutIndex, DiskTree, working_tree
from magi_lint.repository.git import Git
from magi_lint.repository.root import CONFIG_NAMES, find_root, relative_to
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Tree


def all_rules(catalogue: Catalogue) -> dict[str, Rule]:
    rules = [*GENERAL_RULES, *catalogue.shared_rules, *(rule for kind in catalogue.kinds for rule in kind.rules)]
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}


def open_root(catalogue: Catalogue, options: Options, tree: Tree | None = None) -> tuple[Tree, Config]:
    """The tree and its config, for a command that needs one file and not every record."""
    tree = tree or working_tree(find_root(options.root, options.paths))
    cache = Cache(tree.root, tree.git.top if tree.git else tree.root)
    return tree, _config_with_options(catalogue, tree, cache, options)


@contextmanager
def open_project(
    catalogue: Catalogue, options: Options, tree: Tree | None = None, memo: Memo | None = None
) -> Iterator[Project]:
    """Within the block, messages are in the project's language.

    A `tree` takes the place of the options' root and view, and a `memo` that of the cache on disk.
    """
    tree = tree or _open_tree(find_root(options.root, options.paths), options)
    with ExitStack() as cleanup:
        if memo is None:
            memo = Cache(tree.root if options.use_cache else None, tree.git.top if tree.git else tree.root)
            cleanup.callback(memo.save)
        config = _config_with_options(catalogue, tree, memo, options)
        cleanup.enter_context(language.use_language(options.language or config.language or language.from_locale()))
        change = _change(tree, options)
        loader = Loader(config.for_readers, memo, options.workers, options.progress)
        project = _load_records(catalogue, tree, config, change, options.paths, loader)
        if change:
            change.promoted = _promoted_drafts(catalogue, project, change)
        project = replace(
            project,
            in_hook=options.hook,
            sees_ignored_files=_sees_ignored_files(project, options),
            cache_path=memo.path if isinstance(memo, Cache) else None,
            progress=options.progress or no_progress,
        )
        yield _load_companions(project, catalogue.kinds, loader)


def _promoted_drafts(catalogue: Catalogue, project: Project, change: Change) -> set[str]:
    """The records that the change renames from a place where no project would have checked them."""
    moved = {old: new for old, new in change.renamed.items() if new in project.records}
    if not moved:
        return set()
    config = project.config
    with suppress(UsageError):
        config = read_config(catalogue, change.before, project.memo)
    excluded = {new for old, new in moved.items() if matches_any(old, config.exclude)}
    for kind in catalogue.kinds:
        found = set(filter(kind.may_be_record, kind.find(change.before, config)))
        moved = {old: new for old, new in moved.items() if old not in found and kind.project_root(old) is None}
    return excluded | set(moved.values())


def _sees_ignored_files(project: Project, options: Options) -> bool:
    """Whether the run is in the author's own clone, which has the files that git ignores.

    With `--base` or a commit to check, that is known only in a hook, for the index, or from an uncommitted record.
    """
    if not options.head and (not options.base or options.view == "uncommitted"):
        return True
    if options.in_ci or options.hook or options.view == "index" or project.tree.git is None:
        return not options.in_ci
    added = [("HEAD", path) for path in project.records if not options.head and project.adds(path)]
    return bool(added) and len(project.tree.git.existed(added)) < len(added)


def _require_git(root: str, git: Git | None) -> Git:
    if git is None:
        raise UsageError(say("--staged, --base and --hook need git, and {root} is in no git repository", root=root))
    return git


def nested_tree(outer: Project, folder: str, options: Options) -> Tree:
    """A nested project's tree. It need not be on disk: it may be on a branch, or outside a sparse checkout."""
    return _open_tree(os.path.join(outer.tree.root, *folder.split("/")), options)


def _open_tree(root: str, options: Options) -> Tree:
    if options.head is None and options.view in ("disk", "uncommitted"):
        return working_tree(root)
    git = _require_git(root, Git.around(root))
    if options.head:
        return Snapshot(root, git, git.entries_at(resolve(git, options.head)))
    return (Snapshot if options.view == "index" else CheckedOutIndex)(root, git, git.staged_entries())


def _change(tree: Tree, options: Options) -> Change | None:
    if options.base is None and (options.view == "disk" or (options.view == "uncommitted" and tree.git is None)):
        return None
    git = _require_git(tree.root, tree.git)
    head = resolve(git, options.head) if options.head else None
    return Change(tree, git, options.base, head, base_is_start=options.base_is_start)


def read_config(catalogue: Catalogue, tree: Tree, memo: Memo) -> Config:
    """The config as the tree has it, with no options applied."""
    return load_config(tree, memo, [*all_rules(catalogue), *RETIRED_RULES], [kind.name for kind in catalogue.kinds])


def _config_with_options(catalogue: Catalogue, tree: Tree, memo: Memo, options: Options) -> Config:
    with language.use_language(options.language or language.from_locale()):
        config = read_config(catalogue, tree, memo)
    return config._replace(metrics_optional=config.metrics_optional or options.metrics_optional)


def _load_records(
    catalogue: Catalogue, tree: Tree, config: Config, change: Change | None, paths: Sequence[str], loader: Loader
) -> Project:
    kinds = {kind.name: kind for kind in catalogue.kinds}
    named = tuple(relative_to(tree.root, path) for path in paths)
    boundary = boundary_of(tree, config)
    found = {name: tuple(kind.find(tree, config)) for name, kind in kinds.items()}
    readings = loader.load(tree, files_to_read(catalogue.kinds, tree, boundary, found, named))
    records = {path: reading.record for path, reading in readings.items() if reading.record is not None}
    for path in _not_records(catalogue.kinds, tree, config, list(records.values())):
        records.pop(path, None)
    for folder in config.inherit:
        inherited = _inherited_readings(catalogue, tree, folder, loader)
        readings |= inherited
        records |= {path: reading.record for path, reading in inherited.items() if reading.record is not None}

    def read_before_change(kind: str, paths: Sequence[str]) -> Mapping[str, Reading]:
        readers = {path: [(kinds[kind].read, True)] for path in paths}
        return loader.load(change.before, readers) if change and readers else {}

    return Project(
        rules=MappingProxyType(all_rules(catalogue)),
        tree=tree,
        config=config,
        change=change,
        boundary=boundary,
        named=named,
        found=MappingProxyType(found),
        readings=MappingProxyType(readings),
        records=MappingProxyType(dict(sorted(records.items()))),
        read_before_change=read_before_change,
        memo=loader.memo,
        parallel_map=loader.parallel_map,
        nested_roots=nested_roots(catalogue.kinds, tree, boundary, readings),
        notices=tuple(_notices(tree, config)),
    )


def _not_records(kinds: Sequence[Kind], tree: Tree, config: Config, records: Sequence[Record]) -> set[str]:
    by_kind = ((kind, [record for record in records if isinstance(record, kind.record_type)]) for kind in kinds)
    return {path for kind, own in by_kind for path in kind.not_records(tree, config, own)}


def _inherited_readings(catalogue: Catalogue, outer: Tree, folder: str, loader: Loader) -> dict[str, Reading]:
    """The folder's own config says where its records are, and how they are read."""
    tree, prefix = inherited_tree(outer, folder), folder + "/"
    try:
        config = read_config(catalogue, tree, loader.memo)
    except UsageError as error:
        raise UsageError(f"{folder}: {error}") from None
    kinds = [kind for kind in catalogue.kinds if kind.is_inheritable]
    found = {kind.name: tuple(kind.find(tree, config)) for kind in kinds}
    readers = files_to_read(kinds, tree, boundary_of(tree, config), found, ())
    readings = loader.with_settings(config.for_readers).load(outer, {prefix + path: it for path, it in readers.items()})
    records = [it.record._replace(path=path.removeprefix(prefix)) for path, it in readings.items() if it.record]
    for path in _not_records(kinds, tree, config, records):
        readings.pop(prefix + path, None)
    if not any(reading.record for reading in readings.values()):
        raise UsageError(say("`inherit` names {path}, which holds no ADR", path=folder))
    return readings


def _load_companions(project: Project, kinds: Sequence[Kind], loader: Loader) -> Project:
    declared = (companion for kind in kinds for companion in kind.companions(project))
    companions = {companion.path: companion for companion in declared if companion.path not in project.records}
    ready = {path: other.read for path, other in companions.items() if isinstance(other.read, Reading)}
    readers = {path: [(other.read, True)] for path, other in companions.items() if not isinstance(other.read, Reading)}
    readings = {**project.readings, **ready, **loader.load(project.tree, readers)}
    return replace(project, readings=MappingProxyType(readings), companions=MappingProxyType(companions))


def _notices(tree: Tree, config: Config) -> Iterator[str]:
    if isinstance(tree, DiskTree) and tree.git_error:
        yield say("read as a plain folder, because {trouble}", trouble=tree.git_error)
    for name in (*CONFIG_NAMES, config.baseline) if tree.is_snapshot else ():
        if not tree.has(name) and os.path.exists(os.path.join(tree.root, name)):
            yield say("{path} is not staged, so it does not count; `git add` it", path=name)

"""All the records under a root, and their context."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from magi_lint import language
from magi_lint.config import Config, load_config
from magi_lint.engine.cache import Cache
from magi_lint.engine.finding import Report
from magi_lint.engine.kind import Kind, Reader, Record
from magi_lint.engine.loading import Claims, Loader, Progress, Reading
from magi_lint.engine.own_rules import OWN_RULES
from magi_lint.engine.rule import Rule
from magi_lint.errors import UsageError
from magi_lint.language import say
from magi_lint.repository.change import Change, resolve
from magi_lint.repository.disk import DiskTree
from magi_lint.repository.git import Git
from magi_lint.repository.paths import is_foreign, is_markdown, is_under, matches_any, path_key
from magi_lint.repository.root import CONFIG_NAMES, find_root, relative_to
from magi_lint.repository.snapshot import CheckedOutIndex, Snapshot
from magi_lint.repository.tree import Tree

_T = TypeVar("_T")
_SHOWCASES = frozenset({"example", "examples", "sample", "samples", "template", "templates"})


class Options(NamedTuple):
    root: str | None = None
    paths: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    metrics_optional: bool = False
    #: What to judge: `disk`, `uncommitted` (the disk, and its change from HEAD), `index`, or `checked-out` (the
    #: index's files with the disk's content).
    view: str = "disk"
    base: str | None = None
    #: A commit to judge in place of the view.
    head: str | None = None
    use_baseline: bool = True
    use_cache: bool = True
    language: str | None = None
    workers: int = 1
    progress: Progress | None = None


def all_rules(kinds: Sequence[Kind]) -> dict[str, Rule]:
    rules = [*OWN_RULES, *(rule for kind in kinds for rule in kind.rules)]
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}


class Project:
    def __init__(
        self, kinds: Sequence[Kind], options: Options, tree: Tree, config: Config, change: Change | None, loader: Loader
    ) -> None:
        self.kinds = kinds
        self.rules = all_rules(kinds)
        self.options = options
        self.tree = tree
        self.config = config
        self.change = change
        self.cache = loader.cache
        self.notices: list[str] = []
        self._loader = loader
        self._derived: dict[object, Any] = {}
        self._named = [relative_to(tree.root, path) for path in options.paths]
        self._named_keys = [path_key(path) for path in self._named]
        #: Files that are no records (the metrics file, an index), each with the records that it belongs with.
        self.companions: dict[str, Sequence[str]] = {}
        self.readings = loader.load(tree, self._claims())
        self.records: dict[str, Record] = {
            path: reading.record for path, reading in self.readings.items() if reading.record is not None
        }

    def _claims(self) -> dict[str, Claims]:
        claims: dict[str, list[tuple[Reader, bool]]] = {}
        for kind in self.kinds:
            for path in filter(self.includes, kind.find(self.tree, self.config)):
                claims.setdefault(path, []).append((kind.read, True))
        placed = set(map(path_key, claims))
        for named in self._named:
            is_folder = os.path.isdir(os.path.join(self.tree.root, named))
            if is_markdown(named) and not is_folder and path_key(named) not in placed and self.tree.has(named):
                if not matches_any(named, self.config.exclude):
                    claims[named] = [(kind.read, False) for kind in self.kinds]
        return dict(sorted(claims.items()))

    @cached_property
    def _self_configured(self) -> list[str]:
        endings = tuple("/" + name for name in CONFIG_NAMES)
        return [path.rpartition("/")[0] for path in self.tree.files if path.endswith(endings)]

    @cached_property
    def nested_roots(self) -> list[str]:
        """Folders below the root that are projects of their own."""
        homes = {home for kind in self.kinds for home in map(kind.home, self._stray_files) if home}
        roots = sorted({*filter(self.may_be_a_project, homes), *self._self_configured})
        return [root for root in roots if not is_foreign(root) and not matches_any(root, self.config.exclude)]

    def may_be_a_project(self, folder: str) -> bool:
        """Whether records in the standard layout below this folder are real ones, and no samples."""
        return _SHOWCASES.isdisjoint(folder.split("/")) and not is_foreign(folder)

    @cached_property
    def _stray_files(self) -> list[str]:
        return [
            path
            for path in self.tree.files
            if path.endswith(".md") and path not in self.readings and self.includes(path)
        ]

    def includes(self, path: str) -> bool:
        """False for a file that is excluded, or that lies in a project with a config file of its own."""
        return not (
            (self.config.exclude and matches_any(path, self.config.exclude))
            or any(is_under(path, folder) for folder in self._self_configured)
        )

    def in_scope(self, *paths: str) -> bool:
        """Whether the user asked about any of these."""
        return not self._named or any(is_under(path_key(path), named) for path in paths for named in self._named_keys)

    def asked_about(self) -> list[Record]:
        """The records that were named, or that belong with a named file."""
        brought = {path for companion, paths in self.companions.items() if self.in_scope(companion) for path in paths}
        return [record for path, record in self.records.items() if path in brought or self.in_scope(path)]

    def of(self, record_type: type[_T]) -> list[_T]:
        """The records of one type, in order of path."""
        if record_type not in self._derived:
            self._derived[record_type] = [record for record in self.records.values() if isinstance(record, record_type)]
        found: list[_T] = self._derived[record_type]
        return found

    def kind_of(self, record: Record) -> Kind:
        return next(kind for kind in self.kinds if isinstance(record, kind.record_type))

    def derive(self, function: "Callable[[Project], _T]") -> _T:
        """A view that several rules share, worked out once."""
        if function not in self._derived:
            self._derived[function] = function(self)
        view: _T = self._derived[function]
        return view

    def read_companions(self, paths: Mapping[str, Sequence[str]], reader: Reader) -> dict[str, Any]:
        """`paths` maps each file to its records. One that cannot be read is left out, and becomes a finding."""
        readings = self._loader.load(self.tree, {path: [(reader, True)] for path in paths})
        self.readings.update((path, reading) for path, reading in readings.items() if path not in self.records)
        self.companions.update(paths)
        return {path: reading.record for path, reading in readings.items() if reading.record is not None}

    def read_from(self, tree: Tree, paths: Iterable[str], reader: Reader) -> dict[str, Reading]:
        """Files as another commit has them. They yield no findings of their own."""
        return self._loader.load(tree, {path: [(reader, True)] for path in paths})

    @property
    def unreadable(self) -> dict[str, Reading]:
        return {path: reading for path, reading in self.readings.items() if reading.cause}

    def refuse_to_overwrite(self, output: str) -> None:
        settings = (self.config.metrics_path, self.config.baseline, *CONFIG_NAMES, "pyproject.toml")
        path = os.path.realpath(output).removeprefix(os.path.join(self.tree.root, "")).replace(os.sep, "/")
        if path_key(path) in map(path_key, (*self.records, *self.companions, *self.unreadable, *settings)):
            raise UsageError(f"--output {output} names a file that magi-lint reads; nothing was written")

    def require_records(self) -> None:
        if not self.asked_about() and not self.unread_in_scope():
            raise _nothing_found(self.tree.root, self.skipped())

    def unread_in_scope(self) -> dict[str, Reading]:
        return {path: reading for path, reading in self.unreadable.items() if self.in_scope(path)}

    def skipped(self) -> Iterator[str]:
        """A notice for each named file that played no part."""
        known = set(map(path_key, (*self.records, *self.companions, *self.unreadable)))
        for named in self._named:
            if not any(is_under(path, path_key(named)) for path in known):
                if matches_any(named, self.config.exclude):
                    yield say("skipped {path}: the config excludes it", path=named)
                elif not self.tree.has(named):
                    yield say("skipped {path}: it is not staged", path=named)
                else:
                    yield say("skipped {path}: no record was found in it", path=named)


def _open_tree(root: str, git: Git | None, options: Options) -> tuple[Tree, Change | None]:
    if options.view == "disk" and options.base is None:
        return DiskTree(root, git), None
    if git is None:
        raise UsageError(f"--staged, --base and --hook need git, and {root} is in no git repository")
    head = resolve(git, options.head) if options.head else None
    tree: Tree
    if head:
        tree = Snapshot(root, git, git.entries_at(head))
    elif options.view in ("disk", "uncommitted"):
        tree = DiskTree(root, git)
    else:
        tree = (Snapshot if options.view == "index" else CheckedOutIndex)(root, git, git.staged_entries())
    return tree, Change(tree, git, options.base, head)


def _config(kinds: Sequence[Kind], tree: Tree, cache: Cache, options: Options) -> Config:
    with language.speaking(options.language or language.from_locale()):
        config = load_config(tree, cache, list(all_rules(kinds)), [kind.name for kind in kinds])
    return config._replace(metrics_optional=config.metrics_optional or options.metrics_optional)


def open_root(kinds: Sequence[Kind], options: Options) -> tuple[Tree, Config]:
    """For a command that needs one file, and not every record."""
    root = find_root(options.root, options.paths)
    tree = DiskTree(root, git := Git.around(root))
    return tree, _config(kinds, tree, Cache(root, git.top if git else root), options)


@contextmanager
def open_project(kinds: Sequence[Kind], options: Options) -> Iterator[Project]:
    """Within the block, messages are in the project's language."""
    root = find_root(options.root, options.paths)
    with ExitStack() as cleanup:
        git = Git.around(root)
        cache = Cache(root if options.use_cache else None, git.top if git else root)
        tree, change = _open_tree(root, git, options)
        config = _config(kinds, tree, cache, options)
        cleanup.enter_context(language.speaking(options.language or config.language or language.from_locale()))
        project = Project(
            kinds, options, tree, config, change, Loader(config, cache, options.workers, options.progress)
        )
        if isinstance(tree, DiskTree) and tree.git_trouble:
            project.notices.append(say("read as a plain folder, because {trouble}", trouble=tree.git_trouble))
        for name in (*CONFIG_NAMES, config.baseline) if tree.is_snapshot else ():
            if not tree.has(name) and os.path.exists(os.path.join(root, name)):
                project.notices.append(say("{path} is not staged, so it does not count; `git add` it", path=name))
        yield project
    cache.save()


def _nothing_found(root: str, notes: Iterable[str]) -> UsageError:
    advice = "Pass --root, or set `folders` in .magi-lint.yaml; --allow-empty lets `check` pass with none."
    return UsageError("\n".join([f"no record was found under {root}. {advice}", *notes]))


def refuse_empty(report: Report) -> None:
    if report.is_empty:
        raise _nothing_found(report.root, (*report.notices, *(gap.message for gap in report.summary.not_checked)))

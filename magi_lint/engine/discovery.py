"""Finding what to read: the project's own records, those that it inherits, and the projects in its sub-folders."""

import os
from collections.abc import Collection, Mapping, Sequence

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import is_foreign, is_markup, path_key
from magi_lint.config.settings import Config
from magi_lint.core.kind import Kind
from magi_lint.core.project import Boundary, may_be_a_project
from magi_lint.core.reading import Reader, Readers
from magi_lint.repository.disk import stays_inside, working_tree
from magi_lint.repository.git import Git
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Tree


def boundary_of(tree: Tree, config: Config) -> Boundary:
    endings = tuple("/" + name for name in CONFIG_NAMES)
    configured = [path.rpartition("/")[0] for path in tree.files if path.endswith(endings)]
    return Boundary(config.exclude, configured, config.inherit)


def files_to_read(
    kinds: Sequence[Kind], tree: Tree, boundary: Boundary, found: Mapping[str, Sequence[str]], named: Sequence[str]
) -> dict[str, Readers]:
    """The files to read, each with the readers to try on it."""
    readers: dict[str, list[tuple[Reader, bool]]] = {}
    for kind in kinds:
        for path in found[kind.name]:
            # A folder that cannot be listed is included, so that it is reported as unreadable.
            if (path.endswith("/") or kind.may_be_record(path)) and boundary.includes(path):
                readers.setdefault(path, []).append((kind.read, True))
    in_record_folders = set(map(path_key, readers))
    for path in named:
        if is_markup(path) and path_key(path) not in in_record_folders and not boundary.excludes(path):
            if tree.has(path) and path not in tree.folders:
                readers[path] = [(kind.read, False) for kind in kinds]
    return dict(sorted(readers.items()))


def nested_roots(kinds: Sequence[Kind], tree: Tree, boundary: Boundary, read: Collection[str]) -> tuple[str, ...]:
    """The sub-folders that are projects of their own: each has a config, or records in the standard layout."""
    unread = [path for path in tree.files if path.endswith(".md") and path not in read and boundary.includes(path)]
    homes = {home for kind in kinds for home in map(kind.project_root, unread) if home}
    roots = sorted({*filter(may_be_a_project, homes), *boundary.with_own_config})
    return tuple(root for root in roots if not (is_foreign(root) or boundary.excludes(root) or boundary.inherits(root)))


def inherited_tree(outer: Tree, folder: str) -> Tree:
    """The files of a folder that `inherit` names: as committed if the project tracks them, and else as on disk."""
    root = os.path.join(outer.root, *folder.split("/"))
    if isinstance(outer, Snapshot) and folder in outer.folders:
        prefix = folder + "/"
        entries = {path.removeprefix(prefix): it for path, it in outer.entries.items() if path.startswith(prefix)}
        return Snapshot(root, Git(outer.git.top, root), entries)
    if not stays_inside(outer.root, folder):
        raise UsageError(say("`inherit` names {path}, which leads out of the root", path=folder))
    if not os.path.isdir(root) or not os.listdir(root):
        advice = say("Check it out first; for a submodule, run `git submodule update --init`.")
        raise UsageError(say("`inherit` names {path}, which is absent or empty. {advice}", path=folder, advice=advice))
    tree = working_tree(os.path.realpath(root))
    outer.mount(folder, tree)
    return tree

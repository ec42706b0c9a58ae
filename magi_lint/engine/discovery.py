"""Which files to read, with which readers, and which folders are projects of their own."""

from collections.abc import Collection, Mapping, Sequence

from magi_lint.base.paths import is_foreign, is_markup, path_key
from magi_lint.config.settings import Config
from magi_lint.core.kind import Kind
from magi_lint.core.reading import Claims, Reader
from magi_lint.core.territory import Territory, may_be_a_project
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.tree import Tree


def territory_of(tree: Tree, config: Config) -> Territory:
    endings = tuple("/" + name for name in CONFIG_NAMES)
    return Territory(config.exclude, [path.rpartition("/")[0] for path in tree.files if path.endswith(endings)])


def claims_on(
    kinds: Sequence[Kind], tree: Tree, territory: Territory, found: Mapping[str, Sequence[str]], named: Sequence[str]
) -> dict[str, Claims]:
    claims: dict[str, list[tuple[Reader, bool]]] = {}
    for kind in kinds:
        for path in found[kind.name]:
            # A folder that cannot be listed is claimed, so that it is reported.
            if (path.endswith("/") or kind.may_be_record(path)) and territory.includes(path):
                claims.setdefault(path, []).append((kind.read, True))
    placed = set(map(path_key, claims))
    for path in named:
        if is_markup(path) and path_key(path) not in placed and not territory.excludes(path):
            if tree.has(path) and path not in tree.folders:
                claims[path] = [(kind.read, False) for kind in kinds]
    return dict(sorted(claims.items()))


def nested_roots(kinds: Sequence[Kind], tree: Tree, territory: Territory, read: Collection[str]) -> tuple[str, ...]:
    strays = [path for path in tree.files if path.endswith(".md") and path not in read and territory.includes(path)]
    homes = {home for kind in kinds for home in map(kind.home, strays) if home}
    roots = sorted({*filter(may_be_a_project, homes), *territory.self_configured})
    return tuple(root for root in roots if not is_foreign(root) and not territory.excludes(root))

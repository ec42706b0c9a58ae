"""Order derived from edges: cycles, waves and overlapping writes. Atoms, plans and ADRs share it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise


class Order:
    """A directed graph in which an edge `(a, b)` says that `b` comes after `a`."""

    def __init__(self, nodes: Iterable[str], edges: Iterable[tuple[str, str]]) -> None:
        self.after: dict[str, list[str]] = {node: [] for node in nodes}
        self._position = {node: position for position, node in enumerate(self.after)}
        for earlier, later in edges:
            self.after[earlier].append(later)

    @cached_property
    def _components(self) -> list[list[str]]:
        """Strongly connected components, earliest first (Kosaraju, with no recursion: chains are long)."""
        finished: list[str] = []
        seen: set[str] = set()
        before: dict[str, list[str]] = {node: [] for node in self.after}
        stack = [("", iter(list(self.after)))]
        while stack:
            node, successors = stack[-1]
            unseen = next((other for other in successors if other not in seen), None)
            if unseen is not None:
                seen.add(unseen)
                stack.append((unseen, iter(self.after[unseen])))
                continue
            stack.pop()
            if stack:
                finished.append(node)
                for other in self.after[node]:
                    before[other].append(node)
        components = []
        for start in reversed(finished):
            if start in seen:
                seen.remove(start)
                members = [start]
                for member in members:
                    fresh = seen.intersection(before[member])
                    seen -= fresh
                    members.extend(fresh)
                components.append(sorted(members, key=self._position.__getitem__))
        return components

    @cached_property
    def cycles(self) -> list[list[str]]:
        """Each group of nodes that lie on cycles together, its members in the order given."""
        groups = [nodes for nodes in self._components if len(nodes) > 1 or nodes[0] in self.after[nodes[0]]]
        return sorted(groups, key=lambda nodes: self._position[nodes[0]])

    @cached_property
    def depth(self) -> dict[str, int | None]:
        """The longest path to each node, from 0; None for a node in or after a cycle."""
        depth: dict[str, int | None] = dict.fromkeys(self.after, 0)
        depth.update((node, None) for cycle in self.cycles for node in cycle)
        for component in self._components:
            for node in component:
                for later in self.after[node]:
                    here, there = depth[node], depth[later]
                    depth[later] = None if here is None or there is None else max(there, here + 1)
        return depth

    @cached_property
    def _reach(self) -> dict[str, int]:
        """For each node, a bit set of itself and all that comes after it."""
        reach: dict[str, int] = {}
        for component in reversed(self._components):
            bits = 0
            for node in component:
                bits |= 1 << self._position[node]
                for later in self.after[node]:
                    bits |= reach.get(later, 0)
            reach.update(dict.fromkeys(component, bits))
        return reach

    def leads_to(self, earlier: str, later: str) -> bool:
        return bool(self._reach[earlier] >> self._position[later] & 1)

    def ordered(self, one: str, other: str) -> bool:
        return self.leads_to(one, other) or self.leads_to(other, one)

    def unordered_among(self, nodes: Iterable[str]) -> list[str]:
        """Those of `nodes` that have no order with a neighbour; empty exactly when all form one chain."""
        chain = sorted(nodes, key=lambda node: -self._reach[node].bit_count())
        unordered = {node for pair in pairwise(chain) if not self.leads_to(*pair) for node in pair}
        return sorted(unordered, key=self._position.__getitem__)

    def waves(self) -> list[list[str]]:
        by_depth: dict[int, list[str]] = {}
        for node, depth in self.depth.items():
            if depth is not None:
                by_depth.setdefault(depth, []).append(node)
        return [by_depth[depth] for depth in sorted(by_depth)]


def invert(sets: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Turn "node: its items" into "item: the nodes that have it"."""
    by_item: dict[str, list[str]] = {}
    for node, items in sets.items():
        for item in dict.fromkeys(items):
            by_item.setdefault(item, []).append(node)
    return by_item


def overlaps(
    writes: Mapping[str, Iterable[str]], clashing: Callable[[list[str]], list[str]] = list
) -> dict[tuple[str, ...], list[str]]:
    """Groups of nodes that write the same items. `clashing` narrows an item's writers to those that collide."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for item, writers in invert(writes).items():
        if len(writers) > 1 and len(group := clashing(writers)) > 1:
            groups.setdefault(tuple(group), []).append(item)
    return groups

"""Which folder each line of a roadmap speaks of. Phase numbers alone do not tell: a milestone may start again at 1."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

from magi_lint.base.ordering import users
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import folder_numbers, folder_title
from magi_lint.kinds.plans.layout import Area, roadmap_area
from magi_lint.kinds.plans.model import ListedPlan, PhaseMention, ProgressRow, Roadmap

_WORD = re.compile(r"[^\W_]+")


class Listing(NamedTuple):
    """What one roadmap says of one phase."""

    path: str
    is_current: bool
    plans: list[ListedPlan]
    rows: list[ProgressRow]


def _words(title: str) -> set[str]:
    return set(_WORD.findall(title.lower())) - vocabulary.FILLER_WORDS


def _agree(title: str, other: str) -> bool:
    """Whether more than half of the shorter title's words are in the other."""
    one, two = _words(title), _words(other)
    return 2 * len(one & two) > min(len(one), len(two))


def _version(milestone: str) -> str:
    return milestone.lower().removeprefix("v")


class _Home:
    """The phases, current and archived, of the project or of one workstream."""

    def __init__(self, areas: list[Area], shipped: Iterable[str]) -> None:
        self._areas = {area.folder: area for area in areas}
        self._by_number = users({area.folder: folder_numbers(area.folder) for area in areas})
        self._shipped = {_version(milestone) for milestone in (*shipped, *(area.milestone for area in areas))} - {""}

    def folder_for(self, mention: PhaseMention, *, milestone: str, reused: set[str]) -> str | None:
        """`milestone` is that of an archived roadmap, and `reused` the numbers that it gives to two phases."""
        areas = [self._areas[folder] for folder in self._by_number.get(mention.number, ())]
        version = _version(mention.milestone or milestone)
        archived = [area for area in areas if version and _version(area.milestone) == version]
        if mention.milestone:
            areas = archived or [area for area in areas if not area.milestone]
        is_old = mention.is_folded or version in self._shipped
        expected = archived or [area for area in areas if bool(area.milestone) == is_old]
        named = [area for area in areas if _agree(mention.title, folder_title(area.folder))]
        # A title may be reworded, so the number decides alone where nothing else could be meant.
        is_plain = bool(archived) or not (is_old or mention.number in reused)
        found = [area for area in named if area in expected] or named or (expected if is_plain else [])
        return found[0].folder if len(found) == 1 else None


def _reused(mentions: Iterable[PhaseMention]) -> set[str]:
    first: dict[str, PhaseMention] = {}
    return {
        mention.number
        for mention in mentions
        if (other := first.setdefault(mention.number, mention)).milestone != mention.milestone
        or (_words(other.title) and _words(mention.title) and not _agree(other.title, mention.title))
    }


def listings(roadmaps: Mapping[str, Roadmap], phases: Iterable[Area]) -> dict[str, list[Listing]]:
    """By the phase's folder."""
    places = {path: area for path in roadmaps if (area := roadmap_area(path))}
    areas = list(phases)
    homes = {
        home: _Home(
            [area for area in areas if area.home == home],
            (place.milestone for place in places.values() if place.home == home),
        )
        for home in {place.home for place in places.values()}
    }
    found: dict[str, list[Listing]] = {}
    for path, place in places.items():
        roadmap, is_current = roadmaps[path], not place.milestone and "milestones" not in place.folder.split("/")
        reused = _reused(roadmap.phases) | _reused(row.phase for row in roadmap.rows)
        folder_for = cache(partial(homes[place.home].folder_for, milestone=place.milestone, reused=reused))
        own: dict[str, Listing] = {}
        lines: list[ListedPlan | ProgressRow] = [*roadmap.plans, *roadmap.rows]
        for line in lines:
            if folder := folder_for(line.phase):
                listing = own.setdefault(folder, Listing(path, is_current, [], []))
                if isinstance(line, ListedPlan):
                    listing.plans.append(line)
                else:
                    listing.rows.append(line)
        for folder, listing in own.items():
            found.setdefault(folder, []).append(listing)
    return found

"""Where GSD keeps its files, and which of them it runs."""

from functools import lru_cache
from typing import Literal, NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.plans import vocabulary

FOLDERS = (".planning",)
#: The one sub-folder of a phase in which GSD looks for plans.
NESTED = "plans/"
_REMEMBERED_FOLDERS = 256

_NESTED_PLAN = pattern(r"(?i)(?:^|-)PLAN-\d.*\.md$")
_NESTED_SUMMARY = pattern(r"(?i)(?:^|-)SUMMARY-\d.*\.md$")
_DRAFT_OR_BACKUP = pattern(rf"(?i)(?:{vocabulary.DRAFTS_AND_BACKUPS})\.md$")
_DOCUMENT = pattern(rf"(?:^|[-_])(?:{vocabulary.DOCUMENTS})\.md$")
_ANY_SUMMARY = pattern(r"(?:^|[-_])SUMMARY(?:-.*)?\.md$|\d-summary\.md$")
_TEXT_FILE = pattern(r"(?i)\.(?:md|markdown|mdx|txt)$")
_SAYS_PLAN = pattern(r"(?i)(?<![a-z])plan(?![a-z])")


class Area(NamedTuple):
    """A folder's role in GSD's layout: a phase, a quick task, or neither."""

    kind: Literal["phase", "quick", "other"]
    #: The folder whose plans are scheduled together: for a sub-folder of a phase, the phase's own.
    folder: str
    #: The folder that holds `phases/` and the roadmap: `.planning`, or a workstream.
    home: str = ""
    #: The version of the milestone under which it is archived.
    milestone: str = ""


def split(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name


@lru_cache(_REMEMBERED_FOLDERS)
def area_of(folder: str) -> Area:
    parts = folder.split("/")
    start = max((place for place, part in enumerate(parts) if part in FOLDERS), default=0)
    for place in range(start, len(parts)):
        above = parts[place - 1] if place else ""
        milestone, _, word = parts[place].rpartition("-")
        if above == "workstreams" or (milestone and above != "milestones"):
            continue
        if word == "quick":
            return Area("quick", folder)
        if word == "phases":
            return Area("phase", "/".join(parts[: place + 2]), "/".join(parts[: place - bool(milestone)]), milestone)
    return Area("other", folder)


def locate(path: str) -> tuple[Area, str]:
    """A file's area, and its name from that area's folder."""
    area = area_of(split(path)[0])
    return area, path[len(area.folder) :].lstrip("/")


def _is_named(name: str, word: str) -> bool:
    return "/" not in name and (name == f"{word}.md" or name.endswith(f"-{word}.md"))


def _nested(name: str) -> str:
    """The name of a file that lies directly under `plans/`; empty for any other."""
    return name.removeprefix(NESTED) if name.startswith(NESTED) and name.count("/") == 1 else ""


def is_run_by_gsd(path: str) -> bool:
    """Whether GSD takes a file of this name, in this place, for a plan."""
    area, name = locate(path)
    if area.kind == "phase" and area_of(split(area.folder)[0]).kind != "phase":
        return False  # it lies in `phases/` itself
    return _is_named(name, "PLAN") or bool(_NESTED_PLAN.search(_nested(name)) and not _DRAFT_OR_BACKUP.search(name))


def is_summary(name: str) -> bool:
    return _is_named(name, "SUMMARY") or bool(_NESTED_SUMMARY.search(_nested(name)))


def is_context(name: str) -> bool:
    return _is_named(name, "CONTEXT")


def may_be_stray(path: str) -> bool:
    """Whether a file that GSD does not run lies in a phase, and could hold a plan."""
    folder, name = split(path)
    is_other = (
        _ANY_SUMMARY.search(name)
        or _DRAFT_OR_BACKUP.search(name)
        or (_DOCUMENT.search(name) and not is_plan_like(name))
    )
    return area_of(folder).kind == "phase" and bool(_TEXT_FILE.search(name)) and not is_other


def is_plan_like(name: str) -> bool:
    """Whether GSD would run a file of this name in some place, or with some capitals."""
    return name.upper().endswith("PLAN.MD") or bool(_NESTED_PLAN.search(name) and not _ANY_SUMMARY.search(name))


def has_plan_in_name(path: str) -> bool:
    return bool(_SAYS_PLAN.search(split(path)[1]))


def may_be_plan(path: str) -> bool:
    return has_plan_in_name(path) and (is_run_by_gsd(path) or may_be_stray(path))


def is_workstream(folder: str) -> bool:
    return split(split(folder)[0])[1] == "workstreams"


def roadmap_area(path: str) -> Area | None:
    """The project or workstream, and any milestone, that a roadmap describes; None if the file is no roadmap."""
    folder, name = split(path)
    if name == "ROADMAP.md" and area_of(folder).kind == "other":
        return Area("other", folder, folder)
    if name.endswith("-ROADMAP.md") and split(folder)[1] == "milestones":
        return Area("other", folder, split(folder)[0], name.removesuffix("-ROADMAP.md"))
    return None

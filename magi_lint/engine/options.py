"""What a run is asked to look at, and how."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from magi_lint.core.project import Progress

#: Which files to check. `disk` has no change unless a base is given; `uncommitted` is the disk with its change from
#: HEAD; `checked-out` is the index's files with the disk's content, for a run under pre-commit.
View = Literal["disk", "uncommitted", "index", "checked-out"]


class Options(NamedTuple):
    root: str | None = None
    paths: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    metrics_optional: bool = False
    view: View = "disk"
    #: A ref, or `NO_COMMIT`. With the view `disk`, the run is one on commits: see `Project.sees_ignored_files`.
    base: str | None = None
    #: Compare with `base` itself, and not with the commit that the two sides share.
    base_is_start: bool = False
    #: A commit to check in place of the view. With no `base`, all of it is new.
    head: str | None = None
    use_baseline: bool = True
    #: Report history too and, in a hook, old warnings.
    show_history: bool = False
    use_cache: bool = True
    language: str | None = None
    #: Check the projects in sub-folders too, and report on all as one.
    nested: bool = False
    #: The run is a git hook's, so it reports only what the change involves where it can.
    hook: bool = False
    #: Whether the run is on a CI machine, where nothing is uncommitted.
    in_ci: bool = False
    workers: int = 1
    progress: Progress | None = None

"""What the `ref/` rules could not look at. Each rule says it, and the summary shows it once."""

from collections.abc import Iterator, Mapping

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.kinds.across.citations import Citations
from magi_lint.kinds.across.past import Past
from magi_lint.kinds.adr.model import Adr

_NEED_HISTORY = ("ref/gone-path", "ref/missing-record")
_NEED_CONTENT = ("ref/broken-by-change", "ref/missing-record", "ref/retired-record")
_NAMES_SHOWN = 3


def unsearched(project: Project) -> Iterator[NotChecked]:
    book = project.derive(Citations)
    return passed_over(
        {path: it for path, it in book.passed_over.items() if project.in_scope(path) and book.is_living(path)}
    )


def passed_over(obstacles: Mapping[str, str]) -> Iterator[NotChecked]:
    found: dict[str, list[str]] = {}
    for path, obstacle in sorted(obstacles.items()):
        found.setdefault(obstacle, []).append(path)
    for obstacle, paths in sorted(found.items()):
        number, names = len(paths), listing(paths, _NAMES_SHOWN)
        if obstacle == "binary":
            message = count(
                number,
                "{n} binary file was not searched for citations: {names}",
                "{n} binary files were not searched for citations: {names}",
                names=names,
            )
        elif obstacle == "huge":
            message = count(
                number,
                "{n} file is too large to search for citations: {names}",
                "{n} files are too large to search for citations: {names}",
                names=names,
            )
        else:
            message = count(
                number,
                "{n} file was not searched for citations, since its content is missing: {names}",
                "{n} files were not searched for citations, since their content is missing: {names}",
                names=names,
            )
        # Images and archives are in every repository, and no news for a hook to tell.
        yield NotChecked(f"{obstacle}-files", number, message, _NEED_CONTENT * (obstacle == "missing"), tuple(paths))


def history_gaps(project: Project) -> Iterator[NotChecked]:
    if not (adrs := len(project.of(Adr))):
        return
    history = project.derive(Past).history
    if history is None:
        reason, message = "no-git", say("gone paths and removed records, which need git's history")
    elif history.is_shallow:
        reason = "shallow"
        message = say("gone paths and removed records from before this shallow clone; run `git fetch --unshallow`")
    elif history.has_holes:
        reason, message = (
            "missing-objects",
            say("some renames and added lines, since git lacks older versions of the files"),
        )
    else:
        return
    yield NotChecked(reason, adrs, message, _NEED_HISTORY)

"""Rules on the files that an ADR names or governs."""

import posixpath

from magi_lint.base.language import count, say, shorten
from magi_lint.code.citations import line_waivers
from magi_lint.code.files import FileIndex
from magi_lint.code.gone_paths import GonePath, accepted_adrs, gone_paths
from magi_lint.code.path_history import history_gaps
from magi_lint.core.finding import Fix, NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet

RULES = RuleSet()
_LONGEST_SHOWN = 160
_COMMIT_DIGITS = 10


@RULES.add("ref/gone-path", "warning", reads_any_file=True, waivers=line_waivers)
def gone_path(project: Project) -> Faults:
    """An accepted ADR names a path that git tracked when or after it was written, and that is gone.

    Whoever acts on the decision looks for a file that is not there. `check --fix` follows a plain rename. Nothing
    is said where the sentence orders or recalls the removal, or where the ADR's own commit made it.

    Bad:
        --- docs/adr/0001-queue.md (committed)
        Status: Accepted

        Jobs wait in `src/queue.py`.
        --- src/queue.py (before)
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md (committed)
        Status: Accepted

        Jobs wait in `src/queue.py`.
        --- src/queue.py (committed)
        QUEUE = []
    """
    changed = project.change.paths if project.change else set()
    for gone in gone_paths(project):
        first, *others = gone.namings
        name, commit = shorten(first.text, _LONGEST_SHOWN), gone.commit[:_COMMIT_DIGITS]
        if gone.destination:
            message = say("{name} is gone: it has moved to {path}", name=name, path=gone.destination)
            help = say("name the new path; `magi-lint check --fix` does that")
        else:
            removed = say("commit {commit} removed it", commit=commit) if commit else say("this change removes it")
            message = say("{name} is gone: {cause}", name=name, cause=removed)
            help = say("name what took its place, or say that it was removed; if the decision went too, retire it")
        yield Fault(
            path=gone.adr.path,
            place=first.span,
            message=message,
            help=help,
            group=gone.adr.path,
            subject=first.text.rstrip("/"),
            related=tuple(Related(gone.adr.path, it.span.line, say("named here too")) for it in others),
            involves=(
                *filter(None, (gone.path, gone.destination)),
                *sorted(path for path in changed if path.startswith(gone.path + "/"))[:1],
            ),
            fixes=tuple(Fix(gone.adr.path, it.span, _followed(gone, it.text)) for it in gone.namings)
            if gone.destination
            else (),
        )
    yield from history_gaps(project)


def _followed(gone: GonePath, text: str) -> str:
    """The new path in the old one's style: relative to the same folder, as long as it still lies in that."""
    new_path, end = str(gone.destination), "/" * text.endswith("/")
    if text.startswith("../"):
        return posixpath.relpath(f"/{new_path}", f"/{gone.adr.folder}") + end
    tail = text.removeprefix("./").strip("/")
    above = gone.path[: -len(tail)]
    return text[: text.find(tail)] + new_path[len(above) :] + end if new_path.startswith(above) else new_path + end


@RULES.add("ref/empty-scope", "warning", reads_any_file=True, waivers=line_waivers)
def empty_scope(project: Project) -> Faults:
    """A glob in an accepted ADR's scope matches no file.

    The ADR governs nothing there, so `magi-lint why` will not bring it up for the files that it was meant for.
    A scope is the globs under `governs`, `files` or `affects`, in front matter or in a field.

    Bad:
        --- docs/adr/0001-queue.md
        ---
        status: accepted
        governs: ["src/jobs/**"]
        ---

    Good:
        --- docs/adr/0001-queue.md
        ---
        status: accepted
        governs: ["src/jobs/**"]
        ---
        --- src/jobs/queue.py
        QUEUE = []
    """
    files, intricate = project.derive(FileIndex), []
    changed = sorted(project.change.paths) if project.change else []
    for adr in accepted_adrs(project):
        for glob in (glob for glob in adr.ties.scope if glob.is_path and not glob.negated):
            base = files.base_of(adr)
            if glob.regex is None:
                intricate.append(adr.path)
            elif not any(files.matching(glob, base)) and not files.lies_beyond(base + glob.head):
                yield Fault(
                    path=adr.path,
                    place=glob.place,
                    message=say("the scope's {glob} matches no file", glob=shorten(glob.text, _LONGEST_SHOWN)),
                    help=say("correct the glob, or take it out; globs start at the root, and `**` crosses folders"),
                    subject=glob.text,
                    group=adr.path,
                    involves=tuple(path for path in changed if files.may_cover(adr, glob, path))[:1],
                )
    if intricate := list(filter(project.in_scope, intricate)):
        message = count(len(intricate), "{n} glob is too intricate to match", "{n} globs are too intricate to match")
        yield NotChecked("intricate-globs", len(intricate), message, ("ref/empty-scope",), tuple(intricate))

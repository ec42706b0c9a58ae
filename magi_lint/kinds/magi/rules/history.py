"""Rules on what a change does to earlier records."""

from magi_lint.base.language import count, listing, say
from magi_lint.base.paths import is_markdown, is_under, path_key
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project, may_be_a_project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.magi.names import FOLDERS, date_in_name, home
from magi_lint.kinds.magi.rewriting import loss
from magi_lint.repository.change import Change

RULES = RuleSet()


def _were_logs(project: Project, change: Change, paths: list[str]) -> list[str]:

    readings = project.earlier("magi", paths)
    return [path for path, reading in readings.items() if reading.record or date_in_name(path)]


def _is_placed(project: Project, path: str) -> bool:
    """In a folder of logs: this project's, or that of a project in a sub-folder that is gone as a whole."""

    if not (is_markdown(path) and project.includes(path)):
        return False
    if any(is_under(path, folder) for folder in project.config.folders.get("magi", FOLDERS)):
        return True
    folder = home(path)
    return bool(folder and may_be_a_project(folder) and folder not in project.nested_roots)


def deleted_logs(project: Project) -> list[str]:
    if (change := project.change) is None:
        return []
    return _were_logs(project, change, change.deleted({path for path in change.paths if _is_placed(project, path)}))


def _moved_out_of_sight(project: Project, change: Change) -> list[str]:
    moved = [
        old
        for old, new in change.renamed.items()
        if new not in project.records
        and new not in project.unreadable
        and _is_placed(project, old)
        and not any(is_under(new, root) for root in project.nested_roots)
    ]
    return [change.renamed[old] for old in _were_logs(project, change, moved)]


@RULES.add("log/deleted", "error", needs_change=True)
def deleted(project: Project) -> Faults:
    """The change under check deletes a log.

    Only the user may delete one, and says so under `deleted-logs` in the config, where a reviewer sees it. A rename
    is no deletion.

    Bad:
        --- docs/artifacts/2026-03-02-magi-flags.md (before)
        Mode: lightweight

    Good:
        --- docs/artifacts/2026-03-02-magi-flags.md (before)
        Mode: lightweight
        --- .magi-lint.yaml
        deleted-logs:
          docs/artifacts/2026-03-02-magi-flags.md: it held customer data
    """
    for path in project.derive(deleted_logs):
        if path_key(path) not in project.config.deleted_logs:
            help = say(
                "restore it; to delete it on purpose, list it with the reason under `deleted-logs` in the config"
            )
            yield Fault(path, 1, say("this change deletes a MAGI log"), help)
    for path in _moved_out_of_sight(project, project.change) if project.change else ():
        message = say("a log was renamed to {path}, where it is not read as one", path=path)
        yield NotChecked("renamed-log", 1, message, ("log/deleted",), (path,))


@RULES.add("metrics/rewritten", "error", needs_change=True)
def rewritten(project: Project) -> Faults:
    """The change under check alters or drops earlier lines of the metrics file.

    The file is only ever appended to. Mending an invalid line is allowed, and so is pointing an anchor that names
    no file at one that exists, as after a rename.

    Bad:
        --- .claude/gabriel-metrics.log (before)
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "lightweight", \
            "gate_decision": "skip_lightweight", "invoked": false}
        --- .claude/gabriel-metrics.log

    Good:
        --- .claude/gabriel-metrics.log (before)
        {"timestamp": "2026-03-0
        --- .claude/gabriel-metrics.log
    """
    if found := project.derive(loss):
        yield Fault(
            project.config.metrics_path,
            found.place,
            count(
                len(found.lines),
                "this change alters or drops {n} earlier line of the metrics file (it was line {lines})",
                "this change alters or drops {n} earlier lines of the metrics file (they were lines {lines})",
                lines=listing(found.lines),
            ),
            say("restore the earlier lines, and only append"),
        )

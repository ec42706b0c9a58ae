"""Rules on what a change does to earlier records."""

from magi_lint.base.language import count, listing, say
from magi_lint.base.paths import path_key
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.magi.history import deleted_logs, lost_lines, renamed_to_no_log

RULES = RuleSet()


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
    for path in renamed_to_no_log(project, project.change) if project.change else ():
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
    if lost := lost_lines(project):
        message = count(
            len(lost.numbers),
            "this change alters or drops {n} earlier line of the metrics file (it was line {lines})",
            "this change alters or drops {n} earlier lines of the metrics file (they were lines {lines})",
            lines=listing(lost.numbers),
        )
        yield Fault(project.config.metrics_path, lost.place, message, say("restore the earlier lines, and only append"))

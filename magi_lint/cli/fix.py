"""`check --fix` and `check --diff`."""

from magi_lint.base.language import count, say
from magi_lint.cli import options, terminal
from magi_lint.commands.check import check
from magi_lint.commands.refactor import fix
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options
from magi_lint.report.changes import change_lines, left_lines
from magi_lint.report.safety import inert_patch
from magi_lint.report.summary import summary_lines


def mend(report: Report, asked: Options) -> Report:
    """Gives the report on the mended files."""
    changed = fix.mend(asked)
    told = (line for change in changed.changes for line in change_lines(change, dry_run=False))
    total = count(len(changed.changes), "mended {n} file", "mended {n} files")
    terminal.notify("\n".join([*changed.notices, *told, *left_lines(changed), total]))
    return check(asked) if changed.changes or changed.notices else report


def show_diff(report: Report, output: str | None, asked: Options) -> bool:
    """Whether any file would change."""
    changed = fix.mend(asked, dry_run=True)
    patch = changed.diff()
    if output is not None:
        options.write_output(output, patch)
    else:
        terminal.emit(shown := inert_patch(patch))
        if shown != patch:
            terminal.notify(say("control sequences are escaped in this diff; --output writes one that applies"))
    total = count(len(changed.changes), "{n} file would change", "{n} files would change")
    terminal.notify("\n".join([*left_lines(changed), total, *report.notices, *summary_lines(report)]))
    return bool(changed.changes)

"""`check --fix` and `check --diff`."""

from magi_lint.base.language import count, say
from magi_lint.cli import options, terminal
from magi_lint.commands.check import check
from magi_lint.commands.fixing import fix, mendings
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options
from magi_lint.report.safety import inert_patch
from magi_lint.report.summary import summary_lines


def mend(report: Report, asked: Options) -> Report:
    """Gives the report on the mended files."""
    mended = fix(report)
    terminal.notify(count(len(mended), "mended {n} file", "mended {n} files"))
    return check(asked) if mended else report


def show_diff(report: Report, output: str | None) -> bool:
    """Whether any file would change."""
    mended = mendings(report)
    patch = "".join(file.diff() for file in mended)
    if output is not None:
        options.write_output(output, patch)
    else:
        terminal.emit(shown := inert_patch(patch))
        if shown != patch:
            terminal.notify(say("control sequences are escaped in this diff; --output writes one that applies"))
    terminal.notify(count(len(mended), "{n} file would change", "{n} files would change"))
    terminal.notify("\n".join([*report.notices, *summary_lines(report)]))
    return bool(mended)

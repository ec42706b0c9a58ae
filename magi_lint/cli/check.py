from typing import Any

import click

from magi_lint.cli import options
from magi_lint.report import FORMATS


@click.command("check")
@options.paths
@options.root
@options.format(*FORMATS)
@click.option("--output", metavar="FILE", help="Write the report to FILE, as UTF-8.")
@click.option("--select", multiple=True, metavar="RULES", help="Run only these rules or families (comma-separated).")
@click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these rules or families.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.metrics_optional
@options.allow_empty
@click.option("--staged", is_flag=True, help="Judge the index, and its change from HEAD.")
@click.option("--base", metavar="REF", help="Also judge the change since the merge base with REF.")
@click.option("--hook", is_flag=True, help="Run as a git hook: tracked files only, and quiet when all is well.")
@click.option("--no-baseline", is_flag=True, help="Report the faults in the baseline too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@click.option("--fix", is_flag=True, help="Mend what is mechanical and changes no claim.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@options.lang
def command(**flags: Any) -> int:
    """Lint the records.

    With PATHs, the whole project is still the context, and the findings that involve those files are reported.
    """
    from magi_lint.checking import Request, run_check

    return run_check(Request(**flags))

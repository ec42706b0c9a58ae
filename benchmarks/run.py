"""Times whole processes side by side, and prints the ratios against their targets. Linux and macOS.

Exit status 1 means that a target was missed.
"""

import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import click
import commits
import enforcement
import finding
import plans
import references
import report_page
import server
from generate import METRICS, generate
from timing import (
    HOOK,
    MAGI_LINT,
    RECORDS_IN_A_MEGABYTE,
    Job,
    Table,
    append,
    once,
    repository,
    side_by_side,
)

import magi_lint

JSON_PASS = f"""
import json
for line in open({METRICS!r}, encoding="utf-8"):
    json.loads(line)
"""


def long_metrics_run(table: Table, folder: Path, rounds: int) -> None:
    last = (folder / METRICS).read_text(encoding="utf-8").splitlines(keepends=True)[-1]
    jobs = {
        "check": Job(folder, HOOK, lambda: append(folder / METRICS, last, stage_in=folder)),
        "json": Job(folder, [sys.executable, "-c", JSON_PASS]),
    }
    times = side_by_side(jobs, rounds)
    table.row("100,000 metrics lines, one just appended", times["check"], "a `json.loads` pass", times["json"])


def large_inputs(table: Table, work: Path, rounds: int) -> None:
    long_metrics_run(table, repository(work / "metrics", RECORDS_IN_A_MEGABYTE, 100_000), rounds)
    generate(work / "large", 10_000)
    large = once(Job(work / "large", [MAGI_LINT, "check", "--root", "."]))
    measured = f"{large.megabytes:.0f} MB, {large.seconds:.1f} s"
    table.line("10,000 records, cold: peak memory of the largest process", measured, "", "", 500, large.megabytes)


PARTS = {
    "real": commits.real_records,
    "generated": commits.generated_records,
    "adrkit": commits.against_adrkit,
    "large": large_inputs,
    "plans": plans.measure,
    "references": references.measure,
    "enforcement": enforcement.measure,
    "finding": finding.measure,
    "report": report_page.measure,
    "server": server.measure,
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=5, show_default=True, help="Timings behind each median.")
def main(parts: tuple[str, ...], rounds: int) -> None:
    # As installing does; a checkout may have no bytecode.
    compileall.compile_dir(Path(magi_lint.__file__).parent, quiet=1)
    click.echo(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}.\n"
    )
    table = Table()
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(MAGI_LINT_CACHE_DIR=f"{scratch}/cache", PRE_COMMIT_HOME=f"{scratch}/pre-commit")
            PARTS[part](table, Path(scratch), rounds)
    sys.exit(table.missed)


if __name__ == "__main__":
    main()

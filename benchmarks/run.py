"""Times whole processes side by side, and prints the ratios against their targets. Linux and macOS.

Exit status 1 means that a target was missed.
"""

import compileall
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

import click
from generate import METRICS, generate
from timing import MAGI_LINT, RECORDS_IN_A_MEGABYTE, Job, Table, append, once, repository, side_by_side

import magi_lint

FULL_PARSE = """
import pathlib, markdown_it
parser = markdown_it.MarkdownIt("commonmark").enable("table")
for path in pathlib.Path().rglob("*.md"):
    parser.parse(path.read_text(encoding="utf-8"))
"""
JSON_PASS = f"""
import json
for line in open({METRICS!r}, encoding="utf-8"):
    json.loads(line)
"""


def commit_runs(table: Table, small: Path, rounds: int) -> None:
    hook = [MAGI_LINT, "check", "--hook"]
    jobs = {"click": Job(small, [sys.executable, "-c", "import click"])}
    for kind, glob in (("log", "docs/artifacts/*.md"), ("ADR", "docs/adr/*.md"), ("plan", ".planning/phases/*/*.md")):
        path = min(small.glob(glob))
        jobs[kind] = Job(small, hook, lambda path=path: append(path, "\nOne more line.\n", stage_in=small))
    times = side_by_side(jobs, 3 * rounds)
    for kind in ("log", "ADR", "plan"):
        table.row(
            f"A commit's run, one {kind} just edited", times[kind], '`python -c "import click"`', times["click"], 2
        )


def cold_runs(table: Table, small: Path, tenfold: Path, cache: Path, rounds: int) -> None:
    def cold(folder: Path, *prefix: str) -> Job:
        return Job(folder, [*prefix, MAGI_LINT, "check", "--hook"], lambda: shutil.rmtree(cache, ignore_errors=True))

    jobs = {"small": cold(small), "tenfold": cold(tenfold), "parse": Job(small, [sys.executable, "-c", FULL_PARSE])}
    files = [str(path.relative_to(small)) for path in small.rglob("*.md")]
    peers = {"markdownlint-cli2": files, "rumdl": ["check", "--no-cache", *files]}
    jobs |= {name: Job(small, [name, *arguments]) for name, arguments in peers.items() if shutil.which(name)}
    if shutil.which("taskset"):
        jobs["one core"] = cold(tenfold, "taskset", "-c", str(min(os.sched_getaffinity(0))))
    times = side_by_side(jobs, rounds)
    table.row("The same, cold", times["small"], "markdown-it-py, full parse", times["parse"], 1)
    for name, most in (("markdownlint-cli2", 0.25), ("rumdl", None)):
        if name in times:
            table.row("The same, cold", times["small"], name, times[name], most)
        else:
            table.line("The same, cold", "not measured", f"{name} is not installed", "", None, 0)
    table.row("Ten times the records, cold", times["tenfold"], "the cold run above", times["small"], 10)
    if "one core" in times:
        table.row("Ten times the records, cold", times["tenfold"], "held to one core", times["one core"])


def long_metrics_run(table: Table, folder: Path, rounds: int) -> None:
    last = (folder / METRICS).read_text(encoding="utf-8").splitlines(keepends=True)[-1]
    jobs = {
        "check": Job(folder, [MAGI_LINT, "check", "--hook"], lambda: append(folder / METRICS, last, stage_in=folder)),
        "json": Job(folder, [sys.executable, "-c", JSON_PASS]),
    }
    times = side_by_side(jobs, rounds)
    table.row("100,000 metrics lines, one just appended", times["check"], "a `json.loads` pass", times["json"], 5)


@click.command(help=__doc__)
@click.option("--rounds", default=5, show_default=True, help="Timings behind each median.")
def main(rounds: int) -> None:
    # As installing does; a checkout may have no bytecode.
    compileall.compile_dir(Path(magi_lint.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        os.environ["MAGI_LINT_CACHE_DIR"] = str(work / "cache")
        small, tenfold = (
            repository(work / name, RECORDS_IN_A_MEGABYTE * times) for name, times in (("small", 1), ("tenfold", 10))
        )
        size = sum(path.stat().st_size for path in small.rglob("*.md")) / 1e6
        click.echo(
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}."
        )
        click.echo(f"The small repository has {RECORDS_IN_A_MEGABYTE} records, {size:.2f} MB.\n")
        table = Table()
        commit_runs(table, small, rounds)
        cold_runs(table, small, tenfold, work / "cache", rounds)
        long_metrics_run(table, repository(work / "metrics", RECORDS_IN_A_MEGABYTE, 100_000), rounds)
        generate(work / "large", 10_000)
        large = once(Job(work / "large", [MAGI_LINT, "check", "--root", "."]))
        measured = f"{large.megabytes:.0f} MB, {large.seconds:.1f} s"
        table.line("10,000 records, cold: peak memory of the largest process", measured, "", "", 500, large.megabytes)
    sys.exit(table.missed)


if __name__ == "__main__":
    main()

"""Times whole processes side by side, and prints the ratios against their targets. Linux and macOS.

Exit status 1 means that a target was missed.
"""

import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import plans
import references
import server
from generate import METRICS, generate, generate_typed_adrs
from timing import MAGI_LINT, RECORDS_IN_A_MEGABYTE, Job, Table, append, commit_all, git, once, repository, side_by_side

import magi_lint

PRE_COMMIT = str(Path(sys.executable).parent / "pre-commit")
HOOK = [MAGI_LINT, "check", "--hook"]
BARE_PARSE = """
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
    def after_editing(glob: str) -> Job:
        path = min(small.glob(glob))
        return Job(small, HOOK, lambda: stage_only(small, path))

    edited = {"log": "docs/artifacts/*.md", "ADR": "docs/adr/*.md", "plan": ".planning/phases/*/*.md"}
    jobs = {"pre-commit": Job(small, [PRE_COMMIT, "run"]), "no record": after_editing("main.py")}
    jobs["citing"] = after_editing("queue.py")
    times = side_by_side(jobs | {kind: after_editing(glob) for kind, glob in edited.items()}, 3 * rounds)
    against = ("`pre-commit run`, idle hook", times["pre-commit"])
    table.row("A commit that changes no record", times["no record"], *against, 1)
    table.row("The same, in a file that cites an ADR", times["citing"], *against, 1)
    for kind in edited:
        table.row(f"A commit that edits one {kind}", times[kind], *against, 2.5)


def stage_only(folder: Path, path: Path) -> None:
    git(folder, "commit", "-qam", "earlier edits", "--allow-empty")
    append(path, "\nOne more line.\n", stage_in=folder)


def cold_runs(table: Table, small: Path, tenfold: Path, cache: Path, rounds: int) -> None:
    def cold(folder: Path) -> Job:
        return Job(folder, HOOK, lambda: shutil.rmtree(cache, ignore_errors=True))

    jobs = {"small": cold(small), "tenfold": cold(tenfold), "parse": Job(small, [sys.executable, "-c", BARE_PARSE])}
    if shutil.which("rumdl"):
        jobs["rumdl"] = Job(small, ["rumdl", "check", "--no-cache", *map(str, small.rglob("*.md"))])
    times = side_by_side(jobs, rounds)
    table.row("A cold run", times["small"], "markdown-it-py's bare parse", times["parse"], 1.5)
    if "rumdl" in times:
        table.row("A cold run", times["small"], "rumdl", times["rumdl"])
    else:
        table.line("A cold run", "not measured", "rumdl is not installed", "", None, 0)
    table.row("Ten times the records, cold", times["tenfold"], "the cold run above", times["small"], 10)


def against_adrkit(table: Table, folder: Path, rounds: int) -> None:
    if not shutil.which("adr"):
        table.line("ADRs alone", "not measured", "adrkit is not installed", "", None, 0)
        return
    generate_typed_adrs(folder, RECORDS_IN_A_MEGABYTE)
    commit_all(folder)
    # A run that found fault with the records might have stopped early.
    subprocess.run(["adr", "lint"], cwd=folder, check=True, capture_output=True)
    record = min(folder.glob("docs/adr/*.md"))
    jobs = {
        "adrkit": Job(folder, ["adr", "lint"]),
        "changes no record": Job(folder, HOOK, lambda: stage_only(folder, folder / "main.py")),
        "edits one": Job(folder, HOOK, lambda: stage_only(folder, record)),
    }
    times = side_by_side(jobs, 2 * rounds)
    for name in list(jobs)[1:]:
        table.row(f"ADRs alone, a commit that {name}", times[name], "adrkit's `adr lint`", times["adrkit"], 1)


def long_metrics_run(table: Table, folder: Path, rounds: int) -> None:
    last = (folder / METRICS).read_text(encoding="utf-8").splitlines(keepends=True)[-1]
    jobs = {
        "check": Job(folder, HOOK, lambda: append(folder / METRICS, last, stage_in=folder)),
        "json": Job(folder, [sys.executable, "-c", JSON_PASS]),
    }
    times = side_by_side(jobs, rounds)
    table.row("100,000 metrics lines, one just appended", times["check"], "a `json.loads` pass", times["json"])


def own_measures(table: Table, work: Path, rounds: int) -> None:
    small, tenfold = (repository(work / f"x{times}", RECORDS_IN_A_MEGABYTE * times) for times in (1, 10))
    commit_runs(table, small, rounds)
    against_adrkit(table, work / "typed", rounds)
    cold_runs(table, small, tenfold, Path(os.environ["MAGI_LINT_CACHE_DIR"]), rounds)


def large_inputs(table: Table, work: Path, rounds: int) -> None:
    long_metrics_run(table, repository(work / "metrics", RECORDS_IN_A_MEGABYTE, 100_000), rounds)
    generate(work / "large", 10_000)
    large = once(Job(work / "large", [MAGI_LINT, "check", "--root", "."]))
    measured = f"{large.megabytes:.0f} MB, {large.seconds:.1f} s"
    table.line("10,000 records, cold: peak memory of the largest process", measured, "", "", 500, large.megabytes)


PARTS = {
    "commits": own_measures,
    "large": large_inputs,
    "plans": plans.measure,
    "references": references.measure,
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

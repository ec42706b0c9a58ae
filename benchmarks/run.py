"""Times whole processes side by side, and prints the ratios against their targets. Linux and macOS.

Exit status 1 means that a target was missed.
"""

import compileall
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from generate import METRICS, generate

import magi_lint

MAGI_LINT = str(Path(sys.executable).parent / "magi-lint")
RECORDS_IN_A_MEGABYTE = 76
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


class Job(NamedTuple):
    folder: Path
    command: Sequence[str]
    #: Run before each timing, and not timed.
    prepare: Callable[[], object] = lambda: None


class Measured(NamedTuple):
    seconds: float
    megabytes: float


def once(job: Job) -> Measured:
    job.prepare()
    start = time.perf_counter()
    process = subprocess.Popen(job.command, cwd=job.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    # The style linters find fault with the records; nothing else may.
    if process.returncode not in ((0,) if job.command[0] in (MAGI_LINT, sys.executable) else (0, 1)):
        raise click.ClickException(f"{' '.join(job.command)} exited {process.returncode} in {job.folder}")
    return Measured(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def side_by_side(jobs: dict[str, Job], rounds: int) -> dict[str, float]:
    """Median seconds. The jobs take turns, so that a busy moment hits them alike; the first round warms up."""
    runs = [{name: once(job).seconds for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(run[name] for run in runs) for name in jobs}


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def repository(folder: Path, records: int, extra_metrics_lines: int = 0) -> Path:
    generate(folder, records, extra_metrics_lines=extra_metrics_lines)
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "records"]):
        git(folder, *arguments)
    return folder


def append(path: Path, text: str, *, stage_in: Path | None = None) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(text)
    if stage_in:
        git(stage_in, "add", str(path))


class Table:
    def __init__(self) -> None:
        self.missed = False
        click.echo("| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|")

    def row(self, work: str, seconds: float, against: str, other: float, most: float | None = None) -> None:
        self.line(
            work, f"{seconds:.3f} s", f"{against}, {other:.3f} s", f"{seconds / other:.2f}", most, seconds / other
        )

    def line(self, work: str, measured: str, against: str, ratio: str, most: float | None, value: float) -> None:
        missed = most is not None and value > most
        self.missed |= missed
        target = "" if most is None else f"at most {most:g}" + " (missed)" * missed
        click.echo(f"| {work} | {measured} | {against} | {ratio} | {target} |")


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

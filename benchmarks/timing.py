"""Timing whole processes side by side, and the table of ratios."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from generate import generate

MAGI_LINT = str(Path(sys.executable).parent / "magi-lint")
HOOK = [MAGI_LINT, "check", "--hook"]
RECORDS_IN_A_MEGABYTE = 76


class Job(NamedTuple):
    folder: Path
    command: Sequence[str]
    #: Run before each timing, and not timed.
    prepare: Callable[[], object] = lambda: None
    #: Exit status 1 is expected.
    may_fail: bool = False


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
    # Other programs use status 1 for "no match", too.
    must_pass = job.command[0] in (MAGI_LINT, sys.executable) and not job.may_fail
    if process.returncode not in ((0,) if must_pass else (0, 1)):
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
    return commit_all(folder)


def commit_all(folder: Path) -> Path:
    """With two source files, and a pre-commit config whose hook does nothing."""
    hook = {"id": "idle", "name": "idle", "entry": "true", "language": "system", "always_run": True}
    (folder / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]}))
    (folder / "main.py").write_text("print()\n")
    (folder / "queue.py").write_text("# Follows ADR-0001.\n")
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

    def not_measured(self, work: str, why: str) -> None:
        self.line(work, "not measured", why, "", None, 0)

    def line(self, work: str, measured: str, against: str, ratio: str, most: float | None, value: float) -> None:
        missed = most is not None and value > most
        self.missed |= missed
        target = "" if most is None else f"at most {most:g}" + " (missed)" * missed
        click.echo(f"| {work} | {measured} | {against} | {ratio} | {target} |")

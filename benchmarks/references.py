"""What the `ref/` rules and `why` cost in a large repository with a long history."""

import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from timing import HOOK, MAGI_LINT, Job, Table, append, git, once, side_by_side

FILES, COMMITS, ADRS = 50_000, 20_000, 300
#: One file in this many cites an ADR.
CITING = 8
GREP = ["git", "grep", "-I", "-n", "-i", "-E", "adr[- ]?[0-9]+"]
LOG = ["git", "log", "--name-status"]


def _source(number: int, version: int) -> str:
    cites = f"# Follows ADR-{number % ADRS + 1:04}.\n" * (number % CITING == 0)
    steps = (f"def step_{number}_{step}(value):\n    return value * {step} + {number}\n\n\n" for step in range(20))
    return f"{cites}VERSION = {version}\n\n\n{''.join(steps)}"


def _adr(number: int, named: list[str]) -> str:
    scope = f'---\ngoverns: ["{named[0].rpartition("/")[0]}/**"]\n---\n' * (number % 10 == 0)
    paths = "".join(f"- Work of this kind is done in `{path}`.\n" for path in named)
    return (
        f"{scope}# {number}. Choice {number}\n\nDate: 2026-03-02\n\n## Status\n\nAccepted\n\n## Context\n\n"
        f"It builds on ADR-{max(number - 1, 1):04}, and calls `vendor/client` and `job.run`.\n\n"
        f"## Decision\n\nWe keep one way of doing it.\n\n{paths}"
    )


def _put(path: str, text: str) -> str:
    return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def _history() -> Iterator[str]:
    """For `git fast-import`. Each commit adds and edits files, and one in ten also moves one and removes one."""
    chance = random.Random(0)
    present: list[tuple[str, int]] = []
    made = written = 0
    for commit in range(1, COMMITS + 1):
        yield f"commit refs/heads/main\ncommitter B <b@example.invalid> {1_700_000_000 + commit} +0000\ndata 1\nc\n"
        if commit % 10 == 0:
            yield f"D {present.pop(chance.randrange(len(present)))[0]}\n"
            path, number = present.pop(chance.randrange(len(present)))
            present.append((path.replace("/part_", "/moved_part_", 1) + "i", number))
            yield f"R {path} {present[-1][0]}\n"
        elif present:
            path, number = chance.choice(present)
            yield _put(path, _source(number, commit))
        while len(present) < FILES * commit // COMMITS:
            present.append((f"packages/p{made // 1000}/src/m{made // 25 % 40}/part_{made}.py", made))
            yield _put(present[-1][0], _source(made, 0))
            made += 1
        if written < ADRS * commit // COMMITS:
            written += 1
            named = [path for path, _ in chance.sample(present, 3)]
            yield _put(f"docs/adr/{written:04}-choice-{written}.md", _adr(written, named))


def generate(folder: Path) -> Path:
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as importer:
        importer.stdin.writelines(part.encode() for part in _history())
    git(folder, "reset", "-q", "--hard")
    git(folder, "config", "gc.auto", "0")
    return folder


def measure(table: Table, work: Path, rounds: int) -> None:
    folder = work / "references"
    if not folder.exists():
        generate(folder)
    edited = min(folder.glob("packages/p0/src/m0/*.py"))
    cache = Path(os.environ["MAGI_LINT_CACHE_DIR"])

    def next_commit() -> None:
        """Each run meets a new HEAD and a new blob, as a hook does."""
        git(folder, "commit", "-q", "--allow-empty", "-m", "work")
        append(edited, "# More, by ADR-0002.\n", stage_in=folder)

    def forget() -> None:
        shutil.rmtree(cache, ignore_errors=True)

    without = [*HOOK, "--ignore", "ref"]
    why = [MAGI_LINT, "why", str(edited)]
    jobs = {"with": Job(folder, HOOK, next_commit), "without": Job(folder, without, next_commit)}
    warm = side_by_side(jobs | {"why": Job(folder, why), "grep": Job(folder, GREP)}, rounds)
    jobs = {"with": Job(folder, HOOK, forget), "without": Job(folder, without, forget), "log": Job(folder, LOG)}
    cold = side_by_side(jobs, rounds)

    allowed = 1.5 * warm["without"] + warm["grep"]
    table.row("50,000 files: a commit's run", warm["with"], "1.5 runs without `ref/`, and `git grep`", allowed, 1)
    added, searches = cold["with"] - cold["without"], warm["grep"] + cold["log"]
    table.row("50,000 files: what `ref/` adds to a cold run", added, "`git grep` and `git log`", searches, 2)
    table.row("50,000 files: `why` on one file", warm["why"], "a commit's run", warm["with"], 1)
    megabytes = once(Job(folder, HOOK, forget)).megabytes
    table.line("50,000 files, cold: peak memory of the largest process", f"{megabytes:.0f} MB", "", "", 300, megabytes)

"""One phase of 5,000 plans against one of 500, with folders, globs, summaries and a roadmap."""

from pathlib import Path

from timing import MAGI_LINT, Job, Table, git, side_by_side

FEW, MANY = 500, 5000
PHASE = ".planning/phases/01-work"
#: Globs with their telling text at the start, at the end and in the middle. Each covers a file that exists.
COVERS = ("src/m{n}/", "src/m{n}/*.py", "src/**/part_{n}.py", "src/**/m{n}/**/*.py", "src/*/*t_{n}.p?")
PLAN = """---
phase: 01-work
wave: {wave}
depends_on: [{depends_on}]
files_modified:
  - "{cover}"
  - tests/test_{n}.py
---

<task type="auto">
  <read_first>docs/guide.md</read_first>
  <files>tests/test_{n}.py, bin/run-{n}</files>
  <action>Write part {n}.</action>
</task>
"""
SUMMARY = "---\nkey-files:\n  created: [src/m{n}/part_{n}.py]\n---\n\nDone.\n"


def phase_of(folder: Path, plans: int) -> Path:
    """Two waves, each of half the plans; a tenth are finished. Nothing conflicts, so every comparison is made."""
    files, ticks, half, finished = {}, [], plans // 2, plans // 10
    for n in range(1, plans + 1):
        wave, depends_on = (1, "") if n <= half else (2, f"01-{n - half:02}")
        cover = COVERS[n % len(COVERS)].format(n=n)
        files[f"{PHASE}/01-{n:02}-PLAN.md"] = PLAN.format(n=n, wave=wave, depends_on=depends_on, cover=cover)
        files[f"src/m{n}/part_{n}.py"] = ""
        if n <= finished:
            files[f"{PHASE}/01-{n:02}-SUMMARY.md"] = SUMMARY.format(n=n)
        ticks.append(f"- [{'x' if n <= finished else ' '}] 01-{n:02}-PLAN.md — Part {n}\n")
    progress = f"| Phase | Plans Complete |\n|---|---|\n| 1. Work | {finished}/{plans} |\n"
    files[".planning/ROADMAP.md"] = f"### Phase 1: Work\n\n{''.join(ticks)}\n{progress}"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "plans"]):
        git(folder, *arguments)
    return folder


def measure(table: Table, work: Path, rounds: int) -> None:
    folders = {"few": phase_of(work / "few-plans", FEW), "many": phase_of(work / "many-plans", MANY)}
    for run, flags in (("cold", ["--no-cache"]), ("a commit's run", ["--hook", "--staged"])):
        jobs = {name: Job(folder, [MAGI_LINT, "check", "--strict", *flags]) for name, folder in folders.items()}
        seconds = side_by_side(jobs, min(rounds, 2))  # a cold run on them all takes seconds
        table.row(f"{MANY:,} plans in one phase, {run}", seconds["many"], f"{FEW} plans", seconds["few"], MANY / FEW)

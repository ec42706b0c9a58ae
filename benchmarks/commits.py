"""What a commit and a cold run cost: on real records where they are at hand, and on generated ones."""

import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

from generate import generate_typed_adrs
from timing import (
    HOOK,
    MAGI_LINT,
    RECORDS_IN_A_MEGABYTE,
    Job,
    Table,
    append,
    commit_all,
    git,
    repository,
    side_by_side,
)

import magi_lint
from magi_lint.base.validation import schema_folder

PRE_COMMIT = str(Path(sys.executable).parent / "pre-commit")
#: Records from public repositories, which are not this project's to ship.
CORPUS = Path(__file__).parent.parent.parent / "shared" / "corpus"
REAL_SETS = ("magi", "adr-bold-labels", "adr-nygard")
BARE_PARSE = """
import pathlib, markdown_it
parser = markdown_it.MarkdownIt("commonmark").enable("table")
for path in pathlib.Path().rglob("*.md"):
    parser.parse(path.read_text(encoding="utf-8"))
"""


def stage_only(folder: Path, path: Path) -> None:
    git(folder, "commit", "-qam", "earlier edits", "--allow-empty", "--no-verify")
    append(path, "\nOne more line.\n", stage_in=folder)


def after_editing(folder: Path, glob: str, *, may_fail: bool = False) -> Job:
    path = max(folder.glob(glob))
    return Job(folder, HOOK, lambda: stage_only(folder, path), may_fail)


def cold(folder: Path) -> Job:
    return Job(folder, HOOK, lambda: shutil.rmtree(os.environ["MAGI_LINT_CACHE_DIR"], ignore_errors=True))


def adopt(folder: Path) -> Path:
    """Commits a baseline of the folder's old faults, so that a commit passes as it would after `init`."""
    subprocess.run([MAGI_LINT, "baseline"], cwd=folder, check=False, capture_output=True)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "baseline", "--allow-empty")
    return folder


def after_another_install(folder: Path, site: Path) -> Job:
    package = site / "magi_lint"
    shutil.copytree(Path(magi_lint.__file__).parent, package, copy_function=shutil.copy)
    shutil.copytree(schema_folder(), package / "schemas", dirs_exist_ok=True)
    compileall.compile_dir(package, quiet=1)

    def prepare() -> None:
        subprocess.run(HOOK, cwd=folder, env=os.environ | {"PYTHONPATH": str(site)}, check=True, capture_output=True)
        stage_only(folder, folder / "main.py")

    return Job(folder, HOOK, prepare)


def commit_rows(table: Table, label: str, folder: Path, more: dict[str, tuple[Job, float | None]], rounds: int) -> None:
    rows = {
        "a commit that changes no record": (after_editing(folder, "main.py"), 0.9),
        "a commit that edits one log": (after_editing(folder, "docs/artifacts/*-magi-*.md"), 2.3),
        "a commit that edits one ADR": (after_editing(folder, "docs/adr/0*.md"), 2.3),
        **more,
    }
    jobs = {name: job for name, (job, _) in rows.items()} | {"idle": Job(folder, [PRE_COMMIT, "run"])}
    times = side_by_side(jobs, 6 * rounds)
    for name, (_, most) in rows.items():
        table.row(f"{label}: {name}", times[name], "`pre-commit run`, idle hook", times["idle"], most)


def cold_row(table: Table, label: str, folder: Path, rounds: int) -> None:
    times = side_by_side({"cold": cold(folder), "parse": Job(folder, [sys.executable, "-c", BARE_PARSE])}, 3 * rounds)
    table.row(f"{label}: a cold run", times["cold"], "markdown-it-py's bare parse", times["parse"], 1.5)


def real_records(table: Table, work: Path, rounds: int) -> None:
    if not CORPUS.is_dir():
        table.not_measured("Real records", "there is no ../shared/corpus")
        return
    for name in REAL_SETS:
        for part in filter(Path.is_dir, (CORPUS / name).iterdir()):
            shutil.copytree(part, work / "real" / part.name, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for path in (work / "real").rglob("*/"):
        path.chmod(0o755)
    faulty = commit_all(Path(shutil.copytree(work / "real", work / "faulty")))
    folder = adopt(commit_all(work / "real"))
    unadopted = after_editing(faulty, "main.py", may_fail=True)
    commit_rows(
        table, "Real", folder, {"no record changed, no baseline, old errors printed": (unadopted, None)}, rounds
    )
    jobs = {"other": after_another_install(folder, work / "site"), "same": after_editing(folder, "main.py")}
    times = side_by_side(jobs, 3 * rounds)
    table.row("Real: a commit after another install ran", times["other"], "a cached commit", times["same"], 1.2)
    cold_row(table, "Real", folder, rounds)


def generated_records(table: Table, work: Path, rounds: int) -> None:
    small, tenfold = (repository(work / f"x{times}", RECORDS_IN_A_MEGABYTE * times) for times in (1, 10))
    more: dict[str, tuple[Job, float | None]] = {
        "a commit to a file that cites an ADR": (after_editing(small, "queue.py"), None),
        "a commit that edits one plan": (after_editing(small, ".planning/phases/*/*-PLAN.md"), 2.3),
    }
    commit_rows(table, "Generated", small, more, rounds)
    cold_row(table, "Generated", small, rounds)
    times = side_by_side({"small": cold(small), "tenfold": cold(tenfold)}, 1 + rounds // 3)
    table.row("Generated: ten times the records, cold", times["tenfold"], "a tenth of them", times["small"], 10)


def against_adrkit(table: Table, work: Path, rounds: int) -> None:
    """On a clone of the repository that ADRKIT_REPOSITORY names, and else on generated ADRs in adrkit's form."""
    if not shutil.which("adr"):
        table.not_measured("Against adrkit", "adrkit is not installed")
        return
    folder = work / "adrkit"
    if source := os.environ.get("ADRKIT_REPOSITORY"):
        git(work, "clone", "-q", "--shared", os.path.abspath(source), str(folder))
    else:
        generate_typed_adrs(folder, RECORDS_IN_A_MEGABYTE)
        commit_all(folder)
    # A run that found fault with the records might have stopped early.
    subprocess.run(["adr", "lint"], cwd=folder, check=True, capture_output=True)
    check = Job(folder, [MAGI_LINT, "check"], may_fail=True)
    times = side_by_side({"check": check, "adrkit": Job(folder, ["adr", "lint"])}, 2 * rounds)
    label = "adrkit's repository" if source else "Generated ADRs"
    table.row(f"{label}: `check`, cached", times["check"], "adrkit's `adr lint`", times["adrkit"], 0.8)

"""What `list`, `search` and `why` cost with 2,000 ADRs, and that no commit pays for the search index."""

import os
import random
from itertools import accumulate, product
from pathlib import Path

from timing import MAGI_LINT, Job, Table, append, commit_all, git, side_by_side

ADRS = 2000
#: Words as often as in prose: the n-th commonest is 1/n as common as the first.
WORDS = ["".join(parts) for parts in product(("ba", "ke", "li", "mo", "nu", "ra", "si", "to", "vu", "de"), repeat=4)]
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def _words(chance: random.Random, number: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=number))


def _adr(chance: random.Random, number: int) -> str:
    def paragraphs(count: int) -> str:
        return "".join(f"{_words(chance, 40).capitalize()}.\n\n" for _ in range(count))

    options = "".join(f"- Option {letter}: {_words(chance, 3)}\n" for letter in "ABC")
    return (
        f"# {number}. {_words(chance, 5).capitalize()}\n\nDate: 2026-03-02\n\n## Status\n\nAccepted\n\n"
        f"## Context\n\n{paragraphs(4)}## Considered Options\n\n{options}\n"
        f"## Decision\n\nOption B is adopted. All of it must go through `Worker{number}`.\n\n{paragraphs(2)}"
        f"## Consequences\n\n{paragraphs(3)}"
    )


def generate(folder: Path) -> Path:
    chance = random.Random(0)
    (folder / "docs/adr").mkdir(parents=True)
    for number in range(1, ADRS + 1):
        (folder / f"docs/adr/{number:04}-choice.md").write_text(_adr(chance, number))
    steps = "".join(f"    # {_words(chance, 10)}\n" for _ in range(100))
    (folder / "worker.py").write_text(f"class Worker7:\n{steps}    pass\n")
    return commit_all(folder)


def measure(table: Table, work: Path, rounds: int) -> None:
    folder = work / "finding"
    if not folder.exists():
        generate(folder)

    def next_commit() -> None:
        git(folder, "commit", "-q", "--allow-empty", "-m", "work")
        append(folder / "main.py", "print()\n", stage_in=folder)

    def drop_index() -> None:
        next_commit()
        for index in Path(os.environ["MAGI_LINT_CACHE_DIR"]).glob("*.search*"):
            index.unlink()

    hook, search = [MAGI_LINT, "check", "--hook"], [MAGI_LINT, "search", WORDS[20], WORDS[200], WORDS[2000]]
    jobs = {
        "commit": Job(folder, hook, next_commit),
        "search": Job(folder, search),
        # It has one tie, by a symbol, so it searches for related decisions too.
        "why": Job(folder, [MAGI_LINT, "why", "worker.py"]),
        "list": Job(folder, [MAGI_LINT, "list"]),
    }
    warm = side_by_side(jobs, 4 * rounds)
    jobs = {
        "with": Job(folder, hook, next_commit),
        "without": Job(folder, hook, drop_index),
        "first": Job(folder, search),
    }
    cold = side_by_side(jobs, min(rounds, 3))

    for command, most in (("search", 1.5), ("why", 1.5), ("list", None)):
        table.row(f"2,000 ADRs: `{command}`, cached", warm[command], "a commit's run", warm["commit"], most)
    table.row("2,000 ADRs: the `search` that builds the index", cold["first"], "a cached one", warm["search"])
    table.row("2,000 ADRs: a commit's run beside the index", cold["with"], "one with no index", cold["without"])

"""What 30 checks cost in a repository of 50,000 source files."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
from timing import HOOK, Job, Table, append, git, once, side_by_side

FILES, FILES_IN_A_PACKAGE = 50_000, 1000
#: The command line of ast-grep, from the package ast-grep-cli. Without it, the cold run is compared with nothing.
AST_GREP = "ast-grep"

#: The hook, after the first call of each library that the checks need. It is what they would cost with no code of ours.
AFTER_LIBRARIES = """
import ast_grep_py, chardet, magi_lint.cli
chardet.detect(b"count = 1")
ast_grep_py.SgRoot("count = 1", "python")
magi_lint.cli.main()
"""

MODULES = ["redis", "celery", "requests", "pickle", "boto3", "moment", "lodash", "axios", "jquery", "request"]
#: Each pattern, with its language and an example.
PATTERNS = [
    ("eval($A)", "python", "eval(text)"),
    ("print($$$)", "python", "print(1)"),
    ("os.system($A)", "python", "os.system(line)"),
    ("datetime.utcnow()", "python", "datetime.utcnow()"),
    ("time.sleep($A)", "python", "time.sleep(1)"),
    ("process.platform", "typescript", "process.platform"),
    ("console.log($$$)", "typescript", "console.log(1)"),
    ("$A as any", "typescript", "value as any"),
    ("document.write($A)", "typescript", "document.write(text)"),
    ("localStorage.setItem($$$)", "typescript", "localStorage.setItem(key, 1)"),
]
SUFFIXES = {"python": "py", "typescript": "ts"}
CHECKS = [
    *({"forbid-import": module} for module in MODULES),
    *(
        {"forbid-code": code, "in": f"**/*.{SUFFIXES[language]}", "example": example}
        for code, language, example in PATTERNS
    ),
    {"forbid-import": "./packages/p1", "in": "packages/p0/**"},
    {"forbid-text": r"SELECT \*"},
    {"forbid-text": "https?://localhost"},
    {"require-text": "SPDX-License-Identifier", "in": "packages/**"},
    {"forbid-dependency": "moment"},
    {"require-dependency": "bull"},
    {"forbid-file": "**/yarn.lock"},
    {"require-file": "package.json"},
    {"require-value": {"at": "compilerOptions.strict", "is": True}, "in": "tsconfig.json"},
    {"tested-by": "packages/p0/m0/part_0.py::step_0"},
]


def _source(number: int) -> tuple[str, str]:
    """One file in ten has, in a comment, words that the checks look for, so that it has to be parsed."""
    remark = "It once used redis, print and console.log." if number % 20 < 2 else "One part of the work."
    if number % 2:
        steps = (
            f"export function step{step}(value: number) {{\n  return value * {number};\n}}\n\n" for step in range(20)
        )
        return "ts", f'// SPDX-License-Identifier: MIT\n// {remark}\nimport {{ join }} from "path";\n\n{"".join(steps)}'
    steps = (f"def step_{step}(value):\n    return value * {step} + {number}\n\n\n" for step in range(20))
    return "py", f"# SPDX-License-Identifier: MIT\n# {remark}\nimport json\nfrom . import base\n\n\n{''.join(steps)}"


def _files() -> Iterator[tuple[str, str]]:
    yield "package.json", '{"dependencies": {"bull": "4"}}'
    yield "tsconfig.json", '{"compilerOptions": {"strict": true}}'
    for number, check in enumerate(CHECKS, 1):
        block = f"\n```yaml\nenforce:\n  - {json.dumps(check)}\n```\n"
        text = f"# {number}. Choice {number}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe keep one way.\n{block}"
        yield f"docs/adr/{number:04}-choice.md", text
    for number in range(FILES):
        suffix, text = _source(number)
        yield f"packages/p{number // FILES_IN_A_PACKAGE}/m{number // 25 % 40}/part_{number}.{suffix}", text


def generate(folder: Path) -> Path:
    if folder.exists():
        return folder
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    head = "commit refs/heads/main\ncommitter B <b@example.invalid> 1700000000 +0000\ndata 1\nc\n"
    files = (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in _files())
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join([head, *files]).encode(), check=True)
    git(folder, "reset", "-q", "--hard")
    git(folder, "config", "gc.auto", "0")
    return folder


def _ast_grep_rules() -> str:
    """The import and code checks. It has no counterpart of the other ten."""
    patterns = [(code, language) for code, language, _ in PATTERNS]
    patterns += [(f"import {module}", "python") for module in MODULES]
    patterns += [(f'import $A from "{module}"', "typescript") for module in MODULES]
    rules = (
        {"id": f"rule-{n}", "language": language, "rule": {"pattern": code}}
        for n, (code, language) in enumerate(patterns)
    )
    return "\n---\n".join(map(json.dumps, rules))


def measure(table: Table, work: Path, rounds: int) -> None:
    folder = generate(work / "enforcement")
    cache = Path(os.environ["MAGI_LINT_CACHE_DIR"])
    shutil.rmtree(cache, ignore_errors=True)
    cold = once(Job(folder, HOOK))
    if shutil.which(AST_GREP):
        scan = once(Job(folder, [AST_GREP, "scan", "--inline-rules", _ast_grep_rules()]))
        table.row("30 checks, 50,000 files: cold", cold.seconds, "`ast-grep scan`", scan.seconds, 2)
    else:
        click.echo("ast-grep is not on PATH, so the cold run has no ratio: pip install ast-grep-cli", err=True)
    memory = cold.megabytes
    table.line("30 checks, cold: peak memory of the largest process", f"{memory:.0f} MB", "", "", 400, memory)

    def next_commit(cache_folder: Path) -> None:
        """Each run meets a new HEAD and five new blobs, as a hook does."""
        os.environ["MAGI_LINT_CACHE_DIR"] = str(cache_folder)
        git(folder, "commit", "-q", "--allow-empty", "-m", "work")
        for path in sorted(folder.glob("packages/p0/m0/*"))[:5]:
            append(path, "count = 1\n")
        git(folder, "add", "packages/p0/m0")

    ignoring, without_checks = [*HOOK, "--ignore", "enforce"], partial(next_commit, work / "cache-without-checks")
    jobs = {
        "without": Job(folder, ignoring, without_checks),
        "libraries": Job(folder, [sys.executable, "-c", AFTER_LIBRARIES, *ignoring[1:]], without_checks),
        "with": Job(folder, HOOK, partial(next_commit, cache)),
    }
    warm = side_by_side(jobs, 6 * rounds)
    against = ("the same with no checks", warm["without"])
    table.row("30 checks, 50,000 files: a commit of five", warm["with"], *against, 1.3)
    table.row("The same with no checks, and one call each of chardet and ast-grep", warm["libraries"], *against)

"""pre-commit and prek, as programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.repository.git import Git

#: Earlier ones know the stages by other names.
_OLDEST_PRE_COMMIT = (3, 2)
_OLDEST_PYTHON = (3, 11)
_PYTHON_SCRIPT = re.compile(rb"#!(?:\S*/env )?(\S*python[\d.]*)\s")
_LONGEST_SHEBANG = 512


def _run(*command: str, folder: str | None = None) -> tuple[int, str]:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace").strip()


def _version(program: str) -> tuple[int, ...]:
    """Empty if the program is missing or broken."""
    try:
        status, output = _run(program, "--version")
    except OSError:
        return ()
    found = re.search(r"(\d+)\.(\d+)", output)
    return tuple(map(int, found.groups())) if found and not status else ()


def is_usable(framework: str) -> bool:
    version = _version(framework)
    return version >= _OLDEST_PRE_COMMIT if framework == "pre-commit" else bool(version)


def can_build_us(framework: str) -> bool:
    """pre-commit builds a hook's environment with its own Python. Where that cannot be told, the answer is yes."""
    with open(shutil.which(framework) or os.devnull, "rb") as file:
        script = _PYTHON_SCRIPT.match(file.readline(_LONGEST_SHEBANG))
    return script is None or _version(os.fsdecode(script[1])) >= _OLDEST_PYTHON


def install(git: Git, framework: str, events: Iterable[str]) -> None:
    """A branch from before the config was added must still take commits."""
    command = [framework, "install", "--allow-missing-config", *(f"--hook-type={event}" for event in events)]
    status, output = _run(*command, folder=git.top)
    if status:
        raise UsageError(say("`{command}` failed: {output}", command=" ".join(command), output=output))

"""What was read from each file, keyed by its content. Whatever goes wrong here costs time and nothing else."""

import os
from contextlib import suppress

from magi_lint.base.errors import UsageError
from magi_lint.base.memo import digest
from magi_lint.base.validation import schema_folder
from magi_lint.base.version import __version__
from magi_lint.repository.writing import write_atomically

#: Entries that a run did not use are kept up to this many, for the other branch or the other language.
_SPARE_ENTRIES = 2000


def cache_folder() -> str:
    variable = "LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME"
    standard = os.path.join(os.environ.get(variable) or os.path.expanduser("~/.cache"), "magi-lint")
    return os.path.realpath(os.environ.get("MAGI_LINT_CACHE_DIR") or standard)


def _build() -> str:
    """The version alone would not do: two installs from git can share one and differ in code."""

    facts = [__version__]
    folders = [os.path.dirname(os.path.dirname(__file__)), schema_folder()]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.is_file():
                status = entry.stat()
                facts.append(f"{entry.path} {status.st_size} {status.st_mtime_ns}")
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return digest(*sorted(facts))


class Cache:
    """One file for each root: a checksum, then a line of key and JSON for each entry."""

    def __init__(self, root: str | None, work_tree: str = "") -> None:
        """With no root it holds nothing. Nor does it from inside the work tree, where a commit could forge it."""
        folder = cache_folder()
        usable = root is not None and not os.path.join(folder, "").startswith(os.path.join(work_tree or root, ""))
        self.path = os.path.join(folder, digest(root)) if root and usable else None
        self._build = _build() if self.path else ""
        self._stored = self._load()
        self._used: dict[str, str] = {}
        self._changed = False

    def _load(self) -> dict[str, str]:
        if self.path and os.path.isfile(self.path):
            with suppress(OSError), open(self.path, "rb") as file:
                checksum, body = file.readline().strip(), file.read()
                if checksum == digest(self._build, body).encode():
                    return {line[:32]: line[32:] for line in body.decode("ascii").split("\n")}
        return {}

    def get(self, key: str) -> str | None:
        if key in self._stored:
            self._used[key] = self._stored.pop(key)
        return self._used.get(key)

    def put(self, key: str, value: str) -> None:
        if self.path:
            self._used[key] = value
            self._changed = True

    def save(self) -> None:
        if self.path and self._changed:
            entries = [*self._used.items(), *list(self._stored.items())[:_SPARE_ENTRIES]]
            body = "\n".join(key + value for key, value in entries).encode("ascii")
            with suppress(OSError, UsageError):
                os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
                if not os.path.exists(self.path) or os.path.isfile(self.path):
                    write_atomically(self.path, digest(self._build, body).encode() + b"\n" + body, durable=False)

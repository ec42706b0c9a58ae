"""Why git ignores a file, and the lines that make it stop."""

import os
import posixpath
import re
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.paths import is_under, leaves_root
from magi_lint.repository.git import Git, split_fields

_IGNORE_FILE = ".gitignore"
_GLOB_SYNTAX = re.compile(r"[\\*?\[]| $")


class Addition(NamedTuple):
    """Lines for the end of a `.gitignore`, which may not exist yet. Its path is relative to the project root."""

    path: str
    lines: tuple[str, ...]


class Ignoring(NamedTuple):
    #: The file that holds the pattern: relative to the project root, or absolute.
    source: str
    line: int
    pattern: str
    #: They bring this one file back, and leave its neighbours ignored.
    additions: tuple[Addition, ...]

    @property
    def cause(self) -> str:
        return say("`{pattern}` at {source}:{line}", pattern=self.pattern, source=self.source, line=self.line)

    @property
    def remedy(self) -> str:
        return say(", ").join(
            say(
                "add {lines} to the end of {path}",
                lines=say(", ").join(f"`{line}`" for line in addition.lines),
                path=addition.path,
            )
            for addition in self.additions
        )


class _Match(NamedTuple):
    source: str
    line: str
    pattern: str


def why_ignored(git: Git, path: str) -> Ignoring | None:
    """None if git tracks the file, or would. Neither it nor its folder need exist."""
    if leaves_root(path):
        return None
    file = git.prefix + path
    parts = file.split("/")
    folders = ["/".join(parts[:end]) for end in range(1, len(parts))]
    matches = _matches(git, [file])
    if file not in matches:
        return None
    matches |= _matches(git, [name for folder in folders for name in (folder, folder + "/")], "--no-index")
    # Git never looks into an ignored folder, so each one from the outermost down must be opened.
    first = next((place for place, folder in enumerate(folders) if _is_shut(git, folder, matches)), len(folders))
    shut, match = folders[first:], matches[file]
    home = _home(git, match.source, [*shut, file][0])
    homes = [home, *(folder for folder in folders if shut and len(folder) > len(home) and _has_rules(git, folder))]
    additions = (
        Addition(_from_root(git, posixpath.join(folder, _IGNORE_FILE)), _lines(folder, shut, file)) for folder in homes
    )
    return Ignoring(_from_root(git, match.source), int(match.line), match.pattern, tuple(additions))


def _matches(git: Git, paths: list[str], *options: str) -> dict[str, _Match]:
    feed = b"".join(os.fsencode("./" + path) + b"\0" for path in paths)
    # 128 is git's answer for a path behind a symbolic link or inside a submodule.
    output = git.run("check-ignore", "--verbose", "-z", "--stdin", *options, feed=feed, allowed=(0, 1, 128))
    fields = iter(split_fields(output))
    return {
        path.removeprefix("./"): _Match(source, line, pattern)
        for source, line, pattern, path in zip(fields, fields, fields, fields, strict=True)
        if not pattern.startswith("!")
    }


def _is_shut(git: Git, folder: str, matches: dict[str, _Match]) -> bool:
    if os.path.isdir(os.path.join(git.top, folder)):
        return folder in matches
    # Only a final slash tells git that an absent name is a folder, but then `folder/*` matches it too.
    match = matches.get(folder + "/")
    return match is not None and (match.pattern.endswith("/") or match == matches.get(folder))


def _home(git: Git, source: str, ignored: str) -> str:
    """The folder whose `.gitignore` outranks the pattern. Any of them outranks info/exclude and the global file."""
    folder, name = posixpath.split(source)
    if name == _IGNORE_FILE and (not folder or is_under(ignored, folder)):
        return folder
    return git.prefix.rstrip("/") if ignored.startswith(git.prefix) else ""


def _has_rules(git: Git, folder: str) -> bool:
    return os.path.isfile(os.path.join(git.top, folder, _IGNORE_FILE))


def _lines(home: str, shut: list[str], file: str) -> tuple[str, ...]:
    def pattern(path: str) -> str:
        inner = _GLOB_SYNTAX.sub(r"\\\g<0>", path[len(home) :].lstrip("/"))
        return inner if "/" in inner else "/" + inner

    below = [pattern(folder) for folder in shut if len(folder) > len(home)]
    return (*(line for folder in below for line in (f"!{folder}/", f"{folder}/*")), "!" + pattern(file))


def _from_root(git: Git, path: str) -> str:
    return path if os.path.isabs(path) else posixpath.relpath("/" + path, "/" + git.prefix)

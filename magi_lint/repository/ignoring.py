"""Why git ignores a file, and the lines that make it stop."""

import os
import posixpath
import re
from itertools import dropwhile
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.paths import is_under, leaves_root
from magi_lint.repository.git import Git, join_fields, split_fields

_IGNORE_FILE = ".gitignore"
_GLOB_SYNTAX = re.compile(r"[\\*?\[]| $")


class Addition(NamedTuple):
    """Lines for the end of a `.gitignore`, which may not exist yet. Its path is relative to the project root."""

    path: str
    lines: tuple[str, ...]


class IgnoreRule(NamedTuple):
    """The pattern that makes git ignore a file, and how to override it."""

    #: The file that holds the pattern: relative to the project root, or absolute.
    source: str
    line: int
    pattern: str
    #: They un-ignore this one file, and leave its neighbours ignored.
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


def why_ignored(git: Git, path: str) -> IgnoreRule | None:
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
    # Git never looks into an ignored folder, so each one from the outermost down must be un-ignored.
    ignored = list(dropwhile(lambda folder: not _is_ignored(git, folder, matches), folders))
    match = matches[file]
    outermost = _overriding_folder(git, match.source, [*ignored, file][0])
    deeper = [folder for folder in folders if ignored and len(folder) > len(outermost) and _has_gitignore(git, folder)]
    additions = (
        Addition(_from_root(git, posixpath.join(folder, _IGNORE_FILE)), _unignoring_lines(folder, ignored, file))
        for folder in (outermost, *deeper)
    )
    return IgnoreRule(_from_root(git, match.source), int(match.line), match.pattern, tuple(additions))


def _matches(git: Git, paths: list[str], *options: str) -> dict[str, _Match]:
    feed = join_fields("./" + path for path in paths)
    # 128 is git's answer for a path behind a symbolic link or inside a submodule.
    output = git.run("check-ignore", "--verbose", "-z", "--stdin", *options, feed=feed, allowed=(0, 1, 128))
    fields = iter(split_fields(output))
    return {
        path.removeprefix("./"): _Match(source, line, pattern)
        for source, line, pattern, path in zip(fields, fields, fields, fields, strict=True)
        if not pattern.startswith("!")
    }


def _is_ignored(git: Git, folder: str, matches: dict[str, _Match]) -> bool:
    if os.path.isdir(os.path.join(git.top, folder)):
        return folder in matches
    # Only a final slash tells git that an absent name is a folder, but then `folder/*` matches it too.
    match = matches.get(folder + "/")
    return match is not None and (match.pattern.endswith("/") or match == matches.get(folder))


def _overriding_folder(git: Git, source: str, ignored: str) -> str:
    """The folder whose `.gitignore` outranks the pattern. Any of them outranks info/exclude and the global file."""
    folder, name = posixpath.split(source)
    if name == _IGNORE_FILE and (not folder or is_under(ignored, folder)):
        return folder
    return git.prefix.rstrip("/") if ignored.startswith(git.prefix) else ""


def _has_gitignore(git: Git, folder: str) -> bool:
    return os.path.isfile(os.path.join(git.top, folder, _IGNORE_FILE))


def _unignoring_lines(base: str, ignored_folders: list[str], file: str) -> tuple[str, ...]:
    def pattern(path: str) -> str:
        inner = _GLOB_SYNTAX.sub(r"\\\g<0>", path[len(base) :].lstrip("/"))
        return inner if "/" in inner else "/" + inner

    below = [pattern(folder) for folder in ignored_folders if len(folder) > len(base)]
    return (*(line for folder in below for line in (f"!{folder}/", f"{folder}/*")), "!" + pattern(file))


def _from_root(git: Git, path: str) -> str:
    return path if os.path.isabs(path) else posixpath.relpath("/" + path, "/" + git.prefix)

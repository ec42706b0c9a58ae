"""Which files under a root are the project's own."""

import re
from collections.abc import Sequence
from fnmatch import translate
from glob import escape

from magi_lint.base.paths import is_foreign, is_under, path_key

_SHOWCASES = frozenset({"example", "examples", "sample", "samples", "template", "templates"})


class Territory:
    def __init__(self, exclude: Sequence[str], self_configured: Sequence[str]) -> None:
        #: The folders that have a config file of their own.
        self.self_configured = tuple(self_configured)
        forms = {form for glob in exclude for form in (glob, glob.removeprefix("**/"), glob.replace("/**/", "/"))}
        # A glob names a path or a folder above it, as a pattern or to the letter. `*` crosses folders.
        globs = (glob + end for form in forms for glob in (form, escape(form)) for end in ("", "/*"))
        self._excluded = re.compile("" if "." in forms else "|".join(map(translate, globs))) if forms else None

    def excludes(self, path: str) -> bool:
        return self._excluded is not None and self._excluded.match(path_key(path)) is not None

    def includes(self, path: str) -> bool:
        return not (self.excludes(path) or any(is_under(path, folder) for folder in self.self_configured))


def may_be_a_project(folder: str) -> bool:
    """Whether records in the standard layout below this folder are real ones, and no samples."""
    return _SHOWCASES.isdisjoint(folder.split("/")) and not is_foreign(folder)

"""Which record a path in some file names."""

import posixpath
from urllib.parse import unquote

from magi_lint.base.paths import is_markup, leaves_root, path_key
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.across import vocabulary as words
from magi_lint.kinds.across.directory import Directory, Places, ancestors
from magi_lint.kinds.across.files import Files
from magi_lint.kinds.adr.names import stem

_FILE_IN_ADDRESS = rf"(?i)/(?:-/)?(?:blob/|tree/|raw/|src/(?:branch/)?|refs/heads/)?(?:{words.MAIN_BRANCHES})/(.+)"


class Targets:
    def __init__(self, project: Project, records: Directory) -> None:
        self._project = project
        self._places = project.derive(Places)
        self._records = records
        self._known: dict[tuple[str, str], str | None] = {}

    def of(self, written: str, source: str) -> str | None:
        """From the root, be the record there or not. None when it names no record."""
        if (key := (source.rpartition("/")[0], written)) not in self._known:
            self._known[key] = self._find(written, source)
        return self._known[key]

    def _readings(self, written: str, source: str) -> list[str]:
        """The paths from the root that it may mean, the likeliest first."""
        written = unquote(written) if "%" in written else written
        if written.startswith("//"):
            # An address of a tag or a commit is of the past, and stays good.
            git, found = self._project.tree.git, pattern(_FILE_IN_ADDRESS).search(written)
            return [found[1].removeprefix(git.prefix)] if git and found else []
        folders = list(ancestors(source))
        if written.startswith("../"):
            folders = folders[:1]
        elif written.startswith("/"):
            folders.reverse()
        elif "/" in written and not written.startswith("./"):
            folders.insert(1, "")
        joined = [posixpath.normpath(posixpath.join(folder, written.lstrip("/"))) for folder in folders]
        # A project in a folder of its repository is also cited from the repository's top.
        if (git := self._project.tree.git) and git.prefix and written.lstrip("/").startswith(git.prefix):
            joined.append(posixpath.normpath(written.lstrip("/").removeprefix(git.prefix)))
        return [path for path in dict.fromkeys(joined) if not leaves_root(path)]

    def _find(self, written: str, source: str) -> str | None:
        readings = self._readings(written, source)
        name = posixpath.basename(readings[0]) if readings else ""
        # A site generator serves a record without its suffix, or as HTML.
        is_served = not is_markup(name)
        namesakes = self._records.with_stem(name.removesuffix(".html") if is_served else stem(name))
        namesakes = [path for path in namesakes if is_served or path_key(path).endswith(path_key(name))]
        for reading in readings:
            folder = path_key(reading.rpartition("/")[0])
            if found := [path for path in namesakes if path_key(path.rpartition("/")[0]) == folder]:
                return found[0]
            if namesakes and self._project.tree.exists(reading):
                return None
        tail = path_key("/" + posixpath.dirname(written.lstrip("/")) + "/").replace("//", "/")
        fitting = [path for path in namesakes if path_key(f"/{path}").rpartition("/")[0].endswith(tail[:-1])]
        # Every phase has a plan of the same name, sooner or later.
        if len(fitting) == 1 and (tail != "/" or self._places.kind_of(fitting[0]) != "plan"):
            return fitting[0]
        if is_served:
            return None
        dead = [path for path in readings if self._places.kind_of(path)]
        if "/" not in written:
            # A bare name can only be missed among neighbours that are named as it is.
            dead = [path for path in dead if path == readings[0] and self._places.is_named_alike(path)]
            dead = [] if dead and self._project.derive(Files).ending_in(name) else dead
        if not dead or any(map(self._project.tree.exists, readings)):
            return None
        return min(dead, key=lambda path: (path.rpartition("/")[0] not in self._project.tree.folders, len(path)))

"""Looking a record up by its number or its path, among a given set of records."""

import posixpath
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from magi_lint.base.ordering import invert
from magi_lint.base.paths import (
    is_foreign,
    is_markdown,
    is_markup,
    is_under,
    leaves_root,
    path_key,
    percent_decoded,
)
from magi_lint.base.pattern import pattern
from magi_lint.code.files import FileIndex, ancestors
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.debate.kind import OWN_FOLDER
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS
from magi_lint.kinds.magi import model as logs
from magi_lint.kinds.plans import layout

#: ADRs under one of these folders belong to the package above it.
_DOCUMENT_FOLDERS = frozenset({"doc", "docs", "documentation", "architecture", ".archgate"})
_FILE_IN_ADDRESS = pattern(
    r"(?i)/(?:-/)?(?:blob/|tree/|raw/|src/(?:branch/)?|refs/heads/)?(?:main|master|trunk|develop|head)/(.+)"
)


class Id(NamedTuple):
    #: A series' key; empty for `ADR`.
    prefix: str
    number: int
    variant: str = ""


class RecordFolders:
    """Where records lie, and what they are called there."""

    def __init__(self, project: Project) -> None:
        collection, folders = project.derive(AdrCollection), project.config.folders
        self.records = list(dict.fromkeys((*collection.named, *project.records, *project.unreadable)))
        self.folders = {path.rpartition("/")[0] for path in self.records}
        self.adr_folders = {path.rpartition("/")[0] for path in collection.named} | set(folders.get("adr", ()))
        self.log_folders = folders.get("magi", LOG_FOLDERS)
        self.debate_folders = [it for it in folders.get("debate", [OWN_FOLDER]) if it not in self.log_folders]
        self.plan_folders = folders.get("plan", layout.FOLDERS)
        self._is_inherited = project.is_inherited
        self.original = collection.original
        #: The folders whose ADRs have no id in their names.
        self.unnumbered = {
            folder for folder, adrs in collection.by_folder.items() if not any(names.name_of(it.path) for it in adrs)
        }

    def kind_of(self, path: str) -> str | None:
        """The kind of record that a file of this path would be, by its name and folder alone."""
        folder, _, name = path.rpartition("/")
        if logs.date_in_name(path):
            return "magi" if any(is_under(path, home) for home in self.log_folders) else None
        if any(is_under(path, home) for home in self.plan_folders):
            return "plan" if layout.is_run_by_gsd(path) else None
        if any(is_under(path, home) for home in self.debate_folders):
            return "debate" if is_markdown(name) and name.lower() not in names.INDEX_NAMES else None
        if leaves_root(path):
            return None
        if names.name_of(path) is None:
            return "adr" if folder in self.unnumbered and names.may_be_record(path) else None
        looks_like_adr = names.has_loose_name(path) or not names.FOLDER_NAMES.isdisjoint(folder.lower().split("/"))
        return "adr" if folder in self.adr_folders or (looks_like_adr and not is_foreign(folder)) else None

    def adr_folder_of(self, path: str) -> str:
        """The ADR folder that a record belongs to, even if it lies in a subfolder such as `archive/`."""
        return next(filter(self.is_adr_folder, [*ancestors(path)][-2::-1]), posixpath.dirname(path))

    def is_adr_folder(self, folder: str) -> bool:
        return folder in self.adr_folders or folder.rpartition("/")[2].lower() in names.FOLDER_NAMES

    def nearness(self, record: str, source: str) -> tuple[int, int]:
        """A sort key: greatest for the ADR of the innermost package around `source`, and least for an inherited one."""
        home = self.adr_folder_of(record)
        parts = home.split("/")
        served = parts[: next((n for n, part in enumerate(parts) if part.lower() in _DOCUMENT_FOLDERS), len(parts) - 1)]
        if self._is_inherited(record):
            return -2, 0
        return len(served) if source.split("/")[: len(served)] == served else -1, is_under(source, home)


def id_of(path: str) -> Id | None:
    """The id in an ADR's file name, if it has one. A translation has the id of its original."""
    name = names.name_of(path)
    if name is None or name.number is None:
        return None
    prefix = names.series_key(name.prefix)
    rest = name.series.removeprefix(prefix)
    year, dash, rest = rest.partition("-") if rest[:1].isdigit() else ("", "", rest)
    variant = "" if rest[1:2].isalpha() and rest[0] == "." else rest[0] + rest[1:].partition(".")[0] if rest else ""
    return Id(prefix + year + dash, name.number, variant)


class RecordIndex:
    """A set of records, by id and by name."""

    def __init__(self, folders: RecordFolders, paths: Iterable[str]) -> None:
        self._folders = folders
        self.by_key = {path_key(path): path for path in paths}
        self.ids = {path: it for path in self.by_key.values() if folders.kind_of(path) == "adr" and (it := id_of(path))}
        self.prefixes = {it.prefix for it in self.ids.values()}
        self._by_id: dict[Id, list[str]] = {}
        for path, found in self.ids.items():
            self._by_id.setdefault(found, []).append(path)
        self.by_stem = invert({path: [names.stem(key)] for key, path in self.by_key.items()})

    def holders(self, cited: Id) -> list[str]:
        """Every record with this id. `ADR-7` means `ARCH-007` where no record is called `ADR`."""
        prefixes = [cited.prefix] if cited.prefix or "" in self.prefixes else sorted(self.prefixes)
        # `ADR 12.3` is a clause, unless a record is numbered so.
        for variant in dict.fromkeys((cited.variant, "")):
            if found := [path for it in prefixes for path in self._by_id.get(Id(it, cited.number, variant), ())]:
                return found
        return []

    def nearest(self, cited: Id, source: str) -> list[str]:
        """The records with this id that are nearest to `source`. There are several if the number is used twice."""
        found = self.holders(cited)
        if len(found) > 1:
            nearness = {path: self._folders.nearness(path, source) for path in found}
            found = [path for path in found if nearness[path] == max(nearness.values())]
            originals = [path for path in found if self._folders.original(path) not in {*found} - {path}]
            folder = source.rpartition("/")[0]
            found = [path for path in originals if path.rpartition("/")[0] == folder] or originals
        return found


class PathTargets:
    """Which record a path in some file names."""

    def __init__(self, project: Project, records: RecordIndex) -> None:
        self._project = project
        self._folders = project.derive(RecordFolders)
        self._records = records
        self.of = cache(self._find)

    def _possible_paths(self, written: str, folder: str) -> list[str]:
        """The paths from the root that `written` may mean, the likeliest first."""
        written = percent_decoded(written)
        if written.startswith("//"):
            # A URL of a tag or a commit cannot go stale, so only those of a main branch count.
            git, found = self._project.tree.git, _FILE_IN_ADDRESS.search(written)
            return [found[1].removeprefix(git.prefix)] if git and found else []
        folders = [folder, *ancestors(folder)]
        if written.startswith("../"):
            folders = folders[:1]
        elif written.startswith("/"):
            folders.reverse()
        joined = [posixpath.normpath(posixpath.join(above, written.lstrip("/"))) for above in folders]
        # A project in a folder of its repository is also cited from the repository's top.
        if (git := self._project.tree.git) and git.prefix and written.lstrip("/").startswith(git.prefix):
            joined.append(posixpath.normpath(written.lstrip("/").removeprefix(git.prefix)))
        return [path for path in dict.fromkeys(joined) if not leaves_root(path)]

    def _find(self, written: str, source_folder: str) -> str | None:
        """The path of the record that `written` names, whether or not it exists. None if it names no record."""
        paths = self._possible_paths(written, source_folder)
        name = posixpath.basename(paths[0]) if paths else ""
        # A site generator serves a record without its suffix, or as HTML.
        is_served = not is_markup(name)
        same_name = self._records.by_stem.get(
            path_key(name.removesuffix(".html") if is_served else names.stem(name)), []
        )
        same_name = [path for path in same_name if is_served or path_key(path).endswith(path_key(name))]
        for possible in paths:
            folder = path_key(possible.rpartition("/")[0])
            if found := [path for path in same_name if path_key(path.rpartition("/")[0]) == folder]:
                return found[0]
            if same_name and self._project.tree.exists(possible):
                return None
        tail = path_key("/" + posixpath.dirname(written.lstrip("/")) + "/").replace("//", "/")
        fitting = [path for path in same_name if path_key(f"/{path}").rpartition("/")[0].endswith(tail[:-1])]
        # Every phase has a plan of the same name, sooner or later.
        if len(fitting) == 1 and (tail != "/" or self._folders.kind_of(fitting[0]) != "plan"):
            return fitting[0]
        if is_served:
            return None
        dead = [path for path in paths if self._folders.kind_of(path)]
        if "/" not in written:
            # A bare name is looked for only in the citing file's folder. Plans are listed before they are written.
            dead = [path for path in dead if path == paths[0] and self._folders.kind_of(path) in ("adr", "magi")]
            dead = [] if dead and self._project.derive(FileIndex).ending_in(name) else dead
        if not dead or any(map(self._project.tree.exists, paths)):
            return None
        return min(dead, key=lambda path: (path.rpartition("/")[0] not in self._project.tree.folders, len(path)))

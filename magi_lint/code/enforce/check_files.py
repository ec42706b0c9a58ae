"""The files of checks that lie beside ADRs. Every run looks for them, so this module imports little."""

import posixpath

from magi_lint.code.files import FileIndex
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import CHECK_FILE_SUFFIXES


def check_files_of(adr_path: str) -> list[str]:
    """The names that the file of an ADR's checks may have."""
    return [posixpath.splitext(adr_path)[0] + suffix for suffix in CHECK_FILE_SUFFIXES]


def check_files(project: Project) -> list[str]:
    """The files of checks in the folders of ADRs, whether or not an ADR has their stem."""
    collection, listed = project.derive(AdrCollection), list(project.found["adr"])
    for folder, adrs in collection.by_folder.items():
        if project.is_inherited(adrs[0].path):
            listed += (path for adr in adrs for path in check_files_of(adr.path))
        elif names.has_loose_name(adrs[0].path):
            # Where records lie loose among other files, those are not listed with them.
            inside = project.derive(FileIndex).starting(f"{folder}/".lstrip("/"))
            listed += (
                path for path in inside if path.endswith(CHECK_FILE_SUFFIXES) and posixpath.dirname(path) == folder
            )
    found = (path for path in dict.fromkeys(listed) if path.endswith(CHECK_FILE_SUFFIXES) and project.tree.has(path))
    return [path for path in found if project.includes(path) or project.is_inherited(path)]

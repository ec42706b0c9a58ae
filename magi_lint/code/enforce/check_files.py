"""The files that hold checks, or held them before the change. Every run loads this, so it imports little."""

import posixpath

from magi_lint.base.paths import is_markup
from magi_lint.code.files import FileIndex
from magi_lint.code.references.record_index import RecordFolders
from magi_lint.code.references.stale_citations import newly_retired
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import CHECK_FILE_SUFFIXES


def check_files_of(adr_path: str) -> list[str]:
    """The paths that an ADR's `.enforce.yaml` file may have."""
    return [posixpath.splitext(adr_path)[0] + suffix for suffix in CHECK_FILE_SUFFIXES]


def check_files(project: Project) -> list[str]:
    """The files of checks in the folders of ADRs, whether or not an ADR has their stem."""
    collection, listed = project.derive(AdrCollection), list(project.found["adr"])
    listed += (path for log in {adr.path for adr in collection.logged} for path in check_files_of(log))
    for folder, adrs in collection.by_folder.items():
        if project.is_inherited(adrs[0].path):
            listed += (path for adr in adrs for path in check_files_of(adr.path))
        elif names.has_loose_name(adrs[0].path):
            # Where records lie loose among other files, those are not listed with them.
            inside = project.derive(FileIndex).starting_with(f"{folder}/".lstrip("/"))
            listed += (
                path for path in inside if path.endswith(CHECK_FILE_SUFFIXES) and posixpath.dirname(path) == folder
            )
    found = (path for path in dict.fromkeys(listed) if path.endswith(CHECK_FILE_SUFFIXES) and project.tree.has(path))
    return [path for path in found if project.includes(path) or project.is_inherited(path)]


def has_checks(project: Project) -> bool:
    logged = project.derive(AdrCollection).logged
    return (
        any(it.yaml_blocks for it in project.of(Adr))
        or any(it.yaml_blocks for it in logged)
        or bool(project.derive(check_files))
    )


def former_adrs(project: Project) -> list[tuple[Adr, list[str]]]:
    """The old version of each ADR with checks that the change touches or retires, with its files of checks."""
    change, adrs = project.change, project.derive(AdrCollection).adrs
    if change is None or change.start is None:
        return []
    edited = {
        it.old_path
        for it in change.differences
        if it.status == "D" or (it.status != "A" and it.path in change.authored)
    }
    old_paths = {new: old for old, new in change.renamed.items()}
    touched = {path for path in edited if change.renamed.get(path, path) in adrs or _was_adr(project, path)}
    if files := {path for path in edited if path.endswith(CHECK_FILE_SUFFIXES)}:
        touched.update(it for it in (old_paths.get(it, it) for it in adrs) if not files.isdisjoint(check_files_of(it)))
    if project.derive(has_checks):
        touched.update(old_paths.get(path, path) for path in project.derive(newly_retired))
    found = []
    for path, reading in project.read_before_change("adr", sorted(touched)).items() if touched else ():
        beside = [it for it in check_files_of(path) if it in edited or (project.tree.has(it) and not project.adds(it))]
        if isinstance(reading.record, Adr) and (reading.record.yaml_blocks or beside):
            found.append((reading.record, beside))
    return found


def _was_adr(project: Project, path: str) -> bool:
    """Whether a file that is gone may have been an ADR, by its name or by its folder."""
    if not is_markup(path) or project.tree.has(path) or not project.includes(path):
        return False
    folders = project.derive(RecordFolders)
    return folders.kind_of(path) == "adr" or folders.is_adr_folder(path.rpartition("/")[0])

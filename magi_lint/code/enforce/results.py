"""What the checks of a project's ADRs find, and which of them the change weakens."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_foreign, is_markup
from magi_lint.base.storage import Memo, NoMemo
from magi_lint.code.enforce.check_files import check_files_of
from magi_lint.code.enforce.checks import (
    Checks,
    bind,
    blocks_of,
    lost_values,
    with_default_scope,
)
from magi_lint.code.enforce.model import AdrCheck, Check, Verdict, Violation
from magi_lint.code.references.mentions import is_waived
from magi_lint.code.references.record_index import RecordFolders
from magi_lint.code.references.stale_citations import newly_retired
from magi_lint.core.project import Project
from magi_lint.core.rule import Waiver
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import RETIRED, Adr
from magi_lint.kinds.adr.names import CHECK_FILE_SUFFIXES


class Results(NamedTuple):
    verdicts: list[Verdict]
    #: The waivers in the files that break a check.
    waivers: dict[str, Sequence[Waiver]]
    #: The manifests and configs that cannot be parsed.
    unparsed: dict[str, Unreadable]
    #: The files whose content could not be had, and test data that cannot be parsed.
    unread: dict[str, Unreadable]


def _run(project: Project, declared: Sequence[AdrCheck], memo: Memo) -> Results:
    if not declared:
        return Results([], {}, {}, {})
    from magi_lint.code.enforce.run import CheckRun  # noqa: PLC0415  (only for a project that has checks)

    run = CheckRun(project, declared, memo)
    verdicts = run.verdicts()
    # Test data may be malformed on purpose.
    samples = {path: problem for path, problem in run.unparsed.items() if is_foreign(path.rpartition("/")[0])}
    return Results(
        verdicts=verdicts,
        waivers={path: it.waivers for it, paths in run.outcomes if it.waivers for path in paths},
        unparsed={path: problem for path, problem in run.unparsed.items() if path not in samples},
        unread=samples | {path: problem for path, (problem, _) in run.unread.items()},
    )


def results_in_force(project: Project) -> Results:
    return _run(project, project.derive(Checks).in_force, project.memo)


def results_proposed(project: Project) -> Results:
    """Run apart from those in force, so that drafting a check does not void what is cached for them."""
    return _run(project, project.derive(Checks).proposed, project.memo)


def unwaived(project: Project, results: Results, verdict: Verdict) -> list[Violation]:
    """A check's violations, less those that a comment waives."""
    places = ((it, *it.place(verdict.declared)) for it in verdict.violations)
    rule = "enforce/violated"
    return [it for it, path, line in places if not is_waived(project, rule, results.waivers.get(path, ()), line)]


def violations(project: Project) -> list[tuple[str, str, int]]:
    """The ADR, file and line of each violation of a check in force, less those that a comment waives."""
    results = project.derive(results_in_force)
    found = ((verdict.declared, it) for verdict in results.verdicts for it in unwaived(project, results, verdict))
    return [(declared.adr, *it.place(declared)) for declared, it in found]


def try_checks(project: Project, drafts: Sequence[tuple[str, Mapping[str, Any]]]) -> list[Verdict | None]:
    """Runs checks that are not written down yet, each given with its ADR. None stands for an invalid one."""
    from magi_lint.code.enforce.reader import read_draft  # noqa: PLC0415  (loads the YAML and schema libraries)

    adrs = project.derive(AdrCollection).adrs
    checks = [(adrs[path], read_draft(draft)) for path, draft in drafts]
    declared = [bind(project, adr, adr.path, check) for adr, check in checks if check]
    verdicts = iter(_run(project, declared, NoMemo()).verdicts)
    return [next(verdicts) if check else None for _, check in checks]


class Weakening(NamedTuple):
    """A check that was in force before the change, and no longer demands all that it did."""

    how: Literal["deleted", "retired", "removed", "altered"]
    #: The ADR, under its present name, or its old one if it is no longer a record.
    adr: str
    #: Where to show it.
    path: str
    line: int
    #: The check as it was, with just the values that are lost.
    check: Check


def weakenings(project: Project) -> Iterator[Weakening]:
    if (change := project.change) is None:
        return
    collection, now = project.derive(AdrCollection), project.derive(Checks)
    for old_path, checks in _checks_before(project).items():
        path = change.renamed.get(old_path, old_path)
        if (adr := collection.adrs.get(path)) is None:
            if path in project.unreadable or (
                path == old_path and project.tree.has(path) and not project.includes(path)
            ):
                continue  # it is reported as unreadable, or as excluded by the config
            # A record that is renamed and mostly rewritten looks like a deletion and an addition.
            current = [it for it in now.in_force if it.adr in change.added]
        else:
            current = [it for it in now.in_force if it.adr in (path, collection.original(path))]
        for written_in, check in checks:
            if lost := lost_values(check, [it.check for it in current]):
                yield _weakening(project, adr, old_path, path, written_in, check._replace(values=tuple(lost)), current)


def _weakening(
    project: Project, adr: Adr | None, old_path: str, path: str, written_in: str, lost: Check, current: list[AdrCheck]
) -> Weakening:
    if adr is None:
        return Weakening("deleted", old_path, path, 1, lost)
    if adr.state == "proposed" or project.derive(AdrCollection).is_retired(path):
        return Weakening("retired", path, path, adr.status.line if adr.status else adr.title_line, lost)
    alike = [it for it in current if it.check.kind == lost.kind]
    same = [it for it in alike if not set(lost.values).isdisjoint(it.check.values) or it.check.line == lost.line]
    if same:
        return Weakening("altered", path, same[0].path, same[0].check.line, lost)
    return Weakening("removed", path, written_in if project.tree.has(written_in) else path, 1, lost)


def _checks_before(project: Project) -> dict[str, list[tuple[str, Check]]]:
    """For each ADR that was in force and that the change touches or retires, its checks then, and their files."""
    change, collection = project.change, project.derive(AdrCollection)
    if change is None or change.start is None:
        return {}
    old_paths = {new: old for old, new in change.renamed.items()}
    edited = {
        it.old_path
        for it in change.differences
        if it.status != "A" and (it.status == "D" or it.path in change.authored)
    }
    touched = {path for path in edited if change.renamed.get(path, path) in collection.adrs or _was_adr(project, path)}
    if check_files := {path for path in edited if path.endswith(CHECK_FILE_SUFFIXES)}:
        names = (old_paths.get(path, path) for path in collection.adrs)
        touched.update(path for path in names if not check_files.isdisjoint(check_files_of(path)))
    retired_now = project.derive(newly_retired)
    touched.update(old_paths.get(path, path) for path in retired_now)
    found = {}
    for old_path, reading in project.earlier("adr", sorted(touched)).items() if touched else ():
        adr, path = reading.record, change.renamed.get(old_path, old_path)
        was_superseded = collection.successors(path) and path not in retired_now
        if isinstance(adr, Adr) and adr.state not in (*RETIRED, "proposed") and not was_superseded:
            files = [
                it for it in check_files_of(old_path) if it in edited or (project.tree.has(it) and not project.adds(it))
            ]
            if adr.yaml_blocks or files:
                blocks = blocks_of(project.memo, change.before, adr, files)
                found[old_path] = [(at, with_default_scope(it, adr)) for at, block in blocks for it in block.checks]
    return found


def _was_adr(project: Project, path: str) -> bool:
    """Whether a file that is gone may have been an ADR, by its name or by its folder."""
    if project.tree.has(path) or not is_markup(path) or not project.includes(path):
        return False
    folders = project.derive(RecordFolders)
    return folders.kind_of(path) == "adr" or folders.is_adr_folder(path.rpartition("/")[0])

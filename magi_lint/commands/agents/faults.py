"""The errors that are an agent's to mend."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from magi_lint.catalogue import CATALOGUE
from magi_lint.commands.projects import lint, open_project, open_root
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.nesting import report_on
from magi_lint.engine.opening import nested_tree
from magi_lint.engine.options import Options
from magi_lint.repository.change import Change
from magi_lint.repository.git import Git
from magi_lint.repository.new_commits import branches_left, committed_since
from magi_lint.repository.sparse import working_tree


class Errors(NamedTuple):
    root: str
    language: str
    findings: list[Finding]
    #: Empty for what is checked out.
    branch: str = ""


def after_edit(project: Project, paths: Collection[str]) -> list[Finding]:
    """What is already wrong in these files. What writing on could mend waits for the end."""
    read = {path for path in paths if path in project.readings}
    if not read:
        return []
    findings = _concerning(lint(project).report.findings, read, project.companions)
    return [finding for finding in findings if not finding.pending]


def in_changed_files(root: str, first_tips: Sequence[str], language: str | None) -> Errors:
    """In what is uncommitted, or was committed since the tips were noted. Outside git, in every file."""
    tree = working_tree(root)
    git = tree.git
    committed = committed_since(git, first_tips) if git else None
    options = Options(
        root,
        view="uncommitted" if git else "disk",
        base=committed.base if committed else None,
        nested=True,
        language=language,
    )
    with open_project(options, tree) as project:
        report = report_on(CATALOGUE, project, options)
        if git and committed:
            changed = committed.paths | Change(tree, git).paths
        else:
            changed = {path for finding in report.findings for path in finding.involves}
        return Errors(root, report.language, _concerning(report.findings, changed, _shared_files(project, options)))


def on_branches_left(root: str, first_tips: Sequence[str], language: str | None) -> Iterator[Errors]:
    """In what was committed here on a branch that is no longer checked out."""
    if not first_tips or (git := Git.around(root)) is None:
        return
    for branch in branches_left(git, first_tips):
        if (committed := committed_since(git, first_tips, branch)).paths:
            options = Options(root, view="index", base=committed.base, head=branch, nested=True, language=language)
            with open_project(options) as project:
                report = report_on(CATALOGUE, project, options)
                findings = _concerning(report.findings, committed.paths, _shared_files(project, options))
            yield Errors(root, report.language, findings, branch.removeprefix("refs/heads/"))


def _shared_files(project: Project, options: Options) -> set[str]:
    shared = set(project.companions)
    for folder in project.nested_roots:
        _, config = open_root(options, nested_tree(project, folder, options))
        shared.add(f"{folder}/{config.metrics_path}")
    return shared


def _concerning(findings: Sequence[Finding], changed: set[str], shared: Collection[str]) -> list[Finding]:
    # One line added to the metrics file does not make every old log the agent's concern.
    own = changed.difference(shared)
    return [
        finding
        for finding in findings
        if finding.severity == "error" and (finding.path in changed or not own.isdisjoint(finding.involves))
    ]

"""Code actions: what `--fix` would do, and waivers."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq

from lsprotocol import types

from magi_lint.base.decoding import decode, lines_with_ends
from magi_lint.base.language import count, listing, say, shorten, use_language
from magi_lint.commands.editor.actions import PlannedFixes, WaiverEdit, text_of, waiver_for
from magi_lint.commands.editor.workspace import CheckResult, ProjectFile
from magi_lint.commands.projects import absolute_path
from magi_lint.commands.refactor.fix import STALE_REFERENCE_RULES
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Finding
from magi_lint.engine.fixing import apply_fixes
from magi_lint.report.safety import inert
from magi_lint.repository.transaction import FileChange
from magi_lint.server.display import diagnostic
from magi_lint.server.files import ClientFiles

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.magi-lint"
_LONGEST_TITLE = 100
_MOST_PLACES = 3


def code_actions(
    files: ClientFiles, project_file: ProjectFile, lines: range, only: Sequence[str] | None
) -> list[types.CodeAction]:
    """For the findings on those lines. `only` holds the kinds that the client wants, each with its sub-kinds."""

    def wanted(kind: str) -> bool:
        return not only or any(not parent or f"{kind}.".startswith(f"{parent}.") for parent in only)

    checked, path = project_file
    findings = [finding for finding in checked.outcome.report.findings if finding.path == path]
    here = [finding for finding in findings if finding.line in lines]
    fixable = [finding for finding in findings if finding.fixes]
    with use_language(checked.language):
        actions = list(_quick_fixes(files, checked, here)) if wanted(QUICK_FIX) else []
        # Planning it costs a check, so it waits until it is asked for or the cursor is on such a finding.
        if fixable and wanted(FIX_ALL) and (only or any(finding.fixes for finding in here)):
            title = count(
                len(fixable), "Fix the {n} fixable finding in this file", "Fix all {n} fixable findings in this file"
            )
            if revision := checked.project.derive(PlannedFixes).of(*fixable):
                actions.append(_action(files, checked, title, revision, kind=FIX_ALL))
    return actions


def _quick_fixes(files: ClientFiles, checked: CheckResult, findings: Sequence[Finding]) -> Iterator[types.CodeAction]:
    planned = checked.project.derive(PlannedFixes)
    left_behind = [finding for finding in findings if finding.rule in STALE_REFERENCE_RULES]
    if left_behind and (revision := planned.of_renames):
        title = count(
            len(revision.changes), "Follow renamed records, in {n} file", "Follow renamed records, in {n} files"
        )
        yield _action(files, checked, title, revision, left_behind)
    for finding in findings:
        if finding.fixes and (revision := planned.of(finding)):
            title = say("Fix {rule}: {message}", rule=finding.rule, message=inert(finding.message))
            action = _action(files, checked, shorten(title, _LONGEST_TITLE), revision, [finding])
            action.is_preferred = True
            yield action
    for finding in {(finding.rule, finding.line): finding for finding in findings}.values():
        if waiver := waiver_for(checked, finding):
            yield _waiver_action(files, checked, finding, waiver)


def _action(
    files: ClientFiles,
    checked: CheckResult,
    title: str,
    revision: Revision,
    findings: Sequence[Finding] = (),
    kind: str = QUICK_FIX,
) -> types.CodeAction:
    if revision.left:
        places = listing((inert(f"{left.path}:{left.line}") for left in revision.left), _MOST_PLACES)
        title = say("{title} (left for you: {places})", title=title, places=places)
    diagnostics = [diagnostic(files, checked, finding) for finding in findings]
    edit = _workspace_edit(files, checked.project.tree.root, revision.changes)
    return types.CodeAction(title, kind, diagnostics or None, edit=edit)


def _waiver_action(files: ClientFiles, checked: CheckResult, finding: Finding, waiver: WaiverEdit) -> types.CodeAction:
    if waiver.whole_file:
        title = say("Waive {rule} in this file, with a reason to fill in", rule=finding.rule)
    else:
        title = say("Waive {rule} here, with a reason to fill in", rule=finding.rule)
    project = checked.project
    before = text_of(project, finding.path).encode()
    edit = _workspace_edit(
        files, project.tree.root, [FileChange(finding.path, before, apply_fixes(before, [waiver.fix]))]
    )
    return types.CodeAction(title, QUICK_FIX, [diagnostic(files, checked, finding)], False, edit=edit)


def _workspace_edit(files: ClientFiles, root: str, changes: Sequence[FileChange]) -> types.WorkspaceEdit:
    edits: dict[str, Sequence[types.TextEdit]] = {}
    moves = []
    for change in changes:
        file = absolute_path(root, change.path)
        if change.before != change.after:
            before, after = (decode(content or b"").text for content in (change.before, change.after))
            edits[files.uri(file)] = [_text_edit(files, file, before, after)]
        if change.moved_to:
            moves.append(types.RenameFile(files.uri(file), files.uri(absolute_path(root, change.moved_to))))
    if not moves:
        return types.WorkspaceEdit(changes=edits)
    # Only this form can rename a file, and not every client takes it.
    named = (
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), own) for uri, own in edits.items()
    )
    return types.WorkspaceEdit(document_changes=[*named, *moves])


def _text_edit(files: ClientFiles, file: str, before: str, after: str) -> types.TextEdit:
    """Replaces the lines from the first that differs to the last, so that the cursor and marks elsewhere stay."""
    old, new = lines_with_ends(before), lines_with_ends(after)
    same_start = _common_prefix_length(old, new)
    same_end = _common_prefix_length(old[same_start:][::-1], new[same_start:][::-1])
    start, end = (files.end_of(file, "".join(old[:number])) for number in (same_start, len(old) - same_end))
    return types.TextEdit(types.Range(start, end), "".join(new[same_start : len(new) - same_end]))


def _common_prefix_length(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))

"""Code actions: what `--fix` would do, and waivers."""

from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types

from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.language import count, say, shorten, speaking
from magi_lint.commands.editor.actions import after_renames, compatible, text_of, waiver_for
from magi_lint.commands.editor.workspace import ProjectFile, full_name
from magi_lint.commands.refactor.fix import AFTER_A_RENAME
from magi_lint.core.finding import Finding, Fix
from magi_lint.core.project import Project
from magi_lint.report.safety import inert
from magi_lint.repository.transaction import FileChange
from magi_lint.server.diagnostics import diagnostic
from magi_lint.server.files import Files

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.magi-lint"
_LONGEST_TITLE = 100


def code_actions(files: Files, member: ProjectFile, lines: range, only: Sequence[str] | None) -> list[types.CodeAction]:
    """For the findings on those lines. `only` holds the kinds that the client wants, each with its sub-kinds."""

    def wanted(kind: str) -> bool:
        return not only or any(not parent or f"{kind}.".startswith(f"{parent}.") for parent in only)

    findings = [finding for finding in member.checked.outcome.report.findings if finding.path == member.path]
    here = [finding for finding in findings if finding.line in lines]
    with speaking(member.checked.language):
        actions = list(_quick_fixes(files, member, here)) if wanted(QUICK_FIX) else []
        if wanted(FIX_ALL) and (fixable := [finding for finding in findings if finding.fixes]):
            title = count(
                len(fixable), "Fix the {n} fixable finding in this file", "Fix all {n} fixable findings in this file"
            )
            edit = _edit(files, member.checked.project, (fix for finding in fixable for fix in finding.fixes))
            actions.append(types.CodeAction(title, FIX_ALL, edit=edit))
    return actions


def _quick_fixes(files: Files, member: ProjectFile, findings: Sequence[Finding]) -> Iterator[types.CodeAction]:
    checked = member.checked

    def action(title: str, finding: Finding, fixes: Iterable[Fix], *, preferred: bool) -> types.CodeAction:
        return types.CodeAction(
            title=title,
            kind=QUICK_FIX,
            diagnostics=[diagnostic(files, checked, finding)],
            is_preferred=preferred,
            edit=_edit(files, checked.project, fixes),
        )

    left_behind = [finding for finding in findings if finding.rule in AFTER_A_RENAME]
    if left_behind and (changes := checked.project.derive(after_renames)):
        yield types.CodeAction(
            title=count(len(changes), "Follow renamed records, in {n} file", "Follow renamed records, in {n} files"),
            kind=QUICK_FIX,
            diagnostics=[diagnostic(files, checked, finding) for finding in left_behind],
            edit=_whole_files(files, checked.project.tree.root, changes),
        )
    for finding in findings:
        if finding.fixes:
            title = say("Fix {rule}: {message}", rule=finding.rule, message=inert(finding.message))
            yield action(shorten(title, _LONGEST_TITLE), finding, finding.fixes, preferred=True)
    for finding in {(finding.rule, finding.line): finding for finding in findings}.values():
        if waiver := waiver_for(checked, finding):
            rule = finding.rule
            if waiver.whole_file:
                title = say("Waive {rule} in this file, with a reason to fill in", rule=rule)
            else:
                title = say("Waive {rule} here, with a reason to fill in", rule=rule)
            yield action(title, finding, [waiver.fix], preferred=False)


def _edit(files: Files, project: Project, fixes: Iterable[Fix]) -> types.WorkspaceEdit:
    changes = {}
    for path, own in compatible(fixes).items():
        file, text = full_name(project.tree.root, path), text_of(project, path)
        lines = split_lines(text.text)
        changes[files.uri(file)] = [
            types.TextEdit(files.range(file, fix.span, lines[fix.span.line - 1]), fix.text.replace("\n", text.line_end))
            for fix in own
            if fix.span.line <= len(lines)
        ]
    return types.WorkspaceEdit(changes=changes)


def _whole_files(files: Files, root: str, changes: Sequence[FileChange]) -> types.WorkspaceEdit:
    edits: dict[str, Sequence[types.TextEdit]] = {}
    moves = []
    for change in changes:
        file = full_name(root, change.path)
        if change.before != change.after:
            before, after = (decode(content or b"").text for content in (change.before, change.after))
            edits[files.uri(file)] = [types.TextEdit(files.whole(file, before), after)]
        if change.moved_to:
            moves.append(types.RenameFile(files.uri(file), files.uri(full_name(root, change.moved_to))))
    if not moves:
        return types.WorkspaceEdit(changes=edits)
    # Only this form can rename a file, and not every client takes it.
    named = (
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), own) for uri, own in edits.items()
    )
    return types.WorkspaceEdit(document_changes=[*named, *moves])

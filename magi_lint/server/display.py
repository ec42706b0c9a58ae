"""What the editor shows: findings as diagnostics, and hovers. A record's text stays text in both."""

from collections.abc import Iterator

from lsprotocol import types

from magi_lint.base.decoding import split_lines
from magi_lint.base.language import say, use_language
from magi_lint.base.paths import is_markup
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.editor.definitions import Definition, Reference
from magi_lint.commands.editor.workspace import CheckFailure, CheckResult, Workspace
from magi_lint.commands.projects import absolute_path
from magi_lint.core.finding import Finding
from magi_lint.markup.syntax import Syntax
from magi_lint.report.safety import inert, inert_lines
from magi_lint.server.files import ClientFiles

SOURCE = "magi-lint"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def diagnostic(files: ClientFiles, checked: CheckResult, finding: Finding) -> types.Diagnostic:
    root = checked.project.tree.root
    span = Span(finding.line, finding.column - 1, finding.end_column - 1)
    related = [
        types.DiagnosticRelatedInformation(
            files.line_start(absolute_path(root, other.path), other.line), inert(other.message)
        )
        for other in finding.related
    ]
    with use_language(checked.language):
        message = f"{inert(finding.message)}\n{say('help')}: {inert(finding.help)}"
    return types.Diagnostic(
        range=files.range(absolute_path(root, finding.path), span, finding.source),
        message=message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
        related_information=related or None,
    )


def diagnostics_by_file(files: ClientFiles, workspace: Workspace) -> dict[str, list[types.Diagnostic]]:
    found: dict[str, list[types.Diagnostic]] = {}
    for root, opened in workspace.projects.items():
        own: list[tuple[str, types.Diagnostic]] = []
        if checked := opened.checked:
            findings = checked.outcome.report.findings
            own = [(absolute_path(root, finding.path), diagnostic(files, checked, finding)) for finding in findings]
        elif opened.failure:
            own = list(_failure_diagnostics(files, workspace, root, opened.failure))
        if root in workspace.only_above:
            own = [(file, item) for file, item in own if file in workspace.texts]
        # A folder with no config of its own lies in two projects, so both may find a fault in it.
        for file, item in [(file, item) for file, item in own if item not in found.get(file, ())]:
            found.setdefault(file, []).append(item)
    return found


def _failure_diagnostics(
    files: ClientFiles, workspace: Workspace, root: str, failure: CheckFailure
) -> Iterator[tuple[str, types.Diagnostic]]:
    """On the file to blame, and on each open file that may be a record, which would else look clean."""

    def on_line(file: str, line: int, message: str, severity: str) -> tuple[str, types.Diagnostic]:
        source = next(iter(split_lines(workspace.texts.get(file, ""))[line - 1 : line]), "")
        place = files.range(file, Span(line, 0, LINE_END), source)
        return file, types.Diagnostic(place, inert_lines(message), _SEVERITIES[severity], source=SOURCE)

    if failure.path:
        yield on_line(absolute_path(root, failure.path), failure.line, failure.message, "error")
    for file in filter(is_markup, workspace.texts):
        if workspace.projects[root] in workspace.projects_of(file):
            yield on_line(file, 1, not_checked(failure), "warning")


def not_checked(failure: CheckFailure) -> str:
    return say("the records were not checked: {cause}", cause=failure.message)


def hover(reference: Reference, capabilities: types.ClientCapabilities) -> types.MarkupContent:
    wanted = capabilities.text_document.hover if capabilities.text_document else None
    if wanted and wanted.content_format and types.MarkupKind.Markdown not in wanted.content_format:
        return types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(map(_plain, reference.definitions)))
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(map(_markdown, reference.definitions)))


def _plain(definition: Definition) -> str:
    return "\n".join(map(inert, [definition.title, *definition.facts]))


def _markdown(definition: Definition) -> str:
    # Backslashes, not character references: an editor in a terminal shows the source as it is.
    title, *facts = (Syntax().literal(inert(text).strip()) for text in (definition.title, *definition.facts))
    return "\n".join([f"**{title}**", "", *(f"- {fact}" for fact in facts)])

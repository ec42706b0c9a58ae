"""The Claude Code hook. Exit status 2 hands standard error to the agent; 1 only shows it to the user."""

import json
import os
from collections.abc import Iterable
from typing import Any

from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import say, speaking
from magi_lint.cli import terminal
from magi_lint.commands.projects import lint, open_project, open_root
from magi_lint.core.finding import Finding, Report
from magi_lint.engine.nesting import _moved_into as moved_into
from magi_lint.engine.options import Options
from magi_lint.kinds.catalogue import KINDS
from magi_lint.report.style import Style
from magi_lint.report.text import finding_lines
from magi_lint.repository.git import Git
from magi_lint.repository.root import find_root, relative_to

_MAY_MATTER = (".md", ".markdown", ".log", ".jsonl")
_MOST_FINDINGS = 30


def answer(data: bytes) -> int:
    try:
        event = json.loads(data)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        terminal.notify("magi-lint: error: agent-hook expects a Claude Code event, as JSON on standard input")
        return 1
    folder = next(filter(lambda name: isinstance(name, str) and os.path.isdir(name), (event.get("cwd"), ".")))
    try:
        if event.get("hook_event_name") in ("Stop", "SubagentStop"):
            # A second refusal would make the agent loop.
            return 0 if event.get("stop_hook_active") else _on_stop(str(folder))
        return _after_edit(str(folder), event.get("tool_input"))
    except (UsageError, InternalError) as error:
        terminal.notify(f"magi-lint: the records were not checked: {error}")
        return 1


def _after_edit(folder: str, tool_input: Any) -> int:
    name = tool_input.get("file_path") if isinstance(tool_input, dict) else None
    if (
        not isinstance(name, str)
        or not name.lower().endswith(_MAY_MATTER)
        or not os.path.isfile(file := os.path.join(folder, name))
    ):
        return 0

    tree, config = open_root(Options(paths=[file]))
    path = relative_to(tree.root, file)
    if path != config.metrics_path and not any(
        path in kind.find(tree, config) and kind.may_be_record(path) for kind in KINDS
    ):
        return 0
    with open_project(Options(tree.root)) as project:
        report = lint(project).report
        is_record = path in project.records
    ours = (found for found in report.findings if found.path == path or (is_record and path in found.involves))
    return _hand_over(report, (found for found in ours if not found.pending))


def _on_stop(folder: str) -> int:

    report, found, nested = _in_changed_records(root := find_root(None, [folder]))
    for inner in nested:
        found += [moved_into(inner, finding) for finding in _in_changed_records(os.path.join(root, inner))[1]]
    return _hand_over(report, found)


def _in_changed_records(root: str) -> tuple[Report, list[Finding], list[str]]:
    """The whole report, the findings that concern changed files, and the projects in sub-folders."""

    with open_project(Options(root, view="uncommitted" if Git.around(root) else "disk")) as project:
        report = lint(project).report
        changed = (
            project.change.paths if project.change else {path for found in report.findings for path in found.involves}
        )
        # One line added to the metrics file does not make every old log the agent's concern.
        records = changed - project.companions.keys()
        findings = [
            found for found in report.findings if found.path in changed or not records.isdisjoint(found.involves)
        ]
        return report, findings, list(project.nested_roots)


def _hand_over(report: Report, findings: Iterable[Finding]) -> int:
    errors = [finding for finding in findings if finding.severity == "error"]
    if not errors:
        return 0

    with speaking(report.language):
        lines = [line for finding in errors[:_MOST_FINDINGS] for line in finding_lines(finding, Style())]
        if len(errors) > _MOST_FINDINGS:
            lines.append(say("`magi-lint check` shows {n} more.", n=len(errors) - _MOST_FINDINGS))
    terminal.notify("\n".join(lines))
    return 2

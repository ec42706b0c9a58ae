"""What `magi-lint check` does, once its flags are parsed."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from magi_lint import terminal
from magi_lint.engine.finding import Finding, Report, Summary
from magi_lint.engine.project import Options, open_project, refuse_empty
from magi_lint.engine.run import lint
from magi_lint.errors import UsageError
from magi_lint.kinds import KINDS
from magi_lint.language import count, say, speaking
from magi_lint.report import Style, render
from magi_lint.repository.writing import inside, write_atomically

_MOST_WORKERS = 8


class Request(NamedTuple):
    paths: Sequence[str] = ()
    root: str | None = None
    format: str = "text"
    output: str | None = None
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    strict: bool = False
    metrics_optional: bool = False
    allow_empty: bool = False
    staged: bool = False
    base: str | None = None
    hook: bool = False
    no_baseline: bool = False
    no_cache: bool = False
    fix: bool = False
    diff: bool = False
    lang: str | None = None


def for_command_line(options: Options) -> Options:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return options._replace(workers=min(cores, _MOST_WORKERS), progress=terminal.with_progress)


def _options(request: Request) -> Options:
    options = Options(
        request.root,
        request.paths,
        [name.strip() for names in request.select for name in names.split(",")],
        [name.strip() for names in request.ignore for name in names.split(",")],
        request.metrics_optional,
        view="index" if request.staged else "checked-out" if request.hook else "disk",
        base=request.base,
        use_baseline=not request.no_baseline,
        use_cache=not request.no_cache,
        language=request.lang,
    )
    if request.hook:
        # A hook is started at the top of its project; prek's nested projects have no other mark.
        options = options._replace(root=request.root or ".")
        if request.base is None and (base := os.environ.get("PRE_COMMIT_FROM_REF")):
            options = options._replace(base=base, head=os.environ.get("PRE_COMMIT_TO_REF"))
    return for_command_line(options)


def _lint(options: Options, output: str | None = None) -> Report:
    with open_project(KINDS, options) as project:
        report = lint(project).report
        if output is not None:
            project.refuse_to_overwrite(output)
        return report


def _with_nested(report: Report, options: Options) -> Report:
    """A hook is started once for the repository, so it also checks the projects in its sub-folders."""
    nested = [path for gap in report.summary.not_checked if gap.reason == "nested-project" for path in gap.paths]
    gaps = tuple(gap for gap in report.summary.not_checked if gap.reason != "nested-project")
    report = report._replace(summary=report.summary._replace(not_checked=gaps))
    for folder in nested:
        inner = _lint(options._replace(root=os.path.join(report.root, folder)))
        moved = (moved_into(folder, finding) for finding in inner.findings)
        findings = {(f.path, f.line, f.rule, f.subject): f for f in (*moved, *report.findings)}
        ours, theirs = report.summary, inner.summary
        severities = Counter(finding.severity for finding in findings.values())
        summary = Summary(
            {kind: number + theirs.records[kind] for kind, number in ours.records.items()},
            {key: number + theirs.counts[key] for key, number in ours.counts.items()},
            severities["error"],
            severities["warning"],
            ours.waived + theirs.waived,
            ours.baselined + theirs.baselined,
            ours.before_since + theirs.before_since,
            ours.not_checked + tuple(gap for gap in theirs.not_checked if gap.reason != "nested-project"),
        )
        report = report._replace(
            findings=[findings[key] for key in sorted(findings)],
            summary=summary,
            notices=report.notices + inner.notices,
        )
    return report


def moved_into(folder: str, finding: Finding) -> Finding:
    related = tuple(other._replace(path=f"{folder}/{other.path}") for other in finding.related)
    return finding._replace(path=f"{folder}/{finding.path}", related=related)


def _fix(report: Report, *, write: bool) -> int:
    """How many files change."""
    from magi_lint.engine.fixing import mend

    mended = list(mend(report.root, report.findings))
    for file in mended:
        if write:
            write_atomically(inside(report.root, file.path), file.after)
        else:
            terminal.emit(file.diff())
    with speaking(report.language):
        done = count(len(mended), "mended {n} file", "mended {n} files")
        terminal.notify(done if write else count(len(mended), "{n} file would change", "{n} files would change"))
    return len(mended)


def run_check(request: Request) -> int:
    if (request.fix or request.diff) and (request.staged or request.hook):
        raise UsageError("--fix and --diff work on the files on disk; leave out --staged and --hook")
    options = _options(request)
    report = _lint(options, request.output)
    if request.hook and request.root is None and not request.paths:
        report = _with_nested(report, options)
    if not (request.allow_empty or request.hook):
        refuse_empty(report)
    if request.diff:
        changing = _fix(report, write=False)
        for notice in report.notices:
            terminal.notify(notice)
        _summarise_aside(report)
        return int(changing > 0 or _fails(report, request))
    if request.fix and _fix(report, write=True):
        report = _lint(options)
    _deliver(report, request)
    return int(_fails(report, request))


def _fails(report: Report, request: Request) -> bool:
    return bool(report.summary.errors or (request.strict and report.summary.warnings))


def _summarise_aside(report: Report) -> None:
    """For output that has no place for the summary."""
    from magi_lint.report.summary import summary_lines

    with speaking(report.language):
        terminal.notify("\n".join(summary_lines(report, KINDS)))


def _deliver(report: Report, request: Request) -> None:
    style = Style(KINDS, colour=request.output is None and terminal.wants_colour(), quiet=request.hook)
    for notice in report.notices:
        terminal.notify(notice)
    if request.hook and report.is_empty:
        with speaking(report.language):
            terminal.notify(say("magi-lint: no records to check yet"))
    text = render(request.format, report, style)
    if request.output is None:
        terminal.emit(text)
    else:
        write_atomically(request.output, text.encode(errors="backslashreplace"))
    if request.output is not None or request.format in ("sarif", "gitlab"):
        _summarise_aside(report)
    if request.format == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        from magi_lint.report.github import SUMMARY_BYTES, job_summary

        with open(path, "ab") as file:
            file.write(job_summary(report, style, SUMMARY_BYTES - file.tell()))

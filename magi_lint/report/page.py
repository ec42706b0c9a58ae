"""The HTML report: one page that needs no network and runs no script."""

from collections import Counter
from importlib.resources import files

import jinja2

from magi_lint.base.version import __version__
from magi_lint.core.finding import Report
from magi_lint.core.project import Project
from magi_lint.kinds.across.graphs import phase_graph, table_graph
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.vocabulary import STATUSES
from magi_lint.kinds.deliberation.ledger import Case, Ledger, ledger
from magi_lint.kinds.deliberation.phrases import cause_of
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.kinds.plans.schedule import phases
from magi_lint.report import drawing, stats
from magi_lint.report.safety import inert
from magi_lint.report.summary import summary_lines


def _title(project: Project, case: Case) -> str:
    title = getattr(project.records[case.path], "title", None)
    return str(title.text) if title and title.text else case.path


def _verdicts_by_month(project: Project, book: Ledger) -> list[tuple[str, Counter[str]]]:
    """Each probe once: those in logs, and those that only the metrics file has."""
    probes = [
        (project.records[case.path].date, "failed" if judged.probe.failure else judged.output.verdict)
        for case in book.cases
        for judged in case.probes
    ]
    paired = {judged.line.number for case in book.cases for judged in case.probes if judged.line}
    lines = (line for line in book.lines if line.run.invoked and not line.flaw and line.number not in paired)
    probes += [
        (line.date, "failed" if line.run.failure or not line.run.output else line.run.output.verdict) for line in lines
    ]
    months: dict[str, Counter[str]] = {}
    for date, verdict in probes:
        if verdict in (*VERDICTS, "failed"):
            months.setdefault(date[:7] if date else "no date", Counter())[verdict] += 1
    return sorted(months.items())


def render_page(project: Project, report: Report) -> str:
    book = project.derive(ledger)
    figures = stats.statistics(project)
    by_status: dict[str, list[Adr]] = {status: [] for status in ("proposed", "accepted", *STATUSES, "no status")}
    for adr in project.of(Adr):
        by_status[adr.state or "no status"].append(adr)
    environment = jinja2.Environment(
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: inert(value) if type(value) is str else value,
    )
    template = environment.from_string(files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8"))
    return template.render(
        version=__version__,
        name=project.tree.root.replace("\\", "/").rpartition("/")[2],
        report=report,
        summary=list(summary_lines(report)),
        book=book,
        cases=sorted(book.cases, key=lambda case: (project.records[case.path].date or "", case.path), reverse=True),
        anchors={case.path: f"log-{number}" for number, case in enumerate(book.cases)},
        held=[case for case in book.cases if case.escalation],
        unlogged=[
            case
            for case in book.cases
            if book.state == "present" and any(judged.line is None for judged in case.probes)
        ],
        errors=Counter(finding.path for finding in report.findings if finding.severity == "error"),
        bars=drawing.bars(_verdicts_by_month(project, book)),
        total=figures["total"],
        notes=list(stats.notes(figures)),
        adrs={status: adrs for status, adrs in by_status.items() if adrs},
        phases=[phase_graph(phase) for phase in phases(project) if phase.scheduled],
        title=lambda case: _title(project, case),
        table_graph=table_graph,
        cause_of=cause_of,
        percent=stats.percent,
        drawing=drawing,
    )

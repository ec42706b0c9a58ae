"""The HTML report: one page that needs no network. Its one script, the filter, is the only one that may run."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files

import jinja2

from magi_lint.base.language import say
from magi_lint.base.version import __version__
from magi_lint.core.finding import Report
from magi_lint.core.project import Project
from magi_lint.decisions.entries import state_name
from magi_lint.decisions.graphs import adr_graph, phase_graph, table_graph
from magi_lint.decisions.statistics import FAILED, statistics, verdicts_by_month
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.deliberation.ledger import Case, ledger
from magi_lint.kinds.deliberation.verdicts import cause_of, deed
from magi_lint.kinds.plans.schedule import phases
from magi_lint.report import drawing
from magi_lint.report.figures import notes, percent
from magi_lint.report.page_adrs import MOST_FILES, cards_by_state
from magi_lint.report.safety import inert
from magi_lint.report.summary import summary_lines


def _source(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


def _title(project: Project, case: Case) -> str:
    title = getattr(project.records[case.path], "title", None)
    return str(title.text) if title and title.text else case.path


def _verdict_names() -> dict[str, str]:
    return {
        "confirmed": say("confirmed"),
        "refuted": say("refuted"),
        "inconclusive": say("inconclusive"),
        FAILED: say("no answer"),
    }


def render_page(project: Project, report: Report) -> str:
    book, shelf = project.derive(ledger), project.derive(AdrCollection)
    figures = statistics(project)
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: inert(value) if type(value) is str else value,
    )
    environment.globals.update(
        say=say,
        drawing=drawing,
        table_graph=table_graph,
        cause_of=cause_of,
        deed=deed,
        state_name=state_name,
        percent=percent,
        title=lambda case: _title(project, case),
        verdict_names=_verdict_names(),
        most_files=MOST_FILES,
        log_anchors={case.path: f"log-{number}" for number, case in enumerate(book.cases)},
        adr_anchors={path: f"adr-{number}" for number, path in enumerate(shelf.adrs)},
    )
    script = _source("filter.js")
    return environment.get_template("page.html.jinja").render(
        version=__version__,
        name=project.tree.root.replace("\\", "/").rpartition("/")[2],
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        report=report,
        summary=list(summary_lines(report)),
        book=book,
        cases=sorted(book.cases, key=lambda case: (project.records[case.path].date or "", case.path), reverse=True),
        held=[case for case in book.cases if case.escalation],
        unlogged=[
            case
            for case in book.cases
            if book.state == "present" and any(judged.line is None for judged in case.probes)
        ],
        errors=Counter(finding.path for finding in report.findings if finding.severity == "error"),
        bars=drawing.bars(verdicts_by_month(project)),
        total=figures.total,
        notes=list(notes(figures)),
        adrs=cards_by_state(project),
        adr_graphs=[adr_graph(project, folder) for folder in shelf.by_folder],
        phases=[phase_graph(phase) for phase in phases(project) if phase.scheduled],
    )

"""The HTML report: a decision log in one page that needs no network. Only its own script may run."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

import jinja2

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import count, say
from magi_lint.base.paths import is_markup
from magi_lint.base.version import __version__
from magi_lint.code.references.citations import citations_in
from magi_lint.core.finding import Finding, Report
from magi_lint.core.project import Project
from magi_lint.decisions.entries import (
    DECISION_KINDS,
    DecisionEntry,
    ListedDecision,
    all_decisions,
    attention_name,
    guard_name,
    kind_name,
    listed_decisions,
    record_text,
    state_name,
)
from magi_lint.decisions.graphs import Graph, adr_graph, node_of, phase_graph, relation_labels, table_graph, verbs
from magi_lint.decisions.statistics import FAILED, statistics, verdicts_by_month
from magi_lint.decisions.ties import files_of_adrs
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import STATES
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.deliberation.ledger import Case, ledger
from magi_lint.kinds.deliberation.verdicts import cause_of, outcome_as_verb
from magi_lint.kinds.plans.schedule import phases
from magi_lint.markup.links import file_target
from magi_lint.report import drawing
from magi_lint.report.figures import notes, percent
from magi_lint.report.page_text import Links, RecordText, address
from magi_lint.report.safety import inert
from magi_lint.report.summary import summary_lines

#: An ADR may govern a whole tree.
_MOST_FILES = 200
_SITE_SUFFIXES = ("", ".md", ".mdx", ".rst", ".adoc")


class Row(NamedTuple):
    """A decision in the list."""

    decision: ListedDecision
    #: Such as `ADR-4` or `D-02`; empty if it has no number.
    name: str
    address: str
    #: Its first and last line, if it shares its file with other decisions.
    lines: tuple[int, int] | None
    #: What a search looks at in place of its file's text, if it shares that file.
    own_text: str


class Article(NamedTuple):
    """The part of the page that shows one file."""

    path: str
    title: str
    #: None unless the whole file is one decision.
    row: Row | None
    #: None if it is left out or cannot be read.
    text: RecordText | None
    html: str
    #: By the kind of relation and its verb, the names of other records by their paths.
    relations: Mapping[tuple[str, str], Mapping[str, str]]
    bears_on: Sequence[str]
    #: Each as `path:line`, without the records that `relations` has.
    cited_by: Sequence[str]
    case: Case | None


def _shown_paths(project: Project) -> list[str]:
    """The records, and the other files that hold decisions."""
    paths = (*(entry.path for entry in project.derive(all_decisions)), *project.records)
    return [path for path in dict.fromkeys(paths) if is_markup(path)]


def untracked_records(project: Project) -> list[str]:
    """Those that git does not track, and that may be private: the page shows their names and none of their text."""
    tracked = project.derive(_tracked_files)
    return [] if tracked is None else [path for path in project.derive(_shown_paths) if path not in tracked]


def _tracked_files(project: Project) -> set[str] | None:
    return set(project.tree.git.index) if project.tree.git else None


def _rows(project: Project, texts: Mapping[str, str]) -> Iterator[Row]:
    """By kind, with the largest folder of ADRs first, and then the latest first."""
    entries, folders = project.derive(all_decisions), project.derive(AdrCollection).by_folder

    def order(pair: tuple[DecisionEntry, ListedDecision]) -> tuple[int, int]:
        folder = pair[0].path.rpartition("/")[0]
        return DECISION_KINDS.index(pair[0].kind), -len(folders.get(folder, ())) * (pair[0].kind == "adr")

    for entry, decision in sorted(zip(entries[::-1], project.derive(listed_decisions)[::-1], strict=True), key=order):
        if entry.path not in texts:
            decision = decision._replace(title=stem(entry.path), quotation="", tags=(), status_word="")
        is_numbered = entry.kind == "adr" and entry.id[:1].isdigit()
        name = f"ADR-{entry.id}" if is_numbered else entry.id if entry.kind == "plan" else ""
        if entry.end is None or entry.path not in texts:
            yield Row(decision, name, address(entry.path), None, "")
        else:
            own_text = " ".join(" ".join(texts[entry.path].split("\n")[entry.line - 1 : entry.end]).split())
            yield Row(decision, name, address(entry.path, entry.line), (entry.line, entry.end), own_text)


def _parse_texts(texts: Mapping[str, str], rows: Sequence[Row]) -> dict[str, RecordText]:
    marked: defaultdict[str, list[int]] = defaultdict(list)
    for row in rows:
        marked[row.decision.path] += row.lines[:1] if row.lines else ()
    parsed = {}
    for path, text in texts.items():
        try:
            parsed[path] = RecordText(path, text, marked[path])
        except Unreadable:
            continue  # its article says so
    return parsed


def _links(project: Project, path: str, text: str, known: Mapping[str, object]) -> Links:
    cited = citations_in(project, path, text)
    records = {it.written: it.records[0] for it in cited if len(it.records) == 1 and not it.is_doubtful}

    def resolve(written: str) -> str | None:
        # A site generator serves a record as HTML, or without its suffix.
        target = (file_target(written, path) or "").removesuffix(".html")
        candidates = (*(target + suffix for suffix in _SITE_SUFFIXES), records.get(written))
        return next((candidate for candidate in candidates if candidate in known), None)

    return Links(resolve, {text: address(it) for text, it in records.items() if it in known and it != path})


def _articles(project: Project, texts: Mapping[str, str], rows: Sequence[Row]) -> Iterator[Article]:
    parsed, paths = _parse_texts(texts, rows), dict.fromkeys(project.derive(_shown_paths))
    ids = {path: text.ids for path, text in parsed.items()}
    whole = {row.decision.path: row for row in rows if row.lines is None}
    cases = {case.path: case for case in project.derive(ledger).cases if case.path in texts}
    relations: defaultdict[str, dict[tuple[str, str], dict[str, str]]] = defaultdict(dict)
    for subject, kind, other in project.derive(relation_labels):
        for one, verb, two in zip((subject, other), verbs(kind), (other, subject), strict=True):
            name = node_of(project, two, one.rpartition("/")[0]).name
            is_titled = two in whole and whole[two].name
            relations[one].setdefault((kind, verb), {})[two] = (
                f"{name} {whole[two].decision.title}" if is_titled else name
            )
    for path in paths:
        row, text, adr_files = whole.get(path), parsed.get(path), project.derive(files_of_adrs).get(path)
        title = row.decision.title if row else path.rpartition("/")[2]
        related = {other for others in relations[path].values() for other in others}
        citations = adr_files.cited_by if adr_files else ()
        yield Article(
            path=path,
            title=title,
            row=row,
            text=text,
            html=text.html(_links(project, path, texts[path], paths), ids, title) if text else "",
            relations=relations[path],
            bears_on=adr_files.bears_on if adr_files and path in texts else (),
            cited_by=[f"{it.path}:{it.span.line}" for it in citations if it.path not in related],
            case=cases.get(path),
        )


def _without_text(graph: Graph, untracked: set[str]) -> Graph:
    nodes = {id: node._replace(label=node.name) if id in untracked else node for id, node in graph.nodes.items()}
    return graph._replace(nodes=nodes)


def _publishable(tracked: set[str] | None, untracked: set[str], finding: Finding) -> Finding:
    """Drops the message if it involves an untracked file, since it may quote that file."""
    is_private = tracked is not None and (finding.path not in tracked or not untracked.isdisjoint(finding.involves))
    return finding._replace(message="", help="") if is_private else finding


def _template_source(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_template_source),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: inert(value) if type(value) is str else value,
    )
    helpers = (say, count, address, table_graph, cause_of, outcome_as_verb, percent)
    names = (state_name, kind_name, guard_name, attention_name)
    environment.globals.update({function.__name__: function for function in (*helpers, *names)})
    environment.globals.update(
        drawing=drawing,
        most_files=_MOST_FILES,
        verdict_names={
            "confirmed": say("confirmed"),
            "refuted": say("refuted"),
            "inconclusive": say("inconclusive"),
            FAILED: say("no answer"),
        },
    )
    return environment


def render_page(project: Project, report: Report) -> str:
    book, figures, untracked = project.derive(ledger), statistics(project), set(untracked_records(project))
    texts = record_text(project, (path for path in project.derive(_shown_paths) if path not in untracked))
    rows = list(_rows(project, texts))
    articles = {article.path: article for article in _articles(project, texts, rows)}
    publishable = partial(_publishable, project.derive(_tracked_files), untracked)
    statuses = Counter(row.decision.status for row in rows)
    kinds = Counter(row.decision.kind for row in rows)
    graphs = (adr_graph(project, folder) for folder in project.derive(AdrCollection).by_folder)
    plans = [
        (phase, [path for path in articles if path.rpartition("/")[0] == phase.folder]) for phase in phases(project)
    ]
    script, environment = _template_source("page.js"), _environment()
    environment.globals.update(articles=articles, untracked=untracked, book=book)
    return environment.get_template("page.html.jinja").render(
        version=__version__,
        language=report.language,
        name=project.tree.root.replace("\\", "/").rpartition("/")[2],
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        rows=rows,
        listed={row.decision.path for row in rows},
        statuses=[(state, statuses[state]) for state in STATES if statuses[state]],
        kinds=kinds if len(kinds) > 1 else {},
        has_several_folders=len(project.derive(AdrCollection).by_folder) > 1,
        adr_graphs=[_without_text(graph, untracked) for graph in graphs if graph.edges],
        bars=drawing.bars(verdicts_by_month(project)),
        total=figures.total,
        notes=list(notes(figures)),
        phases=[
            (phase_graph(phase), paths) for phase, paths in plans if phase.scheduled and untracked.isdisjoint(paths)
        ],
        findings=list(map(publishable, report.findings)),
        let_off=[
            item if (finding := publishable(item.finding)).message else item._replace(finding=finding, reason="")
            for item in report.let_off
        ],
        summary=list(summary_lines(report)),
    )

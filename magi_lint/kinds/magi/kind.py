"""MAGI logs, as the engine sees them."""

from collections.abc import Iterator

from magi_lint.base.language import count
from magi_lint.config.settings import Config
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import Count, Kind, markdown_under
from magi_lint.core.project import Project
from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation import inspection
from magi_lint.kinds.deliberation.ledger import ledger, metrics_companion
from magi_lint.kinds.deliberation.model import Log
from magi_lint.kinds.deliberation.recognition import may_deliberate
from magi_lint.kinds.deliberation.rules import atoms, probe, verdict
from magi_lint.kinds.magi.names import FOLDERS, date_in_name, home
from magi_lint.kinds.magi.rules import history, log, metrics
from magi_lint.repository.tree import Tree

_NEED_METRICS = (
    "metrics/probe-unlogged",
    "metrics/mismatch",
    "metrics/orphan-line",
    "metrics/invalid-line",
    "metrics/wrong-action",
)


def find(tree: Tree, config: Config) -> list[str]:
    return markdown_under(tree, config.folders.get("magi", FOLDERS))


def read(source: Source) -> Log | None:
    if date_in_name(source.path) is None and source.placed and not may_deliberate(source.document.text):
        return None
    from magi_lint.kinds.magi.read.log import read_log  # noqa: PLC0415  (on the first cache miss)

    return read_log(source)


def phrase(key: str, number: int) -> str:
    return {
        "magi": count(number, "{n} log", "{n} logs"),
        "atoms": count(number, "{n} atom", "{n} atoms"),
        "probes": count(number, "{n} probe", "{n} probes"),
        "metrics_lines": count(number, "{n} metrics line", "{n} metrics lines"),
    }[key]


def survey(project: Project) -> Iterator[Count | NotChecked]:
    book = project.derive(ledger)
    asked = {record.path for record in project.asked_about()}
    cases = [case for case in book.cases if case.path in asked]
    probes = sum(len(case.probes) for case in cases)
    yield Count("atoms", sum(len(table.atoms) for case in cases for table in case.deliberation.tables))
    yield Count("probes", probes)
    yield Count("metrics_lines", len(book.lines))
    if book.state != "present" and probes:
        message = count(
            probes,
            "{n} probe was not checked against {path}, which is absent or unreadable",
            "{n} probes were not checked against {path}, which is absent or unreadable",
            path=book.path,
        )
        yield NotChecked(f"metrics-{book.state}", probes, message, _NEED_METRICS)
    elif book.ignored:
        excused = [case for case in cases if not book.must_cover(case)]
        if lacking := sum(judged.line is None for case in excused for judged in case.probes):
            message = count(
                lacking,
                "{n} probe outside this change has no line in the git-ignored {path}, and was not checked",
                "{n} probes outside this change have no line in the git-ignored {path}, and were not checked",
                path=book.path,
            )
            yield NotChecked(
                "metrics-ignored", lacking, message, _NEED_METRICS[:2], tuple(case.path for case in excused)
            )


MAGI = Kind(
    "magi",
    Log,
    find,
    read,
    [*atoms.RULES, *log.RULES, *probe.RULES, *verdict.RULES, *metrics.RULES, *history.RULES],
    inspection.describe,
    inspection.outline,
    phrase,
    survey,
    ("atoms", "probes", "metrics_lines"),
    home,
    companions=metrics_companion,
)

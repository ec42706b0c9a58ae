"""MAGI logs, as the engine sees them."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.language import count, say
from magi_lint.config.settings import Config
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import Count, Kind, markdown_under
from magi_lint.core.project import Project
from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation.inspection import describe_deliberation, outline_deliberation
from magi_lint.kinds.deliberation.ledger import ledger, metrics_companion
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS, may_deliberate
from magi_lint.kinds.deliberation.rules import probe, state, tables, verdict
from magi_lint.kinds.magi.model import Log, date_in_name, project_root
from magi_lint.kinds.magi.rules import coverage, history, log, metrics, steps
from magi_lint.repository.tree import Tree

_NEED_A_LINE = ("metrics/probe-unlogged", "metrics/mismatch")
_NEED_METRICS = (*_NEED_A_LINE, "metrics/orphan-line", "metrics/invalid-line", "metrics/wrong-action")


def find(tree: Tree, config: Config) -> list[str]:
    return markdown_under(tree, config.folders.get("magi", LOG_FOLDERS))


def read(source: Source) -> Log | None:
    if date_in_name(source.path) is None and source.in_record_folder and not may_deliberate(source.document.text):
        return None
    from magi_lint.kinds.magi.read import read_log  # noqa: PLC0415  (on the first cache miss)

    return read_log(source)


def phrase(key: str, number: int) -> str:
    return {
        "magi": count(number, "{n} log", "{n} logs"),
        "atoms": count(number, "{n} atom", "{n} atoms"),
        "probes": count(number, "{n} probe", "{n} probes"),
        "metrics_lines": count(number, "{n} metrics line", "{n} metrics lines"),
    }[key]


def summarise(project: Project) -> Iterator[Count | NotChecked]:
    metrics_file = project.derive(ledger)
    asked = {record.path for record in project.records_in_scope()}
    cases = [case for case in metrics_file.cases if case.path in asked]
    probes = sum(len(case.probes) for case in cases)
    yield Count("atoms", sum(len(case.deliberation.atoms) for case in cases))
    yield Count("probes", probes)
    yield Count("metrics_lines", len(metrics_file.lines))
    if metrics_file.state != "present" and probes:
        message = count(
            probes,
            "{n} probe was not checked against {path}, which is absent or unreadable",
            "{n} probes were not checked against {path}, which is absent or unreadable",
            path=metrics_file.path,
        )
        yield NotChecked(f"metrics-{metrics_file.state}", probes, message, _NEED_METRICS)
    elif metrics_file.ignored:
        excused = [case for case in cases if not metrics_file.must_cover(case)]
        if lacking := sum(judged.line is None for case in excused for judged in case.probes):
            message = count(
                lacking,
                "{n} probe outside this change has no line in the git-ignored {path}, and was not checked",
                "{n} probes outside this change have no line in the git-ignored {path}, and were not checked",
                path=metrics_file.path,
            )
            yield NotChecked("metrics-ignored", lacking, message, _NEED_A_LINE, tuple(case.path for case in excused))


def describe(project: Project, log: Log) -> dict[str, Any]:
    return {"date": log.date, "mode": log.mode.text if log.mode else None, **describe_deliberation(project, log.path)}


def outline(project: Project, log: Log) -> Iterator[tuple[int, str]]:
    yield (log.mode.line, say("mode: {mode}", mode=log.mode.text)) if log.mode else (1, say("mode: not declared"))
    yield from outline_deliberation(project, log.path)
    if log.synthesis:
        yield log.synthesis.line, say("synthesis")


MAGI = Kind(
    name="magi",
    record_type=Log,
    find=find,
    read=read,
    rules=[
        rule
        for module in (tables, state, steps, log, probe, verdict, coverage, metrics, history)
        for rule in module.RULES
    ],
    describe=describe,
    outline=outline,
    phrase=phrase,
    summarise=summarise,
    counts=("atoms", "probes", "metrics_lines"),
    project_root=project_root,
    companions=metrics_companion,
)

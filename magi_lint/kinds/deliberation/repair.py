"""What `check --fix` makes of a metrics line that was written by guesswork.

The protocol names only `anchor` and `gabriel_output`. Those are the line's evidence, and stay. Any other key that the
schema refuses is set aside, and what is then missing is taken from the line itself, or else from its log.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from magi_lint.base import validation
from magi_lint.base.paths import path_key
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, JudgedProbe, anchored_path, ledger
from magi_lint.kinds.deliberation.metrics import SCHEMA, as_line, summary_of
from magi_lint.kinds.deliberation.read.metrics import flaws_of, implied_invoked, normalised_entry, parse_line, run_of
from magi_lint.kinds.deliberation.verdicts import FORMAT_ERROR

_NEVER_GUESSED = ("anchor", "gabriel_output", "schema_version")
_SYNONYMS = {"timestamp": ("ts", "time", "datetime", "date"), "session_id": ("session", "sessionId")}
_Entry = dict[str, Any]


class Repair(NamedTuple):
    text: str
    flaws_left: list[str]


def repairs(project: Project) -> dict[int, Repair]:
    """A repair for each invalid line that can be improved, by line number."""
    metrics, found = project.derive(ledger), {}
    cases = {path_key(case.path): case for case in metrics.cases}
    probes = {judged.line.number: judged for case in metrics.cases for judged in case.probes if judged.line}
    for line in metrics.lines:
        if line.flaw and (written := parse_line(line.source)[0]):
            case = cases.get(anchored_path(line.anchor or "", project.tree, cases))
            entry = _repaired(written, case, probes.get(line.number), project.config.timeout_seconds)
            text = as_line(entry, project.readings[metrics.path].encoding)
            if entry != written and parse_line(text)[0]:
                found[line.number] = Repair(text, flaws_of(entry))
    return found


def _repaired(written: _Entry, case: Case | None, judged: JudgedProbe | None, limit_seconds: int) -> _Entry:
    normalised = normalised_entry(written)
    entry = dict(normalised)
    for key in validation.schema(SCHEMA)["properties"]:
        if key in entry and key not in _NEVER_GUESSED and not _is_valid(key, entry[key]):
            _set_aside(entry, key)
    for key, value in (*_from_the_line(normalised), *(_from_the_log(case, judged) if case else ())):
        if key not in entry and _is_valid(key, value):
            entry[key] = value
    if entry.get("invoked") is not None:
        entry.setdefault("session_id", "unknown")
        opts_out = bool(normalised.get("opt_out") or (case and case.deliberation.standing_opt_out))
        if entry["invoked"]:
            entry.setdefault("gate_decision", "reject_opt_out" if opts_out else "run")
        elif opts_out or entry.get("mode") == "lightweight":
            entry.setdefault("gate_decision", "skip_opt_out" if opts_out else "skip_lightweight")
    if entry.get("invoked") and entry.get("resolved_action") is None:
        if action := _due_action(entry, judged, limit_seconds):
            entry["resolved_action"] = action
    output, failure = entry.get("gabriel_output"), run_of(entry).failure
    has_no_result = entry.get("invoked") is False or failure
    # Only a format error explains a verdict that breaks the contract.
    gives_verdict = isinstance(output, dict) and output.get("verdict") in ("confirmed", "refuted")
    is_evidence = gives_verdict and failure != FORMAT_ERROR
    if has_no_result and not is_evidence and not _is_valid("gabriel_output", output):
        _set_aside(entry, "gabriel_output")
    return entry


def _is_valid(key: str, value: object) -> bool:
    return not validation.faults(f"{SCHEMA}#/properties/{key}", value)


def _set_aside(entry: _Entry, key: str) -> None:
    """Rename a key to `<key>_as_written`, unless that name is taken."""
    if f"{key}_as_written" not in entry:
        entry[f"{key}_as_written"] = entry.pop(key)


def _from_the_line(normalised: _Entry) -> Iterator[tuple[str, object]]:
    """The values that the line's other keys and spellings imply."""
    yield from ((key, normalised[name]) for key, names in _SYNONYMS.items() for name in names if name in normalised)
    yield "invoked", implied_invoked(normalised)
    for key in ("retry_count", "elapsed_ms"):
        if (whole := str(normalised.get(key)).partition(".")[0]).isdecimal():
            yield key, int(whole)
    mode = str(normalised.get("mode")).lower()
    if mode.startswith(("light", "軽量")) or normalised.get("gate_decision") == "skip_lightweight":
        yield "mode", "lightweight"
    if mode.startswith("aot"):
        yield "mode", "aot"
    if normalised.get("phase"):
        yield "phase", "AUTONOMOUS" if "autonom" in str(normalised["phase"]).lower() else "standard"


def _from_the_log(case: Case, judged: JudgedProbe | None) -> Iterator[tuple[str, object]]:
    yield "timestamp", case.record.date
    yield "mode", "lightweight" if case.is_lightweight else "aot"
    if judged or not case.probes:
        yield "invoked", judged is not None
    if judged and not judged.probe.failure:
        yield "gabriel_output", summary_of(judged.output)


def _due_action(entry: _Entry, judged: JudgedProbe | None, limit_seconds: int) -> str | None:
    """The table's action for the line's values. Where they allow several, its probe in the log decides."""
    run = run_of(entry)
    run = run._replace(round=judged.round) if judged and run.round is None else run
    actions = run.right_actions(entry.get("elapsed_ms"), limit_seconds)
    if judged and judged.branch and judged.branch.action in actions:
        return judged.branch.action
    is_complete = run.output and run.output.verdict and run.output.recommended_action
    return actions[0] if is_complete and actions and "escalate_critical_max" not in actions[1:] else None

"""Completing a metrics line that an agent wrote by guessing, with what follows from the line itself."""

from typing import Any

from magi_lint.base import validation
from magi_lint.kinds.deliberation.metrics import SCHEMA
from magi_lint.kinds.deliberation.verdicts import BY_ACTION

_SYNONYMS = {"timestamp": ("ts", "time", "datetime", "date"), "session_id": ("session", "sessionId")}
_GATE_RUNS = {"run": True, "reject_opt_out": True, "skip_lightweight": False, "skip_opt_out": False}


def completed(entry: dict[str, Any]) -> dict[str, Any]:
    """A copy with letter case mended and implied keys added. A stated value is never replaced by another."""
    keys = validation.schema(SCHEMA)["properties"]
    entry = _with_right_case(entry, keys)
    if isinstance(entry.get("opt_out"), dict):
        entry["opt_out"] = _with_right_case(entry["opt_out"], keys["opt_out"]["properties"])
    if isinstance(entry.get("gabriel_output"), dict):
        entry["gabriel_output"] = _completed_output(entry["gabriel_output"])
    for key, synonyms in _SYNONYMS.items():
        for value in (entry[name] for name in synonyms if name in entry):
            if not validation.faults(f"{SCHEMA}#/properties/{key}", value):
                entry.setdefault(key, value)
    if (invoked := implied_invoked(entry)) is not None:
        entry.setdefault("invoked", invoked)
    if gate := _implied_gate(entry):
        entry.setdefault("gate_decision", gate)
    if entry.get("gate_decision") == "skip_lightweight":
        entry.setdefault("mode", "lightweight")
    elif invoked and "-magi-" in str(entry.get("anchor")):
        entry.setdefault("mode", "aot")  # the only mode in which a log is probed
    return entry


def implied_invoked(entry: dict[str, Any]) -> bool | None:
    """Whether gabriel ran, by `invoked` or else by the other keys; None if nothing tells."""
    invoked, gate, action = map(entry.get, ("invoked", "gate_decision", "resolved_action"))
    if isinstance(invoked, bool):
        return invoked
    if entry.get("gabriel_output") or str(action) in BY_ACTION:
        return True
    return _GATE_RUNS.get(str(gate))


def _implied_gate(entry: dict[str, Any]) -> str | None:
    opts_out = isinstance(entry.get("opt_out"), dict)
    if entry.get("invoked") is True:
        return "reject_opt_out" if opts_out else "run"
    if entry.get("invoked") is False and opts_out:
        return "skip_opt_out"
    return "skip_lightweight" if entry.get("invoked") is False and entry.get("mode") == "lightweight" else None


def _completed_output(output: dict[str, Any]) -> dict[str, Any]:
    output = _with_right_case(output, validation.schema(f"{SCHEMA}#/definitions/summary")["properties"])
    # With the count it is a summary, whose reasoning may be shortened or left out.
    if isinstance(output.get("affected_atoms"), list) and validation.faults("gabriel-output.schema.json", output):
        output.setdefault("affected_atoms_count", len(output["affected_atoms"]))
    return output


def _with_right_case(values: dict[str, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    def mended(key: str, value: Any) -> Any:
        words = filter(None, schemas.get(key, {}).get("enum", ())) if isinstance(value, str) else ()
        return next((word for word in words if word.lower() == value.lower()), value)

    return {key: mended(key, value) for key, value in values.items()}

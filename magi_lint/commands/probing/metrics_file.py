"""New lines for the metrics file."""

import json
from collections.abc import Sequence
from typing import Any

from magi_lint.base import limits, validation
from magi_lint.base.decoding import Decoded, decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.memo import Memo
from magi_lint.kinds.deliberation.metrics import SCHEMA, Line, as_line
from magi_lint.kinds.deliberation.metrics_cache import read_metrics
from magi_lint.kinds.deliberation.model import Output
from magi_lint.repository.tree import Tree
from magi_lint.repository.writing import inside


def refusal(reason: str) -> UsageError:
    return UsageError(reason + "\n" + say("Nothing was written."))


def cannot_read(path: str, cause: str, line: int = 1) -> UsageError:
    return refusal(say("{path}:{line} cannot be read: {cause}", path=path, line=line, cause=cause))


def held_metrics(tree: Tree, path: str, memo: Memo) -> tuple[bytes | None, list[Line]]:
    """The file's bytes, if there is one, and its lines."""
    inside(tree.root, path)
    try:
        content = tree.read(path, limits.METRICS_BYTES) if tree.has(path) else None
        return content, read_metrics(content, memo).lines if content else []
    except Unreadable as problem:
        raise cannot_read(path, problem.cause, problem.line) from None


def new_entry(timestamp: str, session_id: str, anchor: str, **values: Any) -> dict[str, Any]:
    return {
        "schema_version": 1,
        "timestamp": timestamp,
        "session_id": session_id,
        "mode": "aot",
        **values,
        "anchor": anchor,
    }


def summary_of(output: Output) -> dict[str, Any]:
    return {
        "verdict": output.verdict,
        "severity": output.severity,
        "affected_atoms_count": output.atom_count,
        "recommended_action": output.recommended_action,
        "confidence": output.confidence,
    }


def flaws(entry: dict[str, Any]) -> str:
    return "; ".join(fault.message for fault in validation.faults(SCHEMA, entry))


def appended(content: bytes, entries: Sequence[dict[str, Any]]) -> bytes:
    """The file's whole new content, in its own encoding and line ends."""
    try:
        decoded = decode(content)
    except Unreadable:
        decoded = Decoded(content.decode(errors="replace"))
    # Escapes read the same in every legacy encoding, whichever the file's really is.
    lines = map(as_line if decoded.encoding.lower().startswith("utf") else json.dumps, entries)
    lead = decoded.line_end if decoded.text and decoded.text[-1] not in "\r\n" else ""
    return content + decoded.encode(lead + "".join(line + decoded.line_end for line in lines))

"""Pieces of logs, and the findings that they are expected to give."""

from tests.support import NEW_LOG, log

NOTICE = "\n> **[CRITICAL by gabriel]**: It floods.\n"
WARNED = "## gabriel probe\n\n- verdict: refuted\n- severity: warning\n- affected_atoms: A1\n- confidence: 0.7\n"
ANNOTATED = WARNED + "- Handling: annotate\n\n> **[WARNING by gabriel]**: It floods.\n"
ABORTED = (
    "## gabriel probe\n\n- verdict: refuted / recommended_action: abort\n- 処理: {}\n\n> **[ABORT by gabriel]**: x y\n"
)
DOUBT, NOT_HELD, NO_ROUND = ["verdict/unstated-branch"], ["verdict/not-held"], ["verdict/missing-re-magi"]
UNCLEAR = ["log/unclear"]
OPTED_OUT = "## gabriel opt-out\n\n- Reason: It is urgent.\n- Declared by: Ana\n- Date: 2026-05-11\n"
NOTED = (
    "## gabriel probe\n\n- verdict: refuted / severity: info / affected_atoms: A1\n\n> **[INFO by gabriel]**: Wet.\n"
)
WRONG = ["verdict/wrong-branch"]
INFO = WARNED.replace("warning", "info")


def rules(folder, *sections, **parts):
    return folder.write(NEW_LOG, log(*sections, **parts)).rules(metrics_optional=True, ignore=["log/synthesis-missing"])

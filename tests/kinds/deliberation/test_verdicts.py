from itertools import product

import pytest

from magi_lint.kinds.deliberation.verdicts import (
    OUTCOMES,
    RECOMMENDATIONS,
    SEVERITIES,
    TABLE,
    VERDICTS,
    Situation,
    branch_for,
)
from tests.support import CHECKOUT, CRITICAL, NEW_LOG, log


def by_the_protocol(failure, recommendation, verdict, severity, after_re_magi):
    """The priority order, written out apart from the table."""
    if failure:
        return f"handle_{failure}"
    if recommendation == "abort":
        return "escalate_abort"
    if verdict != "refuted":
        return f"proceed_{verdict}"
    if severity == "critical":
        return "escalate_critical_max" if after_re_magi else "re_magi"
    return "annotate_warning" if severity == "warning" else "record_only"


def test_every_combination():
    for situation in product(
        (None, "timeout", "format_error"), (None, *RECOMMENDATIONS), VERDICTS, SEVERITIES, (False, True)
    ):
        assert branch_for(Situation(*situation)).action == by_the_protocol(*situation), situation


PROBES = {
    "handle_timeout": ("finalise", "- verdict: inconclusive\n- (timeout 注記)"),
    "handle_format_error": ("finalise", "- verdict: inconclusive\n- (format_error 注記)"),
    "escalate_abort": ("escalate", "- verdict: confirmed / recommended_action: abort"),
    "escalate_critical_max": ("escalate", "- verdict: refuted / severity: critical"),
    "re_magi": ("re-magi", "- verdict: refuted / severity: critical"),
    "annotate_warning": ("annotate", "- verdict: refuted / severity: warning / recommended_action: re-magi"),
    "record_only": ("record", "- verdict: refuted / severity: info"),
    "proceed_confirmed": ("finalise", "- verdict: confirmed"),
    "proceed_inconclusive": ("finalise", "- verdict: inconclusive"),
}
HANDLINGS = {
    "finalise": ("結論を確定する", "finalise the conclusion"),
    "annotate": ("指摘を併記する", "annotate and proceed"),
    "record": ("記録のみとする", "record only"),
    "re-magi": ("再 MAGI を行う", "run a re-MAGI"),
    "escalate": ("人間にエスカレーションする", "escalate to the user"),
}


@pytest.mark.parametrize("action", PROBES)
@pytest.mark.parametrize("stated", OUTCOMES)
def test_every_stated_outcome_against_every_required_one(folder, action, stated):
    required, fields = PROBES[action]
    earlier = [CRITICAL, "## re-MAGI\n\nA1 is revised.\n"] * (action == "escalate_critical_max")
    for handling in HANDLINGS[stated]:
        folder.write(NEW_LOG, log(*earlier, f"## gabriel probe\n\n{fields}\n- 処理: {handling}\n"))
        probe = folder.facts(NEW_LOG)["probes"][-1]
        assert (probe["required_action"], probe["stated_outcome"]) == (action, stated)
        assert ("verdict/wrong-branch" in folder.rules()) == (stated != required)


def test_the_docs_show_the_table():
    rows = [f"| `{branch.action}` | {branch.outcome} | {branch.notice or 'none'} |" for branch in TABLE]
    page = (CHECKOUT / "docs/magi-logs.md").read_text(encoding="utf-8")
    places = [page.find(row) for row in rows]
    assert places == sorted(places)
    assert -1 not in places

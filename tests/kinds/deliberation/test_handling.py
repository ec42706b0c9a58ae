import pytest

from magi_lint.kinds.deliberation.ledger import stated_outcome
from magi_lint.kinds.deliberation.read.handling import parse_handling
from magi_lint.kinds.deliberation.verdicts import OUTCOMES
from magi_lint.markup.text import Stated, plain
from tests.support import NEW_LOG, log


def judged(text, due):
    return stated_outcome(parse_handling(Stated(plain(text), 1)), due)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("再 MAGI なしで確定", "finalise"),
        ("再 MAGI ではなく、併記とする", "annotate"),
        ("再MAGIは行わず確定する", "finalise"),
        ("再 MAGI や人間エスカレーションは不要。併記する", "annotate"),
        ("再 MAGI の必要はない。記録のみ", "record"),
        ("保留にはしない。確定する", "finalise"),
        ("再 MAGI 上限に達したので保留", "escalate"),
        ("結論を確定する（指摘は記録のみ）", "record"),
        ("結論を確定する（inconclusive の注記を併記）", "finalise"),
        ("結論を確定する。実装は保留", "finalise"),
        ("併記する（`recommended_action=re-magi` は分岐を決めない）", "annotate"),
        ("再 MAGI を行う（AC-W-C-7 により 1 回まで）", "re-magi"),
        ("再 MAGI を行う。次も critical なら保留", "re-magi"),
        ("AC-W-C-6", "annotate"),
        ("`escalate_abort`", "escalate"),
        ("確定は見送り、保留", "escalate"),
        ("no re-MAGI; finalise", "finalise"),
        ("annotate instead of escalating", "annotate"),
        ("escalation is not needed, so record only", "record"),
        ("do not finalise and escalate", "escalate"),
        ("the re-MAGI limit is reached; on hold", "escalate"),
        ("確定。再 MAGI を行う必要はない", "finalise"),
        ("確定。保留事項なし（併記すべき指摘なし）", "finalise"),
        ("再 MAGI の結論を確定する", "finalise"),
        ("The re-MAGI resolved it; finalise", "finalise"),
        ("Finalise; re-MAGI isn't needed and there is nothing to escalate", "finalise"),
        ("All premises hold, so finalise", "finalise"),
        ("The conclusion held, so finalise", "finalise"),
        ("Finalise. Escalation avoided.", "finalise"),
        ("確定する。再 MAGI は過剰と判断", "finalise"),
        ("run the re-MAGI on A2, then finalise", "re-magi"),
        ("再 MAGI もエスカレーションも要らない。このまま進める", "finalise"),
        ("Finalised. The on-hold ticket can be closed", "finalise"),
        ("Step 1 に戻る（次はエスカレーション）", "re-magi"),
        ("conclusion settled", "finalise"),
        ("conclusion is final", "finalise"),
        ("併記し再 MAGI なし", "annotate"),
        ("指摘を併記して結論は変更しない", "annotate"),
        ("再 MAGI（AC-W-C-5）は行わない。併記する", "annotate"),
        ("警告ラベルを付けて確定", "annotate"),
        ("警告を付けて前進", "annotate"),
        ("指摘を結論の脇に書き添えて確定", "annotate"),
        ("carry the finding alongside the conclusion and finalise", "annotate"),
        ("noted; the conclusion does not change", "record"),
        ("記録のみで再 MAGI なし", "record"),
        ("noted for the record only; the conclusion is unchanged", "record"),
        ("指摘は採用せず、記録に留める", "record"),
        ("結論を撤回し、Step 1 に戻る", "re-magi"),
        ("discard the conclusion and go back to Divergence", "re-magi"),
        ("MAGI conclusion held pending the user's decision (no re-MAGI)", "escalate"),
        ("no re-MAGI or escalation; the conclusion stands", "finalise"),
        ("inconclusive の注記を併記して進む", "finalise"),
    ],
)
def test_a_right_handling_passes(text, outcome):
    assert judged(text, outcome) == (outcome, False)


@pytest.mark.parametrize(
    ("text", "due", "stated"),
    [
        ("指摘は併記せず、そのまま進む", "annotate", None),
        ("no annotation needed", "annotate", None),
        ("proceed without annotating", "annotate", None),
        ("併記（警告ラベル）はしない", "annotate", None),
        ("警告ラベルは付けず確定", "annotate", "finalise"),
        ("the finding is dismissed; finalise", "annotate", "finalise"),
        ("record only", "annotate", "record"),
        ("警告ラベルを外す", "annotate", None),
        ("finalise the conclusion, Tuesday morning", "annotate", "finalise"),
        ("MAGI 結論を確定（inconclusive 注記を添付）", "annotate", "finalise"),
        ("MAGI 結論を確定（gabriel 補強として記録）", "record", "finalise"),
        ("再 MAGI や人間エスカレーションは不要。併記する", "re-magi", "annotate"),
        ("skip the re-MAGI and finalise", "re-magi", "finalise"),
        ("The conclusion held, so finalise", "escalate", "finalise"),
        ("保留にはしない", "escalate", None),
        ("escalation is not needed", "escalate", None),
        ("annotate and proceed", "finalise", "annotate"),
        ("確定しない", "finalise", None),
    ],
)
def test_unmistakable_words_make_the_branch_wrong(text, due, stated):
    assert judged(text, due) == (stated, True)


@pytest.mark.parametrize(
    ("text", "due"),
    [
        *(("we slept on it", due) for due in OUTCOMES),
        ("併記は過剰と判断", "annotate"),
        ("treated as inconclusive, and escalated", "finalise"),
        ("指摘を却下", "annotate"),
        ("結論を確定する。実装は保留", "escalate"),
        ("確定する（`recommended_action=re-magi`）", "re-magi"),
        ("annotation seemed excessive", "annotate"),
        ("併記する理由が見当たらない", "annotate"),
        ("併記の必要性は低い", "annotate"),
        ("後日併記する", "annotate"),
        ("too minor to annotate", "annotate"),
        ("we would annotate if it mattered", "annotate"),
        ("併記する。いや、併記しない", "annotate"),
        ("結論を保留し、承認後に確定", "finalise"),
        ("必要なら再 MAGI。今は確定", "re-magi"),
    ],
)
def test_other_words_leave_the_branch_unstated(text, due):
    assert judged(text, due) == (None, False)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("- 処理: 以下の指摘を\n  結論に併記する", "annotate"),
        ("- 処理:\n  - 再 MAGI なし\n  - 併記する", "annotate"),
        ("\n### 処理\n\n併記する。", "annotate"),
        ("\n## Step 4.1: dispatch\n\n併記する。", "annotate"),
        ("\n分岐は AC-W-C-6 に当たる。", "annotate"),
        ("\n> **[WARNING 2 by gabriel]**: 古い。", "annotate"),
        ("\n> [WARNING by gabriel]: 古い。", "annotate"),
        ("- reasoning: AC-W-C-7 の扱いが 処理: 保留 と矛盾する", None),
        ("- 処理: 警告ラベルを付けて確定", "annotate"),
        ("- 処理: 記録して確定", "finalise"),
        ("- 処理: そのまま進む", None),
        ("- reasoning:\n  - Action: escalate alerts are missing\n- Handling: annotate", "annotate"),
        ("\n→ 結論に併記する。", "annotate"),
        ("- 処理: あとで考える\n\n> **[WARNING by gabriel]**: 古い。", None),
        ("- 処理: ~~併記する~~ 確定", "finalise"),
        ("\n| 項目 | 値 |\n|--|--|\n| 処理 | 併記する |", "annotate"),
        ("\n**Handling:**\n\nAnnotate and proceed.", "annotate"),
        ("\n> [!NOTE]\n> 余談。", None),
    ],
)
def test_where_the_handling_stands(folder, text, outcome):
    folder.write(NEW_LOG, log(f"## gabriel probe\n\n- verdict: refuted / severity: warning\n{text}\n"))
    assert folder.facts(NEW_LOG)["probes"][0]["stated_outcome"] == outcome


@pytest.mark.parametrize(
    ("handling", "action"),
    [
        ("タイムアウトのため確定", "handle_timeout"),
        ("フォーマット不備のため確定", "handle_format_error"),
        ("確定\n- 注記: timeout（365 秒で打ち切り）", "handle_timeout"),
        ("確定\n- 注記: timeout の設定を見直す", "proceed_inconclusive"),
        ("タイムアウト 360 秒以内に応答。確定", "proceed_inconclusive"),
        ("タイムアウトはしていない。確定", "proceed_inconclusive"),
        ("answered within the timeout; finalise", "proceed_inconclusive"),
    ],
)
def test_failures(folder, handling, action):
    folder.write(NEW_LOG, log(f"## gabriel probe\n\n- verdict: inconclusive\n- 処理: {handling}\n"))
    assert folder.facts(NEW_LOG)["probes"][0]["required_action"] == action


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("分岐は併記とした。", "annotate"),
        ("**処理**は記録のみとする。", "record"),
        ("キューの処理は保留される。", None),
    ],
)
def test_a_handling_told_as_a_sentence(folder, sentence, outcome):
    folder.write(NEW_LOG, f"## gabriel probe\n\n- verdict: refuted\n\n{sentence}\n")
    assert folder.facts(NEW_LOG)["probes"][0]["stated_outcome"] == outcome

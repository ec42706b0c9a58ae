import pytest

from magi_lint.kinds.deliberation.read.handling import outcomes_in
from magi_lint.markup.text import key
from tests.support import NEW_LOG, log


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
        ("あとで考える", None),
    ],
)
def test_the_branch_not_taken_is_not_the_outcome(text, outcome):
    assert outcomes_in(key(text))[0] == ((outcome,) if outcome else ())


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
        ("今回の分岐は併記とした。", "annotate"),
        ("**処理**は記録のみとする。", "record"),
        ("キューの処理は保留される。", None),
    ],
)
def test_a_handling_told_as_a_sentence(folder, sentence, outcome):
    folder.write(NEW_LOG, f"## gabriel probe\n\n- verdict: refuted\n\n{sentence}\n")
    assert folder.facts(NEW_LOG)["probes"][0]["stated_outcome"] == outcome

"""Only structure decides: headings, tables, labels, notices and JSON."""

import pytest

from tests.support import CONFIRMED, CRITICAL, NEW_LOG, SYNTHESIS, TABLE, VOICES, log

NOTICE = "\n> **[CRITICAL by gabriel]**: It floods.\n"
WARNED = "## gabriel probe\n\n- verdict: refuted\n- severity: warning\n- affected_atoms: A1\n- confidence: 0.7\n"
ANNOTATED = WARNED + "- Handling: annotate\n\n> **[WARNING by gabriel]**: It floods.\n"
ABORTED = (
    "## gabriel probe\n\n- verdict: refuted / recommended_action: abort\n- 処理: {}\n\n> **[ABORT by gabriel]**: x y\n"
)
DOUBT, NOT_HELD, NO_ROUND = ["verdict/unstated-branch"], ["verdict/not-held"], ["verdict/missing-re-magi"]


def rules(folder, *sections, **parts):
    return folder.write(NEW_LOG, log(*sections, **parts)).rules(metrics_optional=True, ignore=["log/synthesis-missing"])


@pytest.mark.parametrize(
    ("handling", "round", "found"),
    [
        ("再 MAGI を実施した", "", []),
        ("a re-MAGI was run", "", []),
        ("再 MAGI を実施する", "", DOUBT),
        ("再 MAGI 1 ラウンドを指示する", "", NO_ROUND),
        ("再 MAGI を実施した", "## 再 MAGI\n", NO_ROUND),
        ("再 MAGI を実施した", "## 再 MAGI（実施せず）\n\nA1 はそのまま。\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\nSkipped for lack of time.\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\nWe didn't hold one.\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\n(TBD)\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\n### Atom A1'\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\n~~A1 is revised.~~\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\n- MELCHIOR:\n- BALTHASAR:\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\n- MELCHIOR: （省略）\n- BALTHASAR: （省略）\n", NO_ROUND),
        (
            "re_magi",
            "## re-MAGI\n\nA1 again.\n\n- MELCHIOR: [fill in: for]\n- BALTHASAR: [fill in: risks]\n",
            ["log/placeholder"] * 2 + NO_ROUND,
        ),
        ("re_magi", "## re-MAGI\n\nSkipped jobs are retried now.\n", []),
        ("re_magi", "## 再 MAGI\n\n省略記法をやめる。\n", []),
        ("再 MAGI を実施した", "## Round 2\n", NO_ROUND),
        ("re_magi", "## re-MAGI\n\nThe survey is skipped on Sundays.\n", []),
        ("re_magi", "## re-MAGI\n\nNothing changed.\n", []),
        ("re_magi", f"## 再 MAGI\n\nA2 の再審議は不要。\n\n{VOICES}", []),
        ("re_magi", "## re-MAGI\n\n| Voice | View |\n|-|-|\n| MELCHIOR | a |\n| BALTHASAR | b |\n", []),
        ("re_magi", "## 再審議\n\nA1 は門の脇に改める。\n", []),
        ("re_magi", "MELCHIOR は門を推し、BALTHASAR は柵を求めた。\n", NO_ROUND),
        ("re_magi", "MELCHIOR: the gate. BALTHASAR: fence it.\n", []),
        ("re_magi", "MELCHIOR → 門の脇。\n\n（BALTHASAR）柵が要る。\n", []),
        ("re_magi", "MELCHIOR と BALTHASAR の意見は変わらない。\n", NO_ROUND),
        ("結論はいったん保留", f"## re-MAGI\n\n{VOICES}", ["verdict/wrong-branch"]),
        ("we slept on it", f"## re-MAGI\n\n{VOICES}", DOUBT),
    ],
)
def test_a_further_round(folder, handling, round, found):
    assert sorted(rules(folder, f"{CRITICAL}- 処理: {handling}\n{NOTICE}", round, CONFIRMED)) == found


@pytest.mark.parametrize(
    ("ending", "found"),
    [
        ("", NOT_HELD),
        ("ステータス: 保留\n", []),
        ("**Status**: held\n", []),
        ("## Escalation\n\nIt went to the user.\n", NOT_HELD),
        ("The decision is on hold.\n", NOT_HELD),
        ("保留中のメッセージは破棄する。\n", NOT_HELD),
        ("請求書の発行は保留する。\n", NOT_HELD),
        ("The invoices are on hold.\n", NOT_HELD),
        ("- 請求書: 保留\n", NOT_HELD),
        ("This invoice is on hold.\n", NOT_HELD),
        ("来月まで請求は保留。\n", NOT_HELD),
        ("回答があるまでは保留。\n", NOT_HELD),
        ("The move is on hold until the user rules.\n", NOT_HELD),
        ("Pending jobs are dropped.\n", NOT_HELD),
        ("## Synthesis\n\nNo final conclusion: awaiting the user.\n", []),
        ("## Synthesis\n\nThe move waits until the user rules.\n", NOT_HELD),
        ("**Final conclusion**: On hold and escalated to the user.\n", []),
        ("Final conclusion: on hold (保留) after the abort.\n", []),
        ("最終結論: 保留し L1 の対応を待つ。\n", []),
        ("最終結論: 保留した注文は捨てる。\n", NOT_HELD),
        ("## Step 5: AoT Synthesis\n\n保留。\n", []),
        ("## Synthesis（保留）\n\n**統合結論**: 裏に置く。\n", []),
        ("## Synthesis\n\n**Status**: on hold until the user rules.\n\n**統合結論**: 裏に置く。\n", []),
        ("## Synthesis\n\n**Status**: on hold\n\n**最終結論**: 裏に置く。\n", NOT_HELD),
        ("## Synthesis\n\n**最終結論**: 裏に置く。\n\n**Status**: on hold\n", []),
        ("## Synthesis\n\nPending orders go to the hall.\n", NOT_HELD),
        ("## Synthesis\n\n保留中の注文は裏に置く。\n", NOT_HELD),
        ("## Synthesis\n\n保留キューを作る。\n", NOT_HELD),
        ("## Synthesis\n\n**統合結論**: 裏に置く。\n\n**最終結論**: 保留\n", []),
        ("## Synthesis\n\n**統合結論**: 保留\n\n**最終結論**: 裏に置く。\n", NOT_HELD),
        ("## Synthesis\n\n| 項目 | 値 |\n|-|-|\n| 最終結論 | 保留 |\n", []),
        (f"{SYNTHESIS}\nユーザーの裁定を待つ。\n", NOT_HELD),
        (f"{SYNTHESIS}\nユーザー判断を待たずに確定した。\n", NOT_HELD),
        (f"{SYNTHESIS}\nユーザーの承認は得ていない。\n", NOT_HELD),
        (f"{SYNTHESIS}\nThe user has not ruled.\n", NOT_HELD),
        (f"{SYNTHESIS}\nThat option was ruled out.\n", NOT_HELD),
        (f"{SYNTHESIS}\nCASPAR の裁定により進める。\n", NOT_HELD),
        (f"{SYNTHESIS}\n- Ruling: none yet\n", NOT_HELD),
        (f"## Ruling\n\n{SYNTHESIS}", NOT_HELD),
        (f"## User decision (pending)\n\nWe asked on Monday.\n\n{SYNTHESIS}", NOT_HELD),
        (f"## ユーザー裁定\n\nまだ回答がない。\n\n{SYNTHESIS}", NOT_HELD),
        (f"## ユーザー裁定\n\n追加の調査は不要、裏に置く。\n\n{SYNTHESIS}", []),
        (f"## Ruling\n\nPending orders go first.\n\n{SYNTHESIS}", []),
        (f"## 裁定\n\n在庫が戻るまで待つ。\n\n{SYNTHESIS}", []),
        (f"## 裁定\n\n#{SYNTHESIS}", NOT_HELD),
        (f"## Awaiting ruling\n\nWe asked on Monday.\n\n{SYNTHESIS}", NOT_HELD),
        (f"## Ruling\n\nNo new lot; use the hall.\n\n{SYNTHESIS}", []),
        (f"## Decision by Priya\n\n> Use the hall.\n\n{SYNTHESIS}", []),
        (f"**ユーザーの判断**: 裏に置く。\n\n{SYNTHESIS}", []),
        (f"翌日、ユーザーが案 B を承認した。\n\n{SYNTHESIS}", NOT_HELD),
        (f"ユーザー:「裏でよい」\n\n{SYNTHESIS}", NOT_HELD),
        (f"## CASPAR の裁定\n\n裏に置く。\n\n{SYNTHESIS}", NOT_HELD),
        (f"On Monday the user chose the hall.\n\n{SYNTHESIS}", NOT_HELD),
    ],
)
def test_a_hold_or_a_ruling(folder, ending, found):
    assert rules(folder, ABORTED.format("人間にエスカレーションする"), ending) == found


@pytest.mark.parametrize(
    ("ending", "found"),
    [
        ("## Synthesis\n\n暫定案は裏に置く。\n", NOT_HELD),
        ("## Synthesis\n\n裏が有力。ユーザーの裁定を待つ。\n", NOT_HELD),
        ("## Synthesis\n\n保留を解除し、裏に置く。\n", NOT_HELD),
        ("## その後\n\n回答を得てからどちらかで確定する。\n", []),
        ("## Decision\n\nThe hall.\n", NOT_HELD),
        ("## Synthesis\n\nあとで消す方式にする。\n", NOT_HELD),
        ("## Synthesis\n\n不要な区画は閉じる。\n", NOT_HELD),
        ("## Synthesis\n\nTBD signs are taken down at once.\n", NOT_HELD),
    ],
)
def test_a_conclusion_after_a_hold(folder, ending, found):
    assert rules(folder, ABORTED.format("結論は保留"), ending) == found


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- verdict: confirmed\n", 2),
        ("## Notes\n\n- verdict: refuted / severity: warning / confidence: 0.9\n", 2),
        ("## Notes\n\n- verdict: refuted / severity: warning / affected_atoms: A2\n", 2),
        ('```json\n{"verdict": "confirmed"}\n```\n', 2),
        (f'{SYNTHESIS}\nRe-ran it:\n\n```json\n{{\n  "verdict": "confirmed",\n  "confidence": 0.9\n}}\n```\n', 2),
        (f"{SYNTHESIS}\ngabriel を再実行したところ confirmed（confidence 0.9）だった。\n", 1),
        (f"{SYNTHESIS}\n| verdict | confidence |\n|-|-|\n| confirmed | 0.9 |\n", 2),
        (WARNED, 2),
        ("## 追記\n\ngabriel を再実行した。verdict: refuted / severity: critical / affected_atoms: [A1]\n", 2),
        ("## 追記\n\ngabriel が verdict: refuted / severity: critical なら再 MAGI となる。\n", 1),
        ("- verdict: refuted / severity: warning / affected_atoms: A1 / confidence: 0.7\n- Handling: annotate\n", 2),
        ("## Notes\n\n- verdict: refuted / severity: warning / confidence: 0.70\n", 1),
        ('## Appendix\n\n```json\n{"verdict": "confirmed", "confidence": 0.9}\n```\n', 1),
        ("Had A1 moved, gabriel would have said confirmed with confidence 0.9.\n", 1),
        ("The landlord confirmed the rent.\n", 1),
    ],
)
def test_every_stated_result_is_accounted_for(folder, text, count):
    assert len(folder.write(NEW_LOG, log(ANNOTATED, text)).facts(NEW_LOG)["probes"]) == count


@pytest.mark.parametrize(
    ("recap", "differs"),
    [
        ("- verdict: confirmed", False),
        ("- 1 巡目: refuted / critical\n- 2 巡目: confirmed", False),
        ("- verdict: refuted / severity: critical\n- verdict: confirmed", False),
        ("- verdict: confirmed\n- verdict: refuted / severity: critical", False),
        ("- verdict: refuted / severity: critical", True),
        ("- verdict: confirmed / confidence: 0.81", True),
        ("- verdict: confirmed / confidence: 0.804", False),
    ],
)
def test_a_recap_of_two_rounds(folder, recap, differs):
    probes = (f"{CRITICAL}{NOTICE}", "## re-MAGI\n", VOICES, CONFIRMED + "- confidence: 0.8\n")
    assert (
        rules(folder, *probes, SYNTHESIS, f"**gabriel probe 結果**:\n{recap}\n") == ["probe/recap-mismatch"] * differs
    )


@pytest.mark.parametrize(
    "text",
    [
        "**refuted** (severity warning, confidence 0.7), affecting A1",
        "判定 refuted、重大度 warning、対象 A1、確信度 0.7。",
        "Verdict refuted, severity warning, atoms A1, confidence 0.7. Summary: it floods.",
        "結果: refuted / warning / A1 / 0.7",
        "Result: refuted / warning on A1, confidence 0.7.",
        "refuted / warning / affected_atoms: [A1] / confidence 0.7",
        "今回の判定は refuted、severity は warning、確信度は 0.7。対象 Atom は A1。",
        "- 対象: CASPAR の結論\n- verdict: refuted（warning）\n- affected_atoms: A1\n- confidence: 0.7",
        "- 判定: refuted\n- 重大度: warning\n- 対象: A1\n- 確信度: 0.7",
        "```yaml\nverdict: refuted\nseverity: warning\naffected_atoms: [A1]\nconfidence: 0.7\n```",
        "> verdict: refuted\n> severity: warning\n> affected_atoms: A1\n> confidence: 0.7",
        "### Verdict\n\nrefuted\n\n### Severity\n\nwarning\n\n### Affected atoms\n\n- A1\n\n### Confidence\n\n0.7",
        '```json\n{\n "verdict": "refuted",\n "severity": "warning",\n "affected_atoms": [\n  "A1"\n ],\n'
        ' "reasoning": "confidence: low", "confidence": 0.7\n}\n```',
    ],
)
def test_a_result_in_another_form(folder, text):
    (probe,) = folder.write(NEW_LOG, log(f"## gabriel probe\n\n{text}\n")).facts(NEW_LOG)["probes"]
    assert [probe[name] for name in ("required_action", "affected_atoms", "confidence")] == [
        "annotate_warning",
        ["A1"],
        0.7,
    ]


def test_an_unusable_output_that_is_shown_is_no_second_probe(folder):
    text = (
        '## gabriel probe\n\n```json\n{"verdict": "refuted"}\n```\n\n- verdict: inconclusive\n- (format_error 注記)\n'
    )
    probes = folder.write(NEW_LOG, log(text)).facts(NEW_LOG)["probes"]
    assert [probe["required_action"] for probe in probes] == ["handle_format_error"]


@pytest.mark.parametrize(
    ("table", "found"),
    [
        (TABLE.replace("Atom | Decision", "# | Question"), []),
        (TABLE.replace("Atom | Decision", "Key | What"), []),
        ("| # | Atom | Reads | Writes |\n|-|-|-|-|\n| 1 | A1 | survey | policy |\n", []),
        ("- **A1: Where**\n  - reads: survey\n  - writes: policy\n", []),
        ("1. A1 場所 — 読む状態: 調査 / 書く状態: 方針\n", []),
        ("- A1: Where\n  - Reads:\n    - survey\n  - Writes: policy\n\nA1 comes first.\n", []),
        ("- A1: Where\n  - reads: survey\n", ["atoms/state-columns"]),
        ("- A1: Where\n  - reads:\n  - writes: policy\n", ["atoms/empty-state"]),
        ("- A1: Where\n  - reads: a\n  - writes: b\n  - depends on: none\n", ["atoms/declared-dependency"]),
        (TABLE + "\n| Atom | Decision |\n|-|-|\n| A1b | More |\n", ["atoms/state-columns"]),
        (TABLE + "\n| # | 内容 | 出典 |\n|-|-|-|\n| F1 | 雨が多い | 調査 |\n", []),
        (TABLE + "\n| Atom | 依存先 |\n|-|-|\n| A1 | なし |\n", []),
    ],
)
def test_every_table_of_atoms_is_accounted_for(folder, table, found):
    assert rules(folder, CONFIRMED, table=table) == found


@pytest.mark.parametrize(
    "debate",
    [
        "| Voice | A1 |\n|-|-|\n| MELCHIOR | a |\n| BALTHASAR | b |\n| CASPAR | c |\n",
        "## Step 1\n\n**MELCHIOR**\n- A1: a\n\n**BALTHASAR**\n- A1: b\n\n## Step 3\n\n### CASPAR\n\n- A1: c\n",
        "## Step 1\n\n| Atom | MELCHIOR | BALTHASAR |\n|-|-|-|\n| A1 | a | b |\n\n## Step 3\n\n- CASPAR (A1): c\n",
        "## Step 1\n\n- MELCHIOR: A1 is easy.\n- BALTHASAR: It floods.\n\n## Atom A1\n\n- CASPAR: c\n",
        "- Divergence, MELCHIOR: a\n- **Divergence** BALTHASAR: b\n- 収束: CASPAR「A1 は裏」\n",
        "## Step 1\n\n- A1\n  - MELCHIOR: a\n  - BALTHASAR: b\n\n"
        "## Step 3 (CASPAR)\n\n| Atom | 結論 |\n|-|-|\n| A1 | c |\n",
    ],
)
def test_voices_grouped_by_step(folder, debate):
    text = f"Mode: AoT\n\n{TABLE}\n{debate}"
    assert folder.write(NEW_LOG, text).rules(select=["atoms"]) == []
    found = folder.write(NEW_LOG, text.replace("BALTHASAR", "Remarks")).check(select=["atoms"])
    assert [finding.message for finding in found] == ["A1 has no turn of BALTHASAR"]


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("gabriel opt-out 受理 (宣言者: user / 理由: 戻せる)", True),
        ("gabriel opt-out 受理 (宣言者: autonomous / 理由: 戻せる)", False),
        ("gabriel opt-out 受理 (宣言者: user / 理由: )", False),
        ("## gabriel opt-out\n\n| 項目 | 値 |\n|-|-|\n| 理由 | 急ぐ |\n| 宣言者 | L1 |\n| 日付 | 2026-05-11 |", True),
        ("## gabriel opt-out\n\n- Reason:\n  It is urgent.\n- Declared by: Ana\n- Date: 2026-05-11", True),
        ("## gabriel opt-out\n\n- Reason:\n- Declared by: Ana\n- Date: 2026-05-11", False),
        ("## gabriel opt-out\n\n障害対応中のため、2026-05-11 にユーザーが省略を指示した。", False),
        ("## gabriel opt-out\n\n急ぐため、2026-05-11 に省略した。", False),
        ("## gabriel opt-out\n\n- Reason: urgent\n- Declared by: Ana", False),
    ],
)
def test_forms_of_an_opt_out(folder, text, valid):
    assert rules(folder, text + "\n") == ["probe/invalid-opt-out"] * (not valid)


def test_inspect_says_what_each_conclusion_rests_on(folder):
    first = f"{CRITICAL}- Handling: no finalising; run a re-MAGI\n"
    folder.write(NEW_LOG, log(first, f"## re-MAGI\n\n{VOICES}", ABORTED.format("保留"), "## Ruling\n\nThe hall.\n"))
    one, two = (probe["rests_on"] for probe in folder.facts(NEW_LOG)["probes"])
    assert [one["handling"][name] for name in ("line", "basis", "affirmed", "denied")] == [
        20,
        "handling",
        ["re-magi"],
        ["finalise"],
    ]
    assert (one["further_round"], two["hold"], two["ruling"]) == ({"line": 22, "is_held": True}, 31, 35)
    assert '"no finalising; run a re-MAGI": affirms re-magi; denies finalise' in folder.cli("inspect").out


@pytest.mark.parametrize(
    ("header", "found"),
    [
        ("入力（読む） | 出力（書く）", []),
        ("Inputs | Changes", []),
        ("参照するもの | 変更するもの", []),
        ("Before | Afterwards", ["atoms/state-columns"]),
        ("Reads | Afterwards", ["atoms/state-columns"]),
        ("Owner | Notes", ["atoms/state-columns"]),
    ],
)
def test_names_of_the_state_columns(folder, header, found):
    table = TABLE.replace("Reads | Writes", header)
    assert rules(folder, CONFIRMED, table=table) == found
    if found != ["atoms/state-columns"]:
        assert "atoms/empty-state" in rules(folder, CONFIRMED, table=table.replace("policy", "あとで決める"))


@pytest.mark.parametrize(("cell", "declares"), [("A1", True), ("see A1's notes", False)])
def test_a_column_that_orders_the_atoms_under_any_name(folder, cell, declares):
    table = "| Atom | Decision | Reads | Writes | Timing |\n|-|-|-|-|-|\n| A1 | a | b | c | - |\n"
    table += f"| A2 | d | e | f | {cell} |\n"
    assert rules(folder, f"## Atom A2\n\n{VOICES}", CONFIRMED, table=table) == ["atoms/declared-dependency"] * declares


@pytest.mark.parametrize(
    ("sections", "actions"),
    [
        (["> gabriel: inconclusive (0.4)\n"], ["proceed_inconclusive"]),
        (["gabriel 判定: refuted・info（A1、0.6）。\n"], ["record_only"]),
        (["## gabriel probe: confirmed\n\nAll five points hold.\n"], ["proceed_confirmed"]),
        (["## gabriel\n\n    verdict: confirmed\n"], ["proceed_confirmed"]),
        (["## gabriel\n\nverdict=refuted severity=info atoms=A1 conf=0.7\n"], ["record_only"]),
        (["## gabriel\n\nThe timeout was set to 360 s.\n\nConfirmed.\n"], ["proceed_confirmed"]),
        (["## gabriel\n\n- verdict: confirmed（前回は refuted / critical）\n"], ["proceed_confirmed"]),
        (["```yaml\ngabriel_probe: 1\nverdict: confirmed\nconfidence: 0.9\n```\n"], ["proceed_confirmed"]),
        (["gabriel is not run, so nothing is confirmed.\n"], []),
    ],
)
def test_a_result_in_the_short_form(folder, sections, actions):
    assert [
        probe["required_action"] for probe in folder.write(NEW_LOG, log(*sections)).facts(NEW_LOG)["probes"]
    ] == actions
    assert "probe/invalid-output" not in folder.rules()


@pytest.mark.parametrize(
    ("synthesis", "found"),
    [
        ("> **[WARNING by gabriel]**: It floods.", []),
        ("WARNING by gabriel: it floods.", []),
        ("> **[WARNING by gabriel]**\n>\n> It floods.", []),
        ("**Warning (gabriel, A1):** it floods.", []),
        ("裏に置く。【警告】gabriel は浸水を指摘した。", []),
        ("Warning: wet paint.", DOUBT),
        ("Warning: gabriel's van is parked there.", DOUBT),
        ("指摘を併記する。", DOUBT),
        ("裏に置く。", DOUBT),
    ],
)
def test_with_no_handling_a_notice_in_the_synthesis_tells(folder, synthesis, found):
    assert rules(folder, WARNED, f"## Synthesis\n\n{synthesis}\n") == found


@pytest.mark.parametrize(
    ("sections", "message", "help"),
    [
        ([WARNED], "the log does not say what was done after this probe", "`- Handling: annotate_warning`"),
        (
            [WARNED + "- 処理: よしなに\n"],
            'the branch that was taken cannot be told from "よしなに"',
            "`- Handling: annotate_warning`",
        ),
        (
            [CRITICAL + "- 処理: 再 MAGI を行う\n", CONFIRMED],
            "the log does not show that the re-MAGI was held",
            "`## re-MAGI` heading",
        ),
        (
            [ABORTED.format("よしなに")],
            'the branch that was taken cannot be told from "よしなに"',
            "`- Handling: escalate_abort; the conclusion is on hold`",
        ),
    ],
)
def test_the_help_gives_the_line_to_write(folder, sections, message, help):
    (finding,) = folder.write(NEW_LOG, log(*sections)).check(select=DOUBT)
    assert (finding.message, help in finding.help) == (message, True)


def test_results_listed_together_above_their_round(folder):
    table = "| Run | verdict | severity | affected_atoms |\n|-|-|-|-|\n| 1 | refuted | critical | A1 |\n"
    table += "| 2 | confirmed | info | - |\n"
    assert (
        folder.write(NEW_LOG, log(f"## gabriel\n\n{table}", f"## re-MAGI\n\n{VOICES}")).errors(metrics_optional=True)
        == []
    )


def test_a_label_of_an_earlier_section_is_no_field(folder):
    text = log(CONFIRMED, SYNTHESIS, mode="Mode: AoT\n\n- Recommendation: the hall")
    assert folder.write(NEW_LOG, text).rules(metrics_optional=True) == []


@pytest.mark.parametrize("heading", ["gabriel probe", "gabriel", "Step 4"])
def test_a_result_in_a_sentence_is_not_guessed_at(folder, heading):
    folder.write(NEW_LOG, log(f"## {heading}\n\nOn the whole it was refuted, if mildly.\n", SYNTHESIS))
    (finding,) = folder.check(metrics_optional=True)
    assert (finding.rule, finding.line) == ("probe/unreadable", 17)
    assert "`- verdict: confirmed`" in finding.help


@pytest.mark.parametrize(
    "reasoning",
    [
        "It says\n  verdict: confirmed / confidence: 0.9",
        "\n  - Action: escalate alerts are missing\n  - verdict: confirmed",
        "The timeout (timeout note) is short, and 結論は保留 in AC-W-C-7.",
    ],
)
def test_gabriels_reasoning_decides_nothing(folder, reasoning):
    probe = ANNOTATED.replace("- Handling", f"- reasoning: {reasoning}\n- Handling")
    assert rules(folder, probe) == []


def test_where_no_probe_is_due_its_heading_may_explain_that(folder):
    heading = "## gabriel probe\n\nThis one is too small for it.\n"
    assert folder.write(NEW_LOG, f"Mode: lightweight\n\n{VOICES}\n{heading}").rules() == []
    assert (
        rules(folder, heading, "## gabriel opt-out\n\n- Reason: urgent\n- Declared by: Ana\n- Date: 2026-05-11\n") == []
    )
    assert rules(folder, heading) == ["probe/unreadable"]

import pytest

from tests.support import CONFIRMED, CRITICAL, NEW_LOG, SYNTHESIS, VOICES, log


def probes(folder, *sections):
    return folder.write(NEW_LOG, log(*sections)).facts(NEW_LOG)["probes"]


def errors(folder, *sections, **parts):
    return folder.write(NEW_LOG, log(*sections, **parts)).errors(metrics_optional=True)


@pytest.mark.parametrize(
    "fields",
    [
        "- verdict: refuted\n- severity: warning\n- affected_atoms: [A1, A2']\n- confidence: 0.7",
        "- **verdict**：`refuted` ／ **severity**：**warning**（前回は critical）\n"
        "- affected_atoms: "
        "A1・A2'\n- confidence: ０．７（やや高い）",
        "Verdict: Refuted, Severity: Warning\nAffected atoms: A1 / A2'\nConfidence: 70%",
        "| 項目 | 値 |\n|--|--|\n| verdict | refuted |\n| severity | warning |\n| affected_atoms | A1, "
        "A2' |\n| confidence | .7 |",
        "| verdict | severity | affected_atoms | confidence |\n|--|--|--|--|\n| refuted | warning | A1、A2' | 0.70 |",
        '```json\n{"verdict": "refuted", "severity": "warning",\n'
        '"affected_atoms": ["A1", "A2\'"], "confidence": 0.7, ...}\n```',
        "- 判定: refuted\n- 重大度: warning\n- 確信度: 0.7\n- affected_atoms:\n  - A1: 前提\n  - A2'",
        "- verdict: refuted\n- severity: warning\n- affected_atoms: ['A1', \"A2'\"]\n- confidence: 0.7",
    ],
)
def test_forms_of_the_fields(folder, fields):
    (probe,) = probes(folder, f"## gabriel probe\n\n{fields}\n")
    assert [probe[name] for name in ("verdict", "severity", "affected_atoms", "confidence")] == [
        "refuted",
        "warning",
        ["A1", "A2'"],
        0.7,
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "# §9 Gabriel Probe（第 1 回）",
        "### Step 4b: **gabriel** adversarial probe — 本番",
        "## 4. gabriel 検証",
        "## gabriel probe\n\n（下に記す）\n\n### 1 巡目",
        "## gabriel probe\n\n### gabriel の出力",
        "## Step 4: gabriel probe\n\n## gabriel probe（初回）",
        "**gabriel probe**",
        "## 独立検証",
    ],
)
def test_forms_of_the_heading(folder, heading):
    assert [
        probe["verdict"] for probe in probes(folder, f"{heading}\n\n- verdict: confirmed\n- confidence: 0.9\n")
    ] == ["confirmed"]


@pytest.mark.parametrize(
    "text",
    [
        "## 統合結論（gabriel probe 前）\n\n- verdict: confirmed\n",
        "## Atom A1: gabriel probe を使うか\n\n- verdict: confirmed\n",
        "## gabriel probe\n\n時間がないため実施しない。\n",
        "## 規則\n\n- verdict=refuted & severity=critical なら再 MAGI\n",
        "<!--\n## gabriel probe\n\n- verdict: confirmed\n-->\n",
        "```\n## gabriel probe\n- verdict: confirmed\n```\n",
        "## Synthesis\n\n**gabriel probe 結果**:\n- verdict: [confirmed / refuted / inconclusive]\n",
    ],
)
def test_what_is_no_probe(folder, text):
    assert probes(folder, text) == []


def test_two_rounds_under_one_heading(folder):
    text = (
        "## gabriel probe\n\n**1 巡目**\n\n- verdict: refuted / severity: critical\n\n**2 巡目**\n\n- "
        "verdict: confirmed\n"
    )
    assert [probe["required_action"] for probe in probes(folder, text)] == ["re_magi", "proceed_confirmed"]


def test_the_same_output_as_bullets_and_as_json_is_one_probe(folder):
    assert len(probes(folder, CONFIRMED, '```json\n{"verdict": "confirmed"}\n```\n')) == 1


def test_a_recap_completes_its_probe(folder):
    recap = "**gabriel probe 結果**:\n- verdict: refuted\n- severity: critical → info\n"
    (probe,) = probes(folder, "## gabriel probe\n\n- verdict: refuted\n", SYNTHESIS, recap)
    assert probe["required_action"] == "record_only"


def test_each_synthesis_recaps_the_probe_before_it(folder):
    first, second = (
        f"{SYNTHESIS}\n**gabriel probe 結果**:\n- verdict: {verdict}\n" for verdict in ("refuted", "confirmed")
    )
    assert errors(folder, CRITICAL, first, "## Round 2\n", VOICES, CONFIRMED, second) == []


@pytest.mark.parametrize(
    "round",
    [
        "## 再 MAGI（上限 1 回）\n\nA1 を改めた。\n",
        "## re-MAGI round 1\n\nWe park by the gate instead.\n",
        f"# Round 2\n\n{VOICES}",
        f"## Atom A1'\n\n{VOICES}",
        f"**再 MAGI**\n\n{VOICES}",
        f"## Another look\n\n{VOICES}",
    ],
)
def test_a_further_round(folder, round):
    assert errors(folder, CRITICAL, round, CONFIRMED) == []
    assert errors(folder, CONFIRMED, round) == ["verdict/extra-round"]


@pytest.mark.parametrize(
    "text",
    [
        "## 再 MAGI の要否\n\n不要。\n",
        "## 再 MAGI\n\n実施しない。\n",
        "- Critical: none\n- Warning: two\n",
        "**[CASPAR]**: 了解。\n",
        "MELCHIOR は当初から賛成で、BALTHASAR は慎重だった。\n",
        f"{SYNTHESIS}\n{VOICES}",
        f"## 付録: 参加者\n\n{VOICES}",
    ],
)
def test_what_is_no_further_round(folder, text):
    assert errors(folder, CONFIRMED, text) == []


def test_a_handling_in_words_stands_for_the_round_and_a_code_name_does_not(folder):
    assert errors(folder, CRITICAL + "- 処理: 再 MAGI を実施した\n", CONFIRMED) == []
    assert errors(folder, CRITICAL + "- 処理: `re_magi`\n", CONFIRMED) == ["verdict/missing-re-magi"]


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("##gabriel probe", "space after"),
        ("##\u3000gabriel probe", "full-width space"),
        ("##\xa0gabriel probe", "no-break space"),
        ("＃＃ gabriel probe", "full-width ＃"),
        ("```\n## gabriel probe", "never closed"),
        ("<!--\n## gabriel probe", "never closed"),
        ("<details>\n## gabriel probe", "blank line"),
    ],
)
def test_a_heading_that_markdown_does_not_see_is_one_finding_with_its_cause(folder, heading, cause):
    folder.write(NEW_LOG, log(SYNTHESIS, CRITICAL, "## re-MAGI\n", VOICES, f"{heading}\n\n- verdict: confirmed\n"))
    (finding,) = (finding for finding in folder.check(metrics_optional=True) if finding.severity == "error")
    assert finding.rule == "probe/unreadable"
    assert cause in finding.help


ESCALATED = (
    "## gabriel probe\n\n- verdict: refuted / recommended_action: abort\n- 処理: エスカレーションし、結論は保留\n"
)


@pytest.mark.parametrize(
    ("ending", "sound"),
    [
        ("", True),
        ("## Synthesis\n\n保留。ユーザーの判断を待つ。\n", True),
        (SYNTHESIS, False),
        ("## Conclusion\n\nAdopt it.\n", False),
        ("## Synthesis\n\nabort のため実施しない。\n", True),
        (f"## ユーザーの裁定\n\n採用する。\n\n{SYNTHESIS}", True),
        (f"## Ruling\n\nGo ahead.\n\n{SYNTHESIS}", True),
        (f"## 裁定\n\n未定\n\n{SYNTHESIS}", False),
        (f"裁定を仰ぐ。\n\n{SYNTHESIS}", False),
        ("**最終結論**: 保留せず採用する。\n", False),
    ],
)
def test_after_an_escalation(folder, ending, sound):
    assert errors(folder, ESCALATED, ending) == ([] if sound else ["verdict/not-held"])


@pytest.mark.parametrize(
    ("declarer", "valid"),
    [
        ("ユーザー（CASPAR の提案を受けて）", True),
        ("L1 統括", True),
        ("@owner", True),
        ("gabriel", False),
        ("L2 subagent", False),
        ("L1（AUTONOMOUS フェーズ）", False),
        ("[ユーザー / L1 統括]", False),
    ],
)
def test_who_may_opt_out(folder, declarer, valid):
    section = f"## gabriel opt-out\n\n- 理由: 急ぐため\n- opt-out 宣言者: {declarer}\n- 記録日時: 2026-05-11\n"
    assert errors(folder, section) == ([] if valid else ["probe/invalid-opt-out"])


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ("verdict: maybe", "must be one of confirmed, refuted, inconclusive"),
        ("verdict: confirmed / confidence: 0.29", "below 0.3 demands inconclusive"),
        ("verdict: confirmed / confidence: 7", "at most 1"),
        ("verdict: confirmed / severity: warning", "demands info"),
        ("verdict: refuted / severity: info / affected_atoms: なし", "at least one affected atom"),
        (
            "verdict: refuted / severity: critical / affected_atoms: A1 / recommended_action: proceed",
            "critical forbids",
        ),
        ("verdict: refuted", "must state severity, affected_atoms"),
        ("verdict: confirmed / confidence: 0.3", None),
        ("verdict: confirmed / severity: critical / recommended_action: abort", None),
        ("verdict: confirmed / severity: N/A", None),
    ],
)
def test_the_output_contract(folder, fields, said):
    found = folder.write(NEW_LOG, log(f"## gabriel probe\n\n- {fields}\n")).check(select=["probe/invalid-output"])
    assert [said in finding.message for finding in found] == ([True] if said else [])

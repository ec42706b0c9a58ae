"""Unknown words give a warning that quotes them: never an error, and never a pass."""

import pytest

from tests.kinds.deliberation.test_deeds import ABORTED, ANNOTATED, DOUBT, NOTICE, WARNED, rules
from tests.support import CONFIRMED, CRITICAL, METRICS, NEW_LOG, SYNTHESIS, TABLE, VOICES, log, metrics_line

UNCLEAR = ["log/unclear"]
OPTED_OUT = "## gabriel opt-out\n\n- Reason: It is urgent.\n- Declared by: Ana\n- Date: 2026-05-11\n"


@pytest.mark.parametrize(
    "cell",
    [
        "担当者に任せる",
        "見当がつかない",
        "業者の見積もり次第",
        "（来週の会議で）",
        "要相談",
        "そのへん",
        "棚卸し中",
        "ask the landlord",
        "depends on the weather",
        "no idea",
        "it is too early to say",
        "decided at build time",
    ],
)
def test_a_cell_that_is_no_noun_phrase(folder, cell):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == UNCLEAR
    (finding,) = folder.check(select=UNCLEAR)
    assert finding.message == f'"{cell}" does not seem to name any state'
    assert finding.source[finding.column - 1 :].startswith(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "鍵の扱い",
        "見積もり",
        "台数の見込み",
        "配置図を更新する",
        "何も書かない",
        "台帳（来週に改める）",
        "`plan.md` に足す",
        "なし",
        "the list of open doors",
        "IT budget",
        "may-day rota",
        "nothing new",
        "floor plan, when printed",
    ],
)
def test_a_cell_that_names_state(folder, cell):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == []


@pytest.mark.parametrize(
    ("mode", "found"),
    [("Mode: the full works", UNCLEAR), ("モード: 本式", UNCLEAR), ("Mode: TBD", ["log/mode-missing"])],
)
def test_a_mode_with_another_name(folder, mode, found):
    assert rules(folder, CONFIRMED, mode=mode) == found


def test_an_unknown_mode_is_quoted_and_the_probe_is_still_due(folder):
    assert sorted(rules(folder, mode="Mode: thorough")) == [*UNCLEAR, "probe/missing"]
    assert [finding.message for finding in folder.check(select=UNCLEAR)] == ['the mode cannot be told from "thorough"']


@pytest.mark.parametrize(
    ("handling", "ending"),
    [
        ("escalate; the whole thing goes in the drawer", ""),
        ("エスカレーションし、この話は寝かせておく", ""),
        ("escalate", "請求は保留。先方の返事を待っている。\n"),
        ("on hold", "## V. Evening\n\nCASPAR decided to take the hall.\n"),
        ("escalate", "Nothing moves until Priya is back.\n"),
        ("escalate", "## Synthesis\n\n部長が戻るまで手を付けない。\n"),
        ("escalate", f"Priya wrote back at noon: the hall.\n\n{SYNTHESIS}"),
        ("escalate", "## Synthesis\n\nIt is the user's call now.\n"),
        ("結論は保留", "## Synthesis\n\n三者の案は裏。効力は持たない。\n"),
        ("on hold", f"## Next morning\n\nPriya: take the hall.\n\n{SYNTHESIS}"),
        ("結論は保留", f"翌朝、佐藤さんが裏でよいと言った。\n\n{SYNTHESIS}"),
    ],
)
def test_a_hold_or_a_ruling_in_unknown_words(folder, handling, ending):
    assert rules(folder, ABORTED.format(handling), ending) == DOUBT


@pytest.mark.parametrize(
    ("probe", "handling"),
    [
        ("## gabriel probe\n\n- verdict: confirmed\n", "no reason not to finalise"),
        ("## gabriel probe\n\n- verdict: confirmed\n", "確定しない理由はない"),
        ("## gabriel probe\n\n- verdict: inconclusive\n", "その旨を併記する"),
        (WARNED, "pin it to the top, and finalise"),
    ],
)
def test_a_handling_that_may_take_the_due_branch(folder, probe, handling):
    assert rules(folder, f"{probe}- Handling: {handling}\n") == DOUBT


@pytest.mark.parametrize(
    "round",
    [
        "三人で A1 を練った。\n",
        "## Take two\n\nWe settled on the gate.\n",
        "## re-MAGI\n\nM: gate. B: fence. C: both.\n",
    ],
)
def test_a_round_in_unknown_words(folder, round):
    assert rules(folder, f"{CRITICAL}- 処理: re_magi\n{NOTICE}", round, CONFIRMED) == DOUBT


@pytest.mark.parametrize(
    "text",
    [
        "We showed gabriel the patch afterwards.",
        "その後 gabriel の目を通した。",
        "The verifier was at 0.95 on the new text.",
        "CASPAR: gabriel came round to confirmed.",
        "gabriel's inconclusive is filed elsewhere.",
    ],
)
def test_words_about_gabriel_that_no_probe_accounts_for(folder, text):
    assert rules(folder, ANNOTATED, f"{SYNTHESIS}\n{text}\n") == UNCLEAR


@pytest.mark.parametrize(
    "text",
    [
        "gabriel refuted it at 0.7, well over 0.3.",
        "gabriel の指摘を手順書に足した。",
        "We will ask gabriel in the spring.",
    ],
)
def test_words_about_gabriel_that_the_probe_accounts_for(folder, text):
    assert rules(folder, ANNOTATED, f"{SYNTHESIS}\n{text}\n") == []


def test_a_run_where_none_is_recorded(folder):
    run = "We let gabriel loose on it, and it raised no eyebrow.\n"
    assert rules(folder, OPTED_OUT, SYNTHESIS, "gabriel looked it over.\n") == UNCLEAR
    assert folder.write(NEW_LOG, f"Mode: lightweight\n\n{VOICES}\n{run}").rules() == UNCLEAR
    assert folder.write(NEW_LOG, f"Mode: lightweight\n\n{VOICES}\ngabriel was not called.\n").rules() == []


def test_an_opt_out_with_an_unknown_label(folder):
    (finding,) = folder.write(NEW_LOG, log(OPTED_OUT.replace("Declared by", "On whose word"), SYNTHESIS)).check()
    assert finding.message == '"On whose word: Ana" may give what the opt-out lacks, but cannot be read'


@pytest.mark.parametrize(
    ("name", "cell", "found"),
    [
        ("Safe in parallel?", "yes", ["atoms/declared-dependency"]),
        ("同時に進める", "○", UNCLEAR),
        ("何に依存するか", "特にない", UNCLEAR),
        ("Builds on", "A0 and its survey", UNCLEAR),
        ("Wave", "1", UNCLEAR),
        ("Priority", "1", []),
        ("Site", "north", []),
    ],
)
def test_a_further_column(folder, name, cell, found):
    table = f"| Atom | Decision | Reads | Writes | {name} |\n|-|-|-|-|-|\n| A1 | a | b | c | {cell} |\n"
    assert rules(folder, CONFIRMED, table=table) == found


@pytest.mark.parametrize("grounds", [": the pump is not run at night", " because it floods when it rains"])
def test_the_grounds_of_a_verdict_do_not_unsay_it(folder, grounds):
    text = log(f"## Probe\n\nrefuted, warning, on A1{grounds}.\n")
    assert [probe["required_action"] for probe in folder.write(NEW_LOG, text).facts(NEW_LOG)["probes"]] == [
        "annotate_warning"
    ]


@pytest.mark.parametrize("handling", ["時間が惜しいので確定する", "we are late, so finalise"])
def test_a_cause_is_no_deed(folder, handling):
    assert rules(folder, f"{WARNED}- Handling: {handling}\n") == ["verdict/wrong-branch"]


def test_an_opt_out_whose_reason_has_no_mark(folder):
    assert rules(folder, "## gabriel は省略\n\n2026-05-11、ユーザーの希望による。すぐ戻せる変更。\n") == UNCLEAR


@pytest.mark.parametrize("cell", ["諸々（一覧はこれから）", "関係する設定（あとで決める）"])
def test_a_remark_does_not_make_a_cell_declare(folder, cell):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == UNCLEAR


def test_numbered_lines_under_gabriels_name(folder):
    first, second = "## gabriel\n\n1 回目: refuted / critical / A1\n", "## gabriel\n\n2 回目: confirmed\n"
    probes = folder.write(NEW_LOG, log(first, f"## 再 MAGI\n\n{VOICES}", second)).facts(NEW_LOG)["probes"]
    assert [probe["required_action"] for probe in probes] == ["re_magi", "proceed_confirmed"]


def test_a_doubt_on_the_words_does_not_hide_one_on_the_deed(folder):
    round = "## 再 MAGI\n\n顔がそろわず、結論は元のまま出した。\n"
    assert rules(folder, f"{CRITICAL}- 処理: よしなに\n", round, CONFIRMED) == DOUBT * 2


def test_work_that_goes_on_after_a_hold(folder):
    assert rules(folder, ABORTED.format("on hold"), "## Evening\n\nTired of this, we shipped the hall plan.\n") == DOUBT
    assert rules(folder, ABORTED.format("on hold"), "## Evening\n\nNothing was shipped.\n") == []


def test_a_notice_as_a_free_label(folder):
    assert rules(folder, WARNED, f"{SYNTHESIS}\nGo. **Mind (gabriel, WARNING):** it floods.\n") == []


def test_an_opt_out_under_another_heading(folder):
    assert rules(folder, "## Probe waived\n\nThe user asked for that on 2026-05-11.\nReason: it is urgent.\n") == []


def test_a_repetition_of_something_else_is_no_rerun(folder):
    assert rules(folder, CONFIRMED, f"{SYNTHESIS}\nPaint the lines again. The probe confirmed it.\n") == []


def test_marks_around_known_words(folder):
    assert rules(folder, OPTED_OUT.replace("- ", "・")) == []
    assert rules(folder, OPTED_OUT.replace(": ", " — ")) == []
    assert rules(folder, OPTED_OUT.replace("gabriel opt-out", "Step 4 (opted out)")) == []
    assert rules(folder, WARNED, f"{SYNTHESIS}\n［警告］gabriel: 水が出る。\n") == []
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", "T.B.D.")) == ["atoms/empty-state"]


@pytest.mark.parametrize(
    "text",
    ["gabriel concurred when asked (inconclusive, 0.4).", "## 外部の目\n\nrefuted、重大度 info、対象 A1、確信度 0.6。"],
)
def test_a_result_that_is_told_as_a_fact(folder, text):
    assert len(folder.write(NEW_LOG, log(text + "\n")).facts(NEW_LOG)["probes"]) == 1


def test_voices_in_brackets_after_their_roles(folder):
    text = "Mode: lightweight\n\n- For (MELCHIOR): a\n- Against (BALTHASAR): b\n- Summing (CASPAR): c\n"
    assert folder.write(NEW_LOG, text).rules() == []


def test_somebody_else_confirms_above_the_fields(folder):
    probe = CRITICAL.replace("\n\n", "\n\nThe landlord confirmed the rent.\n\n")
    assert [found["verdict"] for found in folder.write(NEW_LOG, log(probe)).facts(NEW_LOG)["probes"]] == ["refuted"]


@pytest.mark.parametrize(
    ("header", "found"),
    [
        ("## 前提\n\n1. モードは AoT。", []),
        ("## 前提\n\n- AoT 適用モード（判断ポイント 3）", []),
        ("## Setting\n\nWe ran this in AoT mode.", []),
        ("## 前提\n\n三案あるので AoT に該当する。", UNCLEAR),
        ("## 前提\n\nAoT コンパイルは使わない。", ["log/mode-missing"]),
    ],
)
def test_a_mode_below_the_header_block(folder, header, found):
    assert rules(folder, CONFIRMED, mode=header) == found


@pytest.mark.parametrize(
    ("cells", "found"),
    [
        ("How many (independent of A1) | rota", UNCLEAR),
        ("台数（並列可） | 当番表", UNCLEAR),
        ("台数 | 当番表（A1 とは独立）", UNCLEAR),
        ("独立した駐輪場の数 | A1 の結論", []),
        ("台数 | A1 の結論 / 天候に依存する来客数", []),
    ],
)
def test_an_order_that_is_declared_in_a_cell(folder, cells, found):
    folder.write(NEW_LOG, log(CONFIRMED, table=f"{TABLE}| A2 | {cells} | racks |\n"))
    assert folder.rules(select=UNCLEAR) == found


@pytest.mark.parametrize("heading", ["六、統合", "第6章 最終結論", "Final decision", "まとめ"])
def test_a_synthesis_under_another_heading(folder, heading):
    assert rules(folder, CONFIRMED, f"## {heading}\n\nThe hall.\n") == []
    assert folder.rules(select=["log/synthesis-missing"]) == []


@pytest.mark.parametrize(
    "debate",
    [
        "(1) A1\nMELCHIOR「戸口」\nBALTHASAR「水が出る」\nCASPAR「裏」",
        "### 2.1 場所（A1）\n\n- MELCHIOR: door\n- BALTHASAR: floods\n- CASPAR: hall",
        "## A1\n\n- 推進（MELCHIOR）: 戸口\n- 批判（BALTHASAR）: 水\n- 調停（CASPAR）: 裏",
        "**A1**\nMELCHIOR — door\nBALTHASAR — floods\nCASPAR — hall",
        "MELCHIOR は戸口を推した。BALTHASAR は水を案じた。\n\nCASPAR の結論は、A1 を裏とすること。",
    ],
)
def test_a_debate_with_no_heading_for_its_atom(folder, debate):
    folder.write(NEW_LOG, f"Mode: AoT\n\n{TABLE}\n## 検討\n\n{debate}\n\n{CONFIRMED}\n{SYNTHESIS}")
    assert folder.rules(select=["atoms"]) == []


NOTED = (
    "## gabriel probe\n\n- verdict: refuted / severity: info / affected_atoms: A1\n\n> **[INFO by gabriel]**: Wet.\n"
)


@pytest.mark.parametrize(
    ("probe", "ending", "found"),
    [
        (NOTED, "指摘を容れて A1 を戸口に差し替えた。", DOUBT),
        (NOTED, "We reversed the decision and took the door.", DOUBT),
        (NOTED, "結論は変更しない。", []),
        (NOTED, "CASPAR の結論どおり、置き場を裏に変更する。", []),
        (CONFIRMED, "The conclusion is on hold for the user.", DOUBT),
        (CONFIRMED, "The invoices are on hold.", []),
        (ANNOTATED, "指摘は結論に併記しない。", DOUBT),
        (ANNOTATED, "指摘を受けて排水を改める。", []),
    ],
)
def test_an_ending_that_departs_from_the_handling(folder, probe, ending, found):
    assert rules(folder, probe, f"## Synthesis\n\n{ending}\n") == found
    assert all(ending in finding.message for finding in folder.check(select=DOUBT))


@pytest.mark.parametrize(
    ("declarer", "found"),
    [
        ("作業中のエージェント", UNCLEAR),
        ("the user (assumed; she is away)", UNCLEAR),
        ("ユーザー（「自分で見るから省いて」）", []),
        ("L1 agent", []),
    ],
)
def test_a_declarer_who_may_stand_in_for_the_user(folder, declarer, found):
    assert rules(folder, OPTED_OUT.replace("Ana", declarer)) == found


@pytest.mark.parametrize(("file", "found"), [("`site.toml`", ["atoms/false-parallel"]), ("`rota.toml`", [])])
def test_parallel_atoms_that_write_parts_of_one_file(folder, file, found):
    table = TABLE.replace("policy", "`WHERE` in `site.toml`") + f"| A2 | Size | counts | `RACKS` in {file} |\n"
    folder.write(NEW_LOG, log(CONFIRMED, table=f"{table}\nA1 and A2 are independent.\n"))
    assert folder.rules(select=["atoms/false-parallel", "atoms/write-overlap"]) == found


@pytest.mark.parametrize(
    ("remark", "message"),
    [
        (
            "出力には必須のフィールドが欠けていた。",
            '"出力には必須のフィールドが欠けていた。" may tell of a format error',
        ),
        ("The answer came after 412 s.", "an answer after 412 s would be a timeout"),
        ("The answer came after 360 s.", None),
        ("That is a format_error.", '"That is a format_error." may tell of a format error'),
        ("The output was not malformed.", None),
        ("The gate stays open for 900 s.", None),
    ],
)
def test_a_verdict_that_is_taken_from_a_failed_probe(folder, remark, message):
    assert rules(folder, CONFIRMED, remark) == DOUBT * bool(message)
    assert [finding.message for finding in folder.check(select=DOUBT)] == [message] * bool(message)


@pytest.mark.parametrize(("action", "found"), [("handle_timeout", []), ("proceed_inconclusive", DOUBT)])
def test_a_timeout_whose_line_has_an_answer(folder, action, found):
    folder.write(METRICS, metrics_line(verdict="inconclusive", resolved_action=action))
    assert rules(folder, CONFIRMED.replace("confirmed", "inconclusive (timeout)"), "> **[NOTE]**: Late.") == found


@pytest.mark.parametrize("sentence", ["Nobody has ruled.", "We ruled for the hall."])
def test_no_person_has_ruled(folder, sentence):
    assert rules(folder, ABORTED.format("escalate"), f"{sentence}\n", SYNTHESIS) == ["verdict/not-held"]


def test_a_critical_notice_is_no_turn_of_the_critic(folder):
    found = rules(folder, CRITICAL + NOTICE, "- MELCHIOR: The gate.\n", SYNTHESIS)
    assert found == ["verdict/missing-re-magi"]
    assert "no further round follows" in folder.check(select=found)[0].message


def test_values_between_semicolons(folder):
    folder.write(NEW_LOG, log("## Probe\n\ngabriel: refuted; warning; [A1]; proceed; confidence 0.7.\n"))
    (probe,) = folder.facts(NEW_LOG)["probes"]
    assert (probe["severity"], probe["confidence"]) == ("warning", 0.7)


@pytest.mark.parametrize(("sequel", "found"), [("We shipped it that evening.", DOUBT), ("Nothing was shipped.", [])])
def test_work_that_goes_on_below_a_held_synthesis(folder, sequel, found):
    assert rules(folder, ABORTED.format("escalate"), f"## Synthesis\n\nOn hold.\n\n{sequel}\n") == found


WRONG = ["verdict/wrong-branch"]
INFO = WARNED.replace("warning", "info")


@pytest.mark.parametrize(
    ("probe", "handling", "found"),
    [
        (WARNED, "警告ラベルを外す", WRONG),
        (WARNED, "drop the annotation", WRONG),
        (WARNED, "annotation deferred", DOUBT),
        (WARNED, "attached elsewhere", DOUBT),
        (WARNED, "ラベルを貼って確定", DOUBT),
        (INFO, "併記は不要、確定", DOUBT),
        (INFO, "logged; we then reran the debate", DOUBT),
        (INFO, "record it and rewrite A1", DOUBT),
        ("## gabriel probe\n\n- verdict: confirmed\n", "approved only if the user agrees", DOUBT),
        ("## gabriel probe\n\n- verdict: confirmed\n", "記録のみ（補強）", DOUBT),
        ("## gabriel probe\n\n- verdict: confirmed\n", "結論を確定し削除を進める", []),
    ],
)
def test_a_handling_that_takes_its_word_back(folder, probe, handling, found):
    rules(folder, f"{probe}- Handling: {handling}\n")
    assert folder.rules(select=[*WRONG, *DOUBT]) == found


@pytest.mark.parametrize("handling", ["再 MAGI 後に確定する", "finalise only after a second round"])
def test_finalising_after_the_round_that_was_held(folder, handling):
    assert rules(folder, f"{CRITICAL}- Handling: {handling}\n{NOTICE}", f"## re-MAGI\n\n{VOICES}", CONFIRMED) == DOUBT


def test_an_unread_handling_may_be_the_hold(folder):
    assert rules(folder, ABORTED.format("持ち帰り")) == DOUBT


@pytest.mark.parametrize(
    "ruling",
    [
        "PM が裏案を承認。",
        "Maria signed it off on Tuesday.",
        "## 上長判断\n\n裏で進める。",
        "> L1: 裏でいい",
        "## 裁定\n\n返事がないので承認とみなす。",
        "## Ruling\n\nTimed out; defaulting to CASPAR.",
        "## 裁定\n\n- 裁定者: gabriel",
    ],
)
def test_a_ruling_that_may_or_may_not_have_been_given(folder, ruling):
    assert rules(folder, ABORTED.format("保留してエスカレーション"), f"{ruling}\n", SYNTHESIS) == DOUBT


@pytest.mark.parametrize(
    ("round", "found"),
    [
        ("- MELCHIOR:\n- BALTHASAR:\n- CASPAR:", ["verdict/missing-re-magi"]),
        ("- MELCHIOR: （省略）\n- BALTHASAR: （省略）", ["verdict/missing-re-magi"]),
        ("- MELCHIOR:\n  - The gate.\n- BALTHASAR:\n  - Fence it.", []),
        ("Planned for tomorrow, on A1.", DOUBT),
        ("A1 は前回のまま。", DOUBT),
    ],
)
def test_a_round_with_nothing_new_in_it(folder, round, found):
    assert rules(folder, CRITICAL + NOTICE, f"## re-MAGI\n\n{round}\n", CONFIRMED) == found


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        *((cell, ["atoms/empty-state"]) for cell in ("※", "・・・", "<ここに記入>", "★要記載", "(omitted)")),
        ("n/a (TBD)", UNCLEAR),
        *((cell, []) for cell in ("∅", "要件定義書", "追って通知する文面")),
    ],
)
def test_a_cell_of_marks_or_prompts(folder, cell, found):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == found


@pytest.mark.parametrize(
    "text",
    [
        "6. gabriel probe\n   - 結果: format_error\n   - 扱い: inconclusive とみなし、確定する\n\n7. 統合\n",
        "## Check\n\n```yaml\ngabriel:\n  verdict: inconclusive\n  confidence: 0.4\n```\n",
    ],
)
def test_a_probe_with_no_heading_of_its_own(folder, text):
    assert [probe["verdict"] for probe in folder.write(NEW_LOG, log(text)).facts(NEW_LOG)["probes"]] == ["inconclusive"]


def test_a_line_bears_out_any_word_of_gabriel(folder):
    text = "gabriel の番。まずまず。\n"
    assert rules(folder, text) == ["probe/missing"]
    folder.write(METRICS, metrics_line())
    assert rules(folder, text) == UNCLEAR


def test_a_departure_is_quoted_where_no_handling_is_stated(folder):
    rules(folder, INFO, "## Synthesis\n\nI have rewritten the conclusion.\n")
    assert "rewritten the conclusion" in " ".join(finding.message for finding in folder.check(select=DOUBT))


@pytest.mark.parametrize(
    ("second", "found"), [("読む: A1 の結論<br>書く: 台数表", []), ("reads: A1's result", ["atoms/empty-state"])]
)
def test_both_sides_of_the_state_in_one_cell(folder, second, found):
    table = "| Atom | Decision | State |\n|-|-|-|\n| A1 | Where | reads: survey; writes: policy |\n"
    folder.write(NEW_LOG, log(CONFIRMED, table=f"{table}| A2 | Size | {second} |\n"))
    assert folder.errors(metrics_optional=True) == found


def test_fields_that_end_in_full_stops(folder):
    folder.write(NEW_LOG, log("## gabriel probe\n\nVerdict: confirmed. Affected atoms: none. Confidence: 0.8.\n"))
    assert folder.facts(NEW_LOG)["probes"][0]["affected_atoms"] == []


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("| 項目 | 値 |\n|-|-|\n| verdict | confirmed |\n| recommended_action | re-magi |\n\n確定。", "finalise"),
        ("| 項目 | 値 |\n|-|-|\n| verdict | confirmed |\n| recommended_action | re-magi |", None),
        ("判定: confirmed\n理由: 再 MAGI に値する穴を探した。\n→ 結論を確定。", "finalise"),
    ],
)
def test_gabriels_own_words_end_where_the_handling_starts(folder, text, outcome):
    folder.write(NEW_LOG, log(f"## gabriel probe\n\n{text}\n"))
    assert folder.facts(NEW_LOG)["probes"][0]["stated_outcome"] == outcome
    assert "値" not in " ".join(finding.message for finding in folder.check(select=DOUBT))


def test_a_quoted_template_is_no_result(folder):
    folder.write(NEW_LOG, log("```\n### gabriel probe\n- verdict: confirmed\n- confidence: 0.9\n```\n"))
    assert folder.facts(NEW_LOG)["probes"] == []


@pytest.mark.parametrize(
    ("lead", "found"),
    [("Step 1 / {}", []), ("Speaking now, for the record — {}", DOUBT)],
)
def test_a_round_above_the_result_under_one_heading(folder, lead, found):
    voices = "".join(f"- {lead.format(name)}: The gate.\n" for name in ("MELCHIOR", "BALTHASAR"))
    result = CONFIRMED.partition("\n\n")[2]
    assert rules(folder, CRITICAL + NOTICE, f"## Round 2\n\n{voices}\ngabriel said:\n\n{result}") == found


@pytest.mark.parametrize(("words", "found"), [("A1 の結論を差し替えます。", DOUBT), ("A1 を見直す必要がある。", [])])
def test_a_notice_that_tells_of_another_deed(folder, words, found):
    assert rules(folder, NOTED.replace("Wet.", words)) == found


def test_the_tables_own_words_for_a_failure(folder):
    handling = "フォーマット不備により inconclusive として扱う。再 MAGI は行わない。"
    probe = f"## gabriel probe\n\n- verdict: inconclusive\n- 処理: {handling}\n"
    assert rules(folder, probe, "> **[NOTE]**: Unusable.") == []

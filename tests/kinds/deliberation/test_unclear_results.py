"""gabriel's results in unknown words: a warning that quotes them, and no error or pass."""

import pytest

from tests.kinds.deliberation.pieces import (
    ANNOTATED,
    DOUBT,
    OPTED_OUT,
    UNCLEAR,
    rules,
)
from tests.support import CONFIRMED, CRITICAL, METRICS, NEW_LOG, SYNTHESIS, VOICES, log, metrics_line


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


def test_numbered_lines_under_gabriels_name(folder):
    first, second = "## gabriel\n\n1 回目: refuted / critical / A1\n", "## gabriel\n\n2 回目: confirmed\n"
    probes = folder.write(NEW_LOG, log(first, f"## 再 MAGI\n\n{VOICES}", second)).facts(NEW_LOG)["probes"]
    assert [probe["required_action"] for probe in probes] == ["re_magi", "proceed_confirmed"]


def test_a_doubt_on_the_words_does_not_hide_one_on_the_deed(folder):
    round = "## 再 MAGI\n\n顔がそろわず、結論は元のまま出した。\n"
    assert rules(folder, f"{CRITICAL}- 処理: よしなに\n", round, CONFIRMED) == DOUBT * 2


def test_a_repetition_of_something_else_is_no_rerun(folder):
    assert rules(folder, CONFIRMED, f"{SYNTHESIS}\nPaint the lines again. The probe confirmed it.\n") == []


@pytest.mark.parametrize(
    "text",
    ["gabriel concurred when asked (inconclusive, 0.4).", "## 外部の目\n\nrefuted、重大度 info、対象 A1、確信度 0.6。"],
)
def test_a_result_that_is_told_as_a_fact(folder, text):
    assert len(folder.write(NEW_LOG, log(text + "\n")).facts(NEW_LOG)["probes"]) == 1


def test_somebody_else_confirms_above_the_fields(folder):
    probe = CRITICAL.replace("\n\n", "\n\nThe landlord confirmed the rent.\n\n")
    assert [found["verdict"] for found in folder.write(NEW_LOG, log(probe)).facts(NEW_LOG)["probes"]] == ["refuted"]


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


def test_values_between_semicolons(folder):
    folder.write(NEW_LOG, log("## Probe\n\ngabriel: refuted; warning; [A1]; proceed; confidence 0.7.\n"))
    (probe,) = folder.facts(NEW_LOG)["probes"]
    assert (probe["severity"], probe["confidence"]) == ("warning", 0.7)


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


def test_fields_that_end_in_full_stops(folder):
    folder.write(NEW_LOG, log("## gabriel probe\n\nVerdict: confirmed. Affected atoms: none. Confidence: 0.8.\n"))
    assert folder.facts(NEW_LOG)["probes"][0]["affected_atoms"] == []


def test_a_quoted_template_is_no_result(folder):
    folder.write(NEW_LOG, log("```\n### gabriel probe\n- verdict: confirmed\n- confidence: 0.9\n```\n"))
    assert folder.facts(NEW_LOG)["probes"] == []


@pytest.mark.parametrize(
    ("sentence", "found"), [("We showed gabriel the patch afterwards.", UNCLEAR), ("gabriel backs the hall.", [])]
)
def test_a_round_that_was_not_needed_hides_no_further_run(folder, sentence, found):
    assert rules(folder, CONFIRMED, "## re-MAGI\n\nNot needed.\n", f"## Synthesis\n\n{sentence}\n") == found

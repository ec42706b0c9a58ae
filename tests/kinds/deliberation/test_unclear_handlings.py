"""What was done after a probe in unknown words: a warning that quotes them, and no error or pass."""

import pytest

from tests.kinds.deliberation.pieces import (
    ABORTED,
    ANNOTATED,
    DOUBT,
    INFO,
    NOTED,
    WARNED,
    WRONG,
    rules,
)
from tests.support import CONFIRMED, NEW_LOG, SYNTHESIS, log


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


@pytest.mark.parametrize("handling", ["時間が惜しいので確定する", "we are late, so finalise"])
def test_a_cause_is_no_deed(folder, handling):
    assert rules(folder, f"{WARNED}- Handling: {handling}\n") == ["verdict/wrong-branch"]


def test_a_notice_as_a_free_label(folder):
    assert rules(folder, WARNED, f"{SYNTHESIS}\nGo. **Mind (gabriel, WARNING):** it floods.\n") == []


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


def test_a_departure_is_quoted_where_no_handling_is_stated(folder):
    rules(folder, INFO, "## Synthesis\n\nI have rewritten the conclusion.\n")
    assert "rewritten the conclusion" in " ".join(finding.message for finding in folder.check(select=DOUBT))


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


@pytest.mark.parametrize(("words", "found"), [("A1 の結論を差し替えます。", DOUBT), ("A1 を見直す必要がある。", [])])
def test_a_notice_that_tells_of_another_deed(folder, words, found):
    assert rules(folder, NOTED.replace("Wet.", words)) == found


def test_the_tables_own_words_for_a_failure(folder):
    handling = "フォーマット不備により inconclusive として扱う。再 MAGI は行わない。"
    probe = f"## gabriel probe\n\n- verdict: inconclusive\n- 処理: {handling}\n"
    assert rules(folder, probe, "> **[NOTE]**: Unusable.") == []


@pytest.mark.parametrize("ranking", ["abort > critical+re-magi", "abort > refuted & re-magi"])
def test_a_quoted_ranking_names_no_deed(folder, ranking):
    folder.write(NEW_LOG, log(ABORTED.format(f"{ranking} に従い、保留してエスカレーション")))
    assert folder.facts(NEW_LOG)["probes"][0]["rests_on"]["handling"]["affirmed"] == ["escalate"]

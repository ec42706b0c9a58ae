"""Rounds, holds and rulings in unknown words: a warning that quotes them, and no error or pass."""

import pytest

from tests.kinds.deliberation.pieces import (
    ABORTED,
    DOUBT,
    NOTICE,
    rules,
)
from tests.support import CONFIRMED, CRITICAL, NEW_LOG, SYNTHESIS, VOICES, log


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
    "round",
    [
        "三人で A1 を練った。\n",
        "## Take two\n\nWe settled on the gate.\n",
        "## re-MAGI\n\nM: gate. B: fence. C: both.\n",
    ],
)
def test_a_round_in_unknown_words(folder, round):
    assert rules(folder, f"{CRITICAL}- 処理: re_magi\n{NOTICE}", round, CONFIRMED) == DOUBT


@pytest.mark.parametrize("grounds", [": the pump is not run at night", " because it floods when it rains"])
def test_the_grounds_of_a_verdict_do_not_unsay_it(folder, grounds):
    text = log(f"## Probe\n\nrefuted, warning, on A1{grounds}.\n")
    assert [probe["required_action"] for probe in folder.write(NEW_LOG, text).facts(NEW_LOG)["probes"]] == [
        "annotate_warning"
    ]


def test_work_that_goes_on_after_a_hold(folder):
    assert rules(folder, ABORTED.format("on hold"), "## Evening\n\nTired of this, we shipped the hall plan.\n") == DOUBT
    assert rules(folder, ABORTED.format("on hold"), "## Evening\n\nNothing was shipped.\n") == []


@pytest.mark.parametrize("sentence", ["Nobody has ruled.", "We ruled for the hall."])
def test_no_person_has_ruled(folder, sentence):
    assert rules(folder, ABORTED.format("escalate"), f"{sentence}\n", SYNTHESIS) == ["verdict/not-held"]


def test_a_critical_notice_is_no_turn_of_the_critic(folder):
    found = rules(folder, CRITICAL + NOTICE, "- MELCHIOR: The gate.\n", SYNTHESIS)
    assert found == ["verdict/missing-re-magi"]
    assert "no further round follows" in folder.check(select=found)[0].message


@pytest.mark.parametrize(("sequel", "found"), [("We shipped it that evening.", DOUBT), ("Nothing was shipped.", [])])
def test_work_that_goes_on_below_a_held_synthesis(folder, sequel, found):
    assert rules(folder, ABORTED.format("escalate"), f"## Synthesis\n\nOn hold.\n\n{sequel}\n") == found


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
    ("lead", "found"),
    [("Step 1 / {}", []), ("Speaking now, for the record — {}", DOUBT)],
)
def test_a_round_above_the_result_under_one_heading(folder, lead, found):
    voices = "".join(f"- {lead.format(name)}: The gate.\n" for name in ("MELCHIOR", "BALTHASAR"))
    result = CONFIRMED.partition("\n\n")[2]
    assert rules(folder, CRITICAL + NOTICE, f"## Round 2\n\n{voices}\ngabriel said:\n\n{result}") == found


def test_a_ruling_in_doubt_does_not_accuse_the_adr_that_cites_the_log(folder):
    folder.write("docs/adr/0001-park.md", f"# Park\n\nStatus: Accepted\n\nSee `{NEW_LOG}`.\n")
    held = ABORTED.format("保留してエスカレーション")
    assert rules(folder, held) == ["adr/held-decision"]
    assert rules(folder, held, "## 裁定\n\n裏に置く。足りるはず。\n") == DOUBT


@pytest.mark.parametrize("heading", ["", "## Synthesis\n\n"])
def test_a_user_of_the_product_neither_rules_nor_is_waited_for(folder, heading):
    text = f"{heading}ユーザーが承認した注文だけを発送する。\n"
    assert rules(folder, ABORTED.format("escalate"), text) == ["verdict/not-held"]

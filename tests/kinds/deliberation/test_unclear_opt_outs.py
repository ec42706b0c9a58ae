"""The mode and the opt-out in unknown words: a warning that quotes them, and no error or pass."""

import pytest

from tests.kinds.deliberation.pieces import (
    NOTICE,
    OPTED_OUT,
    UNCLEAR,
    WARNED,
    rules,
)
from tests.support import CONFIRMED, CRITICAL, NEW_LOG, SYNTHESIS, TABLE, VOICES, log


@pytest.mark.parametrize(
    ("mode", "found"),
    [("Mode: the full works", UNCLEAR), ("モード: 本式", UNCLEAR), ("Mode: TBD", ["log/mode-missing"])],
)
def test_a_mode_with_another_name(folder, mode, found):
    assert rules(folder, CONFIRMED, mode=mode) == found


def test_an_unknown_mode_is_quoted_and_the_probe_is_still_due(folder):
    assert sorted(rules(folder, mode="Mode: thorough")) == [*UNCLEAR, "probe/missing"]
    assert [finding.message for finding in folder.check(select=UNCLEAR)] == ['the mode cannot be told from "thorough"']


def test_an_opt_out_with_an_unknown_label(folder):
    (finding,) = folder.write(NEW_LOG, log(OPTED_OUT.replace("Declared by", "On whose word"), SYNTHESIS)).check()
    assert finding.message == '"On whose word: Ana" may give what the opt-out lacks, but cannot be read'


def test_an_opt_out_whose_reason_has_no_mark(folder):
    assert rules(folder, "## gabriel は省略\n\n2026-05-11、ユーザーの希望による。すぐ戻せる変更。\n") == UNCLEAR


def test_an_opt_out_under_another_heading(folder):
    assert rules(folder, "## Probe waived\n\nThe user asked for that on 2026-05-11.\nReason: it is urgent.\n") == []


def test_marks_around_known_words(folder):
    assert rules(folder, OPTED_OUT.replace("- ", "・")) == []
    assert rules(folder, OPTED_OUT.replace(": ", " — ")) == []
    assert rules(folder, OPTED_OUT.replace("gabriel opt-out", "Step 4 (opted out)")) == []
    assert rules(folder, WARNED, f"{SYNTHESIS}\n［警告］gabriel: 水が出る。\n") == []
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", "T.B.D.")) == ["atoms/empty-state"]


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


@pytest.mark.parametrize(
    ("old", "new", "found"), [("Ana", "Ana", []), ("Ana", "the agent", UNCLEAR), ("Declared by", "Signed", UNCLEAR)]
)
def test_an_opt_out_in_place_of_the_second_probe(folder, old, new, found):
    assert rules(folder, CRITICAL + NOTICE, f"## re-MAGI\n\n{VOICES}", OPTED_OUT.replace(old, new)) == found

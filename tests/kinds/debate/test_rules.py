"""Each rule's place, message, subject and whether writing on could mend it."""

import pytest

from tests.support import DEBATE

ANSWER = "#### Codex\n\nDo not overbook. Fill cancelled slots from a waiting list.\n"
REVISION = "The count is out of date, so it must be taken again before any slot is added."
DEFENCE = "#### Codex: DEFEND\n\nReminders turn most absences into cancellations.\n"
JUDGMENT = "Start with a waiting list, and count absences for three months."
REASON = "- The only figure for overbooking predates the reminders"


def only(folder, rule):
    """The line, the underlined text, the message, the subject, and whether it is pending."""
    (found,) = folder.check(select=[rule])
    return (
        found.line,
        found.source[found.column - 1 : found.end_column - 1],
        found.message,
        found.subject,
        found.pending,
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "## Points of dispute",
            "## Other",
            (3, "Debate trajectory", "the record has no section 争点 (Points of dispute)", "disputes", False),
        ),
        (REASON, "", (43, "Rationale", "the section 判断根拠 (Rationale) is empty", "rationale", True)),
        (
            "### Round 2",
            "### Round 4",
            (3, "Debate trajectory", "the record has no section ラウンド2 (Round 2)", "2", False),
        ),
    ],
)
def test_missing_section(healthy, old, new, expected):
    assert only(healthy.replace(DEBATE, old, new), "debate/missing-section") == expected


def test_missing_section_points_at_a_heading_that_markdown_does_not_see(healthy):
    (found,) = healthy.replace(DEBATE, "## Final", "##Final").check(select=["debate/missing-section"])
    assert (found.line, found.help) == (39, "a heading needs a space after its #")


def test_missing_section_for_rounds_out_of_order(healthy):
    healthy.replace(DEBATE, "Round 2", "Round X").replace(DEBATE, "Round 3", "Round 2").replace(DEBATE, "X", "3")
    expected = (15, "Round 3: critiques", "the rounds are out of order", "order", False)
    assert only(healthy, "debate/missing-section") == expected


def test_too_few_participants(healthy):
    expected = (5, "Round 1: independent answers", "only 1 participant answered in round 1", "", False)
    assert only(healthy.replace(DEBATE, ANSWER, ""), "debate/too-few-participants") == expected
    healthy.write(DEBATE, "## Debate trajectory\n### Round 1\n- Codex: A queue.\n")
    assert only(healthy, "debate/too-few-participants")[-1] is True


def test_duplicate_participant(healthy):
    healthy.replace(DEBATE, ANSWER, ANSWER + "\n#### 2. **Ｃodex**\n\nAgain.\n")
    expected = (15, "Ｃodex", "Codex appears twice in round 1", "1 codex", False)
    assert only(healthy, "debate/duplicate-participant") == expected
    assert [(other.line, other.message) for other in next(iter(healthy.check())).related] == [(11, "first used here")]


@pytest.mark.parametrize(
    "entries",
    [
        "#### Codex's critique of Gemini\n\nx\n\n#### Codex → Cursor\n\ny\n",
        "#### Codex (mini)\n\nx\n\n#### Codex (max)\n\ny\n",
    ],
)
def test_two_critiques_that_differ_are_no_duplicates(healthy, entries):
    assert healthy.replace(DEBATE, "#### Codex's critique\n", entries).rules() == []


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("#### Codex: CONCEDE\n\nx\n", (31, "CONCEDE", "`CONCEDE` is no stance", "codex", False)),
        ("#### Codex: code\n\nx\n", (31, "code", "`code` is no stance", "codex", False)),
        ("#### Codex\n\n**STANCE:** Stan\n", (33, "Stan", "`stan` is no stance", "codex", False)),
        ("#### Codex\n\nAs before.\n", (31, "Codex", "Codex takes no stance", "codex", False)),
        ("#### Codex\n", (31, "Codex", "Codex takes no stance", "codex", True)),
    ],
)
def test_invalid_stance(healthy, entry, expected):
    assert only(healthy.replace(DEBATE, DEFENCE, entry), "debate/invalid-stance") == expected


def test_invalid_stance_in_a_table_is_not_sought_in_the_name(healthy):
    healthy.write(DEBATE, "## Debate trajectory\n### Round 3\n| Name | Stance |\n|-|-|\n| Codex | Code |\n")
    (found,) = healthy.check(select=["debate/invalid-stance"])
    assert (found.line, found.column, found.end_column) == (5, 11, 15)


def test_absent_defender(healthy):
    healthy.replace(DEBATE, DEFENCE, DEFENCE + "\n#### [Cursor] (Anysphere): DEFEND\n\nx\n")
    expected = (35, "Cursor", "Cursor gave no answer in round 1, so has none to defend", "cursor", False)
    assert only(healthy, "debate/absent-defender") == expected


def test_dropped_participant(healthy):
    message = "Codex is missing from round 3, and no failure is noted"
    expected = (25, "Round 3: defence and final view", message, "codex", True)
    assert only(healthy.replace(DEBATE, DEFENCE, ""), "debate/dropped-participant") == expected


@pytest.mark.parametrize("text", ["Good point.", "確かに、その通りです。", "「その通り」", ""])
def test_bare_revision(healthy, text):
    expected = (27, "Gemini: PARTIAL REVISE", "Gemini revises without naming an error", "gemini", True)
    assert only(healthy.replace(DEBATE, REVISION, text), "debate/bare-revision") == expected


def test_a_bare_defence_is_no_revision(healthy):
    assert healthy.replace(DEBATE, DEFENCE, "#### Codex: DEFEND\n").rules() == []


@pytest.mark.parametrize(
    "reasons", ["- One [unverified]\n- Two\n  - so 【未検証】", "One [unverified]\n\nTwo (unverified)"]
)
def test_unverified_basis(healthy, reasons):
    expected = (43, "Rationale", "every item of the rationale is unverified", "", False)
    assert only(healthy.replace(DEBATE, REASON, reasons), "debate/unverified-basis") == expected
    assert healthy.append(DEBATE, "\n- Three\n" if reasons[0] == "-" else "\nThree\n").rules() == []


@pytest.mark.parametrize(
    ("old", "new", "line", "column"),
    [
        (JUDGMENT, "`Agent B` aside, Agent B is right.", 41, 18),
        ("### Rationale\n", "**Rationale**：Agent B counted.\n", 43, 15),
        ("#### Gemini\n", "#### **Agent B**\n", 7, 8),
    ],
)
def test_alias_left(healthy, old, new, line, column):
    expected = (line, "Agent B", "the alias Agent B stands where a name should", "", False)
    assert only(healthy.replace(DEBATE, old, new), "debate/alias-left") == expected
    assert next(iter(healthy.check(select=["debate/alias-left"]))).column == column


@pytest.mark.parametrize("text", ["Agent A (Codex) is right.", "They were anonymous: Agent A to D.", "User Agent A"])
def test_an_alias_that_is_explained(healthy, text):
    assert healthy.replace(DEBATE, JUDGMENT, text).rules() == []


@pytest.mark.parametrize("text", ["[最終回答]", "[fill in: the answer]"])
def test_placeholder(healthy, text):
    expected = (41, text, f"template text is left in: {text}", text, True)
    assert only(healthy.replace(DEBATE, JUDGMENT, f"So: {text}"), "debate/placeholder") == expected


def test_the_outline_in_both_languages(healthy):
    healthy.replace(DEBATE, REASON, "").replace(DEBATE, "### Round 2", "#### Cursor\n\n(timed out)\n\n### Round 2")
    english, japanese = (healthy.cli("inspect", DEBATE, "--lang", language).out for language in ("en", "ja"))
    assert all(text in english for text in ("round 1", "Cursor (absent)", "Codex: DEFEND", "rationale (empty)"))
    assert all(text in japanese for text in ("ラウンド 1", "Cursor（不在）", "Codex: DEFEND", "判断根拠（空）"))


def test_the_date_is_the_names_or_else_the_stated_one(healthy):
    text = healthy.read(DEBATE).replace("\n", "\n\n**日付**: 2026-04-01\n", 1)
    healthy.write(DEBATE, text).write("docs/debates/other.md", text)
    assert [healthy.facts(path)["date"] for path in (DEBATE, "docs/debates/other.md")] == ["2026-03-05", "2026-04-01"]

import pytest

from tests.kinds.adr.support import FIRST, SECOND, adr, covered

LINK = "[ADR-2](0002-b.md)"


def section(text):
    return f"# A\n\n## Status\n\n{text}\n\n## Context\n\nx\n"


@pytest.mark.parametrize(
    ("text", "state", "form", "newest_first"),
    [
        ("Proposed → Accepted", "accepted", "inline", False),
        ("**Proposed** (2026-01-05) -> **Accepted** with changes", "accepted", "inline", False),
        ("Draft => Board review => Accepted ⇒ Deprecated", "deprecated", "inline", False),
        ("提案 → 承認済み", "accepted", "inline", False),
        ("- 2024-02-01 Rejected\n- 2025-03-01 Review", "proposed", "lines", False),
        ("承認 → 廃止 → 再承認", "accepted", "inline", False),
        ("- 2024-02-01 Accepted\n- 2025-03-01 Review: no change", "accepted", "lines", False),
        ("- 2024年2月1日に承認\n- 2025-03-01 レビュー済み", "accepted", "lines", False),
        (f"Accepted → Superseded by {LINK}", "superseded", "inline", False),
        ("Proposed 2026-01-05; accepted 2026-02-01", "accepted", "inline", False),
        ("Accepted (Feb 1, 2026), proposed Jan 5, 2026", "accepted", "inline", True),
        ("- 2026-01-05 Proposed\n- 2026-02-01 Accepted", "accepted", "lines", False),
        ("- 2026-03-01: Deprecated\n- 2026-02-01: Accepted\n- 2026-01-05: Proposed", "deprecated", "lines", True),
        ("Proposed on 5 January 2026\nRejected on 1 February 2026", "rejected", "lines", False),
        ("5 Jan 2026: Proposed\n\n1 Feb 2026: Accepted", "accepted", "lines", False),
        ("- 2026年1月5日 提案\n- 2026年2月1日 承認", "accepted", "lines", False),
        ("- Accepted (2026-01-05)\n- Proposed (2026-01-05)", "accepted", "lines", True),
        ("- 2026-01 Proposed\n- 2026-02 Accepted", "accepted", "lines", False),
        ("- Deprecated 2026-01-05\n- Accepted 2026-06-01, once more", "accepted", "lines", False),
        ("- 2026-01-05 Deprecated\n- 2026-02-01 Updated, to mend a link", "deprecated", "lines", False),
        (f"- 2026-01-05 Accepted\n- Superseded by {LINK}", "superseded", "lines", False),
        ("- 2026-01-05 Accepted", "accepted", "lines", False),
        (
            "| Date | Status |\n|--|--|\n| 2026-01-05 | Proposed |\n| 2026-02-01 | Accepted |",
            "accepted",
            "table",
            False,
        ),
        ("| When | What |\n|--|--|\n| 2026-02-01 | Rejected |\n| 2026-01-05 | Draft |", "rejected", "table", True),
        ("| Status | Date |\n|--|--|\n| Draft | 2026-01-05 |\n| Approved | 2026-02-01 |", "accepted", "table", False),
    ],
)
def test_a_history_ends_in_the_status_that_holds(text, state, form, newest_first):
    status = adr(section(text)).status
    assert (status.value, status.history.form, status.history.newest_first) == (state, form, newest_first)
    assert covered(section(text), status.span) == status.word


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("Superseded → ADR-2", "superseded"),
        ("Accepted → see the rollout plan", "accepted"),
        ("Accepted (it was Draft → Proposed)", "accepted"),
        ("Accepted. A post goes draft → review → rejected.", "accepted"),
        ("Accepted 2026-01-05\n\nDeprecated fields went on 2026-02-01.", "accepted"),
        ("Deprecated\n\n- 2026-01-05 Proposed\n- 2026-02-01 Accepted", "deprecated"),
        ("Accepted 2026-01-05\n\nSuperseded by ADR-2", "accepted"),
    ],
)
def test_what_is_no_history_is_read_by_its_first_word(text, state):
    status = adr(section(text)).status
    assert (status.value, status.history) == (state, None)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("md", "---\nstatus: proposed -> accepted\n---\n"),
        ("md", "---\nstatus:\n  - 2026-01-05 proposed\n  - 2026-02-01 accepted\n---\n"),
        ("md", "# A\n\n- Status:\n  - Proposed: 2026-01-05\n  - Accepted: 2026-02-01\n"),
        ("md", "# A\n\n| Date | Status |\n|--|--|\n| 2026-01-05 | Proposed |\n| 2026-02-01 | Accepted |\n"),
        ("md", "# A\n\n## Status history\n\n1. Proposed, 2026-01-05\n2. Accepted, 2026-02-01\n"),
        ("rst", "A\n====\n\nStatus\n------\n\n* 2026-01-05 Proposed\n* 2026-02-01 Accepted\n"),
        ("adoc", "= A\n\n== Status\n\n|===\n|Date |Status\n\n|2026-01-05\n|Proposed\n\n|2026-02-01\n|Accepted\n|===\n"),
    ],
)
def test_a_history_in_any_form_of_field(suffix, text):
    assert adr(text, f"adr/0001-a.{suffix}").state == "accepted"


def test_a_history_says_where_its_newest_entry_stands():
    text = section("- 2026-01-05 Proposed\n- 2026-02-01 Accepted, after\n  a long talk")
    history = adr(text).status.history
    assert (history.first_line, history.last_line) == (6, 7)
    assert [covered(text, span) for span in (history.date, history.word)] == ["2026-02-01", "Accepted"]


@pytest.mark.parametrize(
    "history",
    [
        f"Proposed → Accepted → Superseded by {LINK}",
        f"2026-01-05 Proposed\n2026-02-01 Accepted\n2026-03-01 Superseded by {LINK}",
        f"| Date | Status |\n|--|--|\n| 2026-02-01 | Accepted |\n| 2026-03-01 | Superseded by {LINK} |",
    ],
)
def test_the_last_entry_names_the_successor(history):
    record = adr(section(history))
    assert (record.state, [it.number for it in record.superseded_by]) == ("superseded", [2])


@pytest.mark.parametrize(
    "badge",
    [
        "![Accepted](https://example.org/a.svg)",
        "[![Status: Accepted](a.svg)](https://example.org)",
        "![status](https://img.shields.io/badge/status-accepted-green)",
    ],
)
def test_a_badge_is_a_status(badge):
    status = adr(section(badge)).status
    assert (status.value, covered(section(badge), status.badge)) == ("accepted", badge)


def test_front_matter_may_stand_under_a_comment(folder):
    comments = "<!-- Made by\nthe crew -->\n<!-- magi-lint: ignore-file adr/invalid-date -- as it was signed -->\n"
    folder.write(FIRST, f"{comments}\n---\nstatus: accepted\ndate: 2026-02-30\n---\n\n# One desk\n")
    assert (folder.facts(FIRST)["title"], folder.facts(FIRST)["status"], folder.rules()) == ("One desk", "accepted", [])


@pytest.mark.parametrize(
    ("shown", "stated", "after"),
    [
        ("Proposed", "Accepted", "Accepted"),
        ("Accepted", "Proposed → Accepted", "Accepted"),
        ("Accepted", "Proposed", "Accepted"),
        ("Superseded", "Accepted", "Superseded"),
        ("Draft→Accepted", "Rejected", "Draft→Accepted"),
    ],
)
def test_a_fix_only_brings_an_index_up_to_date(folder, shown, stated, after):
    index = "| ADR | Status |\n|--|--|\n| [1](0001-a.md) | {} |\n| [2](0002-b.md) | Accepted |\n"
    folder.write(FIRST, section(stated)).write(SECOND, section("Accepted"))
    folder.write("docs/adr/README.md", index.format(shown)).cli("check", "--fix")
    assert folder.read("docs/adr/README.md") == index.format(after)

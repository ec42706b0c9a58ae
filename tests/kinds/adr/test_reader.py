import pytest

FIRST, SECOND, THIRD = (f"docs/adr/000{number}-{slug}.md" for number, slug in enumerate("abc", 1))


def facts(folder, text, path=FIRST):
    return folder.write(SECOND, "# 2. B\n").write(THIRD, "# 3. C\n").write(path, text).facts(path)


@pytest.mark.parametrize(
    "header",
    [
        "# T\n\nDate: 2024-03-05\n\n## Status\n\nAccepted, after a trial",
        "# T\n\n* Status: accepted\n* Date: 5 March 2024",
        "# T\n\n**Status:** ✅ Approved | **Date:** Mar 5th, 2024",
        "# T\n\n__Status__: Accepted\n\n_Date:_ 05-March-2024",
        "---\nstatus: 'accepted'\ndate: 2024-03-05\n---\n# T",
        "<!-- licence -->\n# T\n\n| Status | Accepted |\n|--|--|\n| Date | 2024/3/5 |",
        "# T\n\n| Status | Date | Owner |\n|--|--|--|\n| Accepted | 2024-03-05 | desk |",
        "# T\n\n## メタ情報\n\n| 項目 | 内容 |\n|--|--|\n| ステータス | **承認済み**（会議） |\n| 決定日 "
        "| 2024年3月5日 |",
        "# T\n\n## Status\n\n- Status: Accepted\n- Date: 2024-03-05",
        "# T\n\n**Status**\n\n~~Proposed~~ Accepted\n\n## Date\n\n2024-03-05",
        "# T\n\n状態：採用\n日付：２０２４－０３－０５",
    ],
)
def test_dialects(folder, header):
    found = facts(folder, f"{header}\n\n## Context\n\nStatus: rejected\n")
    assert (found["title"], found["status"], found["date"]) == ("T", "accepted", "2024-03-05")


@pytest.mark.parametrize(
    ("text", "status", "rules"),
    [
        ("Draft", "proposed", []),
        ("却下", "rejected", []),
        ("廃止", "deprecated", []),
        ("Partly superseded", "other", []),
        ("TBD", "other", ["adr/unknown-status"]),
        ("Proposed | Accepted | Rejected", None, ["adr/placeholder"]),
        ("{proposed | accepted | superseded by [ADR-0009](0009-x.md)}", None, ["adr/placeholder"]),
        ("", None, []),
    ],
)
def test_statuses(folder, text, status, rules):
    assert (facts(folder, f"# T\n\n## Status\n\n{text}\n")["status"], folder.rules()) == (status, rules)


@pytest.mark.parametrize(
    ("text", "date", "impossible"),
    [
        ("22-10-2024", "2024-10-22", False),
        ("03/04/2024", None, False),
        ("May 2024 (revised 2025-01-02)", None, False),
        ("2024-02-29", "2024-02-29", False),
        ("2100-02-29", None, True),
    ],
)
def test_dates(folder, text, date, impossible):
    assert (facts(folder, f"# T\n\nDate: {text}\n")["date"], folder.rules()) == (
        date,
        ["adr/invalid-date"] * impossible,
    )


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("1. Use **one** queue", "Use one queue"),
        ("ADR-001: T", "T"),
        ("ADR 1 — T", "T"),
        ("OPS-ADR-Db-0001 - T", "T"),
        ("9 tiers", "9 tiers"),
        ("3 tiers", "tiers"),
        ("404: how to answer", "404: how to answer"),
    ],
)
def test_titles(folder, heading, title):
    assert (facts(folder, f"# {heading}\n")["title"], folder.rules()) == (title, [])


@pytest.mark.parametrize(
    ("text", "supersedes", "superseded_by"),
    [
        ("Status: Superseded by\n[B](0002-b.md)", [], [2]),
        ("Status: Superseded by [ADR-3](0002-b.md)", [], [2]),
        ("Status: Superseded. See [B][b].\n\n[b]: 0002-b.md", [], [2]),
        ("ステータス: 廃止（ADR-2 により置換）", [], [2]),
        ("ステータス: ADR-0002 に置き換えられた", [], [2]),
        ("Status: Accepted (supersedes ADR-2 and ADR-3)", [2, 3], []),
        ("Status: Accepted\n\nSupersedes 0002", [2], []),
        ("## Supersedes\n\n- [B](0002-b.md), which ADR-3 extends", [2], []),
        ("## Links\n\n- [B](0002-b.md) (superseded by this record)", [2], []),
        ("## Links\n\n- [B](0002-b.md) (superseded by ADR-3)", [], []),
        ("Supersedes: nothing. Extends ADR-2", [], []),
        ("Status: Accepted. Replaces 3 cron jobs.", [], []),
        ("Status: Accepted. Supersedes section 4 of ADR-2.", [], []),
        ("Status: Accepted. Amended by ADR-2. Write `Supersedes ADR-3` there.", [], []),
        ("ステータス: 承認済み（ADR-2 を supersede しない）", [], []),
    ],
)
def test_supersession(folder, text, supersedes, superseded_by):
    found = facts(folder, f"# A\n\n{text}\n")
    assert (found["supersedes"], found["superseded_by"], folder.errors()) == (supersedes, superseded_by, [])


@pytest.mark.parametrize(
    ("front", "line"), [("title: a: b", 3), ("status: rejected", 3), ("date：2024-01-01", 3), ("\ttitle: x", 3)]
)
def test_broken_front_matter_is_one_finding_and_the_rest_is_read(folder, front, line):
    folder.write(FIRST, f"---\nstatus: accepted\n{front}\n---\n# T\n")
    assert [(finding.rule, finding.line) for finding in folder.check()] == [("adr/invalid-front-matter", line)]
    assert (folder.facts(FIRST)["status"], folder.facts(FIRST)["title"]) == ("accepted", "T")


def test_a_front_matter_number_is_not_octal(folder):
    assert folder.write("docs/adr/0010-a.md", "---\nid: 0010\n---\n").rules() == []

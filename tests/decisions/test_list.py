from datetime import date, timedelta

import pytest

import magi_lint
from tests.code.records import FOUR, ONE, THREE, TWO, adr
from tests.support import ADR, DEBATE, LOG, NEW_LOG, PHASE, log

ONE_FILE_LOG = (
    "# Decisions\n\n## ADR-001: One queue\n\nStatus: Accepted\n\nAll jobs share a queue.\n\n"
    "## ADR-002: Nightly zeppelins\n\nStatus: Rejected\n\nFly at night.\n"
)


def ids(folder, *arguments):
    return [row["id"] for row in folder.cli("list", *arguments, "--format", "json").json["decisions"]]


@pytest.fixture
def desk(folder):
    folder.write(ONE, adr(1, front="tags: [Sales, data]\ndate: 2020-03-02")).write(TWO, adr(2, status="Proposed"))
    return folder.write(THREE, adr(3, status="Implemented")).write(FOUR, "# 4. Choice 4\n\n## Decision\n\nWait.\n")


def test_json(desk):
    report = desk.cli("list", "--format", "json").json
    assert report["version"] == 1
    assert report["decisions"][0] == {
        "path": ONE,
        "line": 5,
        "kind": "adr",
        "id": "1",
        "title": "Choice 1",
        "status": "accepted",
        "status_word": "Accepted",
        "date": "2020-03-02",
        "tags": ["Sales", "data"],
        "guard": "none",
        "attention": [],
        "quotation": magi_lint.list_decisions(desk.path).decisions[0].quotation,
        "retired": False,
        "successors": [],
    }


def test_text(desk):
    assert desk.cli("list").out.splitlines() == [
        "docs/adr",
        "  1  accepted     2020-03-02  Choice 1",
        "  2  proposed                 Choice 2",
        "  3  implemented              Choice 3",
        "  4  no status                Choice 4",
        "",
        "4 decisions.",
    ]
    assert "Choice 4\n      Wait.\n" in desk.cli("list", "--long").out
    assert desk.cli("list", "--tag", "none") == (0, "No decision matches.\n", "")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--status", "Accepted"], ["1"]),
        (["--status", "accepted,proposed", "--status", "none"], ["1", "2", "4"]),
        (["--status", "implemented"], ["3"]),
        (["--tag", "sales"], ["1"]),
        (["--tag", "sales", "--status", "proposed"], []),
        (["--kind", "magi"], []),
        ([TWO], ["2"]),
    ],
)
def test_filters(desk, arguments, expected):
    assert ids(desk, *arguments) == expected


def test_a_record_superseded_in_part_is_not_listed_as_superseded(folder):
    folder.write("adr/0001-a.md", "# 1. Desk\n\nStatus: Superseded by ADR-0002 (partially)\n")
    folder.write("adr/0002-b.md", "# 2. Pier\n\nStatus: Accepted\n")
    assert "1  partly superseded" in folder.cli("list").out


@pytest.mark.parametrize("arguments", [["--status", "acepted"], ["--kind", "memo"], ["--root", "empty"]])
def test_a_wrong_request(desk, arguments):
    assert desk.write("empty/a.txt", "").cli("list", *arguments).status == 2


def test_what_needs_a_person(folder):
    today = date.today()
    records = [
        adr(1, front=f"review-by: {today - timedelta(2)}"),
        adr(2, front=f"reviewBy: {today + timedelta(2)}"),
        adr(3, status="Proposed", front="date: 2020-01-06"),
        adr(4, status="Proposed", front=f"date: {today}"),
        adr(5, status="On hold"),
        adr(6, status="Deprecated", front="review-by: 2020-01-06"),
    ]
    for number, text in enumerate(records, 1):
        folder.write(f"docs/adr/000{number}-a.md", text)
    abort = "- verdict: refuted / severity: critical / recommended_action: abort\n- Handling: escalate_abort\n"
    folder.write(NEW_LOG, log(f"## gabriel probe\n\n{abort}")).init().commit()
    assert [(it.id, *it.attention) for it in magi_lint.list_decisions(folder.path, attention=True).decisions] == [
        ("1", "review-due"),
        ("3", "stale-proposal"),
        ("5", "on-hold"),
        ("2026-05-11-magi-parking", "on-hold"),
    ]


def test_without_git_the_age_of_a_proposal_is_said_to_be_unknown(desk):
    assert "Not checked: the age of 1 proposal" in desk.cli("list", "--attention").out


def test_a_quotation_goes_on_from_a_title_that_is_its_start(healthy):
    healthy.write(
        f"{PHASE}/01-CONTEXT.md", f"<decisions>\n- **D-01:** {'Text by day, ' * 6}never later.\n</decisions>\n"
    )
    assert " Text by day...\n      ...never later.\n" in healthy.cli("list", "--long").out


def test_every_kind_is_listed(healthy):
    context = f"{PHASE}/01-CONTEXT.md"
    healthy.write(context, "<decisions>\n- **D-01:** Text **by day**.\n</decisions>\n")
    rows = magi_lint.list_decisions(healthy.path).decisions
    assert [(it.kind, it.path) for it in rows] == [("adr", ADR), ("magi", LOG), ("debate", DEBATE), ("plan", context)]
    assert (rows[-1].id, rows[-1].quotation) == ("D-01", "Text by day.")


def test_a_translation_is_searched_and_not_listed(folder):
    japanese = ONE.replace(".md", ".ja.md")
    folder.write(ONE, adr(1, "Keep one queue.")).write(
        japanese, "# 1. 選択\n\n## 決定\n\n権限は queue ごとに分ける。\n"
    )
    assert ids(folder) == ["1"]
    assert [(it.path, it.status) for it in magi_lint.search(folder.path, "権限").results] == [(japanese, "accepted")]
    assert magi_lint.search(folder.path, "queue").total == 1


def test_the_headings_of_one_file_are_listed_searched_and_cited(folder):
    folder.write("DECISIONS.md", ONE_FILE_LOG).write("a.py", "# ADR-001\n")
    assert ids(folder, "--status", "rejected") == ["2"]
    assert [(it.id, it.line, it.retired) for it in magi_lint.search(folder.path, "fly").results] == [("2", 9, True)]
    assert [(it.title, it.line) for it in magi_lint.why(folder.path, "a.py").paths[0].decisions] == [("One queue", 3)]
    assert folder.write(NEW_LOG, log("By ADR-002 and ADR-007.\n")).rules(select="log/unknown-adr") == [
        "log/unknown-adr"
    ]


@pytest.mark.parametrize("word", ["承認済み", "Approved"])
def test_a_status_is_asked_for_in_the_records_own_word(folder, word):
    assert ids(folder.write(ONE, adr(1, status=word)).write(TWO, adr(2, status="Proposed")), "--status", word) == ["1"]

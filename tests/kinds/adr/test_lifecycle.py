import json

import pytest

from magi_lint.repository.git import Git
from tests.kinds.adr.support import FIRST, SECOND

CHECK = "\n```yaml\nenforce:\n  - forbid-file: '{}'\n```\n"


def record(title="A", status="Accepted", decision="Open one desk."):
    return f"# {title}\n\nStatus: {status}\n\n## Decision\n\n{decision}\n"


def adr_rules(folder):
    return folder.rules(select=["adr"])


@pytest.mark.parametrize(("status", "warns"), [("Accepted", True), ("Implemented", True), ("Proposed", False)])
def test_deleting_an_accepted_record_loosens_the_guard(folder, status, warns):
    folder.write(FIRST, record(status=status)).write(SECOND, record("B")).init().commit().remove(FIRST)
    assert adr_rules(folder) == ["adr/deleted"] * warns
    assert bool(folder.cli("check", "--format", "json").json.get("loosenings")) == warns
    assert adr_rules(folder.commit()) == []


@pytest.mark.parametrize(
    ("new", "is_deleted"), [("docs/adr/0003-a.md", False), ("docs/adr/old/0001-z.md", False), ("attic/a.md", True)]
)
@pytest.mark.parametrize("is_staged", [False, True])
def test_a_move_is_a_deletion_only_out_of_sight(folder, new, is_deleted, is_staged):
    folder.write(FIRST, record()).write(SECOND, record("B")).init().commit().remove(FIRST).write(
        new, record() + "\nx\n"
    )
    assert adr_rules(folder.stage() if is_staged else folder) == ["adr/deleted"] * is_deleted


def test_deleting_a_translation_deletes_no_decision(folder):
    folder.write(FIRST, record()).write("docs/adr/0001-a.ja.md", record()).init().commit()
    assert adr_rules(folder.remove("docs/adr/0001-a.ja.md")) == []


@pytest.mark.parametrize(
    ("old", "new", "warns"),
    [
        ("Open one desk.", "Open two desks.", True),
        ("Open one desk.\n" + CHECK.format("*.exe"), "Open one desk.\n" + CHECK.format("*.dll"), False),
        ("As ADR-0002 has it, in `src/a.py`.", "As ADR-0009 has it,\nin `lib/a.py`.", False),
        ("Use `redis`.", "Use `celery`.", True),
        ("Speak `HTTP/1.1`.", "Speak `gRPC/2`.", True),
        ("Run on `3.11`.", "Run on `2.7`.", True),
        ("Serve /api/v1 from lib/a.py.", "Serve /api/v2 from lib/a.py.", True),
        ("Keep it in `src/**` and in ../src/a.py.", "Keep it in `lib/**` and in ../../lib/a.py.", False),
        ("| Use | Store |\n|---|:-|\n| Jobs | Redis |", "| Use  | Store |\n| ---- | :---- |\n| Jobs | Redis |", False),
        ("| Use | Store |\n|---|---|\n| Jobs | Redis |", "| Use | Store |\n|---|---|\n| Jobs | Kafka |", True),
        ("We *must* keep 2 * `a_b` desks.", "We _must_ keep 2 \\* `a_b` desks.", False),
        ("Call `_open`.", "Call `open`.", True),
        ("窓口は一つ\nにする。", "窓口は\n一つにする。", False),
        ("Open one desk.", "Open one desk.\n\nIt faces the door.", False),
    ],
)
def test_editing_an_accepted_decision(folder, old, new, warns):
    folder.write("lib/a.py", "").write(FIRST, record(decision=old)).init().commit().write(FIRST, record(decision=new))
    assert adr_rules(folder) == ["adr/accepted-edited"] * warns


def test_naming_another_file_while_the_first_is_still_there_is_an_edit(folder):
    folder.write("src/a.py", "").write("src/b.py", "").write(FIRST, record(decision="Sell in `src/a.py`."))
    folder.init().commit().write(FIRST, record(decision="Sell in `src/b.py`."))
    assert adr_rules(folder) == ["adr/accepted-edited"]
    assert adr_rules(folder.remove("src/a.py")) == []


@pytest.mark.parametrize(("body", "is_history"), [("See https://example.com/d/1", True), ("Open one desk.", False)])
def test_an_old_signpost_needs_no_status(folder, body, is_history):
    folder.write(FIRST, record()).init().commit().write(SECOND, f"# B\n\n{body}\n")
    assert adr_rules(folder) == ["adr/missing-status"]
    assert adr_rules(folder.commit()) == ([] if is_history else ["adr/missing-status"])


def test_naming_another_record_while_the_first_keeps_its_number_is_an_edit(folder):
    folder.write(FIRST, record(decision="Follow ADR-2.")).write(SECOND, record("B"))
    folder.write("docs/adr/0003-c.md", record("C")).init().commit().write(FIRST, record(decision="Follow ADR-3."))
    assert adr_rules(folder) == ["adr/accepted-edited"]
    assert adr_rules(folder.write(FIRST, record(decision="Follow [ADR-0002](0002-b.md)."))) == []


def test_mending_a_citation_after_a_duplicate_was_renumbered_is_no_edit(folder):
    folder.write(FIRST, record(decision="Follow ADR-2.")).write(SECOND, record("B"))
    folder.write("docs/adr/0002-c.md", record("C")).init().commit().git(
        "mv", "docs/adr/0002-c.md", "docs/adr/0003-c.md"
    )
    assert adr_rules(folder.commit().write(FIRST, record(decision="Follow ADR-3."))) == []


def test_following_a_renumbered_record_is_no_edit(folder):
    folder.write("docs/adr/DR-0001-a.md", record(decision="As DR-0003 has it, like DR-0001 and 0003."))
    folder.write("docs/adr/DR-0003-c.md", record("C")).init().commit().cli("renumber", "docs/adr/DR-0003-c.md", "7")
    assert "DR-0007" in folder.read("docs/adr/DR-0001-a.md")
    assert adr_rules(folder) == []


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_record_that_is_written_anew_under_its_title_is_edited(folder, is_staged):
    folder.write(FIRST, record(decision="Open one desk.\n" * 9)).init().commit().remove(FIRST)
    folder.write(SECOND, record(decision="Close every counter.\n" * 9))
    found = (folder.stage() if is_staged else folder).check(select=["adr"])
    assert [(it.rule, it.path) for it in found] == [("adr/accepted-edited", SECOND)]


def test_a_clash_blames_the_later_record_and_keeps_its_baseline_entry(folder):
    folder.write("docs/adr/0001-z.md", record("Z")).init().commit().write(FIRST, record())
    for _ in ("uncommitted", "committed"):
        (finding,) = folder.check()
        assert (finding.path, f"magi-lint renumber {FIRST}" in finding.help) == (FIRST, True)
        folder.commit()
    entry = {"path": "docs/adr/0001-z.md", "rule": "adr/duplicate-number", "subject": "1"}
    assert folder.write(".magi-lint-baseline.json", json.dumps({"version": 1, "entries": [entry]})).rules() == []


def test_a_rename_does_not_make_a_record_the_later_one(folder):
    folder.write(FIRST, record()).init().commit().write("docs/adr/0001-z.md", record("Z")).commit()
    folder.git("mv", FIRST, "docs/adr/0001-desk.md")
    for _ in ("staged", "committed"):
        assert [finding.path for finding in folder.check()] == ["docs/adr/0001-z.md"]
        folder.commit()


def test_a_record_that_is_given_a_taken_number_is_the_later_one(folder):
    folder.write(SECOND, record()).init().commit().write("docs/adr/0001-z.md", record("Z")).commit()
    folder.git("mv", SECOND, FIRST)
    for _ in ("staged", "committed"):
        assert [finding.path for finding in folder.check(select=["adr/duplicate-number"])] == [FIRST]
        folder.commit()


def test_a_later_commit_does_not_ask_again_which_record_came_first(folder, monkeypatch):
    folder.write("docs/adr/0001-z.md", record("Z")).init().commit().write(FIRST, record()).commit().check()
    folder.write("a.txt", "").commit()
    asked, start = [], Git.start
    monkeypatch.setattr(Git, "start", lambda git, *words: asked.extend(words) or start(git, *words))
    assert [finding.path for finding in folder.check()] == [FIRST]
    assert (asked.count("--ancestry-path"), asked.count("--is-shallow-repository")) == (0, 1)


def test_the_cache_does_not_keep_the_order_of_another_main_line(folder):
    folder.write("a.txt", "").init().commit().git("switch", "-qc", "topic")
    folder.write(FIRST, record()).commit().git("switch", "-q", "main")
    folder.write("docs/adr/0001-z.md", record("Z")).commit().git("merge", "-q", "--no-edit", "topic")
    assert [finding.path for finding in folder.check()] == [FIRST]
    folder.git("switch", "-q", "topic")
    folder.git("merge", "-q", "--no-edit", "--no-ff", "main")
    assert [finding.path for finding in folder.check()] == ["docs/adr/0001-z.md"]


def test_of_two_that_came_together_the_later_date_is_blamed(folder):
    folder.write(FIRST, "Date: 2026-01-05\n").write("docs/adr/0001-z.md", "Date: 2026-01-06\n").init().commit()
    assert [finding.path for finding in folder.check()] == ["docs/adr/0001-z.md"]


@pytest.mark.parametrize("catches_up", [False, True])
def test_a_record_that_a_merge_brings_is_the_later_one(folder, catches_up):
    folder.write("a.txt", "").init().commit().git("switch", "-qc", "topic")
    folder.write(FIRST, record()).commit().git("switch", "-q", "-")
    folder.write("docs/adr/0001-z.md", record("Z")).commit()
    if catches_up:
        folder.git("switch", "-q", "topic")
        folder.git("merge", "-q", "--no-edit", "main")
        folder.git("switch", "-q", "main")
    folder.git("merge", "-q", "--no-edit", "--no-ff", "topic")
    assert [finding.path for finding in folder.check()] == [FIRST]

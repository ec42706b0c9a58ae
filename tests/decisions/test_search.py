import os
import sqlite3
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import magi_lint
from magi_lint.commands.projects import open_project
from magi_lint.decisions.search import nearest_decisions, search_terms
from magi_lint.decisions.search_index import indexable
from magi_lint.engine.options import Options
from tests.code.records import DECISION_LINE, FOUR, ONE, THREE, TWO, adr
from tests.support import DEBATE, LOG, PHASE


def titled(number, title, decision, **more):
    return adr(number, decision, **more).replace(f"Choice {number}", title)


@pytest.fixture
def desk(folder):
    folder.write(
        ONE, titled(1, "Invoice storage", "Invoices are kept in PostgreSQL.\n\n## Notes\n\nThe café backs up nightly.")
    )
    folder.write(TWO, titled(2, "役割の管理", "窓口ごとに権限を分ける。鍵はサーバーに置く。"))
    folder.write(THREE, titled(3, "Retry failed card payments", "A payment is retried twice, after authentication."))
    return folder.write(FOUR, titled(4, "결제 취소", "결제를 취소하면 재고를 되돌린다."))


def paths(folder, query, **options):
    return [result.path for result in magi_lint.search(folder.path, query, **options).results]


def index_files():
    return set(Path(os.environ["MAGI_LINT_CACHE_DIR"]).rglob("*.search*"))


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("retrying payments", THREE),
        ("POSTGRESQL", ONE),
        ("postgres", ONE),
        ("auth", THREE),
        ("cafe", ONE),
        ("ｉｎｖｏｉｃｅ", ONE),
        ("should we use a card?", THREE),
        ("ADR-0003", THREE),
        ("権限", TWO),
        ("鍵", TWO),
        ("ｻｰﾊﾞｰ", TWO),
        ("権限管理をどうするか", TWO),
        ("ごと", TWO),
        ("재고", FOUR),
    ],
)
def test_words_are_found_in_any_form(desk, query, path):
    assert paths(desk, query) == [path]


@pytest.mark.parametrize(
    "query", ['zeppelin" OR (*', "", "***", "NEAR(zeppelin", "title:zeppelin", "\0\udcff", "パーサー"]
)
def test_finding_nothing_is_an_answer(desk, query):
    assert desk.cli("search", "--", query) == (0, "No decision matches.\n", "")


@given(st.text())
def test_no_query_is_a_syntax_error_and_a_text_finds_itself(text):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(a)")
    database.execute("INSERT INTO t VALUES (?)", [indexable(f"権限 {text}")])
    for query in (text, f"権限 {text}"):
        counts = [database.execute("SELECT count(*) FROM t(?)", [it]).fetchone()[0] for it in search_terms(query)]
    database.close()
    assert counts[0] == 1


@pytest.mark.parametrize("word", ["-nightly", "--nightly backups"])
def test_a_dash_does_not_make_a_word_an_option(desk, word):
    assert ONE in desk.cli("search", word).out


def test_where_the_match_is(desk):
    found = [magi_lint.search(desk.path, query).results[0] for query in ("storage", "postgresql", "nightly")]
    assert [(it.match, it.snippet) for it in found] == [
        ("title", "Invoices are kept in PostgreSQL."),
        ("decision", "Invoices are kept in PostgreSQL."),
        ("text", "The café backs up nightly."),
    ]
    assert (found[0].line, found[2].line) == (1, DECISION_LINE + 4)


def test_a_snippet_is_cut_around_the_word(desk):
    desk.append(ONE, "\n" + "Some filler. " * 40 + "**Zeppelins** [fly](https://example.invalid/a). " + "More. " * 60)
    (result,) = magi_lint.search(desk.path, "zeppelin").results
    assert (result.snippet[:3], "Zeppelins fly." in result.snippet, result.snippet[-3:]) == ("...", True, "...")


def test_a_title_and_more_of_the_words_rank_first(desk):
    desk.append(ONE, "\nA card. A card. A card.\n").append(TWO, "\nStorage, once.\n")
    assert (paths(desk, "storage"), paths(desk, "card twice")) == ([ONE, TWO], [THREE, ONE])
    assert desk.cli("search", "storage", "--limit", "1").out.endswith("1 more match less well; --limit shows them.\n")


def test_a_word_that_most_records_have_still_counts_in_a_title(desk):
    for path in (ONE, TWO, FOUR):
        desk.append(path, "\nThe card is blue.\n")
    assert (
        paths(desk.append(TWO, "\nZeppelin.\n").append(THREE, "\nZeppelin. " + "Filler. " * 9), "card zeppelin")[0]
        == THREE
    )


def test_a_retired_record_comes_with_its_successor(desk):
    desk.replace(ONE, "Accepted", "Superseded by ADR-0003")
    assert desk.cli("search", "invoice").out.startswith(f"Invoice storage (superseded by {THREE})\n  {ONE}:1\n")


def test_a_decision_that_is_asked_for_by_its_title_brings_what_it_superseded(desk):
    desk.replace(ONE, "Accepted", "Superseded by ADR-0003").append(TWO, "\nA card.\n")
    results = magi_lint.search(desk.path, "Retry failed card payments").results
    assert [(it.path, it.retired) for it in results] == [(THREE, False), (ONE, True), (TWO, False)]
    assert (results[1].match, results[1].snippet) == ("title", "Invoices are kept in PostgreSQL.")
    assert (paths(desk, "card payments"), paths(desk, "retry failed card", kind="magi")) == ([THREE, TWO], [])


def test_a_record_that_retired_many_brings_the_nearest_three(desk):
    for number in range(5, 10):
        decision = "We keep a card." if number == 9 else "Nothing."
        desk.write(f"docs/adr/000{number}-old.md", adr(number, decision, status="Superseded by ADR-0003"))
    found = paths(desk, "Retry failed card payments")
    assert (found[:2], len(found)) == ([THREE, "docs/adr/0009-old.md"], 4)


def test_a_heading_of_a_log_brings_what_it_superseded(folder):
    old = "## ADR-1: Cron\n\nStatus: Superseded by ADR-2\n\nRun nightly.\n"
    folder.write("DECISIONS.md", f"# Log\n\n{old}\n## ADR-2: Job queue\n\nStatus: Accepted\n\nEnqueue.\n")
    assert [it.id for it in magi_lint.search(folder.path, "job queue").results] == ["2", "1"]


def test_every_kind_is_searched(healthy):
    context = f"{PHASE}/01-CONTEXT.md"
    healthy.write(context, "<decisions>\n- **D-01:** Text by day.\n- **D-02:** Zeppelins carry it.\n</decisions>\n")
    healthy.append(LOG, "\nZeppelin\n").append(DEBATE, "\nZeppelin\n")
    results = magi_lint.search(healthy.path, "zeppelin").results
    assert {(it.path, it.kind) for it in results} == {(LOG, "magi"), (DEBATE, "debate"), (context, "plan")}
    assert [(it.id, it.line) for it in results if it.kind == "plan"] == [("D-02", 3)]
    assert paths(healthy, "zeppelin", kind="debate") == [DEBATE]


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "euc_jp"])
def test_a_record_in_another_encoding(desk, encoding):
    text = desk.read(TWO) + "\n窓口の担当者は、予約の内容を確認してから受け付ける。\n" * 3
    assert paths(desk.write(TWO, text.replace("\n", "\r\n").encode(encoding)), "権限") == [TWO]


def test_the_index_follows_the_records(desk):
    assert paths(desk, "invoice") == [ONE]
    assert paths(desk.remove(ONE).append(THREE, "\nAn invoice.\n"), "invoice") == [THREE]


def test_only_a_search_builds_the_index_and_a_damaged_one_is_replaced(desk):
    before = index_files()
    desk.init().stage().cli("check", "--hook")
    assert (paths(desk, "invoice", cache=False), index_files()) == ([ONE], before)
    paths(desk, "invoice")
    (index,) = index_files() - before
    index.write_bytes(b"no database" * 500)
    assert [paths(desk, "invoice") for _ in range(2)] == [[ONE], [ONE]]
    assert index.read_bytes().startswith(b"SQLite")


def test_an_index_that_another_run_holds_is_left_alone(desk):
    before = index_files()
    paths(desk, "invoice")
    (index,) = index_files() - before
    other = sqlite3.connect(index)
    other.execute("BEGIN IMMEDIATE")
    assert (paths(desk.append(TWO, "\nZeppelin\n"), "zeppelin"), index.exists()) == ([TWO], True)
    other.close()


def test_what_was_not_searched_is_said(desk):
    out = desk.write(ONE, b"\0\1\2").write("svc/.magi-lint.yaml", "version: 1\n").cli("search", "invoice").out
    assert (ONE in out, "--root: svc" in out) == (True, True)
    desk.write(f"svc/{ONE}", adr(1)).init()
    assert "Not checked: the project above" in desk.cli("search", "invoice", "--root", "svc").out


def test_a_records_text_stays_text(desk):
    assert "\x1b" not in desk.append(ONE, "\nZeppelin \x1b[2J \1\2\n").cli("search", "zeppelin").out


@pytest.mark.parametrize(
    "arguments", [[], ["x", "--formt"], ["x", "--limit", "0"], ["x", "--kind", "memo"], ["x", "--root", "empty"]]
)
def test_a_wrong_request(desk, arguments):
    assert desk.write("empty/a.txt", "").cli("search", *arguments).status == 2


@pytest.mark.parametrize(
    ("title", "near"),
    [
        ("Stop retrying card payments", [THREE]),
        ("権限の見直し", [TWO]),
        ("Use a nightly build of the compiler toolchain", []),
        ("???", []),
    ],
)
def test_the_nearest_decisions_to_a_title(desk, title, near):
    with open_project(Options(str(desk.path))) as project:
        assert [result.path for result in nearest_decisions(project, title)] == near


@pytest.mark.parametrize(
    ("query", "match"),
    [("mongodb", "rejected"), ("postgresql", "decision"), ("joins", "decision"), ("shards", "rejected")],
)
def test_a_match_in_a_rejected_option_is_said(folder, query, match):
    options = "### MongoDB\n\nIt shards sooner than PostgreSQL, and has no joins.\n\n### PostgreSQL\n\nKnown.\n"
    outcome = 'Chosen option: "PostgreSQL", because MongoDB has no joins.'
    folder.write(ONE, f"# 1. Storage\n\n## Considered Options\n\n{options}\n## Decision Outcome\n\n{outcome}\n")
    assert [it.match for it in magi_lint.search(folder.path, query).results] == [match]
    assert ("In an option that it rejected" in folder.cli("search", query).out) == (match == "rejected")


def test_a_title_on_the_subject_is_nearer_than_a_text_that_has_more_of_the_words(desk):
    for number in range(5, 12):
        desk.write(f"docs/adr/00{number:02}-a.md", titled(number, "Scoring" if number < 9 else "Rubric", "Nothing."))
    desk.write(ONE, titled(1, "Rubric scoring for the reviews of long answers", "We add up. " * 200))
    desk.write(TWO, titled(2, "Confidence", "We stop when the rubric scoring stops. " * 3))
    with open_project(Options(str(desk.path))) as project:
        assert [it.path for it in nearest_decisions(project, "Stop scoring with rubrics")][:2] == [ONE, TWO]

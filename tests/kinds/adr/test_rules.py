import unicodedata

import pytest

from magi_lint.markup.text import without_links
from tests.support import ADR, CONFIRMED, METRICS, TABLE, metrics_line


def test_discovery(folder):
    records = [
        "a/b/decisions/0007-x.md",
        "docs/adr/ADR-7.md",
        "docs/adr/old/OPS-ADR-Db-0007-x.md",
        "docs/adr/20240101-x.md",
        "here/1-x.md",
    ]
    passed_over = [
        "docs/adr/0008-x.org",
        "docs/adr/phase-2-notes.md",
    ]
    plain = ("docs/adr/0000-template.md", "docs/adr/README.md", "docs/adr/flow.png", "x/decision-records/SKILL.md")
    for path in (
        *records,
        *passed_over,
        *plain,
        "tests/adr/0001-x.md",
        "node_modules/adr/0001-x.md",
        "build/adr/0001-x.md",
    ):
        folder.write(path, "# X\n")
    seen = (
        folder.write(".adr-dir", "here\n").write(".gitignore", "build\n").init().cli("inspect", "--format", "json").json
    )
    assert ({record["path"] for record in seen["records"]}, seen["not_records"], folder.rules()) == (
        set(records),
        passed_over,
        [],
    )
    assert "2 files among the records were not taken" in folder.cli().out
    assert "docs/adr/0008-x.org: not taken for a record" in folder.cli("inspect").out


@pytest.mark.parametrize(
    ("link", "rules"),
    [
        ("[x](/docs/%E3%82%AC%E3%82%A4%E3%83%89.md#top) [y](../debates) [z](mailto:a@b.c) [w](@desk) `[v](no.md)`", []),
        ("[x](../nowhere.md)", ["adr/broken-link"]),
        ("[x]: ../nowhere.md", ["adr/broken-link"]),
        ("[x](..\\debates\\2026-03-05-overbooking.md)", ["adr/broken-link"]),
        ("[x]（../debates/2026-03-05-overbooking.md）", ["adr/broken-link"]),
        ("[x](0009-gone.md)", ["adr/unknown-record"]),
        ("[x](../../../outside.md)", []),
    ],
)
def test_links(healthy, link, rules):
    assert (
        healthy.write(unicodedata.normalize("NFD", "docs/ガイド.md"), "x").append(ADR, f"\n{link}\n").rules() == rules
    )


def test_in_a_hook_a_link_to_an_untracked_file_is_broken(repo):
    repo.append(ADR, "\n[x](../sketch.md)\n").stage().write("docs/sketch.md", "x")
    assert (repo.rules(), repo.rules(staged=True)) == ([], ["adr/broken-link"])


def test_an_unreadable_record_still_exists(healthy):
    assert healthy.append(ADR, "\n[x](0002-b.md)\n").write("docs/adr/0002-b.md", b"\xff\0").rules() == [
        "file/unreadable"
    ]


def test_a_successor_that_is_only_proposed(healthy):
    assert healthy.write("docs/adr/0002-b.md", "Status: Proposed\nSupersedes: ADR-1\n").rules() == []


def test_an_index_grouped_by_status(healthy):
    index = f"## Accepted\n\n- [One]({ADR.rpartition('/')[2]})\n"
    healthy.write("docs/adr/README.md", index).write("docs/adr/0002-b.md", "# B\n\nStatus: Rejected\n").cli("--fix")
    assert healthy.read("docs/adr/README.md") == index
    assert "as accepted, but the record says deprecated" in healthy.replace(ADR, "Accepted", "Deprecated").cli().out


def test_a_near_miss_of_the_status_heading(healthy):
    (finding,) = healthy.write("docs/adr/0002-b.md", "# B\n\n##Status\n\nAccepted\n").check()
    assert (finding.rule, finding.line, finding.help) == (
        "adr/missing-status",
        3,
        "a heading needs a space after its #",
    )


def test_a_deliberation_inside_an_adr(healthy):
    assert healthy.append(ADR, f"\n{CONFIRMED}").rules() == []
    assert healthy.replace(ADR, "## gabriel", f"{TABLE}\n## gabriel").rules() == ["metrics/probe-unlogged"]
    assert healthy.append(METRICS, metrics_line(ADR)).rules() == []


def test_a_number_taken_on_the_default_branch_stops_a_commit(repo):
    repo.git("branch", "topic")
    repo.write("docs/adr/0002-theirs.md", "Status: Draft\n").commit().git("switch", "-q", "topic")
    assert repo.write("docs/adr/0002-ours.md", "Status: Draft\n").stage().rules(staged=True) == ["adr/number-taken"]
    repo.commit().git("merge", "-q", "main")
    assert repo.rules(base="main") == ["adr/duplicate-number"]


@pytest.mark.parametrize(
    ("new", "rewritten"),
    [("Both write\nto one database.\n\nAnd it is backed up.", False), ("Each keeps its own.", True)],
)
def test_an_accepted_decision_may_be_wrapped_and_added_to(repo, new, rewritten):
    repo.configure("rules: {adr/accepted-edited: error}").replace(ADR, "Both write to one database.", new)
    assert repo.stage().rules(staged=True) == ["adr/accepted-edited"] * rewritten


@pytest.mark.parametrize(("date", "retired"), [("2026-03-01", True), ("2026-03-03", False)])
def test_an_adr_is_retired_only_once_its_successor_is_dated(healthy, date, retired):
    healthy.replace(ADR, "Accepted", "Superseded by ADR-2").write(
        "docs/adr/0002-b.md", f"Status: Accepted. Supersedes ADR-1\nDate: {date}\n"
    )
    assert healthy.rules() == ["log/retired-adr"] * retired


def test_a_package_called_adr_is_no_adr_folder(healthy):
    healthy.write("src/adr/__init__.py", "").write("src/adr/rules/x.py", "").write("old/adr/0001-x.org", "X\n")
    gaps = healthy.cli("check", "--format", "json").json["summary"]["not_checked"]
    assert "0001-x.org" in str(gaps)
    assert ".py" not in str(gaps)


@pytest.mark.parametrize(
    "records",
    [
        {"ADR-2024-001-a.md": "ADR-2024-001: A", "ADR-2024-002-b.md": "ADR-2024-002: B\n\nAmends: ADR-2024-001"},
        {"15-01-2024-a.md": "A", "15-03-2024-b.md": "B"},
        {"0001-a.md": "1. A", "0001-a_zh.md": "1. A"},
        {"0003-a.md": "A", "0010-b.md": "ADR-0003 follow-up: keys"},
        {"0003-a.md": "A", "0010-b.md": "ADR-0003 の見直し"},
        *(
            {f"{day}-a.md": "A", f"{day}-b.md": "B"}
            for day in ("260105", "202601", "2026-q1", "2026.01.05", "2026年1月5日")
        ),
        {"0002-a.md": "2. A", "0006-b.md": "2 段階認証を導入する"},
    ],
)
def test_numbers_that_only_look_wrong(folder, records):
    for name, title in records.items():
        folder.write(f"docs/adr/{name}", f"# {title}\n\nStatus: Accepted\n")
    assert folder.rules() == []
    assert folder.cli("check", "--format", "json").json["summary"]["records"]["adr"] == 2


@pytest.mark.parametrize(
    ("target", "found"),
    [
        ("[ADR-1](https://github.com/fork/shop/blob/main/docs/adr/0001-a.md)", ["adr/one-sided-supersession"]),
        ("[ADR-1](https://github.com/acme/depot/blob/main/docs/adr/0001-a.md)", []),
        ("ADR-0099 of the billing service", []),
        ("ADR-0001, from which the team learned much", ["adr/one-sided-supersession"]),
    ],
)
def test_superseding_a_record_of_another_repository(folder, target, found):
    folder.write("docs/adr/0001-a.md", "# A\n\nStatus: Accepted\n").init()
    folder.write("docs/adr/0002-b.md", f"# B\n\nStatus: Accepted\n\nSupersedes {target}\n")
    folder.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    assert folder.rules() == found


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("0002-b.adoc", "= B\n\n----\n", "the successor of 1 record may be named in a file that cannot be read"),
        ("0002-b/README.md", "# B\n", "was not taken for one: docs/adr/0002-b/README.md"),
        ("0002-b.md", "# Café décidé à Liège\n\nStatut : Accepté\n".encode("cp1252"), "(Windows-1252)"),
    ],
)
def test_what_a_neighbour_leaves_unsure_is_said(folder, name, content, said):
    folder.write("docs/adr/0001-a.md", "# A\n\nStatus: Superseded\n").write(f"docs/adr/{name}", content)
    assert said in folder.cli("check").out


@pytest.mark.parametrize(("ticket", "found"), [("[OPS-1](https://t.example/1)", 0), ("`OPS-1`", 0), ("`one`", 1)])
def test_a_field_is_judged_without_its_marks(folder, ticket, found):
    folder.configure("adr-templates:\n  docs/adr:\n    fields: {properties: {ticket: {pattern: '^OPS-[0-9]+$'}}}\n")
    folder.write("docs/adr/0001-a.md", f"# A\n\n- Status: Accepted\n- Ticket: {ticket}\n")
    assert folder.rules() == ["adr/invalid-field"] * found


def test_prose_about_gabriel_beside_an_atom_table_is_no_probe(folder):
    sentence = "gabriel was asked, and came back unconvinced."
    folder.write("docs/adr/0001-a.md", f"# A\n\nStatus: Accepted\n\n{TABLE}\n## Verification\n\n{sentence}\n")
    assert folder.rules() == []


def test_a_long_body_hides_no_supersession(folder):
    body = "It extends ADR-0001.\n\n" * 450
    folder.write("docs/adr/0001-a.md", "# A\n\nStatus: Accepted\n")
    folder.write(
        "docs/adr/0002-b.md", f"# B\n\nStatus: Accepted\n\n## Context\n\n{body}## Links\n\nSupersedes ADR-0001\n"
    )
    assert (folder.rules(), "too long" in folder.cli().out) == (["adr/one-sided-supersession"], False)


@pytest.mark.parametrize("verb", ["Supersedes", "See"])
@pytest.mark.parametrize(
    "links",
    [
        f"- Extends ADR-0001. {'Read on. ' * 60}\n" * 100 + "- {} ADR-0003\n",
        "{} " + "ADR-0001, " * 210 + "ADR-0003\n",
        "Read on. " * 250 + "{} ADR-0003\n",
    ],
    ids=["paragraphs", "records", "characters"],
)
def test_supersessions_past_a_limit_are_said_to_be_unread(folder, links, verb):
    folder.write("docs/adr/0002-b.md", "# B\n\nStatus: Accepted\n\n## Links\n\n" + links.format(verb))
    for ran in (folder.cli(), folder.init().commit().cli("--hook")):
        assert ("too long to be read in full: docs/adr/0002-b.md" in ran.out) == (verb == "Supersedes")


def test_a_link_with_brackets_in_its_destination_is_read_whole(folder):
    folder.write("docs/adr/0001-a(old).md", "# A\n\nStatus: Accepted\n")
    folder.write("docs/adr/0002-b.md", "# B\n\nStatus: Accepted. Supersedes [the first](0001-a(old).md).\n")
    assert folder.rules() == ["adr/one-sided-supersession"]
    assert without_links("[A](https://a.example/A_(b)) (c)") == "A (c)"


@pytest.mark.parametrize(
    "links",
    [
        "Obsoletes " + "ADR-0001, " * 210 + "ADR-0003",
        "Read on. " * 250 + "Supersedes 0003",
        "Tickets " + "7, " * 700 + "8. Supersedes 0003",
        "Read on. " * 2300 + "Supersedes ADR-0003",
    ],
    ids=["another verb", "a late bare number", "after many numbers", "a giant paragraph"],
)
def test_no_limit_drops_a_supersession_in_silence(folder, links):
    folder.write("docs/adr/0002-b.md", f"# B\n\nStatus: Accepted\n\n## Links\n\n{links}\n")
    assert "too long to be read in full: docs/adr/0002-b.md" in folder.cli().out


def test_a_long_run_of_fields_is_read_in_full(folder):
    fields = "".join(f"**Note {number}:** {'Read on. ' * 50}\n" for number in range(9))
    folder.write("docs/adr/0001-a.md", f"# A\n\nStatus: Accepted\n{fields}**Supersedes:** ADR-9\n")
    assert (folder.rules(), "too long" in folder.cli().out) == (["adr/unknown-record"], False)


def test_numbered_data_among_the_records_is_named_and_other_data_is_not(folder):
    folder.write("adr/0001-a.md", "Status: Accepted\n").write("adr/0002-b.yaml", "").write("adr/matrix.json", "")
    assert "was not taken for one: adr/0002-b.yaml." in folder.cli().out


@pytest.mark.parametrize("number", ["2026", "261305", "000105"])
def test_a_long_number_that_is_no_date_must_be_unique(folder, number):
    for slug in "ab":
        folder.write(f"docs/adr/{number}-{slug}.md", f"# {slug}\n\nStatus: Accepted\n")
    assert folder.rules() == ["adr/duplicate-number"]


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_comment_in_mdx_is_no_content(folder, gap):
    comment = gap.join(["{/*", "Status: Draft", "[x](nope.md)", "*/}"])
    path = "docs/adr/0001-a.mdx"
    text = f"# A\n\n{comment}\n\nStatus: Accepted\n\n{{/* Soon. */}} See [y](gone.md).\n"
    (finding,) = folder.write(path, text).check()
    assert (folder.facts(path)["status"], finding.source[finding.column - 1 :]) == ("accepted", "gone.md).")
    assert folder.append(path, "\n{/* magi-lint: ignore-file adr/broken-link -- next week */}\n").check() == []


def test_a_copied_japanese_title_has_the_wrong_number(folder):
    folder.write("docs/adr/0004-a.md", "# ADR-0003 すべての時刻を UTC にする\n\nStatus: Accepted\n")
    assert folder.rules() == ["adr/number-mismatch"]


def test_a_record_that_the_base_has_too_keeps_its_number_beside_its_translation(folder):
    text = "# A\n\nStatus: Accepted\n"
    folder.write("docs/adr/0001-a.md", text).init().commit().git("branch", "topic")
    folder.write("docs/adr/0002-b.md", text).write("docs/adr/0002-b.ja.md", text).commit().git("switch", "topic")
    assert folder.write("docs/adr/0002-b.md", text).commit().rules(base="main") == []


@pytest.mark.parametrize(("neighbour", "rules"), [("1 保存先", ["adr/number-mismatch"]), ("1. 保存先", [])])
def test_a_bare_number_is_an_id_where_most_titles_have_one(folder, neighbour, rules):
    folder.write("docs/adr/0001-a.md", f"# {neighbour}\n").write("docs/adr/0002-b.md", "# 1 日ごとに集計する\n")
    assert folder.rules() == rules

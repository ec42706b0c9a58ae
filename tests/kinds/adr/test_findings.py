"""Each rule's place and words, in each format."""

import pytest

from magi_lint.kinds.adr.collection import AdrCollection
from tests.kinds.adr.support import FIRST, SECOND, THIRD, derived, shown
from tests.support import ADR, CRITICAL, LOG, NEW_LOG, log

FORMS = {
    "md": ("# {title}\n\n- Status: {status}\n- Date: {date}\n\n## Decision\n\n{body}\n", "[{}]({})"),
    "rst": (
        "{title}\n" + "=" * 40 + "\n\n:Status: {status}\n:Date: {date}\n\nDecision\n--------\n\n{body}\n",
        "`{} <{}>`_",
    ),
    "adoc": ("= {title}\n:status: {status}\n:date: {date}\n\n== Decision\n\n{body}\n", "link:{1}[{0}]"),
}


class Records:
    def __init__(self, folder, suffix):
        self.folder, self.suffix = folder, suffix
        self._form, self._link = FORMS[suffix]

    def add(self, name, title="Queue", status="Accepted", date="2026-03-02", body="So."):
        text = self._form.format(title=title, status=status, date=date, body=body)
        self.folder.write(f"docs/adr/{name}.{self.suffix}", text)
        return self

    def link(self, label, name):
        return self._link.format(label, f"{name}.{self.suffix}")

    def line(self, part):
        return next(number for number, line in enumerate(self._form.split("\n"), 1) if f"{{{part}}}" in line)

    def found(self, **options):
        return [(*rest, message.replace(f".{self.suffix}", "")) for *rest, message in shown(self.folder, **options)]


@pytest.fixture(params=FORMS)
def collection(request, folder):
    return Records(folder, request.param)


def test_duplicate_number(collection):
    ((rule, line, _, message),) = collection.add("0001-a").add("1-b").add("0002-c").found()
    assert (rule, line, message) == ("adr/duplicate-number", 1, "the number 1 is also used by 0001-a")


def test_number_mismatch(collection):
    assert collection.add("0001-a", "ADR-0007: Queue").found() == [
        ("adr/number-mismatch", 1, "0007", "the record calls itself 7, but its file name says 1")
    ]


def test_a_no_break_space_may_follow_a_titles_number(collection):
    assert [it[0] for it in collection.add("0001-a", "7.\xa0Queue").found()] == ["adr/number-mismatch"]


def test_invalid_date(collection):
    assert collection.add("0001-a", date="31 avril 2026").found() == [
        ("adr/invalid-date", collection.line("date"), "31 avril 2026", "the date 31 avril 2026 does not exist")
    ]


def test_placeholder(collection):
    assert collection.add("0001-a", "1. Short title", date="YYYY-MM-DD").found() == [
        ("adr/placeholder", 1, "Short title", "template text is left in: Short title"),
        ("adr/placeholder", collection.line("date"), "YYYY-MM-DD", "template text is left in: YYYY-MM-DD"),
    ]


def test_unknown_status_once_a_word(collection):
    collection.add("0001-a", status="Maybe so").add("0002-b", status="maybe").add("0003-c", status="TBD")
    assert collection.found() == [
        ("adr/unknown-status", collection.line("status"), "Maybe", "`Maybe` is no known status"),
        ("adr/unknown-status", collection.line("status"), "TBD", "`TBD` is no known status"),
    ]
    assert collection.folder.rules(collection.folder.path / f"docs/adr/0002-b.{collection.suffix}") == [
        "adr/unknown-status"
    ]


def test_missing_status_from_half_of_the_folder(collection):
    ((rule, line, _, message),) = collection.add("0001-a").add("0002-b", status="").found()
    assert (rule, line, message) == ("adr/missing-status", 1, "this record has no status")
    assert collection.add("0003-c", status="").found() == []


def test_no_successor(collection):
    assert collection.add("0001-a", status="Superseded").found() == [
        (
            "adr/no-successor",
            collection.line("status"),
            "Superseded",
            "this record is superseded, but nothing says by what",
        )
    ]
    assert collection.add("0002-b", body="It replaces what ADR-1 chose.").found() == []


def test_unknown_record(collection):
    collection.add("0001-a", status="Superseded by ADR-9", body=f"Not 0008-x but {collection.link('it', '0008-x')}.")
    assert collection.found() == [
        ("adr/unknown-record", collection.line("status"), "ADR-9", "there is no record ADR-9"),
        ("adr/unknown-record", collection.line("body"), f"0008-x.{collection.suffix}", "there is no record 0008-x"),
    ]


def test_supersession_cycle(collection):
    assert collection.add("0001-a", status="Superseded by ADR-2").add(
        "0002-b", status="Superseded by ADR-1"
    ).found() == [
        (
            "adr/supersession-cycle",
            collection.line("status"),
            "ADR-2",
            "0001-a, 0002-b supersede each other in a cycle",
        )
    ]


def test_one_sided_supersession(collection):
    collection.add("0001-a").add("0002-b", status=f"Accepted. Supersedes {collection.link('A', '0001-a')}")
    message = "0002-b supersedes this record, which does not say so"
    assert collection.found() == [("adr/one-sided-supersession", collection.line("status"), "Accepted", message)]


def test_status_conflict(collection):
    message = "this record is accepted, but says that 0002-b supersedes it"
    assert collection.add("0001-a", status="Accepted, superseded by ADR-2").add("0002-b").found() == [
        ("adr/status-conflict", collection.line("status"), "Accepted", message)
    ]


def test_link_mismatch(collection):
    collection.add("0001-a", body=f"See {collection.link('ADR 3', '0002-b')}.").add("0002-b")
    message = "the link's text says 3, but it leads to 0002-b"
    assert collection.found() == [
        ("adr/link-mismatch", collection.line("body"), f"0002-b.{collection.suffix}", message)
    ]


def test_broken_link(collection):
    collection.add("0001-a", body=f"The file gone.{collection.suffix} is in {collection.link('the notes', 'gone')}.")
    assert collection.found() == [
        ("adr/broken-link", collection.line("body"), f"gone.{collection.suffix}", "the link to gone leads nowhere")
    ]
    assert collection.folder.check()[0].column > len("The file gone.md is")


def test_number_gap(collection):
    ((rule, line, _, message),) = collection.add("0001-a").add("0002-b").add("0004-d").found(select=["adr/number-gap"])
    assert (rule, line, message) == ("adr/number-gap", 1, "the numbers jump from 2 to 4")


def test_number_taken(collection):
    folder = collection.add("0001-a").folder.init().commit()
    folder.git("branch", "topic")
    collection.add("0002-theirs").folder.commit().git("switch", "-q", "topic")
    collection.add("0002-ours").folder.stage()
    ((rule, line, _, message),) = collection.found(staged=True)
    assert (rule, line, message) == ("adr/number-taken", 1, "the number 2 is taken on main, by 0002-theirs")


def test_accepted_edited(collection):
    collection.add("0001-a").folder.configure("rules: {adr/accepted-edited: error}").init().commit()
    collection.add("0001-a", body="Otherwise.").folder.stage()
    assert [(rule, text, message) for rule, _, text, message in collection.found(staged=True)] == [
        (
            "adr/accepted-edited",
            "== Decision" if collection.suffix == "adoc" else "Decision",
            "this change rewrites the decision of an accepted record",
        )
    ]


def test_held_decision(collection):
    collection.folder.write(NEW_LOG, log(CRITICAL + "- recommended_action: abort\n- Handling: escalate to the user\n"))
    message = "this record is accepted, but 2026-05-11-magi-parking ends on hold with no ruling"
    assert collection.add("0001-a", body=f"As in ``{NEW_LOG}``.").found(select=["adr"]) == [
        ("adr/held-decision", collection.line("body"), NEW_LOG, message)
    ]


def test_a_waiver(collection):
    comment = {"md": "<!-- {} -->", "rst": ".. {}", "adoc": "// {}"}[collection.suffix]
    waiver = comment.format("magi-lint: ignore adr/broken-link -- it is built")
    assert collection.add("0001-a", body=f"{waiver}\n\n{collection.link('x', 'gone')}").found() == []


@pytest.mark.parametrize(
    ("front", "language", "line"), [("---\na: 1\na: 2\n---", "YAML", 3), ("+++\na =\n+++", "TOML", 2)]
)
def test_invalid_front_matter(folder, front, language, line):
    ((rule, found_line, _, message),) = shown(folder.write(FIRST, front + "\n# T\n"))
    assert (rule, found_line, message) == (
        "adr/invalid-front-matter",
        line,
        f"the front matter is not valid {language}",
    )


@pytest.mark.parametrize(
    ("front", "body", "differ"),
    [
        ("accepted", "Rejected", True),
        ("accepted", "On hold", True),
        ("proposed", "Implemented", True),
        ("WIP", "Implemented", True),
        ("accepted", "Withdrawn", True),
        ("accepted", "承認済み", False),
        ("accepted", "Implemented", False),
        ("rejected", "Withdrawn", False),
        ("deferred", "On hold", False),
        ("accepted", "Whatever", False),
    ],
)
def test_front_matter_and_body(folder, front, body, differ):
    folder.write(FIRST, f"---\nstatus: {front}\n---\n# T\n\nStatus: {body}\n")
    message = f"the body says {body}, but the front matter says {front}"
    assert shown(folder) == [("adr/status-conflict", 6, body, message)] * differ


@pytest.mark.parametrize(
    ("status", "is_explained"),
    [
        ("Superseded (2024-03-05)", False),
        ("Superseded on 5 September 2024", False),
        ("Superseded by TBD", False),
        ("Superseded by ADR-XXXX", False),
        ("Superseded\nSuperseded by: none", False),
        ("Superseded\n\nWe keep all of the bookings in one queue.", False),
        ("置換済み", False),
        ("Superseded by (none)", False),
        ("Superseded; replacement: nothing, TBD", False),
        ("대체됨", False),
        ("Superseded in #305", True),
        ("Superseded, see https://example.org/x", True),
        ("Superseded by Kafka", True),
        ("Superseded\nSuperseded by: the wiki", True),
        ("Superseded; the table was dropped altogether", True),
        ("Superseded\n\n> What was built is something else.", True),
        ("Superseded\n\n## Notes\n\nIt was replaced by a folder of files.", True),
        ("置換済み（予約テーブルを廃したため）", True),
    ],
)
def test_what_says_by_what(folder, status, is_explained):
    assert folder.write(FIRST, f"# T\n\nStatus: {status}\n").errors() == ["adr/no-successor"] * (not is_explained)


@pytest.mark.parametrize(
    ("old", "new", "warns"),
    [
        ("Deprecated", "Accepted. Supersedes ADR-1", True),
        ("Accepted", "Accepted. Supersedes ADR-1\n\n## Context\n\nIt replaces ADR-1's queue.", True),
        ("Superseded", "Accepted. Supersedes ADR-1", False),
        ("Rejected", "Accepted. Supersedes ADR-1", False),
        ("Deprecated in favour of ADR-2", "Accepted. Supersedes ADR-1", False),
        ("Partly superseded by ADR-2", "Accepted. Supersedes ADR-1", False),
        ("Accepted", "WIP. Supersedes ADR-1", False),
        ("Accepted", "Rejected. Supersedes ADR-1", False),
        ("Superseded by ADR-2", "Accepted", False),
    ],
)
def test_when_one_side_is_enough(folder, old, new, warns):
    folder.write(FIRST, f"Status: {old}\n").write(SECOND, f"Status: {new}\n")
    assert folder.rules() == ["adr/one-sided-supersession"] * warns


@pytest.mark.parametrize(
    ("link", "warns"),
    [
        ("[3. C](0002-b.md)", True),
        ("[0003](./0002-b.html#why)", True),
        ("[ADR-3][b]\n\n[b]: 0002-b.md", True),
        ("[ADR-2: B](0002-b.md)", False),
        ("[the successor of ADR-3](0002-b.md)", False),
        ("[ADR-3 and ADR-2](0002-b.md)", False),
        ("[3 tiers](0002-b.md)", False),
        ("[3.1](0002-b.md)", False),
        ("[ADR-3](https://example.org/0002-b.md)", False),
        ("`[ADR-3](0002-b.md) is wrong`", False),
    ],
)
def test_which_link_texts_name_a_number(folder, link, warns):
    folder.write(FIRST, f"# A\n\n## Context\n\n{link}\n").write(SECOND, "# B\n").write(THIRD, "# C\n")
    assert folder.rules() == ["adr/link-mismatch"] * warns


@pytest.mark.parametrize(
    ("first", "second", "errs"),
    [
        ("1 A", "1 A", True),
        ("1. A", "1 Other", True),
        ("1. A", "1 queue", False),
        ("A", "1 Queue", False),
        ("1 A", "9 B", False),
    ],
)
def test_a_bare_number_in_a_title(folder, first, second, errs):
    folder.write(FIRST, f"# {first}\n").write(SECOND, f"# {second}\n")
    assert [found[:3] for found in shown(folder)] == [("adr/number-mismatch", 1, "1")] * errs


def test_a_letter_is_part_of_the_id_only_if_the_title_repeats_it(folder):
    folder.write("docs/adr/7-a-queue.md", "# ADR 7-a: Queue\n").write("docs/adr/7-b-cache.md", "# 7b. Cache\n")
    assert (folder.rules(), folder.facts("docs/adr/7-a-queue.md")["title"]) == ([], "Queue")
    folder.write("docs/adr/7-a-queue.md", "# ADR 7: A queue\n").write("docs/adr/7-b-cache.md", "# 7. B cache\n")
    assert folder.rules() == ["adr/duplicate-number"]


@pytest.mark.parametrize(
    ("link", "is_served"),
    [
        ("/guide/setup", True),
        ("/base/guide/setup/#top", True),
        ("/guide", True),
        ("/img/flow.png", True),
        ("../guide/setup", True),
        ("../../guide/setup/", True),
        ("../guide/setup.md", False),
        ("/guide/gone", False),
        ("/other/place/setup", False),
    ],
)
def test_routes_count_only_under_a_site_generator(folder, link, is_served):
    for path in ("docs/guide/02-setup.mdx", "docs/guide/index.md", "web/static/img/flow.png"):
        folder.write(path, "x")
    assert folder.write(FIRST, f"[x]({link})\n").rules() == ["adr/broken-link"]
    assert folder.write("web/docusaurus.config.ts", "").rules() == ["adr/broken-link"] * (not is_served)


def test_a_dead_supersession_link_is_one_finding(folder):
    assert folder.write(FIRST, "Status: Superseded by [9](0009-x.html)\n").rules() == ["adr/unknown-record"]


def test_stale_proposal(folder, monkeypatch):
    def commit_on(day):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        folder.commit()

    folder.write(FIRST, "Date: 2020-01-01\nStatus: Draft\n").write(SECOND, "Status: WIP\n")
    folder.write(THIRD, "Date: 2019-01-01\nStatus: Accepted\n")
    folder.configure("rules: {adr/stale-proposal: warning}\nproposal-days: 10")
    assert "the ages of 2 proposals are not known" in folder.cli().out
    folder.init()
    commit_on("2020-01-11")
    assert shown(folder) == []
    commit_on("2020-01-22")
    assert shown(folder) == [
        ("adr/stale-proposal", 2, "Draft", "this record has been proposed for 21 days; the limit is 10"),
        ("adr/stale-proposal", 1, "WIP", "this record has been proposed for 11 days; the limit is 10"),
    ]


def test_unknown_adr(healthy):
    line = healthy.read(LOG).count("\n") + 2
    assert shown(healthy.append(LOG, "\nNot ADR-0001 but ADR-0009.\n")) == [
        ("log/unknown-adr", line, "ADR-0009", "the log cites ADR-0009, which does not exist")
    ]


def test_retired_adr(healthy):
    ((rule, line, _, message),) = shown(healthy.replace(ADR, "Accepted", "Rejected"))
    assert (rule, message) == ("log/retired-adr", "A1 reads 0001-keep-bookings-in-one-database, which was rejected")
    assert healthy.read(LOG).split("\n")[line - 1].startswith("| A1 ")


def test_adr_scan_missing(folder):
    assert shown(folder.write(NEW_LOG, log()), select=["log/adr-scan-missing"]) == [
        ("log/adr-scan-missing", 1, "MAGI: parking", "the log does not record a scan of the existing ADRs")
    ]


@pytest.mark.parametrize(
    ("link", "is_sound"),
    [
        ("0002-b.md#decision", True),
        ("0002-b.md#2-whats-next--later", True),
        ("0002-b.md#decision-1", True),
        ("0002-b.md#%E8%83%8C%E6%99%AF", True),
        ("0002-b.md#own-id", True),
        ("0002-b.md#by-hand", True),
        ("0002-b.md#L3-L9", True),
        ("0002-b.md#rollout", False),
        ("0002-b.md#in-code", False),
        ("../guide.md#set-up", True),
        ("../guide.md#tear-down", False),
        ("../built.md#anything", True),
        ("../main.py#anything", True),
        ("#a", True),
        ("#b", False),
    ],
)
def test_a_link_to_a_heading(folder, link, is_sound):
    headings = '## Decision\n\n## 2. What\'s `next` & later?\n\n## 背景\n\n## X {#own-id}\n\n<a name="by-hand"></a>\n'
    folder.write(SECOND, f"# B\n\n{headings}\n```\n## In code\n```\n").write("docs/guide.md", "Set up\n======\n")
    folder.write("docs/built.md", '--8<-- "x.md"\n').write("docs/main.py", "").write(
        FIRST, f"# A\n\nSee [it]({link}).\n"
    )
    assert folder.rules() == ["adr/broken-link"] * (not is_sound)


def test_a_retired_records_old_links_are_history_unless_they_name_a_record(folder):
    folder.write(SECOND, "# B\n").init().commit()
    folder.write(FIRST, "Status: Superseded by [B](0003-b.html)\n\n## Context\n\nSee [the guide](../gone.md).\n")
    assert [it.line for it in folder.check(select=["adr/broken-link"])] == [1, 5]
    assert [it.line for it in folder.commit().check(select=["adr/broken-link"])] == [1]
    assert "gone.md" in folder.cli("check", "--all").out


def test_the_change_that_breaks_a_retired_records_link_is_told(folder):
    folder.write(FIRST, "Status: Deprecated\n\nSee [the guide](../guide.md).\n").write("docs/guide.md", "# Guide\n")
    folder.init().commit().remove("docs/guide.md").stage()
    assert "adr/broken-link" in folder.cli("check", "--hook").out


def test_a_flood_of_old_broken_links_is_one_finding(folder):
    folder.write(FIRST, "# A\n\n" + "".join(f"[x](../gone{n}.md)\n" for n in range(5))).init().commit()
    assert folder.rules() == ["adr/broken-link"]


@pytest.mark.parametrize(
    ("status", "is_retired"),
    [
        ("**Superseded in part by ADR-2 (2026-01-04)** for the way it commits.", False),
        ("superseded-in-part by [2](0002-b.md)", False),
        ("Superseded (partially) by ADR-2", False),
        ("Superseded by ADR-2, in part", False),
        ("ADR-2 により一部置換", False),
        ("Superseded by ADR-2 for the retry policy only", False),
        ("Superseded by [B](0002-b.md) (retry policy only)", False),
        ("Superseded by ADR-2, except for retries", False),
        ("Superseded by ADR-2 (kept for reference only)", True),
        ("Superseded by [Only one desk](0002-b.md) (read-only desks)", True),
        ("Superseded by ADR-2: only one desk", True),
        ("Superseded by ADR-2: partial indexes", True),
        ("Superseded by ADR-2, which adds partial indexes", True),
        ("Superseded by ADR-2 (was: superseded in part)", True),
    ],
)
def test_a_record_that_is_superseded_in_part_still_holds(folder, status, is_retired):
    folder.write(FIRST, f"Status: {status}\n").write(SECOND, "Status: Accepted\n")
    assert (derived(folder, AdrCollection).is_in_force(FIRST), folder.rules()) == (not is_retired, [])


@pytest.mark.parametrize(
    "claim", ["Supersedes: ADR-1 v1.0", "Supersedes: ADR-1 (the draft)", "Superseded by: ADR-1 v2"]
)
def test_a_version_of_a_record_is_no_other_record(folder, claim):
    facts = folder.write(FIRST, f"Status: Accepted\n{claim}\n").facts(FIRST)
    assert (folder.rules(), facts["supersedes"], facts["superseded_by"]) == ([], [], [])


def test_an_amendment_of_a_record_that_does_not_exist(folder):
    assert folder.write(FIRST, "Status: Accepted. Amends ADR-9.\n").errors() == ["adr/unknown-record"]
    assert folder.write(FIRST, "Status: Accepted\n\n## Context\n\nThis updates ADR-9.\n").errors() == []


@pytest.mark.parametrize(
    ("earlier", "later", "warns"),
    [
        ("Accepted", "Accepted. Amends ADR-1.", True),
        ("Accepted", "Accepted. Partly supersedes ADR-1.", True),
        ("Accepted\n\nSee [B](0002-b.md).", "Accepted. Amends ADR-1.", False),
        ("Accepted", "Proposed. Amends ADR-1.", False),
        ("Accepted", "Accepted. Extends ADR-1.", False),
    ],
)
def test_a_one_sided_amendment(folder, earlier, later, warns):
    assert folder.write(FIRST, f"Status: {earlier}\n").write(SECOND, f"Status: {later}\n").rules() == []
    assert folder.configure("rules: {adr/one-sided-amendment: warning}").rules() == ["adr/one-sided-amendment"] * warns


def test_a_long_year_is_a_slip_unless_the_folder_counts_so(folder):
    assert folder.write(FIRST, "Date: 12026-06-23\n").rules() == ["adr/invalid-date"]
    assert folder.write(SECOND, "Date: 12026-06-24\n").rules() == []

"""Status histories, `set-status` and `index`."""

from datetime import date

import pytest

from tests.commands.refactor.test_safety import adr

OLD, INDEX = "adr/0001-a.md", "adr/README.md"
BY = "Superseded by [ADR-0002](0002-b.md)"
TABLE = "| Date | Status | Who |\n|---|---|---|\n| 2020-01-01 | Proposed | Ito |\n| 2020-02-01 | Accepted | Abe |"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Proposed → Accepted", "{old} → {new}"),
        ("Proposed -> Accepted with changes", "{old} -> {new}"),
        ("- 2020-01-01 Proposed\n- 2020-02-01 Accepted", "{old}\n- {day} {new}"),
        ("1. Proposed (2020-01-01)\n2. Accepted (2020-02-01)", "{old}\n3. {new} ({day})"),
        ("* 2020-02-01: Accepted\n* 2020-01-01: Proposed", "* {day}: {new}\n{old}"),
        ("2020-01-01 Proposed\n\n2020-02-01 Accepted", "{old}\n\n{day} {new}"),
        ("- 2020-01-01 Proposed\n- 2099-02-01 Accepted", "{old}\n- {new}"),
        (TABLE, "{old}\n| {day} | {new} |  |"),
        ("![Accepted](https://example.invalid/a.svg)", "{new}; formerly {old}"),
    ],
)
@pytest.mark.parametrize(
    ("command", "new"), [(("supersede", 1, 2), BY), (("set-status", 1, "deprecated"), "Deprecated")]
)
def test_a_history_is_added_to_and_a_badge_is_kept(folder, before, after, command, new):
    ran = folder.write(OLD, adr("1. A", before)).write("adr/0002-b.md", adr("2. B")).cli(*command)
    assert ran.status == 0, ran.text
    assert folder.read(OLD) == adr("1. A", after.format(old=before, new=new, day=date.today()))
    assert folder.facts(OLD)["status"] == new.split()[0].lower()


def checklist(ticks, *labels):
    return "\n".join(f"- [{tick}] {label}" for tick, label in zip(ticks, labels, strict=True))


STAGES = ("Proposed", "Accepted", "Deprecated", "Superseded by ADR-XXXX")


@pytest.mark.parametrize(
    ("before", "command", "after"),
    [
        ("xx  ", ("set-status", 1, "deprecated"), checklist("xxx ", *STAGES)),
        (" x  ", ("set-status", 1, "deprecated"), checklist("  x ", *STAGES)),
        ("xxx ", ("set-status", 1, "accepted"), checklist("xx  ", *STAGES)),
        ("x   ", ("set-status", 1, "rejected"), checklist("    x", *STAGES, "Rejected")),
        ("xx  ", ("supersede", 1, 2), checklist("xx x", *STAGES[:3], BY)),
    ],
)
def test_a_checklist_of_statuses_is_ticked(folder, before, command, after):
    successor = checklist("xx  ", *STAGES)
    folder.write(OLD, adr("1. A", checklist(before, *STAGES))).write("adr/0002-b.md", adr("2. B", successor))
    ran = folder.cli(*command)
    assert (ran.status, folder.read(OLD)) == (0, adr("1. A", after)), ran.text
    assert successor in folder.read("adr/0002-b.md")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "- [x] Proposed\n  - [x] Approved by ops\n- [ ] Accepted",
            "- [ ] Proposed\n  - [x] Approved by ops\n- [x] Accepted",
        ),
        ("- [x] Proposed\n  - see the RFC\n- [ ] Accepted", "- [ ] Proposed\n  - see the RFC\n- [x] Accepted"),
        ("- [x] Proposed 2020-01-01\n- [ ] Accepted", "- [ ] Proposed 2020-01-01\n- [x] Accepted"),
        ("Proposed\n\n- [x] Draft sent\n- [ ] Approved by ops", "Accepted\n\n- [x] Draft sent\n- [ ] Approved by ops"),
        ("* [ ] Proposed\n* [ ] Accepted", "* [ ] Proposed\n* [x] Accepted"),
    ],
)
def test_only_the_ticks_of_a_checklist_change(folder, before, after):
    ran = folder.write(OLD, adr("1. A", before)).cli("set-status", 1, "accepted")
    assert folder.read(OLD) == adr("1. A", after), ran.text


def test_a_remark_on_the_superseded_box_is_kept(folder):
    folder.write(OLD, adr("1. A", "- [x] Accepted\n- [ ] Superseded (keep the log)")).write(
        "adr/0002-b.md", adr("2. B")
    )
    folder.cli("supersede", 1, 2)
    assert folder.read(OLD) == adr("1. A", f"- [ ] Accepted\n- [x] {BY} (keep the log)")


@pytest.mark.parametrize("ticks", ["x   ", "    "])
def test_a_new_record_ticks_its_templates_box(folder, ticks):
    folder.write("adr/template.md", adr("NUMBER. TITLE", checklist(ticks, *STAGES))).write(OLD, adr("1. A"))
    ran = folder.cli("new", "adr", "B", "--supersedes", 1)
    assert checklist(" x  ", *STAGES) + "\n\nSupersedes" in folder.read("adr/0002-b.md"), ran.text


@pytest.mark.parametrize("rest", [": a long\n  summary.", "\n  - About it.", "\n\n  About it."])
def test_an_item_of_an_index_stays_whole(folder, rest):
    one, two = f"- [1. A](0001-a.md){rest}\n", f"- [2. B](0002-b.md){rest}\n"
    folder.write(OLD, adr("1. A")).write("adr/0002-b.md", adr("2. B", "Proposed"))
    folder.write(INDEX, f"## Accepted\n\n{one}\n## Proposed\n\n{two}").cli("new", "adr", "C")
    folder.cli("set-status", 2, "accepted")
    assert folder.read(INDEX) == f"## Accepted\n\n{one}{two}\n## Proposed\n\n- [3. C](0003-c.md)\n"


@pytest.mark.parametrize(
    "days",
    [
        ("2020-04-01-a", "2020-03-20-a", "2020-03-20-x", "2020-02-03-x", "2020-01-15-x"),
        ("13-04-2020-a", "20-03-2020-a", "23-02-2020-a", "15-01-2020-a"),
    ],
)
def test_an_index_of_dated_records_keeps_its_newest_first(folder, days):
    for day in days:
        folder.write(f"adr/{day}.md", adr("T"))
    items = [f"- [T]({day}.md)\n" for day in days]
    folder.write(INDEX, "".join(items[1:])).cli("--fix")
    assert folder.read(INDEX) == "".join(items)


def test_an_index_by_status_keeps_its_newest_first(folder):
    def index(accepted, proposed):
        lists = ("".join(f"- [{n}. T](000{n}-t.md)\n" for n in numbers) for numbers in (accepted, proposed))
        return "## Accepted ADRs\n\n{}\n## Proposed ADRs\n\n{}".format(*lists)

    for number in range(1, 6):
        folder.write(f"adr/000{number}-t.md", adr(f"{number}. T", "Proposed" if number in (3, 5) else "Accepted"))
    folder.write(INDEX, index((4, 2, 1), (5, 3))).cli("new", "adr", "T")
    assert folder.read(INDEX) == index((4, 2, 1), (6, 5, 3))
    for number in (3, 6):
        folder.cli("set-status", number, "accepted")
    assert folder.read(INDEX) == index((6, 4, 3, 2, 1), (5,))


def test_a_record_joins_the_page_of_its_new_status(folder):
    folder.write(OLD, adr("1. A")).write("adr/0002-b.md", adr("2. B", "Proposed"))
    folder.write(INDEX, index := "# Accepted ADRs\n\n- [1. A](0001-a.md)\n").cli("set-status", 2, "accepted")
    assert folder.read(INDEX) == index + "- [2. B](0002-b.md)\n"


def test_fix_leaves_an_index_that_shows_the_end_of_a_history(folder):
    index = "| ADR | Status |\n|--|--|\n| [1](0001-a.md) | Accepted |\n"
    folder.write(OLD, adr("1. A", "Proposed → Accepted")).write(INDEX, index).cli("--fix")
    assert folder.read(INDEX) == index


def test_a_translation_is_superseded_in_its_own_language(folder):
    folder.write(OLD, adr("1. A")).write("adr/0001-a.ja.md", adr("1. あ", "承認済み")).write(
        "adr/0002-b.md", adr("2. B")
    )
    assert folder.cli("supersede", 1, 2).status == 0
    assert "置換済み（[ADR-0002](0002-b.md) により置換）" in folder.read("adr/0001-a.ja.md")


@pytest.mark.parametrize(
    ("before", "state", "after"),
    [
        ("# A\n\n- Status: Proposed\n", "accepted", "# A\n\n- Status: Accepted\n"),
        ("# A\n\n- 状態: 提案中\n", "rejected", "# A\n\n- 状態: 却下\n"),
        (
            "---\nstatus: proposed\n---\n# A\n\nStatus: DRAFT\n",
            "Accepted",
            "---\nstatus: accepted\n---\n# A\n\nStatus: ACCEPTED\n",
        ),
        ("# A\n\nStatus: Accepted in May\n", "deprecated", "# A\n\nStatus: Deprecated; formerly Accepted in May\n"),
        ("# A\n", "accepted", "# A\n\nStatus: Accepted\n"),
        ('# A\n\n## Status\n\n!!! note "Accepted"\n', "deprecated", '# A\n\n## Status\n\n!!! note "Deprecated"\n'),
    ],
)
def test_set_status_writes_in_the_records_style_and_only_once(folder, before, state, after):
    assert folder.write(OLD, before).cli("set-status", 1, state).status == 0
    assert folder.read(OLD) == after
    assert folder.cli("set-status", OLD, state).out == "Nothing to change.\n"


def test_set_status_takes_the_folders_word_and_mends_the_index(folder):
    index = "| ADR | Status |\n|--|--|\n| [1](0001-a.md) | {} |\n| [2](0002-b.md) | Approved |\n"
    folder.write(OLD, adr("1. A", "Draft")).write("adr/0002-b.md", adr("2. B", "Approved"))
    folder.write(INDEX, index.format("Draft")).cli("set-status", 1, "accepted")
    assert (folder.read(OLD), folder.read(INDEX)) == (adr("1. A", "Approved"), index.format("Approved"))


def test_set_status_lists_the_citations_of_a_retired_record(folder):
    told = folder.write(OLD, adr("1. A")).write("a.py", "# ADR-1\n# ADR-1\n").cli("set-status", 1, "deprecated").out
    assert told.endswith("".join(f"  a.py:{line}: cites ADR-1, which is now retired\n" for line in (1, 2)))


def test_set_status_refuses_to_undo_a_supersession(folder):
    before = folder.write(OLD, adr("1. A", BY)).write("adr/0002-b.md", adr("2. B")).contents()
    assert (folder.cli("set-status", 1, "accepted").status, folder.contents()) == (2, before)


ROWS = "| ADR | Title | Status |\n| --- | --- | --- |\n| [ADR-0001](0001-a.md) | A \\| \\[b\\] | Accepted |\n"


@pytest.mark.parametrize(("before", "head"), [(None, "# Decision records\n\n"), ("# Ours\n", "# Ours\n\n## Index\n\n")])
def test_an_index_is_written_once_and_fix_keeps_it_true(folder, before, head):
    folder.write(OLD, adr("1. A | [b]")).write("adr/0001-a.ja.md", adr("1. あ"))
    if before:
        folder.write(INDEX, before)
    assert folder.cli("index").status == 0
    assert (folder.read(INDEX), folder.rules()) == (head + ROWS, [])
    assert "is an index already" in folder.cli("index", "adr").err
    assert folder.write("adr/0002-b.md", adr("2. B", "Draft")).rules() == ["adr/index-stale"]
    folder.cli("--fix")
    assert folder.read(INDEX) == f"{head}{ROWS}| [ADR-0002](0002-b.md) | B | Draft |\n"


def test_an_index_goes_below_a_readme_that_holds_a_unicode_line_separator(folder):
    text = "# ADRs\n\nOne\N{LINE SEPARATOR}two.\n\f\nThree.\n"
    assert folder.write(OLD, adr("1. A")).write(INDEX, text).cli("index").status == 0
    assert folder.read(INDEX).startswith(f"{text}\n## Index\n")


def test_set_status_fills_an_empty_cell_of_the_index(folder):
    folder.write(OLD, "# 1. A\n").cli("index")
    folder.cli("set-status", 1, "accepted")
    assert folder.read(INDEX).endswith("| A | Accepted |\n")


def test_an_index_needs_records(folder):
    ran = folder.write(OLD, adr("1. A")).write("src/a.py", "").cli("index", "src")
    assert (ran.status, "there is no ADR in src" in ran.err) == (2, True)

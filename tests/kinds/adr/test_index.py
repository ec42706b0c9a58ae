import pytest

from tests.kinds.adr.support import shown

RECORDS = {
    "md": "# {}\n\nStatus: {}\n",
    "rst": "{}\n====================\n\n:Status: {}\n",
    "adoc": "= {}\n:status: {}\n",
}


def shelve(folder, suffix, index, title="Two"):
    folder.write(f"adr/0001-a.{suffix}", RECORDS[suffix].format("One", "Accepted"))
    folder.write(f"adr/0002-b.{suffix}", RECORDS[suffix].format(title, "Draft"))
    return folder.write(f"adr/README.{suffix}", index)


GRID = "+----------------+----------+\n"
FORMS = [
    (
        "md",
        "| ADR | Title | Status | Note |\n|--|--|--|--|\n| [0001](./0001-a.md) | One | Accepted | x |\n",
        "| [0002](./0002-b.md) | Two | Draft |  |\n",
        "",
    ),
    (
        "md",
        "| No | Title | Status |\n|--|--|--|\n| 1 | [One](0001-a.md) | **Accepted** |\n",
        "| 2 | [Two](0002-b.md) | Draft |\n",
        "",
    ),
    ("md", "| ADR | Status |\n|--|--|\n| ADR-001 | Accepted |\n", "| ADR-002 | Draft |\n", ""),
    (
        "md",
        "1. **[ADR-1](0001-a.md#top)** - One, which\n   wraps\n",
        "2. **[ADR-2](0002-b.md)** - Two\n",
        "\nThe end.\n",
    ),
    ("md", "- ✅ [1. One](0001-a.html) (Accepted)\n", "- [2. Two](0002-b.html) (Draft)\n", ""),
    ("rst", ".. toctree::\n   :maxdepth: 1\n\n   0001-a\n", "   0002-b\n", ""),
    ("rst", ".. toctree::\n\n   One <0001-a.rst>\n", "   Two <0002-b.rst>\n", ""),
    ("rst", "- :doc:`ADR 1 <0001-a>` (Accepted)\n", "- :doc:`ADR 2 <0002-b>` - Two (Draft)\n", ""),
    ("rst", "* `One <0001-a.rst>`_\n", "* `Two <0002-b.rst>`_\n", ""),
    (
        "rst",
        ".. list-table::\n\n   * - ADR\n     - Status\n   * - :doc:`0001-a`\n     - Accepted\n",
        "   * - :doc:`0002-b`\n     - Draft\n",
        "",
    ),
    (
        "rst",
        f"{GRID}| ADR            | Status   |\n{GRID.replace('-', '=')}| :doc:`0001-a`  | Accepted |\n{GRID}",
        f"| :doc:`0002-b`  | Draft    |\n{GRID}",
        "",
    ),
    (
        "rst",
        "=============  ========  =====\nADR            Status    Title\n=============  ========  =====\n"
        ":doc:`0001-a`  Accepted  One\n",
        ":doc:`0002-b`  Draft     Two\n",
        "=============  ========  =====\n",
    ),
    ("adoc", "* xref:0001-a.adoc[ADR-001 One]\n", "* xref:0002-b.adoc[ADR-002 Two]\n", ""),
    ("adoc", "* <<0001-a.adoc#,One>>\n", "* <<0002-b.adoc#,Two>>\n", ""),
    ("adoc", "|===\n|ADR |Status\n|link:0001-a.adoc[1] |Accepted\n", "|link:0002-b.adoc[2] |Draft\n", "|===\n"),
    ("adoc", "|===\n|ADR |Status\n\n|xref:0001-a.adoc[1]\n|Accepted\n", "\n|xref:0002-b.adoc[2]\n|Draft\n", "|===\n"),
]


@pytest.mark.parametrize(("suffix", "before", "added", "after"), FORMS)
def test_fix_adds_an_entry_in_the_form_of_the_others(folder, suffix, before, added, after):
    ((rule, line, _, message),) = shown(shelve(folder, suffix, before + after))
    assert (rule, message) == ("adr/index-stale", f"the index lacks 1 record: 0002-b.{suffix}")
    assert "001" in before.split("\n")[line - 1]
    folder.cli("--fix")
    assert (folder.read(f"adr/README.{suffix}"), folder.rules()) == (before + added + after, [])


@pytest.mark.parametrize(("suffix", "before", "added", "after"), [form for form in FORMS if "Accepted" in form[1]])
def test_fix_corrects_a_status(folder, suffix, before, added, after):
    shelve(folder, suffix, before + added + after).replace(f"adr/0002-b.{suffix}", "Draft", "Rejected")
    message = f"the index shows 0002-b.{suffix} as proposed, but the record says rejected"
    assert [(rule, text, said) for rule, _, text, said in shown(folder)] == [("adr/index-stale", "Draft", message)]
    folder.cli("--fix")
    mended = added.replace("Draft   ", "Rejected").replace("Draft", "Rejected")
    assert (folder.read(f"adr/README.{suffix}"), folder.rules()) == (before + mended + after, [])


@pytest.mark.parametrize(("suffix", "before", "added", "after"), FORMS)
def test_a_title_with_markup_breaks_no_index(folder, suffix, before, added, after):
    shelve(folder, suffix, before + after, "a|b [c] <d> ``e``").cli("--fix")
    assert folder.rules() == []


def test_what_does_not_fit_its_column_is_left_to_a_person(folder):
    index = f"{GRID}| ADR            | Status   |\n{GRID}| :doc:`0001-a`  | Proposed |\n{GRID}"
    shelve(folder, "rst", index).replace("adr/0001-a.rst", "Accepted", "Deprecated")
    folder.replace("adr/0002-b.rst", "Draft", "Deprecated").cli("--fix")
    assert (folder.read("adr/README.rst"), folder.rules()) == (index, ["adr/index-stale"] * 2)


def test_a_badge_comes_from_a_record_of_the_same_status(folder):
    index = "- ✅ [One](0001-a.md)\n- 🤔 [Two](0002-b.md)\n"
    shelve(folder, "md", index).write("adr/0003-c.md", "# Three\n\nStatus: Accepted\n").cli("--fix")
    assert folder.read("adr/README.md") == index + "- ✅ [Three](0003-c.md)\n"


@pytest.mark.parametrize(
    ("suffix", "index"),
    [
        ("rst", ".. toctree::\n   :glob:\n\n   0001-a\n   *\n"),
        ("md", "| Former | File |\n|--|--|\n| ADR-17 | [x](0001-a.md) |\n"),
        ("md", "- To see why we keep these, read [the first](0001-a.md)\n"),
        ("md", "- [One](0001-a.md) (Implemented)\n\nAnd [two](0002-b.md).\n"),
    ],
)
def test_what_lacks_nothing(folder, suffix, index):
    assert shelve(folder, suffix, index).rules() == []


def test_an_index_lists_the_records_of_its_own_language(folder):
    shelve(folder, "md", "- [One](0001-a.md)\n- [Two](0002-b.md)\n").write("adr/0001-a.ja.md", "状態: 採用\n")
    assert folder.rules() == []


def test_an_entry_for_a_file_that_is_gone(folder):
    shelve(folder, "md", "- [One](0001-a.md)\n- [Two](0002-b.md)\n- [Nine](0009-x.md)\n")
    assert shown(folder) == [("adr/index-stale", 3, "0009-x.md", "the index lists 0009-x.md, which does not exist")]


def test_an_entry_whose_text_has_another_number(folder):
    assert shelve(folder, "md", "- [ADR-1](0001-a.md)\n- [ADR-1](0002-b.md)\n").rules() == ["adr/link-mismatch"]


def test_missing_entries_come_in_the_order_of_their_numbers(folder):
    shelve(folder, "md", "| ADR | Status |\n|--|--|\n| ADR-1 | Accepted |\n| ADR-2 | Draft |\n")
    folder.write("adr/10-x.md", "Status: Draft\n").write("adr/9-x.md", "Status: Draft\n").cli("--fix")
    assert folder.read("adr/README.md").endswith("| ADR-9 | Draft |\n| ADR-10 | Draft |\n")


def test_a_shared_number_says_nothing_of_a_status(folder):
    shelve(folder, "md", "| ADR | Status |\n|--|--|\n| ADR-1 | Rejected |\n| ADR-2 | Draft |\n")
    assert folder.write("adr/0001-z.md", "Status: Rejected\n").rules() == ["adr/duplicate-number"]


@pytest.mark.parametrize(
    ("title", "index_encoding", "is_copied"),
    [("Café à Liège", "utf-8", False), ("Café à Liège", "cp1252", True), ("Two", "utf-8", True)],
)
def test_a_fix_turns_no_guessed_letters_into_another_encoding(folder, title, index_encoding, is_copied):
    index = "# Décisions déjà prises à Liège\n\n- [One](0001-a.md)\n"
    shelve(folder, "md", index.encode(index_encoding))
    folder.write(
        "adr/0002-b.md", f"# {title}\n\nStatus: Draft\n\nLe café reste à côté, déjà décidé.\n".encode("cp1252")
    )
    folder.cli("--fix")
    assert folder.contents()["adr/README.md"].decode(index_encoding) == index + f"- [{title}](0002-b.md)\n" * is_copied
    assert folder.rules() == ["adr/index-stale"] * (not is_copied)


def five(folder):
    for number in range(1, 6):
        folder.write(f"docs/adr/000{number}-t{number}.md", f"# T{number}\n\nStatus: Accepted\n")
    return folder


def listing(form, numbers):
    return "".join(form.format(f"000{number}-t{number}", number) for number in numbers)


@pytest.mark.parametrize(
    ("path", "head", "form"),
    [
        ("docs/architecture/all.md", "", "- [T](../adr/{0}.md)\n"),
        ("README.md", "| ADR | Title |\n|--|--|\n", "| [{1}](docs/adr/{0}.md) | T |\n"),
        ("docs/index.rst", ".. toctree::\n\n", "   adr/{0}\n"),
        ("docs/adr/log.md", "", "- [T]({0}.md)\n"),
        ("mkdocs.yml", "nav:\n  # - adr/0005-t5.md\n", "  - T{1}: adr/{0}.md\n"),
        ("website/sidebars.js", "module.exports = [\n", "  'adr/t{1}',\n"),
        ("docs/.vitepress/config.ts", "", "{{ text: 'T', link: '/adr/{0}' }},\n"),
        ("docs/adr/.pages", "nav:\n", "  - {0}.md\n"),
    ],
)
def test_any_page_that_lists_half_of_a_folder_is_an_index(folder, path, head, form):
    for numbers, is_stale in ((range(1, 4), True), (range(1, 6), False), (range(1, 3), False)):
        five(folder).write(path, head + listing(form, numbers))
        assert [(it.rule, it.path) for it in folder.check()] == [("adr/index-stale", path)] * is_stale


def test_a_readme_that_lists_three_is_the_index_only_where_no_other_is(folder):
    for number in range(6, 9):
        five(folder).write(f"docs/adr/000{number}-t{number}.md", "Status: Accepted\n")
    folder.write("docs/adr/README.md", listing("- [T]({0}.md)\n", range(1, 4)))
    assert folder.rules() == ["adr/index-stale"]
    assert folder.write("docs/all.md", listing("- [T](adr/{0}.md)\n", range(1, 9))).rules() == []


def test_a_navigation_is_checked_and_never_rewritten(folder):
    text = "nav:\n" + listing("  - adr/{0}.md\n", (1, 2, 3, 4, 9))
    found = five(folder).write("mkdocs.yml", text).check(select=["adr"])
    assert [(it.line, it.subject) for it in found] == [(5, "lacks 1: 0005-t5.md"), (6, "adr/0009-t9.md")]
    folder.cli("check", "--fix")
    assert folder.read("mkdocs.yml") == text


def test_a_committed_page_that_is_edited_is_searched_again(folder):
    assert five(folder).write("docs/all.md", "Nothing yet.\n").init().commit().rules() == []
    assert folder.write("docs/all.md", listing("- [T](adr/{0}.md)\n", range(1, 5))).rules() == ["adr/index-stale"]
    folder.commit().cli("check", "--fix")
    assert folder.read("docs/all.md").endswith("- [T5](adr/0005-t5.md)\n")


def test_antoras_navigation_starts_at_its_modules_pages(folder):
    nav, rows = "docs/modules/ROOT/nav.adoc", [f"* xref:adr/000{number}-a.adoc[Desk]\n" for number in (1, 2, 3)]
    for number in (1, 2, 3):
        folder.write(f"docs/modules/ROOT/pages/adr/000{number}-a.adoc", "= Desk\n\n== Status\n\nAccepted\n")
    assert folder.write(nav, "".join(rows)).rules() == []
    assert folder.write(nav, "".join(rows[:2])).rules() == ["adr/index-stale"]
    folder.cli("check", "--fix")
    assert folder.read(nav) == "".join(rows)


@pytest.mark.parametrize(("suffix", "before", "added", "after"), [it for it in FORMS if not it[1].startswith("1.")])
def test_an_index_that_lists_the_newest_first_grows_at_its_top(folder, suffix, before, added, after):
    def entry(number):
        return added.replace("02", f"0{number}").replace("2", str(number)) if number > 1 else own

    lines = before.splitlines(keepends=True)
    head, own = ("".join(part) for part in (lines[: -added.count("\n")], lines[-added.count("\n") :]))
    shelve(folder, suffix, head + entry(3) + entry(2) + entry(1) + after)
    for number in (3, 4, 5):
        folder.write(f"adr/000{number}-b.{suffix}", RECORDS[suffix].format("Two", "Draft"))
    folder.cli("--fix")
    assert folder.read(f"adr/README.{suffix}") == head + "".join(map(entry, (5, 4, 3, 2, 1))) + after


@pytest.mark.parametrize("title", ["Accepted ADRs", "Approved decisions", "承認済みの ADR"])
def test_a_page_that_is_titled_by_a_status_lists_only_those_records(folder, title):
    index = f"# {title}\n\n- [One](0001-a.md)\n"
    assert shelve(folder, "md", index).rules() == []
    folder.replace("adr/0002-b.md", "Draft", "Accepted").cli("--fix")
    assert folder.read("adr/README.md") == index + "- [Two](0002-b.md)\n"

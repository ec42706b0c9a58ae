import subprocess
from datetime import date

import pytest

TODAY = date.today()


def started(folder, *flags, title="Use a bus"):
    ran = folder.cli("new", "adr", title, *flags)
    assert ran.status == 0, ran.text
    return ran.out.strip(), folder.read(ran.out.strip())


#: The name and the text of each record, with its number; and the new record.
FOLDERS = {
    "fields and sections": (
        "adr/000{n}-a.md",
        "# ADR-{n}: A\n\n* Status: accepted (v{n})\n* Deciders: Kim\n* Only{n}: x\n\n## Context\n\na\n\n## Part {n}\n\n"
        "## Decision\n\nb\n\n### Consequences\n\nc\n",
        "adr/0004-use-a-bus.md",
        "# ADR-4: Use a bus\n\n* Status: proposed\n* Deciders: [fill in: Deciders]\n\n## Context\n\n"
        "[fill in: Context]\n\n## Decision\n\n[fill in: Decision]\n\n### Consequences\n\n"
        "[fill in: Consequences]\n",
    ),
    "front matter": (
        "adr/{n}-a.md",
        '---\nid: "00{n}"\ntitle: A\nlayout: page\nstatus: accepted\ndate: 2024-01-0{n}\ntags:\n  - x\n---\n\n'
        "## Context\n",
        "adr/4-use-a-bus.md",
        f'---\nid: "004"\ntitle: Use a bus\nlayout: page\nstatus: proposed\ndate: {TODAY}\ntags: []\n---\n\n'
        "## Context\n\n[fill in: Context]\n",
    ),
    "toml": (
        "adr/000{n}-a.md",
        '+++\ntitle = "A"\ndate = 2024-01-01\n[extra]\nstatus = "accepted"\n+++\n\n## Context\n',
        "adr/0004-use-a-bus.md",
        f'+++\ntitle = "Use a bus"\ndate = {TODAY}\n[extra]\nstatus = "proposed"\n+++\n\n'
        "## Context\n\n[fill in: Context]\n",
    ),
    "german, with crlf": (
        "adr/000{n}-a.md",
        "# {n}. A\r\n\r\n## Status\r\n\r\nAkzeptiert\r\n\r\n## Kontext\r\n\r\na\r\n",
        "adr/0004-use-a-bus.md",
        "# 4. Use a bus\r\n\r\n## Status\r\n\r\nVorgeschlagen\r\n\r\n## Kontext\r\n\r\n[fill in: Kontext]\r\n",
    ),
    "rest": (
        "adr/000{n}-a.rst",
        ".. _ADR-{n}:\n\n#######\n000{n}: A\n#######\n\n:Status: **Accepted**\n:Owner: Kim\n\nContext\n*******\n\na\n",
        "adr/0004-use-a-bus.rst",
        ".. _ADR-4:\n\n###############\n0004: Use a bus\n###############\n\n:Status: **Proposed**\n"
        ":Owner: [fill in: Owner]\n\nContext\n*******\n\n[fill in: Context]\n",
    ),
    "asciidoc": (
        "adr/00{n}_some_a.adoc",
        "= ADR-00{n} - A\n:date: 2024-01-01\n\n== Context\n\na\n\n== Status\n\nAccepted.\n",
        "adr/004_use_a_bus.adoc",
        f"= ADR-004 - Use a bus\n:date: {TODAY}\n\n== Context\n\n[fill in: Context]\n\n== Status\n\nProposed\n",
    ),
    "at the root": (
        "adr-00{n}-a.md",
        "# A\n\nStatus: Accepted\n\n## Context\n",
        "adr-004-use-a-bus.md",
        "# Use a bus\n\nStatus: Proposed\n\n## Context\n\n[fill in: Context]\n",
    ),
}


@pytest.mark.parametrize(("name", "text", "new_name", "new"), FOLDERS.values(), ids=FOLDERS)
def test_it_keeps_what_most_records_share(folder, name, text, new_name, new):
    for number in (1, 2, 3):
        folder.write(name.format(n=number), text.format(n=number))
    assert started(folder) == (new_name, new)
    assert set(folder.rules()) == {"adr/placeholder"}
    title = "a: *b* | `c` #"
    path, _ = started(folder, "--supersedes", "1", title=title)
    assert (folder.facts(path)["supersedes"], set(folder.rules())) == ([1], {"adr/placeholder"})


def test_a_section_with_several_names_is_kept(folder):
    for number, name in enumerate(["影響", "結果", "影響", "帰結"], 1):
        folder.write(f"adr/000{number}-a.md", f"# あれ\n\n状態: 承認済み\n\n## 決定\n\nそうする。\n\n## {name}\n")
    assert started(folder)[1].endswith("状態: 提案\n\n## 決定\n\n[記入: 決定]\n\n## 影響\n\n[記入: 影響]\n")


@pytest.mark.parametrize(
    ("name", "template", "new"),
    [
        (
            "template.md",
            "# ADR-NNNN: <title>\n\n- Status: proposed | accepted | rejected <!-- pick -->\n- Date: YYYY-MM-DD\n"
            "- Ticket: OPS-?\n\n## Decision\n\nSay what.\n",
            f"# ADR-0008: Use a bus\n\n- Status: proposed <!-- pick -->\n- Date: {TODAY}\n"
            "- Ticket: OPS-?\n\n## Decision\n\n[fill in: Decision]\n\nSay what.\n",
        ),
        (
            "templates/template.md",
            "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Risks\n",
            f"# 8. Use a bus\n\nDate: {TODAY}\n\n## Status\n\nproposed\n\n## Risks\n\n[fill in: Risks]\n",
        ),
        (
            "0000-template.md",
            '---\nstatus: "{proposed | accepted}"\ndate: {YYYY-MM-DD}\nowner: {who}\n---\n# {short title}\n',
            f'---\nstatus: "proposed"\ndate: {TODAY}\nowner: {{who}}\n---\n# Use a bus\n\n[fill in: Decision]\n',
        ),
        (
            "adr-template.rst",
            "XXXX Title\n==========\n\nStatus\n------\n\nDraft\n\nDecision\n--------\n",
            "0008 Use a bus\n==============\n\nStatus\n------\n\nDraft\n\nDecision\n--------\n\n[fill in: Decision]\n",
        ),
        (
            "template.adoc",
            "= ADR-{number}: Title\n:status:\n\n== Decision\n",
            "= ADR-0008: Use a bus\n:status: Proposed\n\n== Decision\n\n[fill in: Decision]\n",
        ),
    ],
    ids=range(5),
)
def test_it_follows_the_template_file(folder, name, template, new):
    folder.write(f"docs/adr/{name}", template).write("docs/adr/0007-a.md", "# A\n\nStatus: accepted\n\n## Other\n")
    assert started(folder) == (f"docs/adr/0008-use-a-bus.{name.partition('.')[2]}", new)
    assert set(folder.rules()) == {"adr/placeholder"}


@pytest.mark.parametrize("has_records", [False, True])
def test_it_has_what_the_config_asks_for(folder, has_records):
    folder.configure(
        "adr-templates:\n  docs/adr:\n    sections: [Context, 'Risks|Dangers']\n    statuses: [draft, accepted]\n"
        "    fields: {required: [deciders, date]}\n"
    )
    if has_records:
        folder.write("docs/adr/0001-a.md", "# A\n\n- Status: Accepted\n\n## Context\n")
    path, text = started(folder)
    assert all(
        part in text for part in ("Draft", "Deciders: [fill in: deciders]", str(TODAY), "## Context", "## Risks")
    )
    assert set(folder.rules(path)) == {"adr/placeholder"}


def test_only_its_own_row_is_added_to_the_index(folder):
    index = "| ADR | Status |\n|--|--|\n| [0001](0001-a.md) | Accepted |\n| [0000](0000-z.md) | Accepted |\n"
    folder.write("adr/README.md", index).write("adr/0001-a.md", "# A\n").write("adr/0002-b.md", "# B\n")
    folder.write("adr/0000-z.md", "# Z\n")
    before = folder.contents()
    assert "Would create adr/0003-x.md\nWould update adr/README.md" in folder.cli("new", "adr", "x", "--dry-run").err
    assert folder.contents() == before
    started(folder)
    assert folder.read("adr/README.md") == index + "| [0003](0003-use-a-bus.md) | Proposed |\n"


def test_a_read_only_index_stops_it_whole(folder):
    folder.write("adr/README.md", "- [A](0001-a.md)\n").write("adr/0001-a.md", "# A\n")
    (folder.path / "adr/README.md").chmod(0o444)
    assert "adr/README.md is read-only" in folder.cli("new", "adr", "x").err
    assert len(folder.contents()) == 2


def test_several_at_once_take_different_numbers_and_lose_no_row(folder):
    folder.write("adr/README.md", "- [A](0001-a.md)\n").write("adr/0001-a.md", "# A\n")
    runs = [subprocess.Popen(["magi-lint", "new", "adr", title], cwd=folder.path) for title in "xyz"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sorted(name[4:8] for name in folder.contents()) == ["0001", "0002", "0003", "0004", "READ"]
    assert len(folder.read("adr/README.md").splitlines()) == 4


def test_a_template_that_cannot_be_read_is_named(folder):
    assert "adr/template.md cannot be read" in folder.write("adr/template.md", b"\0\1\2").cli("new", "adr", "x").err


def test_a_neighbour_with_control_characters_in_its_title(folder):
    folder.write("docs/adr/0001-a.md", "# 1. \x1b[1mA\x1b[0m\n\nStatus: Accepted\n\n## Why\n\n" + "We do.\n" * 90)
    assert started(folder)[1].startswith("# 2. Use a bus\n")


def test_an_index_outside_a_sparse_checkout(repo):
    repo.write("docs/adr/README.md", "- [One](0001-keep-bookings-in-one-database.md)\n").commit()
    repo.git("sparse-checkout", "set", "docs/artifacts")
    ran = repo.cli("new", "adr", "Use a bus")
    assert (ran.status, "outside this sparse checkout" in ran.err) == (2, True)


def test_each_token_of_a_template_is_filled(folder):
    template = (
        "<!-- TITLE, no. NUMBER -->\n\n# NUMBER. TITLE\n\n## STATUS\n\nSTATUS\n\n## Context\n\nOn DATE: {{title}}.\n"
    )
    folder.write("adr/templates/template.md", template).write("adr/0001-a.md", "# 1. A\n\nStatus: Accepted\n")
    text = folder.read(folder.cli("new", "adr", "The DATE -->").out.strip())
    assert text.startswith("<!-- The DATE –>, no. 2 -->\n\n# 2. The DATE --")
    assert "## STATUS\n\nProposed\n" in text
    assert f"On {date.today()}: The DATE --" in text


def test_the_nearest_earlier_decisions_are_named(folder):
    folder.write("adr/0001-a.md", "# 1. Retry card payments\n").write("adr/0002-b.md", "# 2. Paint the pier\n")
    told = folder.cli("new", "adr", "Stop retrying card payments").err
    assert ("0001-a.md" in told, "0002-b.md" in told) == (True, False)


def test_a_folder_without_numbers_gets_no_number(folder):
    folder.write("adr/paint-the-pier.md", "# Paint the pier\n\nStatus: Accepted\n\n## Decision\n\nBlue.\n")
    assert folder.cli("new", "adr", "Night boats").out == "adr/night-boats.md\n"
    assert folder.read("adr/night-boats.md").startswith("# Night boats\n")

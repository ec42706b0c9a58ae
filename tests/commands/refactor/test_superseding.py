import pytest

TO_1, TO_2 = "[ADR-0001](0001-a.md)", "[ADR-0002](0002-b.md)"

#: A suffix and the text of both records; then that of the old one, and of the new.
STYLES = {
    "section": (
        ".md",
        "# T\n\n## Status\n\n✅ Accepted\n\n## Context\n",
        f"# T\n\n## Status\n\nSuperseded by {TO_2}\n\n## Context\n",
        f"# T\n\n## Status\n\n✅ Accepted\n\nSupersedes {TO_1}\n\n## Context\n",
    ),
    "list, with a remark": (
        ".md",
        "# T\r\n\r\n* **Status**: `accepted` (in May)\r\n* **Date**: 2024-05-01\r\n",
        f"# T\r\n\r\n* **Status**: superseded by {TO_2}; formerly `accepted` (in May)\r\n* **Date**: 2024-05-01\r\n",
        f"# T\r\n\r\n* **Status**: `accepted` (in May)\r\n* **Date**: 2024-05-01\r\n* **Supersedes**: {TO_1}\r\n",
    ),
    "empty fields": (
        ".md",
        "# T\n\n- Status: Accepted\n- Supersedes: none\n- Superseded by: —\n",
        f"# T\n\n- Status: Superseded by {TO_2}\n- Supersedes: none\n- Superseded by: {TO_2}\n",
        f"# T\n\n- Status: Accepted\n- Supersedes: {TO_1}\n- Superseded by: —\n",
    ),
    "front matter and body": (
        ".md",
        "---\nstatus: 'accepted'\n---\n# T\n\nStatus: Accepted",
        f"---\nstatus: 'superseded by ADR-0002'\n---\n# T\n\nStatus: Superseded by {TO_2}",
        "---\nstatus: 'accepted'\nsupersedes: ADR-0001\n---\n# T\n\nStatus: Accepted",
    ),
    "front matter keys": (
        ".md",
        "---\nstatus: accepted\nsupersedes: []\nsupersededBy:\n---\n# T\n",
        "---\nstatus: superseded\nsupersedes: []\nsupersededBy: ADR-0002\n---\n# T\n",
        '---\nstatus: accepted\nsupersedes: ["ADR-0001"]\nsupersededBy:\n---\n# T\n',
    ),
    "toml": (
        ".md",
        '+++\nstatus = "accepted"\n+++\n# T\n',
        '+++\nstatus = "superseded by ADR-0002"\n+++\n# T\n',
        '+++\nstatus = "accepted"\nsupersedes = "ADR-0001"\n+++\n# T\n',
    ),
    "japanese table": (
        ".md",
        "# T\n\n| 項目 | 内容 |\n|--|--|\n| 状態 | 承認済み |\n",
        f"# T\n\n| 項目 | 内容 |\n|--|--|\n| 状態 | 置換済み（{TO_2} により置換） |\n",
        f"# T\n\n| 項目 | 内容 |\n|--|--|\n| 状態 | 承認済み |\n| 置換対象 | {TO_1} |\n",
    ),
    "french": (
        ".md",
        "# T\n\n## Statut\nAccepté\n\n## Contexte\n",
        f"# T\n\n## Statut\nRemplacé par {TO_2}\n\n## Contexte\n",
        f"# T\n\n## Statut\nAccepté\n\nRemplace {TO_1}\n\n## Contexte\n",
    ),
    "no status": (
        ".md",
        "# T\nText.\n",
        f"# T\n\nStatus: Superseded by {TO_2}\n\nText.\n",
        f"# T\n\nSupersedes: {TO_1}\n\nText.\n",
    ),
    "rest section": (
        ".rst",
        "Queue\n#####\n\nStatus\n******\n\n**Accepted**\n",
        "Queue\n#####\n\nStatus\n******\n\nSuperseded by :doc:`ADR-0002 <0002-b>`\n",
        "Queue\n#####\n\nStatus\n******\n\n**Accepted**\n\nSupersedes :doc:`ADR-0001 <0001-a>`\n",
    ),
    "rest field": (
        ".rst",
        "Queue\n=====\n\n:Status: Accepted\n",
        "Queue\n=====\n\n:Status: Superseded by :doc:`ADR-0002 <0002-b>`\n",
        "Queue\n=====\n\n:Status: Accepted\n:Supersedes: :doc:`ADR-0001 <0001-a>`\n",
    ),
    "asciidoc": (
        ".adoc",
        "= T\n:status: accepted\n\n== Context\n",
        "= T\n:status: superseded by xref:0002-b.adoc[ADR-0002]\n\n== Context\n",
        "= T\n:status: accepted\n:supersedes: xref:0001-a.adoc[ADR-0001]\n\n== Context\n",
    ),
}


def records(folder, *statuses):
    for number, status in enumerate(statuses, 1):
        folder.write(f"adr/000{number}-{'abc'[number - 1]}.md", f"# T\n\n- Status: {status}\n")
    return folder


@pytest.mark.parametrize(("suffix", "text", "old", "new"), STYLES.values(), ids=STYLES)
def test_each_record_is_marked_in_its_own_style_and_only_once(folder, suffix, text, old, new):
    paths = [f"adr/0001-a{suffix}", f"adr/0002-b{suffix}"]
    ran = folder.write(paths[0], text).write(paths[1], text).cli("supersede", "1", paths[1])
    assert ran.status == 0, ran.text
    assert list(map(folder.read, paths)) == [old, new]
    assert set(folder.rules()) <= {"adr/missing-status"}
    assert folder.cli("supersede", "ADR-0001", "2").out == "Nothing to change.\n"


@pytest.mark.parametrize(
    "text",
    [
        "# T\n\n- Status: Accepted\n",
        "# T\n\n- Status: Accepted\n- Supersedes (in part): ADR-0004\n",
        "# T\n\n## Status\n\nAccepted\n",
        "---\nstatus: accepted\n---\n# T\n",
        "---\nstatus: accepted\nsupersedes:\n  - ADR-0004\n---\n# T\n",
        "# T\n\nStatus: Accepted\n\n## Supersedes\n\n- ADR-0004\n",
    ],
)
def test_one_record_supersedes_several(folder, text):
    records(folder, "Accepted", "Deprecated").write("adr/0003-c.md", text)
    folder.write("adr/0004-d.md", "# T\n\nStatus: Superseded by ADR-0003\n")
    assert [folder.cli("supersede", old, "3").status for old in "12"] == [0, 0]
    assert folder.facts("adr/0003-c.md")["supersedes"][:2] == [1, 2]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| ADR | Status |\n|-|-|\n| {a} | Accepted |\n| {b} | Draft |\n", "| {a} | Superseded |\n| {b} | Draft |\n"),
        ("| ADR | Status |\n|-|-|\n| {a} | Accepted in May |\n", "| {a} | Superseded; formerly Accepted in May |\n"),
        ("## Accepted\n\n- {a}\n- {b}\n\n## Superseded\n\n- {c}\n", "\n\n- {b}\n\n## Superseded\n\n- {c}\n- {a}\n"),
        ("## Superseded\n\n- {c}\n\n## Accepted\n\n- {b}\n- {a}", "- {c}\n- {a}\n\n## Accepted\n\n- {b}"),
    ],
)
def test_the_index_is_mended_for_that_record_alone(folder, before, after):
    links = {"a": TO_1, "b": TO_2, "c": "[ADR-0003](0003-c.md)"}
    records(folder, "Accepted", "Accepted", "Superseded by ADR-2").write("adr/README.md", before.format(**links))
    folder.cli("supersede", "1", "2")
    assert folder.read("adr/README.md").endswith(after.format(**links))


@pytest.mark.parametrize(
    ("statuses", "arguments", "message"),
    [
        (["Accepted"], ["1", "1"], "cannot supersede itself"),
        (["Accepted"], ["1", "9"], "9 is no ADR of this project"),
        (["Accepted", "Rejected"], ["1", "2"], "is rejected, and can supersede nothing"),
        (["Superseded by ADR-3", "Accepted", "Accepted"], ["1", "2"], "superseded already, by adr/0003-c.md"),
        (["Accepted. Supersedes ADR-2", "Accepted"], ["1", "2"], "adr/supersession-cycle"),
    ],
)
def test_a_refusal_changes_nothing(folder, statuses, arguments, message):
    before = records(folder, *statuses).contents()
    ran = folder.cli("supersede", *arguments)
    assert (ran.status, folder.contents()) == (2, before)
    assert message in ran.err


def test_a_dry_run_lists_what_is_left_for_a_person(folder):
    before = records(folder, "Accepted", "Proposed").write("a.py", "\n# ADR-1\n").contents()
    assert folder.cli("supersede", "1", "2", "--dry-run").out.splitlines() == [
        f"Would update adr/0001-a.md:3: - Status: Superseded by {TO_2}",
        f"Would update adr/0002-b.md:4: - Supersedes: {TO_1}",
        "Left for you:",
        "  a.py:2: cites ADR-1, which is now superseded",
        "  adr/0002-b.md:3: the successor is still only proposed",
    ]
    assert folder.contents() == before


def test_a_retired_predecessor_is_not_left_for_a_person(folder):
    for name in ("0001-a", "0002-b", "0003-c"):
        folder.write(f"docs/adr/{name}.md", "# T\n\nStatus: Accepted\n")
    folder.write("a.py", "# ADR-2\n").cli("supersede", 1, 2)
    left = folder.cli("supersede", 2, 3).out.partition("Left for you:")[2]
    assert left.strip() == "a.py:1: cites ADR-2, which is now superseded"

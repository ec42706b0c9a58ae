import re

import pytest

import magi_lint
from magi_lint.report.why import as_markdown
from tests.code.records import DECISION_LINE, FOUR, ONE, THREE, TWO, adr
from tests.support import NEW_LOG, log

QUEUE = "src/jobs/queue.py"


@pytest.fixture
def shop(folder):
    folder.write(ONE, adr(1, status="Superseded by ADR-0004", front="governs: [src/**]"))
    folder.write(TWO, adr(2, f"Jobs wait in `{QUEUE}`, so that no request has to wait for the mail server. Next."))
    folder.write(THREE, adr(3)).write(FOUR, adr(4, "All of `src/`.", front="files: ['src/**/*.py', '!src/web/**']"))
    table = "| Atom | Decision | Reads | Writes |\n|---|---|---|---|\n| A1 | Size it | survey | `jobs/queue.py` |\n"
    folder.write(NEW_LOG, log(table=table)).write(QUEUE, "# ADR-3, ADR-4\n").write("src/web/page.py", "")
    return folder.write("README.md", "Hello.\n").init().commit()


def ties(folder, *paths, **options):
    answer = magi_lint.why(folder.path, paths, **options)
    return {path: [(it.path, it.via) for it in decisions] for path, decisions in answer.paths}


def test_the_strongest_tie_comes_first_and_retired_ones_last(shop):
    assert ties(shop, QUEUE, "src/web/page.py") == {
        QUEUE: [(FOUR, "scope"), (THREE, "cited"), (TWO, "named"), (NEW_LOG, "written"), (ONE, "scope")],
        "src/web/page.py": [(ONE, "scope")],
    }


def test_json(shop):
    report = shop.cli("why", QUEUE, "--format", "json").json
    _, _, named, written, retired = report["paths"][0]["decisions"]
    assert (report["version"], report["paths"][0]["path"]) == (1, QUEUE)
    assert named == {
        "path": TWO,
        "line": DECISION_LINE,
        "kind": "adr",
        "title": "Choice 2",
        "status": "accepted",
        "via": "named",
        "opening": f"Jobs wait in `{QUEUE}`, so that no request has to wait for the mail server.",
        "retired": False,
        "successors": [],
        "id": "2",
        "in_force": True,
        "named_as": "",
        "checks": [],
    }
    assert (written["kind"], written["status"], written["opening"]) == ("magi", None, "Size it")
    assert (retired["line"], retired["retired"], retired["successors"]) == (2, True, [FOUR])


def test_text_and_having_no_decision(shop):
    assert f"  Choice 1 (superseded by {FOUR})\n    {ONE}:2: in its scope\n" in shop.cli("why", QUEUE).out
    assert shop.cli("why", "README.md") == (0, "README.md\n  No decision bears on it.\n", "")
    assert "関わる決定はありません" in shop.cli("why", "README.md", "--lang", "ja").out


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("`queue.py`", True),
        ("`jobs/queue.py`", True),
        ("`src/jobs/`", True),
        (f"[the queue](../../{QUEUE})", True),
        ("`page.py`", False),
        ("`src/`", False),
    ],
)
def test_a_name_must_fit_only_the_file_or_its_own_folder(folder, text, named):
    folder.write(QUEUE, "").write("src/page.py", "").write("web/page.py", "").write("src/jobs/deep/a.py", "")
    found = ties(folder.write(ONE, adr(1, f"See {text}.")), QUEUE, "src/page.py", "src/jobs/deep/a.py")
    assert list(found.values()) == [[(ONE, "named")] * named, [], []]


def test_a_folder_gets_the_decisions_of_its_files(shop):
    assert ties(shop, "src")["src"] == ties(shop, QUEUE)[QUEUE]


def test_the_paths_of_a_change_with_those_that_it_removes(shop):
    shop.git("switch", "-qc", "topic")
    shop.remove(QUEUE).stage().write("README.md", "By ADR-3.\n")
    assert [record for record, _ in ties(shop, staged=True)[QUEUE]] == [FOUR, THREE, TWO, ONE]
    assert list(ties(shop, staged=True)) == [QUEUE]
    assert list(ties(shop.commit(), base="main")) == ["README.md", QUEUE]
    assert ties(shop, "README.md", base="main") == {"README.md": [(THREE, "cited")]}
    assert shop.cli("why", "--staged") == (0, "The change has no files.\n", "")


def test_markdown_groups_by_decision_and_keeps_text_as_text(shop):
    shop.replace(THREE, "Choice 3", "<img src=x> [a](b) \x1b[2J").write("src/jobs/b.py", "# ADR-3\n").stage()
    shop.append(QUEUE, "\n").stage()
    text = shop.cli("why", "--staged", "--format", "markdown").out
    assert [part.count("0003-cache") for part in text.split("###")] == [0, 1, 1]
    assert not re.search(r"(?<!\\)[<\[]|\x1b|&#", text)
    assert "\x1b" not in shop.cli("why", QUEUE).out
    short = as_markdown(magi_lint.why(shop.path, staged=True), 600)
    assert (len(short.encode()) <= 600, "more decisions" in short) == (True, True)


def test_what_could_not_be_read_is_said(shop):
    ran = shop.write(TWO, b"\0\1\2").write("a.bin", b"\0").cli("why", "a.bin")
    assert (ran.status, ran.out.count("Not checked")) == (0, 2)


@pytest.mark.parametrize("arguments", [[], ["nowhere.py"], ["--base", "nowhere"]])
def test_a_wrong_request(shop, arguments):
    assert shop.cli("why", *arguments).status == 2

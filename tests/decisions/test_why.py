import posixpath
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import magi_lint
from magi_lint.report.why import as_markdown
from tests.code.records import DECISION_LINE, FOUR, ONE, THREE, TWO, adr
from tests.support import NEW_LOG, Folder, log, plan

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


def test_an_index_is_not_tied_to_what_it_lists(shop):
    links = (f"- [Choice {number}]({posixpath.basename(it)})\n" for number, it in enumerate((ONE, TWO, THREE, FOUR), 1))
    shop.write("docs/adr/README.md", "# Choices\n\n" + "".join(links)).stage()
    assert shop.cli("why", "--staged").out == "docs/adr/README.md\n  No decision bears on it.\n"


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
        "opening": f"Jobs wait in `{QUEUE}`, so that no request has to wait for the mail server. Next.",
        "retired": False,
        "successors": [],
        "id": "2",
        "status_word": "Accepted",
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
    assert f"Jobs wait in `{QUEUE}`, so" in text
    short = as_markdown(magi_lint.why(shop.path, staged=True), 600)
    assert (len(short.encode()) <= 600, "more decisions" in short) == (True, True)


def test_what_could_not_be_read_is_said(shop):
    ran = shop.write(TWO, b"\0\1\2").write("a.bin", b"\0").cli("why", "a.bin")
    assert (ran.status, ran.out.count("Not checked")) == (0, 2)


@pytest.mark.parametrize("arguments", [[], ["nowhere.py"], ["--base", "nowhere"]])
def test_a_wrong_request(shop, arguments):
    assert shop.cli("why", *arguments).status == 2


def test_five_decisions_are_shown_and_the_rest_counted(folder):
    for number in range(1, 8):
        folder.write(f"docs/adr/000{number}-a.md", adr(number, front=f"governs: [src/{'jobs/' * (number == 7)}**]"))
    shown = folder.write(QUEUE, "").cli("why", QUEUE).out
    assert (re.findall(r"Choice (\d)", shown), "2 more; --all" in shown) == (list("71234"), True)
    assert folder.cli("why", QUEUE, "--all").out.count("Choice") == 7
    assert len(folder.cli("why", QUEUE, "--format", "json").json["paths"][0]["decisions"]) == 7
    assert folder.cli("why", QUEUE, "--format", "markdown").out.endswith("- 2 more decisions\n")


@pytest.mark.parametrize(
    ("span", "path", "source", "is_tied"),
    [
        ("Retrier", "a.py", "class Retrier: ...", True),
        ("billing.Retrier.run()", "a.py", "class Retrier: ...", True),
        ("retry_card", "a.py", "async def retry_card(): ...", True),
        ("settle()", "a.rs", "pub(crate) fn settle() {}", True),
        ("Settle", "a.go", "func (b *Bank) Settle() error {", True),
        ("useCart", "a.ts", "export const useCart = (id: string): Cart => {", True),
        ("chargeCard", "A.java", "  public static List<Charge> chargeCard(Card card) {", True),
        ("parse_card", "a.c", "static int parse_card(char *text)\n{", True),
        ("status", "a.py", "def status(): ...", False),
        ("Retrier", "a.py", "# class Retrier is elsewhere\nRetrier()", False),
        ("Retrier", "a.ts", "import {\n  type Retrier,\n} from './b'", False),
        ("Retrier", "notes.md", "class Retrier", False),
    ],
)
def test_a_symbol_that_the_file_defines(folder, span, path, source, is_tied):
    folder.write(ONE, adr(1, f"It goes through `{span}`.")).write(path, source + "\n")
    assert ties(folder, path)[path] == [(ONE, "symbol")] * is_tied


def test_a_tie_by_symbol_follows_each_edit_of_the_adr(folder):
    folder.write("a.py", "class Retrier: ...\n".encode("utf-16"))
    for name, found in (("Sender", []), ("Retrier", [(ONE, "symbol")]), ("Mailer", [])):
        assert ties(folder.write(ONE, adr(1, f"Use `{name}`.")), "a.py") == {"a.py": found}


def test_a_symbol_that_another_file_defines_too_is_no_tie(folder):
    folder.write(ONE, adr(1, "Use `Retrier`.")).write("a.py", "class Retrier: ...\n").write("b.py", "Retrier()\n")
    assert "names Retrier" in folder.init().commit().cli("why", "a.py").out
    assert ties(folder.write("c.py", "class Retrier: ...\n"), "a.py") == {"a.py": []}


@pytest.mark.parametrize("text", [f"`{QUEUE}`", "`src/jobs/`", f"[it](../../{QUEUE})"])
def test_a_name_is_followed_through_renames(folder, text):
    folder.write(ONE, adr(1, f"See {text}.")).write(QUEUE, "jobs = []\n").init().commit()
    folder.git("mv", "src", "lib")
    folder.commit().git("mv", "lib/jobs", "lib/work")
    ((_, (decision,)),) = magi_lint.why(folder.commit().path, "lib/work/queue.py").paths
    assert (decision.via, decision.named_as.startswith("src/jobs/")) == ("named", True)


@pytest.mark.parametrize(
    ("path", "comment", "opening"),
    [
        ("other.ts", "D-02", ["Only in one."]),
        ("other.ts", "D-01", []),
        ("other.ts", "phase 2 D-01", ["Second."]),
        ("one.ts", "D-01", ["First."]),
        ("one.ts", "ID-01, D-010", []),
    ],
)
def test_a_gsd_decision_is_a_tie_when_one_phase_fits(folder, path, comment, opening):
    for phase, items in (("01", "- **D-01:** First.\n- **D-02:** Only in one."), ("02", "- **D-01:** Second.")):
        folder.write(f".planning/phases/{phase}-a/{phase}-CONTEXT.md", f"<decisions>\n{items}\n</decisions>\n")
    folder.write(".planning/phases/01-a/01-01-PLAN.md", plan(files="one.ts")).write(path, f"// {comment}\n")
    assert [it.opening for it in magi_lint.why(folder.path, path).paths[0].decisions] == opening


def test_related_decisions_are_found_by_the_files_words(folder):
    folder.write(ONE, adr(1, "Failed card payments are retried.")).write(TWO, adr(2, "The licence is Apache."))
    folder.write(THREE, adr(3, "Card payments were never retried.", status="Deprecated")).write(FOUR, adr(4))
    folder.write("src/card.py", "# Apache licence\n\ndef retryFailed(payment): ...\n").write("src/zzz.py", "x = 1\n")
    card, other = folder.cli("why", "src/card.py", "src/zzz.py", "--format", "json").json["paths"]
    assert (card["decisions"], [(it["path"], it["via"]) for it in card["related"]]) == ([], [(ONE, "words")])
    assert other["related"] == []
    assert f"      {ONE}:1: found by its words\n" in folder.cli("why", "src/card.py").out
    assert magi_lint.why(folder.append("src/card.py", "# ADR-0001\n").path, "src/card.py").related["src/card.py"] == []


@pytest.fixture
def nested(folder):
    folder.write(ONE, adr(1)).write(TWO, adr(2, front="governs: [svc/**]"))
    folder.write("svc/pay/.magi-lint.yaml", "version: 1\n").write(f"svc/pay/{ONE}", adr(1))
    return folder.write("svc/pay/src/pay.py", "# ADR-0001\n").init().commit()


@pytest.mark.parametrize("start", [".", "svc/pay", "svc/pay/src"])
def test_a_nested_project_gets_the_decisions_above_by_paths_that_work(nested, start):
    def seen(path):
        return posixpath.relpath(path, start)

    (answer,) = Folder(nested.path / start).cli("why", seen("svc/pay/src/pay.py"), "--format", "json").json["paths"]
    assert answer["path"] == seen("svc/pay/src/pay.py")
    assert [it["path"] for it in answer["decisions"]] == [seen(TWO), seen(f"svc/pay/{ONE}")]


def test_a_change_at_the_top_reaches_into_a_nested_project(nested):
    nested.append("svc/pay/src/pay.py", "x = 1\n").append(f"svc/pay/{ONE}", "More.\n").stage()
    answer = magi_lint.why(nested.path, staged=True)
    assert [it.path for it in dict(answer.paths)["svc/pay/src/pay.py"]] == [TWO, f"svc/pay/{ONE}"]
    assert [it[:2] for it in answer.changes] == [(f"svc/pay/{ONE}", "edits")]


def test_a_broken_project_above_is_said_and_stops_nothing(nested):
    ran = nested.configure("nonsense: 1\n").cli("why", "svc/pay/src/pay.py")
    assert (ran.status, f"svc/pay/{ONE}" in ran.out, "Not checked: the project at" in ran.out) == (0, True, True)


def test_what_a_change_does_to_the_decisions(folder):
    five, six, seven = (f"docs/adr/000{number}-a.md" for number in (5, 6, 7))
    context = ".planning/phases/01-a/01-CONTEXT.md"
    folder.write(ONE, adr(1)).write(TWO, adr(2, status="Proposed")).write(THREE, adr(3)).write(FOUR, adr(4))
    folder.write(context, "<decisions>\n- **D-01:** Old.\n- **D-02:** Kept.\n</decisions>\n")
    folder.write(six, adr(6)).init().commit().git("mv", six, seven)
    folder.write(five, adr(5, "Quite another text.", status="Accepted\n\nSupersedes ADR-0001")).remove(FOUR)
    folder.replace(TWO, "Proposed", "Accepted").append(THREE, "More.\n")
    folder.replace(context, "Old.", "New.\n- **D-03:** Added.").stage()
    assert [tuple(it.values()) for it in folder.cli("why", "--staged", "--format", "json").json["changes"]] == [
        (FOUR, "deletes", "Choice 4", []),
        (ONE, "supersedes", "Choice 1", [five]),
        (TWO, "accepts", "Choice 2", []),
        (five, "adds", "Choice 5", []),
        (context, "adds", "Added.", []),
        (THREE, "edits", "Choice 3", []),
        (context, "edits", "New.", []),
        (seven, "renames", "Choice 6", [six]),
    ]
    markdown = folder.cli("why", "--staged", "--format", "markdown").out
    assert markdown.startswith(f"### What the change does to the decisions\n\n- Deletes: **Choice 4**, `{FOUR}`\n")
    assert "No decision bears" not in markdown


@given(st.text("`\\<>b *_[](/)&#;!", max_size=30))
def test_no_title_becomes_markup_other_than_code(title):
    answer = magi_lint.Answer([magi_lint.Reasons("a", [magi_lint.Decision(ONE, 1, "adr", "T", None, "cited", title)])])
    inline = (child for token in MarkdownIt().parse(as_markdown(answer)) for child in token.children or ())
    assert [it.type for it in inline if it.type not in ("text", "code_inline")] == ["strong_open", "strong_close"]


@pytest.fixture
def guarded(folder):
    checks = "enforce:\n  - {forbid-import: redis, in: src/**, instead: Use the queue.}\n  - require-file: LICENSE\n"
    folder.write(ONE, adr(1, front="governs: [src/**]")).write(TWO, adr(2) + f"\n```yaml\n{checks}```\n")
    return folder.write(QUEUE, "").write("src/notes.txt", "").write("LICENSE", "Ours.\n").init().commit()


def test_a_check_is_the_strongest_tie_and_is_given_in_words(guarded):
    assert ties(guarded, QUEUE, "src/notes.txt") == {
        QUEUE: [(TWO, "enforced"), (ONE, "scope")],
        "src/notes.txt": [(ONE, "scope")],
    }
    assert "    Check: forbids importing `redis` in src/**. Instead: Use the queue.\n" in guarded.cli("why", QUEUE).out


def test_a_change_that_violates_a_decision_and_the_guard_in_the_list(guarded):
    def state():
        changes = magi_lint.why(guarded.stage().path, staged=True).changes
        rows = magi_lint.list_decisions(guarded.path).decisions
        return [(it.path, it.change, *it.others) for it in changes], [(it.guard, *it.attention) for it in rows]

    assert state() == ([], [("none",), ("enforced",)])
    guarded.write(QUEUE, "import redis\n").remove("LICENSE")
    assert state() == ([(TWO, "violates", f"{QUEUE}:1", "LICENSE:1")], [("none",), ("violated", "violated")])
    guarded.commit().append(QUEUE, "x = 1\n")
    assert state() == ([], [("none",), ("violated", "violated")])


CONTEXT = ".planning/phases/01-a/01-CONTEXT.md"
ONE_FILE = "DECISIONS.md"


@pytest.fixture
def shared(folder):
    """Files that hold several decisions each."""
    folder.write(CONTEXT, "<decisions>\n- **D-01:** First.\n  - Always.\n- **D-02:** Second.\n</decisions>\n")
    sections = "## ADR-1: Queue\n\nStatus: Proposed\n\nOne queue.\n\n## ADR-2: Cache\n\nStatus: Accepted\n\nNo cache.\n"
    return folder.write(ONE_FILE, f"# Decisions\n\n{sections}").write(ONE, adr(1)).init().commit()


def changes(folder):
    return [(it.change, it.title, *it.others) for it in magi_lint.why(folder.stage().path, staged=True).changes]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (CONTEXT, "- **D-02:** Second.\n", "", ("deletes", "Second.")),
        (CONTEXT, "  - Always.\n", "", ("edits", "First.")),
        (ONE_FILE, "## ADR-1: Queue\n\nStatus: Proposed\n\nOne queue.\n\n", "", ("deletes", "Queue")),
        (ONE_FILE, "Proposed", "Accepted", ("accepts", "Queue")),
        (ONE_FILE, "Proposed", "Implemented", ("accepts", "Queue")),
        (ONE_FILE, "Accepted", "Superseded by ADR-1", ("supersedes", "Cache", f"{ONE_FILE}:3")),
        (ONE_FILE, "Accepted", "Superseded on 2026-03-02 by ADR 001", ("supersedes", "Cache", f"{ONE_FILE}:3")),
        (ONE_FILE, "Accepted", "Superseded by RFC-1", ("supersedes", "Cache")),
        (ONE_FILE, "No cache.\n", "No cache.\n\n## ADR-3: Mail\n\nBy night.\n", ("adds", "Mail")),
    ],
)
def test_a_change_to_one_decision_of_a_file(shared, path, old, new, expected):
    assert changes(shared.replace(path, old, new)) == [expected]


def test_a_proposed_successor_supersedes_only_once_it_is_accepted(shared):
    shared.write(TWO, adr(2, status="Proposed\n\nSupersedes ADR-0001"))
    assert changes(shared) == [("adds", "Choice 2")]
    shared.commit().replace(TWO, "Proposed", "Accepted")
    assert changes(shared) == [("supersedes", "Choice 1", TWO), ("accepts", "Choice 2")]


def test_a_deleted_file_deletes_each_of_its_decisions(shared):
    assert changes(shared.remove(ONE_FILE)) == [("deletes", "Queue"), ("deletes", "Cache")]


def test_a_phase_that_is_moved_changes_no_decision(shared):
    shared.git("mv", ".planning/phases/01-a", ".planning/phases/01-b")
    assert changes(shared) == []


def test_a_heading_that_becomes_a_file_is_not_deleted(shared):
    shared.replace(ONE_FILE, "## ADR-2: Cache\n\nStatus: Accepted\n\nNo cache.\n", "")
    shared.write(TWO, adr(2).replace("Choice 2", "Cache"))
    assert changes(shared) == [("edits", "Cache"), ("renames", "Cache", ONE_FILE)]


def test_a_record_that_cannot_be_read_is_neither_deleted_nor_added(shared):
    assert changes(shared.write(ONE, b"\0\1\2")) == []
    assert changes(shared.commit().write(ONE, adr(1))) == [("edits", "Choice 1")]


def test_a_broken_config_before_the_change_is_said(shared):
    shared.configure("nonsense: 1\n").commit().remove(".magi-lint.yaml").stage()
    ran = shared.cli("why", "--staged")
    assert (ran.status, "Not checked: the decisions before the change" in ran.out) == (0, True)

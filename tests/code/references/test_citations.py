"""What counts as a citation, and of which record."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from magi_lint.code.living import LivingFiles
from magi_lint.code.references.citations import Citations, citations_in, retargeted
from magi_lint.code.references.mentions import ScanSettings, scan
from magi_lint.commands.projects import open_project
from magi_lint.engine.options import Options
from tests.code.records import ONE, THREE, TWO, adr
from tests.support import Folder, plan

API, WEB = "packages/api/docs/adr/0001-rest.md", "packages/web/docs/adr/0001-spa.md"
ARCH, WIDE = "docs/adr/ARCH-001-layers.md", "docs/adr/0005-キュー.md"
DONE, OPEN = ".planning/phases/01-a/01-01-PLAN.md", ".planning/phases/01-a/01-02-PLAN.md"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("citations") / "shop").init()
    for number, path in ((1, ONE), (2, TWO), (3, THREE), (1, API), (1, WEB), (1, ARCH), (5, WIDE)):
        folder.write(path, adr(number))
    folder.write("docs/adr/0003-cache.ja.md", adr(3)).write("docs/guide/01-intro.md", "# Intro\n")
    folder.write(DONE, plan()).write(DONE.replace("PLAN", "SUMMARY"), "Done.\n").write(OPEN, plan())
    folder.configure("other-projects: [wirespec]")
    folder.write("tests/test_jobs.py", "# ADR-2\n").write("jobs.py", f"# {TWO}\n").commit()
    folder.git("remote", "add", "origin", "git@example.invalid:acme/shop.git")
    with open_project(Options(str(folder.path), use_cache=False)) as opened:
        yield opened


def cited(project, text, path="src/a.md"):
    return [(it.written, *it.records) for it in citations_in(project, path, text)]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        *((f"# See {id}.", id) for id in ("ADR-0002", "ADR-2", "ADR 2", "adr0002", "ADR_002", "@adr 0002", "ADR #2")),
        ("ADR－0002に従う", "ADR－0002"),
        ("キューはADR-0002に従う", "ADR-0002"),
        ("Implements ADR-2", "ADR-2"),
        ("ADR-０００２ を参照", "ADR-０００２"),
        ("and/or ADR-2", "ADR-2"),
        ("FR-12 ADR-2", "ADR-2"),
        ("ADR-2 was removed, for example", "ADR-2"),
        ("in shop's ADR-2", "ADR-2"),
        ("# TODO: ADR-2 - 3 retries", "ADR-2"),
        ("as ADR 2.1 says", "ADR 2.1"),
        ("see docs/adr/0002 for why", "adr/0002"),
        (f"({TWO}#decision)", TWO),
        (f"詳細は{TWO}を参照", TWO),
        (f'"why:\\n{TWO}"', TWO),
        (f"[why](../{TWO})", f"../{TWO}"),
        (f"${{ROOT}}/{TWO}", f"/{TWO}"),
        ("`0002-queue.md`", "0002-queue.md"),
        ("adr/0002-queue.md", "adr/0002-queue.md"),
        ("[why](/adr/0002-queue)", "/adr/0002-queue"),
        (f"https://example.invalid/acme/shop/blob/main/{TWO}", f"//example.invalid/acme/shop/blob/main/{TWO}"),
    ],
)
def test_forms(project, text, written):
    (citation,) = citations_in(project, "src/a.md", "\r\n" + text)
    assert (citation.written, citation.records, citation.is_doubtful) == (written, (TWO,), False)
    assert (citation.span.line, text[citation.span.start : citation.span.end]) == (2, written)


@pytest.mark.parametrize(
    "text",
    [
        "`acme/billing` ADR-2",
        "acme/billing#ADR-2",
        "as wirespec ADR-2 has it",
        "Wirespec's ADR-0002/0003",
        "by the old wirespec\nADR-2",
        "wirespec の ADR-2",
        f"wirespec: {TWO}",
        "tracker.example.invalid/browse/ADR-2",
        "```\nlint --only ADR002\n```",
        "s3://archive/adr-0002/data",
        "https://example.invalid/acme/shop/tree/adr-0002",
        "Adr002, idx_adr_0002, ENFORCE_ADR_0002, ADR_0002_ON and adr-0002-flow.png",
        "[ADR-2](https://example.invalid/acme/billing/2)",
        "[ADR-2]: https://example.invalid/x",
        "`ADR 2 <https://example.invalid/x>`_",
        "https://example.invalid/x[ADR 2]",
        f"https://example.invalid/acme/billing/blob/main/{TWO}",
        f"https://example.invalid/acme/shop/blob/v1.0/{TWO}",
        "adr2 = padr-2 + QUADR-2",
        "ADR-2026-03-02",
        f"`git show v1.2:{TWO}` or 1a2b3c4:{TWO}",
        "The ADR 2.5% rose to ADR 2,000 yen",
        "今期は ADR 2件を追加し、ADR ２ 本と ADR12個を見直した。",
        "docs/adr/NNNN-title.md, docs/guide/01-intro.md",
    ],
)
def test_what_is_no_citation(project, text):
    assert cited(project, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "as in Cosmos SDK ADR 002",
        "billing-api ADR-0002",
        "billing#ADR-2",
        "Kafka's ADR-2",
        "Kubernetes ADR-2 says how.",
        "# Kubernetes ADR-2: pods",
        "- Redis ADR-2",
        "Redis\xa0ADR-2",
        "Spring ADR-2 and its successors",
        "OpenSearch ADR-2",
        "ODH-ADR-0002",
        "as in the Spring ADR-2",
        "recorded in `billing-api`\n`docs/adr/0009-tax.md`",
    ],
)
def test_doubtful_citations(project, text):
    assert [it.is_doubtful for it in citations_in(project, "a.md", text)] == [True]


@pytest.mark.parametrize(
    "text",
    [*(f"ADR-0001{mark}ADR-0003" for mark in ("..", "〜", " to ", " through ", "–", " - ")), "ADRs 0001–0003"],
)
def test_a_range_cites_its_two_ends(project, text):
    assert [(*it.records, it.is_doubtful) for it in citations_in(project, "a.md", text)] == [
        (ONE, False),
        (THREE, False),
    ]


@pytest.mark.parametrize(
    ("path", "text", "regions"),
    [
        (
            "a.py",
            'def f():\n    """By ADR-2."""\n    raise Error("too many, see ADR-2.")  # ADR-2',
            ["docstring", "string", "comment"],
        ),
        ("a.py", 'RULES = ["ADR002", "ADR-2", "see x/ADR-2/y", ADR002]', []),
        ("a.py", f'PATH = "{TWO}"', ["string"]),
        ("a.js", 'say("ADR-2に従う")', ["string"]),
        ("a.sh", "git switch ADR-2", []),
        ("a.yaml", "adr: ADR-2\nwhy: as ADR-2 has it", ["string"]),
        ("a.html", '<p id="adr-0002">As ADR-2 has it.</p>', ["string"]),
        ("parts.csv", "id,sku\n1,ADR-0002", []),
        ("notes.unknown", "# ADR-0002 sets this.", ["unknown"]),
    ],
)
def test_in_code_an_id_counts_in_a_comment_or_a_sentence(project, path, text, regions):
    assert [it.region for it in citations_in(project, path, text)] == regions


@pytest.mark.parametrize("home", ["adr", "adrs", "decisions", "decision-records", "architecture"])
def test_a_path_without_a_suffix_is_found_in_each_usual_folder(home):
    path = f"docs/{home}/0001-one-queue"
    assert [it.written for it in scan(f"See {path} for why.", ScanSettings()).mentions] == [path]


def test_a_comment_about_a_name_is_doubtful(project):
    found = citations_in(project, "a.rs", '// ADR002 checks titles, by ADR-2\nconst RULE: &str = "ADR002";')
    assert [(it.written, it.is_doubtful) for it in found] == [("ADR002", True), ("ADR-2", False)]


def test_numbers_that_share_one_prefix(project):
    assert cited(project, "ADR-0001/0002, 0003 and 12 more") == [("ADR-0001", ONE), ("0002", TWO), ("0003", THREE)]


def test_a_series_has_its_own_prefix(project):
    assert cited(project, "ARCH-001, ARCH-002") == [("ARCH-001", ARCH), ("ARCH-002",)]


def test_a_name_in_japanese(project):
    assert cited(project, f"詳細は{WIDE}、docs/adr/0005-%E3%82%AD%E3%83%A5%E3%83%BC.md")[1][1:] == (WIDE,)
    assert cited(project, f"詳細は{WIDE}。") == [(WIDE, WIDE)]


@pytest.mark.parametrize(
    ("path", "text", "record"),
    [
        ("packages/api/src/a.py", "# ADR-1", API),
        ("packages/web/a.py", "# ADR-1", WEB),
        ("packages/cli/a.py", "# ADR-1", ONE),
        ("packages/api/a.py", "# ADR-2", TWO),
        ("packages/api/a.py", "docs/adr/0001-rest.md", API),
        ("README.md", "the Web ADR-1", WEB),
    ],
)
def test_the_nearest_folder_counts(project, path, text, record):
    assert [it[1:] for it in cited(project, text, path)] == [(record,)]


def test_the_digits_have_their_own_span(project):
    (citation,) = citations_in(project, "a.py", "#  ADR-0002b")
    assert (citation.number, citation.digits) == (2, (1, 7, 11))


def test_all_citations_of_a_record_are_found_living_or_not(project):
    book = project.derive(Citations)
    assert [(it.path, it.number) for it in book.of_record(TWO)] == [("jobs.py", None), ("tests/test_jobs.py", 2)]


@pytest.mark.parametrize(
    ("path", "written", "new"),
    [
        ("a.py", TWO, "docs/adr/old/0009-q.md"),
        ("src/a.py", f"/{TWO}", "/docs/adr/old/0009-q.md"),
        ("src/a.py", f"../{TWO}", "../docs/adr/old/0009-q.md"),
        (ONE, "./0002-queue.md", "./old/0009-q.md"),
        (ONE, "0002-queue.md", "old/0009-q.md"),
        ("src/a.py", "adr/0002-queue.md", "adr/old/0009-q.md"),
        ("docs/a.md", "adr/0002-queue.html", "adr/old/0009-q.html"),
    ],
)
def test_a_path_is_rewritten_in_its_own_style(project, path, written, new):
    (citation,) = citations_in(project, path, written)
    assert retargeted(citation, "docs/adr/old/0009-q.md") == new


def test_living_files(project):
    living = [ONE, OPEN, "justfile", "docs/specs/a.md", "src/history.py", "src/contest.py", ".planning/STATE.md"]
    others = [
        *(DONE, DONE.replace("PLAN", "SUMMARY"), ".planning/milestones/v1-ROADMAP.md", "docs/2026-03-02-retro.md"),
        *("CHANGELOG.md", "docs/release-notes/1.md", "tests/a.py", "a.test.ts", "a_test.go", "src/QueueTest.java"),
        *(
            "vendor/a.go",
            "Pods/a.c",
            "yarn.lock",
            "tools/test-fixtures/a.md",
            "src/__fixtures__/a.md",
            ".magi-lint-baseline.json",
            ".claude/gabriel-metrics.log",
        ),
    ]
    assert [path for path in (*living, *others) if path in project.derive(LivingFiles)] == living


PIECES = ["ADR", "-", " ", "0002", "/", ".md", "docs/adr/", "\n", "\r", "İ", "の", "[", "](", "https://a/", "`", ".."]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_a_mention_stands_where_it_says(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for mention in scan(text, ScanSettings((), ())).mentions:
        assert mention.written
        assert lines[mention.line - 1][mention.start :].startswith(mention.written)


def test_a_name_without_a_digit_is_sought_only_for_a_plan_or_in_a_folder_of_debates():
    paths = ["a/docs/debates/pricing.md", ".planning/quick/001-a/PLAN.md"]
    text = "\n".join([*paths, "docs/v2/guide.md", "docs/PLAN.md"])
    assert [it.written for it in scan(text, ScanSettings((), ("debates",))).mentions] == paths


def test_a_fence_makes_samples_of_its_own_lines_alone():
    found = scan("ADR-1\n```text ADR-2\nADR-3\n```\nADR-4\n", ScanSettings((), ())).mentions
    assert [it.written for it in found if it.is_sample] == ["ADR-3"]

import pytest

from magi_lint.kinds.adr.collection import AdrCollection
from tests.kinds.adr.support import FIRST, SECOND, derived


def records(folder, *paths):
    for path in paths:
        folder.write(path, "Status: Accepted\n")
    return {record["path"] for record in folder.cli("inspect", "--format", "json").json["records"]}


def test_folder_names(folder):
    homes = ("ADR", "a/Decisions", "decision", "Architecture-Decision-Record", "architectural_decision_records")
    found = {f"{home}/0001-x.{suffix}" for home, suffix in zip(homes, ("md", "rst", "adoc", "MD", "md"), strict=True)}
    assert records(folder, *found, "address/0001-x.md", "docs/0001-x.md") == found


def test_loose_records_need_company(folder):
    found = {"adr-001-x.md", "ADR_2.rst", "docs/architecture/adr001.md", "docs/architecture/adr-002-y.adoc"}
    others = ("0003-x.md", "docs/adr-001-notes.md", "docs/adr-000-template.md", "tests/adr-1-x.md", "tests/adr-2-x.md")
    assert records(folder, *found, *others, "docs/architecture/adr-001/more.md") == found


def test_beside_loose_records_only_their_kind_of_name_is_a_record(folder):
    folder.write("adr-001-x.md", "[a](01-setup.md) [b](adr-009-z.md)\n\nStatus: Draft\n")
    folder.write("adr-002-y.md", "Status: Draft\n")
    folder.write("README.md", "| ADR | Status |\n|--|--|\n| [1](adr-001-x.md) | |\n")
    assert folder.rules() == ["adr/index-stale", "adr/broken-link", "adr/unknown-record"]


def test_templates_and_indexes_are_no_records(folder):
    names = ("template.rst", "adr-template.md", "0000-adr-template.adoc", "ADR-000_template.md", "0000-index.md")
    found = {"adr/0001-template-engine.md", "adr/0002-email-template.md", "adr/0003-index.md"}
    assert records(folder, *found, *(f"adr/{name}" for name in names)) == found


def test_the_summary_names_a_folder_with_no_status(folder):
    said = "no ADR's status could be read in 1 folder: docs/adr"
    assert said in folder.write(FIRST, "Stato: Accettato\n").write("web/adr/1-x.md", "Status: Draft\n").cli().out
    assert "status could be read" not in folder.write(SECOND, "Status: Draft\n").cli().out


@pytest.mark.parametrize("content", [b"../outside\n", b"\xff\0\xfe"])
def test_an_adr_dir_that_names_no_folder_is_reported(healthy, content):
    assert ".adr-dir" in healthy.write(".adr-dir", content).cli().out


def test_a_warm_run_loads_no_reader_and_no_library(folder):
    folder.write(".adr-dir", "here\n").write("here/1-x.md", "Stato: Accettato\n").write("it.toml", 'code = "it"\n')
    folder.configure("adr-languages: [it.toml]\nadr-templates: {here: {fields: {required: [stato]}}}")
    assert folder.cli("--strict").status == 0
    imported = folder.run("magi-lint", "check", PYTHONPROFILEIMPORTTIME="1").err
    late = ("chardet", "jsonschema", "markdown_it", "adr.read.lexicon", "config.file")
    assert [name for name in late if f"{name}\n" in imported] == []


@pytest.mark.parametrize(("name", "text"), [("0002-b.rst", "====\nB\n"), ("0002-b.adoc", "= B\n\n----\nx\n")])
def test_a_malformed_file_is_one_finding_and_the_others_are_checked(folder, name, text):
    folder.write(FIRST, "Date: 2026-02-30\n").write(f"docs/adr/{name}", text)
    assert folder.rules() == ["adr/invalid-date", "file/unreadable"]


def decided(title, status="Accepted"):
    return f"# {title}\n\nStatus: {status}\n\n## Decision\n\nOpen one desk.\n"


def found(folder):
    return {record["path"] for record in folder.cli("inspect", "--format", "json").json["records"]}


def test_hidden_folders_count_and_test_data_does_not(folder):
    kept = {".decisions/0001-x.md", "latest/adr/0001-x.mdx"}
    assert records(folder, *kept, "tools/test-fixtures/adr/0001-x.md", ".decisions/fixtures/0002-x.md") == kept


def test_a_file_without_an_id_is_a_record_if_it_decides(folder):
    others = {
        "howto": "# How to\n\nWrite one.\n",
        "overview": "# Decisions\n\nWe keep them here.\n",
        "list": "# All\n\n## Decisions\n\n- [Desk](one-desk.md)\n- [Mail](mail-template.md)\n",
        "skeleton": decided("{Title}", "{proposed | accepted}"),
        "log": "# Log\n\n## ADR-1: A\n\n### Decision\n\nx\n\n## ADR-2: B\n\n### Decision\n\ny\n",
    }
    for name, text in (others | {"one-desk": decided("One desk"), "mail-template": decided("Mail")}).items():
        folder.write(f"decisions/{name}.md", text)
    assert found(folder) == {"decisions/one-desk.md", "decisions/mail-template.md"}
    assert folder.rules() == []


def test_records_without_ids_supersede_each_other_by_link(folder):
    folder.write("decisions/one-desk.md", decided("One desk"))
    folder.write("decisions/machines.md", decided("Machines", "Accepted. Supersedes [the desk](one-desk.md)."))
    assert folder.facts("decisions/machines.md")["supersedes"] == ["one-desk"]
    assert folder.rules() == ["adr/one-sided-supersession"]
    assert folder.remove("decisions/one-desk.md").rules() == ["adr/unknown-record"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0001-a.rst", ".. include:: ../lib/adr/0001-a.rst\n   :start-line: 2\n"),
        ("0001-a.adoc", "include::../lib/adr/0001-a.adoc[]\n"),
        ("0001-a.md", '---\ntitle: A\n---\n--8<-- "lib/adr/0001-a.md"\n'),
        ("0001-a.md", "```{include} ../lib/adr/0001-a.md\n```\n"),
        ("0001-a.mdx", "import A from '../lib/adr/0001-a.md'\n\n<A />\n"),
    ],
)
def test_a_file_that_only_includes_another_is_no_record(folder, name, text):
    assert found(folder.write(f"adr/{name}", text).write("lib/adr/0001-a.md", decided("A"))) == {"lib/adr/0001-a.md"}


@pytest.mark.parametrize(
    ("name", "text", "is_duplicate"),
    [
        ("0001-a.ja.md", decided("窓口"), False),
        ("0001-a_zh-CN.md", decided("A"), False),
        ("0001-a.sk.md", decided("A"), False),
        ("0001-a.js.md", decided("A"), True),
        ("0001-b.ja.md", decided("B"), True),
        ("0001-spec.md", "# The steps\n", False),
        ("0001-spec.md", "# Steps\n\nStatus: Draft\n\nFor [the record](0001-a.md).\n", True),
        ("0001-spec.md", "# ADR-1 implementation plan\n\nStatus: Draft\n", False),
        ("0001-b.md", "# ADR-1: Machines\n\nStatus: Draft\n", True),
        ("0001-b.md", decided("ADR-1 Machines") + "\nUnlike [this](0001-a.md).\n", True),
    ],
)
def test_who_may_share_a_number(folder, name, text, is_duplicate):
    folder.write(FIRST, decided("ADR-1: A")).write(f"docs/adr/{name}", text)
    assert folder.rules() == ["adr/duplicate-number"] * is_duplicate


def test_translations_and_companions_belong_to_their_record(folder):
    others = ["docs/adr/0001-a.ja.md", "docs/adr/fr/0001-a.md"]
    for path in (FIRST, *others):
        folder.write(path, decided("A"))
    folder.write("docs/adr/0001-spec.md", "# Steps\n").write(SECOND, decided("B", "Accepted. Supersedes ADR-1."))
    collection = derived(folder, AdrCollection)
    assert (collection.translations(FIRST), collection.companions(FIRST)) == (others, ["docs/adr/0001-spec.md"])
    assert all(map(collection.is_retired, others))
    assert [(it.rule, it.path) for it in folder.check()] == [("adr/one-sided-supersession", FIRST)]
    assert ("0001-spec.md" in folder.cli().out, "0001-spec.md" in folder.cli("--format", "json").out) == (False, True)


def test_the_summary_names_a_companion_that_has_a_status(folder):
    folder.write(FIRST, decided("ADR-1: A")).write("docs/adr/0001-plan.md", "# ADR-1 rollout plan\n\nStatus: Draft\n")
    assert (folder.rules(), "0001-plan.md" in folder.cli().out) == ([], True)


def test_notes_that_are_named_after_records_are_none(folder):
    folder.write(FIRST, decided("A")).write("notes/ADR-1-review.md", "# Review\n").write(
        "notes/ADR-1-risks.md", "# R\n"
    )
    assert (found(folder), folder.rules()) == ({FIRST}, [])


def test_a_one_file_log(folder):
    log = "# Log\n\n## ADR-007: One desk\n\nStatus: Deprecated\nDate: 2026-01-05\n\n**Decision:** Open one.\n\n"
    folder.write("DECISIONS.md", log + "## 1. Notes\n\nx\n\n## 8. Machines\n\n### Status\n\nAccepted\n")
    folder.write(FIRST, decided("A", "Accepted. Supersedes ADR-7."))
    first, second = derived(folder, AdrCollection).logged
    assert (first.line, first.end, first.number, first.title, first.state) == (3, 9, 7, "One desk", "deprecated")
    assert (first.date, first.quotation, second.number, second.state) == ("2026-01-05", "Open one.", 8, "accepted")
    assert folder.rules() == []
    assert folder.replace(FIRST, "ADR-7", "ADR-9").errors() == ["adr/unknown-record"]


@pytest.mark.parametrize(
    ("name", "title"), [("874-B-y", "ADR-874-B: Y"), ("874-B-y", "874-B. Y"), ("874-b-y", "874-b - Y"), ("874B-y", "Y")]
)
def test_a_letter_that_the_title_repeats_is_part_of_the_id(folder, name, title):
    folder.write("adr/874-x.md", decided("ADR-874: X", "Superseded by ADR-874-B")).write(
        f"adr/{name}.md", decided(title)
    )
    assert (folder.rules(), folder.facts(f"adr/{name}.md")["title"]) == ([], "Y")


def test_front_matter_names_a_record_without_an_id_by_its_stem(folder):
    folder.write("decisions/one-desk.md", decided("One desk", "Superseded"))
    folder.write("decisions/machines.mdx", "---\nsupersedes: [one-desk, not-here]\n---\n" + decided("Machines"))
    assert (folder.facts("decisions/machines.mdx")["supersedes"], folder.rules()) == (["one-desk"], [])


def test_a_one_file_log_alone_is_enough_to_check_citations_and_to_publish(folder, tmp_path):
    folder.write("DECISIONS.md", "# Log\n\n## ADR-001: Desk\n").init().commit()
    ran = folder.cli()
    assert (ran.status, "Not checked: the ADRs in DECISIONS.md" in ran.out) == (0, True)
    assert folder.write("a.go", "// As ADR-001 and ADR-007 have it.\n").stage().rules() == ["ref/missing-record"]
    assert folder.cli("report", "--output", str(tmp_path / "log.html")).status == 0
    assert "Desk" in (tmp_path / "log.html").read_text(encoding="utf-8")

import pytest

from tests.kinds.adr.support import FIRST, SECOND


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

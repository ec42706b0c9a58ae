import json

import pytest

import magi_lint
from tests.support import ADR, LOG, Folder

BASELINE = ".magi-lint-baseline.json"
WAIVER = "\n<!-- magi-lint: ignore adr/broken-link -- the page is to come -->\nSee [the notes](gone.md).\n"


def loosenings(folder, **options):
    return [item.message for item in magi_lint.run(folder.path, **options).loosenings]


def baseline(*paths):
    return json.dumps({"version": 1, "entries": [{"path": it, "rule": "probe/missing", "subject": ""} for it in paths]})


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        ("", "rules: {verdict: 'off'}", ["the config lowers verdict to off"]),
        ("", "rules: {probe/missing: warning}", ["the config lowers probe/missing to warning"]),
        ("", "rules: {log/placeholder: warning}", ["the config lowers log/placeholder to warning"]),
        ("rules: {waiver/unused: error}", "", ["the config lowers waiver/unused to warning"]),
        ("rules: {verdict: 'off'}", "rules: {verdict: warning, waiver/unused: error}", []),
        ("since: {atoms: 2026-01-01}", "since: {atoms: 2026-02-01}", ["the config lets atoms off before 2026-02-01"]),
        ("since: {atoms: 2026-02-01}", "since: {atoms: 2026-01-01}", []),
        ("", "exclude: [docs/adr]", ["the config excludes docs/adr"]),
        ("exclude: [build]", "exclude: [build/cache]", []),
        ("unwaivable: [verdict]", "", ["the config now lets verdict be waived"]),
        ("", "metrics: {optional: true}", ["the config makes the metrics file optional"]),
        ("", f"deleted-logs: {{{LOG}: secret}}", [f"the config allows the deletion of {LOG}"]),
        ("", "folders: {magi: [docs]}", []),
        ("rules: [broken", "rules: {verdict: 'off'}", []),
        ("", "inherit: [docs]", ["the config no longer checks the records in docs"]),
        ("", "lang: en", []),
    ],
)
def test_a_relaxed_config(repo, before, after, told):
    assert loosenings(repo.configure(before).commit().configure(after)) == told
    assert loosenings(repo.commit()) == []


def test_folders_that_leave_records_out(repo):
    (message,) = loosenings(repo.write("elsewhere/a.txt", "").configure("folders: {magi: [elsewhere]}"))
    assert message.startswith("the config's `folders` no longer cover docs/artifacts/")


def test_a_config_in_a_sub_folder_that_hides_its_records(repo):
    told = loosenings(repo.write("docs/.magi-lint.yaml", ""))
    assert told == ["this config takes the records in docs out of the project"]


def test_an_option_of_the_run_is_no_change_of_the_config(repo):
    assert loosenings(repo.configure("# nothing is optional\nlang: en"), metrics_optional=True) == []


def test_only_a_waiver_that_was_not_there_is_new(repo):
    assert loosenings(repo.append(ADR, WAIVER)) == ["a new waiver of adr/broken-link: the page is to come"]
    assert loosenings(repo.commit().replace(ADR, "is to come", "is private")) == []
    assert len(loosenings(repo.replace(ADR, "ignore adr/broken-link", "ignore-file adr"))) == 1


def test_only_a_baseline_entry_that_was_not_there_is_new(repo):
    assert loosenings(repo.write(BASELINE, baseline(LOG))) == [f"1 new baseline entry: probe/missing ({LOG})"]
    renamed = LOG.replace("reminders", "calls")
    repo.commit().git("mv", LOG, renamed)
    assert loosenings(repo.write(BASELINE, baseline(renamed))) == []
    assert loosenings(repo.write(BASELINE, baseline())) == []


def test_the_finding_of_a_flagged_rule_is_one(repo):
    (item,) = magi_lint.run(repo.remove(ADR).path).loosenings
    assert (item.kind, item.path) == ("adr/deleted", ADR)


def test_the_hook_shows_it_and_passes(repo):
    ran = repo.append(ADR, WAIVER).stage().cli("--hook")
    assert (ran.status, ran.out.splitlines()[0]) == (0, "This change loosens the guard:")
    assert "loosens" not in repo.cli().out
    assert [item["kind"] for item in repo.cli("--format", "json").json["loosenings"]] == ["waiver"]


def test_the_hook_shows_that_of_a_nested_project(repo):
    inner = Folder(repo.path / "service").copy_example("healthy").configure("")
    repo.commit()
    inner.configure("rules: {verdict: 'off'}")
    assert "service/.magi-lint.yaml:1: the config lowers verdict to off" in repo.stage().cli("--hook").out


def test_the_pull_request_s_summary_shows_it(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    ran = repo.configure("exclude: ['<b>']").commit().cli("--format", "github", "--base", "HEAD~1")
    assert "::warning file=.magi-lint.yaml,line=1,title=Loosens the guard::" in ran.out
    summary = (tmp_path / "summary.md").read_text()
    assert "### Loosens the guard\n\n- .magi-lint.yaml:1: the config excludes \\<b\\>\n" in summary

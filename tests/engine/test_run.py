"""Strict on the change, and quiet on the past."""

import pytest

import magi_lint
from magi_lint.commands.projects import lint, open_project
from magi_lint.engine.options import Options
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.change import NO_COMMIT
from magi_lint.repository.disk import working_tree
from tests.support import ADR, CONFIRMED, METRICS, NEW_LOG, SYNTHESIS, TABLE, Folder, log

BASELINE = ".magi-lint-baseline.json"
DEAD_LINK = "\nSee [the notes](gone.md).\n"
#: Its rule came into the protocol on 2026-09-05.
BLANK_CELL = log(CONFIRMED, SYNTHESIS, table=TABLE.replace("policy", ""))
UNFINISHED = log(CONFIRMED, SYNTHESIS) + "\n## Notes\n\n[fill in the date]\n"
ATOMS = {"select": ["atoms"]}


def commit_on(folder, day):
    dates = {"GIT_AUTHOR_DATE": f"{day}T12:00:00Z", "GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}
    assert folder.stage().run("git", "commit", "-qm", "change", "--allow-empty", **dates).status == 0
    return folder


def novelty(folder, rule="adr/broken-link", **options):
    return [finding.new for finding in folder.check(select=[rule], **options)]


def move(folder, old, new):
    (folder.path / new).parent.mkdir(parents=True, exist_ok=True)
    (folder.path / old).rename(folder.path / new)
    return folder


def test_a_finding_is_new_until_its_line_is_committed(repo):
    assert novelty(repo.append(ADR, DEAD_LINK)) == [True]
    assert novelty(repo.stage()) == novelty(repo, staged=True) == [True]
    assert novelty(repo.commit()) == [False]
    assert novelty(repo, base="HEAD~1") == [True]
    assert novelty(repo.append(ADR, "\nSee [more](lost.md).\n")) == [False, True]
    assert [finding["new"] for finding in repo.cli("--format", "json").json["findings"]] == [False, True]


def test_all_is_new_before_the_first_commit_and_nothing_without_git(healthy):
    assert novelty(healthy.append(ADR, DEAD_LINK)) == [False]
    assert novelty(healthy.init()) == novelty(healthy.stage(), staged=True) == [True]


@pytest.mark.parametrize(
    "save", [lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16"), lambda t: "\n" + t]
)
def test_saving_a_file_another_way_adds_no_line(repo, save):
    repo.append(ADR, DEAD_LINK).commit()
    assert novelty(repo.write(ADR, save(repo.read(ADR)))) == [False]


@pytest.mark.parametrize("staged", [False, True])
def test_a_rename_is_no_addition(repo, staged):
    repo.write(NEW_LOG, BLANK_CELL).commit().append(NEW_LOG, "\nOne more line.\n")
    move(repo, NEW_LOG, NEW_LOG.replace("parking", "cars"))
    assert novelty(repo.stage() if staged else repo, "atoms") == [False]


@pytest.mark.parametrize(("old", "new"), [("drafts/parking.md", True), ("service/" + NEW_LOG, False)])
def test_a_draft_that_is_moved_among_the_records_is_new(repo, old, new):
    move(repo.write(old, BLANK_CELL).commit(), old, NEW_LOG)
    assert novelty(repo, "atoms") == novelty(repo.stage(), "atoms", staged=True) == [new]


def test_a_draft_that_is_moved_out_of_an_excluded_folder_is_new(repo):
    old = "docs/artifacts/drafts/2026-05-11-magi-parking.md"
    repo.configure("exclude: [docs/artifacts/drafts]").write(old, BLANK_CELL).commit()
    assert novelty(move(repo, old, NEW_LOG), "atoms") == [True]


def test_records_that_move_with_their_configured_folder_are_not_new(repo):
    old = "logs/2026-05-11-magi-parking.md"
    repo.configure("folders: {magi: [logs]}").write(old, BLANK_CELL).commit()
    assert novelty(move(repo.configure(""), old, NEW_LOG), "atoms") == [False]


def test_a_file_that_leaves_the_index_and_stays_on_disk_is_not_new(repo):
    repo.write(NEW_LOG, BLANK_CELL).commit().git("rm", "-q", "--cached", NEW_LOG)
    assert novelty(repo, "atoms") == [False]


def test_what_a_merge_brings_in_is_not_new(repo):
    repo.git("switch", "-qc", "topic")
    repo.write(NEW_LOG, BLANK_CELL).append(ADR, DEAD_LINK).commit().git("switch", "-q", "main")
    repo.write("a.txt", "a\n").commit().git("merge", "--no-commit", "--no-ff", "topic")
    repo.append(ADR, "\nSee [more](lost.md).\n").append(NEW_LOG, "\nMerged.\n").stage()
    for staged in (False, True):
        assert (novelty(repo, staged=staged), novelty(repo, "atoms", staged=staged)) == ([False, True], [False])


def test_a_nested_project_judges_its_own_change_and_keeps_what_moves_into_it(folder):
    commit_on(folder.init().write(NEW_LOG, BLANK_CELL), "2026-08-01")
    inner = Folder(move(folder, "docs", "service/docs").stage().path / "service")
    assert inner.check(**ATOMS) == []
    folder.commit()
    assert inner.check(**ATOMS) == []
    inner.write(NEW_LOG.replace("parking", "cars"), BLANK_CELL)
    assert novelty(inner, "atoms") == novelty(folder, "atoms", nested=True) == [True]


def test_unsaved_text_is_part_of_the_change(repo):
    unsaved = {ADR: (repo.read(ADR) + DEAD_LINK).encode(), NEW_LOG: BLANK_CELL.encode()}
    options = Options(view="uncommitted", select=["adr/broken-link", "atoms"])
    with open_project(options, Buffers(working_tree(str(repo.path)), unsaved)) as project:
        assert [finding.new for finding in lint(project, options).report.findings] == [True, True]


@pytest.mark.parametrize(
    ("options", "sees_ignored_files"),
    [
        ({"view": "uncommitted"}, True),
        ({"view": "uncommitted", "base": NO_COMMIT}, True),
        ({"base": "HEAD~1"}, False),
        ({"base": "HEAD~1", "base_is_start": True}, False),
        ({"view": "checked-out", "base": "HEAD~1", "head": "HEAD", "hook": True}, True),
        ({"view": "checked-out", "base": "HEAD~1", "head": "HEAD", "hook": True, "in_ci": True}, False),
    ],
)
def test_whether_the_run_sees_the_author_s_ignored_files(repo, options, sees_ignored_files):
    with open_project(Options(str(repo.write(NEW_LOG, BLANK_CELL).commit().path), **options)) as project:
        assert project.sees_ignored_files == sees_ignored_files


def test_a_warning_is_an_error_when_new_unless_the_config_says_otherwise(repo):
    def severities():
        return [finding.severity for finding in repo.check(select=["log/placeholder"])]

    repo.write(NEW_LOG, UNFINISHED)
    assert severities() == ["error"]
    for name in ("log", "log/placeholder"):
        repo.configure(f"rules: {{{name}: warning}}")
        assert severities() == ["warning"]
    repo.remove(".magi-lint.yaml").commit()
    assert severities() == ["warning"]


@pytest.mark.parametrize(("day", "is_history"), [("2026-09-04", True), ("2026-09-05", False)])
def test_history_goes_by_the_commit_and_not_by_the_name(folder, day, is_history):
    commit_on(folder.init().write(NEW_LOG, BLANK_CELL), day)
    report = magi_lint.run(folder.path, **ATOMS)
    assert (len(report.findings), report.summary.history) == (int(not is_history), int(is_history))
    assert ("Let off: 1 as history" in folder.cli("--select", "atoms").out) == is_history
    assert "error[atoms/empty-state]" in folder.cli("--all").out


def test_history_survives_edits_and_renames_but_covers_no_new_line(folder):
    commit_on(folder.init().write(NEW_LOG, BLANK_CELL), "2026-08-01")
    renamed = NEW_LOG.replace("parking", "cars")
    assert move(folder, NEW_LOG, renamed).check(**ATOMS) == []
    assert folder.commit().append(renamed, "\nA note.\n").commit().check(**ATOMS) == []
    assert novelty(folder.replace(renamed, "survey", "census"), "atoms") == [True]


def test_history_covers_no_fault_that_a_deletion_causes(folder):
    commit_on(folder.init().write(NEW_LOG, log(CONFIRMED, SYNTHESIS)), "2026-01-01")
    folder.write(NEW_LOG, log(SYNTHESIS))
    assert folder.rules(select=["probe/missing"]) == ["probe/missing"]
    assert folder.stage().cli("--hook", "--select", "probe/missing").status == 1


def test_a_fault_that_a_deletion_brings_to_a_committed_log_is_new(repo):
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).commit().write(NEW_LOG, log(CONFIRMED))
    (finding,) = repo.check(select=["log/synthesis-missing"])
    assert (finding.severity, finding.new) == ("error", True)
    (finding,) = repo.commit().append(NEW_LOG, "\nA note.\n").check(select=["log/synthesis-missing"])
    assert (finding.severity, finding.new) == ("warning", False)


@pytest.mark.parametrize("flags", [(), ("--hook",)])
def test_an_edit_brings_no_old_probe_to_an_ignored_metrics_file(folder, flags):
    folder.init().write(".gitignore", ".claude/\n").write(METRICS, "").write(NEW_LOG, log(CONFIRMED, SYNTHESIS))
    assert commit_on(folder, "2026-08-01").append(NEW_LOG, "\nA note.\n").stage().cli(*flags).status == 0


@pytest.mark.parametrize("config", ["rules: 5", "exclude: [docs/artifacts]"], ids=["broken", "excluding"])
def test_an_edit_brings_no_fault_to_a_log_that_the_earlier_config_left_unchecked(folder, config):
    commit_on(folder.init().write(NEW_LOG, BLANK_CELL).configure(config), "2026-08-01")
    assert folder.configure("").append(NEW_LOG, "\nA note.\n").check(**ATOMS) == []


def test_history_stays_let_off_when_its_waiver_is_deleted(folder):
    waiver = "\n<!-- magi-lint: ignore-file atoms/empty-state -- an old log -->\n"
    commit_on(folder.init().write(NEW_LOG, BLANK_CELL + waiver), "2026-08-01")
    assert folder.write(NEW_LOG, BLANK_CELL).check(**ATOMS) == []


def test_a_shallow_clone_lets_nothing_off_and_says_why(folder, tmp_path):
    commit_on(folder.init().write(NEW_LOG, BLANK_CELL), "2026-08-01")
    commit_on(folder, "2026-10-01").git("clone", "-q", "--depth=1", folder.path.as_uri(), str(tmp_path / "clone"))
    ran = Folder(tmp_path / "clone").cli("--select", "atoms")
    assert (ran.status, "whether 1 record is older than its rules" in ran.out) == (1, True)


def test_a_baseline_entry_for_history_stays_silent(folder):
    entry = '{"path": "%s", "rule": "atoms/empty-state", "subject": "%s"}'
    (finding,) = folder.write(NEW_LOG, BLANK_CELL).check(**ATOMS)
    folder.write(BASELINE, f'{{"version": 1, "entries": [{entry % (NEW_LOG, finding.subject)}]}}')
    assert commit_on(folder.init(), "2026-08-01").check(select=["atoms", "baseline"]) == []


def test_for_since_an_added_record_is_dated_today(repo):
    repo.configure("since: {atoms: 2026-06-01}").commit().write(NEW_LOG, BLANK_CELL)
    assert repo.rules(**ATOMS) == ["atoms/empty-state"]
    assert repo.commit().rules(**ATOMS) == []


def test_a_new_waiver_does_not_silence_a_missing_probe(repo):
    waiver = "\n<!-- magi-lint: ignore-file probe/missing -- later -->\n"
    (finding,) = repo.write(NEW_LOG, log(SYNTHESIS) + waiver).check(select=["probe/missing", "waiver"])
    assert finding.related[-1].message == "a new waiver does not silence this rule"
    assert repo.commit().replace(NEW_LOG, "later", "agreed").check(select=["probe/missing", "waiver"]) == []


def test_a_hook_counts_old_warnings_in_one_line(repo):
    repo.configure("rules: {adr/broken-link: warning}").append(ADR, DEAD_LINK).commit()
    for path in ("notes.txt", ADR):
        ran = repo.write("notes.txt", "").append(path, "\nMore.\n").stage().cli("--hook", "--strict")
        assert (ran.status, ran.text) == (0, "1 older warning is not shown; `magi-lint check` lists it.\n")
    assert "warning[adr/broken-link]" in repo.cli("--hook", "--all").out


def test_a_hook_shows_a_warning_that_the_change_causes_on_an_old_line(repo):
    repo.configure("rules: {adr/broken-link: warning, ref: 'off'}").write("docs/plan.txt", "A plan.\n")
    repo.append(ADR, DEAD_LINK + "\nSee [the plan](../plan.txt).\n").commit()
    out = repo.remove("docs/plan.txt").stage().cli("--hook", "--format", "concise").out
    assert ("plan.txt" in out, "gone.md" in out, "1 older warning" in out) == (True, False, True)


def test_a_hook_shows_the_waiver_that_a_change_leaves_unused(repo):
    repo.append(ADR, "\n<!-- magi-lint: ignore adr/broken-link -- to come -->" + DEAD_LINK).commit()
    assert "waiver/unused" in repo.replace(ADR, "[the notes](gone.md)", "the notes").stage().cli("--hook").out


def test_a_retired_rule_name_is_accepted_everywhere(repo):
    name = "atoms/unknown-columns"
    repo.configure(f"rules: {{{name}: 'off'}}").append(ADR, f"\n<!-- magi-lint: ignore-file {name} -- old -->\n")
    repo.write(BASELINE, f'{{"version": 1, "entries": [{{"path": "{ADR}", "rule": "{name}", "subject": ""}}]}}')
    assert repo.check(ignore=[name]) == []


def test_check_on_commits_spares_a_clone_the_ignored_metrics_file(repo):
    repo.ignore_metrics().remove(METRICS).configure("metrics: {optional: true}").commit()
    assert repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).errors(select=["metrics"], base="HEAD") != []
    assert repo.commit().errors(select=["metrics"], base="HEAD~1") == []


def test_a_waiver_of_a_retired_rule_covers_its_successor(folder):
    folder.write(NEW_LOG, log(CONFIRMED, SYNTHESIS, table=TABLE.replace("Reads | Writes", "Before | After")))
    assert folder.rules(select=["atoms", "waiver"]) == ["atoms/state-columns"]
    folder.append(NEW_LOG, "\n<!-- magi-lint: ignore-file atoms/unknown-columns -- our own words -->\n")
    assert folder.rules(select=["atoms", "waiver"]) == []

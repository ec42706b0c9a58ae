import json
import shutil
import unicodedata

import pytest

from tests.repository.test_transaction import killed_at, posix
from tests.support import ADR, CHECKOUT, DEBATE, LOG, METRICS, PHASE, Folder, log, plan

BASELINE = ".magi-lint-baseline.json"
NEW_ADR = "docs/adr/0001-one-database.md"
MOVED_LOG = "docs/artifacts/2026-03-02-magi-通知.md"


def adr(number, title="Use a queue", body=""):
    return f"# {number}. {title}\n\nStatus: Accepted\n\n## Context\n\n{body or title}\n"


def by_command(repo, old, new):
    ran = repo.cli("mv", old, new)
    assert ran.status == 0, ran.text
    return ran.out


def staged_then_fixed(repo, old, new):
    (repo.path / new).parent.mkdir(exist_ok=True)
    repo.git("mv", old, new)
    return repo.cli("--fix").err


def committed_then_fixed(repo, old, new):
    (repo.path / new).parent.mkdir(exist_ok=True)
    repo.git("mv", old, new)
    return repo.commit().commit().cli("--fix").err


every_way = pytest.mark.parametrize("move", [by_command, staged_then_fixed, committed_then_fixed])


@every_way
def test_a_log_is_followed_in_the_metrics_the_baseline_and_citations(repo, move):
    repo.append(LOG, "\n[fill in: more]\n").write("src/a.py", f"# Decided in {LOG}.\n")
    repo.append(ADR, f"\nSee [the log](../artifacts/{LOG.rpartition('/')[2]}#synthesis).\n")
    assert repo.cli("baseline").status == 0
    before = repo.commit().contents()
    assert LOG in repo.read(BASELINE)
    told = move(repo, LOG, MOVED_LOG)
    renamed = {
        name.replace(LOG, MOVED_LOG): data.replace(b"magi-reminders", "magi-通知".encode())
        for name, data in before.items()
    }
    assert repo.contents() == renamed
    assert all(f"Updated {path}" in told for path in (METRICS, BASELINE, ADR, "src/a.py"))
    assert repo.stage().rules(staged=True) == []
    assert (repo.cli("--fix", "--strict").status, repo.contents()) == (0, renamed)


def test_the_real_hook_takes_this_commit_and_the_next(repo):
    repo.append(LOG, "\n[fill in: more]\n").cli("baseline")
    shutil.copy(CHECKOUT / "hooks/pre-commit", repo.commit().path / ".git/hooks/pre-commit")
    by_command(repo, LOG, MOVED_LOG)
    assert repo.git("diff", "--cached", "--name-status", "-z").split("\0")[:-1] == ["R100", LOG, MOVED_LOG]
    repo.git("commit", "-qam", "rename")
    repo.write("other.txt", "x").stage().git("commit", "-qm", "next")
    assert repo.git("status", "--porcelain") == ""


def test_pre_commit_keeps_a_moved_record_when_it_puts_unstaged_changes_aside(repo):
    hook = "{id: lint, name: lint, entry: magi-lint check --hook, language: system, pass_filenames: false}"
    repo.write("src/a.py", f"# {LOG}\n").write(".pre-commit-config.yaml", f"repos: [{{repo: local, hooks: [{hook}]}}]")
    assert repo.run("pre-commit", "install").status == 0
    text = repo.commit().read(LOG)
    by_command(repo, LOG, MOVED_LOG)
    assert "ref/broken-by-change" in repo.run("git", "commit", "-m", "the rename alone").text
    assert (repo.read(MOVED_LOG), repo.read("src/a.py")) == (text, f"# {MOVED_LOG}\n")
    repo.git("commit", "-qam", "rename")


def test_a_project_in_a_folder_of_its_repository_may_be_cited_from_the_top(folder):
    project = Folder(folder.init().path / "app").copy_example("healthy").configure("{}\n")
    by_command(project.write("src/a.py", f"# app/{LOG}\n").commit(), LOG, MOVED_LOG)
    assert project.read("src/a.py") == f"# app/{MOVED_LOG}\n"
    staged = folder.git("diff", "--cached", "--name-status", "-z").split("\0")[:-1]
    assert staged == ["R100", f"app/{LOG}", f"app/{MOVED_LOG}"]


@every_way
def test_links_into_and_out_of_a_record_that_changes_folder(repo, move):
    name, new = ADR.rpartition("/")[2], "docs/adr/archive/0001-one-database.md"
    repo.write("docs/adr/img/a.png", b"\0").write(
        "docs/adr/0002-queue.md", adr(2, body=f"[`{name}`](./{name}#context)")
    )
    repo.append(ADR, "\n![a](img/a.png) [q][2] [root](/README.md)\n\n[2]: 0002-queue.md\n")
    repo.write("README.md", f"[one]({ADR}), `{ADR}` and [[{name[:-3]}]]\n")
    repo.write("mkdocs.yml", f"nav:\n  - adr/{name}\n").write("run.bat", "type " + ADR.replace("/", "\\"))
    move(repo.commit(), ADR, new)
    assert repo.read(new).endswith("![a](../img/a.png) [q][2] [root](/README.md)\n\n[2]: ../0002-queue.md\n")
    assert "[`archive/0001-one-database.md`](./archive/0001-one-database.md#context)" in repo.read(
        "docs/adr/0002-queue.md"
    )
    assert repo.read("README.md") == f"[one]({new}), `{new}` and [[0001-one-database]]\n"
    assert repo.read("mkdocs.yml") == "nav:\n  - adr/archive/0001-one-database.md\n"
    assert repo.read("run.bat") == "type " + new.replace("/", "\\")
    assert repo.stage().rules(staged=True) == []


def test_links_to_a_folder_to_a_namesake_and_out_of_the_root(healthy):
    healthy.write("docs/adr/README.md", "# A\n").write("docs/adr/old/README.md", "# B\n")
    healthy.append(ADR, "\n[all](./) [index](README.md) [out](../../../x.md)\n")
    by_command(healthy, ADR, "docs/adr/old")
    assert healthy.read(ADR.replace("adr/", "adr/old/")).endswith(
        "(../) [index](../README.md) [out](../../../../x.md)\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc-jp"])
def test_every_other_byte_is_kept(repo, encoding):
    text = "# 予約の設計について\r\n\r\n詳しい理由は{}を参照してください。\nこの文は変わりません。"
    repo.write("docs/notes.md", text.format(ADR).encode(encoding)).commit()
    by_command(repo, ADR, NEW_ADR)
    assert repo.contents()["docs/notes.md"] == text.format(NEW_ADR).encode(encoding)


def test_escaped_and_decomposed_names_are_followed_without_git(folder):
    old = "docs/adr/0001-データ.md"
    links = f"[a](docs/adr/0001-%E3%83%87%E3%83%BC%E3%82%BF.md) {unicodedata.normalize('NFD', old)}\n"
    by_command(folder.write(old, adr(1)).write("README.md", links), old, "docs/adr/0001-data.md")
    assert folder.read("README.md") == "[a](docs/adr/0001-data.md) docs/adr/0001-data.md\n"


def test_an_anchor_keeps_what_stands_around_the_path(repo):
    repo.replace(METRICS, f'"{LOG}"', f'"/home/a/{LOG}#probe"').commit()
    by_command(repo, LOG, MOVED_LOG)
    assert f'"/home/a/{MOVED_LOG}#probe"' in repo.read(METRICS)


def test_an_ignored_metrics_file_and_the_config_are_followed(repo):
    repo.ignore_metrics().configure(f"exclude:\n  - {DEBATE}  # old\n").commit()
    by_command(repo, LOG, MOVED_LOG)
    by_command(repo, DEBATE, "docs/debates/seats.md")
    assert MOVED_LOG in repo.read(METRICS)
    assert repo.read(".magi-lint.yaml") == "exclude:\n  - docs/debates/seats.md  # old\n"


def test_history_test_data_and_other_repositories_are_left_and_listed(repo):
    left = {
        "CHANGELOG.md": f"Added `{ADR}`.\n",
        "tests/fixtures/a.md": f"[a](../../{ADR})\n",
        "docs/other.md": f"https://example.invalid/other/repo/blob/v1/{ADR}\n",
    }
    for name, text in left.items():
        repo.write(name, text)
    told = by_command(repo.commit(), ADR, NEW_ADR)
    assert {name: repo.read(name) for name in left} == left
    assert all(f"  {name}:1: " in told.partition("Left for you:")[2] for name in left)


@every_way
def test_a_baseline_subject_follows_in_a_file_that_a_formatter_rewrote(repo, move):
    repo.write("docs/adr/0001-twin.md", adr(1)).cli("baseline")
    repo.write("docs/adr/README.md", f"| ADR | Status |\n|--|--|\n| [1]({ADR[9:]}) | Rejected |\n").cli("baseline")
    repo.write(BASELINE, json.dumps(json.loads(repo.read(BASELINE)), indent=3).replace("\n", "\r\n")).commit()
    move(repo, ADR, "docs/adr/0001-zebra.md")
    assert repo.rules() == []
    assert repo.read(BASELINE) == json.dumps(json.loads(repo.read(BASELINE)), indent=3).replace("\n", "\r\n")
    assert '"0001-zebra.md"' in repo.read(BASELINE)


@every_way
def test_a_plan_takes_its_summary_its_dependents_and_its_line_in_the_roadmap(folder, move):
    roadmap = "# Roadmap\n\n### Phase 1: Reminders\n\nPlans:\n- [x] {}-PLAN.md — First\n- [ ] 01-02-PLAN.md — Second\n"
    folder.write(f"{PHASE}/01-01-PLAN.md", plan(files="a.py", extra="plan: 01\nwave: 1"))
    folder.write(f"{PHASE}/01-01-SUMMARY.md", "---\nplan: 01\n---\nDone.\n")
    folder.write(f"{PHASE}/01-02-PLAN.md", plan("01-01", "b.py", "wave: 2", f"@{PHASE}/01-01-SUMMARY.md"))
    folder.write(".planning/ROADMAP.md", roadmap.format("01-01")).init().commit()
    assert folder.rules() == []
    move(folder, f"{PHASE}/01-01-PLAN.md", f"{PHASE}/01-03-PLAN.md")
    assert folder.read(f"{PHASE}/01-03-SUMMARY.md") == "---\nplan: 03\n---\nDone.\n"
    assert folder.read(f"{PHASE}/01-02-PLAN.md") == plan("01-03", "b.py", "wave: 2", f"@{PHASE}/01-03-SUMMARY.md")
    assert (folder.read(".planning/ROADMAP.md"), folder.rules()) == (roadmap.format("01-03"), [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (LOG, DEBATE, f"{DEBATE} exists already"),
        (LOG, LOG, "exists already"),
        (ADR, "docs/adr/0002-other.md", "the number 2 is taken by docs/adr/0002-queue.md"),
        (ADR, "docs/notes.md", "would not be read as the record that it is"),
        (ADR, "docs/adr/0001-a.rst", "would not be read as the record that it is"),
        (ADR, "docs/adr/0001-a#b.md", "holds a character"),
        (ADR, "../0001-a.md", "leads out of the root"),
        (METRICS, "metrics.log", "is no record"),
        ("docs/adr", "docs/decisions", "is no record"),
        ("docs/none.md", "docs/a.md", "does not exist"),
        (LOG, "docs/artifacts/2026-02-31-magi-x.md", "would bring errors"),
    ],
)
def test_a_refusal_changes_nothing(healthy, old, new, message):
    before = healthy.write("docs/adr/0002-queue.md", adr(2)).configure("rules: {log: error}").contents()
    ran = healthy.cli("mv", old, new)
    assert (ran.status, healthy.contents()) == (2, before)
    assert message in ran.err


def test_one_read_only_file_stops_the_move_and_the_dry_run(repo):
    (repo.path / METRICS).chmod(0o444)
    for flags in ([], ["--dry-run"]):
        assert f"{METRICS} is read-only" in repo.cli("mv", LOG, MOVED_LOG, *flags).err
    assert repo.git("status", "--porcelain") == ""


def test_a_dry_run_from_elsewhere_in_japanese(repo, tmp_path):
    ran = type(repo)(tmp_path / "elsewhere").cli("mv", LOG, MOVED_LOG, "--root", repo.path, "--dry-run", "--lang", "ja")
    assert ran.out.startswith(f"名前を変更します: {LOG} → {MOVED_LOG}\n更新します: {METRICS}:1: ")
    assert repo.git("status", "--porcelain") == ""


def test_a_diff_shows_what_fix_then_does(folder):
    folder.write(f"{PHASE}/01-01-PLAN.md", plan(extra="plan: 01")).write(
        f"{PHASE}/01-01-SUMMARY.md", "---\nplan: 01\n---\n"
    )
    folder.init().commit().git("mv", f"{PHASE}/01-01-PLAN.md", f"{PHASE}/01-02-PLAN.md")
    before, patch = folder.contents(), folder.cli("--diff").out
    assert folder.contents() == before
    assert folder.run("git", "apply", feed=patch).status == 0
    assert "plan: 02" in folder.read(f"{PHASE}/01-02-SUMMARY.md")
    assert folder.cli("--diff").out == ""


def test_fix_follows_two_renames_and_leaves_a_line_that_tells_of_them(repo):
    last = "docs/adr/0001-database.md"
    repo.write("README.md", f"See {ADR}.\n").commit().git("mv", ADR, NEW_ADR)
    repo.append("README.md", f"Also {NEW_ADR}.\n").commit().git("mv", NEW_ADR, last)
    repo.append("README.md", f"{NEW_ADR} became {last}.\n").cli("--fix")
    assert repo.read("README.md") == f"See {last}.\nAlso {last}.\n{NEW_ADR} became {last}.\n"


def test_fix_does_not_take_a_record_from_the_same_template_for_a_rename(folder):
    shared = "".join(f"Every record of ours says this, as its line {number}.\n" for number in range(6))
    folder.write("docs/adr/0001-queue.md", adr(1, body=shared + "We queue the work.\n" * 8))
    folder.write("README.md", "docs/adr/0001-queue.md\n").init().commit().remove("docs/adr/0001-queue.md")
    folder.write("docs/adr/0002-cache.md", adr(2, "Cache", shared + "It is all cached.\n" * 8)).stage()
    assert folder.git("status", "--porcelain").startswith("R")
    assert "differ too much to be sure" in folder.cli("--fix").err
    assert folder.read("README.md") == "docs/adr/0001-queue.md\n"


def test_fix_leaves_the_text_of_a_plan_that_was_archived(folder):
    old, new = f"{PHASE}/01-01-PLAN.md", f"{PHASE}/01-01-PLAN.md".replace("phases", "milestones/v1-phases")
    folder.write(old, plan(body=f"This is {old}.")).write(f"{PHASE}/01-01-SUMMARY.md", "Done.\n")
    folder.write("README.md", f"{old}\n").init().commit()
    (folder.path / ".planning/milestones").mkdir()
    folder.git("mv", ".planning/phases", ".planning/milestones/v1-phases")
    folder.write(".planning/phases/02-next/02-01-PLAN.md", plan()).commit().cli("--fix")
    assert (folder.read("README.md"), folder.read(new)) == (f"{new}\n", plan(body=f"This is {old}."))


def test_fix_with_other_rules_selected_follows_nothing(repo):
    repo.write("docs/artifacts/2026-05-11-magi-parking.md", log()).git("mv", LOG, MOVED_LOG)
    repo.cli("--fix", "--select", "adr/index-stale")
    assert LOG in repo.read(METRICS)


def test_a_linked_file_is_changed_once_and_a_link_to_the_record_stops_the_move(healthy):
    healthy.write("AGENTS.md", f"ADR-0001 is {ADR}\n")
    (healthy.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (healthy.path / "first.md").symlink_to(ADR)
    assert f"first.md is a symbolic link to {ADR}" in healthy.cli("mv", ADR, "docs/adr/0002-x.md").err
    by_command(healthy.remove("first.md"), ADR, "docs/adr/0002-x.md")
    assert (healthy.path / "CLAUDE.md").is_symlink()
    assert healthy.read("CLAUDE.md") == "ADR-0002 is docs/adr/0002-x.md\n"


@posix
def test_after_a_kill_half_way_check_says_so_and_the_same_command_succeeds(repo):
    assert killed_at(0, lambda: repo.cli("mv", LOG, MOVED_LOG), ["os.rename"], naming=METRICS)
    assert f"cut short after it had changed only {MOVED_LOG}" in repo.cli("check").text
    assert ".magi-lint" not in repo.git("status", "--porcelain", "-uall")
    ran = repo.cli("mv", LOG, MOVED_LOG)
    assert (ran.status, repo.rules()) == (0, [])
    assert "were undone" in ran.err

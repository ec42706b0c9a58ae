"""Real commits, through the plain hook, pre-commit and prek."""

import shutil

import pytest
import yaml

from magi_lint.repository.hooks import plain_hook
from tests.support import CHECKOUT, CONFIRMED, LOG, METRICS, NEW_LOG, PHASE, SYNTHESIS, Folder, log, metrics_line, plan

UNLOGGED = log(CONFIRMED, SYNTHESIS)
#: The published hook, less the installing that test_installing.py covers.
HOOK = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))[0]
HOOK |= {"language": "system", "additional_dependencies": []}
CONFIG = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [HOOK]}]})


def install(folder, runner):
    folder.init().write(".pre-commit-config.yaml", CONFIG)
    if runner == "plain":
        shutil.copy(CHECKOUT / "hooks/pre-commit", folder.path / ".git/hooks")
    else:
        assert folder.run(runner, "install").status == 0
    return folder


@pytest.fixture(params=["plain", "pre-commit", "prek"], scope="module")
def runner(request):
    return request.param


@pytest.fixture(scope="module")
def template(runner, tmp_path_factory):
    return install(Folder(tmp_path_factory.mktemp(runner)).copy_example("healthy"), runner).commit()


@pytest.fixture
def hooked(template, folder):
    shutil.copytree(template.path, folder.path, dirs_exist_ok=True)
    folder.git("update-index", "-q", "--refresh")
    return folder


def commit(folder, *arguments):
    return folder.run("git", "commit", "-qm", "x", *arguments)


def refused_for(ran, rule):
    return ran.status != 0 and f"error[{rule}]" in ran.text


def test_the_first_commit(healthy, runner):
    assert refused_for(commit(install(healthy, runner).write(NEW_LOG, UNLOGGED).stage()), "metrics/probe-unlogged")
    assert commit(healthy.append(METRICS, metrics_line()).stage()).status == 0


def test_no_records_yet(folder, runner):
    ran = commit(install(folder, runner).stage())
    assert (ran.status, "no records to check yet" in ran.text) == (0, True)


def test_commit_a_and_commit_path_and_a_draft(hooked):
    hooked.write(NEW_LOG, UNLOGGED).stage().append(METRICS, metrics_line()).write(
        NEW_LOG.replace("parking", "draft"), "x"
    )
    assert refused_for(commit(hooked), "metrics/probe-unlogged")
    assert refused_for(commit(hooked, NEW_LOG), "metrics/probe-unlogged")
    hooked.write("README.md", "x").git("add", "README.md")
    assert commit(hooked, "README.md").status == 0
    assert commit(hooked, "-a").status == 0
    assert refused_for(commit(hooked.replace(METRICS, "84000", "1"), "-a"), "metrics/rewritten")


def test_the_change_is_stopped_the_past_is_quiet_and_loosening_is_shown(hooked):
    hooked.write(NEW_LOG, log(CONFIRMED)).append(METRICS, metrics_line())
    assert refused_for(commit(hooked.stage()), "log/synthesis-missing")
    ran = commit(hooked.commit().configure('rules: {verdict: "off"}').stage())
    assert (ran.status, "lowers verdict to off" in ran.text, "synthesis-missing" in ran.text) == (0, True, False)


def test_a_delete_only_commit(hooked):
    assert refused_for(commit(hooked.remove(LOG).stage()), "log/deleted")


def test_a_linked_worktree_with_the_project_in_a_sub_folder(folder, runner):
    Folder(folder.path / "clinic").copy_example("healthy").remove(".magi-lint.yaml")
    install(folder, runner).commit().git("worktree", "add", "-q", "../linked")
    for tree in (folder, Folder(folder.path.parent / "linked")):
        assert refused_for(commit(tree.write(f"clinic/{NEW_LOG}", UNLOGGED).stage()), "metrics/probe-unlogged")
        assert commit(tree.append(f"clinic/{METRICS}", metrics_line()), "-a").status == 0
        assert refused_for(commit(tree.remove(f"clinic/{LOG}"), "-a"), "log/deleted")


def test_conflicting_plans_committed_with_no_verify(hooked):
    assert hooked.run("git", "hook", "run", "pre-commit").status == 0
    for number in "34":
        hooked.write(f"{PHASE}/01-0{number}-PLAN.md", plan("", "src/sms.py")).commit()
    assert refused_for(hooked.run("git", "hook", "run", "pre-commit"), "plan/write-conflict")


def test_an_ignored_metrics_file_counts(hooked):
    assert refused_for(commit(hooked.ignore_metrics().write(NEW_LOG, UNLOGGED).stage()), "metrics/probe-unlogged")
    assert commit(hooked.append(METRICS, metrics_line())).status == 0


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_all_files_and_from_ref(healthy, framework):
    install(healthy, framework).commit().remove(LOG).commit()
    assert refused_for(healthy.run(framework, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD"), "log/deleted")
    assert refused_for(healthy.run(framework, "run", "--all-files"), "metrics/orphan-line")
    assert healthy.configure(f"deleted-logs: {{{LOG}: private}}").run(framework, "run", "--all-files").status == 0


def test_a_nested_prek_project(folder):
    Folder(folder.path / "clinic").copy_example("faulty").remove(".magi-lint.yaml").write(
        ".pre-commit-config.yaml", CONFIG
    )
    install(folder, "prek").write(".pre-commit-config.yaml", "repos: []\n")
    assert refused_for(commit(folder.stage()), "verdict/wrong-branch")


def test_the_plain_hook_fails_without_the_tool(healthy):
    ran = install(healthy, "plain").stage().run("git", "commit", "-m", "x", MAGI_LINT="no-such-program")
    assert (ran.status, "were not checked" in ran.err) == (1, True)


def test_the_shipped_hook_is_the_one_that_init_writes():
    assert (CHECKOUT / "hooks/pre-commit").read_bytes() == plain_hook("")


def test_a_clone_with_autocrlf_keeps_scripts_and_examples(folder, tmp_path):
    shutil.copytree(CHECKOUT / "hooks", folder.path / "hooks")
    shutil.copy(CHECKOUT / ".gitattributes", folder.copy_example("healthy").path)
    folder.init().commit().git("clone", "-q", "--config", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone")
    assert clone.contents() == folder.contents()
    assert clone.run("hooks/pre-commit").status == 0

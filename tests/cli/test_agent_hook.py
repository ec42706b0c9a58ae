import json

import pytest

from magi_lint.commands.adoption.snippets import with_agent_hooks
from tests.support import CHECKOUT, CONFIRMED, CRITICAL, LOG, METRICS, NEW_LOG, SYNTHESIS, TABLE, log, metrics_line


def hook(folder, name, **event):
    return folder.run(
        str(CHECKOUT / "hooks/claude-code"),
        feed=json.dumps({"hook_event_name": name, "cwd": str(folder.path), **event}),
    )


def edit(folder, path, text):
    return hook(folder.write(path, text), "PostToolUse", tool_input={"file_path": str(folder.path / path)})


@pytest.mark.parametrize("text", ["# MAGI\n", "Mode: AoT\n", log(), log(CRITICAL)], ids=range(4))
def test_what_is_still_to_come_waits_for_stop(repo, text):
    assert edit(repo, NEW_LOG, text) == (0, "", "")
    assert hook(repo, "Stop").status == 2
    assert hook(repo, "Stop", stop_hook_active=True) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "rule"),
    [(log(table=TABLE.replace("policy", "")), "atoms/empty-state"), (log(CONFIRMED), "metrics/probe-unlogged")],
    ids=range(2),
)
def test_what_is_already_wrong_is_told_at_once(repo, text, rule):
    ran = edit(repo, NEW_LOG, text)
    assert (ran.status, ran.out, ran.err.count("error["), rule in ran.err) == (2, "", 1, True)


@pytest.mark.parametrize("path", ["main.py", "notes/template.md"])
def test_any_other_file(repo, path):
    assert edit(repo, path, log(CONFIRMED)) == (0, "", "")


def test_stop_leaves_old_faults_alone_and_sees_a_deletion(repo):
    repo.write(METRICS, "").commit().write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).append(METRICS, metrics_line())
    assert hook(repo, "Stop") == (0, "", "")
    assert "log/deleted" in hook(repo.remove(LOG), "Stop").err


def test_trouble_of_its_own_does_not_block_the_agent(repo):
    assert repo.run("magi-lint", "agent-hook", feed="nonsense").status == 1
    assert hook(repo.configure("nonsense: 1"), "Stop").status == 1


def test_the_snippet_is_what_init_adds():
    assert (CHECKOUT / "hooks/claude-settings.json").read_bytes() == with_agent_hooks(b"")


def test_stop_sees_a_project_in_a_sub_folder(repo):
    ran = hook(repo.write("pkg/.magi-lint.yaml", "").write(f"pkg/{NEW_LOG}", log()), "Stop")
    assert ran.status == 2
    assert f"pkg/{NEW_LOG}" in ran.err

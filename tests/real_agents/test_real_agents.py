"""Claude Code, Codex and Gemini CLI themselves, set up by `init --agent`, against a scripted model.

Each gets an empty home and environment, with telemetry and updates off. `tests/offline` leaves them no address
but loopback.
"""

import json
import os
import shutil
import socket
import subprocess
import time

import pytest

from magi_lint.commands.init.agents import AGENTS
from tests.real_agents.scripted_model import SUBTASK, TASK, Call, ScriptedModel
from tests.support import CHECKOUT, NEW_LOG, SYNTHESIS, TABLE, Folder, Ran, log

pytestmark = pytest.mark.real_agents

CODE = "src/queue.py"
DECISION = "---\nstatus: accepted\ngoverns: [src/**]\n---\n# 2. Queue the reminders\n\n## Decision\n\nUse one queue.\n"
CHECKS = "enforce:\n  - {forbid-import: redis, instead: Use the job queue.}\n"
MISNUMBERED = "docs/adr/0003-desks.md", "# 7. Desks\n\nStatus: proposed\n"
VERDICT = "The table matches the code."


class Agent:
    def __init__(self, repo, home):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "start pytest through tests/offline"
        self.repo, self.home = repo, home
        #: Commands that are run first, with the agent's settings in place.
        self.preparation = []
        assert repo.cli("init", "--agent", self.name).status == 0
        repo.write("docs/adr/0002-queue.md", DECISION).write(CODE, "pass\n").commit()

    def run(self, main, subagent=()):
        """Leaves what the user saw in `ran`, and gives each conversation that the main agent sent."""
        with ScriptedModel(main, subagent) as self.model:
            command, variables = self.set_up(self.model.url)
            kept = {name: os.environ[name] for name in ("PATH", "LANG", "GIT_CONFIG_GLOBAL", "MAGI_LINT_CACHE_DIR")}
            for words in (*self.preparation, command):
                done = subprocess.run(
                    words,
                    cwd=self.repo.path,
                    env=kept | variables | {"HOME": str(self.home.path)},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    timeout=200,
                )
                self.ran = Ran(done.returncode, done.stdout, done.stderr)
                assert self.ran.status == 0, self.ran.text
        return self.model.requests["main"]

    def answer(self, text):
        """A subagent's last step."""
        return text


class Claude(Agent):
    name = "claude"

    def set_up(self, url):
        off = dict.fromkeys(
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"), "1"
        )
        command = [
            "claude",
            "--permission-mode",
            "acceptEdits",
            "--output-format",
            "stream-json",
            "--verbose",
            "-p",
            TASK,
        ]
        return command, off | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", "TMPDIR": str(self.home.path)}

    def read(self, path):
        return Call("Read", {"file_path": str(self.repo.path / path)})

    def write(self, path, text):
        return Call("Write", {"file_path": str(self.repo.path / path), "content": text})

    def delegate(self, *, background=False):
        task = {"description": "probe", "prompt": SUBTASK, "subagent_type": "general-purpose"}
        return [Call("Agent", task | {"run_in_background": background})]


class Codex(Agent):
    name = "codex"

    def set_up(self, url):
        plugins = json.dumps(bool(self.preparation))
        self.home.write(
            ".codex/config.toml",
            f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            model_providers.scripted = {{name = "scripted", base_url = "{url}/v1", wire_api = "responses"}}
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features = {{plugins = {plugins}, apps = false, daemon_auto_start = false, daemon_updates = false}}
            projects.{json.dumps(str(self.repo.path))}.trust_level = "trusted"
            """,
        )
        # The flag stands for the user's approval of the hook that `init` wrote.
        return ["codex", "exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", TASK], {}

    def _patch(self, *lines):
        return Call("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))

    def read(self, path):
        """It reads through its shell, which fires no hook, so its first edit stands in."""
        return self._patch(f"*** Update File: {path}", "@@", "+# seen")

    def write(self, path, text):
        return self._patch(f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines()))

    def delegate(self):
        def wait():
            started = json.loads(json.loads(self.model.requests["main"][-1])[-1]["output"])
            return Call("wait_agent", {"targets": [started["agent_id"]], "timeout_ms": 120_000}, "multi_agent_v1")

        return [Call("spawn_agent", {"message": SUBTASK}, "multi_agent_v1"), wait]


class Gemini(Agent):
    name = "gemini"

    def set_up(self, url):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        self.home.write(".gemini/settings.json", json.dumps(settings))
        variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["gemini", "--model", "gemini-2.5-pro", "--approval-mode", "auto_edit", "-p", TASK], variables

    def read(self, path):
        return Call("read_file", {"file_path": path})

    def write(self, path, text):
        return Call("write_file", {"file_path": path, "content": text})

    def delegate(self):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})]

    def answer(self, text):
        return Call("complete_task", {"result": {"response": text}})


@pytest.fixture(params=[Claude, Codex, Gemini])
def agent(request, repo, tmp_path):
    return request.param(repo, Folder(tmp_path / "home"))


def only(*agents):
    return pytest.mark.parametrize("agent", agents, indirect=True)


def test_it_is_told_at_the_start_before_an_edit_and_after_a_fault(agent):
    start, after_reading, after_writing, *_ = agent.run([agent.read(CODE), agent.write(*MISNUMBERED)])
    assert ("magi-lint probe record" in start, "Use one queue." in start) == (True, False)
    assert ("Use one queue." in after_reading, "adr/number-mismatch" in after_reading) == (True, False)
    assert ("adr/number-mismatch" in after_writing, agent.repo.read(MISNUMBERED[0])) == (True, MISNUMBERED[1])


def test_it_is_told_of_a_check_before_an_edit_and_of_a_violation_after_it(agent):
    agent.repo.write("docs/adr/0002-queue.enforce.yaml", CHECKS).commit()
    _, after_reading, after_writing, *_ = agent.run([agent.read(CODE), agent.write("src/cache.py", "import redis\n")])
    assert ("redis" in after_reading, "enforce/violated" in after_reading) == (True, False)
    assert ("enforce/violated" in after_writing, "Use the job queue." in after_writing) == (True, True)


def test_it_is_sent_back_once_though_it_uses_a_tool_in_between(agent):
    stubborn = [agent.write(NEW_LOG, log(SYNTHESIS)), *["Finished.", agent.read(CODE)] * 5]
    conversations = agent.run(stubborn)
    assert ["probe/missing" in text for text in conversations] == [False, False, True, True]
    assert "failed" not in agent.ran.err.lower()


def test_it_is_sent_back_for_waiving_its_error(agent):
    waiver = MISNUMBERED[1] + "\n<!-- magi-lint: ignore-file adr/number-mismatch -- later -->\n"
    conversations = agent.run([agent.write(*MISNUMBERED), "Finished.", agent.write(MISNUMBERED[0], waiver)])
    assert ["loosens the checks" in text for text in conversations] == [False] * 4 + [True]


def test_a_subagents_verdict_reaches_its_parent_past_a_faulty_draft(agent):
    agent.repo.write(NEW_LOG, log(table=TABLE.replace("policy", "")))
    conversations = agent.run(agent.delegate(), [agent.read(CODE), agent.answer(VERDICT)])
    _, last = agent.model.requests["subagent"]
    assert ("Use one queue." in last, "atoms/empty-state" in last, VERDICT in conversations[-1]) == (True, False, True)


@only(Claude, Codex)
def test_a_subagent_is_sent_back_for_its_own_draft(agent):
    agent.run(agent.delegate(), [agent.write(NEW_LOG, log(SYNTHESIS))])
    assert ["probe/missing" in text for text in agent.model.requests["subagent"]] == [False, False, True]


@only(Claude)
def test_an_agent_that_waits_for_gabriel_is_not_told_to_opt_out(agent):
    def slow_verdict():
        while len(agent.model.requests["main"]) < 2:
            time.sleep(0.1)
        time.sleep(3)
        return VERDICT

    agent.repo.write(NEW_LOG, log(SYNTHESIS))
    conversations = agent.run([*agent.delegate(background=True), "Waiting."], [slow_verdict])
    told = [(VERDICT in text, "probe/missing" in text) for text in conversations]
    assert told == [(False, False), (False, False), (True, False), (True, True)]


@only(Claude, Codex)
def test_the_plugin_brings_the_hooks_and_the_skill(agent, tmp_path):
    for name in (".claude-plugin", "plugin"):
        shutil.copytree(CHECKOUT / name, tmp_path / "marketplace" / name)
    agent.repo.remove(AGENTS[agent.name].path).commit()
    agent.preparation = [
        [agent.name, "plugin", "marketplace", "add", str(tmp_path / "marketplace")],
        [agent.name, "plugin", "install" if agent.name == "claude" else "add", "magi-lint@magi-lint"],
    ]
    start, _, after_the_stop = agent.run([agent.write(NEW_LOG, log(SYNTHESIS))])
    assert all(text in start for text in ("magi-lint:decision-records", "keeps decision records, in"))
    assert "probe/missing" in after_the_stop


def test_a_broken_config_is_told_and_blocks_nothing(agent):
    agent.repo.configure("nonsense: 1\n")
    (conversation,) = agent.run([])
    assert "the records were not checked" in (conversation if agent.name == "codex" else agent.ran.text)


@only(Codex)
def test_a_long_japanese_answer_is_not_cut(agent):
    rows = "".join(f"| A{number} | 駐車場の場所 | 調査 | |\n" for number in range(2, 40))
    agent.repo.configure("lang: ja\n").commit()
    conversation = json.loads(agent.run([agent.write(NEW_LOG, log(table=TABLE + rows))])[1])
    (told,) = (str(item) for item in conversation if "atoms/empty-state" in str(item))
    assert (told.count("atoms/empty-state") > 3, "truncated" in told) == (True, False)

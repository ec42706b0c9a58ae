import json
import re
import shlex

import pytest
import yaml

from magi_lint.commands.init.agents import AGENTS
from tests.support import ADR, CHECKOUT, NEW_LOG, gabriel, log

(LISTED,) = json.loads((CHECKOUT / ".claude-plugin/marketplace.json").read_bytes())["plugins"]
PLUGIN = CHECKOUT / LISTED["source"]
(SKILL,) = PLUGIN.glob("skills/*/SKILL.md")
TEXT = SKILL.read_text(encoding="utf-8")
COMMANDS = [line for block in re.findall(r"(?s)```sh\n(.*?)```", TEXT) for line in block.splitlines()]


def test_the_manifests_agree():
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_bytes())["name"] == LISTED["name"]
    front = yaml.safe_load(TEXT.split("---\n")[1])
    assert (front["name"], list(front)) == (SKILL.parent.name, ["name", "description"])


@pytest.mark.parametrize("path", [PLUGIN / "hooks/hooks.json", CHECKOUT / "hooks/claude-settings.json"])
def test_the_shipped_hooks_are_what_init_adds(path):
    assert json.loads(path.read_bytes()) == json.loads(AGENTS["claude"].with_hooks(b""))


def test_the_check_that_the_skill_shows_stops_an_import(repo):
    (block,) = re.findall(r"(?s)```yaml\n.*?```", TEXT)
    repo.append(ADR, f"\n## Confirmation\n\n{block}\n").write("src/a.py", "import redis\n")
    assert repo.commit().rules() == ["enforce/violated"]


def test_the_skill_shows_its_commands_only_where_they_are_run():
    assert len(COMMANDS) == TEXT.count("magi-lint ")
    assert {"why", "list", "search", "new", "suggest", "probe"} <= {command.split()[1] for command in COMMANDS}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_that_the_skill_shows(repo, command):
    program, *arguments = shlex.split(command)
    repo.write("src/bookings.py", "# ADR-0001\n").write("gabriel.json", gabriel()).commit()
    if NEW_LOG in arguments:
        repo.write(NEW_LOG, log())
    ran = repo.cli(*arguments)
    assert (program, ran.status, bool(ran.out)) == ("magi-lint", 0, True), ran.text
    if arguments[0] == "new":
        assert "[fill in:" in repo.read(ran.out.splitlines()[0])

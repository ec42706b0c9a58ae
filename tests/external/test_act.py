"""action.yml and the workflows that `init` writes, run by act with no container and no network.

act copies the repository in place of actions/checkout. A local action stands in for actions/setup-python.
"""

import json
import re
import shutil
import socket
import sys

import pytest

from tests.end_to_end.conftest import source  # noqa: F401  (a fixture)
from tests.support import CHECKOUT, LOG, Folder

pytestmark = pytest.mark.act

(SETUP_PYTHON,) = re.findall(r"actions/setup-python@\w+", (CHECKOUT / "action.yml").read_text(encoding="utf-8"))
STAND_IN = f"""
inputs:
  python-version: {{description: unused}}
  update-environment: {{description: whether it goes on PATH, default: "true"}}
outputs:
  python-path: {{description: the interpreter, value: "${{{{ steps.make.outputs.path }}}}"}}
runs:
  using: composite
  steps:
    - id: make
      shell: bash
      run: |
        if [ "${{{{ inputs.update-environment }}}}" = true ]; then
          "{sys.executable}" -I -m venv "$RUNNER_TEMP/python"
          echo "$RUNNER_TEMP/python/bin" >> "$GITHUB_PATH"
        fi
        echo "path={sys.executable}" >> "$GITHUB_OUTPUT"
"""
HIJACK = 'print("the linted repository\'s own module ran")\nraise SystemExit(1)\n'
ACTION = "example/magi-lint@" + "a" * 40


@pytest.fixture
def act(repo, source, tmp_path):  # noqa: F811
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "start pytest through tests/offline"
    home = Folder(tmp_path / "home").write("setup-python/action.yml", STAND_IN)

    def run(event, payload):
        home.write("event.json", json.dumps(payload | {"repository": {"default_branch": "main"}}))
        return repo.run(
            *("env", "-i", f"HOME={home.path}", f"PATH={_path_without_magi_lint(home)}", "ACT_DISABLE_VERSION_CHECK=1"),
            *("act", event, "--eventpath", str(home.path / "event.json"), "--platform", "ubuntu-latest=-self-hosted"),
            *("--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-"),
            *("--local-repository", f"{SETUP_PYTHON}={home.path / 'setup-python'}"),
            *("--local-repository", f"{ACTION}={source.path}"),
            *("--var", f"MAGI_LINT_SOURCE=git+file://localhost{source.path}@main"),
            *("--env", "PIP_NO_INDEX=1", "--env", f"PIP_FIND_LINKS={CHECKOUT / '.tools/wheels'}"),
            *("--env", "PIP_COMPILE=0"),
        )

    return run


def _path_without_magi_lint(home):
    """So that the workflow must install its own."""
    (home.path / "bin").mkdir(exist_ok=True)
    (home.path / "bin/act").unlink(missing_ok=True)
    (home.path / "bin/act").symlink_to(shutil.which("act"))
    return f"{home.path / 'bin'}:/usr/bin:/bin"


@pytest.fixture(params=["action", "pip"])
def adopted(request, repo):
    """With modules at its top that `python -m venv` and `python -m pip` would import."""
    name, _, revision = ACTION.partition("@")
    origin = ("--repo", f"https://github.com/{name}", "--rev", revision) if request.param == "action" else ()
    assert repo.cli("init", "--workflow", *origin).status == 0
    repo.write("logging.py", HIJACK).write("pip.py", HIJACK).commit()
    repo.git("remote", "add", "origin", str(repo.path))
    repo.git("fetch", "-q", "origin")
    return repo


def test_a_push_that_deletes_a_log_fails(adopted, act):
    before = adopted.git("rev-parse", "HEAD")
    adopted.remove(LOG).commit().commit()
    ran = act("push", {"ref": "refs/heads/main", "before": before})
    assert (ran.status, "[log/deleted]" in ran.text, "own module ran" in ran.text) == (1, True, False), ran.text


def test_a_pull_requests_summary_shows_that_it_loosens_the_checks(adopted, act):
    adopted.git("switch", "-qc", "topic")
    adopted.configure('rules: {verdict: "off"}\n').commit().commit()
    ran = act("pull_request", {"pull_request": {"base": {"ref": "main"}, "head": {"ref": "topic"}}})
    summary = ran.text.partition("## magi-lint")[2]
    assert (ran.status, "lowers verdict to off" in summary) == (0, True), ran.text

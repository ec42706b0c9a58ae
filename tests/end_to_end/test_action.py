import json
import sys

import yaml

from tests.support import CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, log


def test_the_action_on_a_pull_request(source, repo, tmp_path):
    repo.git("switch", "-qc", "topic")
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).remove(LOG).remove(METRICS).write(
        "desk.py", "# See ADR-0001.\n"
    ).commit().commit().git("switch", "-q", "main")
    repo.commit().git("clone", "-q", "--depth=1", "--branch=topic", repo.path.as_uri(), str(tmp_path / "workspace"))
    workspace = Folder(tmp_path / "workspace")
    install, lint = (step for step in yaml.safe_load(source.read("action.yml"))["runs"]["steps"] if "run" in step)
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(source.path),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }

    def step(script, **variables):
        assert "${{" not in script["run"]
        return workspace.run(
            "bash", "-eo", "pipefail", "-c", script["run"], **dict.fromkeys(script["env"], "") | runner | variables
        )

    assert step(install, PYTHON=sys.executable).status == 0
    ran = step(
        lint,
        GITHUB_BASE_REF="main",
        INPUT_ARGS="--metrics-optional --ignore 'log/file-name, adr'",
        INPUT_SARIF_FILE="a b.sarif",
    )
    assert ran.status == 1, ran.text
    assert ran.out.startswith("::warning title=magi-lint::1 probe was not checked")
    assert f"::error file={LOG},line=1" in ran.out
    assert [result["ruleId"] for result in json.loads(workspace.read("a b.sarif"))["runs"][0]["results"]] == [
        "metrics/rewritten",
        "log/deleted",
    ]
    findings, decisions = (tmp_path / "summary").read_text(encoding="utf-8").split("### Decisions that bear")
    assert ("log/deleted" in findings, "desk" in decisions, "0001-keep-bookings" in decisions) == (True, True, True)
    assert step(lint, INPUT_ARGS="--metrics-optional").status == 0
    assert step(lint, INPUT_BASE="no-such-branch").status == 2
    assert (
        step(lint, INPUT_ARGS="$(touch made)", INPUT_ROOT="`touch made`").status,
        "made" in workspace.contents(),
    ) == (2, False)

"""The scripts of the Action and of the GitLab recipe. tests/external/test_act.py also runs the Action's install."""

import json
import re

import pytest
import yaml

from tests.support import CHECKOUT, CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, log


def test_the_action_on_a_pull_request(repo, tmp_path):
    repo.git("switch", "-qc", "topic")
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).remove(LOG).remove(METRICS).write(".gitignore", METRICS)
    repo.write("desk.py", "# See ADR-0001.\n").commit().commit().git("switch", "-q", "main")
    repo.commit().git("clone", "-q", "--depth=1", "--branch=topic", repo.path.as_uri(), str(tmp_path / "workspace"))
    workspace = Folder(tmp_path / "workspace")
    lint = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["runs"]["steps"][-1]
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(CHECKOUT),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "MAGI_LINT": "magi-lint",
    }

    def step(script, **variables):
        assert "${{" not in script["run"]
        return workspace.run(
            "bash", "-eo", "pipefail", "-c", script["run"], **dict.fromkeys(script["env"], "") | runner | variables
        )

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


@pytest.mark.parametrize(
    ("variables", "status"),
    [
        ({"CI_MERGE_REQUEST_DIFF_BASE_SHA": "{base}", "CI_COMMIT_BEFORE_SHA": "0" * 40}, 1),
        ({"CI_COMMIT_BEFORE_SHA": "{base}"}, 1),
        ({"CI_COMMIT_BEFORE_SHA": "0" * 40}, 0),
    ],
    ids=["merge request", "push", "schedule"],
)
def test_the_gitlab_recipe_judges_the_change(repo, variables, status):
    (recipe,) = re.findall(r"(?s)```yaml\n(magi-lint:.*?)```", (CHECKOUT / "docs/ci.md").read_text(encoding="utf-8"))
    job, base = yaml.safe_load(recipe)["magi-lint"], repo.git("rev-parse", "HEAD")
    assert {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'} in job["rules"]
    repo.remove(LOG).write(METRICS, "").commit().commit()
    given = {name: value.format(base=base) for name, value in variables.items()}
    ran = repo.run("sh", "-ec", "\n".join(job["script"]), CI="true", **given)
    rules = [item["check_name"] for item in json.loads(repo.read("quality.json"))]
    assert (ran.status, "log/deleted" in rules, "Not checked" in ran.err) == (status, bool(status), not status), (
        ran.text
    )

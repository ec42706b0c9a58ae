"""GSD's own scheduler is the oracle: we agree with it, or we report the very thing that it drops.

MAGI_LINT_GSD_PROJECTS sets the number of seeded projects.
"""

import json
import os
import re
import subprocess
from collections import Counter
from itertools import combinations

import pytest

from tests.external.gsd_projects import planning
from tests.support import CHECKOUT, Folder

pytestmark = [pytest.mark.external, pytest.mark.timeout(3600)]

GSD = CHECKOUT / ".tools/node_modules/@opengsd/gsd-core"
PROJECTS = int(os.environ.get("MAGI_LINT_GSD_PROJECTS", "120"))
DROPPED = re.compile(r'Plan (.*): depends_on token "(.*)" does not resolve')
ON_AN_ENTRY = ("plan/ignored-dependency", "plan/unknown-dependency")


def node(*arguments, cwd, feed=""):
    """With a home of its own, so that no setting of the user's counts."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(cwd)}
    with (cwd / "answer").open("w+b") as answer:  # a pipe would refuse Node's synchronous writes when full
        done = subprocess.run(
            ["node", *arguments], cwd=cwd, env=environment, input=feed.encode(), stdout=answer, stderr=subprocess.PIPE
        )
        assert done.returncode == 0, done.stderr.decode()
        answer.seek(0)
        return answer.read().decode()


def ask_gsd(projects):
    """For each, whether plans run in parallel, and the index; None where GSD refuses the phase."""
    asked = json.dumps([[str(folder.path), made.phase, made.workstream] for folder, made in projects])
    out = node(CHECKOUT / "tests/external/gsd_index.cjs", GSD, cwd=projects[0][0].path.parent, feed=asked)
    return [json.loads(answer) for answer in out.split("\0")[:-1]]


def build(tmp_path, seeds):
    projects = [(Folder(tmp_path / f"seed-{seed}"), planning(seed)) for seed in seeds]
    for folder, made in projects:
        for path, text in made.files.items():
            folder.write(path, text)
    return projects


def dropped_by(index):
    return Counter(found.groups() for warning in index.get("warnings", ()) if (found := DROPPED.match(warning)))


class Ours:
    def __init__(self, folder, made):
        self.findings = folder.check(history=True)
        records = folder.cli("inspect", "--format", "json").json["records"]
        self.plans = {
            plan["id"]: plan for plan in records if plan["path"].startswith(made.folder + "/") and plan["scheduled"]
        }

    def on(self, plan, *rules):
        return [found for found in self.findings if found.rule in rules and found.path == self.plans[plan]["path"]]

    def has(self, *rules):
        return any(finding.rule in rules for finding in self.findings)

    def calls_empty(self, plan):
        messages = (finding.message for finding in self.on(plan, "plan/invalid-front-matter"))
        return any("as empty" in message or "no front matter" in message for message in messages)


def compare(made, ours, parallel, index, seen):
    if index is None:
        seen["refused"] += 1
        assert ours.has("plan/cycle", "plan/duplicate-id")
        return
    theirs = {plan["id"]: plan for plan in index["plans"]}
    assert {name: plan["gsd_wave"] for name, plan in ours.plans.items()} == {
        name: plan["wave"] for name, plan in theirs.items()
    }
    assert sorted(name for name, plan in ours.plans.items() if not plan["finished"]) == sorted(index["incomplete"])

    for name, plan in theirs.items():
        if "src/" not in made.files[ours.plans[name]["path"]]:
            continue  # a summary under a name that GSD takes for a plan's; every other plan lists a file
        assert ours.calls_empty(name) == (not plan["files_modified"]), name
        seen["plans"] += 1
        seen["read as empty"] += not plan["files_modified"]

    for name, token in dropped_by(index):
        if token not in ("none", "[]"):
            seen["dropped edges"] += 1
            assert any(finding.subject in token for finding in ours.on(name, *ON_AN_ENTRY)), (name, token)
    for name, plan in theirs.items():
        resolved = set(plan["depends_on"]) - {token for other, token in dropped_by(index) if other == name}
        if "depends-on" not in made.files[ours.plans[name]["path"]] and not any(
            other == name for other, _ in dropped_by(index)
        ):
            assert not resolved or not ours.on(name, *ON_AN_ENTRY), name

    run = {plan["path"] for plan in ours.plans.values()}
    for path, text in made.files.items():
        if path.startswith(made.folder) and "<objective>" in text and "uperseded" not in text and path not in run:
            seen["not run"] += 1
            assert ("plan/not-scheduled", path) in [(finding.rule, finding.path) for finding in ours.findings]

    if not ours.has(*ON_AN_ENTRY) and not any(map(ours.calls_empty, theirs)):
        seen["agreed outright"] += 1
        assert all(plan["computed_wave"] == theirs[name]["wave"] for name, plan in ours.plans.items())
        waiting = [theirs[name] for name in index["incomplete"]]
        clash = any(
            one["wave"] == other["wave"] and set(one["files_modified"]) & set(other["files_modified"])
            for one, other in combinations(waiting, 2)
        )
        seen["conflicts"] += clash and parallel
        assert ours.has("plan/write-conflict") == (clash and parallel)


def test_we_agree_with_gsd_or_report_what_it_drops(tmp_path):
    projects, seen = build(tmp_path, range(PROJECTS)), Counter()
    for (folder, made), (parallel, index) in zip(projects, ask_gsd(projects), strict=True):
        try:
            compare(made, Ours(folder, made), parallel, index, seen)
        except AssertionError as error:
            error.add_note(f"in {folder.path}")
            raise
    print(dict(seen))
    kinds = ("refused", "read as empty", "dropped edges", "not run", "agreed outright", "conflicts")
    assert [kind for kind in kinds if not seen[kind]] == []


def test_gsd_resolves_whatever_fix_writes(tmp_path):
    projects = build(tmp_path, range(PROJECTS, PROJECTS + PROJECTS // 2))
    before, mended = ask_gsd(projects), []
    for folder, made in projects:
        ours = Ours(folder, made)
        fixes = [fix for finding in ours.findings for fix in finding.fixes]
        folder.cli("check", "--all", "--fix")
        mended.append((ours, fixes))
    for (folder, made), (ours, fixes), (_, old), (_, new) in zip(
        projects, mended, before, ask_gsd(projects), strict=True
    ):
        if fixes and old is not None:
            assert new is not None, folder.path
            assert not dropped_by(new) - dropped_by(old), folder.path
            edges = [sum(len(plan["depends_on"]) for plan in index["plans"]) for index in (old, new)]
            assert edges[0] == edges[1], folder.path
            left = {(plan, token) for plan, token in dropped_by(new)}
            names = {plan["path"]: name for name, plan in ours.plans.items()}
            assert not left & {(names[fix.path], fix.text) for fix in fixes}, folder.path
            assert dropped_by(new).total() < dropped_by(old).total(), folder.path
            # Each entry still names the plan that was meant.
            after = Ours(folder, made).plans
            assert all(plan["depends_on"] == after[name]["depends_on"] for name, plan in ours.plans.items())
    print(sum(len(fixes) for _, fixes in mended), "fixes")
    assert any(fixes for _, fixes in mended)


def test_the_answers_are_those_of_the_command_in_the_version_that_the_docs_name(tmp_path):
    version = json.loads((GSD / "package.json").read_text())["version"].rpartition(".")[0]
    assert f"GSD {version}" in (CHECKOUT / "docs/plans.md").read_text(encoding="utf-8")
    projects = build(tmp_path, range(5))
    for (folder, made), (_, index) in zip(projects, ask_gsd(projects), strict=True):
        if index is not None:
            workstream = ["--ws", made.workstream] if made.workstream else []
            command = [GSD / "gsd-core/bin/gsd-tools.cjs", "phase-plan-index", made.phase, *workstream]
            assert json.loads(node(*command, cwd=folder.path)) == index

"""A project in a sub-folder is judged as the outer one is, be the folder on disk or not."""

import shutil

import pytest

from tests.support import LOG, NEW_LOG, SYNTHESIS, Folder, log


@pytest.fixture(params=["with a config", "with none"])
def clinic(repo, request):
    """On the branch `topic`, with one fault."""
    repo.git("switch", "-qc", "topic")
    inner = Folder(repo.path / "apps/clinic").copy_example("healthy").write(NEW_LOG, log(SYNTHESIS))
    return inner if request.param == "with a config" else inner.remove(".magi-lint.yaml")


def errors(ran):
    return [(it["path"], it["rule"]) for it in ran.json["findings"] if it["severity"] == "error"]


FAULT = [(f"apps/clinic/{NEW_LOG}", "probe/missing")]


def test_a_push_judges_a_project_that_only_the_pushed_branch_has(repo, clinic, monkeypatch):
    repo.commit().git("switch", "-q", "main")
    assert not clinic.path.exists()
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "topic")
    assert errors(repo.cli("--hook", "--format", "json")) == FAULT


def test_a_commit_judges_a_project_that_only_the_index_has(repo, clinic):
    repo.stage()
    shutil.rmtree(clinic.path)
    assert errors(repo.cli("--hook", "--staged", "--format", "json")) == FAULT


def test_a_commit_judges_a_project_outside_the_sparse_checkout(repo, clinic):
    repo.commit().git("sparse-checkout", "set", "docs")
    assert not clinic.path.exists()
    assert errors(repo.cli("--hook", "--format", "json")) == FAULT


def test_no_output_takes_the_place_of_a_record_outside_the_sparse_checkout(repo, clinic):
    repo.commit().git("sparse-checkout", "set", "docs")
    ran = repo.cli("--output", f"apps/clinic/{LOG}")
    assert (ran.status, "is a file that magi-lint reads" in ran.err) == (2, True)


def test_one_fault_in_two_projects_has_two_fingerprints(repo):
    for name in ("clinic", "shop"):
        Folder(repo.path / "apps" / name).copy_example("healthy").write(NEW_LOG, log(SYNTHESIS))
    repo.stage()
    findings = repo.cli("--hook", "--format", "json").json["findings"]
    assert len({it["fingerprint"] for it in findings if it["rule"] == "probe/missing"}) == 2

import dataclasses

import pytest

import magi_lint
from magi_lint.commands.projects import lint, open_project
from magi_lint.engine.options import Options
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.disk import working_tree
from tests.support import ADR, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, log


def test_a_project_is_frozen(healthy):
    with open_project(Options(str(healthy.path))) as project:
        assert project.companions[METRICS].records == [LOG]
        with pytest.raises(dataclasses.FrozenInstanceError):
            project.notices = ("changed",)
        for mapping in (project.records, project.readings, project.companions):
            with pytest.raises(TypeError):
                mapping["a.md"] = None


def test_a_project_opens_on_unsaved_text(repo):
    unsaved = {NEW_LOG: log(SYNTHESIS).encode(), ADR: repo.read(ADR).replace("# 1.", "# 2.").encode()}
    with open_project(Options(), Buffers(working_tree(str(repo.path)), unsaved)) as project:
        found = [(finding.path, finding.rule) for finding in lint(project).report.findings]
    assert found == [(ADR, "adr/number-mismatch"), (NEW_LOG, "probe/missing")]
    assert repo.rules() == []


def test_the_api_merges_nested_projects_as_the_hook_does(repo):
    Folder(repo.path / "clinic").copy_example("faulty")
    report = magi_lint.run(repo.commit().path, nested=True)
    hooked = repo.cli("--hook", "--format", "json").json
    assert [finding.path for finding in report.findings] == [finding["path"] for finding in hooked["findings"]]
    assert (report.summary.errors, report.summary.records["magi"]) == (3, 3)
    assert all(path.startswith("clinic/") for finding in report.findings for path in finding.involves)

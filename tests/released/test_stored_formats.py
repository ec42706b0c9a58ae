"""What users stored with release ceb380f. That build wrote or accepted each file here, so never edit one.

`project/` has its config, baseline and metrics lines, and `report.json` is its report before the baseline.
`baselined-samples.json` has a fault of each rule that can be baselined, with the baseline that was written for it.
`baselined-samples-3787662.json` has the same from that release, for the rules that it added.
"""

import json
import shutil
from pathlib import Path

import pytest

import magi_lint

HERE = Path(__file__).parent
SAMPLES = json.loads((HERE / "baselined-samples.json").read_text(encoding="utf-8"))
LATER_SAMPLES = json.loads((HERE / "baselined-samples-3787662.json").read_text(encoding="utf-8"))


@pytest.fixture
def stored(folder):
    shutil.copytree(HERE / "project", folder.path, dirs_exist_ok=True)
    return folder


def test_its_config_baseline_and_metrics_lines_open_whole(stored):
    report = magi_lint.run(stored.path)
    assert (report.findings, report.summary.baselined, report.summary.counts["metrics_lines"]) == ([], 5, 5)


def test_every_key_of_its_config_still_counts(stored):
    stored.configure((HERE / "every-key.yaml").read_bytes()).write("docs/choices/0001-a.md", "# A\n\nStatus: Settled\n")
    report = magi_lint.run(stored.path)
    assert (report.language, [finding.rule for finding in report.findings]) == ("ja", ["adr/missing-section"])


def test_the_json_report_keeps_its_keys_and_fingerprints(stored):
    old = json.loads((HERE / "report.json").read_text(encoding="utf-8"))
    new = stored.cli("--format", "json", "--no-baseline").json
    assert (new["version"], new["summary"].keys() >= old["summary"].keys()) == (1, True)
    for before, now in zip(old["findings"], new["findings"], strict=True):
        assert (now["fingerprint"], now.keys() >= before.keys()) == (before["fingerprint"], True)


@pytest.mark.parametrize("rule", SAMPLES)
def test_a_fault_keeps_its_subject(folder, rule):
    for path, text in SAMPLES[rule].items():
        folder.write(path, text)
    report = magi_lint.run(folder.path, select=[rule], metrics_optional=True, allow_empty=True)
    assert ([finding for finding in report.findings if finding.rule == rule], report.summary.baselined > 0) == (
        [],
        True,
    )


@pytest.mark.parametrize("rule", LATER_SAMPLES)
def test_a_baseline_of_the_later_release_still_lets_its_faults_off(folder, rule):
    for path, text in LATER_SAMPLES[rule].items():
        folder.write(path, text)
    folder.init()
    if rule == "ref/gone-path":
        folder.write("src/queue.py", "pass\n").commit().remove("src/queue.py")
    report = magi_lint.run(folder.commit().path, metrics_optional=True, allow_empty=True)
    now_called = {"atoms/unknown-columns": "atoms/state-columns"}.get(rule, rule)
    assert [it.subject for it in report.findings if it.rule == now_called] == []
    assert report.summary.baselined > 0


def test_the_names_and_fields_of_the_api():
    names = {"Finding", "InternalError", "NotChecked", "Related", "Report", "Summary", "UsageError", "check", "run"}
    assert names | {"Answer", "Decision", "Reasons", "why"} <= set(magi_lint.__all__)
    fields = {
        magi_lint.Finding: "rule severity path line column end_column message help related subject fingerprint source "
        "pending involves fixes",
        magi_lint.Related: "path line message source",
        magi_lint.NotChecked: "reason count message rules paths",
        magi_lint.Summary: "records counts errors warnings waived baselined before_since not_checked",
        magi_lint.Report: "root findings summary let_off notices language prefix",
    }
    assert [name for kind, released in fields.items() for name in released.split() if name not in kind._fields] == []

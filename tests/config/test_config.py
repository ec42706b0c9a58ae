import pytest

from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, log, metrics_line


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("version: 1\nexclud: [a]", ".magi-lint.yaml:2: `exclud` is no known key; did you mean `exclude`?"),
        (
            "rules:\n  probe/mising: off",
            ".magi-lint.yaml:2: there is no rule or family `probe/mising`. Did you mean `probe/missing`?",
        ),
        ("rules:\n  probe: loud", 'yaml:2: `rules.probe` is "loud", but must be one of error, warning, off'),
        ("since:\n  probe: 2026-02-30", "must be a date such as"),
        ("version: 2", "`version` is 2, but must be 1"),
        ("folders:\n  adrs: [x]", "did you mean `adr`?"),
        ("metrics:\n  path: ../outside.log", "yaml:2: `metrics.path` is '../outside.log', but must be a path inside"),
        ("metrics:\n\toptional: true", "yaml:2: it is indented with a tab"),
        ("lang: ja\nlang: en", "yaml:2: the key `lang` is given twice"),
        ("version:\xa01", "yaml:1: a key needs a plain colon and a plain space"),
        ("lang：ja", "yaml:1: a key needs a plain colon and a plain space"),
        ("- a", "must be an object"),
        ("inherit: [../rules]", "yaml:1: `inherit` is '../rules', but must be a path inside"),
        ("inherit: [./]", "yaml:1: `inherit` names the root"),
    ],
)
def test_a_bad_config_is_exit_2_with_its_line(healthy, text, said):
    ran = healthy.configure(text).cli("check")
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err


def test_pyproject_is_read_and_its_faults_have_lines(healthy):
    healthy.remove(".magi-lint.yaml").remove(METRICS)
    healthy.write(
        "pyproject.toml", "[tool.magi-lint]\nsince = {probe = 2026-01-01}\n[tool.magi-lint.metrics]\noptional = true\n"
    )
    assert healthy.rules() == []
    assert "pyproject.toml:5: `metrics.paht`" in healthy.append("pyproject.toml", "paht = 'x'\n").cli("check").err


def test_two_configs_are_refused(healthy):
    assert "keep one" in healthy.write("pyproject.toml", "[tool.magi-lint]\n").cli("check").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_config_as_windows_saves_it(healthy, encoding):
    healthy.remove(METRICS).configure("# 設定です\r\nmetrics:\r\n  optional: yes\r\n".encode(encoding))
    assert healthy.rules() == []


def test_a_rule_beats_its_family_and_off_is_a_word(folder):
    folder.write(NEW_LOG, log(mode="")).configure("rules:\n  log: off\n  log/mode-missing: warning\n  adr: error")
    assert [(f.rule, f.severity) for f in folder.check()] == [
        ("log/mode-missing", "warning"),
        ("probe/missing", "error"),
    ]


def test_folders_and_the_metrics_path(folder):
    path = "notes/2026-05-11-magi-parking.md"
    folder.write(path, log(CONFIRMED, SYNTHESIS)).write("probes.jsonl", metrics_line(path))
    folder.configure("folders: {magi: ./notes/}\nmetrics: {path: probes.jsonl}")
    assert folder.cli("check", "--format", "json").json["summary"]["metrics_lines"] == 1
    assert (folder.rules(), folder.facts(path)["probes"][0]["metrics_line"]) == ([], 1)


@pytest.mark.parametrize("glob", ["docs/artifacts/*parking*", "**/*-parking.md", NEW_LOG])
def test_exclude(healthy, glob):
    assert healthy.write(NEW_LOG, log()).configure(f"exclude: ['{glob}']").rules() == []


def test_vocabulary(healthy):
    healthy.replace(LOG, "書く状態", "帰結先").replace(ADR, "Accepted", "Blessed")
    assert healthy.rules() == ["adr/unknown-status", "atoms/state-columns"]
    assert healthy.configure("vocabulary:\n  write-columns: [帰結先]\n  accepted: [Blessed]").rules() == []
    assert healthy.facts(ADR)["status"] == "accepted"


def test_a_raised_timeout(healthy):
    assert healthy.replace(METRICS, "84000", "400000").rules() == ["metrics/wrong-action"]
    assert healthy.configure("metrics: {timeout-seconds: 600}").rules() == []

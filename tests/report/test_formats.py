import os
import re

import jsonschema
import pytest
from markdown_it import MarkdownIt

import magi_lint
from magi_lint.base import validation
from magi_lint.report.formats import FORMATS
from magi_lint.report.github import job_summary
from tests.support import ADR, LOG, METRICS, Folder

HOSTILE = "docs/adr/0002-a,b:判断 #1%\n::error::x.md"
PAYLOAD = "##[error]<img/src=x>|*a*[b](c){0}\x1b[31m%0A"
PROSE = "Enough ordinary words for a file with an escape in it to count as text.\n" * 3


@pytest.fixture
def faulty(folder):
    return folder.copy_example("faulty")


@pytest.fixture
def hostile(healthy):
    if os.name == "nt":
        pytest.skip("Windows allows no colon or line break in a name")
    return healthy.write(HOSTILE, f"# {{{PAYLOAD.replace('{0}', '')}}}\n\nStatus: Accepted\n\nDate: {{0}}\n\n{PROSE}")


def test_the_caret_lines_up_under_japanese(folder):
    folder.copy_example("healthy").replace("docs/artifacts/2026-03-02-magi-reminders.md", "A1 の結論", "A9 の結論")
    assert folder.cli("--select", "atoms/unknown-reference").out.splitlines()[:6] == [
        "warning[atoms/unknown-reference]: A2 reads the conclusion of A9, which this log does not have",
        "  --> docs/artifacts/2026-03-02-magi-reminders.md:15:15",
        "   |",
        "15 | | A2 | 送る時刻 | A9 の結論 | `config/reminders.toml` |",
        "   |                   ^^",
        "   = help: correct the id, or add the atom",
    ]


def test_concise(faulty):
    lines = faulty.cli("--format", "concise").out.splitlines()
    assert lines[2].endswith(
        "payment.md:24:3: error[verdict/wrong-branch]: a first critical refutation calls for a re-MAGI, "
        "but the log finalises"
    )
    assert [line.split()[0] for line in lines[3:]] == ["Checked", "Not", "Found"]


def test_json_keeps_its_schema(faulty):
    report = faulty.remove(METRICS).cli("--format", "json").json
    jsonschema.validate(report, validation.schema("report.schema.json"))
    assert (report["summary"]["records"], report["summary"]["probes"]) == (
        {"magi": 2, "adr": 0, "plan": 0, "debate": 0},
        2,
    )


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_lets_an_escape_or_a_command_through(hostile, format):
    out = hostile.init().commit().cli("--staged", "--format", format).out
    assert "adr/placeholder" in out
    assert "\x1b" not in out
    assert "##[" not in out
    assert [
        line for line in out.splitlines() if line.lstrip().startswith("::") and not line.startswith("::warning file=")
    ] == []


def test_annotations_escape_their_properties(hostile):
    first = hostile.cli("--format", "github", "--select", "adr/placeholder").out.splitlines()[0]
    assert first.startswith(
        "::warning file=docs/adr/0002-a%2Cb%3A判断 #1%25\\n%3A%3Aerror%3A%3Ax.md,line=1,endLine=1,col="
    )
    assert "%250A" in first


def test_the_job_summary_holds_text_and_no_markup(hostile, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    hostile.cli("--format", "github")
    page = MarkdownIt().enable("table").render((tmp_path / "summary").read_text(encoding="utf-8"))
    assert set(re.findall(r"<(\w+)", page)) == {"h2", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "code"}
    assert "&lt;img/src=x&gt;|" in page


def test_the_job_summary_stays_within_its_size(faulty):
    report = magi_lint.run(faulty.path, lang="ja")
    summary = job_summary(report._replace(findings=report.findings * 5000))
    assert 1_000_000 < len(summary) <= 1024 * 1024
    assert "ログ" in summary.decode().splitlines()[-2]


def test_an_allowed_absence_is_a_warning_annotation(faulty):
    out = faulty.remove(METRICS).cli("--format", "github", "--metrics-optional").out
    assert out.startswith("::warning title=magi-lint::2 probes were not checked")


def test_sarif(hostile):
    (run,) = hostile.cli("--format", "sarif").json["runs"]
    result, rules = run["results"][-1], run["tool"]["driver"]["rules"]
    place = result["locations"][0]["physicalLocation"]
    assert (rules[result["ruleIndex"]]["id"], run["columnKind"]) == (result["ruleId"], "unicodeCodePoints")
    assert (
        place["artifactLocation"]["uri"] == "docs/adr/0002-a%2Cb%3A%E5%88%A4%E6%96%AD%20%231%25%0A%3A%3Aerror%3A%3Ax.md"
    )
    assert place["region"] == {"startLine": 5, "startColumn": 7, "endLine": 5, "endColumn": 10}
    assert "{{0}}" in result["message"]["text"]
    assert list(result["partialFingerprints"]) == ["magiLint/v1"]
    assert all(
        0 < len(rule[part]["text"]) <= 1024
        for rule in rules
        for part in ("shortDescription", "fullDescription", "help")
    )


def test_a_clean_run_still_writes_its_file(healthy):
    ran = healthy.cli("--format", "sarif", "--output", "out/report.sarif")
    assert (ran.status, ran.out, "Checked 1 log" in ran.err) == (0, "", True)
    assert '"results": []' in healthy.read("out/report.sarif")


def test_gitlab_fingerprints_are_distinct_and_outlive_moved_lines(healthy):
    healthy.append(ADR, "\n[fill in: x]\n\n[fill in: x]\n")
    before = [item["fingerprint"] for item in healthy.cli("--format", "gitlab").json]
    after = healthy.replace(ADR, "## Context", "\n\n## Context").cli("--format", "gitlab").json
    assert len(set(before)) == 2
    assert [(item["fingerprint"], item["severity"]) for item in after] == [
        (fingerprint, "minor") for fingerprint in before
    ]


@pytest.mark.parametrize("format", ["github", "sarif", "gitlab"])
def test_hosts_get_paths_from_the_top_of_the_repository(folder, format):
    Folder(folder.init().path / "clinic").copy_example("faulty")
    assert "clinic/docs/artifacts/" in folder.cli("--root", "clinic", "--format", format).out


def test_a_project_in_a_sub_folder_is_located_from_the_top_of_the_repository(folder):
    inner = Folder(folder.init().path / "service").copy_example("faulty")
    results = inner.cli("--format", "sarif").json["runs"][0]["results"]
    for key in ("locations", "relatedLocations"):
        uris = [place["physicalLocation"]["artifactLocation"]["uri"] for result in results for place in result[key]]
        assert {uri.partition("/")[0] for uri in uris} == {"service"}
    assert {item["location"]["path"][:8] for item in inner.cli("--format", "gitlab").json} == {"service/"}
    assert "::error file=service/docs/" in inner.cli("--format", "github").out


def test_a_rule_with_errors_and_warnings_is_counted_once(repo):
    repo.append(LOG, "\n[fill in the date]\n").commit().append(LOG, "\n[fill in the place]\n")
    summary = repo.cli("--format", "json").json["summary"]
    assert (summary["errors"], summary["warnings"], summary["by_rule"]) == (1, 1, {"log/placeholder": 2})


def test_github_is_given_new_findings_first(repo):
    repo.write("docs/adr/0002-b.md", repo.read(ADR).replace("0001", "0002").replace("# 1", "# 2"))
    repo.append(ADR, "\n[a](old.md)\n").commit().append("docs/adr/0002-b.md", "\n[b](new.md)\n")
    out = repo.cli("--format", "github", "--select", "adr/broken-link").out
    assert out.index("new.md") < out.index("old.md")

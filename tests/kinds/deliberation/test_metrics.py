import json
import unicodedata

import pytest

from tests.support import CONFIRMED, CRITICAL, LOG, METRICS, NEW_LOG, SYNTHESIS, gabriel, log, metrics_line

FIRST = metrics_line(NEW_LOG, "refuted", "critical", "re-magi", resolved_action="re_magi")
SECOND = metrics_line()


@pytest.fixture
def probed(folder):
    return folder.write(NEW_LOG, log(CONFIRMED, SYNTHESIS))


@pytest.mark.parametrize(
    ("lines", "unlogged"), [(FIRST + SECOND, []), (SECOND + FIRST, []), (FIRST, [2]), (SECOND, [1]), ("", [1, 2])]
)
def test_the_finding_is_at_the_probe_that_lacks_its_line(folder, lines, unlogged):
    folder.write(NEW_LOG, log(CRITICAL, "## re-MAGI\n\nA1 is revised.\n", CONFIRMED)).write(METRICS, lines)
    found = folder.check(select=["metrics"])
    assert [finding.message for finding in found] == [f"probe {n} of 2 has no line in {METRICS}" for n in unlogged]


@pytest.mark.parametrize(
    "anchor",
    [f"./{NEW_LOG}#probe", NEW_LOG.replace("/", "\\"), f"/home/someone/clinic/{NEW_LOG}", f"C:\\clinic\\{NEW_LOG}"],
)
def test_forms_of_the_anchor(probed, anchor):
    assert probed.write(METRICS, metrics_line(anchor)).rules() == []


def test_a_decomposed_file_name(folder):
    name = "docs/artifacts/2026-05-11-magi-ガイド.md"
    folder.write(unicodedata.normalize("NFD", name), log(CONFIRMED, SYNTHESIS)).write(METRICS, metrics_line(name))
    assert folder.rules() == []


def test_a_near_miss_is_named(probed):
    unlogged = probed.write(METRICS, metrics_line(NEW_LOG.replace("parking", "praking"))).check()[-1]
    assert "magi-praking.md" in unlogged.message


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (metrics_line(timestamp="soon"), '`timestamp` is "soon", but must be an ISO 8601 time'),
        (metrics_line(session_id=7), "`session_id` is 7, but must be text"),
        (metrics_line(gate_decision="skip_opt_out"), "gabriel did not run"),
        (metrics_line(gabriel_output=None), "only a timeout or a format error allows"),
        (metrics_line(gabriel_output=json.loads(gabriel(reasoning="short"))), "at least 200 characters"),
        (metrics_line(retry_count=-1), "at least 0"),
        (metrics_line(severity="warning"), "demands info"),
    ],
)
def test_a_line_that_breaks_the_schema_still_covers_its_probe(probed, line, said):
    assert [(f.rule, f.line, said in f.message) for f in probed.write(METRICS, "\n" + line).check()] == [
        ("metrics/invalid-line", 2, True)
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (b'{"a": NaN}', "NaN is no JSON number"),
        (b'{"a": 1, "a": 2}', "given twice"),
        (b'{"a": "\xe3\x81', "cut short"),
        (b"[" * 5000, "too deep"),
        ('{"a": 1}'.encode("utf-16-le"), "another encoding"),
    ],
)
def test_one_damaged_line_spoils_no_other(probed, line, said):
    assert [(f.rule, said in f.message) for f in probed.write(METRICS, SECOND.encode() + line).check()] == [
        ("metrics/invalid-line", True)
    ]


def test_the_line_supplies_what_the_probe_omits(probed):
    probed.write(METRICS, metrics_line(recommends="abort", resolved_action="escalate_abort"))
    assert probed.rules() == ["verdict/wrong-branch"]


@pytest.mark.parametrize(("round", "wrong"), [(None, False), (1, False), (0, True)])
def test_with_no_round_either_critical_action_is_right(healthy, round, wrong):
    healthy.append(
        METRICS,
        metrics_line(
            ".magi-lint.yaml",
            "refuted",
            "critical",
            "re-magi",
            resolved_action="escalate_critical_max",
            retry_count=round,
        ),
    )
    assert healthy.rules() == ["metrics/wrong-action"] * wrong


def test_an_absent_file_is_one_error_that_counts_the_probes(repo):
    (finding,) = repo.ignore_metrics().remove(METRICS).write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).check()
    assert finding.message == f"{METRICS} is absent, so 2 probes went unchecked (git ignores that path)"
    ran = repo.cli("--metrics-optional")
    assert ran.status == 0
    assert "Not checked: 2 probes" in ran.out


def test_a_conflict_in_the_file_leaves_the_probes_unchecked(healthy):
    ran = healthy.append(METRICS, "<<<<<<< HEAD\n=======\n>>>>>>> topic\n").cli("--format", "json").json
    assert [(finding["rule"], finding["line"]) for finding in ran["findings"]] == [("file/unreadable", 2)]
    assert ran["summary"]["not_checked"][0]["reason"] == "metrics-unreadable"


def test_in_a_hook_an_ignored_file_answers_only_for_the_logs_touched(repo):
    repo.ignore_metrics().write(METRICS, metrics_line("docs/artifacts/2026-01-01-magi-other-branch.md"))
    assert repo.rules() == ["metrics/probe-unlogged"]
    ran = repo.cli("--staged")
    assert ran.status == 0
    assert "1 probe outside this change has no line" in ran.out
    assert repo.append(LOG, "\n追記。\n").stage().rules(staged=True) == ["metrics/probe-unlogged"]

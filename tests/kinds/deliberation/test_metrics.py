import json
import unicodedata

import pytest

from magi_lint.base import validation
from magi_lint.kinds.deliberation.metrics import SCHEMA
from magi_lint.kinds.deliberation.read import metrics as reader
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


@pytest.mark.parametrize(
    ("confidence", "differs"), [("0.805", False), ("0.795", False), ("0.806", True), ("0.79", True)]
)
def test_confidences_agree_within_rounding(folder, confidence, differs):
    folder.write(NEW_LOG, log(f"{CONFIRMED}- confidence: {confidence}\n", SYNTHESIS)).write(METRICS, SECOND)
    assert folder.rules() == ["metrics/mismatch"] * differs


@pytest.mark.parametrize(
    ("elapsed", "verdict", "action", "wrong"),
    [
        (360_000, "confirmed", "proceed_confirmed", False),
        (360_001, "confirmed", "proceed_confirmed", True),
        (360_000, "inconclusive", "handle_timeout", False),
        (359_999, "inconclusive", "handle_timeout", True),
    ],
)
def test_the_time_limit_to_the_millisecond(healthy, elapsed, verdict, action, wrong):
    healthy.append(METRICS, metrics_line(".magi-lint.yaml", verdict, resolved_action=action, elapsed_ms=elapsed))
    assert healthy.rules() == ["metrics/wrong-action"] * wrong


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc-jp"])
@pytest.mark.parametrize("damage", [b"", b'{"a": "\xe3\x81\n', '{"a": "案内"}\n'.encode("cp932")])
def test_a_japanese_anchor_outlives_a_damaged_neighbour(folder, encoding, damage):
    name = NEW_LOG.replace("parking", "ガイド")
    line = json.dumps(json.loads(metrics_line(name)), ensure_ascii=False).encode(encoding)
    folder.write(name, log(CONFIRMED, SYNTHESIS)).write(METRICS, damage + line + b"\n" + damage)
    assert folder.rules() == ["metrics/invalid-line"] * (2 * bool(damage))


def test_an_unchanged_file_is_not_decoded_again(healthy, monkeypatch):
    first = healthy.append(METRICS, "{broken\n").check()
    monkeypatch.setattr(reader, "decode", None)
    monkeypatch.setattr("magi_lint.engine.locating.decode", None)
    assert healthy.check() == first


def test_like_lines_are_validated_once(monkeypatch):
    calls = []
    reader._is_sound.cache_clear()
    monkeypatch.setattr(validation, "faults", lambda *given: calls.append(given) or ())
    for number in range(1, 10):
        varied = {"timestamp": f"2026-05-0{number}", "session_id": str(number), "elapsed_ms": number, "own": number}
        reader.parse_line(metrics_line(f"{number}.md", retry_count=77, **varied))
    assert len(calls) == 1


@pytest.mark.parametrize("value", [None, "", "x", "2026-05-11", -1, 0, 7, 1.5, True, [], {}], ids=repr)
def test_sharing_a_validation_changes_no_answer(value):
    for key in validation.schema(SCHEMA)["properties"]:
        entry = json.loads(SECOND) | {key: value}
        assert bool(reader.parse_line(json.dumps(entry))[1]) == bool(validation.faults(SCHEMA, entry)), key


@pytest.mark.parametrize(("pattern", "remedy"), [("*.log", f"`!{METRICS}`"), (".claude/", "`!/.claude/`")])
def test_the_advice_names_what_ignores_the_file(repo, pattern, remedy):
    (finding,) = repo.ignore_metrics().remove(METRICS).write(".gitignore", pattern + "\n").check()
    assert f"`{pattern}` at .gitignore:1" in finding.help
    assert remedy in finding.help


def test_an_anchor_outside_a_sparse_checkout_is_no_orphan(repo):
    repo.write("audits/june.md", "x").append(METRICS, metrics_line("audits/june.md")).commit()
    repo.git("sparse-checkout", "set", ".claude")
    assert repo.rules(select=["metrics"]) == []


@pytest.mark.parametrize(
    "line",
    [
        metrics_line(verdict="inconclusive", resolved_action="handle_timeout"),
        metrics_line(verdict="inconclusive", resolved_action="proceed_inconclusive", retry_count=1),
    ],
    ids=["failure", "round"],
)
def test_a_failure_or_a_round_tells_like_probes_apart(folder, line):
    probe = "## gabriel probe\n\n- verdict: inconclusive\n"
    mark = "- (timeout note)\n" * ("handle_timeout" in line)
    folder.write(NEW_LOG, log(probe, probe + mark)).write(METRICS, line)
    assert [probe["metrics_line"] for probe in folder.facts(NEW_LOG)["probes"]] == [None, 1]


def test_atoms_that_break_the_contract_are_not_compared_too(folder):
    folder.write(NEW_LOG, log("## gabriel probe\n\n- verdict: refuted / severity: info / affected_atoms: []\n"))
    folder.write(METRICS, metrics_line(verdict="refuted", resolved_action="record_only"))
    assert folder.errors() == ["probe/invalid-output"]


@pytest.mark.parametrize(
    ("sections", "lines", "found"),
    [
        (["gabriel は結論を支持した。\n"], SECOND, ["log/unclear"]),
        (["gabriel は結論を支持した。\n"], "", ["probe/missing"]),
        (["gabriel は省略した。\n"], SECOND, ["metrics/orphan-line", "probe/missing"]),
        (
            [CRITICAL, "## re-MAGI\n\nA1 is revised.\n", "## gabriel\n\nIt found nothing.\n"],
            FIRST + SECOND,
            ["log/unclear"],
        ),
        ([CONFIRMED, "We re-ran gabriel and it passed.\n"], SECOND, ["log/unclear"]),
        ([CONFIRMED, "gabriel found nothing.\n"], SECOND * 2, ["metrics/orphan-line"]),
    ],
    ids=range(6),
)
def test_a_line_bears_out_a_probe_that_cannot_be_read(folder, sections, lines, found):
    folder.write(NEW_LOG, log(*sections, SYNTHESIS)).write(METRICS, lines)
    assert folder.rules(ignore=["verdict/unstated-branch"]) == found

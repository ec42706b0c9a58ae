import json
import tempfile
import unicodedata

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from magi_lint.base import validation
from magi_lint.kinds.deliberation.metrics import SCHEMA
from magi_lint.kinds.deliberation.read import metrics as reader
from tests.support import CONFIRMED, CRITICAL, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, gabriel, log, metrics_line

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
        ('{"a": 1}'.encode("utf-16-le"), "not JSON"),
    ],
)
def test_one_damaged_line_spoils_no_other(probed, line, said):
    assert [(f.rule, said in f.message) for f in probed.write(METRICS, SECOND.encode() + line).check()] == [
        ("metrics/invalid-line", True)
    ]


@pytest.mark.parametrize("extra", ['"mode": "aot"', '"elapsed_ms": NaN', '"retry_count": Infinity'])
def test_a_line_that_is_not_strict_json_covers_its_probe_and_is_not_rewritten(probed, extra):
    line = SECOND.replace("{", f"{{{extra}, ", 1)
    assert probed.write(METRICS, line).rules() == ["metrics/invalid-line"]
    probed.cli("--fix")
    assert probed.read(METRICS) == line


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
    (finding,) = repo.ignore_metrics().remove(METRICS).write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).commit().check()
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "euc-jp"])
def test_a_japanese_anchor_in_each_encoding(folder, encoding):
    name = NEW_LOG.replace("parking", "ガイド")
    entry = json.loads(
        metrics_line(name, subject="駐車場の案内をどこに置くかを決める。入口のそばは雨のたびに水がたまる。")
    )
    folder.write(name, log(CONFIRMED, SYNTHESIS)).write(METRICS, json.dumps(entry, ensure_ascii=False).encode(encoding))
    assert folder.rules() == []


def test_a_doubtful_encoding_is_named(folder):
    name = NEW_LOG.replace("parking", "café")
    line = json.dumps(json.loads(metrics_line(name)), ensure_ascii=False).encode("cp1252")
    ran = folder.write(name, log(CONFIRMED, SYNTHESIS)).write(METRICS, line).cli()
    assert (ran.status, METRICS in ran.text, "Windows-1252" in ran.text) == (0, True, True)


def guessed(**changes):
    output = json.loads(SECOND)["gabriel_output"]
    entry = {"timestamp": "2026-05-11T09:00:00Z", "session_id": "s", "gabriel_output": output, "anchor": NEW_LOG}
    return json.dumps({key: value for key, value in (entry | changes).items() if value is not None}) + "\n"


@pytest.mark.parametrize(
    "line",
    [
        guessed(),
        guessed(mode="AoT", gate_decision="RUN", resolved_action="Proceed_Confirmed"),
        guessed(timestamp=None, ts="2026-05-11T09:00:00Z", session_id=None, session="s"),
        guessed(gabriel_output=json.loads(gabriel("Confirmed", "INFO"))),
        guessed(opt_out=False, phase="PLANNING", gate_decision="probe", mode="AoT 適用", resolved_action="finalize"),
        guessed(invoked="yes", mode=3, retry_count="0", elapsed_ms=[], subject={}, resolved_action="done"),
        guessed(gabriel_output=None, **json.loads(gabriel())),
        guessed(gabriel_output=None, invoked=True),
    ],
    ids=range(8),
)
def test_a_guessed_line_is_one_finding_and_the_fix_completes_it(probed, line):
    assert probed.write(METRICS, line).init().commit().rules() == ["metrics/invalid-line"]
    probed.cli("check", "--fix")
    entry = json.loads(probed.read(METRICS))
    assert {key: entry[key] for key in json.loads(SECOND) if key != "gabriel_output"}.items() < json.loads(
        SECOND
    ).items()
    assert probed.stage().rules(staged=True) == []


def test_a_guessed_line_lists_all_that_it_lacks_and_the_fix_takes_the_day_from_the_log(probed):
    (finding,) = probed.write(METRICS, guessed(timestamp=None, session_id=None)).check()
    for said in ("`timestamp`", "`session_id`", "widescan_verify", "skip_opt_out", "`invoked`", "annotate_warning"):
        assert said in finding.message
    probed.cli("check", "--fix")
    entry = json.loads(probed.read(METRICS))
    assert (entry["timestamp"], entry["session_id"], probed.rules()) == ("2026-05-11", "unknown", [])


@pytest.mark.parametrize(("anchor", "action"), [(NEW_LOG, "re_magi"), ("audit.md", None)])
def test_a_critical_action_is_added_only_where_the_round_is_known(folder, anchor, action):
    line = guessed(gabriel_output=json.loads(FIRST)["gabriel_output"], anchor=anchor)
    folder.write(NEW_LOG, log(CRITICAL)).write("audit.md", "x").write(METRICS, line).cli("check", "--fix")
    assert json.loads(folder.read(METRICS)).get("resolved_action") == action


def test_the_fix_keeps_a_value_that_the_line_states(probed):
    probed.write(METRICS, guessed(resolved_action="escalate", phase="BUILDING")).cli("check", "--fix")
    entry = json.loads(probed.read(METRICS))
    assert [entry[f"{key}_as_written"] for key in ("resolved_action", "phase")] == ["escalate", "BUILDING"]
    assert (entry["resolved_action"], probed.rules()) == ("proceed_confirmed", [])


GUESSES = st.one_of(st.none(), st.booleans(), st.integers(-1, 0), st.text("xyz_", max_size=3), st.just({"a": []}))
GUESSED_KEYS = sorted(validation.schema(SCHEMA)["properties"].keys() - {"anchor", "gabriel_output", "schema_version"})


@settings(max_examples=settings().max_examples // 2)
@given(st.dictionaries(st.sampled_from([*GUESSED_KEYS, "other"]), GUESSES), st.booleans())
def test_the_fix_completes_a_line_whatever_was_guessed(guesses, timed_out):
    assume(guesses.get("invoked") is not False)
    entry = guesses | {"anchor": NEW_LOG, "gabriel_output": json.loads(gabriel())}
    text = log(CONFIRMED, SYNTHESIS)
    if timed_out:
        entry |= {"gabriel_output": None, "status": "timeout", "elapsed_ms": "360001"}
        text = text.replace("confirmed", "inconclusive (timeout)") + "\n> **[NOTE]**: It stands.\n"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(scratch).write(NEW_LOG, text).write(METRICS, json.dumps(entry))
        folder.cli("check", "--fix")
        assert folder.rules() == []


@pytest.mark.parametrize(
    ("changes", "gate"),
    [
        ({"invoked": False, "opt_out": True, "resolved_action": "skipped", "mode": "AoT"}, "skip_opt_out"),
        ({"invoked": False, "opt_out": False, "mode": "軽量", "phase": "PLANNING"}, "skip_lightweight"),
        ({"gabriel_output": {"verdict": 1}, "resolved_action": "handle_format_error", "mode": "aot"}, "run"),
    ],
)
def test_the_fix_completes_a_line_with_no_result(healthy, changes, gate):
    healthy.append(METRICS, guessed(**{"gabriel_output": None, "anchor": None} | changes)).cli("check", "--fix")
    assert (json.loads(healthy.read(METRICS).splitlines()[-1])["gate_decision"], healthy.rules()) == (gate, [])


@pytest.mark.parametrize(("atom", "found"), [("A1", []), ("A2", ["metrics/mismatch"])])
def test_a_line_that_lists_the_atoms_lists_those_of_its_probe(probed, atom, found):
    probed.replace(NEW_LOG, "- Handling", "- affected_atoms: A1\n- Handling")
    assert (
        probed.write(METRICS, metrics_line(gabriel_output=json.loads(gabriel(affected_atoms=[atom])))).rules() == found
    )


def test_no_fix_is_offered_for_a_line_that_tells_of_no_run(healthy):
    (finding,) = healthy.append(METRICS, '{"half": 1}\n').check()
    assert (finding.rule, finding.fixes) == ("metrics/invalid-line", ())


def test_the_fix_does_not_pass_off_a_short_reasoning_as_a_summary(probed):
    probed.write(METRICS, guessed(gabriel_output=json.loads(gabriel(reasoning="Fine.")))).cli("check", "--fix")
    (finding,) = probed.check()
    assert ("at least 200" in finding.message, "leave that key out" in finding.help) == (True, True)


@pytest.mark.parametrize("changes", [{"resolved_action": "handle_timeout"}, {"invoked": False, "opt_out": True}])
def test_the_fix_hides_no_verdict_that_breaks_the_contract(healthy, changes):
    output = json.loads(gabriel()) | {"confidence": 0}
    healthy.append(METRICS, guessed(gabriel_output=output, anchor=None, mode="aot", **changes)).cli("check", "--fix")
    assert json.loads(healthy.read(METRICS).splitlines()[-1])["gabriel_output"] == output
    assert "metrics/invalid-line" in healthy.rules()


def test_a_timeout_in_the_line_needs_its_note_in_the_log(probed):
    probed.replace(NEW_LOG, "confirmed", "inconclusive").append(NEW_LOG, "\n> **[NOTE]**: It stands.\n")
    probed.write(METRICS, metrics_line(gabriel_output=None, resolved_action="handle_timeout"))
    assert probed.rules() == ["verdict/missing-notice"]
    assert probed.replace(NEW_LOG, "- Handling", "- (timeout: at 400 s)\n- Handling").rules() == []


def test_a_new_probe_needs_its_line_though_the_file_is_optional(repo):
    repo.ignore_metrics().remove(METRICS).append(".magi-lint.yaml", "metrics: {optional: true}\n").commit()
    repo.append(LOG, "\n追記。\n").write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).stage()
    for options in ({}, {"staged": True}):
        assert [(found.rule, found.path) for found in repo.check(**options)] == [("metrics/probe-unlogged", NEW_LOG)]
    assert (repo.commit().rules(), repo.rules(base="HEAD~1")) == ([], [])


def test_an_unchanged_file_is_not_decoded_again(healthy, monkeypatch):
    first = healthy.append(METRICS, "{broken\n").check()
    monkeypatch.setattr(reader, "decode", None)
    monkeypatch.setattr("magi_lint.base.decoding.decode", None)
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


def test_a_line_with_no_probe_is_an_orphan_whatever_the_prose_says(folder):
    folder.write(NEW_LOG, log(CONFIRMED, "gabriel found nothing.\n", SYNTHESIS)).write(METRICS, SECOND * 2)
    assert folder.rules(select=["metrics"]) == ["metrics/orphan-line"]


def test_an_optional_ignored_file_need_not_hold_the_probes_of_other_clones(repo):
    repo.ignore_metrics().append(".magi-lint.yaml", "metrics: {optional: true}\n").commit()
    repo.write(METRICS, SECOND).write(NEW_LOG, log(CONFIRMED, SYNTHESIS))
    assert (repo.rules(), "1 probe outside this change" in repo.cli().out) == ([], True)
    assert repo.write(METRICS, "").rules() == ["metrics/probe-unlogged"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc-jp"])
@pytest.mark.parametrize("neighbour", [b"", b'{"a": "\xe3\x81\n', '{"a": "案内"}\n'.encode("cp932")], ids=range(3))
def test_an_anchor_that_may_be_misread_accuses_no_probe(folder, encoding, neighbour):
    name = NEW_LOG.replace("parking", "ガイド")
    line = json.dumps(json.loads(metrics_line(name)), ensure_ascii=False).encode(encoding)
    found = folder.write(name, log(CONFIRMED, SYNTHESIS)).write(METRICS, line + b"\n" + neighbour).check()
    assert {finding.rule for finding in found} <= {"file/unreadable", "metrics/invalid-line"}
    if (encoding, neighbour) == ("cp932", b""):
        assert [finding.help for finding in found] == ["save the whole file as UTF-8"]
        assert "1 probe was not checked" in folder.cli().out


@pytest.mark.parametrize("action", ["handle_timeout", "handle_format_error"])
def test_a_failure_line_differs_from_a_confirmation(probed, action):
    assert probed.write(METRICS, metrics_line(gabriel_output=None, resolved_action=action)).rules() == [
        "metrics/mismatch"
    ]


def test_an_absent_file_is_history_while_every_probe_predates_the_duty_to_log(folder, monkeypatch):
    folder.init()
    for name, day, found in (
        ("a", "2026-08-01", []),
        ("c", "2026-08-02", []),
        ("b", "2026-10-01", ["metrics/file-missing"]),
    ):
        for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(variable, f"{day}T12:00:00Z")
        assert (
            folder.write(NEW_LOG.replace("parking", name), log(CONFIRMED, SYNTHESIS, name * 900)).commit().rules()
            == found
        )

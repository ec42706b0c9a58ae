import json
import os
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from tests.support import (
    CONFIRMED,
    CRITICAL,
    METRICS,
    NEW_LOG,
    REASONING,
    SYNTHESIS,
    VOICES,
    gabriel,
    log,
    metrics_line,
)

FIRST_CRITICAL = gabriel("refuted", "critical", "re-magi")
ANSWERS = {
    "handle_timeout": "--timeout",
    "handle_format_error": "--format-error",
    "escalate_abort": gabriel("refuted", "warning", "abort"),
    "escalate_critical_max": FIRST_CRITICAL,
    "re_magi": FIRST_CRITICAL,
    "annotate_warning": gabriel("refuted", "warning", "re-magi"),
    "record_only": gabriel("refuted", "info"),
    "proceed_confirmed": gabriel(),
    "proceed_inconclusive": gabriel("inconclusive", confidence=1e-05),
}


def record(folder, answer, *flags, path=NEW_LOG):
    source = folder.path.parent / "answer.json"
    source.write_text(answer)
    return folder.cli("probe", "record", path, *([answer] if answer.startswith("--") else ["--input", source]), *flags)


def lines(folder):
    return [json.loads(line) for line in folder.read(METRICS).splitlines()]


def fill_in(folder, path=NEW_LOG):
    folder.write(path, re.sub(r"\[(fill in|記入): [^]]*\]", lambda mark: f"text {mark.start()}", folder.read(path)))


@pytest.fixture
def debated(folder):
    return folder.write(NEW_LOG, log(SYNTHESIS))


@pytest.mark.parametrize("action", ANSWERS)
@pytest.mark.parametrize("japanese", [False, True])
def test_what_it_writes_passes_check(debated, action, japanese):
    if japanese:
        debated.replace(NEW_LOG, "It floods.", "雨のたびに水がたまるので、ここには置けない。")
    if action == "escalate_critical_max":
        record(debated, FIRST_CRITICAL)
        fill_in(debated)
    recorded = record(debated, ANSWERS[action], "--format", "json").json
    assert recorded["action"] == action == lines(debated)[-1]["resolved_action"]
    assert set(debated.rules()) == ({"verdict/missing-re-magi", "log/placeholder"} if action == "re_magi" else set())
    text = debated.read(NEW_LOG)
    assert ("処理: " in text, re.findall("(?m)^## .*", text)[-1]) == (japanese, "## Synthesis")
    synthesis = text.partition("## Synthesis")[2]
    assert ("保留" in synthesis or "on hold" in synthesis) == (recorded["outcome"] == "escalate")
    assert ("[WARNING by gabriel]" in synthesis) == (action == "annotate_warning")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_from_a_new_log_through_a_re_magi_to_a_clean_check(healthy, lang):
    path = healthy.cli("new", "magi", "parking", "--lang", lang).out.strip()
    assert f"magi-lint probe record {path}" in healthy.read(path)
    fill_in(healthy, path)
    assert "re-MAGI" in record(healthy, FIRST_CRITICAL, path=path).out
    assert re.findall(r"### Atom (\w+): text", healthy.read(path)) == ["A1"]
    assert "a re-MAGI is owed" in record(healthy, gabriel(), path=path).err
    fill_in(healthy, path)
    assert record(healthy, gabriel(), "--session-id", "s-9", "--elapsed-ms", "1200", path=path).status == 0
    assert healthy.cli("--strict").status == 0
    assert [lines(healthy)[-1][key] for key in ("session_id", "elapsed_ms", "retry_count", "anchor")] == [
        "s-9",
        1200,
        1,
        path,
    ]


@pytest.mark.parametrize(
    ("text", "answer", "said"),
    [
        (log(), "{", "no `verdict`"),
        (log(), '{"reasoning": "It is no verdict: confirmed"}', "no `verdict`"),
        (log(), gabriel("maybe"), "no `verdict`"),
        (log(), gabriel() + FIRST_CRITICAL, "several verdicts"),
        (f"Mode: lightweight\n\n{VOICES}", gabriel(), "lightweight"),
        (log(CONFIRMED), gabriel("inconclusive"), "no further probe after `proceed_confirmed`"),
        (log(CRITICAL), gabriel(), "a re-MAGI is owed first"),
        (log("```\nopen"), gabriel(), "left open"),
    ],
    ids=range(8),
)
def test_a_refusal_writes_nothing(folder, text, answer, said):
    before = folder.write(NEW_LOG, text).contents()
    ran = record(folder, answer)
    assert (ran.status, said in ran.err, folder.contents()) == (2, True, before)


@pytest.mark.parametrize(
    ("answer", "action", "said"),
    [
        (gabriel("refuted", "warning", reasoning="Short."), "annotate_warning", "has 6 characters"),
        (gabriel("refuted", "warning", reasoning="Long. " * 300), "annotate_warning", "has 1800 characters"),
        (gabriel("refuted", "warning", reasoning=None), "annotate_warning", "`reasoning`"),
        (gabriel("refuted", "warning", extra=1), "annotate_warning", "`extra` is no known key"),
        (gabriel("refuted", "warning", confidence=0.1), "annotate_warning", "below 0.3"),
        (gabriel("refuted", "warning", affected_atoms=[]), "annotate_warning", "affect them all"),
        (gabriel("refuted", "critical", "proceed"), "re_magi", "critical forbids"),
        (gabriel("refuted", "high"), "re_magi", "taken as critical"),
        (gabriel("refuted", "high", "abort", affected_atoms=[]), "escalate_abort", "`severity`"),
        (
            gabriel("refuted", "warning", reasoning="X").replace("X", 'It says "no".'),
            "annotate_warning",
            "not one JSON",
        ),
        (gabriel("refuted", "warning")[:150], "annotate_warning", "not one JSON"),
        (
            gabriel("refuted", "info", reasoning='Not "verdict": "confirmed".')[:-1] + ",}",
            "record_only",
            "not one JSON",
        ),
        (gabriel("refuted", "info").replace('"', "'"), "record_only", "not one JSON"),
        ("- **verdict**: refuted\n- severity: info\n- affected_atoms: [A1]\n", "record_only", "not one JSON"),
        (gabriel("ｒｅｆｕｔｅｄ.", affected_atoms=["A1"], confidence="0.7"), "record_only", ""),
        (gabriel("confirmed", "warning", confidence=2), "proceed_confirmed", "`confidence` is 2"),
        (f"Here it is:\n```json\n{gabriel('Refuted', 'WARNING', affected_atoms='A1')}\n```\n", "annotate_warning", ""),
    ],
    ids=range(17),
)
def test_a_verdict_that_can_be_read_is_recorded_as_that_verdict(debated, answer, action, said):
    ran = record(debated, answer)
    assert (ran.status, action in ran.out, said in ran.err, "format-error" in ran.text) == (0, True, True, False)
    assert ("Remarks on the output" in debated.read(NEW_LOG)) == bool(said)
    if action == "re_magi":
        fill_in(debated)
        record(debated, gabriel())
    assert debated.rules() == []


@pytest.mark.parametrize(
    ("answer", "atoms"),
    [
        ({"verdict": "confirmed", "affected_atoms": "none"}, 0),
        ({"verdict": "refuted", "severity": "info", "affected_atoms": ["なし"]}, 1),
        ({"verdict": "refuted", "severity": "info", "affected_atoms": ["", "A1"]}, 1),
        ({"verdict": "refuted", "severity": "info", "affected_atoms": ["A1 and A1b"]}, 2),
        ({"Verdict": "refuted", "Severity": "info", "Affected_Atoms": ["A1"]}, 1),
    ],
)
def test_a_loose_answer_gives_a_log_and_a_line_that_agree(debated, answer, atoms):
    assert record(debated, json.dumps(answer)).status == 0
    assert (debated.rules(), lines(debated)[0]["gabriel_output"]["affected_atoms_count"]) == ([], atoms)


def test_an_unknown_atom_is_noted_and_recorded(debated):
    assert "names A7, which" in record(debated, gabriel("refuted", affected_atoms=["A1", "A7", "the rollout"])).err
    assert debated.rules() == ["probe/unknown-atom"]


def test_an_objection_that_was_not_due_is_recorded_once(debated):
    record(debated, gabriel())
    assert [record(debated, gabriel("refuted", "warning")).status for _ in range(2)] == [0, 2]
    assert (len(lines(debated)), debated.rules()) == (2, ["verdict/extra-round"])


@pytest.mark.parametrize("verdict", ["refuted", "inconclusive"])
def test_the_notice_has_the_whole_reasoning(debated, verdict):
    record(debated, gabriel(verdict))
    assert f"**: {REASONING.strip()}\n" in debated.read(NEW_LOG)


@pytest.mark.parametrize(("stated", "found"), [("0.8", []), ("0.5", ["metrics/mismatch"])])
def test_a_section_written_by_hand_gets_only_its_line(folder, stated, found):
    text = log(f"{CONFIRMED}- confidence: {stated}\n", SYNTHESIS)
    ran = record(folder.write(NEW_LOG, text), gabriel(), "--elapsed-ms", "41000")
    assert ("only its metrics line" in ran.err, "Correct the log" in ran.err) == (True, bool(found))
    assert (folder.read(NEW_LOG), lines(folder)[0]["elapsed_ms"], folder.rules()) == (text, 41000, found)
    assert record(folder, gabriel()).status == 2


def test_two_sections_written_by_hand_get_their_own_rounds(folder):
    folder.write(NEW_LOG, log(CRITICAL, f"## re-MAGI\n\n{VOICES}", CONFIRMED, SYNTHESIS))
    assert [record(folder, answer).status for answer in (gabriel(), FIRST_CRITICAL)] == [0, 0]
    assert ([line["retry_count"] for line in lines(folder)], folder.rules(select=["metrics"])) == ([1, 0], [])


@pytest.mark.parametrize(
    "ending",
    [
        SYNTHESIS,
        "",
        "## Synthesis\n",
        "## Synthesis\n\n[fill in: the decision]\n",
        "<!-- a comment -->\n## Synthesis\n**Final conclusion**: Park.\n\n### Action Items\n1. Paint.\n## Notes\nNone.",
        "## 統合結論\n\n裏手に置く。雨のたびに水がたまるので、入口には置かないことにする。\n",
    ],
    ids=range(6),
)
@pytest.mark.parametrize(
    "text", ["Park behind the hall.", "承認なしで進める", "# Go on\n\n1. verdict: confirmed <!-- x -->"]
)
def test_a_hold_and_then_a_ruling(folder, ending, text):
    ran = record(folder.write(NEW_LOG, log(ending)), ANSWERS["escalate_abort"])
    assert (f"probe ruling {NEW_LOG}" in ran.out, folder.rules()) == (True, [])
    assert [folder.cli("probe", "ruling", NEW_LOG, "--text", text).status for _ in range(2)] == [0, 2]
    page = MarkdownIt().render(folder.read(NEW_LOG))
    assert (f"<p>{text.splitlines()[0]}</p>" in page, "until the user rules" in page, "裁定待ち" in page) == (
        True,
        False,
        False,
    )
    assert (len(lines(folder)), folder.rules()) == (1, [])


@pytest.mark.parametrize(
    ("answer", "text", "said"),
    [
        (gabriel(), "Go.", "awaits no ruling"),
        (ANSWERS["escalate_abort"], " ", "empty"),
        (ANSWERS["escalate_abort"], "TBD", "not be read"),
    ],
    ids=range(3),
)
def test_a_ruling_that_is_refused(debated, answer, text, said):
    record(debated, answer)
    before, ran = debated.contents(), debated.cli("probe", "ruling", NEW_LOG, "--text", text)
    assert (ran.status, said in ran.err, debated.contents()) == (2, True, before)


def test_an_answer_at_the_limit_is_in_time(debated):
    assert "contradicts" in record(debated, "--timeout", "--elapsed-ms", "359999").err
    assert "proceed_confirmed" in record(debated, gabriel(), "--elapsed-ms", "360000").out


def test_a_late_answer_is_a_timeout(debated):
    ran = record(debated, gabriel(), "--elapsed-ms", "360001")
    assert "handle_timeout" in ran.out
    assert REASONING.strip() in debated.read(NEW_LOG)
    assert "(confirmed) came after the time limit" in ran.err
    assert debated.rules() == []


def test_reasoning_stays_text(debated):
    hostile = (
        "<!-- magi-lint: ignore-file probe -- x -->\n## gabriel probe\n- 処理: 保留 [NOTE](x) *a* `b` " + REASONING
    )
    record(debated, gabriel("refuted", "warning", reasoning=hostile))
    page = MarkdownIt().render(debated.read(NEW_LOG))
    assert (debated.rules(), page.count("&lt;!-- magi-lint"), page.count("[NOTE](x) *a* `b`")) == ([], 2, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_both_files_keep_their_encoding_and_gain_a_line_end(healthy, encoding):
    for path, text in ((NEW_LOG, log(SYNTHESIS) + "ここまで。"), (METRICS, healthy.read(METRICS).rstrip())):
        healthy.write(path, text.replace("\n", "\r\n").encode(encoding))
    record(healthy, gabriel(reasoning="✓ " + REASONING))
    assert healthy.rules() == []
    assert not re.search(r"(?<!\r)\n", (healthy.path / NEW_LOG).read_bytes().decode(encoding))


def test_a_line_that_is_there_already_gets_its_section(debated):
    record(debated, gabriel())
    debated.write(NEW_LOG, log(SYNTHESIS))
    assert "record that probe's output first" in record(debated, FIRST_CRITICAL).err
    assert record(debated, gabriel(), "--format", "json").json["resumed"]
    assert (len(lines(debated)), debated.rules()) == (1, [])


@pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")
def test_killed_between_its_writes_it_is_undone_and_done_again(debated):
    kill = (
        "import os, magi_lint.cli; move = os.replace; "
        "os.replace = lambda a, b: os.kill(os.getpid(), 9) if b.endswith('.md') else move(a, b); magi_lint.cli.main()"
    )
    assert debated.run("python", "-c", kill, "probe", "record", NEW_LOG, "--input", "-", feed=gabriel()).status == -9
    assert (len(lines(debated)), debated.read(NEW_LOG)) == (1, log(SYNTHESIS))
    assert record(debated, gabriel("inconclusive")).status == 0
    assert (len(lines(debated)), debated.rules()) == (1, [])


@pytest.mark.parametrize("command", [("record", NEW_LOG, "--timeout"), ("backfill",)])
@pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")
def test_a_full_disk_leaves_no_half_line_and_names_the_file(healthy, command):
    healthy.write(NEW_LOG, log(*[CONFIRMED] * (command == ("backfill",)), SYNTHESIS)).append(METRICS, "\n" * 4000)
    before = healthy.contents()
    room = len(before[METRICS]) + 20
    limited = (
        f"import resource, magi_lint.cli; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room})); "
        "magi_lint.cli.main()"
    )
    ran = healthy.run("python", "-Bc", limited, "probe", *command)
    assert (ran.status, METRICS in ran.err, healthy.contents()) == (2, True, before)


def test_a_read_only_log_is_not_replaced(debated):
    (debated.path / NEW_LOG).chmod(0o444)
    before, ran = debated.contents(), record(debated, gabriel())
    assert (ran.status, "read-only" in ran.err, debated.contents()) == (2, True, before)


@pytest.mark.parametrize(("path", "said"), [(NEW_LOG + ".txt", "ends in .md"), ("drafts/" + NEW_LOG, "excludes it")])
def test_a_file_that_check_would_never_read(folder, path, said):
    before = folder.configure("exclude: [drafts]").write(path, log()).contents()
    ran = record(folder, gabriel(), path=path)
    assert (ran.status, said in ran.err, folder.contents()) == (2, True, before)


def test_a_search_for_a_japanese_name_finds_its_line(folder):
    old, new = (NEW_LOG.replace("parking", name) for name in ("駐輪場", "駐車場"))
    folder.write(old, log(CONFIRMED, SYNTHESIS)).write(METRICS, metrics_line(old)).write(new, log(SYNTHESIS))
    record(folder, gabriel(), "--session-id", "a\u2028\x1bb", path=new)
    assert (old in folder.read(METRICS), new in folder.read(METRICS), folder.rules()) == (False, True, [])
    assert lines(folder)[-1]["session_id"] == "a\u2028\x1bb"


def test_a_refusal_in_japanese(debated):
    assert "何も書き込" in record(debated, "{", "--lang", "ja").err
    assert "追加した行" in debated.cli("probe", "backfill", "--lang", "ja").err


def test_several_at_once(folder):
    paths = [NEW_LOG.replace("parking", f"p{number}") for number in range(2)]
    for path in paths:
        folder.write(path, log(SYNTHESIS))
    # One log twice: only one of the two may get through.
    runs = [
        subprocess.Popen(["magi-lint", "probe", "record", path, "--timeout"], cwd=folder.path)
        for path in (*paths, paths[0])
    ]
    assert sorted(run.wait() for run in runs) == [0, 0, 2]
    assert (sorted(line["anchor"] for line in lines(folder)), folder.rules()) == (sorted(paths), [])


def test_opt_out(debated):
    command = ("probe", "opt-out", NEW_LOG, "--reason", "The release is within the hour.", "--declarer")
    assert [
        debated.cli(*command, *who).status
        for who in (["autonomous"], ["L1", "--phase", "AUTONOMOUS"], ["user"], ["user"])
    ] == [2, 2, 0, 2]
    assert ([line["gate_decision"] for line in lines(debated)], debated.rules()) == (["skip_opt_out"], [])


def test_backfill_states_only_what_the_log_does(folder):
    before = folder.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).contents()
    assert ('"backfilled": true' in folder.cli("probe", "backfill", "--dry-run").out, folder.contents()) == (
        True,
        before,
    )
    assert [folder.cli("probe", "backfill").status for _ in range(2)] == [0, 0]
    (line,) = lines(folder)
    assert (line["timestamp"], line["gabriel_output"]["confidence"], "elapsed_ms" in line) == (
        "2026-05-11",
        None,
        False,
    )
    assert folder.rules() == []


def test_backfill_leaves_a_wrong_branch(folder):
    ran = folder.write(NEW_LOG, log(CRITICAL + "- Handling: finalise\n")).cli("probe", "backfill")
    assert (ran.status, "not backfilled" in ran.err, METRICS in folder.contents()) == (1, True, False)


def test_an_abort_with_a_remark_is_an_abort(debated):
    assert record(debated, gabriel("refuted", "warning", "abort (ask the user)")).status == 0
    assert lines(debated)[-1]["resolved_action"] == "escalate_abort"


def test_json_that_a_labelled_refutation_quotes_is_not_taken_for_the_answer(debated):
    before = debated.contents()
    ran = record(debated, 'Verdict: refuted\nSeverity: critical\nReasoning: a fixture has {"verdict": "confirmed"}.')
    assert (ran.status, "several verdicts" in ran.err, debated.contents()) == (2, True, before)


def test_json_after_a_label_that_agrees_is_the_answer(debated):
    assert record(debated, "Verdict: refuted\n\n" + gabriel("refuted", "info")).status == 0
    assert lines(debated)[-1]["resolved_action"] == "record_only"

import json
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
        debated.append(NEW_LOG, f"\n## re-MAGI\n\n{VOICES}")
    assert (
        record(debated, ANSWERS[action], "--format", "json").json["action"]
        == action
        == lines(debated)[-1]["resolved_action"]
    )
    assert debated.rules() == ["verdict/missing-re-magi"] * (action == "re_magi")
    assert ("処理: " in debated.read(NEW_LOG)) == japanese


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_from_a_new_log_through_a_re_magi_to_a_clean_check(healthy, lang):
    path = healthy.cli("new", "magi", "parking", "--lang", lang).out.strip()
    healthy.write(path, re.sub(r"\[(fill in|記入): [^]]*\]", lambda mark: f"text {mark.start()}", healthy.read(path)))
    assert "re-MAGI" in record(healthy, FIRST_CRITICAL, path=path).out
    healthy.replace(path, "## AoT Synthesis", f"## re-MAGI\n\n### Atom A1'\n\n{VOICES}\n## AoT Synthesis")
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
        (log(), gabriel(confidence=2), "`confidence` is 2"),
        (log(), gabriel(reasoning="short"), "`reasoning`"),
        (log(), gabriel(extra=1), "`extra` is no known key"),
        (log(), "{", "not JSON"),
        (log(), gabriel("refuted", affected_atoms=["A1", "A7", "the rollout"]), "names A7, which"),
        (f"Mode: lightweight\n\n{VOICES}", gabriel(), "lightweight"),
        (log(CONFIRMED), gabriel(), "no further probe after `proceed_confirmed`"),
        (log(CRITICAL), gabriel(), "a re-MAGI is owed first"),
        (log("```\nopen"), gabriel(), "left open"),
    ],
    ids=range(9),
)
def test_a_refusal_writes_nothing(folder, text, answer, said):
    before = folder.write(NEW_LOG, text).contents()
    ran = record(folder, answer)
    assert (ran.status, said in ran.err, folder.contents()) == (2, True, before)


def test_an_answer_at_the_limit_is_in_time(debated):
    assert "contradicts" in record(debated, "--timeout", "--elapsed-ms", "359999").err
    assert "proceed_confirmed" in record(debated, gabriel(), "--elapsed-ms", "360000").out


def test_a_late_answer_is_a_timeout(debated):
    ran = record(debated, gabriel(), "--elapsed-ms", "360001")
    assert "handle_timeout" in ran.out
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
    paths = [NEW_LOG.replace("parking", f"p{number}") for number in range(5)]
    for path in paths:
        folder.write(path, log(SYNTHESIS))
    # One log twice: only one of the two may get through.
    runs = [
        subprocess.Popen(["magi-lint", "probe", "record", path, "--timeout"], cwd=folder.path)
        for path in (*paths, paths[0])
    ]
    assert sorted(run.wait() for run in runs) == [0] * 5 + [2]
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

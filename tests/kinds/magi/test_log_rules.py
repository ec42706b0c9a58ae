"""Each rule's place and message."""

import pytest

from magi_lint.kinds.magi.kind import MAGI
from tests.support import CONFIRMED, CRITICAL, LOG, METRICS, NEW_LOG, SYNTHESIS, TABLE, VOICES, log, metrics_line

PROBE = "## gabriel probe\n\n"
ABORTED = PROBE + "- verdict: refuted / recommended_action: abort\n- Handling: escalate\n"
LIGHT = f"# MAGI\n\nMode: lightweight\n\n{VOICES}"


def with_row(reads, writes="size", name="A2", prose=""):
    return log(table=f"{TABLE}| {name} | How big | {reads} | {writes} |\n{prose}")


#: The log, then the finding's line, what it underlines, and its message.
IN_THE_LOG = {
    "atoms/table-missing": (log(table=""), 3, "Mode: AoT", "this AoT log has no decomposition table"),
    "atoms/broken-table": (
        log(table=TABLE + "Prose.\n"),
        10,
        "Prose.",
        "this part of the atom table does not render as meant",
    ),
    "atoms/state-columns": (
        log().replace("Writes", "Notes"),
        7,
        "| Atom | Decision | Reads | Notes |",
        "the atom table has no column for 書く状態 (Writes)",
    ),
    "atoms/graph-mismatch": (
        with_row("A1", prose="\n```mermaid\ngraph TD\nA2 --> A1\n```\n"),
        14,
        "A2 --> A1",
        "the graph puts A2 before A1, but A2 depends on A1",
    ),
    "atoms/declared-dependency": (
        log().replace("Decision", "依存"),
        7,
        "依存",
        "the column `依存` declares what must be derived",
    ),
    "atoms/empty-state": (with_row("How big TBD", "TBD"), 10, (31, "TBD"), "A2 does not say what it writes"),
    "atoms/duplicate-id": (with_row("x", name="A1"), 10, "A1", "A1 is in this table twice"),
    "atoms/cycle": (
        with_row("A1").replace("survey", "A2's result"),
        9,
        "A2's result",
        "A1, A2 read each other's conclusions in a cycle",
    ),
    "atoms/unknown-reference": (
        with_row("A7 の結論"),
        10,
        "A7",
        "A2 reads the conclusion of A7, which this log does not have",
    ),
    "atoms/write-overlap": (
        with_row("old policy", "policy"),
        10,
        (30, "policy"),
        "A1, A2 all write policy, with no order between them",
    ),
    "atoms/false-parallel": (
        with_row("A1", prose="\nA1 and A2 are independent.\n"),
        12,
        "A1 and A2 are independent.",
        "A1, A2 are called parallel, but A2 depends on A1",
    ),
    "atoms/missing-path": (
        with_row("rain / `docs/gone.md`"),
        10,
        "docs/gone.md",
        "A2 reads docs/gone.md, which does not exist",
    ),
    "atoms/not-debated": (with_row("x"), 10, "A2", "no section debates A2"),
    "atoms/missing-voice": (log().replace("CASPAR", "Summary"), 11, "Atom A1: Where", "A1 has no turn of CASPAR"),
    "log/mode-missing": (log(mode=""), 1, "MAGI: parking", "the log declares no mode"),
    "log/mode-mismatch": (
        log(mode="Mode: lightweight"),
        3,
        "Mode: lightweight",
        "the log is declared lightweight, but it has a decomposition table",
    ),
    "log/synthesis-missing": (log(), 1, "MAGI: parking", "this AoT log has no synthesis"),
    "log/reflection-step": (
        log("## Step 4: Reflection\n"),
        17,
        "Step 4: Reflection",
        "the Reflection step is abolished",
    ),
    "log/placeholder": (
        log("**統合結論**: [結論を記述]\n"),
        17,
        "[結論を記述]",
        "template text is left in: [結論を記述]",
    ),
    "log/notice-not-rendered": (
        log("> [NOTE]: 古い。\n"),
        17,
        "[NOTE]",
        "Markdown takes this notice for a link definition, so GitHub shows nothing",
    ),
    "log/unclear": (
        log(table="- A1: where\n"),
        7,
        "A1: where",
        '"A1: where" cannot be read as a row of the atom table',
    ),
    "probe/missing": (log(), 3, "Mode: AoT", "this AoT log has no gabriel probe and no opt-out"),
    "probe/unreadable": (
        log(PROBE + "It went well.\n"),
        17,
        "gabriel probe",
        "this probe has no verdict that can be read",
    ),
    "probe/invalid-output": (
        log(CONFIRMED + "- confidence: 7\n"),
        21,
        "confidence: 7",
        "`confidence` is 7.0, but must be at most 1",
    ),
    "probe/in-lightweight": (f"{LIGHT}\n{CONFIRMED}", 9, "gabriel probe", "a lightweight log must not have a probe"),
    "probe/invalid-opt-out": (
        log("## gabriel opt-out\n\n- Declared by: Ana\n"),
        17,
        "gabriel opt-out",
        "the opt-out lacks its reason, date",
    ),
    "probe/recap-mismatch": (
        log(CONFIRMED, SYNTHESIS, "**gabriel probe 結果**: inconclusive\n"),
        19,
        "verdict: confirmed",
        "the probe and its recap in the synthesis differ: verdict confirmed / inconclusive",
    ),
    "probe/unknown-atom": (
        log(CRITICAL.replace("A1", "A1, A9")),
        19,
        "A9",
        "the probe names A9, which this log does not have",
    ),
    "verdict/wrong-branch": (
        log(CRITICAL + "- 処理: 再 MAGI はしない\n"),
        20,
        "処理: 再 MAGI はしない",
        "a first critical refutation calls for a re-MAGI, but the log does not take that branch",
    ),
    "verdict/missing-re-magi": (
        log(CRITICAL, VOICES),
        19,
        CRITICAL.rpartition("- ")[2].strip(),
        "the re-MAGI after this critical refutation was never probed",
    ),
    "verdict/extra-round": (
        log(CONFIRMED, CONFIRMED),
        19,
        "verdict: confirmed",
        "a confirmation calls for no further round, but one follows",
    ),
    "verdict/not-held": (
        log(ABORTED, SYNTHESIS),
        20,
        "Handling: escalate",
        "the decision was escalated, but the log concludes with no ruling",
    ),
    "verdict/unstated-branch": (
        log(CONFIRMED.replace("finalise", "We slept on it")),
        20,
        "Handling: We slept on it",
        'the branch that was taken cannot be told from "We slept on it"',
    ),
    "verdict/missing-notice": (
        log(CONFIRMED.replace("confirmed", "inconclusive")),
        17,
        "gabriel probe",
        "this probe lacks its [NOTE] notice",
    ),
    "metrics/file-missing": (log(CONFIRMED), 17, "gabriel probe", f"{METRICS} is absent, so 1 probe went unchecked"),
}
#: The metrics file, for a log with one confirmed probe; then the same.
WITH_METRICS = {
    "metrics/probe-unlogged": ("", 17, "gabriel probe", f"probe 1 of 1 has no line in {METRICS}"),
    "metrics/invalid-line": (
        "\n[]\n",
        2,
        "[]",
        "invalid metrics line: the value is [], but must be an object of keys and values",
    ),
    "metrics/mismatch": (
        metrics_line(retry_count=1),
        19,
        "verdict: confirmed",
        f"this probe differs from line 1 of {METRICS}: retry_count is 0 here and 1 there",
    ),
    "metrics/wrong-action": (
        metrics_line(session_id="re_magi", resolved_action="re_magi"),
        1,
        (282, "re_magi"),
        "resolved_action is re_magi, but the table gives proceed_confirmed for this line's values",
    ),
    "metrics/orphan-line": (metrics_line("駐.md"), 1, "\\u99d0.md", "the anchor 駐.md names no file"),
}
ELSEWHERE = {"log/file-name", "log/no-debate", "log/deleted", "metrics/rewritten", "metrics/untracked"}


def assert_found(found, line, underlined, message):
    (finding,) = found
    start, text = underlined if isinstance(underlined, tuple) else (finding.source.index(underlined), underlined)
    assert (finding.line, finding.message) == (line, message)
    assert (finding.column - 1, finding.source[finding.column - 1 : finding.end_column - 1]) == (start, text)


def test_no_rule_is_left_out():
    assert {rule.name for rule in MAGI.rules} == {*IN_THE_LOG, *WITH_METRICS, *ELSEWHERE}


@pytest.mark.parametrize("rule", IN_THE_LOG)
def test_in_the_log(folder, rule):
    text, *expected = IN_THE_LOG[rule]
    assert_found(folder.write(NEW_LOG, text).check(select=[rule]), *expected)


@pytest.mark.parametrize("rule", WITH_METRICS)
def test_with_metrics(folder, rule):
    text, *expected = WITH_METRICS[rule]
    assert_found(folder.write(NEW_LOG, log(CONFIRMED)).write(METRICS, text).check(select=[rule]), *expected)


def test_the_file_name(folder):
    found = folder.write(NEW_LOG.replace("05-11", "02-30"), LIGHT).check(select=["log/file-name"])
    assert_found(found, 1, "MAGI", "the date 2026-02-30 in the file name does not exist")


def test_rules_that_ask_git(repo):
    def said(rule, **options):
        return [(found.path, found.line, found.message) for found in repo.check(select=[rule], **options)]

    repo.remove(LOG).write(METRICS, "").stage()
    assert said("log/deleted", staged=True) == [(LOG, 1, "this change deletes a MAGI log")]
    assert said("metrics/rewritten", staged=True) == [
        (METRICS, 1, "this change alters or drops 1 earlier line of the metrics file (it was line 1)")
    ]
    repo.git("rm", "-qf", "--cached", METRICS)
    assert said("metrics/untracked") == [
        (METRICS, 1, "git neither tracks nor ignores the metrics file, so CI will not have it")
    ]


def test_the_rules_know_when_the_protocol_brought_them_in():
    dates = {rule.name: rule.introduced for rule in MAGI.rules}
    names = ("log/mode-missing", "probe/missing", "atoms/state-columns", "metrics/probe-unlogged", "atoms/cycle")
    assert [dates[name] for name in names] == ["2026-07-05", "2026-07-05", "2026-09-05", "2026-09-05", None]

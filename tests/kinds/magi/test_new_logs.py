"""What stops a log that the change adds, and only warns once it is committed."""

import pytest

from magi_lint.config.settings import ReaderSettings
from magi_lint.core.reading import Source
from magi_lint.kinds.magi.kind import read
from magi_lint.markup.document import Document
from magi_lint.markup.markdown import parse
from tests.support import CONFIRMED, CRITICAL, METRICS, NEW_LOG, SYNTHESIS, TABLE, VOICES, log, metrics_line

WARNED = "## gabriel probe\n\n- verdict: refuted / severity: warning / affected_atoms: A1\n{}\n"
ANNOTATE = "- Handling: annotate\n"
ABORTED = "## gabriel probe\n\n- verdict: refuted / recommended_action: abort\n- Handling: on hold\n"
TWO = TABLE + "| A2 | When | rota | hours |\n"
RE_MAGI = CRITICAL + "- Handling: re_magi\n"
TEMPLATE = "## Synthesis\n\n統合結論: 裏。\n{}最終結論: 保留。\nAction Items: なし\n"
LIGHT = "# MAGI\n\nMode: lightweight\n\n"


def found(folder):
    return [(finding.severity, finding.rule) for finding in folder.check(ignore=["metrics"])]


@pytest.mark.parametrize(
    ("text", "new", "old"),
    [
        (log(CONFIRMED.replace("finalise", "we slept on it"), SYNTHESIS), "verdict/unstated-branch", None),
        (log(WARNED.format(ANNOTATE), SYNTHESIS), "verdict/missing-notice", None),
        (log(CONFIRMED, SYNTHESIS, mode="Mode: the usual"), "log/unclear", None),
        (log(CONFIRMED + "- confidence: 0.8\n- confidence: 0.9\n", SYNTHESIS), "log/unclear", None),
        (log(CONFIRMED), "log/synthesis-missing", None),
        (log(CONFIRMED, "## Synthesis\n"), "log/synthesis-missing", None),
        (log(CONFIRMED, "## Synthesis\n\n[fill in: the decision]\n"), "log/placeholder", None),
        (log(CONFIRMED, "## Synthesis\n\n**統合結論**: TODO\n"), "log/placeholder", None),
        (log(CONFIRMED, "## Synthesis\n\nTBD\n"), "log/placeholder", None),
        (LIGHT + VOICES.replace("Behind the hall.", "結論: あとで書く"), "log/placeholder", None),
        (log(WARNED.format(ANNOTATE), "> **[WARNING by gabriel]**:\n", SYNTHESIS), "verdict/missing-notice", None),
        (log(WARNED.format(ANNOTATE), "> **[WARNING by gabriel]**: TODO\n", SYNTHESIS), "verdict/missing-notice", None),
        (log(CONFIRMED, SYNTHESIS, table=TWO), "atoms/not-debated", None),
        (log("## Atom A2\n\n- CASPAR: At six.\n", CONFIRMED, SYNTHESIS, table=TWO), "atoms/missing-voice", None),
        (log(CONFIRMED, SYNTHESIS).replace("survey", "A7's conclusion"), "atoms/unknown-reference", None),
        (log(CONFIRMED + "- affected_atoms: A7\n", SYNTHESIS), "probe/unknown-atom", None),
        (log(RE_MAGI, "## re-MAGI\n\n- CASPAR: The gate.\n", CONFIRMED, SYNTHESIS), "verdict/unstated-branch", None),
        (LIGHT + "- MELCHIOR: Yes.\n- BALTHASAR:\n- CASPAR: Yes.\n", "log/no-debate", "atoms/missing-voice"),
        (LIGHT + "- MELCHIOR: Yes.\n- BALTHASAR: skipped\n- CASPAR: Yes.\n", "log/no-debate", "atoms/missing-voice"),
        (LIGHT + "- MELCHIOR: Yes.\n- BALTHASAR: （省略）\n- CASPAR: Yes.\n", "log/no-debate", "atoms/missing-voice"),
    ],
)
def test_an_error_when_new_and_a_warning_after(folder, text, new, old):
    assert found(folder.init().write(NEW_LOG, text)) == [("error", new)]
    assert found(folder.commit()) == [("warning", old or new)]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (log(CONFIRMED, SYNTHESIS, "**Final conclusion**: The hall.\n"), "log/synthesis-missing"),
        (log(CONFIRMED, TEMPLATE.format("")), "log/synthesis-missing"),
        (
            log(CONFIRMED, TEMPLATE.replace("最終結論: 保留。\n", "").format("判定: confirmed\n")),
            "log/synthesis-missing",
        ),
        (log(CONFIRMED, "**[CASPAR]**: By the gate, then.\n", SYNTHESIS), "log/unclear"),
        (LIGHT + f"## Options\n\n- hall\n- gate\n- road\n\n## Debate\n\n{VOICES}", "log/unclear"),
        (LIGHT + f"- Affected modules: till, rota, gate\n\n{VOICES}", "log/unclear"),
        (LIGHT + f"## Divergence\n\n{VOICES}\n## Convergence\n\nThe hall.\n", "log/unclear"),
        (LIGHT + f"## 論点\n\n1. 場所\n2. 時間\n\n## 合議\n\n{VOICES}", "log/unclear"),
        (LIGHT + f"選択肢: 裏 / 門 / 路上\n\n{VOICES}", "log/unclear"),
    ],
)
def test_only_the_author_of_a_new_log_is_asked_about_a_doubtful_step(folder, text, rule):
    assert found(folder.init().write(NEW_LOG, text)) == [("error", rule)]
    assert found(folder.commit()) == []
    assert found(folder.append(NEW_LOG, "\n## Notes\n\nPainted since.\n")) == []
    assert rule not in folder.cli("check", "--all").text


@pytest.mark.parametrize(
    ("text", "step", "rule"),
    [
        (log(CONFIRMED, TEMPLATE.format("判定: confirmed\n")), "Action Items: なし\n", "log/synthesis-missing"),
        (log(CONFIRMED, TEMPLATE.format("判定: confirmed\n")), "判定: confirmed\n", "log/synthesis-missing"),
        (f"{LIGHT}## Divergence\n\n{VOICES}\n## Debate\n\n## Convergence\n\nHall.\n", "## Debate\n", "log/unclear"),
    ],
)
def test_deleting_a_step_from_a_committed_log_is_new(folder, text, step, rule):
    assert found(folder.init().write(NEW_LOG, text).commit()) == []
    assert found(folder.write(NEW_LOG, text.replace(step, ""))) == [("error", rule)]


@pytest.mark.parametrize(
    "recap", ["- verdict: confirmed\n\n", "判定: confirmed\n", "| verdict | confirmed |\n|-|-|\n\n"]
)
def test_a_synthesis_gives_the_result_without_naming_gabriel(folder, recap):
    assert found(folder.init().write(NEW_LOG, log(CONFIRMED, TEMPLATE.format(recap)))) == []


@pytest.mark.parametrize("title", ["**{} の意見**", "**{}'s view**", "**{}**"])
def test_a_bold_line_heads_a_turn(folder, title):
    turns = [f"{title.format(voice)}\n- The hall.\n\n" for voice in ("MELCHIOR", "BALTHASAR", "CASPAR")]
    assert found(folder.init().write(NEW_LOG, LIGHT + "".join(turns))) == []
    turns[1] = "**BALTHASAR の意見は、今回は聞いていない。**\n- The hall.\n\n"
    assert found(folder.write(NEW_LOG, LIGHT + "".join(turns))) == [("error", "log/no-debate")]


def test_a_lightweight_log_with_sections_for_several_atoms(folder):
    assert found(folder.write(NEW_LOG, f"{LIGHT}## Atom A1\n\n{VOICES}")) == []
    assert found(folder.append(NEW_LOG, f"\n## Atom A2\n\n{VOICES}")) == [("error", "log/mode-mismatch")]


@pytest.mark.parametrize(
    ("reasoning", "notice"),
    [
        ("- reasoning: The `drain` floods：（毎年）\n  in May.\n" + ANNOTATE, "The `drain` floods：（毎年） in May."),
        ("- **reasoning**：排水溝が溢れる。\n" + ANNOTATE, "排水溝が溢れる。"),
        ("- **Reasoning:** It floods.\n" + ANNOTATE, "It floods."),
        (ANNOTATE + "\n### Reasoning\n\n> It floods.\n", "It floods."),
        (ANNOTATE + '\n```json\n{"reasoning": "A <b>\\"flood\\"\\n is due"}\n```\n', 'A &lt;b>"flood" is due'),
        (ANNOTATE + "\n| Field | Value |\n|-|-|\n| reasoning | It floods. |\n", "It floods."),
    ],
)
def test_a_missing_notice_is_written_from_the_reasoning(folder, reasoning, notice):
    probe = WARNED.format(reasoning.rstrip())
    folder.write(NEW_LOG, log(probe, SYNTHESIS)).cli("check", "--fix")
    assert folder.read(NEW_LOG) == log(probe, f"> **[WARNING by gabriel]**: {notice}\n", SYNTHESIS)
    assert found(folder) == []


BARE = "## gabriel probe\n\n- verdict: {}\n"
ABORT = BARE.format("refuted / recommended_action: abort")
RULING = "## Ruling\n\nBy the gate.\n"


@pytest.mark.parametrize(
    ("probe", "rest", "written"),
    [
        (BARE.format("confirmed"), [SYNTHESIS], "**Handling**: `proceed_confirmed`"),
        (BARE.format("confirmed\n- 要約: よい。"), ["## Step 5\n\n裏。\n"], "**処理**: `proceed_confirmed`"),
        (BARE.format("inconclusive"), [SYNTHESIS], "> **[NOTE]**: inconclusive"),
        (WARNED.format("- reasoning: It floods."), [SYNTHESIS], "> **[WARNING by gabriel]**: It floods."),
        (CRITICAL, [f"## re-MAGI\n\n{VOICES}", CONFIRMED, SYNTHESIS], "**Handling**: `re_magi`"),
        (
            ABORT,
            ["## Synthesis\n\nThe limit is reached. The conclusion is on hold.\n"],
            "**Handling**: `escalate_abort`",
        ),
        (ABORT, [RULING, SYNTHESIS], "**Handling**: `escalate_abort`"),
        (ABORT + "\n## Escalation\n\nThe conclusion is on hold.\n", [], ""),
        (
            "## gabriel probe\n\nrefuted / info (A1). Summary: It drips.\n",
            [SYNTHESIS],
            "> **[INFO by gabriel]**: It drips.",
        ),
        (ABORT, [SYNTHESIS], None),
        (ABORT, ["## Step 5\n\nPark behind the hall.\n"], None),
        (CRITICAL, [SYNTHESIS], None),
        (BARE.format("confirmed"), [], None),
        (BARE.format("confirmed"), ["## Synthesis\n\nOn hold.\n"], None),
        (BARE.format("confirmed\n- Handling: we slept on it"), [SYNTHESIS], None),
    ],
)
def test_a_handling_is_written_only_where_the_log_shows_the_branch(folder, probe, rest, written):
    folder.write(NEW_LOG, log(probe, *rest)).cli("check", "--fix")
    assert folder.read(NEW_LOG) == log(probe, *[f"{written}\n"] * bool(written), *rest)
    assert bool(found(folder)) == (written is None)


@pytest.mark.parametrize(
    ("line", "demands_aot"),
    [
        ("- 判断ポイント 1 / 影響モジュール 4 / 選択肢 2", True),
        ("**Scope:** three decision points, touching two modules.", True),
        ("There are three decision points: where, when and how.", True),
        ("判断ポイントは三つある。", True),
        ("選択肢は 4 つあるが、AoT の条件を満たさない。", True),
        ("判断ポイント 1 / 選択肢 3 で、条件を満たさない。", True),
        ("## Mode\n\nIt touches three modules.", True),
        ("Viable options: 3 (hall, gate, road)", True),
        ("判断ポイント 2・影響 3・選択肢 3 のいずれにも該当しない。", False),
        ("Options: 2\n\nOptions:\n- hall\n- gate\n- road (closed)\n\n## Debate", False),
        ("The menu has three options.", False),
        ("判断ポイント 2: 時期", False),
        ("- 採用: 選択肢 3", False),
        ("判断ポイント 2 については別に決める。", False),
    ],
)
def test_counts_on_a_line_of_their_own(folder, line, demands_aot):
    assert found(folder.write(NEW_LOG, f"{LIGHT}{line}\n\n{VOICES}")) == [("error", "log/mode-mismatch")] * demands_aot


def test_a_new_log_under_another_name_or_in_another_folder(folder):
    text, astray = log(CONFIRMED, SYNTHESIS), NEW_LOG.replace("artifacts", "notes")
    folder.init().write("docs/artifacts/parking.md", text).write(astray, text).write(METRICS, metrics_line(astray))
    assert found(folder) == [("error", "log/file-name")] * 2
    assert found(folder.commit()) == [("warning", "log/file-name")]


def test_a_recaps_reasoning_does_not_run_on_into_the_final_conclusion(folder):
    recap = "gabriel probe 結果:\nverdict: refuted / reasoning: 浸水する。\n"
    assert found(folder.write(NEW_LOG, log(ABORTED, TEMPLATE.format(recap)))) == []


def test_a_failed_probe_has_no_verdict_of_its_own(folder):
    text = log(CONFIRMED + "- (timeout note)\n\n> **[NOTE]**: It came late.\n", SYNTHESIS)
    assert found(folder.write(NEW_LOG, text)) == [("error", "probe/invalid-output")]


def test_with_no_reasoning_no_notice_is_made_up(folder):
    text = log(WARNED.format(ANNOTATE), SYNTHESIS)
    folder.write(NEW_LOG, text).cli("check", "--fix")
    assert folder.read(NEW_LOG) == text


@pytest.mark.parametrize(
    ("text", "conclusion"),
    [
        (log(CONFIRMED, SYNTHESIS), "Park behind the hall."),
        (log(CONFIRMED, "## Step 5: Synthesis\n\n**統合結論**: 裏。\n\n**最終結論**:\n**門**の脇。\n"), "門の脇。"),
        (
            log(CONFIRMED, "## Synthesis\n\n| Atom | 結論 | 備考 |\n|-|-|-|\n| A1 | 裏 | x |\n| A2 | 柵 | y |\n"),
            "裏; 柵",
        ),
        (log(ABORTED, "## Ruling\n\nBy the gate.\n\n- Date: 2026-05-12\n"), "By the gate."),
        (log(ABORTED, RULING, SYNTHESIS), "Park behind the hall."),
        (log(ABORTED, RULING, "## Synthesis\n\n**Status**: decided by the ruling.\n\nThe hall.\n"), "By the gate."),
        (LIGHT + VOICES, "Behind the hall."),
        (log(CONFIRMED, "## Synthesis\n\n[fill in: the decision]\n"), None),
    ],
)
def test_the_conclusion_for_quoting(text, conclusion):
    quoted = read(Source(NEW_LOG, Document(text, parse), ReaderSettings({}))).conclusion
    assert (quoted and quoted.text) == conclusion


def test_a_log_outside_the_folders_passes_once_its_help_is_followed(repo):
    stray = "notes/" + NEW_LOG.rpartition("/")[2]
    (finding,) = repo.write(stray, log(CONFIRMED, SYNTHESIS)).append(METRICS, metrics_line(anchor=stray)).check()
    assert (finding.rule, "correct its `anchor`" in finding.help) == ("log/file-name", True)
    assert repo.write(NEW_LOG, repo.read(stray)).remove(stray).replace(METRICS, stray, NEW_LOG).check() == []

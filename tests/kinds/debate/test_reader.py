import pytest

from magi_lint.commands.projects import open_project
from magi_lint.engine.options import Options
from tests.support import DEBATE, LOG

ANSWER = "Do not overbook. Fill cancelled slots from a waiting list."
DEFENCE = "#### Codex: DEFEND\n\nReminders turn most absences into cancellations.\n"


@pytest.mark.parametrize(
    "entry",
    [
        "#### **[Codex]**（OpenAI）：defend\n\nx\n",
        "#### Codex — DEFEND\n\nx\n",
        "#### Codex\n\n**STANCE:** DEFEND\n",
        "#### Codex (DEFEND)\n\nx\n",
    ],
)
def test_forms_of_a_stance(healthy, entry):
    facts = healthy.replace(DEBATE, DEFENCE, entry).facts(DEBATE)
    assert facts["rounds"] == [["Gemini", "Codex"], ["Codex", "Gemini"], ["Gemini", "Codex"]]
    assert (facts["stances"], healthy.rules()) == ({"Gemini": "PARTIAL REVISE", "Codex": "DEFEND"}, [])


@pytest.mark.parametrize("stance", ["DEFEND / REVISE", "PARTIAL DEFEND", "YIELD"])
def test_no_stance(healthy, stance):
    assert healthy.replace(DEBATE, "Codex: DEFEND", f"Codex: {stance}").rules() == ["debate/invalid-stance"]


@pytest.mark.parametrize(
    ("answer", "absent"),
    [
        ("R1不在", True),
        ("(timed out twice)", True),
        ("Absent any figures, do not overbook.", False),
        ("院長が不在の日は増やさない。", False),
        ("サーバーが無応答なら返す。", False),
    ],
)
def test_an_answer_about_absence_is_no_absence(healthy, answer, absent):
    assert healthy.replace(DEBATE, ANSWER, answer).rules() == ["debate/too-few-participants"] * absent


@pytest.mark.parametrize(
    ("note", "dropped"),
    [
        ("", True),
        ("Codex's plan would fail.\n", True),
        ("Codex timed out.\n", False),
        ("#### Codex（無応答）\n", False),
    ],
)
def test_a_noted_failure(healthy, note, dropped):
    assert healthy.replace(DEBATE, DEFENCE, note).rules() == ["debate/dropped-participant"] * dropped


@pytest.mark.parametrize("names", [("Failsafe", "R1-Distill"), ("llama3:70b", "llama3:8b"), ("İpek", "Codex")])
def test_a_participant_may_have_any_name(healthy, names):
    healthy.write(DEBATE, healthy.read(DEBATE).replace("Gemini", names[0]).replace("Codex", names[1]))
    assert (healthy.rules(), healthy.facts(DEBATE)["rounds"][0]) == ([], list(names))


@pytest.mark.parametrize("mark", [": timed out", " (timed out twice): no answer came", ": 二度失敗したため不在"])
def test_a_heading_that_notes_an_absence(healthy, mark):
    assert healthy.replace(DEBATE, "#### Codex\n", f"#### Codex{mark}\n").rules() == ["debate/too-few-participants"]


def test_what_is_a_debate(healthy):
    text = healthy.read(DEBATE)
    healthy.write("docs/artifacts/a.md", text.replace("## Debate trajectory", "")).write(
        "docs/debates/b.md", f"```\n{text}```\n"
    )
    summary = healthy.append(LOG, "\n## Debate trajectory\n").cli("--format", "json").json["summary"]
    assert (summary["records"]["debate"], summary["records"]["magi"], summary["not_checked"][0]["count"]) == (2, 1, 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Should the clinic overbook?", "# 第1回 討論: 予約"),
        ("### Round 1: independent", "### 【ラウンド1】independent"),
        ("## Points of dispute", "#### 立場の変化\n\nGemini が譲った。\n\n## 主要な争点"),
        ("## Final judgment", "## Claude の最終判断"),
        ("### Rationale", "### 根拠"),
        ("### Round 2", "#### 共通点\n\n空きを減らしたい。\n\n### Round 2"),
        ("#### Codex\n", "#### Codex案: 失敗時に連絡する\n"),
        ("#### Codex\n", "#### OpenAI Codex\n"),
        ("#### Codex\n", "#### Codex: let unconfirmed bookings time out at noon\n"),
        (ANSWER, "接続エラーのため応答が遅れる場合に備える。"),
        (DEFENCE, DEFENCE + "\n#### Cursor\n\n（批評専任のため R3 は対象外）\n"),
        (DEFENCE, "#### Codex\n\n**最終スタンス**: DEFEND\n"),
        (DEFENCE, "#### Codex: REVISE — the count was ten times too low\n"),
    ],
)
def test_a_sound_record_off_the_template(healthy, old, new):
    assert healthy.replace(DEBATE, old, new).rules() == []


@pytest.mark.parametrize(
    "entries",
    [
        "- **Gemini**: DEFEND\n  - **理由**: 数字\n- **Codex**: STANCE\n  - **理由**: 記録\n",
        "| 参加者 | 立場 | 理由 |\n|---|---|---|\n| Gemini | DEFEND | 数字 |\n| Codex | STANCE | 記録 |\n",
    ],
    ids=["list", "table"],
)
@pytest.mark.parametrize(("stance", "rules"), [("DEFEND", []), ("CONCEDE", ["debate/invalid-stance"])])
def test_a_round_without_headings(healthy, entries, stance, rules):
    text = healthy.read(DEBATE)
    closing = text[text.index("#### Gemini: PARTIAL") : text.index("\n## Points")]
    assert healthy.replace(DEBATE, closing, entries.replace("STANCE", stance)).rules() == rules


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        ("#### Codex (OpenAI): DEFEND\n\nx\n", "debate/duplicate-participant"),
        ("#### Cursor: DEFEND\n\nx\n", "debate/absent-defender"),
    ],
)
def test_an_entry_too_many(healthy, entry, rule):
    healthy.replace(DEBATE, "### Round 2", "#### Cursor\n\n二度失敗したので R1不在とする。\n\n### Round 2")
    assert healthy.replace(DEBATE, DEFENCE, f"{DEFENCE}\n{entry}").rules() == [rule]


def test_what_was_not_judged_is_said_even_in_a_hook(repo):
    text = repo.read(DEBATE)
    closing = text[text.index("#### Gemini: PARTIAL") : text.index("\n## Points")]
    for new, said in (
        ("Both held their ground.\n", "no participant could be read in round 3"),
        (closing + "\n#### Cursor: CONCEDE\n", "Cursor in round 3"),
        (closing + "\n[fill in: the rest]\n", "were not compared"),
    ):
        assert (
            said in repo.write(DEBATE, text.replace(closing, new)).stage().cli("--hook", "--root", str(repo.path)).out
        )


def outline(folder, text):
    out = folder.write(DEBATE, text).cli("inspect", DEBATE).out
    return [" ".join(line.split()) for line in out.splitlines()[1:] if line.strip()]


def test_labelled_entries_and_what_only_looks_like_one(folder):
    text = """### Round 1
- Codex: Use a queue: it is there.
  Wrapped: no entry
  - Nested: no entry
- An item with no colon
- Summary: no entry
- A label that is far too long to be anyone's name: no entry

**Gemini** — polling is simpler than anything that needs a broker

Prose: no entry
### Round 3
**Codex**

**Stance**: DEFEND

**Gemini** — REVISE, since the broker is there already and is paid for
## Disputes
x
## Final judgment
"""
    assert outline(folder, text) == [
        "1 round 1",
        "2 Codex",
        "12 round 3",
        "13 Codex: DEFEND",
        "17 Gemini: REVISE",
        "18 disputes",
        "20 judgment (empty)",
    ]
    assert folder.facts(DEBATE)["rounds"] == [["Codex"], [], ["Codex", "Gemini"]]


def test_rounds_as_tables(folder):
    text = """## Debate trajectory
### Round 1
Their answers, after the costs:

| Option | Cost |
|---|---|
| Queue | 3 |

| Model | Answer |
|---|---|
| Codex | A queue | and a cell too many |
| Codex | Polling |
| Cursor | (timed out) |
### Round 2
| Critic | Of | Point |
|---|---|---|
| Codex | Gemini | Slow |
| Codex | Cursor | Dear |
### Round 3
| Name | Stance | Why |
|---|---|---|
| Codex | REVISE | It keeps no order |
| Gemini | REVISE | Good point |
"""
    found = folder.write(DEBATE, text).check(ignore=["debate/missing-section", "debate/absent-defender"])
    assert [(finding.line, finding.rule) for finding in found] == [
        (12, "debate/duplicate-participant"),
        (23, "debate/bare-revision"),
    ]
    assert folder.facts(DEBATE)["rounds"] == [["Codex", "Codex"], ["Codex", "Codex"], ["Codex", "Gemini"]]


def test_a_failure_may_be_noted_by_a_short_name(healthy):
    healthy.replace(DEBATE, "#### Codex\n", "#### Codex Max\n").replace(DEBATE, DEFENCE, "Codex timed out.\n")
    assert healthy.rules() == []


def test_the_title_and_the_conclusion(folder):
    text = "# **Queue**\n\n## Debate trajectory\n\n## Final judgment\n\nUse the\nqueue.\n\n### Rationale\n\nx"
    with open_project(Options(str(folder.write(DEBATE, text).path))) as project:
        debate = project.records[DEBATE]
    assert (debate.title, debate.conclusion, debate.conclusion_lines) == ("Queue", "Use the queue.", (7, 8))

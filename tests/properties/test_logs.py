import re
import tempfile
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magi_lint.catalogue import RULES
from magi_lint.kinds.deliberation.verdicts import Situation, branch_for
from tests.support import (
    ADR,
    CONFIRMED,
    LOG,
    METRICS,
    NEW_LOG,
    PHASE,
    SYNTHESIS,
    TABLE,
    VOICES,
    Folder,
    gabriel,
    log,
    metrics_line,
)

HANDLINGS = {"finalise": "結論を確定する", "annotate": "併記して進む", "record": "記録のみ"}
FAULTS = {
    "atoms/state-columns": ("書く状態", "備考"),
    "atoms/empty-state": ("方針1 |", "|"),
    "atoms/duplicate-id": ("| A2 |", "| A1 |"),
    "log/mode-missing": ("**モード**", "**モデル**"),
    "verdict/wrong-branch": ("**処理**: ", "**処理**: 再 MAGI を行う\n- 参考: "),
    "metrics/mismatch": ("0.8", "0.9"),
    "probe/unreadable": ("**verdict**: ", "**所感**: un"),
}
SPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no bold": lambda text: text.replace("**", ""),
    "colon in bold": lambda text: text.replace("**: ", ":** "),
    "full width": lambda text: text.replace(": ", "：").replace("(", "（").replace(")", "）"),
    "trailing space": lambda text: text.replace("\n", " \n"),
}


@st.composite
def logs(draw):
    verdict, severity = draw(
        st.sampled_from([("confirmed", "info"), ("inconclusive", "info"), ("refuted", "info"), ("refuted", "warning")])
    )
    branch, atoms, heading = (
        branch_for(Situation(None, None, verdict, severity, False)),
        range(1, draw(st.integers(3, 6))),
        "#" * draw(st.integers(1, 4)),
    )
    rows = "".join(
        f"| A{n} | 問い | {f'A{draw(st.integers(1, n - 1))} の結論' if n > 1 else 'なし'} | 方針{n} |\n" for n in atoms
    )
    blocks = [
        "# MAGI",
        "**モード**: AoT (判断ポイント 2)",
        f"{heading} AoT 分解",
        f"| Atom | 判断内容 | 読む状態 | 書く状態 |\n|-|-|-|-|\n{rows}",
    ]
    for n in atoms:
        blocks += [
            f"{heading} Atom A{n}: 問い",
            *(f"**[{voice}]**: 意見。" for voice in ("MELCHIOR", "BALTHASAR", "CASPAR")),
        ]
    fields = [
        f"**verdict**: {verdict}",
        f"**severity**: {severity}",
        "**confidence**: 0.8",
        *["**affected_atoms**: A1"] * (verdict == "refuted"),
    ]
    joined = draw(st.sampled_from([" / ", "\n- "])).join(draw(st.permutations(fields)))
    blocks += [f"{heading} gabriel probe (初回)", f"- {joined}\n- **処理**: {HANDLINGS[branch.outcome]}"]
    blocks += [f"> **[{branch.notice} by gabriel]**: 指摘 です"] * bool(branch.notice)
    return "\n\n".join([*blocks, f"{heading} Synthesis", "決定。"]) + "\n", metrics_line(
        NEW_LOG, verdict, severity, resolved_action=branch.action
    )


@given(
    logs(),
    st.sampled_from([None, *FAULTS]),
    st.lists(st.sampled_from(list(SPELLINGS)), unique=True),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932"]),
)
def test_a_valid_log_is_clean_a_planted_fault_is_found_and_spelling_changes_neither(record, fault, spellings, encoding):
    text, line = record
    text = text.replace(*FAULTS[fault]) if fault else text
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(scratch).write(METRICS, line).write(NEW_LOG, text)
        first = folder.check(cache=False)
        found = [(finding.rule, finding.line) for finding in first]
        assert [one.rule for one in first if one.severity == "error"] == [fault] if fault else found == []
        for name in sorted(spellings, key="crlf".__eq__):
            text = SPELLINGS[name](text)
        assert [
            (finding.rule, finding.line) for finding in folder.write(NEW_LOG, text.encode(encoding)).check(cache=False)
        ] == found


ASIDES = [
    "保留中のメッセージは破棄する。",
    "請求書の発行は保留する。",
    "The landlord confirmed the rent.",
    "Pending jobs are dropped at midnight.",
    "The invoices are on hold.",
    "That vendor was ruled out.",
    "ユーザーが承認した注文だけを発送する。",
    "障害時のエスカレーション先は当番表にある。",
    "価格には税込額を併記する。",
    "The second round of interviews is in May.",
    "Users can opt out of the newsletter.",
    "The request timeout is 30 s.",
]
ROUND = ["## 再 MAGI", *VOICES.splitlines()]
HEAD = log().strip().split("\n\n")


def probe(severity, handling, notice, advice="re-magi"):
    fields = f"- verdict: refuted / severity: {severity} / affected_atoms: A1 / recommended_action: {advice}"
    return ["## gabriel probe", f"{fields}\n- 処理: {handling}", f"> **[{notice} by gabriel]**: It floods."]


@st.composite
def logs_with_and_without_a_step(draw):
    """A sound log as blocks, the same with its due step taken away, and whether that must be an error."""

    def one_of(*choices):
        return draw(st.sampled_from(choices))

    due, end = one_of("re-magi", "hold", "ruling", "annotate"), ["## Synthesis", "Park behind the hall."]
    if due == "re-magi":
        first = probe("critical", one_of("再 MAGI を指示する", "`re_magi`", "結論を破棄し Step 1 に戻る"), "CRITICAL")
        lack = one_of([], ROUND[:1], ["## 再 MAGI（見送り）", "A1 はそのまま。"], [ROUND[0], "We did not hold it."])
        rest = [*CONFIRMED.strip().split("\n\n"), *end]
        return [*first, *ROUND, *rest], [*first, *one_of([*lack, *rest], [*ROUND, *end], end)], True
    if due == "annotate":
        sound = probe("warning", one_of("併記して進む", "annotate", "AC-W-C-6"), "WARNING")
        lack, is_sure = one_of(("併記しない", True), ("確定", True), ("~~併記~~", False), ("よしなに", False))
        return [*sound, *end], [*probe("warning", lack, "WARNING"), *end], is_sure
    first = probe("critical", one_of("人間にエスカレーション", "`escalate_abort`"), "ABORT", "abort")
    if due == "hold":
        sound = one_of(["Status: on hold"], ["## Synthesis", "保留。"], ["**最終結論**: 保留とする"])
        return [*first, *sound], [*first, *one_of([], end)], True
    sound = one_of(["## 裁定", "裏に置く。"], ["**User decision**: the hall."])
    return [*first, *sound, *end], [*first, *one_of([], ["裁定を仰ぐ。"], ["Ruling: pending"]), *end], True


def findings(blocks):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(scratch).write(NEW_LOG, "\n\n".join(blocks) + "\n")
        found = folder.check(cache=False, select=["atoms", "probe", "verdict"])
    return Counter((finding.severity, finding.rule) for finding in found)


@given(logs_with_and_without_a_step())
def test_taking_a_due_step_away_never_passes(logs):
    sound, lacking, is_sure = logs
    assert not findings([*HEAD, *sound])
    assert ("error" if is_sure else "warning") in dict(findings([*HEAD, *lacking]).keys())


#: What the topic's sentences are made of: the very words that mean something in a label's value.
WORDS = [
    *(aside.rstrip("。.") for aside in ASIDES),
    *("block storage", "up to 3 times", "30日まで", "保留", "on hold", "pending", "the user ruled", "裁定を待つ"),
    *("再 MAGI", "re-MAGI", "escalate", "併記しない", "確定", "finalise", "timeout", "skipped", "実施しない", "TBD"),
    *("gabriel confirmed it", "refuted", "critical", "confidence 0.9", "abort", "lightweight", "軽量", "Synthesis"),
    *("not", "opt-out", "MELCHIOR", "A1", "parallel", "ユーザーが承認した"),
]
#: A sentence may open as a mark does, and goes on to its topic.
MARKS = [
    *("Pending", "Held", "On hold", "Undecided", "Skipped", "None", "Not yet", "Not needed", "No answer", "TBD"),
    *("Awaiting", "Pending user", "Confirmed", "Lightweight mode", "保留", "保留する", "保留とする", "未確定", "まだ"),
    *(
        "承認なしで",
        "回答を待つ",
        "不要",
        "省略",
        "実施しない",
        "見送る",
        "First: some",
        "初回: 無料の",
        "[WARNING] lines",
    ),
]
SENTENCES = st.builds(
    lambda *parts: "{}{}{} {} {}".format(*parts),
    st.sampled_from(["Late", "夜間", *MARKS]),
    st.sampled_from([" ", ", ", " and ", "、", "/", " (late) "]),
    st.sampled_from(["failed jobs", "の区画は"]),
    st.lists(st.sampled_from(WORDS), max_size=3).map(", ".join),
    st.sampled_from(["go to one queue.", "で進める。", "は、見送る。", "are cheap, so not needed."]),
)
#: Each `@` is a sentence about the topic.
HEADER = ["# MAGI", "Mode: AoT", "@"]
DEBATE = [TABLE.replace("survey", "the @"), "## Atom A1", "- MELCHIOR: @\n- BALTHASAR: @\n- CASPAR: @"]
FINALISED = ["## gabriel probe", "- verdict: confirmed\n- reasoning: @\n- Handling: finalise", "@"]
END = ["## Synthesis", "@"]
ABORT = ["## gabriel probe", "- verdict: refuted / recommended_action: abort"]
ESCALATED = [*ABORT, "- Handling: escalate"]
REFUTED = ["## gabriel probe", "- verdict: refuted / severity: critical / affected_atoms: A1"]
WARNED = ["## gabriel probe", "- verdict: refuted / severity: warning / affected_atoms: A1", "- Handling: annotate"]
NO_SYNTHESIS, NOT_HELD, NO_ROUND = "log/synthesis-missing", "verdict/not-held", "verdict/missing-re-magi"


@pytest.mark.parametrize(
    ("header", "rest", "errors"),
    [
        (HEADER, [*FINALISED, *END], []),
        (HEADER, FINALISED, [NO_SYNTHESIS]),
        (["# MAGI", "@"], [*FINALISED, *END], ["log/mode-missing"]),
        (HEADER, END, ["probe/missing"]),
        ([*HEADER, "Requested by: Ana"], END, ["probe/missing"]),
        (HEADER, ["## gabriel probe", "@", *END], ["probe/unreadable"]),
        (HEADER, [*FINALISED[:2], "- timeout: 360 s", *END], []),
        (HEADER, [*WARNED, "Warning: @", *END], ["verdict/missing-notice"]),
        (HEADER, [*ESCALATED, *END], [NOT_HELD]),
        (HEADER, [*ABORT, "- Handling: on hold", *END], [NOT_HELD]),
        (HEADER, [*ESCALATED, "**Final conclusion**: @"], [NOT_HELD]),
        (HEADER, [*ABORT, "> **[ABORT by gabriel]**: @"], [NOT_HELD]),
        (HEADER, [*ESCALATED, "## Ruling", "@", *END], []),
        (HEADER, [*REFUTED, "- Handling: re_magi", "## re-MAGI", "@", *FINALISED, *END], []),
        (HEADER, [*REFUTED, "- Handling: re-MAGI (see the benchmark we ran)", *FINALISED, *END], [NO_ROUND]),
    ],
    ids=range(15),
)
@settings(max_examples=settings().max_examples // 4)
@given(data=st.data())
def test_the_sentences_outside_the_structure_change_no_error(header, rest, errors, data):
    text = re.sub("@", lambda _: data.draw(SENTENCES), "\n\n".join([*header, *DEBATE, *rest]))
    with tempfile.TemporaryDirectory() as scratch:
        found = Folder(scratch).write(NEW_LOG, text).check(cache=False, metrics_optional=True)
    assert [one.rule for one in found if one.severity == "error" or RULES[one.rule].error_when_new] == errors


ENTRY_PARTS = ["A1", "A2", " and ", "と", " ", ", ", "/", "〜", "(", ")", "[", "]", "*", "all", "none", "the plan"]


@given(st.lists(st.lists(st.sampled_from(ENTRY_PARTS), max_size=4).map("".join), max_size=3))
def test_however_gabriel_names_the_atoms_the_log_and_its_line_agree(entries):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(scratch).write(NEW_LOG, log(SYNTHESIS))
        folder.write("answer.json", gabriel("refuted", affected_atoms=entries))
        assert folder.cli("probe", "record", NEW_LOG, "--input", "answer.json").status == 0
        assert folder.errors(cache=False) == []


STEPS = st.tuples(
    st.sampled_from(["edit", "rename", "copy", "delete", "configure", "append"]),
    st.sampled_from([LOG, ADR, METRICS, f"{PHASE}/01-01-PLAN.md", f"{PHASE}/01-02-PLAN.md"]),
    st.integers(0, 50),
)


@settings(max_examples=min(settings().max_examples, 500))  # each example runs whole commands
@given(st.lists(STEPS, max_size=5))
def test_cached_and_uncached_runs_are_equal(steps):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(scratch).copy_example("healthy")
        folder.check()
        for verb, path, number in steps:
            lines = folder.read(path).split("\n") if (folder.path / path).exists() else [""]
            if verb == "edit":
                del lines[number % len(lines)]
            elif verb == "configure":
                folder.configure(
                    [
                        "lang: ja",
                        "vocabulary: {dependency-columns: [判断内容]}",
                        "vocabulary: {rejected: [Accepted]}",
                        "",
                    ][number % 4]
                )
            folder.write(path, "\n".join(lines * (2 if verb == "append" else 1)))
            if verb in ("rename", "copy"):
                folder.write(path.replace("-0", f"-{number % 3}", 1).replace("0001", "0002"), folder.read(path))
            if verb in ("rename", "delete"):
                folder.remove(path)
            assert folder.cli("--format", "json") == folder.cli("--format", "json", "--no-cache")

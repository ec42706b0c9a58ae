import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from magi_lint.kinds.deliberation.verdicts import Situation, branch_for
from tests.support import ADR, LOG, METRICS, NEW_LOG, PHASE, Folder, metrics_line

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
        found = [(finding.rule, finding.line) for finding in folder.check(cache=False)]
        assert folder.errors(cache=False) == [fault] if fault else found == []
        for name in sorted(spellings, key="crlf".__eq__):
            text = SPELLINGS[name](text)
        assert [
            (finding.rule, finding.line) for finding in folder.write(NEW_LOG, text.encode(encoding)).check(cache=False)
        ] == found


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

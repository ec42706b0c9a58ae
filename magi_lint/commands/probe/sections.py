"""The Markdown that the `probe` commands add to a log, in English or Japanese."""

from collections.abc import Mapping, Sequence

from magi_lint.base import language
from magi_lint.base.pattern import unicode_pattern
from magi_lint.commands.probe.answer import Answer
from magi_lint.commands.text import fill_in, literal
from magi_lint.kinds.deliberation.model import VOICES
from magi_lint.kinds.deliberation.verdicts import FORMAT_ERROR, TIMEOUT, Branch

#: Each text in this module is an (English, Japanese) pair. This table is keyed by failure, or else by outcome.
_HANDLING = {
    TIMEOUT: (
        "timed out, so treated as inconclusive; finalise the conclusion",
        "タイムアウトのため inconclusive とみなし、結論を確定する",
    ),
    FORMAT_ERROR: (
        "format error, so treated as inconclusive; finalise the conclusion",
        "フォーマット不備のため inconclusive とみなし、結論を確定する",
    ),
    "escalate": ("escalate to a person; the conclusion is on hold", "人間にエスカレーションし、結論は保留とする"),
    "re-magi": (
        "discard the conclusion; debate the affected atoms again",
        "結論を取り下げ、影響を受ける Atom を合議し直す",
    ),
    "annotate": ("annotate the conclusion with this point and proceed", "指摘を結論に併記して先へ進む"),
    "record": ("record only; the conclusion stands", "指摘は記録のみとし、結論はそのままとする"),
    "finalise": ("finalise the conclusion", "結論を確定する"),
}
_NO_OUTPUT = (
    "gabriel gave no usable answer, so CASPAR's conclusion stands.",
    "gabriel から使える回答が得られず、CASPAR の結論を維持する。",
)
_TURNS = (("the case for", "推進する理由"), ("the risks", "懸念"), ("the conclusion", "結論"))
_RE_MAGI_INPUT = ("The objection above is new input to the debate.", "上の指摘を入力に加えて、もう一度議論する。")
#: Lines for the synthesis. The second replaces the first.
ON_HOLD = ("**Status**: on hold until the user rules.", "**状態**: 保留（ユーザーの裁定待ち）")
RULED = ("**Status**: decided by the user's ruling above.", "**状態**: ユーザーの裁定により決定")
_DEEPEST_HEADING = 6

_BLOCK_MARK = unicode_pattern(r"^(?:\d+(?=[.)])|(?=[#>+=-]))")


def blank_turns(japanese: bool) -> list[str]:
    """A paragraph to fill in for each voice. The mark is Japanese only if the user's language is too."""
    marks = (fill_in(turn[japanese], japanese and language.current() == "ja") for turn in _TURNS)
    return [f"**[{voice}]**: {mark}" for voice, mark in zip(VOICES, marks, strict=True)]


def _heading(level: int, title: str) -> str:
    return f"{'#' * min(level, _DEEPEST_HEADING)} {title}"


def probe_section(level: int, round: int, answer: Answer | None, branch: Branch, japanese: bool) -> list[str]:
    """The paragraphs of a probe's section. After a timeout, `answer` is one that came too late."""
    title = f"gabriel probe（{round + 1} 巡目）" if japanese else f"gabriel probe (round {round + 1})"
    reasoning = literal(answer.reasoning) if answer else ""
    notes = []
    if answer is None or branch.when.failure:
        fields = ["verdict: inconclusive", f"({branch.when.failure} {'注記' if japanese else 'note'})"]
        late = "時間切れの後に届いた回答" if japanese else "Its answer came too late"
        notice = _NO_OUTPUT[japanese] + f" {late}: {reasoning}" * bool(reasoning)
    else:
        output = answer.output
        atoms = map(literal, output.affected_atoms or ())
        values = {
            "verdict": output.verdict,
            "severity": output.severity,
            "affected_atoms": None if output.affected_atoms is None else f"[{', '.join(atoms)}]",
            "confidence": None if output.confidence is None else f"{output.confidence:.10f}".rstrip("0").rstrip("."),
            "recommended_action": output.recommended_action,
            "reasoning": reasoning,
        }
        fields = [f"{name}: {value}" for name, value in values.items() if value]
        notice = reasoning or ("gabriel は理由を示さなかった。" if japanese else "gabriel gave no reasoning.")
        notes = [literal(note.replace("`", "")) for note in answer.notes]
    handling = _HANDLING[branch.when.failure or branch.outcome][japanese]
    fields.append(f"{'処理' if japanese else 'Handling'}: {handling} (`{branch.action}`)")
    if notes:
        fields.append(f"{'備考' if japanese else 'Remarks on the output'}: {'; '.join(notes)}")
    notices = [f"> **{branch.notice_label}**: {notice}"] if branch.notice else []
    return [_heading(level, title), "\n".join(f"- {field}" for field in fields), *notices]


def re_magi_skeleton(level: int, titles: Mapping[str, str], japanese: bool) -> list[str]:
    """The paragraphs of a second round, to be filled in. `titles` has the affected atoms' titles, by id."""
    paragraphs = [_heading(level, "再 MAGI（2 巡目）" if japanese else "re-MAGI (round 2)"), _RE_MAGI_INPUT[japanese]]
    for atom, title in titles.items():
        paragraphs += [_heading(level + 1, f"Atom {atom}: {literal(title)}".removesuffix(": ")), *blank_turns(japanese)]
    return paragraphs if titles else [*paragraphs, *blank_turns(japanese)]


def standing_warning(branch: Branch, atoms: Sequence[str], japanese: bool) -> str:
    """The line in the synthesis that says that gabriel's objection stands."""
    names = literal(", ".join(atoms))
    text = f"{names} への上の指摘は、この結論にも残る。" if japanese else f"The objection above to {names} stands."
    return f"> **{branch.notice_label}**: {text}"


def ruling_section(level: int, text: str, date: str, japanese: bool) -> list[str]:
    paragraphs = filter(None, map(literal, text.replace("\r", "").split("\n\n")))
    return [
        _heading(level, "裁定" if japanese else "Ruling"),
        *(_BLOCK_MARK.sub(r"\g<0>\\", paragraph, count=1) for paragraph in paragraphs),
        f"- {'記録日時' if japanese else 'Date'}: {date}",
    ]


def ruled_synthesis(level: int, japanese: bool) -> list[str]:
    """A synthesis for a log that was put on hold before it had one."""
    return [_heading(level, "AoT Synthesis"), RULED[japanese]]


def opt_out_section(level: int, reason: str, declarer: str, date: str, japanese: bool) -> list[str]:
    labels = ("理由", "opt-out 宣言者", "記録日時") if japanese else ("Reason", "Declared by", "Date")
    values = (literal(reason), "ユーザー" if japanese and declarer == "user" else declarer, date)
    fields = (f"- {label}: {value}" for label, value in zip(labels, values, strict=True))
    return [_heading(level, "gabriel opt-out"), "\n".join(fields)]

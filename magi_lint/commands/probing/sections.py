"""The sections that `probe record` and `probe opt-out` add to a log."""

import re

from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import Branch

_HANDLING = {
    "handle_timeout": (
        "timed out, so treated as inconclusive; finalise the conclusion",
        "タイムアウトのため inconclusive とみなし、結論を確定する",
    ),
    "handle_format_error": (
        "format error, so treated as inconclusive; finalise the conclusion",
        "フォーマット不備のため inconclusive とみなし、結論を確定する",
    ),
    "escalate_abort": ("escalate to a person; the conclusion is on hold", "人間にエスカレーションし、結論は保留とする"),
    "escalate_critical_max": (
        "escalate to a person; the conclusion is on hold",
        "人間にエスカレーションし、結論は保留とする",
    ),
    "re_magi": (
        "discard the conclusion; debate the affected atoms again",
        "結論を取り下げ、影響を受ける Atom を合議し直す",
    ),
    "annotate_warning": ("annotate the conclusion with this point and proceed", "指摘を結論に併記して先へ進む"),
    "record_only": ("record only; the conclusion stands", "指摘は記録のみとし、結論はそのままとする"),
    "proceed_confirmed": ("finalise the conclusion", "結論を確定する"),
    "proceed_inconclusive": ("finalise the conclusion", "結論を確定する"),
}
_NO_OUTPUT = (
    "gabriel gave no usable answer, so CASPAR's conclusion stands.",
    "gabriel から使える回答が得られず、CASPAR の結論を維持する。",
)
_MARKUP = re.compile(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])")
_GIST_LENGTH = 160


def is_japanese(text: str) -> bool:
    return len(re.findall("[ぁ-んァ-ン]", text)) * 50 > len(text)


def literal(text: str) -> str:
    """Any text as one line of Markdown that shows it as it is: no markup, comment or waiver comes of it."""
    line = "".join(character for character in " ".join(text.split()) if character.isprintable())
    return _MARKUP.sub(r"\\\g<0>", line).replace("&", "&amp;").replace("<", "&lt;")


def probe_section(level: int, round: int, output: Output, reasoning: str, branch: Branch, japanese: bool) -> list[str]:
    title = f"gabriel probe（{round + 1} 巡目）" if japanese else f"gabriel probe (round {round + 1})"
    if failure := branch.when.failure:
        fields = ["verdict: inconclusive", f"({failure} {'注記' if japanese else 'note'})"]
        gist = _NO_OUTPUT[japanese]
    else:
        atoms = ", ".join(literal(re.sub(r"[,、/・;]", " ", atom)) for atom in output.affected_atoms or ())
        fields = [
            f"verdict: {output.verdict}",
            f"severity: {output.severity}",
            f"affected_atoms: [{atoms}]",
            f"confidence: {f'{output.confidence:.10f}'.rstrip('0').rstrip('.')}",
            f"recommended_action: {output.recommended_action}",
            f"reasoning: {literal(reasoning)}",
        ]
        sentence = re.split(r"(?<=。)|(?<=\.) ", " ".join(reasoning.split()), maxsplit=1)[0]
        gist = literal(sentence if len(sentence) <= _GIST_LENGTH else sentence[:_GIST_LENGTH] + "...")
    fields.append(f"{'処理' if japanese else 'Handling'}: {_HANDLING[branch.action][japanese]} (`{branch.action}`)")
    notice = ["", f"> **{branch.notice_label}**: {gist}"] if branch.notice else []
    return [f"{'#' * level} {title}", "", *(f"- {field}" for field in fields), *notice]


def opt_out_section(level: int, reason: str, declarer: str, date: str, japanese: bool) -> list[str]:
    labels = ("理由", "opt-out 宣言者", "記録日時") if japanese else ("Reason", "Declared by", "Date")
    values = (literal(reason), "ユーザー" if japanese and declarer == "user" else declarer, date)
    return [
        f"{'#' * level} gabriel opt-out",
        "",
        *(f"- {label}: {value}" for label, value in zip(labels, values, strict=True)),
    ]

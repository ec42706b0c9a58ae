"""New logs and debate records. Each `[fill in: ...]` mark is a finding until it is replaced."""

import re
from collections.abc import Sequence
from datetime import date

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.commands.probing.sections import literal
from magi_lint.kinds.adr.index_rows import link_to
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import stem

_WORDS = {
    "date": ("Date", "日付"),
    "mode": ("Mode", "モード"),
    "aot": ("AoT", "AoT 適用"),
    "lightweight": ("lightweight", "軽量モード"),
    "scan": ("Scan of existing ADRs", "既存 ADR の走査"),
    "scanned": ("which of these bear on the decision", "この判断に関わるもの"),
    "no-adrs": ("The repository has no ADRs.", "このリポジトリに ADR はない。"),
    "columns": ("Decision | Reads | Writes", "判断内容 | 読む状態 | 書く状態"),
    "question": ("the question", "決めること"),
    "reads": ("facts, files or earlier conclusions", "参照する事実、ファイル、先の結論"),
    "writes": ("what it changes", "変わるもの"),
    "MELCHIOR": ("the case for", "推進する理由"),
    "BALTHASAR": ("the risks", "懸念"),
    "CASPAR": ("the conclusion", "結論"),
    "synthesis": ("the decision as a whole", "全体としての決定"),
    "trajectory": ("Debate trajectory", "議論の軌跡"),
    "round1": ("Round 1: independent answers", "ラウンド1: 独立回答"),
    "round2": ("Round 2: critiques", "ラウンド2: 相互批評"),
    "round3": ("Round 3: defence and final view", "ラウンド3: 防御と最終見解"),
    "critique-of": ("'s critique", " の批評"),
    "answer": ("the answer in brief", "回答のあらまし"),
    "critique": ("what is weak in the other answers", "他の回答の弱点"),
    "stance": ("the stance", "立場"),
    "defence": ("the error found, or the counter-evidence", "認めた誤り、または反証"),
    "disputes": ("Points of dispute", "争点"),
    "dispute": ("what they disagreed on", "意見が分かれた点"),
    "judgment": ("Final judgment", "最終判断"),
    "rationale": ("Rationale", "判断根拠"),
    "basis": ("which argument prevailed, and why", "採った論拠とその理由"),
}
_LONGEST_SLUG = 60


def slug(title: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", title.lower()))[:_LONGEST_SLUG].strip("-")
    if not words:
        raise UsageError(say("{title} has no letter or digit to name the file by", title=repr(title)))
    return words


def one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def fill_in(prompt: str, japanese: bool) -> str:
    return f"[{'記入' if japanese else 'fill in'}: {prompt}]"


class _Words:
    def __init__(self, japanese: bool) -> None:
        self.japanese = japanese

    def __getitem__(self, name: str) -> str:
        return _WORDS[name][self.japanese]

    def blank(self, name: str) -> str:
        return fill_in(self[name], self.japanese)


def log_skeleton(path: str, title: str, day: date, mode: str, adrs: Sequence[Adr], japanese: bool) -> str:
    words = _Words(japanese)
    voices = [f"**[{voice}]**: {words.blank(voice)}" for voice in ("MELCHIOR", "BALTHASAR", "CASPAR")]
    blocks = [f"# MAGI: {literal(title)}", f"- **{words['date']}**: {day}\n- **{words['mode']}**: {words[mode]}"]
    if mode == "lightweight":
        return "\n\n".join(blocks + voices) + "\n"
    listed = "\n".join(
        f"- [{literal(adr.title.text if adr.title else stem(adr.path))}]({link_to(adr.path, path)})"
        + f" ({adr.state})" * bool(adr.state)
        for adr in adrs
    )
    blocks += [f"## {words['scan']}", *([listed, words.blank("scanned")] if adrs else [words["no-adrs"]])]
    cells = " | ".join(map(words.blank, ("question", "reads", "writes")))
    blocks += [
        "## AoT Decomposition",
        f"| Atom | {words['columns']} |\n|---|---|---|---|\n| A1 | {cells} |\n| A2 | {cells} |",
    ]
    for atom in ("A1", "A2"):
        blocks += [f"## Atom {atom}: {words.blank('question')}", *voices]
    return "\n\n".join([*blocks, "## AoT Synthesis", words.blank("synthesis")]) + "\n"


def debate_skeleton(title: str, participants: Sequence[str], japanese: bool) -> str:
    if len({name.lower() for name in participants}) < max(len(participants), 2):
        raise UsageError(say("a debate needs two participants at least, each named once"))
    words, names = _Words(japanese), list(map(literal, participants))
    blocks = [f"# {literal(title)}", f"## {words['trajectory']}"]
    for round, suffix, body in (
        ("round1", "", "answer"),
        ("round2", words["critique-of"], "critique"),
        ("round3", f": {words.blank('stance')}", "defence"),
    ):
        blocks.append(f"### {words[round]}")
        blocks += [block for name in names for block in (f"#### {name}{suffix}", words.blank(body))]
    blocks += [
        f"## {words['disputes']}",
        f"- {words.blank('dispute')}",
        f"## {words['judgment']}",
        words.blank("CASPAR"),
    ]
    return "\n\n".join([*blocks, f"### {words['rationale']}", f"- {words.blank('basis')}"]) + "\n"

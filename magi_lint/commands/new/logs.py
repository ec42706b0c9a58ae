"""`new magi` and `new debate`. Each `[fill in: ...]` mark that they write is a finding until it is replaced."""

import shlex
from collections.abc import Sequence
from datetime import date

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import tidy
from magi_lint.base.pattern import unicode_pattern
from magi_lint.commands.probe.sections import blank_turns, fill_in, literal
from magi_lint.commands.refactor.revision import Revision
from magi_lint.commands.refactor.verification import revise
from magi_lint.decisions.search import SearchResult, nearest_decisions
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.indexes import link_to
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.debate.kind import OWN_FOLDER
from magi_lint.kinds.magi.model import FOLDERS
from magi_lint.report.changes import Changed
from magi_lint.report.decisions import nearest_lines

#: In English and in Japanese.
_WORDS = {
    "date": ("Date", "日付"),
    "mode": ("Mode", "モード"),
    "aot": ("AoT", "AoT 適用"),
    "lightweight": ("lightweight", "軽量モード"),
    "scan": ("Scan of existing ADRs", "既存 ADR の走査"),
    "scanned": ("which of these bear on the decision", "この判断に関わるもの"),
    "no-adrs": ("The repository has no ADRs.", "このリポジトリに ADR はない。"),
    "none-near": ("No earlier decision is near this title.", "この題に近い既存の決定はない。"),
    "how-to-probe": (
        "Once CASPAR has concluded, run gabriel and give its JSON to `{command}`.\n"
        "That writes the probe and its metrics line, and says what comes next.",
        "CASPAR が結論を出したら gabriel を実行し、その JSON を `{command}` に渡す。\n"
        "probe の節とメトリクスの行が書かれ、次にすることが示される。",
    ),
    "columns": ("Decision | Reads | Writes", "判断内容 | 読む状態 | 書く状態"),
    "question": ("the question", "決めること"),
    "reads": ("facts, files or earlier conclusions", "参照する事実、ファイル、先の結論"),
    "writes": ("what it changes", "変わるもの"),
    "conclusion": ("the conclusion", "結論"),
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
_WORD = unicode_pattern(r"[^\W_]+")


def slug(title: str) -> str:
    words = "-".join(_WORD.findall(title.lower()))[:_LONGEST_SLUG].strip("-")
    if not words:
        raise UsageError(say("{title} has no letter or digit to name the file by", title=repr(title)))
    return words


def _words() -> dict[str, str]:
    return {name: pair[language.current() == "ja"] for name, pair in _WORDS.items()}


def _blank(name: str) -> str:
    return fill_in(_words()[name], language.current() == "ja")


def _log_skeleton(path: str, title: str, day: date, mode: str, scan: Sequence[str]) -> str:
    """`scan` has the paragraphs of its ADR scan."""
    words, voices = _words(), blank_turns(language.current() == "ja")
    blocks = [f"# MAGI: {literal(title)}", f"- **{words['date']}**: {day}\n- **{words['mode']}**: {words[mode]}"]
    if mode == "lightweight":
        return "\n\n".join(blocks + voices) + "\n"
    command = f"magi-lint probe record {shlex.quote(path)} --input FILE"
    blocks += [f"<!-- {words['how-to-probe'].format(command=command)} -->", f"## {words['scan']}", *scan]
    cells = " | ".join(map(_blank, ("question", "reads", "writes")))
    blocks += [
        "## AoT Decomposition",
        f"| Atom | {words['columns']} |\n|---|---|---|---|\n| A1 | {cells} |\n| A2 | {cells} |",
    ]
    for atom in ("A1", "A2"):
        blocks += [f"## Atom {atom}: {_blank('question')}", *voices]
    return "\n\n".join([*blocks, "## AoT Synthesis", _blank("synthesis")]) + "\n"


def _adr_scan(path: str, nearest: Sequence[SearchResult], *, has_adrs: bool) -> list[str]:
    words = _words()
    if not nearest and not has_adrs:
        return [words["no-adrs"]]
    items = (
        f"- [{literal(found.title)}]({link_to(found.path, path)})"
        + f" ({literal(found.status or '')})" * bool(found.status)
        for found in nearest
    )
    return ["\n".join(items) or words["none-near"], _blank("scanned")]


def _debate_skeleton(title: str, participants: Sequence[str]) -> str:
    if len({name.lower() for name in participants}) < max(len(participants), 2):
        raise UsageError(say("a debate needs two participants at least, each named once"))
    words, names = _words(), list(map(literal, participants))
    blocks = [f"# {literal(title)}", f"## {words['trajectory']}"]
    for round, suffix, body in (
        ("round1", "", "answer"),
        ("round2", words["critique-of"], "critique"),
        ("round3", f": {_blank('stance')}", "defence"),
    ):
        blocks.append(f"### {words[round]}")
        blocks += [block for name in names for block in (f"#### {name}{suffix}", _blank(body))]
    blocks += [f"## {words['disputes']}", f"- {_blank('dispute')}", f"## {words['judgment']}", _blank("conclusion")]
    return "\n\n".join([*blocks, f"### {words['rationale']}", f"- {_blank('basis')}"]) + "\n"


def _folder(revision: Revision, kind: str, default: str) -> str:
    return next(iter(revision.project.config.folders.get(kind, ())), default)


def new_log(options: Options, title: str, day: date, mode: str, *, dry_run: bool = False) -> Changed:
    def plan(revision: Revision) -> None:
        path = tidy(f"{_folder(revision, 'magi', FOLDERS[0])}/{day}-magi-{slug(title)}.md")
        nearest = nearest_decisions(revision.project, title)
        scan = _adr_scan(path, nearest, has_adrs=bool(revision.project.of(Adr)))
        revision.create(path, _log_skeleton(path, title, day, mode, scan).encode())
        revision.notices += nearest_lines(nearest)

    return revise(options, plan, dry_run=dry_run)


def new_debate(
    options: Options, title: str, day: date, participants: Sequence[str], *, dry_run: bool = False
) -> Changed:
    def plan(revision: Revision) -> None:
        # With `magi-` after its date, it would be taken for a log.
        path = tidy(f"{_folder(revision, 'debate', OWN_FOLDER)}/{day}-{slug(title).removeprefix('magi-')}.md")
        revision.create(path, _debate_skeleton(title, participants).encode())

    return revise(options, plan, dry_run=dry_run)

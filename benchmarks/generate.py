"""Seeded repositories of healthy records, in the sizes and the mix of Markdown that real ones have."""

import json
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

METRICS = ".claude/gabriel-metrics.log"
_JAPANESE = (
    [
        "在庫の同期",
        "請求書の再発行",
        "検索の索引",
        "夜間の集計",
        "権限の引き継ぎ",
        "通知の宛先",
        "画像の縮小",
        "監査の記録",
    ],
    [
        "月末に遅くなる",
        "手作業が残っている",
        "二重に走ることがある",
        "設定だけで切り替えられる",
        "先に計測しておきたい",
        "戻し方が決まっていない",
    ],
)
_ENGLISH = (
    [
        "The stock sync",
        "Reissuing an invoice",
        "The search index",
        "The nightly roll-up",
        "A change of owner",
        "The audit trail",
    ],
    [
        "slows down at the end of a month",
        "still needs a person",
        "sometimes runs twice",
        "can be switched by a setting",
        "has no way back",
    ],
)


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def sentence(self, japanese: bool) -> str:
        subjects, predicates = _JAPANESE if japanese else _ENGLISH
        subject, number = self.random.choice(subjects), self.random.randint(2, 99)
        subject = self.random.choice([subject] * 3 + [f"**{subject}**", f"{subject} (`jobs/task_{number}.py`)"])
        predicate = self.random.choice(predicates)
        return f"{subject}は{predicate}（{number} 件）。" if japanese else f"{subject} {predicate}, in {number} cases. "

    def text(self, japanese: bool, sentences: int) -> str:
        return "".join(self.sentence(japanese) for _ in range(sentences)).strip()

    def blocks(self, japanese: bool, count: int) -> Iterator[str]:
        for _ in range(count):
            lines = [self.text(japanese, self.random.randint(1, 3)) for _ in range(self.random.randint(2, 5))]
            yield self.random.choices(
                [
                    "\n".join(lines),
                    "\n".join(f"- {line}" for line in lines),
                    "\n".join(
                        f"{number}. {line}\n   - {self.sentence(japanese)}" for number, line in enumerate(lines, 1)
                    ),
                    "| # | Point |\n|--|--|\n"
                    + "\n".join(f"| {number} | {line} |" for number, line in enumerate(lines)),
                    "> " + "\n> ".join(lines),
                    "```sh\nmake sync\nmake verify\n```",
                ],
                [8, 5, 2, 2, 1, 1],
            )[0]

    def log(self, day: date) -> str:
        atoms = [f"A{number}" for number in range(1, self.random.randint(4, 6))]
        rows = (
            f"| {atom} | {self.sentence(True)} | {before} の結論 | `conf/{atom}.toml` |"
            for before, atom in zip(["先月", *atoms], atoms, strict=False)
        )
        blocks = [f"# MAGI: {self.sentence(True)}", f"**日付**: {day}\n**モード**: AoT 適用", "## AoT Decomposition"]
        blocks.append("| Atom | 判断内容 | 読む状態 | 書く状態 |\n|--|--|--|--|\n" + "\n".join(rows))
        for atom in atoms:
            blocks.append(f"## Atom {atom}: {self.sentence(True)}")
            for voice in ("MELCHIOR", "BALTHASAR", "CASPAR"):
                blocks += [f"**[{voice}]**: {self.text(True, 3)}", *self.blocks(True, 2)]
        blocks += [
            "## gabriel probe",
            "- verdict: **refuted** / severity: **warning** / confidence: 0.7\n- affected_atoms: A2\n- "
            "処理: 指摘を併記して進む",
            f"> **[WARNING by gabriel]**: {self.text(True, 2)}",
            "## AoT Synthesis",
            *self.blocks(True, 3),
        ]
        return "\n\n".join(blocks) + "\n"

    def adr(self, number: int, day: date) -> str:
        blocks = [f"# {number}. {self.sentence(False).strip()}", f"Date: {day}", "## Status", "Accepted"]
        for section in ("Context", "Options", "Decision", "Consequences"):
            blocks += [f"## {section}", *self.blocks(False, 7)]
        blocks += [f"See [the record before](./{number - 1:05}-choice.md)."] * (number > 1)
        return "\n\n".join(blocks) + "\n"

    def plan(self, phase: int, number: int) -> str:
        depends_on = f'"{phase:02}-{number - 1:02}"' * (number > 1)
        truths = "".join(f'    - "{self.sentence(False).strip()}"\n' for _ in range(6))
        head = (
            f"---\nphase: {phase:02}-work\nwave: {number}\ndepends_on: [{depends_on}]\nfiles_modified:\n  - "
            f"src/part_{number}.py\nmust_haves:\n  truths:\n{truths}---\n"
        )
        actions = ("\n\n".join(self.blocks(False, 8)) for _ in range(3))
        tasks = (
            f'<task type="auto">\n  <files>src/part_{number}.py</files>\n  <action>\n{action}\n  </action>\n</task>'
            for action in actions
        )
        return f"{head}\n<tasks>\n" + "\n\n".join(tasks) + "\n</tasks>\n"

    def debate(self) -> str:
        blocks = ["## 議論の軌跡"]
        for round, suffix in ((1, ""), (2, " の批評"), (3, ": DEFEND")):
            blocks.append(f"### ラウンド{round}")
            blocks += [f"#### {name}{suffix}\n\n{self.text(True, 12)}" for name in ("Claude", "Codex", "Gemini")]
        return (
            "\n\n".join(blocks + [f"## {title}\n\n{self.text(True, 4)}" for title in ("争点", "最終判断", "判断根拠")])
            + "\n"
        )

    def metrics_line(self, day: date, anchor: str, confidence: float = 0.7) -> str:
        output = {
            "verdict": "refuted",
            "severity": "warning",
            "affected_atoms_count": 1,
            "recommended_action": "proceed",
            "confidence": confidence,
        }
        entry = {
            "timestamp": f"{day}T{self.random.randrange(24):02}:{self.random.randrange(60):02}:00+09:00",
            "session_id": f"{self.random.getrandbits(64):x}",
            "mode": "aot",
            "gate_decision": "run",
            "invoked": True,
            "gabriel_output": output,
            "resolved_action": "annotate_warning",
            "retry_count": 0,
            "elapsed_ms": self.random.randint(20_000, 300_000),
            "anchor": anchor,
        }
        return json.dumps(entry) + "\n"


def _records(writer: Writer, count: int) -> Iterator[tuple[str, str]]:
    """Of every ten records: three logs, three ADRs, three plans and a debate."""
    adrs = plans = 0
    for place in range(count):
        day = date(2025, 1, 1) + timedelta(place % 600)
        if place % 10 < 3:
            path = f"docs/artifacts/{day}-magi-topic-{place}.md"
            yield from ((path, writer.log(day)), (METRICS, writer.metrics_line(day, path)))
        elif place % 10 < 6:
            adrs += 1
            yield f"docs/adr/{adrs:05}-choice.md", writer.adr(adrs, day)
        elif place % 10 < 9:
            phase, number = plans // 6 + 1, plans % 6 + 1
            plans += 1
            yield f".planning/phases/{phase:02}-work/{phase:02}-{number:02}-PLAN.md", writer.plan(phase, number)
        else:
            yield f"docs/debates/{day}-topic-{place}.md", writer.debate()


def generate(root: Path, records: int, *, extra_metrics_lines: int = 0, seed: int = 1) -> None:
    writer = Writer(seed)
    for path, text in _records(writer, records):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        with (root / path).open("a", encoding="utf-8", newline="\n") as file:
            file.write(text)
    if extra_metrics_lines:
        (root / "docs/audit.txt").write_text("Probes of audits are anchored here.\n", encoding="utf-8")
        with (root / METRICS).open("a", encoding="utf-8", newline="\n") as file:
            for place in range(extra_metrics_lines):
                day = date(2025, 1, 1) + timedelta(place // 200)
                file.write(writer.metrics_line(day, "docs/audit.txt", writer.random.randint(30, 99) / 100))


def generate_typed_adrs(root: Path, records: int, seed: int = 1) -> None:
    """ADRs with the front matter that adrkit asks for, so that both tools read them."""
    writer, day = Writer(seed), date(2026, 1, 5)
    (root / "docs/adr").mkdir(parents=True)
    for number in range(1, records + 1):
        body = writer.adr(number, day).replace(f"./{number - 1:05}-", f"./{number - 1:04}-")
        fields = f'schemaVersion: 0.1.0\nid: "{number:04}"\ntitle: Choice {number}\nstatus: accepted\ndate: {day}'
        text = f'---\n{fields}\ndeciders: ["@team"]\n---\n\n{body}'
        (root / f"docs/adr/{number:04}-choice.md").write_text(text, encoding="utf-8")

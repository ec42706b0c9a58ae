"""Seeded planning folders that are awkward for a scheduler."""

from random import Random
from typing import NamedTuple

#: A phase's folder, what `phase-plan-index` is asked for, and what its plans' names start with.
PHASES = [
    ("01-base", "01", "01"),
    ("12-export", "12", "12"),
    ("02.1-hotfix", "02.1", "02.1"),
    ("02.10-late", "02.10", "02.10"),
    ("07B-split", "07B", "07B"),
    ("3-short", "3", "3"),
    ("CK-04-api", "04", "CK-04"),
    ("CK-05-web", "05", "05"),
    ("APP_2-06-sync", "06", "APP_2-06"),
    ("08-03-handles", "08-03", "08-03"),
    ("09-a*b&c,d", "09", "09"),
]
SLUGS = ["", "", "", "-api", "-Auth-flow", "-2fa", "-404-page", "-plan-parser", "-v1.2", "-認証"]
USUAL_NAMES = ["{phase}-{number}{slug}-PLAN.md"] * 6 + ["plans/PLAN-{number}{slug}.md"]
ODD_NAMES = [
    "PLAN.md",
    "{number}-PLAN.md",
    "{phase}-{number}b{slug}-PLAN.md",
    "{phase}-{bare}{slug}-PLAN.md",
    "{phase}-1{number}{slug}-PLAN.md",
    "{phase}-02-{number}-PLAN.md",
    "{phase}-01{slug}-PLAN.md",
    "{phase}-{number}.1-PLAN.md",
    "plans/{phase}-PLAN-{number}{slug}.md",
    "plans/plan-{number}.md",
    "plans/{phase}-{number}-PLAN.md",
    "{phase}-PLAN-{number}{slug}.md",
    "{phase}-{number}{slug}-plan.md",
    "{number}-plan/PLAN.md",
    "step-{number}.md",
]
USUAL_ENTRIES = ["{stem}", "{phase}-{number}", "{number}"]
ODD_ENTRIES = [
    "{upper}",
    "{bare}",
    "{number}b",
    "{name}",
    "./{name}",
    "{stem}-PLAN",
    "{short}-{number}",
    "{phase}-{bare}",
    "{phase}/{number}",
    "Plan {number}",
    "PLAN-{number}",
    "plans/PLAN-{number}{slug}",
    "{phase}-{number} (the schema)",
    " {phase}-{number}",
    "{phase}-77",
    "55-01",
]
#: Lines of front matter: some that GSD reads though they are not YAML, and some sound ones that it refuses.
ODDITIES = [
    "title: Fix: the parser",
    "title: Fix:",
    "title: `a`: b",
    "title: one\ntitle: two",
    "must_haves:\n  truths: [a]\n  truths: [b]",
    "must_haves:\n  truth: Fix: the parser",
    'pattern: "find\\(x\\d"',
    'title: "one" and "two"',
    "title: `code` first",
    "title: @team",
    "title: *bold*",
    "title: &name text",
    "base: &base [a]\ncopy: *base",
    "title: a & b, yes ! no",
    "title: !important thing",
    "title: !!str 5",
    "title: 'it's'",
    "title: [unclosed",
    "routes: [app/[id]/page.tsx]",
    "notes:\n\t- tabbed",
    "notes:\n\u3000- wide",
    "title:\ttabbed",
    "title：wide",
    "title:tight",
    "title: a\0b",
    "title: a\x1bb",
    "title: 🚀 go",
    'title: "\\ud83d\\ude80"',
    "notes: |\n  one: two: three\n  &four",
    "notes: [\n  a,\nb\n]",
    "notes:\n- a\n  - b\n - c",
    "# a comment: with: colons",
    "depends_on: []",
    "status: draft",
    "status: superseded",
    "status: Superseded  # by the next",
    "status: superseded\nstatus: active",
    "...",
]
FRAMES = [
    "\n---\n{}\n---\n",
    "# Plan\n\n---\n{}\n---\n",
    "<!-- draft -->\n---\n{}\n---\n",
    "--- \n{}\n---\n",
    "\ufeff---\n{}\n---\n",
    "---\n{}\n----\n",
    "---\n{}\n--- \n",
    "---\n{}\n...\n",
    "---\n{}\n",
    "---\n{}\n\nSome words.\n\n---\n",
]
SUMMARIES = ["Done.\n"] * 4 + [
    "---\nstatus: complete\n---\n",
    "---\nstatus: halted\n---\n",
    "---\nstatus: blocked\n---\n",
    '---\nstatus: "Blocked"  # on a key\n---\n',
    "---\ntitle: Stop: no key\nstatus: blocked\n---\n",
    "---\ntitle: `x`\nstatus: blocked\n---\n",
    "\n---\nstatus: blocked\n---\n",
    "---\nstatus: blocked\nstatus: complete\n---\n",
]
SUMMARY_NAMES = ["{stem}-SUMMARY.md", "{phase}-{number}-SUMMARY.md", "{swapped}"] * 2 + [
    "{short}-{number}-SUMMARY.md",
    "{upper}-SUMMARY.md",
    "{stem}-PLAN-SUMMARY.md",
    "{phase}-{number}-notes-SUMMARY.md",
    "{phase}-{bare}-SUMMARY.md",
    "SUMMARY.md",
]
SETTINGS = ["true", "false", "null", '"false"', '{"enabled": false}', '{"enabled": true}', '{"plan_level": false}']


class Planning(NamedTuple):
    files: dict[str, str]
    #: The phase's folder from the project's root.
    folder: str
    phase: str
    workstream: str


def _parts(random: Random, phase: str, number: int, odd: float) -> dict[str, str]:
    parts = {"phase": phase, "number": f"{number:02}", "bare": str(number), "slug": random.choice(SLUGS)}
    name = random.choice(ODD_NAMES if random.random() < odd else USUAL_NAMES).format(**parts)
    stem = name.removesuffix(".md").removesuffix("-PLAN")
    short = phase.rpartition("-")[2]
    swapped = "SUMMARY".join(name.rsplit("PLAN", 1)) if "PLAN" in name else f"{phase}-99-SUMMARY.md"
    return parts | {"name": name, "stem": stem, "upper": stem.upper(), "short": short, "swapped": swapped}


def _depends_on(random: Random, entries: list[str]) -> str:
    quoted = [f'"{entry}"' if entry != entry.strip() or random.random() < 0.5 else entry for entry in entries]
    usual = [f"depends_on: [{', '.join(quoted)}]", "depends_on:" + "".join(f"\n  - {entry}" for entry in quoted)]
    odd = [
        f"depends_on: {', '.join(entry.strip() for entry in entries) or 'none'}",
        f"depends-on: [{', '.join(quoted)}]",
        f"depends_on: [[{', '.join(quoted)}]]",
        "depends_on:" + "".join(f"\n- plan: {entry}" for entry in quoted),
    ]
    return random.choice(usual * 6 + odd)


def _plan(random: Random, targets: list[dict[str, str]], odd: float) -> str:
    entries = [
        random.choice(ODD_ENTRIES if random.random() < 2 * odd else USUAL_ENTRIES).format(**to) for to in targets
    ]
    lines = [
        f"wave: {random.choice(['1', '1', '1', '2', '2', '3', '0', '00', '0.5', '1.5', 'one'])}",
        _depends_on(random, entries),
        f"{random.choice(['files_modified', 'files-modified'])}: [src/{random.choice('abc')}.py]",
    ]
    while random.random() < odd:
        lines.insert(random.randrange(1, len(lines) + 1), random.choice(ODDITIES))
    frame = random.choice(FRAMES) if random.random() < odd / 2 else "---\n{}\n---\n"
    text = frame.format("\n".join(lines)) + f"\n<objective>{'Build the next part. ' * 10}</objective>\n"
    return text.replace("\n", "\r\n") if random.random() < 0.1 else text


def planning(seed: int) -> Planning:
    random = Random(seed)
    odd = random.choice([0, 0.1, 0.4])
    workstream = random.choice(["", "", "web"])
    home = f".planning/workstreams/{workstream}" if workstream else ".planning"
    name, asked, phase = random.choice(PHASES)
    folder = f"{home}/phases/{name}"
    files = {f"{home}/phases/55-other/55-01-PLAN.md": "---\nwave: 1\n---\n"}
    for place in dict.fromkeys((".planning", home)):
        if random.random() < 0.4:
            files[f"{place}/config.json"] = f'{{"parallelization": {random.choice(SETTINGS)}}}'
    plans = [_parts(random, phase, number, odd) for number in range(1, random.randint(3, 7))]
    for place, parts in enumerate(plans):
        earlier = plans if random.random() < 0.05 else plans[:place]
        targets = random.sample(earlier, min(len(earlier), random.choice([0, 1, 1, 2])))
        files[f"{folder}/{parts['name']}"] = _plan(random, targets, odd)
        if random.random() < 0.4:
            files[f"{folder}/{random.choice(SUMMARY_NAMES).format(**parts)}"] = random.choice(SUMMARIES)
    return Planning(files, folder, asked, workstream)

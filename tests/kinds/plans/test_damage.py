"""Whatever is typed into a planning folder, the run ends with findings that point into their lines."""

import os
from random import Random

import pytest

from tests.kinds.plans.planning import PHASE, ROADMAP, path_of
from tests.support import plan

FILES = {
    path_of(1): plan("", 'a.py, "src/{a,b}/*.py"', "wave: 1\ncoupling_justified: ['01-03: x']", "<files>b.py</files>"),
    path_of(2): plan("1, 09", "src/", "wave: 1\nrequirements: [A-1]", "<files>a.py (new), b.py</files> D-01..D-02"),
    path_of(3): "---\nfiles_modified:\n  - src/a/x.py\n  - db/[0-9]*\n---\n<read_first>a.py</read_first>\n",
    path_of(4): plan("", "a.py", "phase: 02", '<task type="checkpoint">'),
    path_of(4, "SUMMARY"): "---\nstatus: done\nkey-files:\n  created:\n    - a.py: x\n    - path: b.py\n---\n",
    f"{PHASE}/01-CONTEXT.md": "## Decisions\n- **D-03:** x\n",
    ROADMAP: "## Phase 1: Kiln\n**Wave 1**\n- [x] 01-02-PLAN.md — x\n\n| Phase | Plans |\n|-|-|\n| 1. Kiln | 2/2 |\n",
}
PIECES = [
    *"\n\n\t \u3000\u2028\r-:：,[]{}()*?&!|#\"'`\\/.0🔥",
    "---",
    "<!--",
    "-->",
    "```",
    "<files>",
    "[9-0]",
    ": ",
    "? ",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MAGI_LINT_DAMAGE_SEEDS", "40"))))
def test_damaged_files(folder, seed):
    random = Random(seed)
    for path, text in FILES.items():
        for _ in range(random.randrange(5)):
            place = random.randrange(len(text))
            text = text[:place] + random.choice(PIECES) + text[place + random.randrange(3) :]
        folder.write(path, text)
    for finding in folder.check():
        assert finding.column < finding.end_column <= len(finding.source) + 2, finding
    assert folder.cli("inspect").status in (0, 1)

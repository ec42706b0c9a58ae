import re
from datetime import date

import pytest

from tests.support import ADR

UNFILLED = {"log/placeholder", "atoms/empty-state", "probe/missing", "adr/placeholder", "debate/placeholder"}


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("kind", [["magi"], ["magi", "--mode", "lightweight"], ["adr"], ["debate"]], ids=" ".join)
def test_a_skeleton_fails_only_for_being_unfilled(healthy, kind, lang):
    path = healthy.cli("new", *kind, "駐車場 <b>|*", "--lang", lang).out.strip()
    assert healthy.cli("--strict").status == 1
    assert set(healthy.rules()) <= UNFILLED
    assert all(finding.pending for finding in healthy.check())
    text = re.sub(r"\[(fill in: the stance|記入: 立場)\]", "DEFEND", healthy.read(path))
    healthy.write(path, re.sub(r"\[(fill in|記入): [^]]*\]", lambda mark: f"text {mark.start()}", text))
    assert healthy.rules() == ["probe/missing"] * (kind == ["magi"])


def test_a_log_lists_the_nearest_decisions_and_is_never_overwritten(healthy):
    ran = healthy.cli("new", "magi", "one database")
    assert ADR in ran.err
    assert "[Keep bookings in one database](../adr/0001-" in healthy.read(ran.out.strip())
    assert "exists already" in healthy.cli("new", "magi", "one database").err


@pytest.mark.parametrize(
    ("name", "text", "new_name", "start"),
    [
        (
            "0007-a.md",
            "# 7. A\n\nDate: 2024-01-01\n\n## Status\n\nAccepted\n",
            "0008-b.md",
            "# 8. B\n\nDate: {today}\n\n## Status\n\nAccepted\n",
        ),
        (
            "007-a.md",
            "---\nstatus: accepted\n---\n# A\n",
            "008-b.md",
            "---\nstatus: accepted\nsupersedes: ADR-007\n---\n# B\n",
        ),
        (
            "ADR-7-a.md",
            "# ADR-7: A\n\n- **Status:** Accepted (in May)\n- **Date:** 2024-05-01\n",
            "ADR-8-b.md",
            "# ADR-8: B\n\n- **Status:** Accepted\n- **Date:** {today}\n",
        ),
        ("0007-a.md", "# A\n\n**Status: `Accepted`**\n", "0008-b.md", "# B\n\n**Status: `Accepted`**\n"),
        (
            "0007-a.md",
            "# ADR-0007: あれ\n\n| 項目 | 内容 |\n|--|--|\n| 状態 | 承認済み |\n",
            "0008-b.md",
            "# ADR-0008: B\n\n| 項目 | 内容 |\n|--|--|\n| 状態 | 承認済み |\n",
        ),
        ("20240101-a.md", "# A\n\n- Status: accepted\n", "{stamp}-b.md", "# B\n\n- Status: accepted\n"),
    ],
    ids=range(6),
)
def test_an_adr_follows_its_folder_and_updates_the_old_record(folder, name, text, new_name, start):
    days = {"today": date.today(), "stamp": date.today().strftime("%Y%m%d")}
    folder.write(f"decisions/{name}", text).write(
        "decisions/README.md", f"| ADR | Status |\n|--|--|\n| [A]({name}) | Accepted |\n"
    )
    path = folder.cli("new", "adr", "B", "--supersedes", name).out.strip()
    assert path == f"decisions/{new_name.format(**days)}"
    assert folder.read(path).startswith(start.format(**days))
    assert (folder.facts(f"decisions/{name}")["status"], set(folder.rules())) == ("superseded", {"adr/placeholder"})


def test_the_first_adr_and_an_unknown_predecessor(folder):
    assert (folder.cli("new", "adr", "B", "--supersedes", "3").status, folder.contents()) == (2, {})
    assert folder.facts(folder.cli("new", "adr", "B").out.strip())["status"] == "proposed"


def test_a_new_adr_has_the_usual_sections_though_the_newest_lacks_one(folder):
    for number, middle in enumerate(["Decision", "Decision", "Proposal"], 1):
        folder.write(f"docs/adr/000{number}-x.md", f"# X\n\nStatus: Accepted\n\n## Context\n\na\n\n## {middle}\n\nb\n")
    folder.cli("new", "adr", "y")
    assert "## Decision" in folder.read("docs/adr/0004-y.md")

"""Decisions that a project inherits."""

import pytest

import magi_lint
from tests.support import Folder

SHARED = "vendor/rules"
RECORD = "docs/adr/0007-no-redis.md"
TEXT = """\
# 7. Keep sessions out of Redis

## Status

Accepted

## Decision

Sessions stay in the database. See [the study](gone.md).

## Confirmation

```yaml
enforce:
  - forbid-text: redis
    in: [src]
```
"""


@pytest.fixture(params=["ignored", "submodule", "tracked"])
def heir(request, folder):
    folder.init().configure(f"inherit: [{SHARED}]").write("src/a.py", "print()\n")
    shared = Folder(folder.path / SHARED).write(RECORD, TEXT)
    if request.param == "ignored":
        folder.write(".gitignore", "vendor\n")
    elif request.param == "submodule":
        shared.init().commit()
    return folder.commit()


@pytest.mark.parametrize("flags", [[], ["--staged"], ["--hook"], ["--base", "HEAD"]])
def test_inherited_adrs_count_and_are_enforced_but_not_linted(heir, flags):
    ran = heir.cli("--format", "json", *flags)
    assert (ran.status, ran.json["findings"], ran.json["summary"]["records"]["adr"]) == (0, [], 1)
    ran = heir.write("src/a.py", "import redis\n").stage().cli("--format", "json", *flags)
    assert [(it["rule"], it["path"]) for it in ran.json["findings"]] == [("enforce/violated", "src/a.py")]


def test_inherited_adrs_are_searched(heir):
    assert f"{SHARED}/{RECORD}" in heir.cli("search", "sessions").out


def test_an_inherited_file_that_cannot_be_read_is_said(heir):
    ran = heir.write(f"{SHARED}/docs/adr/0008-b.md", b"\0\1\2" * 9).cli()
    assert (ran.status, f"Not checked: inherited {SHARED}/docs/adr/0008-b.md:1:" in ran.out) == (0, True)


def test_the_folder_s_own_config_says_where_its_records_are(heir):
    Folder(heir.path / SHARED).remove(RECORD).write("law/0001-a.md", TEXT).configure("folders: {adr: [law]}")
    assert magi_lint.run(heir.path).summary.records["adr"] == 1


def test_a_folder_that_is_absent_or_holds_no_adr_ends_the_run(heir, tmp_path):
    ran = heir.remove(f"{SHARED}/{RECORD}").write(f"{SHARED}/README.md", "# Rules\n").cli("--allow-empty")
    assert (ran.status, "holds no ADR" in ran.err) == (2, True)
    (heir.path / SHARED).rename(tmp_path / "away")
    ran = heir.cli("--allow-empty")
    assert (ran.status, "absent or empty" in ran.err) == (2, True)


def test_dropping_it_loosens_the_guard(heir):
    (item,) = magi_lint.run(heir.configure("").path, allow_empty=True).loosenings
    assert item.message == f"the config no longer inherits {SHARED}"

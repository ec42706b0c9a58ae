import codecs
from datetime import date

import pytest

from magi_lint.commands.init.additions import CannotAdd, with_added

REPO = {"repos": [{"repo": "new", "hooks": [{"id": "b"}]}]}
SINCE = {"since": {"probe/missing": date(2026, 7, 5)}}


def repo(indent):
    return "".join(f"{' ' * indent}{line}\n" for line in ("- repo: new", "  hooks:", "    - id: b"))


SCRIPT = "repos:\n- repo: local\n  hooks:\n  - id: a\n    entry: |{}\n      make\n      # the end\n"
YAML = {
    "a block scalar that ends in a comment": (SCRIPT.format(""), repo(0), "\n# CI\nci: {}\n"),
    "one that keeps its blank lines": (SCRIPT.format("+") + "\n", repo(0), "ci: {}\n"),
    "an anchor on the list": ("repos: &all\n    -   repo: meta\n", repo(4), ""),
    "anchors and merges": ("x: &x {id: a}\nrepos:\n  - &r\n    hooks:\n    - <<: *x\n  - *r\n", repo(2), "y: 1\n"),
    "odd spacing": ("---\nrepos:   # ours\n -  repo: 'a'\n    args: [ a,   \"b\" ]\n", repo(1), "...\n"),
    "no repos": ("fail_fast:   yes\n", "repos:\n" + repo(2), ""),
    "comments alone": ("# 何もない\n", "repos:\n" + repo(2), ""),
    "nothing": ("", "repos:\n" + repo(2), ""),
    "an empty value": ("repos:  # soon\n", repo(2), "ci: {}\n"),
    "a flow list": ("repos: [{repo: meta}", ", {repo: new, hooks: [{id: b}]}", ", ]  # one\n"),
    "JSON": ('{"repos": [', "{repo: new, hooks: [{id: b}]}", "]}\n"),
}


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", YAML)
def test_yaml_gains_the_entry_and_keeps_every_byte(case, end):
    head, new, tail = (
        text.replace("\n", end if YAML[case][0].count("\n") or YAML[case][2] else "\n") for text in YAML[case]
    )
    assert with_added("a.yaml", (head + tail).encode(), REPO).decode() == head + new + tail


def test_an_empty_flow_list_becomes_a_block():
    assert with_added("a.yaml", b"repos: []  # none\n", REPO).decode() == "repos:  # none\n" + repo(2)


@pytest.mark.parametrize(("mark", "encoding"), [(b"", "cp932"), (codecs.BOM_UTF8, "utf-8")])
def test_a_mapping_is_merged_into_in_the_files_own_encoding(mark, encoding):
    head = mark + "# 古い記録は、規則ができた日から検査します。\nsince:\n    adr: 2025-01-01\n".encode(encoding)
    assert with_added("a.yaml", head + b"lang: ja", SINCE) == head + b"    probe/missing: 2026-07-05\nlang: ja"


@pytest.mark.parametrize(
    "text", ["since: {probe/missing: 2020-01-01}\n", "a: &a {b: c}\nsince: *a\n", "since: never\n", "- a list\n"]
)
def test_what_would_change_something_else_is_refused(text):
    with pytest.raises(CannotAdd):
        with_added("a.yaml", text.encode(), SINCE)


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(
    "table",
    [
        "[tool.magi-lint]\nversion   = 1  # ours\n",
        '[tool."magi-lint".since]\nadr = 2025-01-01\n',
        "[tool.magi-lint]\nsince = {adr = '2025-01-01'}\n",
        "[tool.magi-lint]\nsince.adr = 2025-01-01\n",
    ],
)
def test_toml_keeps_the_rest(table, end):
    head, tail = "[project]\nname='x'\n\n[tool.black]\n\n", "\n[tool.ruff]\nselect = [ 'E' ]  # few\n"
    data = (head + table + tail).replace("\n", end).encode()
    text = with_added("pyproject.toml", data, {"tool": {"magi-lint": SINCE}}).decode()
    assert text.startswith(head.replace("\n", end))
    assert text.endswith(tail.replace("\n", end))
    assert ('"probe/missing" = 2026-07-05' in text, text.count("\n")) == (True, text.count(end))

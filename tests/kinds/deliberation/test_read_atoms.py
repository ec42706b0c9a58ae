import pytest

from tests.support import CONFIRMED, NEW_LOG, SYNTHESIS, TABLE, VOICES, log

HEADER = "| Atom | 判断内容 | 読む状態 | 書く状態（下流を含む） |\n|--|--|--|--|\n"


def table(*cells):
    return HEADER + "".join(
        f"| **A{number}** | x | {reads} | {writes} |\n" for number, (reads, writes) in enumerate(cells, 1)
    )


def check(folder, text, *rest, select=("atoms",)):
    return folder.write(NEW_LOG, log(*rest, table=text)).check(select=select, ignore=["atoms/not-debated"])


@pytest.mark.parametrize(
    ("cells", "edges"),
    [
        ([("a", "b"), ("A1の結論", "c")], ["12"]),
        ([("a", "b"), ("c", "d"), ("e", "f"), ("A1〜A3", "g")], ["14", "24", "34"]),
        ([("a", "b"), ("c", "d"), ("A1-A2", "g")], ["13", "23"]),
        ([("T1 / I-4 / BA2 / A2.md", "A2"), ("a", "b")], []),
        ([("a", "b"), ("A1's conclusion", "c"), ("同上", "d")], ["12", "13"]),
        ([("a", "方針＋`src/a.py`"), ("実測、**`./src/a.py`**", "c")], ["12"]),
        ([("a", "`src/a.py`"), ("`src/a.py` の冒頭", "c")], []),
        ([("a", "`src/*.py`"), ("`src/a.py`", "c")], []),
        ([("a", "`b.py` と `src/a.py`（新規）"), ("実測・`src/a.py`", "c")], ["12"]),
        ([("a", "Storage policy"), ("storage policy", "c")], ["12"]),
        ([("なし", "本アンカー"), ("本アンカー", "なし")], []),
        ([("`x.md`", "b"), ("A1", "c"), ("A2", "`x.md`")], ["12", "23"]),
    ],
)
def test_edges(folder, cells, edges):
    found = folder.write(NEW_LOG, log(table=table(*cells))).facts(NEW_LOG)["atom_tables"][0]["edges"]
    assert found == [[f"A{earlier}", f"A{later}"] for earlier, later in edges]


@pytest.mark.parametrize(
    ("cell", "empty"),
    [
        ("", True),
        ("—", True),
        ("[この Atom が変える対象]", True),
        *(
            (cell, True)
            for cell in ("TBD", "(TBD)", "TODO: fill in", "[ ]", "あとで書く", "<書く状態>", "~~policy~~", "?")
        ),
        *((cell, False) for cell in ("TODO.md の一覧", "TODO コメント", "未定義の型", "（なし）", "pending jobs")),
        ("なし", False),
        ("[a.py, b.py]", False),
    ],
)
def test_what_declares_state(folder, cell, empty):
    assert [finding.rule for finding in check(folder, table(("a", cell)))] == ["atoms/empty-state"] * empty


@pytest.mark.parametrize(
    "other",
    [
        "## 結果\n\n| Atom | 結論 |\n|--|--|\n| A1 | 可 |\n",
        f"{SYNTHESIS}\n| Atom | Decision |\n|--|--|\n| A1 | Behind the hall |\n",
        "## 手順\n\n| # | 操作 | 読む状態 | 並列可否 |\n|--|--|--|--|\n| 1 | x | y | 可 |\n",
    ],
)
def test_other_tables_are_no_decomposition(folder, other):
    assert len(folder.write(NEW_LOG, log(other)).facts(NEW_LOG)["atom_tables"]) == 1


@pytest.mark.parametrize(
    ("text", "rule", "cause"),
    [
        (TABLE.replace("|", "｜"), "atoms/table-missing", "full-width pipes"),
        (TABLE.replace("---", "ーーー"), "atoms/table-missing", "full-width characters"),
        (TABLE.replace("|---|---|---|---|", "|---|---|"), "atoms/table-missing", "4 cells"),
        ("- note\n" + TABLE, "atoms/table-missing", "add a blank line"),
        (TABLE.replace("survey", "`a|b`"), "atoms/broken-table", "code span"),
        (TABLE.replace("survey |", "survey ｜"), "atoms/broken-table", "full-width pipe"),
        (TABLE + "Some prose.\n", "atoms/broken-table", "add a blank line"),
        (TABLE + "\n| A2 | x | y | z |\n", "atoms/broken-table", "cuts these rows off"),
        (TABLE.replace("Writes |", "Writes |\u3000"), "atoms/broken-table", "GitHub shows no table"),
        (TABLE.replace("policy |", "policy | more |"), "atoms/broken-table", "is dropped"),
    ],
)
def test_what_is_nearly_a_table_is_one_finding_with_its_cause(folder, text, rule, cause):
    assert [(finding.rule, cause in finding.help) for finding in check(folder, text)] == [(rule, True)]


@pytest.mark.parametrize("prefix", ["> ", "  "])
def test_a_table_in_a_quote_or_a_list(folder, prefix):
    text = "- note\n\n" + "".join(prefix + line for line in TABLE.splitlines(keepends=True))
    assert folder.write(NEW_LOG, log(table=text)).facts(NEW_LOG)["atom_tables"][0]["atoms"] == ["A1"]


@pytest.mark.parametrize(
    ("claim", "false"),
    [
        ("A1・A2 は互いに独立。", True),
        ("A2 is independent of A1.", True),
        ("A1 と A2 は独立ではない。", False),
        ("A1 and A2 are not parallel.", False),
        ("A3 は A1・A2 と並列可。", False),
        ("A1 → A2 は逐次、A3 は並列可。", False),
        ("「A1 と A2 は並列」という案は誤り。", False),
    ],
)
def test_claims_of_parallel_work(folder, claim, false):
    text = table(("a", "b"), ("A1", "c"), ("d", "e")) + "\n" + claim + "\n"
    assert [finding.rule for finding in check(folder, text)] == ["atoms/false-parallel"] * false


@pytest.mark.parametrize(
    "section",
    [
        f"## Size (A2)\n\n{VOICES}\n## 費用（A3）\n\n- MELCHIOR「安い」／BALTHASAR「高い」／CASPAR「中間」\n",
        f"## Atom A2 + A3\n\n{VOICES}",
        f"## §3 A2・A3: まとめて（A9 は別）\n\n{VOICES}",
        "## Atom A2〜A3\n\n### [MELCHIOR]\n\nx\n\n### BALTHASAR（批判）\n\nx\n\n**[CASPAR]**は賛成\n",
        "| Atom | MELCHIOR | BALTHASAR | CASPAR |\n|--|--|--|--|\n| A2 | a | b | c |\n| A3 | a | b | c |\n",
    ],
)
def test_forms_of_a_section(folder, section):
    folder.write(NEW_LOG, log(section, CONFIRMED, SYNTHESIS, table=table(("a", "b"), ("c", "d"), ("e", "f"))))
    assert folder.rules(select=["atoms"]) == []


@pytest.mark.parametrize(
    ("graph", "subjects"),
    [
        ("A1 --> A2", []),
        ('A1["A9 --> A1"] --> A2(size) --> A3', []),
        ("A2 --> A3; A3 --> A2", []),
        ("A2 -->|depends on| A1", []),
        ("S1 --> S2", []),
        ("A1 --> P7", []),
        ("A2[size] ==> A1[place]", ["A2 A1"]),
        ("A3 & A2 -- then --> A1", ["A2 A1"]),
        ("A1 -.-> A7", ["A7"]),
    ],
)
def test_a_drawn_graph(folder, graph, subjects):
    text = table(("a", "b"), ("A1", "c"), ("d", "e")) + f"\n```mermaid\nflowchart LR\n  {graph}\n```\n"
    assert [finding.subject for finding in check(folder, text)] == subjects


def test_a_mention_is_not_a_turn(folder):
    folder.write(NEW_LOG, log().replace("- BALTHASAR: It floods.", "- BALTHASAR の懸念は小さい"))
    assert [finding.message for finding in folder.check(select=["atoms"])] == ["A1 has no turn of BALTHASAR"]


def test_a_path_that_was_there_when_the_log_was_committed(repo, tmp_path):
    repo.write("docs/old.md", "x").write(
        NEW_LOG, log(table=table(("`docs/old.md` / `docs/never.md` / `elsewhere/x.md`", "b")))
    ).commit()
    repo.remove("docs/old.md").commit()
    assert [finding.message for finding in repo.check(select=["atoms"])] == [
        "A1 reads docs/never.md, which does not exist"
    ]
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    assert "2 absent paths in read cells were not looked up" in repo.cli("--root", tmp_path / "shallow").out


def test_a_turn_with_a_dotted_capital_i(folder):
    folder.write(NEW_LOG, log().replace("- BALTHASAR: It floods.", "- BALTHASAR: İzmir floods."))
    assert folder.check(select=["atoms"]) == []

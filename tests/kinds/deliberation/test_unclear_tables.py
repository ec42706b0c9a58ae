"""Atom tables and their debates in unknown words: a warning that quotes them, and no error or pass."""

import pytest

from tests.kinds.deliberation.pieces import (
    UNCLEAR,
    rules,
)
from tests.support import CONFIRMED, NEW_LOG, SYNTHESIS, TABLE, log


@pytest.mark.parametrize(
    "cell",
    [
        "担当者に任せる",
        "見当がつかない",
        "業者の見積もり次第",
        "（来週の会議で）",
        "要相談",
        "そのへん",
        "棚卸し中",
        "ask the landlord",
        "depends on the weather",
        "no idea",
        "it is too early to say",
        "decided at build time",
    ],
)
def test_a_cell_that_is_no_noun_phrase(folder, cell):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == UNCLEAR
    (finding,) = folder.check(select=UNCLEAR)
    assert finding.message == f'"{cell}" does not seem to name any state'
    assert finding.source[finding.column - 1 :].startswith(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "鍵の扱い",
        "見積もり",
        "台数の見込み",
        "配置図を更新する",
        "何も書かない",
        "台帳（来週に改める）",
        "`plan.md` に足す",
        "なし",
        "the list of open doors",
        "IT budget",
        "may-day rota",
        "nothing new",
        "floor plan, when printed",
    ],
)
def test_a_cell_that_names_state(folder, cell):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == []


@pytest.mark.parametrize(
    ("name", "cell", "found"),
    [
        ("Safe in parallel?", "yes", ["atoms/declared-dependency"]),
        ("同時に進める", "○", UNCLEAR),
        ("何に依存するか", "特にない", UNCLEAR),
        ("Builds on", "A0 and its survey", UNCLEAR),
        ("Wave", "1", UNCLEAR),
        ("Priority", "1", []),
        ("Site", "north", []),
    ],
)
def test_a_further_column(folder, name, cell, found):
    table = f"| Atom | Decision | Reads | Writes | {name} |\n|-|-|-|-|-|\n| A1 | a | b | c | {cell} |\n"
    assert rules(folder, CONFIRMED, table=table) == found


@pytest.mark.parametrize("cell", ["諸々（一覧はこれから）", "関係する設定（あとで決める）"])
def test_a_remark_does_not_make_a_cell_declare(folder, cell):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == UNCLEAR


def test_voices_in_brackets_after_their_roles(folder):
    text = "Mode: lightweight\n\n- For (MELCHIOR): a\n- Against (BALTHASAR): b\n- Summing (CASPAR): c\n"
    assert folder.write(NEW_LOG, text).rules() == []


@pytest.mark.parametrize(
    ("cells", "found"),
    [
        ("How many (independent of A1) | rota", UNCLEAR),
        ("台数（並列可） | 当番表", UNCLEAR),
        ("台数 | 当番表（A1 とは独立）", UNCLEAR),
        ("独立した駐輪場の数 | A1 の結論", []),
        ("台数 | A1 の結論 / 天候に依存する来客数", []),
    ],
)
def test_an_order_that_is_declared_in_a_cell(folder, cells, found):
    folder.write(NEW_LOG, log(CONFIRMED, table=f"{TABLE}| A2 | {cells} | racks |\n"))
    assert folder.rules(select=UNCLEAR) == found


@pytest.mark.parametrize("heading", ["六、統合", "第6章 最終結論", "Final decision", "まとめ"])
def test_a_synthesis_under_another_heading(folder, heading):
    assert rules(folder, CONFIRMED, f"## {heading}\n\nThe hall.\n") == []
    assert folder.rules(select=["log/synthesis-missing"]) == []


@pytest.mark.parametrize(
    "debate",
    [
        "(1) A1\nMELCHIOR「戸口」\nBALTHASAR「水が出る」\nCASPAR「裏」",
        "### 2.1 場所（A1）\n\n- MELCHIOR: door\n- BALTHASAR: floods\n- CASPAR: hall",
        "## A1\n\n- 推進（MELCHIOR）: 戸口\n- 批判（BALTHASAR）: 水\n- 調停（CASPAR）: 裏",
        "**A1**\nMELCHIOR — door\nBALTHASAR — floods\nCASPAR — hall",
        "MELCHIOR は戸口を推した。BALTHASAR は水を案じた。\n\nCASPAR の結論は、A1 を裏とすること。",
    ],
)
def test_a_debate_with_no_heading_for_its_atom(folder, debate):
    folder.write(NEW_LOG, f"Mode: AoT\n\n{TABLE}\n## 検討\n\n{debate}\n\n{CONFIRMED}\n{SYNTHESIS}")
    assert folder.rules(select=["atoms"]) == []


@pytest.mark.parametrize(("file", "found"), [("`site.toml`", ["atoms/false-parallel"]), ("`rota.toml`", [])])
def test_parallel_atoms_that_write_parts_of_one_file(folder, file, found):
    table = TABLE.replace("policy", "`WHERE` in `site.toml`") + f"| A2 | Size | counts | `RACKS` in {file} |\n"
    folder.write(NEW_LOG, log(CONFIRMED, table=f"{table}\nA1 and A2 are independent.\n"))
    assert folder.rules(select=["atoms/false-parallel", "atoms/write-overlap"]) == found


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        *((cell, ["atoms/empty-state"]) for cell in ("※", "・・・", "<ここに記入>", "★要記載", "(omitted)")),
        ("n/a (TBD)", UNCLEAR),
        *((cell, []) for cell in ("∅", "要件定義書", "追って通知する文面")),
    ],
)
def test_a_cell_of_marks_or_prompts(folder, cell, found):
    assert rules(folder, CONFIRMED, table=TABLE.replace("policy", cell)) == found


@pytest.mark.parametrize(
    ("second", "found"), [("読む: A1 の結論<br>書く: 台数表", []), ("reads: A1's result", ["atoms/empty-state"])]
)
def test_both_sides_of_the_state_in_one_cell(folder, second, found):
    table = "| Atom | Decision | State |\n|-|-|-|\n| A1 | Where | reads: survey; writes: policy |\n"
    folder.write(NEW_LOG, log(CONFIRMED, table=f"{table}| A2 | Size | {second} |\n"))
    assert folder.errors(metrics_optional=True) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('```json\n[{"id": "A1",\n  "reads": ["survey"],\n  "writes": ["policy"]}]\n```\n', UNCLEAR),
        ("The first, A1, reads the survey\nand writes the policy.\n", UNCLEAR),
        (f"```\n{TABLE}```\n", ["atoms/table-missing"]),
    ],
)
def test_a_decomposition_in_another_form(folder, text, found):
    assert rules(folder, CONFIRMED, table=text) == found


def test_an_atom_far_from_the_word_of_an_order_is_no_claim(folder):
    row = "| A2 | Size the racks that A1 placed so that each bay has an independent lock | counts | racks |\n"
    assert folder.write(NEW_LOG, log(CONFIRMED, table=TABLE + row)).rules(select=UNCLEAR) == []

import pytest

from tests.kinds.adr.support import adr

OPTIONS = "## Options\n\n### Option A: One desk\n\nCheap.\n\n### Option B: Ticket machines\n\nQuick.\n\n"


def rejected(text):
    return [text.split("\n")[first - 1] for first, _ in adr(text).rejected_lines]


@pytest.mark.parametrize(
    ("body", "quotation"),
    [
        (f"{OPTIONS}## Decision\n\nOption B is adopted.", "Option B (Ticket machines) is adopted."),
        (
            "## 選択肢\n\n- 案 A: 窓口\n- 案 B: 券売機\n\n## 決定\n\n案 B を採用する。現金は扱ってはならない。",
            "案 B (券売機) を採用する。現金は扱ってはならない。",
        ),
        ("## Decision\n\nWe looked at three options. We sell **tickets** on board.", "We sell tickets on board."),
        (
            "## Decision\n\nWe sell on board. The crew likes it. It is read-only. Cash must\nnot be taken.",
            "We sell on board. Cash must not be taken. The crew likes it.",
        ),
        ("## 11. Locked decisions\n\nSell [on board](x.md).", "Sell on board."),
        ("## Related decisions\n\nSee others.\n\n## Decision (final)\n\nSell on board.", "Sell on board."),
        ("## Decision\n\nWe use:\n\n- Ticket machines\n", "We use: Ticket machines"),
        ("## Decision\n\nSell here.\n\n### Consequences\n\nWe must hire.", "Sell here."),
        ("## Decision\n\nMatch `[a-z][0-9]`.", "Match `[a-z][0-9]`."),
        ("Status: Accepted\n\nQueues are long.\n\n**Decision:** Sell on board.", "Sell on board."),
        ("## Status\n\nAccepted\n\n## Context\n\nQueues are long.", "Queues are long."),
        ("## Decision\n\n**1. Sell on board.** It is quick.", "Sell on board. It is quick."),
        ("## Decision\n\n**Status: Accepted**\n\nSell on board.", "Sell on board."),
        ("## Decision\n\n[fill in: Decision]", ""),
        ("", ""),
    ],
)
def test_the_quotation_says_what_to_do(body, quotation):
    assert adr(f"# Tickets\n\n{body}\n").quotation == quotation


def test_a_long_decision_is_cut_and_keeps_what_binds():
    text = (
        f'# T\n\n## Decision\n\nChosen option: "Desks", because {"it is so " * 40}. {"Fine. " * 90}Never take cash.\n'
    )
    assert adr(text).quotation.startswith('Chosen option: "Desks". Never take cash.')


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (f"{OPTIONS}## Decision\n\nWe adopt option B.", ["### Option A: One desk"]),
        (f"{OPTIONS}## Decision\n\nWe buy ticket machines.", ["### Option A: One desk"]),
        (f"{OPTIONS}## Decision\n\nStill open.", []),
        (
            '## Considered Options\n\n* Redis\n* Postgres\n\n## Decision Outcome\n\nChosen option: "Postgres", because '
            "Redis forgets.\n\n## Pros and Cons of the Options\n\n### Redis\n\nx\n\n### Postgres\n\ny",
            ["* Redis", "### Redis"],
        ),
        ("## Alternatives considered\n\n- Redis: forgets\n  - often\n- Postgres (chosen)", ["- Redis: forgets"]),
        ("## Rejected alternatives\n\n| What | Why |\n|--|--|\n| Redis | forgets |", ["| Redis | forgets |"]),
        ("## 却下した案\n\n**窓口**: 遅い\n\n- 列が長い\n\n**郵送**: 高い", ["**窓口**: 遅い", "**郵送**: 高い"]),
    ],
)
def test_rejected_options(body, lines):
    assert rejected(f"# Tickets\n\n{body}\n") == lines


@pytest.mark.parametrize(
    "head",
    [
        "---\nstatus: on hold\ntags: [desk, cash]\nreviewBy: 2027-03-01\n---\n",
        "# T\n\n- Status: Deferred\n- Tags: `desk`, `cash`\n- **Review by:** 1 March 2027\n",
        "# T\n\nステータス: 保留\nタグ: desk、cash\n見直し日: 2027年3月1日\n",
    ],
)
def test_tags_review_date_and_hold(head):
    record = adr(head)
    assert (record.tags, record.review_by, record.is_on_hold) == (("desk", "cash"), "2027-03-01", True)


@pytest.mark.parametrize(
    ("suffix", "text", "line", "indent"),
    [
        ("md", "# T\n\n```yaml\nenforce:\n  - a\n```\n", 4, 0),
        ("md", "# T\n\n- Checks:\n\n  ~~~\n  enforce:\n    - a\n  ~~~\n", 6, 2),
        ("md", "# T\n\n> ```yml\n> enforce:\n>   - a\n> ```\n", 4, 2),
        ("rst", "T\n====\n\n.. code-block:: yaml\n   :caption: x\n\n   enforce:\n     - a\n", 7, 3),
        ("rst", "T\n====\n\nChecks::\n\n  enforce:\n    - a\n", 6, 2),
        ("adoc", "= T\n\n[source,yaml]\n----\nenforce:\n  - a\n----\n", 5, 0),
    ],
)
def test_a_block_of_checks_in_each_format(suffix, text, line, indent):
    assert adr(text, f"adr/0001-t.{suffix}").yaml_blocks == ((line, indent, "enforce:\n  - a"),)


@pytest.mark.parametrize(
    ("block", "is_kept"),
    [
        ("```yaml\nenfroce: []\n```", True),
        ("```yaml\nreplicas: 2\n```", False),
        ("```python\nenforce: bool\n```", False),
        ("````markdown\n```yaml\nenforce: []\n```\n````", False),
    ],
)
def test_only_yaml_with_a_key_like_enforce_is_kept(block, is_kept):
    assert bool(adr(f"# T\n\n{block}\n").yaml_blocks) == is_kept


@pytest.mark.parametrize(("value", "is_kept"), [("\n- forbid-file: a\n\n  in: b", True), (" true", False)])
def test_checks_may_stand_in_the_front_matter(value, is_kept):
    blocks = adr(f"---\nstatus: accepted\nenforce:{value}\ntags: [a]\n---\n").yaml_blocks
    assert blocks == ((3, 0, f"enforce:{value}"),) * is_kept


def test_options_that_are_listed_in_the_decision_itself():
    record = adr("# A\n\n## 決定\n\n案 2 を採用する。\n\n- 案 1: Redis\n- 案 2: `JobQueue` に集約\n")
    assert (record.quotation, record.rejected_lines) == ("案 2 (`JobQueue` に集約) を採用する。", ((7, 7),))


def test_a_path_in_a_heading_is_named():
    named = adr("# A\n\n### Table in `src/a.py`\n\n### Remove `src/b.py`\n").ties.named
    assert [(it.text, it.span.line, it.is_historical) for it in named] == [
        ("src/a.py", 3, False),
        ("src/b.py", 5, True),
    ]


def test_the_chosen_option_is_rejected_in_neither_of_its_wordings():
    listed = "## Options\n\n- Sell tickets on board the train\n- One desk\n\n"
    weighed = "## Pros and cons of the options\n\n### Sell tickets on board\n\nQuick.\n\n### One desk\n\nCheap.\n"
    text = f"# A\n\n{listed}## Decision\n\nChosen option: sell tickets on board the train.\n\n{weighed}"
    assert rejected(text) == ["- One desk", "### One desk"]

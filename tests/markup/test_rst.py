import subprocess
import sys

import pytest

from magi_lint.base.errors import Unreadable
from magi_lint.engine.reading import read_waivers
from magi_lint.markup.links import links, listed_patterns, retarget
from magi_lint.markup.near_misses import near_misses
from tests.markup.reading import at, linked, opened, shape, table

PATH = "docs/adr/0002-kiln.rst"


def rst(text):
    return opened(PATH, text)


def test_titles_take_their_level_from_the_order_of_their_adornments():
    document = rst("""
        .. _adr-2:

        ##########
         2. Kiln
        ##########

        ステータス
        =====

        Detail
        ------

        Decision
        ========
        """)
    assert [(section.line, section.level, section.title) for section in document.sections[1:]] == [
        (4, 1, "2. Kiln"),
        (7, 2, "ステータス"),
        (10, 3, "Detail"),
        (13, 2, "Decision"),
    ]
    assert at(document, document.blocks[0].span(4, 0, 1)) == "2"


def test_fields_read_as_labelled_lines_and_keep_their_columns():
    document = rst("""
        :Status:\tAccepted, as
           agreed
        :Date:
           2025-04-07
        :Supersedes:
           - ADR-1
        :Empty:
        """)
    assert shape(document) == [
        ("text", 1, 0, "**Status:** Accepted, as\nagreed"),
        ("text", 3, 0, "**Date:**\n2025-04-07"),
        ("text", 5, 0, "**Supersedes:**"),
        ("text", 6, 2, "ADR-1"),
        ("text", 7, 0, "**Empty:**"),
    ]
    assert [block.is_field for block in document.blocks] == [True, True, True, False, True]
    assert at(document, document.blocks[0].span(1, 12, 20)) == "Accepted"


def test_lists_quotes_terms_and_literal_blocks():
    document = rst("""
        - one
          wrapped

          #. inner

        Status
           Accepted

        Run::

           `no <link.rst>`_

        Said:

           quoted

        | a line
        """)
    assert shape(document) == [
        ("text", 1, 1, "one\nwrapped"),
        ("text", 4, 2, "inner"),
        ("text", 6, 0, "**Status**"),
        ("text", 7, 1, "Accepted"),
        ("text", 9, 0, "Run::"),
        ("code", 11, 0, "`no <link.rst>`_"),
        ("text", 13, 0, "Said:"),
        ("text", 15, 0, "quoted"),
        ("text", 17, 0, "a line"),
    ]
    assert [block.line for block in document.blocks if block.starts_item] == [1, 4]
    assert [block.line for block in document.blocks if block.quoted] == [15]
    assert document.blocks[1].columns == (5,)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("``src/a.py`` and :file:`b.py`", "`src/a.py` and `b.py`"),
        ("``wrapped\ncode``", "`wrapped`\n`code`"),
        ("by :ref:`ADR-3`", "by ADR-3"),
        (":ref:`the queue <adr-3>`, :ref:`ADR 4 <adr-4>`", "the queue (adr-3), ADR 4"),
        (":py:class:`~a.B`", "`~a.B`"),
        ("`site <https://example.org/>`_", "[site](https://example.org/)"),
        ("`Context`_ and snake_ case_x", "Context and snake_ case_x"),
        ("rows[0](x)", "rows[0] (x)"),
        (":strike:`Accepted` Deprecated", "~~Accepted~~ Deprecated"),
        ("|state| now\n\n.. |state| replace:: Accepted", "Accepted now"),
    ],
)
def test_inline_markup_is_spelt_as_markdown(written, read):
    assert "\n".join(rst(written).blocks[0].lines) == read


def test_links_of_every_form():
    document = rst("""
        See `the first <0001-clay.rst>`_, :doc:`0003-glaze`, :doc:`the
        fourth </adr/0004-wheel>`, `a wrapped one
        <../notes.txt>`__, ``not `this <x.rst>`_ one``, and Five_.

        .. _five: 0005-sell.rst
        .. figure:: kiln.png
           :alt: a kiln

           With :download:`a plan <plan.pdf>`.
        """)
    assert linked(document, PATH) == [
        (1, "the first", "0001-clay.rst", "docs/adr/0001-clay.rst"),
        (1, "", "0003-glaze", "docs/adr/0003-glaze.rst"),
        (2, "the fourth", "/adr/0004-wheel", "docs/adr/0004-wheel.rst"),
        (3, "a wrapped one", "../notes.txt", "docs/notes.txt"),
        (5, "", "0005-sell.rst", "docs/adr/0005-sell.rst"),
        (6, "", "kiln.png", "docs/adr/kiln.png"),
        (9, "a plan", "plan.pdf", "docs/adr/plan.pdf"),
    ]
    assert document.definitions == {"five": "0005-sell.rst"}
    first, third, fourth, *_ = links(document.blocks, PATH)
    assert first.alternatives == ()
    assert "docs/adr/0003-glaze.md" in third.alternatives
    assert [retarget(link, PATH, "docs/adr/old/9.rst") for link in (first, third, fourth)] == [
        "old/9.rst",
        "old/9",
        "/adr/old/9",
    ]


def test_a_toctree_is_a_list_of_links():
    document = rst("""
        .. toctree::
           :glob:

           self
           0001-clay
           Glaze <0003-glaze.rst>
           old/*
        """)
    assert linked(document, PATH) == [
        (5, "", "0001-clay", "docs/adr/0001-clay.rst"),
        (6, "Glaze", "0003-glaze.rst", "docs/adr/0003-glaze.rst"),
    ]
    assert all(block.starts_item for block in document.blocks[:2])
    assert listed_patterns(document.blocks, PATH) == ("docs/adr/old/*",)


def test_notes_hold_prose_and_unknown_directives_code():
    document = rst("""
        .. note:: Superseded by
           ADR-3.

        .. mermaid::

           a --> b

        .. decision:: Kiln
           :status: accepted
        """)
    assert shape(document) == [
        ("text", 1, 0, "Superseded by\nADR-3."),
        ("code", 4, 0, "\n\na --> b"),
        ("text", 9, 0, "**status:** accepted"),
    ]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("+------+-----+\n| 状態 | ok  |\n+======+=====+\n| ok   | ok  |\n+------+-----+", (2, 4)),
        ("====  ===\n状態  ok\n====  ===\nok    ok\n====  ===", (2, 4)),
        (".. list-table:: T\n   :header-rows: 1\n\n   * - 状態\n     - ok\n   * - ok\n     - ok", (4, 6)),
        ('.. csv-table::\n   :header: "状態", ok\n\n   ok, "ok"', (2, 4)),
    ],
)
def test_tables(text, lines):
    document = rst(text)
    assert table(document) == [(lines[0], ["状態", "ok"], ["状態", "ok"]), (lines[1], ["ok", "ok"], ["ok", "ok"])]


def test_a_cell_may_be_wrapped_and_hold_a_link():
    document = rst("""
        +------------+--------+
        | :doc:`one` | two    |
        |            | lines  |
        +------------+--------+
        """)
    assert table(document) == [(2, ["[](one.rst)", "two lines"], [":doc:`one`", "two"])]
    assert linked(document, PATH) == [(2, "", "one", "docs/adr/one.rst")]


def test_a_waiver_is_a_comment_and_covers_what_follows():
    document = rst("""
        .. magi-lint: ignore adr/broken-link -- moved
           to the wiki

        Links
        =====

        Gone.

        Code
        ====
        ::

           .. magi-lint: ignore-file adr -- only quoted
        """)
    assert [tuple(waiver) for waiver in read_waivers(document)] == [
        (1, "ignore", ("adr/broken-link",), "moved to the wiki", 1, 8)
    ]


def test_no_other_file_is_read(tmp_path, monkeypatch):
    (tmp_path / "secret.rst").write_text("Secret\n======\n")
    (tmp_path / "docutils.conf").write_text("[general]\nnot a setting\n")
    monkeypatch.chdir(tmp_path)
    document = rst(".. include:: secret.rst\n.. raw:: html\n   :file: secret.rst\n.. csv-table::\n   :file: secret.rst")
    assert "Secret" not in str(shape(document))


@pytest.mark.parametrize(
    "text",
    [
        "A long title\n=====\n",
        "One\ntwo\n   indented\nback",
        "- item\nunindented",
        "*open and `open and |open",
        "Same\n====\n\nSame\n====\n\nnowhere_",
        "::\n\nnothing",
        "Text\n\n----\n\n----\n",
    ],
)
def test_harmless_faults_are_read(text):
    assert rst(text).blocks


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Text\n\n=====\nTitle\n-----\n", 3, "overline has no underline"),
        ("=====\nTitle\n\nText\n", 1, "overline has no underline"),
        ("Aaaa\n====\n\nBbbb\n----\n\nCccc\n====\n\nDddd\n~~~~\n", 10, "skips a level"),
        ("Text\n\n+---+\n| long |\n+---+\n", 4, "do not line up"),
        ("Text\n\n  Status\n  ======\n", 4, "is indented"),
        ("<<<<<<< ours\n\n=======\nB\n>>>>>>> theirs\n", 1, "merge conflict"),
        ("\n\n".join(" " * depth + "x" for depth in range(200)), 63, "levels of nesting"),
        ("- " * 2000 + "x", 1, "levels of nesting"),
        ("x\n" * 10_001, 1, "10,000 lines"),
        ("x\n" + "x" * 10_001, 2, "10,000 characters"),
        ("+---" * 100 + "+\n" + ("| x " * 100 + "|\n") * 300 + "+---" * 100 + "+", 302, "table cells"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_file_says_why_and_where(text, line, cause):
    with pytest.raises(Unreadable) as refusal:
        _ = rst(text).blocks
    assert cause in refusal.value.cause
    assert refusal.value.line == line


def test_a_short_underline_is_a_near_miss():
    assert [(miss.line, miss.key) for miss in near_misses(rst("Status\n---\n\nAccepted"))] == [(1, "status")]


def test_docutils_is_loaded_for_rest_alone():
    code = (
        "import sys; from magi_lint.markup.document import open_document as o; import magi_lint.markup.syntax\n"
        "for path in 'a.md', 'a.adoc', 'a.rst': o(path, 'x').blocks; print('docutils' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["False", "False", "True"]

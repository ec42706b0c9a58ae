"""Whatever a format's syntax writes, its parser reads back."""

import random

import pytest

from magi_lint.base.errors import Unreadable
from magi_lint.engine.reading import read_waivers
from magi_lint.markup.document import open_document, rows
from magi_lint.markup.front_matter import front_matter
from magi_lint.markup.links import links
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.syntax import syntax_of
from magi_lint.markup.text import plain, split_label
from tests.markup.reading import linked

PATHS = ["adr/2.md", "adr/2.rst", "adr/2.adoc", "adr/2.mdx"]


@pytest.mark.parametrize("path", PATHS)
def test_what_is_written_is_read_back(path):
    syntax = syntax_of(path)
    parts = [
        syntax.heading("2. 窯を買う", 1),
        syntax.field("Status", "Accepted"),
        syntax.waiver("adr/broken-link", "on the\nwiki"),
        syntax.heading("Links", 2),
        syntax.item(syntax.link("ADR 1", f"1{syntax.suffix}") + " and " + syntax.code("src/a.py")),
        syntax.listing("----\n```\n" + syntax.link("no", "no.txt"), "text"),
    ]
    document = open_document(path, "\n\n".join(parts))
    assert [(section.level, section.title) for section in document.sections[1:]] == [(1, "2. 窯を買う"), (2, "Links")]
    assert split_label(plain(document.blocks[1].lines[0])) == ("status", "Accepted")
    assert [(label, target) for _, label, _, target in linked(document, path)] == [("ADR 1", f"adr/1{syntax.suffix}")]
    assert document.blocks[3].lines[0].endswith(" and `src/a.py`")
    assert [(waiver.names, waiver.reason) for waiver in read_waivers(document)] == [
        (("adr/broken-link",), "on the wiki")
    ]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("title", ["Use snake_case in C# 12", "Drop `a <b>`_ [c](d) link:e[f] <!-- g"])
def test_literal_text_stays_text(path, title):
    syntax = syntax_of(path)
    document = open_document(path, syntax.heading(syntax.literal(title), 1))
    assert plain(document.sections[1].title).replace("\\", "").replace("] (", "](") == plain(title)
    assert not document.comments


def test_rest_titles_follow_another_document_and_grow_with_their_text():
    like = open_document("a.rst", "####\nKiln\n####\n\nStatus\n******\n")
    syntax = syntax_of("b.rst", like)
    assert [syntax.heading("窯の話", level) for level in (1, 2, 3)] == [
        "######\n窯の話\n######",
        "窯の話\n******",
        "窯の話\n======",
    ]
    assert syntax.refit(["####", "10. Kiln", "####"], 2) == {1: "########", 3: "########"}
    assert syntax.refit(["Kiln", "########"], 1) == {}


FRAGMENTS = [
    *("Title", "=====", "-----", "~~", "== A", "= T", "----", "====", "|===", "| a | b", "+---+---+", "| a | b |"),
    *("===  ===", "a    b", ":a: b", ":a:", "- x", "* - y", "1. z", "::", "a::", "..", ".. c", ".. note:: n", "+", ""),
    *(".. list-table::", ".. toctree::", ".. _t: u.rst", ".. |s| replace:: v", "|s|", "t_", "`a", "<b>`_", "``", ""),
    *(":doc:`d", "e`", "link:f[g", "h]", "<<i#,j", ">>", "// k", "////", "[source]", "[x]", ".l", "{a}", "窯\t`", ""),
    *("+++", "a = [", "]", ".. [1] f", "-o  option", ">>> 1", "| line", "__ anon", ".. csv-table::", '"a", ', "*::"),
]


@pytest.mark.parametrize("path", PATHS[1:])
def test_any_mixture_is_read_with_sound_places_or_refused(path):
    chance = random.Random(13)
    for _ in range(400):
        lines = [chance.choice(["", "", "", "  ", "   ", "\t"]) + chance.choice(FRAGMENTS) for _ in range(8)]
        document = open_document(path, "\n".join(lines))
        try:
            blocks = document.blocks
        except Unreadable:
            continue
        front_matter(document), near_misses(document), document.sections
        assert [block.line for block in blocks] == sorted(block.line for block in blocks), lines
        spans = [block.span(line) for block in blocks for line in range(block.line, block.end + 1)]
        spans += [span for block in blocks if block.kind == "table" for row in rows(block) for span in row.spans]
        spans += [link.span for link in links(blocks, path)]
        assert all(0 <= start <= end <= len(lines[line - 1]) for line, start, end in spans), lines


def test_mdx_gets_no_text_that_it_would_compile():
    syntax = syntax_of("a.mdx")
    assert (syntax.literal("{a} < <b>"), syntax.comment("a */ b")) == (r"\{a} \< \<b>", "{/* a * / b */}")

import pytest

from magi_lint.base.errors import Unreadable
from magi_lint.engine.reading import read_waivers
from magi_lint.markup.document import fill_in_marks
from magi_lint.markup.links import links, retarget
from magi_lint.markup.near_misses import near_misses
from tests.markup.reading import at, linked, opened, shape, table

PATH = "doc/adr/002_kiln.adoc"


def adoc(text):
    return opened(PATH, text)


def test_titles_attributes_and_terms():
    document = adoc("""
        :toc:
        = ADR-002 - Kiln
        A. Potter
        :status:   accepted
        :deciders: Ann, \\
          Bo

        [#state]
        == Status ==

        {status} today

        *Date*:: 2025-04-07
        Owner::
          Ann

        Context
        -------
        """)
    assert shape(document) == [
        ("text", 1, 0, "**toc:**"),
        ("heading", 2, 1, "ADR-002 - Kiln"),
        ("text", 3, 0, "A. Potter"),
        ("text", 4, 0, "**status:** accepted"),
        ("text", 5, 0, "**deciders:** Ann,\nBo"),
        ("heading", 9, 2, "Status"),
        ("text", 11, 0, "accepted today"),
        ("text", 13, 0, "**Date:** 2025-04-07"),
        ("text", 14, 0, "**Owner:**\nAnn"),
        ("heading", 17, 2, "Context"),
    ]
    assert [block.line for block in document.blocks if block.is_field] == [1, 4, 5, 13, 14]
    assert at(document, document.blocks[3].span(4, 12)) == "accepted"
    assert at(document, document.blocks[6].span(11, 0, 8)) == "{status}"


def test_lists_and_delimited_blocks():
    document = adoc("""
        * one
        ** inner
        +
        attached
        * two

        . numbered

        .Title
        [source,java]
        ----
        == no heading
        ----

         indented

        ____
        quoted
        ____

        [NOTE]
        ====
        prose
        ====

        [source]
        * code
        """)
    assert shape(document) == [
        ("text", 1, 1, "one"),
        ("text", 2, 2, "inner"),
        ("text", 4, 2, "attached"),
        ("text", 5, 1, "two"),
        ("text", 7, 2, "numbered"),
        ("text", 9, 0, "**Title**"),
        ("fence", 11, 0, "----\n== no heading\n----"),
        ("code", 15, 0, "indented"),
        ("text", 18, 0, "quoted"),
        ("text", 23, 0, "prose"),
        ("code", 27, 0, "* code"),
    ]
    assert [block.line for block in document.blocks if block.quoted] == [18]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("`+a/{b}+` and +c.py+, in C++ or 1+2+3", "`a/{b}` and `c.py`, in C++ or 1+2+3"),
        ("see <<context>> and <<adr-3,ADR 3>>", "see context and ADR 3"),
        ("https://example.org/[the site]", "[the site](https://example.org/)"),
        ("[.line-through]#Accepted# Deprecated", "~~Accepted~~ Deprecated"),
        ("*Status:* Accepted +", "**Status:** Accepted"),
        ("{unknown} rows[0](x) std::map", "{unknown} rows[0] (x) std::map"),
        ("[Accepted]", "[Accepted]"),
    ],
)
def test_inline_markup_is_spelt_as_markdown(written, read):
    assert adoc(written).blocks[0].lines == (read,)


def test_links_of_every_form():
    document = adoc("""
        :imagesdir: images/2

        See link:001_clay.adoc[the first], xref:003_glaze.adoc#why[a wrapped
        one], <<004_wheel#,ADR-4>>, `link:no.adoc[]`, xref:anchor[here] and link:{base}/x.adoc[].

        image::kiln.png[A kiln, 50%]
        include::partial$note.adoc[]
        """)
    assert linked(document, PATH) == [
        (3, "the first", "001_clay.adoc", "doc/adr/001_clay.adoc"),
        (3, "a wrapped", "003_glaze.adoc", "doc/adr/003_glaze.adoc"),
        (4, "ADR-4", "004_wheel", "doc/adr/004_wheel.adoc"),
        (6, "", "kiln.png", "doc/adr/images/2/kiln.png"),
    ]
    first, _, fourth, _ = links(document.blocks, PATH)
    assert [retarget(link, PATH, "doc/9.adoc") for link in (first, fourth)] == ["../9.adoc", "../9"]


def test_antora_starts_a_page_at_its_module():
    path = "docs/modules/ROOT/pages/adr/002.adoc"
    (link,) = links(opened(path, "xref:adr/001.adoc[]").blocks, path)
    assert "docs/modules/ROOT/pages/adr/001.adoc" in link.alternatives


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("|===\n|Status |Date\n\n|ok |\n|===", (2, 4)),
        ('[cols="1,3"]\n|===\nh|Status\n|Date\n// no row\n|ok\na|\n|===', (3, 6)),
        ('[%header,cols="2*"]\n|===\n|Status\n|Date |ok |\n|===', (3, 4)),
        (',===\nStatus, "Date"\nok,\n,===', (2, 3)),
    ],
)
def test_tables(text, lines):
    assert table(adoc(text)) == [(lines[0], ["Status", "Date"], ["Status", "Date"]), (lines[1], ["ok", ""], ["ok", ""])]


def test_cells_may_span_and_be_wrapped():
    document = adoc("|===\n|a |b\n2+|wide\n.2+|tall |one\nline\n|xref:x.adoc[]\n|===")
    assert [cells for _, cells, _ in table(document)] == [["a", "b"], ["wide"], ["tall", "one line"], ["[](x.adoc)"]]
    assert linked(document, PATH) == [(6, "", "x.adoc", "doc/adr/x.adoc")]


def test_waivers_in_both_kinds_of_comment():
    document = adoc("""
        // magi-lint: ignore adr/broken-link -- moved
        == Links

        Gone.

        ////
        magi-lint: ignore-file adr/placeholder -- a draft
        ////
        == Code
        ----
        // magi-lint: ignore-file adr -- only quoted
        ----""")
    assert [tuple(waiver) for waiver in read_waivers(document)] == [
        (1, "ignore", ("adr/broken-link",), "moved", 1, 8),
        (6, "ignore-file", ("adr/placeholder",), "a draft", 1, 12),
    ]


def test_a_placeholder_is_no_attribute_list():
    document = adoc("== Context\n[fill in: the forces, briefly]\nMore.")
    assert [at(document, found.span) for found in fill_in_marks(document)] == ["[fill in: the forces, briefly]"]


def test_a_title_with_no_space_is_a_near_miss():
    assert [(miss.line, miss.key) for miss in near_misses(adoc("==Status\n\nAccepted"))] == [(1, "status")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("= T\n\n----\ncode\n\n== Status\n", 3, "`----` opens here is never closed"),
        ("= T\n\n====\n== Status\n", 3, "`====` opens here is never closed"),
        ("= T\n////\n", 2, "never closed"),
        ("|===\n|a\n", 1, "never closed"),
        ("<<<<<<< ours\nA\n\n=======\nB\n>>>>>>> theirs\n", 1, "merge conflict"),
        ("\n".join("=" * width for width in range(4, 200)), 91, "levels of nesting"),
        ("|===\n" + "|a" * 201 + "\n|===", 1, "columns in a table"),
        ("x" * 1_000_001, 1, "1,000,000 characters"),
        ("{a}" * 50_001, 1, "50,000 links"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_file_says_why_and_where(text, line, cause):
    with pytest.raises(Unreadable) as refusal:
        _ = adoc(text).blocks
    assert cause in refusal.value.cause
    assert refusal.value.line == line

import pytest

from magi_lint.markup.document import prose
from magi_lint.markup.links import links, retarget
from magi_lint.markup.text import abridged, slice_of, without_emphasis
from tests.markup.reading import at, linked, opened, table

PATH = "docs/adr/0002-kiln.md"


@pytest.mark.parametrize(
    "text", ["Title\n===", "Title\n-", "> Title\n> ---  ", "- Title\n  ---", "x\n\nTitle\r\n==\r\n"]
)
def test_an_underline_makes_a_heading(text):
    last = opened(PATH, text).blocks[-1]
    assert (last.kind, last.lines) == ("heading", ("Title",))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It is **a `url` alone** and **no `*x*` more**, so", "It is a `url` alone and no `*x*` more, so"),
        ("It runs **`node:test`** on `a_b_ **c**`", "It runs `node:test` on `a_b_ **c**`"),
        ("A lone ` and *more*", "A lone ` and *more*"),
    ],
)
def test_emphasis_goes_and_code_stays(text, shown):
    assert without_emphasis(text) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("We keep one job queue", "We keep one job queue"),
        ("We keep one, unbounded queue", "We keep one..."),
        ("We run tasks `a b c d e` now", "We run tasks..."),
        ("窓" * 30, "窓" * 18 + "..."),
    ],
)
def test_prose_is_cut_between_words(text, shown):
    assert abridged(text, 21) == shown


def test_columns_skip_the_markers():
    document = opened(PATH, "## 窯 ##\n\n> - - a - a\n>     b\n\n1.\tc c")
    assert [block.columns for block in document.blocks] == [(3,), (6, 6), (3,)]
    assert [at(document, line.span()) for line in prose(document.blocks)] == ["a - a", "b", "c c"]


def test_each_cell_has_its_own_span():
    document = opened(PATH, "> | a | a |\n> |---|---|\n> | x\\|y |  |")
    assert table(document) == [(1, ["a", "a"], ["a", "a"]), (3, ["x|y", ""], ["x\\|y", "  "])]


def test_a_link_is_placed_at_its_destination():
    document = opened(PATH, "- The file gone.md is in [the\n  notes](gone.md), not `[a](b.md)`.\n\n[c]: <../c d.md>")
    assert linked(document, PATH) == [
        (2, "the notes", "gone.md", "docs/adr/gone.md"),
        (4, "", "../c d.md", "docs/c d.md"),
    ]


@pytest.mark.parametrize(("text", "comments"), [(r"a \<!-- b -->", 0), (r"# a \<!-- b -->", 0), (r"a \\<!-- b -->", 1)])
def test_an_escaped_opener_starts_no_comment(text, comments):
    assert len(opened(PATH, text).comments) == comments


def test_a_comment_is_set_aside_and_the_columns_hold():
    document = opened(PATH, "a <!-- one --> [b](b.md) `<!-- code -->`\n\n<!-- two\nlines --> c\n\n<!-- open")
    assert [tuple(comment) for comment in document.comments] == [
        (1, 1, " one ", True, True),
        (3, 4, " two\nlines ", True, True),
        (6, 6, " open", False, False),
    ]
    assert linked(document, PATH) == [(1, "b", "b.md", "docs/adr/b.md")]
    assert at(document, document.blocks[1].span(4)) == "c"


@pytest.mark.parametrize(
    ("written", "new"),
    [
        ("1.md#why", "old/新%20a.md#why"),
        ("./1.md", "./old/新%20a.md"),
        ("/docs/adr/1.md", "/docs/adr/old/新%20a.md"),
        ("%E7%AA%AF.md", "old/%E6%96%B0%20a.md"),
        ("<1 a.md>", "old/新 a.md"),
    ],
)
def test_a_link_keeps_its_style_when_its_file_moves(written, new):
    (link,) = links(opened(PATH, f"[x]({written})").blocks, PATH)
    assert retarget(link, PATH, "docs/adr/old/新 a.md") == new


@pytest.mark.parametrize(
    ("part", "written"),
    [("codex (x)", "Ｃodex**（x）"), ("ガイド", "ｶﾞｲﾄﾞ"), ("a b", "a  b"), ("none", None), ("", None)],
)
def test_a_part_of_a_key_is_found_in_its_text(part, written):
    text = "**Ｃodex**（x） ｶﾞｲﾄﾞ a  b"
    found = slice_of(part, text)
    assert (found and text[slice(*found)]) == written

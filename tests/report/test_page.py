"""The HTML report, as text. tests/external/test_page_in_a_browser.py uses it."""

import re

import pytest

from tests.commands.related import with_related_adrs
from tests.support import ADR, CONFIRMED, NEW_LOG, PHASE, TABLE, log

SECOND = "docs/adr/0002-split.md"


@pytest.fixture
def related(repo):
    return with_related_adrs(repo)


def page_of(folder, *flags):
    assert folder.cli("report", "--output", "page.html", *flags).status == 0
    return folder.read("page.html")


def view_of(folder, path):
    return page_of(folder).partition(f'<article class="record" id="{path}"')[2].partition("</article>")[0]


def words_of(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_a_title_below_its_attributes_is_not_shown_twice(repo):
    repo.write("docs/adr/0002-kiln.adoc", ":status: accepted\n\n= 2. Fire the kiln\n\n== Decision\n\nDaily.\n").commit()
    assert 'class="repeated">2. Fire the kiln<' in view_of(repo, "docs/adr/0002-kiln.adoc")


def test_a_record_has_its_status_guard_relations_and_files(related):
    facts = words_of("<" + view_of(related, SECOND).partition('<div class="text">')[0])
    assert facts.startswith("← All decisions ADR-2 Split the database accepted supersedes ADR-1 Keep bookings")
    assert "amended by ADR-3 Archive old bookings decided in 2026-03-02-magi-reminders" in facts
    assert facts.endswith(f"guard no checks bears on src/db/pool.py cited in src/app.py:2 source {SECOND}")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("[it](0002-split.md)", f'<a href="#{SECOND}">it</a>'),
        ("[it](/docs/adr/0002-split.html#The-Context)", f'<a href="#{SECOND}:-thecontext">it</a>'),
        ("[it](0002-split.md#nowhere)", f'<a href="#{SECOND}">it</a>'),
        ("[it][a]\n\n[a]: 0002-split.md", f'<a href="#{SECOND}">it</a>'),
        ("[up](#one)", f'<a href="#{ADR}">up</a>'),
        ("as in ADR-0002.", f'as in <a href="#{SECOND}">ADR-0002</a>.'),
        ("[code](../../src/a.py)", '<span class="file" title="../../src/a.py">code</span>'),
        ("See https://example.com/a.", '<a href="https://example.com/a">https://example.com/a</a>.'),
        ("[x](javascript:alert(1))", '<span class="file" title="javascript:alert(1)">x</span>'),
        ("![map](https://example.com/m.png)", '<span class="image"><a href="https://example.com/m.png">map</a></span>'),
        ("a <img src=x onerror=f()>", 'a <span class="markup">&lt;img src=x onerror=f()&gt;</span>'),
        ("<script>f()</script>", '<pre class="markup">&lt;script&gt;f()&lt;/script&gt;</pre>'),
        ('```" onclick="f()\n</pre>\n```', "<pre><code>&lt;/pre&gt;\n</code></pre>"),
        ("> [NOTE]: 古い。", "[NOTE]: 古い。"),
        ("**Date**: today\n**By**: us", "today<br>\n<strong>By</strong>"),
        ("It uses\n**the new** `queue` now.", "uses\n<strong>the new</strong>"),
        ("a\u202eb", "a\\u202eb"),
    ],
)
def test_how_a_records_text_is_shown(folder, written, shown):
    folder.write(SECOND, "# 2. Split\n\n## The context\n").write(ADR, f"# 1. Keep\n\n{written}\n")
    assert shown in view_of(folder, ADR)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("rst", "1. Keep\n#######\n\nContext\n*******\n\n- See `it <0002-split.md>`_.\n\n::\n\n    <b>x</b>\n"),
        ("adoc", "= 1. Keep\n\n== Context\n\n* See link:0002-split.md[it].\n\n----\n<b>x</b>\n----\n"),
    ],
)
def test_other_formats_are_rendered_too(folder, suffix, text):
    path = f"docs/adr/0001-keep.{suffix}"
    view = view_of(folder.write(SECOND, "# 2. Split\n").write(path, text), path)
    assert f'<li>See <a href="#{SECOND}">it</a>.</li>' in view
    assert ">Context</h3>" in view
    assert view.count("&lt;b&gt;x&lt;/b&gt;") == 2  # rendered, and in the text as it is written


def test_nothing_is_quoted_from_a_record_that_git_does_not_track(related):
    related.write(
        "docs/adr/0005-x.md",
        "---\ntags: [hush]\n---\n# 5. hush\n\nStatus: hush\n\nAmends: ADR-2\n\n"
        "## Decision\n\nWe must [hush](hush.md).\n",
    )
    related.write(
        NEW_LOG.replace("05-11", "05-12"), log(CONFIRMED + "- severity: hush\n", table=TABLE.replace("Where", "hush"))
    )
    related.write(f"{PHASE}/01-09-PLAN.md", "---\nwave: 1\nfiles_modified: [hush.py]\n---\nhush\n")
    ran = related.cli("report", "--output", "page.html")
    assert "The text of 3 records is left out" in ran.err
    assert "hush" not in related.read("page.html")
    assert "Git does not track this record" in view_of(related, "docs/adr/0005-x.md")
    assert "We must <span" in page_of(related.stage())


def test_a_crowded_drawing_keeps_the_closest_relations_and_says_so(folder):
    for number in range(2, 72):
        folder.write(f"docs/adr/{number:04}-x.md", f"# X\n\n## Context\n\nSee [it]({number - 1:04}-x.md).\n")
    folder.write("docs/adr/0001-x.md", "# X\n\nSuperseded by: ADR-9\n").cli("report", "--output", "page.html")
    page = folder.read("page.html")
    assert re.findall(r'<path d="[^"]*" class="([\w-]+)"', page) == ["supersedes"]
    assert "Too many to draw, and listed under each ADR: 70" in page


def test_the_page_of_a_team_with_only_adrs_has_no_empty_section(folder):
    folder.write(ADR, "# 1. One\n\nStatus: accepted\n").cli("report", "--output", "page.html")
    assert re.findall(r'<section id="(\w+)"', folder.read("page.html")) == ["decisions"]


def test_no_english_is_left_in_japanese(folder):
    folder.write(ADR, "# 1. 一\n\nステータス: 提案中\n\n[無](no.md)\n").write(SECOND, "# 2. 二\n\nADR-1 を見よ。\n")

    def english(language):
        text = words_of(re.sub(r"(?s)<(style|script|code)\b.*?</\1>", "", page_of(folder, "--lang", language)))
        return set(re.findall(r"(?i)\b(?:the|of|in|all|line|cites|proposed|guard|source|decisions)\b", text))

    assert (len(english("en")) > 5, english("ja")) == (True, set())

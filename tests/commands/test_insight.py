import re

import pytest

from tests.commands.related import with_related_adrs
from tests.support import ADR


@pytest.fixture
def related(repo):
    return with_related_adrs(repo)


def test_the_page_gives_each_adr_its_relations_and_files(related):
    related.cli("report", "--output", "page.html")
    card = related.read("page.html").partition('id="adr-1"')[2].partition('<li class="adr"')[0]
    assert " ".join(re.sub("<[^>]*>", " ", "<" + card).split()) == (
        "ADR-2 Split the database docs/adr/0002-split.md supersedes ADR-1 amended by ADR-3 "
        "decided in 2026-03-02-magi-reminders cites ADR-4 2026-05-11-magi-parking cited by ADR-4 "
        "bears on src/db/pool.py cited in src/app.py:2"
    )


def test_a_crowded_drawing_keeps_the_closest_relations_and_says_so(folder):
    for number in range(2, 72):
        folder.write(f"docs/adr/{number:04}-x.md", f"# X\n\n## Context\n\nSee [it]({number - 1:04}-x.md).\n")
    folder.write("docs/adr/0001-x.md", "# X\n\nSuperseded by: ADR-9\n").cli("report", "--output", "page.html")
    page = folder.read("page.html")
    assert re.findall(r'<path d="[^"]*" class="([\w-]+)"', page) == ["supersedes"]
    assert "Too many to draw, and listed under each ADR: 70" in page


def test_the_page_of_a_team_with_only_adrs_opens_with_them(folder):
    folder.write(ADR, "# 1. One\n").cli("report", "--output", "page.html")
    assert re.findall(r'<section id="(\w+)"', folder.read("page.html")) == ["adrs", "plans", "findings", "waivers"]


@pytest.mark.parametrize(
    "command",
    [["report", "--output", "page.html"]],
    ids=" ".join,
)
def test_no_english_is_left_in_japanese(related, command):
    def said(*flags):
        text = related.cli(*command, *flags).text
        if command[0] == "report":
            text += re.sub(r"(?s)<(style|script)\b.*?</\1>|<[^>]*>", " ", related.read("page.html"))
        return text

    def words(text):
        return set(re.findall(r"\b(?:the|of|by|in|no|not|is|and|with|line|writes?|names|cites|total|accepted)\b", text))

    own_words = r"Split the database|Cache the calendar|(?i:Keep.bookings.in.one.database)|broken-by-change"
    japanese = said("--lang", "ja")
    assert words(said("--lang", "en"))
    assert not words(re.sub(own_words, "", japanese))
    related.configure("lang: ja\n")
    assert said() == japanese

import re
from functools import cache

import pytest
from markdown_it import MarkdownIt

from magi_lint.cli.group import COMMANDS
from tests.support import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


def inline_tokens(page):
    tokens = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [(tokens[place - 1].type, token) for place, token in enumerate(tokens) if token.type == "inline"]


@cache
def anchors(page):
    headings = (token for opened_by, token in inline_tokens(page) if opened_by == "heading_open")
    texts = ("".join(child.content for child in heading.children) for heading in headings)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_of_the_manual_leads_somewhere(page):
    children = [child for _, token in inline_tokens(page) for child in token.children]
    links = {link for child in children if (link := child.attrs.get("href") or child.attrs.get("src"))}
    assert [link for link in links if "://" not in link and not leads_somewhere(page, link)] == []


def test_the_manual_lists_every_page_and_command():
    readme, commands = ((CHECKOUT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/commands.md"))
    assert [page.name for page in CHECKOUT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
    assert [command for command in COMMANDS if f"`{command}" not in commands] == []

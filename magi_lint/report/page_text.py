"""A record's text as HTML for the report. Its own HTML stays text, and nothing in it loads from a network."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from itertools import islice, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from magi_lint.base.folding import squeeze
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import open_document, rows
from magi_lint.markup.text import without_links
from magi_lint.report.safety import inert_lines

_NOT_IN_AN_ID = unicode_pattern(r"[^\w./-]")
_WEB_ADDRESS = pattern(r"(?i)https?://|mailto:")
_LINE_BREAK = pattern(r"(?i)<br ?/?>")
_WORD_OR_ADDRESS = r"(?<![A-Za-z0-9/_-])(?:{})(?![A-Za-z0-9])|https?://[!#-'*-;=?-~]*[A-Za-z0-9/=]"
_DEEPEST_HEADING = 6


class Links(NamedTuple):
    """Where one record's links and citations lead."""

    #: Gives the record that a destination names, or None if the page does not have it.
    resolve: Callable[[str], str | None]
    #: By its text, such as `ADR-4`, the address of each citation.
    citations: Mapping[str, str]


def address(path: str, part: str | int = "") -> str:
    """The id of a record on the page, or of a heading or line in it. It does not depend on the other records."""
    # Not `%20`: a browser would decode that along with the Japanese in the address, and then find no such id.
    name = _NOT_IN_AN_ID.sub(lambda found: f"~{ord(found[0]):02x}", path)
    # A file at the root must not take the id of one of the page's own parts.
    name = name if "." in name else f"./{name}"
    return f"{name}:{part}" if part != "" else name


def heading_address(path: str, title: str) -> str:
    """Site generators spell a heading's id in many ways, so only its letters and digits count."""
    return address(path, f"-{squeeze(title)}")


@cache
def _markdown() -> MarkdownIt:
    # HTML is recognised only so that it can be shown as it was written.
    markdown = MarkdownIt("commonmark", {"inline_definitions": True}).enable(["table", "strikethrough"])
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # `_link` decides
    return markdown


class RecordText:
    """One record, parsed. All are parsed before any is rendered, since a link may name another's heading."""

    def __init__(self, path: str, text: str, marked_lines: Iterable[int]) -> None:
        """`marked_lines` get an address of their own."""
        self.path = path
        document = open_document(path, text)
        lines = inert_lines("\n".join(document.lines).expandtabs(4)).split("\n")
        front = document.front_matter
        self.front_matter = "\n".join(lines[front.start + 1 : max(front.stop - 1, 0)])
        #: For a format that is shown by way of Markdown, which may drop some of its markup.
        self.source = "" if document.format == "markdown" else "\n".join(lines)
        converted = inert_lines("\n".join(_as_markdown(document.blocks))).split("\n") if self.source else []
        self._lines = converted or [""] * front.stop + lines[front.stop :]
        self._tokens = _markdown().parse("\n".join(self._lines))
        self._marked_lines = sorted(marked_lines)
        self.ids = set(self._name_headings())

    def _name_headings(self) -> Iterator[str]:
        """Give each heading an id, and a level below the page's own."""
        seen: Counter[str] = Counter()
        for index, token in enumerate(self._tokens):
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(int(token.tag[1]) + 1, _DEEPEST_HEADING)}"
            if token.type == "heading_open":
                name = heading_address(self.path, without_links(self._tokens[index + 1].content))
                token.attrSet("id", id := name + (str(seen[name]) if seen[name] else ""))
                seen[name] += 1
                yield id

    def html(self, links: Links, ids: Mapping[str, set[str]], title: str) -> str:
        """`ids` are those of each record's headings, and `title` is what the page shows above the text."""
        headings = (pair for pair in pairwise(self._tokens) if pair[0].type == "heading_open")
        for heading, text in islice(headings, 1):
            if squeeze(title) in squeeze(text.content):
                heading.attrSet("class", "repeated")
        words = "|".join(map(re.escape, sorted(links.citations, key=len, reverse=True))) or "(?!)"
        cited = pattern(_WORD_OR_ADDRESS.format(words))
        marks = list(self._marked_lines)
        for token in self._tokens:
            if token.type == "inline":
                children = list(self._inline(token.children or [], links, ids, cited))
                while marks and (self.source or (token.map and marks[0] <= token.map[1])):
                    children.insert(0, _html(f'<span id="{address(self.path, marks.pop(0))}"></span>'))
                token.children = children
            elif token.type == "html_block":
                token.content = f'<pre class="markup">{escape(token.content.rstrip())}</pre>\n'
            elif token.type == "definition" and token.map:
                # `[NOTE]: 要確認` is meant to be read, though Markdown takes it for a link's definition.
                written = " ".join(self._lines[slice(*token.map)]).lstrip("> ")
                token.type, token.content = "html_block", f'<p class="definition">{escape(written)}</p>\n'
            elif token.type == "fence":
                token.info = ""
        markdown = _markdown()
        return str(markdown.renderer.render(self._tokens, markdown.options, {}))

    def _target(self, destination: str, links: Links, ids: Mapping[str, set[str]]) -> str | None:
        file, _, fragment = destination.partition("#")
        if (record := links.resolve(file) if file else self.path) is None:
            return destination if _WEB_ADDRESS.match(destination) else None
        heading = heading_address(record, unquote(fragment).removeprefix("user-content-"))
        return "#" + (heading if fragment and heading in ids.get(record, ()) else address(record))

    def _inline(
        self, tokens: Sequence[Token], links: Links, ids: Mapping[str, set[str]], cited: re.Pattern[str]
    ) -> Iterator[Token]:
        closing = ""
        for index, token in enumerate(tokens):
            if token.type == "link_open":
                destination = str(token.attrs["href"])
                opening, closing = _link(self._target(destination, links, ids), destination)
                yield _html(opening)
            elif token.type == "link_close":
                yield _html(closing)
                closing = ""
            elif token.type == "image":
                source = str(token.attrs["src"])
                ends = _link(source if _WEB_ADDRESS.match(source) and not closing else None, source)
                yield _html(f'<span class="image">{escape(token.content or unquote(source)[:200]).join(ends)}</span>')
            elif token.type == "softbreak" and _is_label(tokens[index + 1 : index + 6]):
                yield _html("<br>\n")
            elif token.type == "html_inline":
                is_break = _LINE_BREAK.fullmatch(token.content)
                yield _html("<br>" if is_break else f'<span class="markup">{escape(token.content)}</span>')
            elif token.type in ("text", "code_inline") and not closing:
                html = _with_citations(token.content, cited, links.citations)
                yield _html(html if token.type == "text" else f"<code>{html}</code>")
            else:
                yield token


def _is_label(tokens: Sequence[Token]) -> bool:
    """Whether a line starts as `**Date**:` does. Records put one such field on a line, and mean the line break."""
    shown = [token for token in tokens if token.content or token.type != "text"]
    colons = (":", "：")
    has_colon = any(token.content.lstrip().startswith(colons) or token.content.endswith(colons) for token in shown)
    return has_colon and shown[0].type == "strong_open"


def _html(content: str) -> Token:
    return Token("html_inline", "", 0, content=content)


def _link(target: str | None, written: str) -> tuple[str, str]:
    """The opening and closing tag. A link to a file that the page lacks only shows its destination."""
    if target is None:
        return f'<span class="file" title="{escape(unquote(written)[:200])}">', "</span>"
    return f'<a href="{escape(target)}">', "</a>"


def _with_citations(text: str, cited: re.Pattern[str], citations: Mapping[str, str]) -> str:
    """Text as HTML, in which citations of records and bare web addresses are links."""
    html, start = [], 0
    for found in cited.finditer(text):
        target = f"#{citations[found[0]]}" if found[0] in citations else found[0]
        html += [escape(text[start : found.start()]), escape(found[0]).join(_link(target, ""))]
        start = found.end()
    return "".join([*html, escape(text[start:])])


def _as_markdown(blocks: Iterable[Block]) -> Iterator[str]:
    """The lines of reStructuredText or AsciiDoc, whose inline markup the readers already spell as Markdown."""
    for block in blocks:
        lines = list(block.lines)
        if block.kind == "heading":
            lines = ["#" * min(block.level, _DEEPEST_HEADING) + " " + " ".join(lines)]
        elif block.kind == "table":
            header, *body = ([cell.replace("|", "\\|").replace("\n", " ") for cell in row.cells] for row in rows(block))
            lines = ["| " + " | ".join(cells) + " |" for cells in (header, ["-"] * len(header), *body)]
        elif block.kind in ("code", "fence"):
            lines = ["~" * 10, *lines, "~" * 10]
        elif block.kind == "definition":
            continue
        indent = "> " * block.quoted + ("" if block.kind == "heading" else "  " * block.level)
        first = indent[:-2] + "- " if block.starts_item and block.level else indent
        yield from ((indent if index else first) + line for index, line in enumerate(lines))
        yield ""

"""What each directive, of docutils, Sphinx or an extension, holds for a reader. An unknown one holds code."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.markup.respelling import NOTHING, Grid, Piece, labelled, link, separated, wrapped
from magi_lint.markup.rst.inline import document_link, title_and_target
from magi_lint.markup.rst.recorder import Recorder

#: Their text starts on the directive's own line.
_NOTES = {
    *("attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning", "seealso", "todo"),
    *("deprecated", "versionadded", "versionchanged", "epigraph", "highlights", "pull-quote", "compound", "meta"),
}
#: Their argument is a title.
_TITLED = {"admonition", "topic", "sidebar", "rubric", "dropdown", "card", "tab", "tab-item", "collapse", "table"}
_CONTAINERS = {"container", "only", "class", "rst-class", "hlist", "tabs", "tab-set", "glossary", "ifconfig", "toggle"}
#: Their argument is a file.
_EMBEDDING = {"image", "figure", "include", "literalinclude"}
_OPTION = pattern(r":[\w-]{1,60}:(?= |$)")
_WILDCARD = pattern(r"[*?\[]")


class Directive(NamedTuple):
    name: str
    #: From what follows the `::` on.
    pieces: list[Piece]
    #: Parses `pieces` from an index on as reST.
    parse: Callable[[int], None]

    @property
    def argument(self) -> Piece:
        return self.pieces[0]

    @property
    def content_start(self) -> int:
        head = list(takewhile(lambda piece: piece.text.string, self.pieces[1:]))
        return 1 + len(head) if head and _OPTION.match(head[0].text.string) else 1

    @property
    def content(self) -> list[Piece]:
        return [piece for piece in self.pieces[self.content_start :] if piece.text.string]

    def option(self, name: str) -> Piece | None:
        marker = f":{name}:"
        for piece in self.pieces[1 : self.content_start]:
            if piece.text.string.startswith(marker):
                return piece.saying(piece.text.cut(len(marker)).stripped())
        return None


def record(directive: Directive, recorder: Recorder) -> None:
    name, argument = directive.name, directive.argument
    if name in _NOTES:
        directive.parse(0 if argument.text.string or name == "meta" else directive.content_start)
    elif name in _TITLED or name in _CONTAINERS:
        if name in _TITLED and argument.text.string:
            recorder.add("text", [argument.saying(wrapped(argument.text, "**", argument.text, "**"))])
        directive.parse(directive.content_start)
    elif name in _EMBEDDING and argument.text.string:
        recorder.add("text", [argument.saying(link(argument.text, NOTHING, argument.text))], is_spelt=True)
        directive.parse(directive.content_start)
    elif name == "toctree":
        _toctree(directive, recorder)
    elif name == "list-table":
        recorder.add_table(_listed_rows(directive, recorder), argument.line, directive.pieces[-1].line)
    elif name == "csv-table":
        lines = filter(None, [directive.option("header"), *directive.content])
        recorder.add_table([separated(piece, ",") for piece in lines], argument.line, directive.pieces[-1].line)
    elif directive.option("status"):
        _need(directive, recorder)
    else:
        recorder.add("code", directive.pieces)


def _toctree(directive: Directive, recorder: Recorder) -> None:
    for entry in directive.content:
        target = title_and_target(entry.text)[1].string
        if directive.option("glob") and _WILDCARD.search(target):
            recorder.add("pattern", [entry])
        elif target not in ("self", "genindex", "modindex", "search"):
            with recorder.item(entry.line):
                recorder.add("text", [entry.saying(document_link(entry.text, entry.text))], is_spelt=True)


def _need(directive: Directive, recorder: Recorder) -> None:
    """As sphinx-needs writes a decision: its options are the fields."""
    for option in directive.pieces[1 : directive.content_start]:
        if found := _OPTION.match(option.text.string):
            marker, value = option.text.cut(0, found.end()), option.text.cut(found.end()).stripped()
            recorder.add("text", [option.saying(labelled(marker, marker.cut(1, -1), value))])
            recorder.drafts[-1] = recorder.drafts[-1]._replace(is_field=True)
    directive.parse(directive.content_start)


def _listed_rows(directive: Directive, recorder: Recorder) -> Grid:
    """The content is parsed as the list of lists that it is, and taken back out of the recorder."""
    first_item, first_draft = len(recorder.items), len(recorder.drafts)
    directive.parse(directive.content_start)
    items = [item for item in recorder.items[first_item:] if item[0] <= recorder.depth + 2]
    stops = [*(start for _, _, start in items[1:]), len(recorder.drafts)]
    grid: Grid = []
    for (depth, line, start), stop in zip(items, stops, strict=False):
        if depth == recorder.depth + 1:
            grid.append([])
        elif grid:
            drafts = (draft for draft in recorder.drafts[start:stop] if draft.kind == "text")
            pieces = [piece for draft in drafts for piece in draft.pieces]
            grid[-1].append(pieces or [recorder.piece(line, len(recorder.lines[line - 1]))])
    if any(grid):
        del recorder.items[first_item:], recorder.drafts[first_draft:]
    return grid

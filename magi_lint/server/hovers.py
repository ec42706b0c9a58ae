"""What a hover shows. A record's text stays text in it."""

from lsprotocol import types

from magi_lint.commands.editing.meanings import Entry, Meaning
from magi_lint.markup.syntax import Syntax
from magi_lint.report.safety import inert


def content(meaning: Meaning, capabilities: types.ClientCapabilities) -> types.MarkupContent:
    hover = capabilities.text_document.hover if capabilities.text_document else None
    if hover and hover.content_format and types.MarkupKind.Markdown not in hover.content_format:
        return types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(map(_plain, meaning.entries)))
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(map(_markdown, meaning.entries)))


def _plain(entry: Entry) -> str:
    return "\n".join(map(inert, [entry.title, *entry.facts]))


def _markdown(entry: Entry) -> str:
    # Backslashes, not character references: an editor in a terminal shows the source as it is.
    title, *facts = (Syntax().literal(inert(text).strip()) for text in (entry.title, *entry.facts))
    return "\n".join([f"**{title}**", "", *(f"- {fact}" for fact in facts)])

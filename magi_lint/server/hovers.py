"""What a hover shows. A record's text stays text in it."""

from lsprotocol import types

from magi_lint.commands.editor.definitions import Definition, Reference
from magi_lint.markup.syntax import Syntax
from magi_lint.report.safety import inert


def content(reference: Reference, capabilities: types.ClientCapabilities) -> types.MarkupContent:
    hover = capabilities.text_document.hover if capabilities.text_document else None
    if hover and hover.content_format and types.MarkupKind.Markdown not in hover.content_format:
        return types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(map(_plain, reference.definitions)))
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(map(_markdown, reference.definitions)))


def _plain(definition: Definition) -> str:
    return "\n".join(map(inert, [definition.title, *definition.facts]))


def _markdown(definition: Definition) -> str:
    # Backslashes, not character references: an editor in a terminal shows the source as it is.
    title, *facts = (Syntax().literal(inert(text).strip()) for text in (definition.title, *definition.facts))
    return "\n".join([f"**{title}**", "", *(f"- {fact}" for fact in facts)])

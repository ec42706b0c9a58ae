"""reST's links, roles and literals, converted to Markdown."""

import re
from collections.abc import Container, Mapping

from magi_lint.base.pattern import pattern
from magi_lint.markup.conversion import NO_LINK, NOTHING, InlineConverter, Text, code_span, joined, link, wrapped

_INLINE = pattern(
    r"(?s)\\[`|]"
    r"|``(?P<literal>\S.{0,1000}?)``(?!`)"
    r"|(?::(?P<role>[\w+.:-]{1,60}):)?`(?P<content>[^`\s][^`]{0,1000})`(?P<reference>__?(?!\w))?"
    r"|\|(?P<substitution>[^|\s][^|\n]{0,100})\|"
    r"|(?<![\w.-])(?P<word>[A-Za-z0-9][\w.-]{0,100})_(?![\w-])"
    rf"|{NO_LINK}"
)
_TITLED = pattern(r"(?s)(?:(?P<title>.*\S)\s+)?<(?P<target>[^<>]+)>")
_DIGIT = pattern(r"\d")
_PROSE_ROLES = {"ref", "numref", "term", "any", "abbr", "dfn", "emphasis", "strong", "sub", "sup", "guilabel"}
#: No role of Sphinx's own, but what projects define to strike a former status out.
_STRIKING_ROLES = {"strike", "del", "strikethrough"}


def name_key(name: str) -> str:
    return " ".join(name.lower().split())


def title_and_target(content: Text) -> tuple[Text, Text]:
    """`title <target>`, or a target alone. A target that is wrapped is joined on its last line."""
    if (found := _TITLED.fullmatch(content.string)) is None:
        return NOTHING, content
    title = content.cut(*found.span("title")) if found["title"] else NOTHING
    if "\n" in content.string[len(title.string) : found.start("target")]:
        title = joined([title, content.added("\n", 0)])
    return title, content.cut(*found.span("target"))


def document_link(whole: Text, content: Text) -> Text:
    """To a Sphinx document, whose name has no suffix."""
    title, target = title_and_target(content)
    suffix = "" if target.string.endswith((".rst", ".md")) else ".rst"
    return link(whole, title, joined([target, target.added(suffix, -1)]))


class Inline(InlineConverter):
    syntax = _INLINE

    def __init__(self, targets: Container[str], substitutions: Mapping[str, str]) -> None:
        self._targets = targets
        self._substitutions = substitutions

    def convert(self, found: re.Match[str], text: Text) -> Text | None:
        whole = text.cut(*found.span())
        if found["literal"]:
            return code_span(whole, text.cut(*found.span("literal")))
        if found["substitution"]:
            value = self._substitutions.get(name_key(found["substitution"]))
            return whole.replaced_by(value) if value else None
        if found["word"]:
            return self._named(whole, whole.cut(0, -1)) if name_key(found["word"]) in self._targets else None
        if not found["content"]:
            return None
        content = text.cut(*found.span("content"))
        return self._reference(whole, content) if found["reference"] else _role(found["role"] or "", whole, content)

    def _named(self, whole: Text, name: Text) -> Text:
        return wrapped(whole, "[", name, "][]") if name_key(name.string) in self._targets else name

    def _reference(self, whole: Text, content: Text) -> Text:
        title, target = title_and_target(content)
        if target is content:
            return self._named(whole, content)
        if target.string.endswith("_"):
            return wrapped(whole, "[", joined([title, target.added("][", 0), target.cut(0, -1)]), "]")
        if "\n" in target.string:  # a destination stands on one line, and no fix could rewrite this one
            return joined([title, target.added(" ", 0), target])
        return link(whole, title, target)


def _role(role: str, whole: Text, content: Text) -> Text:
    role = role.removeprefix("std:")
    title, target = title_and_target(content)
    if role in ("doc", "download") and "\n" not in target.string:
        return document_link(whole, content) if role == "doc" else link(whole, title, target)
    if role in _STRIKING_ROLES:
        return wrapped(whole, "~~", content, "~~")
    if role == "adr" and content.string.isdigit():
        return joined([whole.in_place_of("ADR-", 0), content])
    if role not in _PROSE_ROLES and role != "adr":
        return code_span(whole, content)
    if not title.string:
        return target
    # In "the new design <adr-7>" only the label says which record is meant.
    names_a_record = _DIGIT.search(target.string) and not _DIGIT.search(title.string)
    return joined([title, target.added(" (", 0), target, target.added(")", -1)]) if names_a_record else title

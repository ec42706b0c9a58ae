"""AsciiDoc's macros, cross references and quoted text, spelt as Markdown."""

import posixpath
import re
from collections.abc import Mapping

from magi_lint.base.pattern import pattern
from magi_lint.markup.respelling import NO_LINK, NOTHING, Respeller, Text, code_span, joined, link, wrapped

_INLINE = pattern(
    r"(?<!`)(?P<ticks>``?)(?P<plus>\+?)(?P<code>[^`\s][^`]{0,1000}?)(?P=plus)(?P=ticks)"
    r"|(?<![\w+])(?P<pluses>\+{1,3})(?P<passed>[^\s+](?:[^+\n]{0,300}[^\s+])?)(?P=pluses)(?![\w+])"
    r"|\bpass:[a-z,]{0,40}\[(?P<literal>(?:[^\]\\\n]|\\.){1,1000}+)\]"
    r"|(?<![\w\\])(?:(?P<macro>link|xref|image|include)::?(?:\+\+)?|(?=https?://))"
    r"(?P<target>[^\s\[:][^\s\[]{0,500}+)\[(?P<text>(?:[^\]\\]|\\.){0,1000}+)\]"
    r"|(?<!\\)<<(?P<id>[\w#./][^,<>\n]{0,300})(?:, ?(?P<caption>[^<>]{0,300}))?>>"
    r"|\[\.?line-through\](?P<marks>[#*_]{1,2})(?P<struck>[^#*\n]{1,300}?)(?P=marks)"
    r"|(?P<anchor>\[\[[A-Za-z_][\w:.-]{0,100}\]\] ?)"
    r"|(?<!\\)\{(?P<attribute>\w[\w-]{0,100})\}"
    r"|(?m:^\*(?P<strong>[^\s*][^*\n]{0,100})\*(?=[ :]|$))"
    rf"|{NO_LINK}"
)
_SUFFIX = ".adoc"


class Inline(Respeller):
    syntax = _INLINE

    def __init__(self, attributes: Mapping[str, str]) -> None:
        self._attributes = attributes

    def spell(self, found: re.Match[str], text: Text) -> Text | None:
        def part(name: str) -> Text:
            return text.cut(*found.span(name)) if found[name] else NOTHING

        whole = text.cut(*found.span())
        if found["code"] or found["passed"]:
            return code_span(whole, part("code" if found["code"] else "passed"))
        if found["literal"]:
            return part("literal")
        if found["target"]:
            return self._macro(found["macro"], whole, part("target"), part("text"))
        if found["id"]:
            return _cross_reference(whole, part("id"), part("caption"))
        if found["struck"]:
            return wrapped(whole, "~~", part("struck"), "~~")
        if found["strong"]:
            return wrapped(whole, "**", self(part("strong")), "**")
        if found["anchor"]:
            return NOTHING
        value = self._attributes.get(found["attribute"].lower())
        return None if value is None else whole.replaced_by(value)

    def _macro(self, macro: str | None, whole: Text, target: Text, text: Text) -> Text:
        target = target.cut(0, len(target.string.removesuffix("++")))
        if macro == "xref":
            return _cross_reference(whole, target, text)
        folder = self._attributes.get("imagesdir") if macro == "image" else None
        if folder and ":" not in target.string and not target.string.startswith(("/", "{")):
            target = joined([target.added(folder.rstrip("/") + "/", 0), target])
        return _link(whole, NOTHING if macro in ("image", "include") else text, target)


def _cross_reference(whole: Text, target: Text, text: Text) -> Text:
    """It names a file only with a suffix or a `#`; else an anchor in this one."""
    path, mark, _ = target.string.partition("#")
    if not path or not (mark or path.endswith(_SUFFIX)):
        return text if text.string else target
    file = target.cut(0, len(path))
    has_suffix = posixpath.splitext(path)[1][1:].isalpha()
    return _link(whole, text, joined([file, file.added("" if has_suffix else _SUFFIX, -1)]))


def _link(whole: Text, text: Text, target: Text) -> Text:
    """The destination comes first here, so a label that is wrapped is cut at its first line."""
    if (cut := text.string.find("\n")) < 0:
        return link(whole, text, target)
    return joined([link(whole.split_lines()[0], text.cut(0, cut), target), text.cut(cut)])

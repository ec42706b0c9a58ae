"""Helpers for the text that `new`, `probe` and `init` write."""

from collections.abc import Iterable

from magi_lint.base.decoding import decode
from magi_lint.base.pattern import unicode_pattern
from magi_lint.markup.syntax import Syntax

_KANA = unicode_pattern("[ぁ-んァ-ン]")


def is_japanese(text: str) -> bool:
    return len(_KANA.findall(text)) * 50 > len(text)


def one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def literal(text: str) -> str:
    """Any text as one line of Markdown that shows it as it is: no markup, comment or waiver comes of it."""
    return Syntax().literal(one_line(text))


def fill_in(prompt: str, japanese: bool) -> str:
    """The mark that is a finding until its author replaces it."""
    return f"[{'記入' if japanese else 'fill in'}: {prompt}]"


def with_lines_appended(data: bytes, lines: Iterable[str]) -> bytes:
    """A file's content with more lines, in its own encoding and line ends."""
    decoded = decode(data)
    lead = decoded.line_end if decoded.text and decoded.text[-1] not in "\r\n" else ""
    return data + decoded.encode(lead + "".join(line + decoded.line_end for line in lines))

"""Bytes to text, and back to the same bytes."""

import codecs
from typing import NamedTuple

from magi_lint.errors import Unreadable
from magi_lint.language import say
from magi_lint.pattern import pattern

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
_JAPANESE = pattern("[\u2010-\u26ff\u3000-\u30ff\uff01-\uff5e]")
_GARBLED = pattern("[\x80-\x9f\ue000-\uf8ff\uff61-\uff9f]")
_KEEP_ENDS = pattern(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Decoded(NamedTuple):
    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """Text in this file's encoding. What that lacks becomes a character reference, which Markdown renders."""
        return text.encode(self.encoding, "xmlcharrefreplace")

    @property
    def line_end(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\r" if "\r" in self.text and "\n" not in self.text else "\n"


def decode(data: bytes) -> Decoded:
    mark, encoding = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", "utf-8"))
    body = data[len(mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        text, encoding = "" if mark else _as_cp932(body), "cp932"
        if not text:
            cause = say("its bytes are not UTF-8, UTF-16 with a byte-order mark, or CP932")
            raise Unreadable(cause, body.count(b"\n", 0, error.start) + 1) from None
    if (nul := text.find("\0")) >= 0:
        cause = say("it holds NUL bytes: it is binary, or UTF-16 with no byte-order mark")
        raise Unreadable(cause, text.count("\n", 0, nul) + 1)
    return Decoded(text, encoding, mark)


def _as_cp932(data: bytes) -> str:
    """Latin-1, EUC-JP and damaged UTF-8 often decode as CP932 too, but not into kana."""
    try:
        text = data.decode("cp932")
    except UnicodeDecodeError:
        return ""
    return text if len(_JAPANESE.findall(text)) > 2 * len(_GARBLED.findall(text)) else ""


def split_lines(text: str) -> list[str]:
    """Split as Markdown does. `str.splitlines` also splits at U+2028 and form feeds."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def lines_with_ends(text: str) -> list[str]:
    return _KEEP_ENDS.findall(text)

"""Bytes to text, and back to the same bytes."""

import codecs
from typing import NamedTuple

from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say, shorten
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import Memo, digest

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "gb18030", "cp949", "cp1252")
#: A few words in one East Asian encoding are valid in the others too, and score below this.
_LEAST_CONFIDENCE = 0.1
#: For writing into the middle of a file that starts with one of these.
_ENCODING_AFTER_BOM = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_KEEP_ENDS = pattern(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Decoded(NamedTuple):
    text: str
    encoding: str = "utf-8"
    #: The byte-order mark, if any.
    mark: bytes = b""
    #: The bytes would fit another encoding about as well, so the user should be told which was taken.
    is_guess: bool = False

    def encode(self, text: str) -> bytes:
        """Text in this file's encoding. Raises UsageError for a character that the encoding lacks."""
        try:
            return text.encode(_ENCODING_AFTER_BOM.get(self.mark, self.encoding))
        except UnicodeEncodeError as error:
            message = say(
                "{text} cannot be written to a file in {encoding}; save the file as UTF-8 first",
                text=repr(shorten(text[error.start : error.end])),
                encoding=self.encoding,
            )
            raise UsageError(message) from None

    @property
    def line_end(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\r" if "\r" in self.text and "\n" not in self.text else "\n"


def decode(data: bytes) -> Decoded:
    import chardet  # noqa: PLC0415  (part of every reader, so on the first cache miss)

    # What fits no encoding is named UTF-8, and decoding it then shows where the damage is.
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if (name := found["encoding"]) is None:
        raise Unreadable(say("it is no text: it is binary, or UTF-16 with no byte-order mark"))
    encoding = "utf-8" if name == "ascii" else name
    is_unsure = found["confidence"] < _LEAST_CONFIDENCE and not encoding.lower().startswith("utf")
    # Almost any bytes are valid Windows-1252, so nothing confirms it.
    is_guess = is_unsure or name == "Windows-1252"
    try:
        return Decoded(data.decode(encoding), encoding, data[: len("".encode(encoding))], is_guess)
    except UnicodeDecodeError as error:
        cause = say("its bytes are damaged, or are not UTF-8, UTF-16, CP932, EUC-JP, GB18030, CP949 or Windows-1252")
        raise Unreadable(cause, data.count(b"\n", 0, error.start) + 1) from None


def encoding_of(data: bytes, memo: Memo) -> str:
    """What `decode` finds, through the cache. Empty if the bytes are no text."""
    if (stored := memo.get(key := digest("encoding", data))) is None:
        try:
            stored = decode(data).encoding
        except Unreadable:
            stored = ""
        memo.put(key, stored)
    return stored


def split_lines(text: str) -> list[str]:
    """Split as Markdown does. `str.splitlines` also splits at U+2028 and form feeds."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def lines_with_ends(text: str) -> list[str]:
    return _KEEP_ENDS.findall(text)

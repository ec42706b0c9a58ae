"""Comparison keys for labels and headings. Only keys are normalised; the document never is."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable

#: No label, heading or stated value is this long, and the cut keeps every later pattern cheap.
LONGEST = 2000
_LONGEST_TITLE = 300
_LONGEST_LABEL = 120
_NESTED_REMARKS = 3
#: Headings repeat from record to record.
_REMEMBERED = 1024

_UNDERSCORES = pattern(r"(?<![A-Za-z0-9_])(_{1,2})(?=[^\s_])(.{1,200}?)(?<=[^\s_])\1(?![A-Za-z0-9_.])")
_STARS = pattern(r"(\*{1,3})(?=[^\s*])(.{1,300}?)(?<=[^\s*])\1")
_ESCAPE = pattern(r"\\([!-/:-@\[-`{-~])")
_BOLD_TAG = pattern(r"</?(?:b|i|em|strong|code)>")
#: The first branch is the usual span, and much the quicker.
_CODE_SPAN = pattern(r"`(?<!``)(?:[^`\n]{1,1000}+`(?!`)|(`{0,3})(?!`).{1,1000}?(?<!`)`\1(?!`))")
#: What follows a link's text. Brackets may stand in it, in pairs: `(queue(v2).md)`.
LINK_TAIL = r"\((?:[^()]|\([^()]*\))*+\)"
#: One character of a destination, or such a pair.
IN_DESTINATION = r"(?:[^\s()]|\([^\s()]{0,100}\))"
#: A link's tail that holds a destination and no title.
BARE_TAIL = rf"\({IN_DESTINATION}{{0,500}}+\)"
_LINK = pattern(rf"!?\[([^\[\]]*)\](?:{LINK_TAIL}|\[[^\[\]]*\])")
_BRACKETED = pattern(r"\([^()]*\)")
_NUMBERING = pattern(
    r"(?:(?:§ ?|(?:step|phase|ステップ) ?)-?[0-9][0-9a-z.'-]*|[0-9]+(?:\.[0-9]+)*[.):]|[0-9]+(?:\.[0-9]+)+"
    r"|[0-9]+(?= (?!巡|回|ラウンド|件))|\([0-9]+\)"
    r"|[一二三四五六七八九十]{1,2}[、.]|第[0-9一二三四五六七八九十]{1,2}[章節])[ :.)—–―-]*"
)


@storable
class Stated(NamedTuple):
    """A text, and where it is stated."""

    text: str
    line: int
    #: None where the line as a whole states it.
    span: Span | None = None

    @classmethod
    def at(cls, text: str, span: Span) -> "Stated":
        return cls(text, span.line, span)

    @property
    def place(self) -> Place:
        return self.span or self.line


def plain(text: str) -> str:
    """The text less emphasis and code marks, with full-width forms narrowed."""
    text = text[:LONGEST].replace("*", "").replace("`", "")
    if not text.isascii():
        # NFKC is slow on Japanese unless it has nothing to do, and mostly it has only these.
        text = text.replace("（", "(").replace("）", ")").replace("：", ":")
        text = normalize("NFKC", text).replace("′", "'").replace("’", "'").replace("\u200b", "").replace("\ufeff", "")
    if "_" in text:
        text = _UNDERSCORES.sub(r"\2", text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    if "<" in text:
        text = _BOLD_TAG.sub("", text)
    return " ".join(text.split())


def key(text: str) -> str:
    return lower(plain(text))


def lower(text: str) -> str:
    """In lower case, and of the same length: İ alone would become two characters."""
    return text.replace("İ", "i").lower()


def slice_of(part: str, text: str, start: int = 0) -> tuple[int, int] | None:
    """Where a part of `plain(text)` or `key(text)` stands in the text itself, from `start` on."""
    folded = [(place, one) for place in range(start, min(len(text), LONGEST)) for one in _folded(text[place])]
    wanted = "".join(map(_folded, part))
    first = "".join(one for _, one in folded).find(wanted)
    return (folded[first][0], folded[first + len(wanted) - 1][0] + 1) if wanted and first >= 0 else None


def _folded(character: str) -> str:
    """Decomposed, since a half-width kana and its voicing mark are one character only together."""
    return "" if character in "_\\" else normalize("NFD", key(character)).replace(" ", "")


def undecorated(text: str) -> str:
    """The text less the emoji, arrows and bullets that stand before the first word."""
    if text[:1].isalnum():
        return text
    for place, character in enumerate(text):
        if character.isalnum() or character in "[({<§#【「":
            return text[place:]
    return ""


@lru_cache(_REMEMBERED)
def heading_key(title: str) -> str:
    """`§3. Step 4b: **Gabriel** probe` gives `gabriel probe`."""
    text = undecorated(key(title[:_LONGEST_TITLE]))
    while found := _NUMBERING.match(text):
        text = undecorated(text[found.end() :])
    return text


def without_remarks(text: str) -> str:
    """Plain text less what stands in round brackets."""
    for _ in range(_NESTED_REMARKS):
        if "(" not in text:
            break
        text = _BRACKETED.sub(" ", text)
    return " ".join(text.split())


def blanks(found: re.Match[str]) -> str:
    """As many spaces as the match is long. With `sub`, the rest of the text keeps its columns."""
    return " " * len(found[0])


def mask_remarks(text: str) -> str:
    """The same length of plain text, with what stands in round brackets turned into NUL."""
    for _ in range(_NESTED_REMARKS):
        if "(" not in text:
            break
        text = _BRACKETED.sub(lambda remark: "\0" * len(remark[0]), text)
    return text


def mask_code(text: str, blank: str = " ") -> str:
    """The same length of text, with code spans blanked."""
    return _CODE_SPAN.sub(lambda span: blank * len(span[0]), text) if "`" in text else text


def split_label(text: str) -> tuple[str, str]:
    """A plain `Label (remark): value` as (`label`, `value`); the label is empty if there is none."""
    place = -1
    while (place := text.find(":", place + 1, _LONGEST_LABEL)) >= 0:
        if text.count("(", 0, place) <= text.count(")", 0, place):
            return without_remarks(undecorated(text[:place])).lower(), text[place + 1 :].strip()
    return "", text


def split_outside_brackets(text: str, separators: str) -> list[str]:
    parts = []
    depth = start = 0
    for place, character in enumerate(text):
        if character in "([{「":
            depth += 1
        elif character in ")]}」":
            depth = max(depth - 1, 0)
        elif character in separators and not depth:
            parts.append(text[start:place])
            start = place + 1
    return [stripped for part in (*parts, text[start:]) if (stripped := part.strip())]


def without_links(text: str) -> str:
    """The text with each link replaced by its label."""
    return _LINK.sub(r"\1", text)


def without_emphasis(text: str) -> str:
    """For showing, not comparing: code spans and full-width forms stay."""
    parts = text[:LONGEST].replace("\0", "").split("`")
    # Emphasis may have a code span in it, so each stands aside as one character.
    outside = "\0".join(parts[::2])
    for sign, marks, kept in (("*", _STARS, r"\2"), ("_", _UNDERSCORES, r"\2"), ("\\", _ESCAPE, r"\1")):
        if sign in outside:
            outside = marks.sub(kept, outside)
    parts[::2] = outside.split("\0")
    return "`".join(parts).removeprefix("**").removesuffix("**").strip()


def abridged(text: str, length: int) -> str:
    """As `shorten`, for prose: the cut falls between words, where there is a space near it, and outside code marks."""
    if len(text) <= length:
        return text
    kept = text[: length - len("...")]
    space = text.rfind(" ", length // 2, len(kept) + 1)
    kept = kept[:space] if space > 0 else kept
    if kept.count("`") % 2 and kept.rfind("`") > length // 2:
        kept = kept[: kept.rfind("`")]
    return kept.rstrip(" ,;:") + "..."

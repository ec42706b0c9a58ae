"""A record's text stays text: it cannot become a terminal escape, a workflow command or markup."""

import json
import re

from magi_lint.base.pattern import pattern

_UNSAFE = pattern("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_JSON = pattern("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_A_PATCH = pattern(rf"(?!\t|\r?\n){_UNSAFE.pattern}")
_COMMAND_AT_LINE_START = re.compile(r"^([^\S\n]*)::(?=\S)", re.MULTILINE)
#: Inline markup; `_` at a word's edge; what starts a bare URL or an emoji; what starts a block.
_MARKUP = pattern(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|[a-z][\w+-]*:)|(?<=www)\.|^[#+=-]|#$")
_LIST_NUMBER = pattern(r"^\d+(?=[.)](?: |$))")


def inert(text: str) -> str:
    """One line with no control characters. GitHub's runner obeys `##[` anywhere, and `::` at a line's start."""
    if not text.isprintable():
        text = _UNSAFE.sub(lambda found: " " if found[0] == "\t" else ascii(found[0])[1:-1], text)
    text = text.replace("##[", "##\\[")
    return "\\" + text if text.lstrip().startswith("::") else text


def inert_lines(text: str) -> str:
    return "\n".join(map(inert, text.split("\n")))


def as_lines(*lines: str) -> str:
    """The lines as output: each made inert, and ended with a line break."""
    return "".join(inert(line) + "\n" for line in lines)


def markdown_text(text: str) -> str:
    """With a backslash before all that could be markup, in a table cell or out of one."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", inert(text).strip()))


def json_text(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text).replace("##[", "##\\u005b") + "\n"


def inert_patch(patch: str) -> str:
    """Like `inert`, but tabs and line ends stay, so that a patch of ordinary text still applies."""
    patch = _UNSAFE_IN_A_PATCH.sub(lambda found: ascii(found[0])[1:-1], patch).replace("##[", "##\\[")
    return _COMMAND_AT_LINE_START.sub(r"\1\\::", patch)

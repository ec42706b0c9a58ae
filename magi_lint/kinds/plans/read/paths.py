"""The paths in an item of a list of files, and in a line of `<files>` or `<read_first>`."""

from collections.abc import Iterable, Iterator, Sequence
from re import Match

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.paths import normalise_path, path_key
from magi_lint.base.pattern import pattern
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.model import BRACES, MOST_STARS, expand_braces, is_glob
from magi_lint.markup.text import Stated

_LONGEST_ITEM = 1_000
#: Stands for a separator inside brackets while a line is split, so that every column stays.
_MASK = "\x1f"

_WORD = pattern(r"[^\s\u3000]+")
_ITEM = pattern(r"[^,、，;]+")
_STARS = pattern(r"\*+")
_SEPARATOR = pattern(r"[,、，;]")
_PATH = pattern(r"[^\s<>\"|]*[^\s<>\"|.:]")
_NAMES_A_FILE = pattern(rf"\.[A-Za-z][A-Za-z0-9_]{{0,15}}$|(?:^|/)(?:{vocabulary.BARE_FILES})$")
_SLASHED_WORDS = pattern(vocabulary.SLASHED_WORDS)
_REMARK = pattern(r"\s(?:\(|\[[A-Za-z ]{1,20}\]\s*$|[—–#-]+\s)|（|:\s")
_BRACKETED = pattern(r"(?:(?<!\S)\(|（)[^()（）]{0,300}[)）]|\{[^{}]{0,200}\}")
_BULLET_AND_VERB = pattern(rf"\s*(?:[-*+] +|\d{{1,3}}\. +|・)?(?:(?i:{vocabulary.WRITING_VERBS})(?:: |：))?\s*")
_NOT_WRITTEN = pattern(rf"(?i)[(（](?:{vocabulary.NOT_WRITTEN})")
_PLACE_IN_FILE = pattern(r":L?\d[\d:L-]*$|#L\d.*|::.*")
_BOLD = pattern(r"^\*\*(?![/.*])(.+)(?<!/)\*\*$")
#: `<file>x</file>`, `<file path="x"/>`, and the arrow of a renaming.
_DIVIDER = pattern(r"<file\s[^<>]{0,100}?path=|</?file\b[^<>]{0,100}>|(?<=[\"'])\s*/?>|\s(?:->|→)\s")


def unique_paths(paths: Iterable[Stated]) -> tuple[Stated, ...]:
    """The paths without repeats. `src` and `src/` are one."""
    first: dict[str, Stated] = {}
    for path in paths:
        first.setdefault(path.text.rstrip("/"), path)
    return tuple(first.values())


def _slice(whole: Stated, start: int, text: str) -> Stated:
    """A piece of a text. Where escapes make the source longer than the text, the span stays that of the whole."""
    span = whole.span
    is_verbatim = span is not None and span.end - span.start == len(whole.text)
    return Stated(text, whole.line, span.part(start, start + len(text)) if span and is_verbatim else span)


def _unquoted(word: Stated) -> Stated:
    """The word without quotes, code marks and bold."""
    text = _BOLD.sub(r"\1", word.text.strip().removesuffix(":")).strip("`'\" ")
    return _slice(word, word.text.find(text), text)


def _normalised(path: str) -> str:
    text = _PLACE_IN_FILE.sub("", path).replace("\\", "/")
    suffix = "" if not text.endswith("/") else "/**" if is_glob(text) else "/"
    return path_key(normalise_path(text)) + suffix


def _expanded(path: Stated) -> Iterator[Stated]:
    """The normalised paths that a path stands for: `src/{a,b}.py` gives two."""
    for form in expand_braces(path.text):
        limits.enforce(len(_STARS.findall(form)), MOST_STARS, say("runs of * in a path"), path.line)
        yield path._replace(text=_normalised(form))


def _names_a_file(path: str) -> bool:
    return bool(_PATH.fullmatch(path) and _NAMES_A_FILE.search(_PLACE_IN_FILE.sub("", path).replace("\\", "/")))


def _names_nothing(text: str) -> bool:
    return text.lower() in vocabulary.NOTHING or text.lower() in vocabulary.UNDECIDED or text in ("...", "…")


def _has_path_shape(path: str) -> bool:
    has_folders = "/" in path.replace("\\", "/") and not _SLASHED_WORDS.fullmatch(path)
    return _names_a_file(path) or (has_folders and bool(_PATH.fullmatch(path)))


def _items(line: Stated) -> Iterator[Stated]:
    """Split at the commas that stand outside remarks and braces."""
    masked = _BRACKETED.sub(lambda inside: _SEPARATOR.sub(_MASK, inside[0]), line.text)
    return (_slice(line, found.start(), line.text[found.start() : found.end()]) for found in _ITEM.finditer(masked))


def _without_remark(item: Stated) -> Stated:
    start = lead.end() if (lead := _BULLET_AND_VERB.match(item.text)) else 0
    return _unquoted(_slice(item, start, _REMARK.split(item.text[start:_LONGEST_ITEM], 1)[0]))


def declared_paths(item: Stated, *, may_list: bool) -> Iterator[Stated]:
    """The paths in one front matter value, which may hold spaces, commas and brackets.

    Only with `may_list` can a comma separate two paths.
    """
    whole, head = _unquoted(_slice(item, 0, item.text[:_LONGEST_ITEM])), _without_remark(item)
    listed = [_without_remark(part) for part in _items(whole)] if may_list and ", " in whole.text else []
    if listed[1:] and all(_has_path_shape(part.text) for part in listed):
        paths = listed  # a list that lacks its brackets
    elif _NAMES_A_FILE.search(whole.text) and not _names_a_file(head.text):
        paths = [whole]
    else:
        paths = [head] if not head.text.startswith("(") or _has_path_shape(head.text) else []
    return (form for path in paths if not _names_nothing(path.text) for form in _expanded(path))


def _padded_comma(found: Match[str]) -> str:
    return ",".ljust(len(found[0]))


def tagged_paths(line: Stated, unsplit: Sequence[str], *, is_read: bool) -> Iterator[tuple[Stated, bool]]:
    """Each path in a line of a tag, and whether it surely is one. `unsplit` are known paths, which are skipped."""
    text = line.text
    for path in unsplit:
        text = text.replace(f"./{path}", " " * (len(path) + 2)).replace(path, " " * len(path))
    # What follows a dash is prose, whatever paths it mentions.
    for item in _items(_slice(line, 0, _DIVIDER.sub(_padded_comma, text).partition(" — ")[0])):
        if not is_read and _NOT_WRITTEN.search(item.text):
            continue
        head = _without_remark(item)
        if _names_nothing(head.text) or "://" in head.text:
            continue
        spaced = BRACES.sub(lambda braces: braces[0].replace(" ", _MASK), head.text)
        words = [_slice(head, it.start(), head.text[it.start() : it.end()]) for it in _WORD.finditer(spaced)]
        bare = map(_unquoted, words[:1] if is_read else words)
        paths = [form for word in bare for form in _expanded(word._replace(text=word.text.removeprefix("@")))]
        is_path = _has_path_shape if is_read or not words[1:] else _names_a_file
        if all(is_path(path.text) for path in paths):
            yield from ((path, True) for path in paths)
        else:
            yield head._replace(text=_normalised(head.text)), False

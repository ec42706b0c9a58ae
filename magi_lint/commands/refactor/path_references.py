"""Links and citations by path follow a record, and its own links follow it to another folder."""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from magi_lint.base.language import say
from magi_lint.base.paths import leaves_root, path_key
from magi_lint.base.span import Span
from magi_lint.code.citations import citations_in, retargeted
from magi_lint.commands.refactor.moves import Moves
from magi_lint.commands.refactor.occurrences import Text
from magi_lint.core.finding import Fix
from magi_lint.kinds.adr.names import stem
from magi_lint.markup.links import Link, file_target, retarget

#: `0003-queue` is a name without its suffix. `caching` is a word, and `ADR-0003` an id.
_DISTINCTIVE = re.compile(r"\d[-_. ]*[^\W\d_]{2}|\d[-_][^\W\d_]")
_LONGEST_FOLDER = 300
_FOLDER_BEFORE = re.compile(r"[A-Za-z0-9_.:%~/\\-]*[/\\]$")

#: Where a record is named, its old path, and what to write there; None where it is not sure to be that record.
_Mention = tuple[Span, str, str | None]


def path_fixes(moves: Moves) -> Iterator[Fix]:
    names = _Names(moves)
    for text in moves.texts.values():
        settled: dict[int, list[Span]] = {}
        for link in text.links:
            if (target := moves.target_of(link)) or (text.path in moves.names and _led_out(moves, link)):
                settled.setdefault(link.line, []).append(link.span)
                yield from _link_fix(moves, text.path, link, target or link.path)
            elif moves.made != "now" and text.path in moves.names:
                settled.setdefault(link.line, []).append(link.span)
        for span, old, new_text in (*_citations(moves, text), *names.in_text(text)):
            taken = settled.setdefault(span.line, [])
            if not any(span.start < other.end and other.start < span.end for other in taken):
                taken.append(span)
                yield from _mention_fix(moves, text, span, old, new_text)


def _led_out(moves: Moves, link: Link) -> bool:
    """A link out of the root cannot be tried, so only a move of ours is known to have broken it."""
    return moves.made == "now" and leaves_root(link.path)


def _link_fix(moves: Moves, source: str, link: Link, target: str) -> Iterator[Fix]:
    old, new_source = moves.moved(target), moves.now(source)
    if old is None and (posixpath.dirname(source) == posixpath.dirname(new_source) or link.written.startswith("/")):
        return
    leads_now = file_target(link.written, new_source)
    if moves.made != "now" and leads_now and moves.revision.project.tree.exists(leads_now):
        return
    if not moves.is_own(source):
        moves.leave(source, link.line, _not_living(target))
        return
    # A site's build may find the target from another folder than the file's, so then only the name is changed.
    aim = moves.now(old or target)
    if target != link.path:
        shift = posixpath.relpath(f"/{aim}", f"/{posixpath.dirname(target)}")
        aim = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), posixpath.splitext(shift)[0]))
        aim += posixpath.splitext(link.path)[1]
    if (text := _retargeted(link, new_source, aim)) != link.written:
        # The anchor may hold the record's number, which has a fix of its own.
        anchor = "".join(link.written.partition("#")[1:])
        kept = len(anchor) if text.endswith(anchor) else 0
        yield moves.fix(source, link.span._replace(end=link.span.end - kept), text[: len(text) - kept])


def _retargeted(link: Link, source: str, aim: str) -> str:
    """Under enough folders, a path that leaves the root is like any other."""
    above = "_/" * aim.count("../")
    file, *rest = re.split("([#?])", retarget(link, above + source, posixpath.normpath(above + aim)), maxsplit=1)
    is_folder = re.split("[#?]", link.written)[0].endswith("/")
    return "".join([(".." if file == "./.." else file.rstrip("/")) + "/" * is_folder, *rest])


def _not_living(name: str) -> str:
    return say("names {name}, but is an account of the past, test data or excluded", name=name)


def _citations(moves: Moves, text: Text) -> Iterator[_Mention]:
    for citation in citations_in(moves.before, text.path, text.text):
        if old := moves.moved(citation.target):
            line, span, new = text.lines[citation.span.line - 1], citation.span, moves.now(old)
            if line[: span.start].endswith("\\"):
                continue  # the end of a Windows path
            is_from_here = posixpath.dirname(text.path) == posixpath.dirname(old)
            if "/" not in citation.written and not is_from_here:
                yield span, old, posixpath.basename(retargeted(citation, new))
            else:
                yield span, old, retargeted(citation._replace(path=moves.now(text.path)), new)


def _mention_fix(moves: Moves, text: Text, span: Span, old: str, new_text: str | None) -> Iterator[Fix]:
    line, new = text.lines[span.line - 1], moves.now(old)
    if new_text == line[span.start : span.end]:
        return
    rest = line[: span.start] + " " + line[span.end :]
    is_in_label = any(link.line == span.line and line[span.start : span.end] in link.label for link in text.links)
    if moves.made != "now" and not is_in_label and (stem(new) if stem(new) != stem(old) else new) in rest:
        return  # it tells of the move
    if new_text is None:
        moves.leave(text.path, span.line, say("may mean {name}", name=old))
    elif moves.is_living(text.path) or (is_in_label and moves.is_own(text.path)):
        yield moves.fix(text.path, span, new_text)
    else:
        moves.leave(text.path, span.line, _not_living(old))


class _Names:
    """A record's name where it is no citation by path: without a suffix, with a space, or after backslashes."""

    def __init__(self, moves: Moves) -> None:
        self._moves = moves
        self._namesakes = Counter(path_key(stem(path)) for path in moves.before.tree.files)
        self._patterns = {old: self._pattern(old) for old in moves.names}

    @staticmethod
    def _pattern(old: str) -> re.Pattern[str]:
        forms = "|".join(re.escape(unicodedata.normalize(form, stem(old))) for form in ("NFC", "NFD"))
        ending = rf"(?P<suffix>{re.escape(posixpath.splitext(old)[1])})(?![A-Za-z0-9]|[-_.][A-Za-z0-9])"
        if _DISTINCTIVE.search(stem(old)):
            # Japanese prose runs on after an ASCII name; after a Japanese one, it may be more of the name.
            letter = "[A-Za-z0-9_]" if stem(old).isascii() else r"\w"
            ending += rf"|(?!{letter}|-|\.(?!html\b){letter})"
        return re.compile(rf"(?<![A-Za-z0-9])(?<![A-Za-z0-9][-_.])(?:{forms})(?:{ending})")

    def in_text(self, text: Text) -> Iterator[_Mention]:
        for old, pattern in self._patterns.items():
            for number, line in enumerate(text.lines if pattern.search(text.text) else (), 1):
                for found in pattern.finditer(line):
                    yield from self._mention(text.path, Span(number, *found.span()), found, old)

    def _mention(self, source: str, span: Span, found: re.Match[str], old: str) -> Iterator[_Mention]:
        new, before = self._moves.now(old), found.string[: span.start]
        name = posixpath.basename(new) if found["suffix"] else stem(new)
        folder, new_folder = posixpath.dirname(old) + "/", posixpath.dirname(new) + "/"
        written = (lead[0] if (lead := _FOLDER_BEFORE.search(before[-_LONGEST_FOLDER:])) else "").replace("\\", "/")
        is_unique = self._namesakes[path_key(stem(old))] == 1
        if not written:
            yield span, old, name if is_unique or posixpath.dirname(source) + "/" == folder else None
        elif before.replace("\\", "/").endswith(folder) and len(written.removeprefix("./").lstrip("/")) <= len(folder):
            whole = new_folder.replace("/", before[-1]) + name
            yield span._replace(start=span.start - len(folder)), old, whole
        elif not self._is_another(source, written + posixpath.basename(old)):
            is_tail = is_unique and folder == new_folder and f"/{folder}".endswith("/" + written.lstrip("./"))
            yield span, old, name if is_tail else None

    def _is_another(self, source: str, written: str) -> bool:
        paths = map(posixpath.normpath, (written.lstrip("/"), posixpath.join(posixpath.dirname(source), written)))
        return any(self._moves.before.tree.exists(path) and not self._moves.moved(path) for path in paths)

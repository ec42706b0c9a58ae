"""The top of a log: its mode, the counts behind that, and its date."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.markup.document import Document, prose, rows
from magi_lint.markup.text import Stated, key, undecorated, without_remarks

_LONGEST_HEADER = 150
_MODE_LABEL = pattern(
    rf"(?:^|[/|、,;。(·・•—–【] ?| - |(?<=\d) )(?:{words.MODE_LABEL}) ?(?:\([^()]{{0,40}}\) ?)?(?:[:=】—–]| - ) ?"
)
_MODE_HEADING = pattern(words.MODE_LABEL)
_MODE = pattern(rf"(?P<lightweight>{words.LIGHTWEIGHT})|(?P<aot>{words.AOT})")
_NOT_THIS = pattern(r"(?: ?適用)? ?(?:モード| ?mode)? ?(?:ではな|でなく)")
_UNLABELLED = pattern(
    r"(?:(?:軽量|aot ?(?:適用)?) ?モード|(?:lightweight|aot)(?: magi)? mode|軽量 ?magi|lightweight magi"
    r"|magi ?軽量)(?! ?(?:モード)?[のをがはに]|\w| of)"
    r"|[(\[](?:軽量|lightweight|非 ?aot|aot(?: ?適用)?)[)\]]|^aot ?適用(?![の条外])"
)
_DATE = pattern(rf"(?:^|/ )(?:{words.DATE_LABEL}) ?: ?(.*)")
_COUNTS = [
    (
        pattern(
            rf"(?:(?:{label})(?:数|は|が)? ?[:=]? ?(\d{{1,3}})|(\d{{1,3}}) (?:{label}))(?![\d.]) ?(?:つ|個"
            r"|件|点)?(\+| ?以上| or more)?( ?未満| ?以下)?"
        ),
        least,
    )
    for label, least in words.AOT_THRESHOLDS
]
_NOT_MET = pattern(
    r"満たさ|該当(?:しな|せず|なし)|[非不]該当|未満|ない|\b(?:not|none|no|neither|fewer|less|under|below)\b|<|❌"
)


class Header(NamedTuple):
    mode: Stated | None
    aot_counts: tuple[Stated, ...]
    date: str | None
    text: str


def _lines(document: Document, stop: int) -> Iterator[Stated]:
    """The header's lines as keys, with a table row as `label: value`."""
    span = document.front_matter
    yield from (
        Stated(key(document.lines[place]).replace('"', ""), place + 1) for place in span[1:-1][:_LONGEST_HEADER]
    )
    for block in document.between(1, min(stop - 1, span.stop + _LONGEST_HEADER)):
        if block.kind == "table":
            header, *body = rows(block)
            yield from (Stated(key(": ".join(row.cells[:2])), row.line) for row in (header, *body[:50]))
            if body:
                yield from (
                    Stated(key(f"{name}: {cell}"), body[0].line)
                    for name, cell in zip(header.cells, body[0].cells, strict=False)
                )
        else:
            for line in prose([block._replace(lines=block.lines[:50])], ("text", "html", "heading")):
                yield Stated(undecorated(key(line.text)), line.number)


def _mode_in(text: str) -> str | None:
    for candidate in (without_remarks(text).rpartition("→")[2], without_remarks(text), text):
        for found in _MODE.finditer(candidate):
            if not _NOT_THIS.match(candidate, found.end()):
                return found.lastgroup
    return None


def read_header(document: Document, stop: int) -> Header:
    """`stop` is the line at which the deliberation starts."""
    lines = list(_lines(document, stop))
    headings = [section for section in document.sections[1:] if section.line < stop]
    mode = None
    for line, following in zip(lines, [*lines[1:], Stated("", 0)], strict=False):
        if mode is None and (label := _MODE_LABEL.search(line.text)):
            value = line.text[label.end() :] or following.text
            mode = Stated(found, line.line) if value[:1] != "[" and (found := _mode_in(value)) else None
    for section in headings:
        if mode is None and _MODE_HEADING.match(section.key):
            below = [line for line in lines if section.line <= line.line <= section.end]
            mode = next((Stated(found, line.line) for line in below if (found := _mode_in(line.text))), None)
    block_end = next((section.line for section in headings if section.level > 1 and section.line > 1), stop)
    for line in lines:
        if mode is None and line.line <= block_end and (phrase := _UNLABELLED.search(line.text)):
            mode = Stated(found, line.line) if (found := _mode_in(line.text[phrase.start() :].strip("([])"))) else None
    dates = (first_date(dated[1]).iso for line in lines if (dated := _DATE.search(line.text)))
    counts = tuple(_aot_counts(lines, mode.line)) if mode and mode.text == "lightweight" else ()
    return Header(mode, counts, next(dates, None), " ".join(line.text for line in lines))


def _aot_counts(lines: list[Stated], mode_line: int) -> Iterator[Stated]:
    for line in lines:
        line = line._replace(
            text=" ".join(words.NUMBER_WORDS.get(word, word) for word in line.text.replace("(", "( ").split())
        )
        for form, least in _COUNTS:
            # Elsewhere than beside the mode, `選択肢 3: …` is the third option and no count.
            found = (
                form.search(line.text)
                if line.line == mode_line
                else form.fullmatch(without_remarks(line.text))
                if ":" in line.text
                else None
            )
            if found and int(found[1] or found[2]) >= least and not found[4]:
                quotes_threshold = found[3] or line.text[: found.start()].endswith(("than ", "under ", "below "))
                names_need = line.text[: found.start()].endswith(("needs ", "requires ", "demands "))
                if not (names_need or (quotes_threshold and _NOT_MET.search(line.text))):
                    yield Stated(found[0].strip(), line.line)

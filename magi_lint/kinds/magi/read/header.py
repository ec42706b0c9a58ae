"""The top of a log: its mode, the counts behind that, and its date."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation.read.headings import is_decomposition
from magi_lint.kinds.deliberation.read.lines import is_unwritten
from magi_lint.kinds.deliberation.read.parts import Parts
from magi_lint.kinds.magi import vocabulary as words
from magi_lint.markup.document import Document
from magi_lint.markup.text import Stated, key, undecorated, without_remarks

_LONGEST_HEADER = 150
_MODE_LABEL = pattern(
    rf"(?:^|[/|、,;。(·・•—–【] ?| - |(?<=\d) )(?:{words.MODE_LABEL.pattern}) ?"
    r"(?:\([^()]{0,40}\) ?)?(?:[:=】—–]| - ) ?"
)
_MODE = pattern(rf"(?P<lightweight>{words.LIGHTWEIGHT})|(?P<aot>{words.AOT})")
_DATE = pattern(rf"(?:^|/ )(?:{words.DATE_LABEL}) ?: ?(.*)")
_COUNTS = [(pattern(words.COUNT.replace("{label}", label)), least) for label, least in words.AOT_THRESHOLDS]


class Header(NamedTuple):
    mode: Stated | None
    aot_counts: tuple[Stated, ...]
    date: str | None
    unread_mode: Stated | None


def read_header(document: Document, parts: Parts) -> Header:
    front, stop = document.front_matter, min(parts.debate_starts, document.front_matter.stop + _LONGEST_HEADER)
    lines = [Stated(key(document.lines[place]).replace('"', ""), place + 1) for place in front[1:-1][:_LONGEST_HEADER]]
    lines += [
        Stated(undecorated(said.lowered), said.line) for said in parts.lines if said.line < stop and not said.is_code
    ]
    declared = list(_declarations(document, lines, stop))
    mode = next((Stated(found, line) for text, line in declared if (found := _mode_in(text))), None)
    unread = [Stated(text, line) for text, line in declared if not (is_unwritten(text) or words.MODE_LABEL.match(text))]
    first_step = next(
        (section.line for section in parts.roles if section.level > 1 and is_decomposition(section)), stop
    )
    opening = (line for line in lines if line.line < first_step and not words.OTHER_LABELS.match(line.text))
    unread += [line for line in opening if words.LIKE_A_MODE.search(line.text)]
    dates = (first_date(dated[1]).iso for line in lines if (dated := _DATE.search(line.text)))
    counts = tuple(dict.fromkeys(_aot_counts(lines, mode.line))) if mode and mode.text == "lightweight" else ()
    return Header(mode, counts, next(dates, None), None if mode else next(iter(unread), None))


def _declarations(document: Document, lines: list[Stated], stop: int) -> Iterator[tuple[str, int]]:
    """What may declare the mode: a label, then a heading, then a phrase in the header block."""
    for line, following in zip(lines, [*lines[1:], Stated("", 0)], strict=False):
        if (label := _MODE_LABEL.search(line.text)) and (value := line.text[label.end() :] or following.text)[
            :1
        ] != "[":
            yield value, line.line
    headings = [section for section in document.sections[1:] if section.line < stop]
    for section in (section for section in headings if words.MODE_LABEL.match(section.key)):
        yield from (line[:2] for line in lines if section.line <= line.line <= section.end)
    block_end = next((section.line for section in headings if section.level > 1 and section.line > 1), stop)
    for line in (line for line in lines if not words.OTHER_LABELS.match(line.text)):
        form = words.UNLABELLED_MODE if line.line <= block_end else words.MODE_IN_A_SENTENCE
        is_heading = line.line > block_end and any(section.line == line.line for section in headings)
        if not is_heading and (phrase := form.search(line.text)):
            yield line.text[phrase.start() :].strip("([])"), line.line


def _mode_in(text: str) -> str | None:
    candidates = (without_remarks(text).rpartition("→")[2], without_remarks(text), text)
    named = (found for candidate in candidates for found in _MODE.finditer(candidate))
    return next((found.lastgroup for found in named if not words.NOT_THIS_MODE.match(found.string, found.end())), None)


def _aot_counts(lines: list[Stated], mode_line: int) -> Iterator[Stated]:
    for line in (line for line in lines if line.line == mode_line or ":" in line.text):
        text = " ".join(words.NUMBER_WORDS.get(word, word) for word in line.text.replace("(", "( ").split())
        for form, least in _COUNTS:
            # Elsewhere than beside the mode, `選択肢 3: …` is the third option and no count.
            found = form.search(text) if line.line == mode_line else form.fullmatch(without_remarks(text))
            if found and int(found[1] or found[2]) >= least and not found[4]:
                quotes_threshold = found[3] or text[: found.start()].endswith(words.BEFORE_A_THRESHOLD)
                if not (
                    text[: found.start()].endswith(words.BEFORE_A_NEED)
                    or (quotes_threshold and words.NOT_MET.search(text))
                ):
                    yield Stated(found[0].strip(), line.line)

"""Reading a status. The first word decides, unless it is a history: then the newest entry holds."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.folding import fold, unfolded_length
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.kinds.adr.model import Form, Status, StatusHistory
from magi_lint.kinds.adr.read.head import Field, Head, Passage
from magi_lint.kinds.adr.read.lexicon import LETTER, Lexicon, StatusWord
from magi_lint.markup.text import BARE_TAIL, blanks, mask_remarks, plain, undecorated, without_remarks

#: As much of a status as is kept, to quote it.
QUOTED = 80
_SEARCHED = 600
_LONGEST_CHOICE = 30
_CHOICES_IN_A_TEMPLATE = 3
#: Under a Status heading, the word stands in one of the first few paragraphs.
_MOST_PARTS_BEFORE_A_STATUS = 8
_MOST_HISTORY_LINES = 200

_IMAGE = r"!\[(?P<alt>[^\]]{0,50})\]\((?P<address>[^)]{0,300})\)"
_DECORATION = pattern(
    r"~~[^~]{1,200}~~|<(?:s|del)>[^<]{1,200}</(?:s|del)>|\[\.?line-through\]#[^#]{1,200}#"
    rf"|(?P<link>\[)?{_IMAGE}(?(link)\]{BARE_TAIL})"
    r'|(?:!!!|\?\?\?\+?) [a-z]{3,12} "'
    r"|:[a-z_]{2,30}:|</?(?:span|font|b|i|em|strong|code|mark|kbd)\b[^<>]{0,200}>"
)
#: The message in the address of a shields.io badge: `/badge/status-accepted-green`.
_BADGE_MESSAGE = pattern(r"/badge/(?:[^-/]+-)?([^-/]+)-[^-/]+$")
_MARKUP = pattern(rf"[*`\n]|(?<![A-Za-z0-9])_+|_+(?![A-Za-z0-9])|(?<=\]){BARE_TAIL}")
_DATE = pattern(
    r"(?<![\w-])(?:(?:19|20)\d\d ?[-/.年] ?\d\d?(?: ?[-/.月] ?\d\d?日?|月)?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d"
    r"|(?P<named>\d\d?[a-z.]{0,2}[ -](?u:[^\W\d]{3,10})\.?,?[ -]\d{4}"
    r"|[A-Z][a-z]{2,8}\.? \d\d?[a-z]{0,2},? \d{4}))(?!\d)"
)
_LEAD = pattern(r"(?i)\[x\]|status ?:|\[(?=[^\]|]*\])|[【「]|\((?=\d)|(?<=日)(?:に|付け?で)")
_REVIEW = pattern(r"(?i)review|レビュー(?!中|待)")
_SLOT = pattern(r"\{|<[a-z ]+>")
_BETWEEN_CHOICES = pattern(r" ?[|/,] ?(?:or )?")
_FIRST_WORD = pattern(r"[^ ,.;:(。、，：（\u3000】」\]]{1,40}")
_NUMBERED_PART = pattern(r"(?u:[^\W\d]){2,12} ?\d(?:[\d.+&,– -]{0,10}\d)?:? ?")
_SPACED_SCRIPT = pattern(LETTER)
_ARROW = pattern(r" *(?:[→⇒⟶⇨➜➔➡]\ufe0f?|-{1,2}>|=>|&rarr;) *")
_SEPARATOR = pattern(r" *(?:[;；、。]|[,.](?= )(?! \d{4}\b(?!-))|<br ?/?>| / ) *")
_SENTENCE_END = pattern(r"[.;](?: |$)|。|\((?=was|formerly)")
_SUCCESSORS_TITLE = pattern(r"\[[^\]]*\]| [—–-] .*|: .*")
_PHRASE_END = pattern(r" *(?:[,:()—–]|$)")
_PROSE = pattern(r"[.:;。—–](?: |$)| - ")
#: After the word of an entry may come "on" or "by", but not the noun of "Deprecated fields were removed".
_NOUN = pattern(r" (?!(?:after|until|since)\b)[a-z]{5}")


class _Entry(NamedTuple):
    """One step of a status history."""

    status: Status
    passage: Passage
    last_line: int
    date: Passage | None
    row: tuple[Passage, ...] = ()


def read_statuses(head: Head) -> tuple[Status, ...]:
    """The first status in the front matter, and the first in the body."""
    found: dict[bool, Status] = {}
    for field in head.named("status"):
        status = _from_dated_history(field, head.lexicon) or _first_status(field, head.lexicon)
        # Further down, a labelled line may tell the status of something else.
        if status and (field.expected or (status.known and not found)):
            found.setdefault(field.form == "front matter", status)
    return tuple(found.values())


def _first_status(field: Field, lexicon: Lexicon) -> Status | None:
    parts = field.parts[:_MOST_PARTS_BEFORE_A_STATUS]
    if len(ticked := [part for part in parts if part.text.lower().startswith("[x]")]) > 1:
        # A checklist of stages keeps the ticks of those that the record has passed.
        passed = filter(None, (read_status(part, lexicon, field.form) for part in reversed(ticked)))
        if furthest := max((it for it in passed if it.known), key=lambda it: it.stage, default=None):
            return furthest
    statuses = filter(None, (read_status(part, lexicon, field.form) for part in parts))
    status = next(statuses, None)
    # Under a Status heading, a date or a note may come before the word.
    if status and not status.known and field.form == "section":
        return next((other for other in statuses if other.known and other.value != "superseded"), status)
    return status


def read_status(passage: Passage, lexicon: Lexicon, form: Form = "line") -> Status | None:
    """The status that one value states: its first word, or the end of a history such as `Proposed → Accepted`."""
    status = _first_word(passage, lexicon, form)
    if status is None or status.value is None or status.badge:
        return status
    return _from_arrow_history(passage, lexicon, form) or _from_dated_phrases(passage, lexicon, form) or status


def _first_word(passage: Passage, lexicon: Lexicon, form: Form) -> Status | None:
    text = _blanked(passage.text[:_SEARCHED])
    if not undecorated(text):
        return _badge(passage, lexicon, form)
    if _is_template_text(fold(plain(text)), lexicon):
        written = plain(_DECORATION.sub("", passage.text))[:QUOTED]
        return Status(passage.line, None, written, span=passage.span(), form=form)
    start = _first_word_at(text, 0)
    while lead := _LEAD.match(text, start) or _date_at(text, start, lexicon):
        start = _first_word_at(text, lead.end())
    if not (rest := text[start:]):
        return None
    first = _FIRST_WORD.match(rest)
    length, is_limited = first.end() if first else 1, False
    if known := lexicon.status_word(folded := fold(rest)) or _status_of_a_part(folded, lexicon):
        matched = unfolded_length(rest, known.length)
        # 承認 is known, and 承認済み is the word.
        length = matched if _SPACED_SCRIPT.match(folded, known.length - 1) else max(matched, length)
        if is_limited := known.state == "superseded" and _says_in_part(folded, known.length, lexicon):
            known = known._replace(state="other", like="accepted")
    word = passage.at(plain(rest[:length]), start, start + length)
    return Status(
        line=word.line,
        value=known.state if known else "other",
        word=word.text,
        known=known is not None,
        span=word.span,
        form=form,
        language=known.language if known else "",
        like=known.like if known else "",
        text=plain(rest)[:QUOTED],
        is_limited=is_limited,
        is_on_hold=known is not None and known.is_on_hold,
    )


def _status_of_a_part(folded: str, lexicon: Lexicon) -> StatusWord | None:
    """A status such as "Phase 1 implemented", which says the same as "partly implemented"."""
    part = _NUMBERED_PART.match(folded)
    word = lexicon.status_word(folded[part.end() :]) if part else None
    if part and word and "accepted" in (word.state, word.like):
        return word._replace(length=part.end() + word.length, state="other", like="accepted")
    return None


def _says_in_part(folded: str, length: int, lexicon: Lexicon) -> bool:
    """Whether a superseded status is limited: by "only", or by "in part" where it describes no noun."""
    # In "kept for reference only" and "which only ran on Linux", the word limits something else.
    sentence = lexicon.words("aside").split(_SENTENCE_END.split(folded, maxsplit=1)[0])[0]
    return lexicon.has_restriction(_SUCCESSORS_TITLE.sub("", sentence)) or any(
        not sentence[length : found.start()].strip(" -_(,—–:")
        or _PHRASE_END.match(sentence, found.end())
        or lexicon.words("filler").match(sentence, found.end() + 1)
        for found in lexicon.words("partly").finditer(sentence)
    )


def _badge(passage: Passage, lexicon: Lexicon, form: Form) -> Status | None:
    """The status that an image shows, by its alternative text or else by its address."""
    image = next((it for it in _DECORATION.finditer(passage.text[:_SEARCHED]) if it["address"] is not None), None)
    if image is None:
        return None
    message = _BADGE_MESSAGE.search(passage.text, image.start("address"), image.end("address"))
    slices = [image.span("alt"), *([message.span(1)] if message else [])]
    statuses = [it for slice_ in slices if (it := _first_word(passage.cut(*slice_), lexicon, form))]
    status = max(statuses, key=lambda it: it.known and it.value is not None, default=None)
    return status._replace(badge=passage.span(*image.span())) if status else None


def _blanked(text: str) -> str:
    """The same length of text, with blanks for what is struck out and what only decorates."""
    return _MARKUP.sub(blanks, _DECORATION.sub(blanks, text))


def _first_word_at(text: str, start: int) -> int:
    return len(text) - len(undecorated(text[start:]))


def _date_at(text: str, start: int, lexicon: Lexicon) -> re.Match[str] | None:
    found = _DATE.match(text, start)
    return found if found and (not found["named"] or first_date(found[0], lexicon.months).iso) else None


def _is_template_text(folded: str, lexicon: Lexicon) -> bool:
    """Whether it is a slot, a prompt, or a list of the statuses to choose from."""
    if _SLOT.match(folded) or lexicon.is_template_text(folded, "status"):
        return True
    choices = [without_remarks(choice).strip("[]{}() ") for choice in _BETWEEN_CHOICES.split(folded)]
    if len(choices) < _CHOICES_IN_A_TEMPLATE or _DATE.search(folded):
        return False
    words = (lexicon.status_word(choice) for choice in choices if len(choice) < _LONGEST_CHOICE)
    return len({word.state for word in words if word and not word.like}) >= _CHOICES_IN_A_TEMPLATE


def _split(passage: Passage, separator: re.Pattern[str]) -> tuple[list[Passage], str]:
    """The parts between the separators that stand outside brackets, and the last separator."""
    text = passage.text[:_SEARCHED]
    masked = mask_remarks(text.replace("（", "(").replace("）", ")").replace("\n", " "))
    borders = list(separator.finditer(masked))
    starts, ends = [0, *(it.end() for it in borders)], [*(it.start() for it in borders), None]
    parts = [passage.cut(start, end) for start, end in zip(starts, ends, strict=True)] if borders else []
    return parts, borders[-1][0] if borders else ""


def _from_arrow_history(passage: Passage, lexicon: Lexicon, form: Form) -> Status | None:
    parts, arrow = _split(passage, _ARROW)
    entries: list[_Entry] = []
    for part in parts:
        status = _first_word(part, lexicon, form)
        # In "Superseded → ADR-2" the arrow points at a record, and after "Proposed" at a status, known or not.
        if status and (status.known or (status.word.isalpha() and all(it.status.stage == 0 for it in entries))):
            entries.append(_Entry(status, part, part.line, _date_in(part, lexicon)))
        if _PROSE.search(without_remarks(plain(_blanked(part.text)))):
            break  # further arrows belong to the prose
    is_history = len(entries) > 1 and any(it.status.known for it in entries)
    return _newest_status(entries, lexicon, "inline", newest_first=False, separator=arrow) if is_history else None


def _from_dated_phrases(passage: Passage, lexicon: Lexicon, form: Form) -> Status | None:
    """`Proposed 2026-01-05; accepted 2026-02-01`."""
    parts, separator = _split(passage, _SEPARATOR) if _DATE.search(passage.text) else ([], "")
    entries = [it for part in parts if (it := _entry(part, lexicon, form)) and it.date]
    if len(entries) < 2 or entries[0].passage is not parts[0]:
        return None
    return _by_date(entries, lexicon, "inline", separator)


def _from_dated_history(field: Field, lexicon: Lexicon) -> Status | None:
    """The status that holds, if the field is a history of dated lines or a table with dates."""
    if not any(_DATE.search(cell.text) for part in field.parts for cell in (part, *part.row)):
        return None
    entries = list(islice(_entries(field, lexicon), _MOST_HISTORY_LINES))
    dated = [entry for entry in entries if entry.date]
    if listed := [it for it in entries if it.row or (it.passage.block and it.passage.block.level)]:
        # In a list or a table, an entry may lack its date.
        is_history = bool(dated) and entries[0] is listed[0]
    else:
        is_history = len(dated) > 1 and entries[0] is dated[0]
    if not is_history or (field.form == "line" and not field.is_list and len(dated) == 1):
        return None
    steps = [entry for entry in entries if entry.date or entry in listed or len(dated) > 1]
    return _by_date(steps, lexicon, "table" if steps[0].row else "lines")


def _entries(field: Field, lexicon: Lexicon) -> Iterator[_Entry]:
    for part in field.parts:
        lines = part.lines()
        found = [it for line in lines if (it := _entry(line, lexicon, field.form, part.row))]
        # A wrapped line may open with a status word by chance, but hardly with a date as well.
        found = [entry for entry in found if entry.passage is lines[0] or entry.date]
        ends = [*(entry.passage.line - 1 for entry in found[1:]), lines[-1].line]
        yield from (entry._replace(last_line=end) for entry, end in zip(found, ends, strict=False))


def _entry(passage: Passage, lexicon: Lexicon, form: Form, row: tuple[Passage, ...] = ()) -> _Entry | None:
    status = _from_arrow_history(passage, lexicon, form) or _first_word(passage, lexicon, form)
    if not (status and status.known and status.value) or _NOUN.match(status.text, len(status.word)):
        return None
    date = next(filter(None, (_date_in(cell, lexicon) for cell in (*row, passage))), None)
    return _Entry(status, passage, passage.line, date, row)


def _date_in(passage: Passage, lexicon: Lexicon) -> Passage | None:
    text = _blanked(passage.text[:_SEARCHED])
    dates = (found for found in _DATE.finditer(text) if _date_at(text, found.start(), lexicon))
    return next((passage.cut(*found.span()) for found in dates), None)


def _by_date(entries: list[_Entry], lexicon: Lexicon, form: str, separator: str = "") -> Status:
    """Dates tell which way a history runs. Where they cannot, a proposal comes first and a retirement last."""
    days = [first_date(entry.date.text, lexicon.months).iso if entry.date else None for entry in entries]
    known = [day for day in days if day]
    by_stage = entries[0].status.stage > entries[-1].status.stage
    newest_first = known[0] > known[-1] if len(set(known)) > 1 else by_stage
    dated = list(zip(days, entries, strict=True))[:: -1 if newest_first else 1]
    if all(days):
        dated.sort(key=lambda pair: pair[0] or "")
    ordered = [entry for _, entry in dated]
    return _newest_status(ordered, lexicon, form, newest_first=newest_first, separator=separator)


def _newest_status(entries: list[_Entry], lexicon: Lexicon, form: str, *, newest_first: bool, separator: str) -> Status:
    """The last status of entries that run from old to new.

    An amendment leaves the status as it was, and so does the review of a decision in force.
    """
    amendments = ("amended_by", "extended_by")
    states = [it.status for it in entries if lexicon.field_name(f"{it.status.word} by") not in amendments]
    settled = [it for it in states if not _REVIEW.match(it.word)]
    states = settled if settled and settled[-1].is_in_force else states
    newest = entries[-1]
    history = StatusHistory(
        form=form,
        newest_first=newest_first,
        first_line=min(it.line for it in (newest.passage, *newest.row)),
        last_line=max([newest.last_line, *(cell.line for cell in newest.row)]),
        word=newest.status.span,
        date=newest.date.span() if newest.date else None,
        text=newest.passage.span(),
        cells=tuple(cell.span() or Span(cell.line, 0, 0) for cell in newest.row),
        separator=separator,
    )
    return (states[-1] if states else newest.status)._replace(history=history)

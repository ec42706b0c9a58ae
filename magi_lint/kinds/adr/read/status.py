"""The status that a text states. Its first word decides."""

from magi_lint.base.folding import fold, unfolded_length
from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr.model import Form, Status
from magi_lint.kinds.adr.read.lexicon import Lexicon
from magi_lint.kinds.adr.read.passages import Passage
from magi_lint.kinds.adr.read.phrases import LETTER
from magi_lint.markup.text import BARE_TAIL, plain, undecorated, without_remarks

#: As much of a status as is kept, to quote it.
QUOTED = 80
_SEARCHED = 600
_LONGEST_CHOICE = 30
_CHOICES_IN_A_TEMPLATE = 3

_STRUCK = pattern(
    r"~~[^~]{1,200}~~|<(?:s|del)>[^<]{1,200}</(?:s|del)>|\[\.?line-through\]#[^#]{1,200}#"
    r"|!\[[^\]]{0,50}\]\([^)]{0,300}\)|:[a-z_]{2,30}:|</?(?:span|font|b|i|em|strong|code|mark|kbd)\b[^<>]{0,200}>"
)
_BADGE = pattern(r"!\[([^\]]{1,50})\]")
_MARKUP = pattern(rf"[*`\n]|(?<![A-Za-z0-9])_+|_+(?![A-Za-z0-9])|(?<=\]){BARE_TAIL}")
_LEAD = pattern(r"(?i)(?:\[x\]|\[?\d{4}-\d\d-\d\d\]?|status ?:|\[(?=[^\]|]*\])|[【「])[ :,—–-]*")
_SLOT = pattern(r"\{|<[a-z ]+>")
_BETWEEN_CHOICES = pattern(r" ?[|/,] ?(?:or )?")
_FIRST_WORD = pattern(r"[^ ,.;:(。、，：（\u3000】」\]]{1,40}")
_SPACED_SCRIPT = pattern(LETTER)


def read_status(passage: Passage, lexicon: Lexicon, form: Form = "line") -> Status | None:
    text = _blanked(passage.text[:_SEARCHED])
    start = _first_word_at(text, 0)
    if _is_template_text(fold(plain(text)), lexicon):
        written = plain(_STRUCK.sub("", passage.text))[:QUOTED]
        return Status(passage.line, None, written, span=passage.span(), form=form)
    while lead := _LEAD.match(text, start):
        start = _first_word_at(text, lead.end())
    if not (rest := text[start:]):
        return None
    first = _FIRST_WORD.match(rest)
    length = first.end() if first else 1
    if known := lexicon.status_word(folded := fold(rest)):
        matched = unfolded_length(rest, known.length)
        # 承認 is known, and 承認済み is the word.
        length = matched if _SPACED_SCRIPT.match(folded, known.length - 1) else max(matched, length)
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
    )


def _blanked(text: str) -> str:
    """The same length of text, less what is struck out and what only decorates."""
    bare = _MARKUP.sub(lambda mark: " " * len(mark[0]), _STRUCK.sub(lambda struck: " " * len(struck[0]), text))
    if not bare.strip() and (badge := _BADGE.match(text)):
        return " " * badge.start(1) + badge[1]
    return bare


def _first_word_at(text: str, start: int) -> int:
    return len(text) - len(undecorated(text[start:]))


def _is_template_text(folded: str, lexicon: Lexicon) -> bool:
    inner = folded.strip("[] ")
    if _SLOT.match(folded) or lexicon.pattern("template", "text").match(inner):
        return True
    if lexicon.pattern("labels", "status").fullmatch(inner):
        return True
    choices = [without_remarks(choice).strip("[]{}() ") for choice in _BETWEEN_CHOICES.split(folded)]
    if len(choices) < _CHOICES_IN_A_TEMPLATE:
        return False
    words = (lexicon.status_word(choice) for choice in choices if len(choice) < _LONGEST_CHOICE)
    return len({word.state for word in words if word and not word.like}) >= _CHOICES_IN_A_TEMPLATE

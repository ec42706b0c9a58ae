"""What an ADR decides: its Decision section, the options that it turned down, and a quotation of what to do."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.kinds.adr.model import Lines
from magi_lint.kinds.adr.read.head import opens_with_label
from magi_lint.kinds.adr.read.lexicon import Lexicon, bare_heading
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import FILL_IN, Document, Section, rows
from magi_lint.markup.text import LONGEST, abridged, key, mask_code, without_emphasis, without_links, without_remarks

_LONGEST_QUOTATION = 400
_LONGEST_SENTENCE = 220
#: A quotation that is shorter than this takes in the next sentence, even one that orders nothing.
_SHORT_QUOTATION = 100
_LONGEST_OPTION_NAME = 100
_MOST_BLOCKS = 60
_MOST_OPTIONS = 100
#: The choice is stated within this many sentences.
_OPENING_SENTENCES = 6
_MOST_QUALIFIERS = 2

SENTENCE_END = pattern(r"[.!?。！？](?:(?<=[。！？])|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!^\d.)[*_)\"]{0,3}(?=\s|$))")
_OPTION_ID = pattern(r"[ #]?(?P<id>[a-h]|\d)(?![a-z0-9])")
_ID_BEFORE = pattern(r"(?<![a-z0-9])(?P<id>[a-h]|\d) ?$")
_LIST_ID = pattern(r"\(?(?P<id>[A-H]|\d)[.):] ")
_LEADING_NUMBER = pattern(r"^\d\d?\. +")
_NAME_END = pattern(r"[:：(（。]|\. | [—–-] ")
_REMARK_START = pattern(r"[(\[【—–:,]| - ")
_LABEL = pattern(r"[*_]{0,2}([^:：*_]{1,30})[*_]{0,2}[:：][*_]{0,2} *")
_LINK_END = pattern(r"\][(\[]")
_REASON = pattern(r",? because\b")
_COMPOUND = pattern(r"\w+-\w+")
_WORD = unicode_pattern(r"[a-z0-9]{3,}|[^\W\x00-\x7f]{2}")


class Decision(NamedTuple):
    lines: Lines | None
    #: Whether its heading is plainly "Decision", without a qualifier such as "Council".
    is_plain: bool
    quotation: str
    rejected: tuple[Lines, ...]


class _Option(NamedTuple):
    #: Its heading or first paragraph, without marks.
    title: str
    #: `Option B: Use Redis (chosen)` has the id `b` and the name `Use Redis`, and is marked as chosen.
    id: str
    name: str
    is_marked_chosen: bool
    lines: Lines
    #: Whether it stands under a heading such as "Alternatives", which leaves the chosen option out.
    is_alternative: bool
    #: The line of the heading that lists it; 0 for one that has no such heading.
    listing: int


def may_have_decision(document: Document, lexicon: Lexicon) -> bool:
    """Whether any line reads like a Decision heading. It parses nothing."""
    return any(
        lexicon.is_decision_heading(key(line).strip("#= .0123456789")) for line in document.lines if len(line) < 200
    )


def read_decision(document: Document, lexicon: Lexicon) -> Decision:
    sections = _below_title(document)
    plain = next((it for it in sections if lexicon.is_decision_heading(it.key)), None)
    section = plain or next((it for it in sections if _is_qualified_decision(it, lexicon)), None)
    options = [*islice(_options(sections, lexicon), _MOST_OPTIONS)] or _options_within(section, lexicon)
    sentences = _decision_sentences(document, section, options, lexicon)
    choice = _choice(sentences, lexicon)
    chosen = _chosen(options, choice, lexicon)
    # In a plain list of options, none is known to be rejected until one is known to be chosen.
    rejected = (it for it in options if it not in chosen and (chosen or it.is_alternative))
    return Decision(
        lines=Lines(section.line, section.end) if section else None,
        is_plain=plain is not None,
        quotation=_quotation(_with_option_name(choice, chosen, lexicon), choice, sentences, lexicon),
        rejected=tuple(option.lines for option in rejected),
    )


def _below_title(document: Document) -> list[Section]:
    """A page's title may be "Decisions", or "Decision: use one queue", and is no section."""
    sections = document.sections[1:]
    return sections[1:] if sections and sections[0].level == 1 else sections


def _is_qualified_decision(section: Section, lexicon: Lexicon) -> bool:
    """Whether its heading is like "Locked decisions" or "Decision and rationale", and not "Related decisions"."""
    heading = bare_heading(section.key)
    found = lexicon.pattern("headings", "decision").search(heading)
    if found is None or len(heading.split()) > len(found[0].split()) + _MOST_QUALIFIERS:
        return False
    others = lexicon.pattern("headings", "about-decision", "links", "options", "alternatives", "body")
    return others.search(heading) is None


def _options(sections: list[Section], lexicon: Lexicon) -> Iterator[_Option]:
    covered = 0
    for section in sections:
        if section.line <= covered:
            continue
        heading = fold(section.key)
        is_alternative = lexicon.has(heading, "headings", "alternatives")
        if is_own := bool(_option_id(heading, lexicon, at_start=True)):
            found: Iterable[tuple[str, Lines]] = [(section.title, Lines(section.line, section.end))]
        elif is_alternative or lexicon.has(heading, "headings", "options"):
            found = [(it.title, Lines(it.line, it.end)) for it in section.children] or _listed_options(section.blocks)
        else:
            continue
        covered = section.end
        for title, lines in found:
            yield _option(_display_text(title), lines, lexicon, is_alternative, listing=0 if is_own else section.line)


def _options_within(decision: Section | None, lexicon: Lexicon) -> list[_Option]:
    """The items of the Decision section itself that open like "Option B:", if there are several."""
    items = (block for block in (decision.blocks if decision else ()) if block.starts_item and block.kind == "text")
    options = []
    for block in islice(items, _MOST_OPTIONS):
        title = _display_text(_unwrapped(block.lines))
        if (label := _LABEL.match(title)) and _option_id(fold(label[1]), lexicon, at_start=True):
            options.append(_option(title, Lines(block.line, block.end), lexicon, is_alternative=False, listing=0))
    return options if len(options) > 1 else []


def _listed_options(blocks: Sequence[Block]) -> Iterator[tuple[str, Lines]]:
    """The options in a section's own blocks: its bold lead-ins, else its items or rows, else its paragraphs."""
    texts = [block for block in blocks if block.kind == "text"]
    tables = [block for block in blocks if block.kind == "table"]
    starts = [it for it in texts if not it.level and it.lines[0].startswith("**")]
    starts = starts or [it for it in texts if it.starts_item and it.level == 1]
    if tables and not starts:
        for row in (row for table in tables for row in rows(table)[1:]):
            yield ": ".join(row.cells[:2]), Lines(row.line, max((span.line for span in row.spans), default=row.line))
        return
    starts = starts or texts
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        own = [it for it in blocks if start.line <= it.line and (following is None or it.line < following.line)]
        yield _unwrapped(start.lines), Lines(start.line, max(it.end for it in own if it.level >= start.level))


def _option_id(folded: str, lexicon: Lexicon, *, at_start: bool = False) -> re.Match[str] | None:
    """The `b` of "Option B" or of "B 案"."""
    for word in lexicon.words("option").finditer(folded) if lexicon.may_have(folded, "words", "option") else ():
        found = _OPTION_ID.match(folded, word.end()) or _ID_BEFORE.search(folded, 0, word.start())
        if found and not (at_start and min(word.start(), found.start())):
            return found
    return None


def _option(title: str, lines: Lines, lexicon: Lexicon, is_alternative: bool, listing: int) -> _Option:
    folded = fold(title)
    found = _option_id(folded, lexicon, at_start=True) or _LIST_ID.match(title)
    rest = title[found.end() :] if found else title
    if found and (word := lexicon.words("option").match(fold(rest))):
        rest = rest[word.end() :]
    name = _NAME_END.split(rest.lstrip(" :：.)）—–-(（"), maxsplit=1)[0].strip(" .)）")
    remarks = (remark.strip(" )]】.✅✓") for remark in _REMARK_START.split(folded)[1:])
    chosen, accepted = lexicon.words("chosen"), lexicon.pattern("statuses", "accepted")
    return _Option(
        title=title,
        id=found["id"].lower() if found else "",
        name=abridged(name, _LONGEST_OPTION_NAME),
        is_marked_chosen="✅" in title or any(chosen.fullmatch(it) or accepted.fullmatch(it) for it in remarks),
        lines=lines,
        is_alternative=is_alternative,
        listing=listing,
    )


def _chosen(options: list[_Option], choice: str, lexicon: Lexicon) -> list[_Option]:
    """The options that are marked as chosen, or that the choice names by their id or by most of their name."""
    folded = fold(choice)
    named = _option_id(folded, lexicon)
    words = set(_WORD.findall(_REASON.split(folded)[0]))
    scores: dict[_Option, float] = {}
    for option in options:
        own = set(_WORD.findall(fold(option.name)))
        if option.is_marked_chosen or (named and named["id"] == option.id):
            scores[option] = math.inf
        elif 2 * len(own & words) > len(own) and not option.is_alternative:
            # Of two options that the choice seems to name, it is the one whose whole title is more like it.
            whole = set(_WORD.findall(fold(option.title)))
            is_quoted = fold(option.title) in folded
            scores[option] = is_quoted + len(own & words) / len(own) + len(whole & words) / len(whole | words)
    # The same option may stand in a list, and again above its pros and cons, in the same words or not.
    best = {it.listing: max(scores[other] for other in scores if other.listing == it.listing) for it in scores}
    chosen = [option for option, score in scores.items() if score == best[option.listing]]
    names = {fold(option.name) for option in chosen} - {""}
    return [option for option in options if option in chosen or fold(option.name) in names]


def _decision_sentences(
    document: Document, section: Section | None, options: list[_Option], lexicon: Lexicon
) -> list[str]:
    """The sentences of the Decision section, else of a `Decision:` line, else of the first paragraph."""
    if section:
        left_out = [it.lines for it in options if not it.is_marked_chosen]
        aside = lexicon.pattern("headings", "consequences", "about-decision")
        left_out += (Lines(it.line, it.end) for it in section.children if aside.search(fold(it.key)))
        blocks = document.between(section.line + 1, section.end)
        kept = [it for it in blocks if not any(first <= it.line <= last for first, last in left_out)] or blocks
        named = [_display_text(section.title.partition(":")[2])] if ":" in section.title else []
        return [*filter(None, named), *_sentences(_worth_quoting(kept[:_MOST_BLOCKS], lexicon))]
    texts = [block for block in document.blocks[:_MOST_BLOCKS] if block.kind == "text"]
    for block in texts:
        for place, line in enumerate(block.lines):
            if (label := _LABEL.match(line)) and lexicon.is_decision_heading(label[1]) and line[label.end() :]:
                return split_sentences([_LABEL.sub("", _display_text(_unwrapped(block.lines[place:])), count=1)])
    fields = {it.line for section in document.sections if lexicon.field_name(section.key) for it in section.blocks}
    prose = (it for it in texts if it.line not in fields and not opens_with_label(it.lines[0]))
    return next((split_sentences(block.lines) for block in prose), [])


def _is_placeholder_or_status(block: Block, lexicon: Lexicon) -> bool:
    """Whether it is a mark that is still to be filled in, or a status line."""
    label = _LABEL.match(block.lines[0])
    return bool(FILL_IN.match(block.lines[0]) or (label and lexicon.field_name(label[1]) == "status"))


def _worth_quoting(blocks: list[Block], lexicon: Lexicon) -> list[Block]:
    """The opening blocks, and the first few after them that may bind."""
    content = (it for it in blocks if not _is_placeholder_or_status(it, lexicon))
    opening = list(islice(content, _OPENING_SENTENCES))
    later = (it for it in content if lexicon.may_have(fold(" ".join(it.lines)), "words", "must"))
    return [*opening, *islice(later, _OPENING_SENTENCES)]


def _sentences(blocks: list[Block]) -> Iterator[str]:
    """A sub-heading counts as a sentence, and a lead-in that ends in a colon takes in the items that follow it."""
    lead_in, lead_level = "", 0
    for block in blocks:
        if block.kind == "table":
            found = [": ".join(map(_display_text, row.cells[:2])) + "." for row in rows(block)[1:]]
        elif block.kind == "heading":
            found = [_display_text(_LIST_ID.sub("", block.lines[0], count=1)).rstrip(":：") + "."]
        else:
            found = split_sentences(block.lines) if block.kind == "text" else []
        if lead_in and found and (block.kind == "table" or block.level > lead_level):
            found[0] = f"{lead_in} {found[0]}"
        elif lead_in:
            yield lead_in
        lead_in, lead_level = found.pop() if found and found[-1].endswith((":", "：")) else "", block.level
        lead_level = 0 if block.kind == "heading" else lead_level
        yield from found
    yield from filter(None, [lead_in])


def split_sentences(lines: Sequence[str]) -> list[str]:
    """The sentences of a paragraph, without links and emphasis."""
    text = _LEADING_NUMBER.sub("", _display_text(_unwrapped(lines)))
    ends = [end.end() for end in SENTENCE_END.finditer(mask_code(text, "x"))]
    parts = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [part for part in parts if part]


def _unwrapped(lines: Iterable[str]) -> str:
    """Japanese and Chinese have no space where a line was broken, nor after a full stop."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        is_spaced = text and text[-1] != "。" and not all("\u3000" <= side <= "\u9fff" for side in (text[-1], line[0]))
        text += f" {line}" if is_spaced else line
        if len(text) > LONGEST:
            break
    return text


def _display_text(text: str) -> str:
    text = text[:LONGEST]
    # Square brackets in code are no link.
    has_link = "]" in text and _LINK_END.search(mask_code(text))
    return without_emphasis(without_links(text) if has_link else text)


def _choice(sentences: list[str], lexicon: Lexicon) -> str:
    """The sentence that states the choice: the first, unless it only says that there were options."""
    for sentence in sentences[:_OPENING_SENTENCES]:
        folded = fold(sentence)
        if not lexicon.has(folded, "words", "weighed") or lexicon.has(folded, "words", "chosen"):
            return sentence
    return sentences[0] if sentences else ""


def _with_option_name(choice: str, chosen: list[_Option], lexicon: Lexicon) -> str:
    """ "Option B is adopted" becomes "Option B (Use Redis) is adopted"."""
    found = _option_id(lower := choice.lower(), lexicon) if len(choice.lower()) == len(choice) else None
    names = [it.name for it in chosen if it.name and found and it.id == found["id"]]
    if not found or not names or fold(without_remarks(names[0])) in fold(choice):
        return choice
    word = lexicon.words("option").match(lower, found.end())
    end = word.end() if word else found.end()
    is_named = choice[end:].lstrip().startswith((":", "：", "(", "（", "—", "「"))
    return choice if is_named else f"{choice[:end]} ({names[0]}){choice[end:]}"


def _is_binding(sentence: str, lexicon: Lexicon) -> bool:
    """Whether it says must, only or never, outside code and words such as "read-only"."""
    may_bind = lexicon.may_have(fold(sentence), "words", "must")
    return may_bind and lexicon.has(_COMPOUND.sub("", fold(mask_code(sentence))), "words", "must")


def _quotation(lead: str, choice: str, sentences: list[str], lexicon: Lexicon) -> str:
    """The choice, then the sentences that say must, only or never, then what follows if there is room."""
    # The reason for the choice is the first thing to go.
    is_cut = len(lead) > _LONGEST_SENTENCE or lead.endswith("because")
    parts = [abridged(_REASON.split(lead)[0] + "." if is_cut and _REASON.search(lead) else lead, _LONGEST_SENTENCE)]

    def add(sentence: str, *, binding: bool) -> None:
        room = _LONGEST_QUOTATION - sum(map(len, parts)) - 2 * len(parts)
        fits = len(sentence) <= room or len(parts) == 1
        if fits and sentence != choice and _is_binding(sentence, lexicon) == binding:
            parts.append(abridged(sentence, min(room, _LONGEST_SENTENCE)))

    for sentence in dict.fromkeys(sentences):
        add(sentence, binding=True)
    if choice and sum(map(len, parts)) < _SHORT_QUOTATION:
        for following in sentences[sentences.index(choice) + 1 :][:1]:
            add(following, binding=False)
    ended = (part if part.endswith(tuple(".。!?:：;,、")) else f"{part};" for part in parts[:-1])
    return _unwrapped([*ended, parts[-1]])

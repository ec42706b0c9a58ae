"""Reading the relations in a sentence: which verb, about which record, and whether in whole or in part.

A whole supersession leads to errors and warnings, so it needs plain words. A qualified one counts as partial.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.kinds.adr.model import Reference, RelationKind
from magi_lint.kinds.adr.read.head import Passage, opens_with_label
from magi_lint.kinds.adr.read.lexicon import CODE, LETTER, MARK, VERBS, Lexicon, verb_key
from magi_lint.kinds.adr.read.references import Mention, bare_numbers
from magi_lint.markup.text import BARE_TAIL, LONGEST, mask_code, mask_remarks, undecorated, without_remarks

_LONGEST_RANGE = 20
#: How far before a bare number its verb may start.
_REACH = 100
#: A dash makes no range: it often starts a title.
_RANGE_SIGNS = ("..", "...", "~")
#: Before a record, the words of these lists are neither a project's name nor an adjective.
_NO_NAMES = ("filler", "and", "partly", "part")

_MARK = pattern(MARK)
_MARKUP = pattern(rf"[*\\\[\]]|(?<![A-Za-z0-9])_+|_+(?![A-Za-z0-9])|(?<=\]){BARE_TAIL}|</?[a-z]{{1,6}}>")
_STRUCK = pattern(r"~~[^~]{1,500}~~|<(?:s|del)>[^<]{1,500}</(?:s|del)>")
_RUNS = pattern(rf"( ) +|({CODE}){CODE}+")
#: The most characters between a verb and its first object.
_LONGEST_LEAD = 80
#: How far after a verb its denial may stand. Folding makes two or three characters of a syllable.
_DENIAL_REACH = 12

_SENTENCE_END = pattern(r"[.!?](?=\s|$)|[;。|\n]")
_CLAUSE_END = pattern(r"[,:(、—–→]| - ")
_FORMER_STATUS = pattern(r"\((?=was|formerly)")
_PHRASE_END = pattern(r"[,:()、—–]| - ")
#: A word and a small number, in any language: "decision 3", "steps 1-2", "D4". Not "v2", "PR 12" or "on 5".
_NUMBERED_PART = unicode_pattern(r"(?:[a-uw-z]|[^\W\d]{3,} ?|[^\x00-\x7f]{2} ?)\d\d?(?:[.–-]\d\d?)*[a-z]?(?: |$)")
_DAY_AND_YEAR = pattern(r"\d\d?,? (?:19|20)\d\d")
_WORD = unicode_pattern(rf"[^\W\d_]|[§{CODE}]")
_QUALIFIER = unicode_pattern(rf"(?:{LETTER}|{CODE})\S* $")
#: Before a number, a capitalised word inside a sentence may be a project's name.
_PROPER_NAME = pattern(r"(?<=[a-z] )[A-Z]\w+(?= $)")
_OWNER = pattern(r"([a-z][\w-]*) ?の ?$")
_IN_A_REPOSITORY = pattern(rf"[a-z]{{2,4}} (?:{CODE}|[a-z][\w.-]+/[\w.-]+)")
#: Stands for each bracket around a record that follows its title.
_BRACKET = "\1"
_AROUND = " ,:;.—–-()"


class Marked(NamedTuple):
    """A folded text with one MARK in place of each record that it names."""

    #: A line feed is left only where a statement starts.
    text: str
    #: By its place in the text, what each mark stands for.
    marks: dict[int, Reference]


def marked(passage: Passage, mentions: list[Mention], lexicon: Lexicon, label: str, *, bare: bool) -> Marked:
    """The passage, after the `label` whose value it is. With `bare`, a number alone may name a record."""
    source = passage.text[:LONGEST].replace(MARK, " ")
    text = _STRUCK.sub(lambda struck: "*" * len(struck[0]), _unwrapped(mask_code(source, CODE), lexicon))
    taken = {place for mention in mentions for place in range(mention.start, mention.end)}
    numbers = [it for it in bare_numbers(passage._replace(text=source)) if it.start not in taken] if bare else []
    result, position = f"{_folded(label)}: " if label else "", 0
    found: list[Reference] = []
    for mention in sorted([*mentions, *numbers], key=lambda mention: mention.start):
        if mention.quoted or mention.end > len(text) or text[mention.start] == "*":
            continue
        gap = _folded(_with_name_masked(text[position : mention.start], lexicon))
        is_range = bool(found) and (gap.strip() in _RANGE_SIGNS or bool(lexicon.words("range").fullmatch(gap.strip())))
        if mention.start in taken or is_range or _is_listed(result + gap, mention.reference, lexicon):
            between = _between(found[-1], mention.reference) if is_range else None
            result += gap + MARK if between is None else f",{MARK}" * (len(between) + 1)
            found += [*(between or ()), mention.reference]
            position = mention.end
    result += _folded(text[position:])
    places = [mark.start() for mark in _MARK.finditer(result)]
    return Marked(result, dict(zip(places, found, strict=True)))


def _folded(text: str) -> str:
    return _RUNS.sub(r"\1\2", fold(_MARKUP.sub("", text.replace(MARK, " "))))


def _with_name_masked(gap: str, lexicon: Lexicon) -> str:
    """A final proper name becomes CODE. Folding would lose its capital, as in "the Platform ADR-2"."""
    name = _PROPER_NAME.search(gap)
    is_name = name and not any(
        words.search(fold(name[0])) for words in (lexicon.leading_verbs, lexicon.words(*_NO_NAMES))
    )
    return _PROPER_NAME.sub(CODE, gap) if is_name else gap


def _unwrapped(text: str, lexicon: Lexicon) -> str:
    """The same length of text. A line that opens with a label or a capitalised verb is a statement of its own."""
    result, *rest = text.split("\n")
    for line in rest:
        words = undecorated(line)
        is_own = opens_with_label(line) or (words[:1].isupper() and lexicon.leading_verbs.match(fold(words)))
        result += ("\n" if is_own else " ") + line
    return result


def _is_listed(before: str, number: Reference, lexicon: Lexicon) -> bool:
    """A bare number is a record's only straight after the verb, or in a list of records."""
    before = before[-_REACH:]
    if MARK in before and not lexicon.words("and").sub("", before.rpartition(MARK)[2]).strip(" ,&、"):
        return True
    gaps = [without_remarks(before[verb.end() :]) for verb in lexicon.leading_verbs.finditer(before)]
    # "Decision 0002" is a record, and "decision 2" may be a part of one.
    return any(
        not (lexicon.words("filler").sub("", gap) if number.written[0] == "0" or "adr" in gap else gap).strip(": ")
        for gap in gaps
    )


def _between(first: Reference, last: Reference) -> list[Reference] | None:
    """The records inside a range such as "ADR-1 to ADR-4", or None if the two make no range."""
    if first.number is None or last.number is None or last.series not in ("", first.series):
        return None
    if not 0 < last.number - first.number <= _LONGEST_RANGE:
        return None
    written = f"{first.written}..{last.written}"
    return [
        Reference(last.line, written, None, number, first.series, implied=True, span=last.span)
        for number in range(first.number + 1, last.number)
    ]


class Extent(IntEnum):
    """How much of a record a claim covers. Of two readings, the higher is the more cautious."""

    WHOLE = 0
    #: It names a part, which in a superseded record's own status may be a part of its successor.
    LIMITED = 1
    PART = 2
    DENIED = 3


class Claim(NamedTuple):
    """A relation as one sentence states or denies it."""

    kind: RelationKind
    reference: Reference
    passive: bool
    extent: Extent


class _Verb(NamedTuple):
    start: int
    end: int
    kind: RelationKind
    passive: bool
    #: Whether its records stand inside the match, as in Japanese, and not after it.
    encloses: bool


class Sentences:
    """Finds the verbs of relation in a marked text, and the records that are their subjects and objects."""

    def __init__(self, marked: Marked, lexicon: Lexicon) -> None:
        self._text, self._marks = marked
        self._lexicon = lexicon
        enclosing = [_Verb(*it.span(), *VERBS[verb_key(it)], True) for it in lexicon.enclosing_verbs(self._text)]
        leading = [_Verb(*it.span(), *VERBS[verb_key(it)], False) for it in lexicon.leading_verbs.finditer(self._text)]
        free = [it for it in leading if not any(it.start < other.end and other.start < it.end for other in enclosing)]
        self._verbs = sorted([*enclosing, *free])
        #: The marks that are the object of some verb, and so the subject of none.
        self._governed: set[int] = set()

    def claims(self) -> Iterator[Claim]:
        for verb in self._verbs:
            if verb.kind == "cites":
                continue
            start = max((end.end() for end in _SENTENCE_END.finditer(self._text, 0, verb.start)), default=0)
            clause = self._clause(start, verb)
            if (other := self._other_subject(start, verb, clause)) is not None:
                yield from self._claims_by_other(other, start, verb, clause)
                continue
            enclosed = [
                (at, self._with_qualifier(at), Extent.WHOLE) for at in self._marks if verb.start <= at < verb.end
            ]
            objects = enclosed or list(self._objects_after(verb))
            self._governed.update(place for place, _, _ in objects)
            if (least := self._extent(verb, clause)) is not None:
                yield from (Claim(verb.kind, other, verb.passive, max(least, extent)) for _, other, extent in objects)

    def _with_qualifier(self, place: int) -> Reference:
        """The record at a mark, with the word before it that may be another project's name."""
        reference, owner = self._marks[place], _OWNER.search(self._text[:place][-_REACH:])
        return reference._replace(qualifier=owner[1]) if owner and reference.path is None else reference

    def _has(self, key: str, text: str) -> bool:
        return self._lexicon.words(key).search(text) is not None

    def _is_only(self, text: str, *keys: str) -> bool:
        """Whether the text has only words from these lists."""
        return not _WORD.search(self._lexicon.words(*keys).sub(" ", without_remarks(text)))

    def _clause(self, start: int, verb: _Verb) -> str:
        """The words before the verb that may hold its subject."""
        before = mask_remarks(self._text[start : verb.start]).replace("\0", " ")
        clause = self._lexicon.words("and").split(_CLAUSE_END.split(before)[-1])[-1].strip()
        status = self._lexicon.status_word(clause)
        return clause[status.length :] if status and not self._has("partly", clause) else clause

    def _other_subject(self, start: int, verb: _Verb, clause: str) -> int | None:
        """The place of the mark that is the verb's subject, if that is another record and not this one."""
        if self._has("this", clause):
            return None
        before = mask_remarks(self._text[: verb.start])
        opened = before.rfind("(", start)
        if opened > 0 and before[:opened].rstrip().endswith(MARK):
            return before.rindex(MARK, 0, opened)  # "ADR-2 (supersedes ADR-1)"
        first = min(self._marks)
        is_topic = first < verb.start and not _WORD.search(self._text, 0, first)  # "ADR-2: queues; supersedes ADR-1"
        free = (place for place in self._marks if start <= place < verb.start and place not in self._governed)
        return max(free, default=first if is_topic and first not in self._governed else None)

    def _claims_by_other(self, other: int, start: int, verb: _Verb, clause: str) -> Iterator[Claim]:
        """The claim in "ADR-1 (superseded by this record)", which is the same as in "supersedes ADR-1"."""
        after = self._text[verb.end :].lstrip()
        if self._has("not", clause):
            yield Claim(verb.kind, self._marks[other], not verb.passive, Extent.DENIED)
        elif not verb.encloses and self._lexicon.words("this").match(after) and not self._has("perhaps", clause):
            lead, between = self._text[start:other], self._text[other + 1 : verb.start]
            is_plain = self._is_only(lead, "filler") and self._is_only(clause, "subject")
            is_part = any(
                map(self._names_part, (between, self._text[verb.start : verb.end]))
            ) or self._says_rest_stands(verb)
            extent = Extent.WHOLE if is_plain and not is_part else Extent.PART
            yield Claim(verb.kind, self._marks[other], not verb.passive, extent)

    def _extent(self, verb: _Verb, clause: str) -> Extent | None:
        """The extent that the verb and its subject allow. None if they say nothing definite about this record."""
        words, after = self._text[verb.start : verb.end], self._text[verb.end : verb.end + _DENIAL_REACH]
        after = _SENTENCE_END.split(after)[0]
        # Where the verb comes last, its ending says whether it is denied or only planned.
        ending = words[-1:] + _CLAUSE_END.split(after)[0]
        if self._has("not", clause):
            return Extent.DENIED
        if self._has("perhaps", clause):
            return None
        if self._has("not-after", ending if verb.encloses else after):
            return Extent.DENIED
        if self._has("partly", clause + " " + words):
            return Extent.PART
        is_itself = self._is_only(clause, "this", "subject")
        if not (is_itself or verb.passive or verb.encloses):
            return None
        # In "superseded ... by" a date or a purpose may stand.
        is_qualified = verb.passive and (
            not is_itself
            or _NUMBERED_PART.match(clause.strip())
            or (not verb.encloses and self._names_part(words.replace("-", " ").partition(" ")[2]))
        )
        return Extent.LIMITED if is_qualified or self._says_rest_stands(verb) else Extent.WHOLE

    def _says_rest_stands(self, verb: _Verb) -> bool:
        """Whether this sentence or the next says that the rest of the old record stands."""
        this_and_next = _SENTENCE_END.split(self._text[verb.end :].partition("\n")[0], maxsplit=2)[:2]
        return any(self._has("rest", sentence) for sentence in this_and_next)

    def _names_part(self, text: str) -> bool:
        """Whether it says "in part", or "only", or a phrase is like "step 2", or opens or closes with "section"."""
        if not text.strip(_AROUND):
            return False
        text = _DAY_AND_YEAR.sub("", text)
        phrases = (part for whole in _PHRASE_END.split(text) for part in self._lexicon.words("and").split(whole))
        for phrase in (part.strip(_AROUND) for part in phrases):
            numbered = _NUMBERED_PART.match(phrase)
            if numbered and (numbered[0] == phrase or self._lexicon.words("filler").match(phrase, numbered.end())):
                return True
            for word in self._lexicon.words("part", "limit").finditer(phrase):
                before, after = phrase[: word.start()], phrase[word.end() :]
                is_at_an_end = self._is_only(before, "filler") or self._is_only(after, "filler")
                if is_at_an_end and not (before.endswith("-") or after.startswith("-")):
                    return True
        return self._has("partly", text) or self._lexicon.has_restriction(text)

    def _scope(self, verb: _Verb) -> str:
        """What follows the verb, as far as it governs, with remarks masked. A record alone in brackets is no remark."""
        scope = mask_remarks(self._text[verb.end :].replace(f"({MARK})", _BRACKET + MARK + _BRACKET)).partition(")")[0]
        starts = (other.start - verb.end for other in self._verbs if other.start >= verb.end)
        ends = [start for start in starts if scope[start : start + 1] != "\0"]
        ends += [end.start() for end in _SENTENCE_END.finditer(scope)]
        return scope[: min(ends, default=len(scope))]

    def _objects_after(self, verb: _Verb) -> Iterator[tuple[int, Reference, Extent]]:
        """The records that follow the verb as its objects, each with the place of its mark."""
        for other in self._verbs:
            # "Supersedes and extends ADR-2"
            if self._lexicon.words("and").fullmatch(self._text[verb.end : other.start].strip()) and not other.encloses:
                verb = verb._replace(end=other.end)
        scope = self._scope(verb)
        text = self._text[verb.end : verb.end + len(scope)]
        places = [mark.start() for mark in _MARK.finditer(scope)]
        if not places or places[0] > _LONGEST_LEAD or self._lexicon.words("nobody").match(text.lstrip(": (")):
            return
        # What qualifies the first record of a list qualifies them all: "Supersedes (in part): ADR-1, ADR-2".
        start, least, is_foreign = 0, Extent.WHOLE, False
        for place, following in zip(places, [*places[1:], None], strict=True):
            separator = self._last_separator(scope, place + 1, following) if following else None
            lead, tail = text[start:place], text[place + 1 : separator[0] if separator else following]
            is_described = not start and self._is_adjective(lead) and not self._starts_a_clause(tail)
            is_named = is_described or self._is_only(lead, "filler") or scope[place - 1 : place] == _BRACKET
            if start and (not (is_named or self._names_part(lead)) or self._starts_a_clause(tail)):
                return  # "Supersedes ADR-1, and ADR-3 explains why"
            least = max(least, self._extent_before(lead, verb, is_named=is_named))
            is_foreign = is_foreign or self._is_foreign_before(lead)
            reference = self._marks[verb.end + place]
            if reference.path is None and (is_foreign or self._is_foreign_after(tail)):
                reference = reference._replace(remote=True)
            if reference.path is None and self._is_adjective(lead):
                reference = reference._replace(qualifier=lead.split()[-1])
            yield verb.end + place, reference, max(least, self._extent_after(tail))
            if separator is None:
                return
            start = separator[1]

    def _is_adjective(self, lead: str) -> bool:
        """Whether one plain word stands straight before the record, as in "the interim ADR-2"."""
        before, _, word = lead.lstrip(": ").rstrip().rpartition(" ")
        is_plain = word.isalpha() and word.islower() and not self._is_only(word, *_NO_NAMES)
        return is_plain and self._is_only(before, "filler")

    def _starts_a_clause(self, tail: str) -> bool:
        """Whether the words after a record make it a subject, and do not just add a reason, a date or a limit."""
        is_prose = tail[:1] == " " and _WORD.match(tail, 1) is not None
        return is_prose and not (self._lexicon.words("filler", "aside").match(tail, 1) or self._extent_after(tail))

    def _extent_before(self, lead: str, verb: _Verb, *, is_named: bool) -> Extent:
        """After "superseded by", words before the record tell of a part of the successor, and limit nothing."""
        if self._has("partly", lead):
            return Extent.PART
        label_remark = lead.partition(")")[0] if lead.lstrip().startswith("(") else ""
        names_part = not verb.passive and (not is_named or self._names_part(lead))
        return Extent.LIMITED if names_part or self._extent_after(label_remark) else Extent.WHOLE

    def _extent_after(self, tail: str) -> Extent:
        """A reason limits nothing, whatever words it holds: "because it was only partly built"."""
        tail = self._lexicon.words("aside").split(_FORMER_STATUS.split(tail)[0])[0]
        if self._has("partly", tail):
            return Extent.PART
        return Extent.LIMITED if self._names_part(tail) else Extent.WHOLE

    def _last_separator(self, scope: str, start: int, end: int) -> tuple[int, int] | None:
        """The comma or "and" between two records of a list."""
        if not scope[start:end].strip(" \0" + _BRACKET):
            return end, end
        separators = [found.span() for found in self._lexicon.words("and").finditer(scope, start, end)]
        separators += [(place, place + 1) for place in range(start, end) if scope[place] in ",、&/+"]
        return max(separators, default=None)

    def _is_foreign_before(self, lead: str) -> bool:
        """Whether another project's name stands straight before the number, or a word says that it lies elsewhere."""
        word = _QUALIFIER.search(lead.rpartition(":")[2].lstrip())
        # After an article, a plain word may as well describe the record: "the interim ADR-2".
        is_name = word and not (word.start() and word[0].strip().isalpha())
        if word and is_name and not self._is_only(word[0], *_NO_NAMES):
            return True
        return self._is_elsewhere(self._lexicon.words("elsewhere").search(lead))

    def _is_foreign_after(self, tail: str) -> bool:
        tail = tail.lstrip(_AROUND)
        return self._is_elsewhere(self._lexicon.words("elsewhere").match(tail) or _IN_A_REPOSITORY.match(tail))

    def _is_elsewhere(self, found: re.Match[str] | None) -> bool:
        return found is not None and not self._has("this", found[0])

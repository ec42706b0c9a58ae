"""What a sentence says of its record and another: by which verb, of whom, and how far.

A whole supersession makes errors and warnings, so it needs plain words. Whatever qualifies it makes it a lesser one.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr.model import Reference, RelationKind
from magi_lint.kinds.adr.read.lexicon import VERBS, Lexicon, verb_key
from magi_lint.kinds.adr.read.marking import Marked
from magi_lint.kinds.adr.read.phrases import CODE, LETTER, MARK
from magi_lint.markup.text import mask_remarks, without_remarks

_MOST_VERBS = 20
#: Between a verb and the first record that it governs.
_LONGEST_LEAD = 80
#: How far after a verb its denial may stand. Folding makes two or three characters of a syllable.
_DENIAL_REACH = 12

_SENTENCE_END = pattern(r"[.!?](?=\s|$)|[;。|\n]")
_CLAUSE_END = pattern(r"[,:(、—–→]| - ")
_PHRASE_END = pattern(r"[,:()、—–]| - ")
_WORD = re.compile(rf"[^\W\d_]|[§{CODE}]")
_QUALIFIER = re.compile(rf"(?:{LETTER}|{CODE})\S* $")
_IN_A_REPOSITORY = pattern(rf"[a-z]{{2,4}} (?:{CODE}|[a-z][\w.-]+/[\w.-]+)")
_DATE = pattern(r"(?:\S+ ){0,3}?(?:19|20)\d\d\b")
#: Stands for each bracket around a record that follows its title.
_BRACKET = "\1"
_AROUND = " ,:;.—–-()"


class Extent(IntEnum):
    WHOLE = 0
    #: Qualified by words that may name a part, or only a purpose or a place in the other record.
    LIMITED = 1
    PART = 2
    DENIED = 3


class Claim(NamedTuple):
    kind: RelationKind
    reference: Reference
    passive: bool
    extent: Extent


class _Verb(NamedTuple):
    start: int
    end: int
    kind: RelationKind
    passive: bool
    encloses: bool


def claims(marked: Marked, lexicon: Lexicon) -> list[Claim]:
    return list(_Sentences(marked, lexicon).claims()) if marked.marks else []


class _Sentences:
    def __init__(self, marked: Marked, lexicon: Lexicon) -> None:
        self._text, self._marks = marked
        self._lexicon = lexicon
        enclosing = [_verb(found, encloses=True) for found in lexicon.enclosing_verbs.finditer(self._text)]
        leading = [_verb(found, encloses=False) for found in lexicon.leading_verbs.finditer(self._text)]
        free = [it for it in leading if not any(it.start < other.end and other.start < it.end for other in enclosing)]
        self._verbs = sorted([*enclosing, *free])[:_MOST_VERBS]
        self._governed: set[int] = set()

    def claims(self) -> Iterator[Claim]:
        for verb in self._verbs:
            if verb.kind == "cites":
                continue
            start = max((end.end() for end in _SENTENCE_END.finditer(self._text, 0, verb.start)), default=0)
            clause = self._clause(start, verb)
            if (third := self._third_record(start, verb, clause)) is not None:
                yield from self._about_this(third, start, verb, clause)
                continue
            objects = list(self._enclosed(verb) if verb.encloses else self._following(verb))
            self._governed.update(place for place, _, _ in objects)
            if (least := self._extent(verb, clause)) is not None:
                yield from (Claim(verb.kind, other, verb.passive, max(least, extent)) for _, other, extent in objects)

    def _has(self, key: str, text: str) -> bool:
        return self._lexicon.words(key).search(text) is not None

    def _is_only(self, text: str, *keys: str) -> bool:
        """Whether it has no word but those of these lists."""
        return not _WORD.search(self._lexicon.words(*keys).sub(" ", without_remarks(text)))

    def _clause(self, start: int, verb: _Verb) -> str:
        """The words before the verb that may hold its subject."""
        before = mask_remarks(self._text[start : verb.start]).replace("\0", " ")
        clause = self._lexicon.words("and").split(_CLAUSE_END.split(before)[-1])[-1].strip()
        status = self._lexicon.status_word(clause)
        return clause[status.length :] if status and not self._has("partly", clause) else clause

    def _third_record(self, start: int, verb: _Verb, clause: str) -> int | None:
        """The mark of another record that the verb tells of."""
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

    def _about_this(self, third: int, start: int, verb: _Verb, clause: str) -> Iterator[Claim]:
        """ "ADR-1 (superseded by this record)" says what "supersedes ADR-1" does."""
        after = self._text[verb.end :].lstrip()
        if self._has("not", clause):
            yield Claim(verb.kind, self._marks[third], not verb.passive, Extent.DENIED)
        elif not verb.encloses and self._lexicon.words("this").match(after) and not self._has("perhaps", clause):
            lead, between = self._text[start:third], self._text[third + 1 : verb.start]
            is_plain = self._is_only(lead, "filler") and self._is_only(clause, "subject")
            is_part = self._narrows(between + self._text[verb.start : verb.end]) or self._rest_holds(verb)
            extent = Extent.WHOLE if is_plain and not is_part else Extent.PART
            yield Claim(verb.kind, self._marks[third], not verb.passive, extent)

    def _extent(self, verb: _Verb, clause: str) -> Extent | None:
        """By the verb and its subject alone. None when they state nothing of this record."""
        words, after = self._text[verb.start : verb.end], self._text[verb.end : verb.end + _DENIAL_REACH]
        if self._has("not", clause) or self._has("not-after", _SENTENCE_END.split(after)[0]):
            return Extent.DENIED
        if self._has("perhaps", clause):
            return None
        if self._has("partly", clause + " " + words):
            return Extent.PART
        is_itself = self._is_only(clause, "this", "subject")
        if not (is_itself or verb.passive or verb.encloses):
            return None
        is_qualified = verb.passive and not (is_itself and self._is_unqualified(verb))
        return Extent.LIMITED if is_qualified or self._rest_holds(verb) else Extent.WHOLE

    def _is_unqualified(self, verb: _Verb) -> bool:
        """In "superseded ... by" a date may stand, and nothing that limits."""
        inside = self._text[verb.start : verb.end].partition(" ")[2]
        return verb.encloses or not (self._narrows(inside) or self._limits(inside))

    def _rest_holds(self, verb: _Verb) -> bool:
        this_and_next = _SENTENCE_END.split(self._text[verb.end :].partition("\n")[0], maxsplit=2)[:2]
        return any(self._has("rest", sentence) for sentence in this_and_next)

    def _narrows(self, text: str) -> bool:
        return self._lexicon.words("partly", "part").search(text) is not None

    def _limits(self, text: str) -> bool:
        """Whether one of its phrases opens or closes with a word such as "for" or "only"."""
        parts = (part for whole in _PHRASE_END.split(text) for part in self._lexicon.words("and").split(whole))
        for phrase in (part.strip(_AROUND) for part in parts):
            found = list(self._lexicon.words("limit").finditer(phrase))
            if found and not _DATE.match(phrase) and self._lexicon.words("filler").sub("", phrase).strip():
                first, last = found[0], found[-1]
                opens = first.start() == 0 and not phrase.startswith("-", first.end())
                if opens or (last.end() == len(phrase) and phrase[: last.start()].endswith(" ")):
                    return True
        return False

    def _enclosed(self, verb: _Verb) -> Iterator[tuple[int, Reference, Extent]]:
        return ((place, other, Extent.WHOLE) for place, other in self._marks.items() if verb.start <= place < verb.end)

    def _scope(self, verb: _Verb) -> str:
        """What follows the verb, as far as it governs, with remarks masked. A record alone in brackets is no remark."""
        scope = mask_remarks(self._text[verb.end :].replace(f"({MARK})", _BRACKET + MARK + _BRACKET)).partition(")")[0]
        ends = [other.start - verb.end for other in self._verbs if other.start >= verb.end]
        ends = [end for end in ends if scope[end : end + 1] != "\0"]
        ends += [end.start() for end in _SENTENCE_END.finditer(scope)]
        return scope[: min(ends, default=len(scope))]

    def _following(self, verb: _Verb) -> Iterator[tuple[int, Reference, Extent]]:
        for other in self._verbs:
            # "Supersedes and extends ADR-2"
            if self._lexicon.words("and").fullmatch(self._text[verb.end : other.start].strip()) and not other.encloses:
                verb = verb._replace(end=other.end)
        scope = self._scope(verb)
        text = self._text[verb.end : verb.end + len(scope)]
        places = [place for place, character in enumerate(scope) if character == MARK]
        if not places or places[0] > _LONGEST_LEAD or self._lexicon.words("nobody").match(text.lstrip(": (")):
            return
        # What qualifies the first record of a list qualifies them all: "Supersedes (in part): ADR-1, ADR-2".
        start, least, is_foreign = 0, Extent.WHOLE, False
        for place, following in zip(places, [*places[1:], None], strict=True):
            joint = self._last_joint(scope, place + 1, following) if following else None
            lead, tail = text[start:place], text[place + 1 : joint[0] if joint else following]
            is_named = self._is_only(lead, "filler") or scope[place - 1 : place] == _BRACKET
            if start and (not (is_named or self._narrows(lead)) or self._goes_on(tail)):
                return  # "Supersedes ADR-1, and ADR-3 explains why"
            least = max(least, self._extent_before(lead, verb, is_named=is_named))
            is_foreign = is_foreign or self._is_foreign_before(lead)
            reference = self._marks[verb.end + place]
            if reference.path is None and (is_foreign or self._is_foreign_after(tail)):
                reference = reference._replace(remote=True)
            yield verb.end + place, reference, max(least, self._extent_after(tail))
            if joint is None:
                return
            start = joint[1]

    def _goes_on(self, tail: str) -> bool:
        """Whether the words after a record make it the subject of a clause of its own."""
        is_prose = tail[:1] == " " and _WORD.match(tail, 1) is not None
        return is_prose and not (self._extent_after(tail) or self._is_only(tail, "filler"))

    def _extent_before(self, lead: str, verb: _Verb, *, is_named: bool) -> Extent:
        """After "superseded by", words before the record tell of a part of the successor, and limit nothing."""
        if self._has("partly", lead):
            return Extent.PART
        label_remark = lead.partition(")")[0] if lead.lstrip().startswith("(") else ""
        names_part = not verb.passive and (not is_named or self._narrows(lead))
        return Extent.LIMITED if names_part or self._extent_after(label_remark) else Extent.WHOLE

    def _extent_after(self, tail: str) -> Extent:
        if self._has("partly", tail):
            return Extent.PART
        return Extent.LIMITED if self._narrows(tail) or self._limits(tail) else Extent.WHOLE

    def _last_joint(self, scope: str, start: int, end: int) -> tuple[int, int] | None:
        """The comma or "and" between two records of a list."""
        if not scope[start:end].strip(" \0" + _BRACKET):
            return end, end
        joints = [found.span() for found in self._lexicon.words("and").finditer(scope, start, end)]
        joints += [(place, place + 1) for place in range(start, end) if scope[place] in ",、&/+"]
        return max(joints, default=None)

    def _is_foreign_before(self, lead: str) -> bool:
        """Whether another project's name stands straight before the number, or a word says that it lies elsewhere."""
        qualifier = _QUALIFIER.search(lead.rpartition(":")[2])
        if qualifier and not self._is_only(qualifier[0], "filler", "and", "partly", "part"):
            return True
        return self._is_elsewhere(self._lexicon.words("elsewhere").search(lead))

    def _is_foreign_after(self, tail: str) -> bool:
        tail = tail.lstrip(_AROUND)
        return self._is_elsewhere(self._lexicon.words("elsewhere").match(tail) or _IN_A_REPOSITORY.match(tail))

    def _is_elsewhere(self, found: re.Match[str] | None) -> bool:
        return found is not None and not self._has("this", found[0])


def _verb(found: re.Match[str], *, encloses: bool) -> _Verb:
    return _Verb(*found.span(), *VERBS[verb_key(found)], encloses)

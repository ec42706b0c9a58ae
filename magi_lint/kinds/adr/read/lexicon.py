"""The words of an ADR, from the shipped language files and the team's own, compiled into patterns."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from magi_lint.base.dates import Months, month_names
from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern
from magi_lint.config.settings import ReaderSettings
from magi_lint.kinds.adr.model import STATES, RelationKind
from magi_lint.markup.text import without_remarks

#: Stands for a reference while the sentence around it is read.
MARK = "\ue000"
#: Stands for a code span.
CODE = "\ue001"
#: The scripts that set words apart by spaces. Beside kana or Hangul a word may start or end anywhere.
LETTER = "[a-z\u00df-\u052f]"
#: Enough for phrases in folded Latin script, and many times quicker to compile.
_LATIN_LETTER = "[a-z\u00df-\u00ff]"
_OTHER_LETTER = pattern("[\u0100-\u052f]")
_EDGE = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
_NEVER = "(?!)"
_FEW_WORDS = rf"(?: *+[^.;。 \n{MARK}]){{0,60}}? *+"
_ONE_RECORD = rf"{MARK}(?: ?\([^(){MARK}]{{0,200}}\))?"
_HEADING_TAIL = pattern(r"(?: \d+)? ?(?:[:(—–].*| - .*|$)")
_PIECES = pattern(r"( ?… ?|\{\}|[ (|)])")
_CHOICE = pattern(r"(\([^()]*\|[^()]*\))")
LANGUAGE_FOLDER = Path(__file__).parent.parent / "languages"
#: Where two languages share a word, it counts as the earlier one's.
_FIRST = ("en", "ja")

#: By its key under `[relations]`, a verb's kind and whether it is passive. Of two that fit, the earlier wins.
VERBS: dict[str, tuple[RelationKind, bool]] = {
    "superseded-by": ("supersedes", True),
    "amended-by": ("amends", True),
    "extended-by": ("extends", True),
    "supersedes": ("supersedes", False),
    "amends": ("amends", False),
    "extends": ("extends", False),
    "partly-supersedes": ("partly supersedes", False),
    "cites": ("cites", False),
}


def _alternatives(phrases: Iterable[str], joiners: str = _NEVER) -> str:
    """A pattern for any of the phrases, the longest first. `joiners` may stand between the records of a `{}`."""
    records = rf"{_ONE_RECORD}(?:(?:[ ,、]|{joiners}){{0,4}}{_ONE_RECORD}){{0,20}}"
    ordered = sorted(dict.fromkeys(phrases), key=len, reverse=True)
    return "(?:" + ("|".join(_pattern(phrase, records) for phrase in ordered) or _NEVER) + ")"


def _pattern(phrase: str, records: str) -> str:
    if _CHOICE.fullmatch(phrase):
        return _choice(phrase, records)  # without a group of its own, it is quicker to compile and to pass over
    parts = enumerate(_CHOICE.split(phrase))
    return "".join(f"(?:{_choice(it, records)})" if place % 2 else _sequence(it, records) for place, it in parts)


def _choice(bracketed: str, records: str) -> str:
    return "|".join(_sequence(it, records) for it in sorted(bracketed[1:-1].split("|"), key=len, reverse=True))


def _sequence(text: str, records: str) -> str:
    if text.isalpha() or not text:
        return re.escape(fold(text))
    special = {" ": "[ _-]*+", "{}": records}
    return "".join(
        special.get(piece) or (_words_between(piece) if "…" in piece else re.escape(fold(piece)))
        for piece in _PIECES.split(text)
    )


def _words_between(gap: str) -> str:
    """The pattern for a `…`. With spaces around it, it matches whole words, or nothing as in `supersededBy`."""
    return rf"(?:[_-]|(?!{LETTER}){_FEW_WORDS}(?<!{LETTER})|)" if " " in gap else _FEW_WORDS


def _compiled(source: str) -> re.Pattern[str]:
    """A pattern that matches whole words only."""
    source = _EDGE + source + _EDGE
    latin = source.replace(LETTER, _LATIN_LETTER)
    return re.compile(source if _OTHER_LETTER.search(latin) else latin)


def _stems(phrase: str) -> list[str]:
    """Plain substrings to look for first: every match of the phrase contains at least one."""
    parts = _CHOICE.split(fold(phrase.replace("…", " ")))
    choices = [[part] if place % 2 == 0 else part[1:-1].split("|") for place, part in enumerate(parts)]
    words = [[max(_PIECES.sub(" ", text).split(), key=len, default="") for text in choice] for choice in choices]
    return max(words, key=lambda stems: min(len(stem.encode()) for stem in stems))


def _any_stem(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds a stem of any of the phrases. With one branch for each first letter, most letters are passed at once."""
    stems = sorted({stem for phrase in phrases for stem in _stems(phrase)})
    branches = (
        re.escape(first) + "(?:" + "|".join(re.escape(stem[1:]) for stem in group) + ")"
        for first, group in groupby(stems, key=lambda stem: stem[:1])
    )
    return re.compile("|".join(branches) or _NEVER)


class Spelling(NamedTuple):
    """What the writing commands write in one language."""

    status: str
    date: str
    proposed: str
    accepted: str
    rejected: str
    deprecated: str
    #: Templates, with `{link}`.
    superseded_by: str
    supersedes: str
    #: For a field or a table row.
    supersedes_label: str
    #: A template, with `{status}`.
    formerly: str
    sections: Sequence[str]


class StatusWord(NamedTuple):
    #: How much of the folded text it takes.
    length: int
    state: str
    #: For an `other` word, the state that it goes with.
    like: str = ""
    language: str = ""
    is_on_hold: bool = False


class Lexicon:
    """The phrases of all languages, as patterns over folded text. Each is compiled when first asked for."""

    def __init__(self, languages: Sequence[Mapping[str, Any]], own_statuses: Mapping[str, Sequence[str]]) -> None:
        self._languages = languages
        self._own_statuses = [(fold(word), state) for state in STATES for word in own_statuses.get(state, ())]
        #: Given a table of the language files and some of its keys, the pattern for any of their phrases.
        self.pattern = cache(self._phrase_pattern)
        self.words = partial(self.pattern, "words")
        self._stems = cache(self._stem_pattern)
        #: The same few labels come in every record.
        self.field_name = lru_cache(maxsize=1 << 12)(self._field_name)

    def _phrases(self, table: str, *keys: str) -> list[str]:
        return [phrase for it in self._languages for key in keys for phrase in it.get(table, {}).get(key, ())]

    def _phrase_pattern(self, table: str, *keys: str) -> re.Pattern[str]:
        return _compiled(_alternatives(self._phrases(table, *keys)))

    def _stem_pattern(self, table: str, *keys: str) -> re.Pattern[str]:
        return _any_stem(self._phrases(table, *keys))

    def may_have(self, folded: str, table: str, *keys: str) -> bool:
        """False if the text surely has none of these phrases. It is far quicker than their pattern."""
        return self._stems(table, *keys).search(folded) is not None

    def has(self, folded: str, table: str, *keys: str) -> bool:
        if (stem := self._stems(table, *keys).search(folded)) is None:
            return False
        # Most stems open their phrase, which spares the search.
        phrases = self.pattern(table, *keys)
        return bool(phrases.match(folded, stem.start()) or phrases.search(folded))

    @cached_property
    def months(self) -> Months:
        return month_names(language.get("months", ()) for language in self._languages)

    def _verbs(self, *, holding_records: bool) -> re.Pattern[str]:
        joiners = _alternatives(self._phrases("words", "and")) if holding_records else ""
        groups = (
            _alternatives((it for it in self._phrases("relations", key) if ("{}" in it) == holding_records), joiners)
            for key in VERBS
        )
        return _compiled("(?:" + "|".join(f"({group})" for group in groups) + ")")

    @cached_property
    def leading_verbs(self) -> re.Pattern[str]:
        """The verbs that stand before their records, with one group for each key of VERBS."""
        return self._verbs(holding_records=False)

    def enclosing_verbs(self, folded: str) -> Iterable[re.Match[str]]:
        """The verbs that follow their records or stand around them. A match takes in the records."""
        return self._enclosing_verbs.finditer(folded) if self._enclosing_stems.search(folded) else ()

    @cached_property
    def _enclosing_verbs(self) -> re.Pattern[str]:
        return self._verbs(holding_records=True)

    @cached_property
    def _enclosing_stems(self) -> re.Pattern[str]:
        return _any_stem(phrase for phrase in self._phrases("relations", *VERBS) if "{}" in phrase)

    def _field_name(self, label: str) -> str | None:
        """`status`, `date`, or a key of VERBS with `_` for `-`, for a label in any language."""
        label = without_remarks(fold(label)).strip(" :")
        for name in ("status", "date"):
            if self.pattern("labels", name).fullmatch(label):
                return name
        verb = self.leading_verbs.fullmatch(label)
        return verb_key(verb).replace("-", "_") if verb else None

    def is_template_text(self, folded: str, label: str) -> bool:
        """Whether a field's value is a template's prompt, or only repeats the field's label: `[Status]`."""
        inner = folded.strip("{}[]<> ")
        return bool(self.pattern("template", "text").match(inner) or self.pattern("labels", label).fullmatch(inner))

    def is_body_heading(self, key: str) -> bool:
        """False for a heading under which fields or links stand."""
        return not (self.field_name(key) or self.pattern("headings", "metadata", "links").match(fold(key)))

    def is_decision_heading(self, key: str) -> bool:
        return self.pattern("headings", "decision").fullmatch(bare_heading(key)) is not None

    def has_restriction(self, folded: str) -> bool:
        """Whether it has "except", or has "only" at an end of a phrase or before a word such as "to" or "for"."""
        for found in self.words("only").finditer(folded):
            before, after = folded[: found.start()], folded[found.end() :]
            is_inside = before.rstrip()[-1:].isalpha() and after.lstrip()[:1].isalpha()
            if "-" not in (before[-1:], after[:1]) and (not is_inside or self.words("filler").match(after.lstrip())):
                return True
        return self.has(folded, "words", "except")

    def status_word(self, folded: str) -> StatusWord | None:
        """The longest status word that opens the text. The config's own words come first."""
        for word, state in self._own_statuses:
            if folded.startswith(word):
                return StatusWord(len(word), state)
        matches = [(found, key) for words, key in self._status_patterns if (found := words.match(folded)) and found[0]]
        if not matches:
            return None
        found, key = max(matches, key=lambda match: len(match[0][0].rstrip()))
        state, code = key if key in STATES else "other", self._languages[(found.lastindex or 1) - 1]["code"]
        return StatusWord(len(found[0].rstrip()), state, key.partition("like-")[2], code, key == "on-hold")

    @cached_property
    def _status_patterns(self) -> list[tuple[re.Pattern[str], str]]:
        """For each key under `[statuses]`, a pattern with one group for each language."""
        tables = [language.get("statuses", {}) for language in self._languages]
        keys = dict.fromkeys(key for table in tables for key in table)
        groups = {key: "|".join(f"({_alternatives(table.get(key, ()))})" for table in tables) for key in keys}
        return [(_compiled(f"(?:{source})"), key) for key, source in groups.items()]

    def spelling(self, code: str) -> Spelling:
        """English stands in for what a language does not spell."""
        spelt: dict[str, Any] = {}
        for wanted in ("en", code):
            for language in self._languages:
                spelt |= language.get("spelling", {}) if language["code"] == wanted else {}
        return Spelling(**{key.replace("-", "_"): value for key, value in spelt.items()})


def bare_heading(key: str) -> str:
    """A heading folded, less a number or a remark at its end: `Decision 2: queues` gives `decision`."""
    return _HEADING_TAIL.sub("", fold(key)).strip()


def verb_key(found: re.Match[str]) -> str:
    return list(VERBS)[(found.lastindex or 1) - 1]


def lexicon_for(settings: ReaderSettings) -> Lexicon:
    own = tuple((state, tuple(settings.vocabulary.get(state, ()))) for state in STATES)
    return _lexicon(settings.adr_languages, own)


@lru_cache(maxsize=4)
def _lexicon(added: tuple[str, ...], own_statuses: tuple[tuple[str, tuple[str, ...]], ...]) -> Lexicon:
    files = sorted(LANGUAGE_FOLDER.glob("*.toml"), key=lambda file: (file.stem not in _FIRST, file.stem))
    shipped = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    return Lexicon([*shipped, *map(json.loads, added)], dict(own_statuses))

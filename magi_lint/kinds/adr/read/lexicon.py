"""The words of an ADR, from every language file: those in the package, and the team's own."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from magi_lint.base.dates import Months, month_names
from magi_lint.base.folding import fold
from magi_lint.config.settings import ReaderSettings
from magi_lint.kinds.adr.model import STATES, RelationKind
from magi_lint.kinds.adr.read.phrases import alternatives, compiled, whole_words
from magi_lint.markup.text import without_remarks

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


class Spelling(NamedTuple):
    """What the writing commands write in one language."""

    status: str
    date: str
    proposed: str
    accepted: str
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


class Lexicon:
    """Every pattern is over folded text."""

    def __init__(self, languages: Sequence[Mapping[str, Any]], own_statuses: Mapping[str, Sequence[str]]) -> None:
        self._languages = languages
        self._own_statuses = [(fold(word), state) for state in STATES for word in own_statuses.get(state, ())]
        self._patterns: dict[tuple[str, ...], re.Pattern[str]] = {}

    def _phrases(self, table: str, *keys: str) -> list[str]:
        return [phrase for it in self._languages for key in keys for phrase in it.get(table, {}).get(key, ())]

    def pattern(self, table: str, *keys: str) -> re.Pattern[str]:
        if (table, *keys) not in self._patterns:
            self._patterns[table, *keys] = compiled(self._phrases(table, *keys))
        return self._patterns[table, *keys]

    def words(self, *keys: str) -> re.Pattern[str]:
        return self.pattern("words", *keys)

    @cached_property
    def months(self) -> Months:
        return month_names(language.get("months", ()) for language in self._languages)

    def _verbs(self, *, holding_records: bool) -> re.Pattern[str]:
        joiners = alternatives(self._phrases("words", "and")) if holding_records else ""
        groups = (
            alternatives((it for it in self._phrases("relations", key) if ("{}" in it) == holding_records), joiners)
            for key in VERBS
        )
        return re.compile(whole_words("(?:" + "|".join(f"({group})" for group in groups) + ")"))

    @cached_property
    def leading_verbs(self) -> re.Pattern[str]:
        """Those that the records follow. The groups are those of VERBS."""
        return self._verbs(holding_records=False)

    @cached_property
    def enclosing_verbs(self) -> re.Pattern[str]:
        """Those that follow the records, or stand around them. A match takes in the records."""
        return self._verbs(holding_records=True)

    def speaks_of_replacing(self, folded: str) -> bool:
        verbs = self.pattern("relations", "supersedes", "superseded-by")
        return bool(self.words("replacing").search(folded) or verbs.search(folded))

    def field_name(self, label: str) -> str | None:
        """`status`, `date`, or a key of VERBS with `_` for `-`, for a label in any language."""
        label = without_remarks(fold(label)).strip(" :")
        for name in ("status", "date"):
            if self.pattern("labels", name).fullmatch(label):
                return name
        verb = self.leading_verbs.fullmatch(label)
        return verb_key(verb).replace("-", "_") if verb else None

    def is_body_heading(self, key: str) -> bool:
        """False for a heading under which fields or links stand."""
        return not (self.field_name(key) or self.pattern("headings", "metadata", "links").match(fold(key)))

    def is_decision_heading(self, key: str) -> bool:
        return bool(self.pattern("headings", "decision").fullmatch(fold(key).partition(":")[0].strip()))

    def status_word(self, folded: str) -> StatusWord | None:
        """The longest that opens the text. The config's own words come first."""
        for word, state in self._own_statuses:
            if folded.startswith(word):
                return StatusWord(len(word), state)
        return max(self._status_words(folded), key=lambda word: word.length, default=None)

    def _status_words(self, folded: str) -> Iterator[StatusWord]:
        for pattern, key, codes in self._status_patterns:
            if (found := pattern.match(folded)) and found.end():
                like = key.partition("like-")[2]
                length = len(found[0].rstrip())
                yield StatusWord(length, "other" if like else key, like, codes[(found.lastindex or 1) - 1])

    @cached_property
    def _status_patterns(self) -> list[tuple[re.Pattern[str], str, list[str]]]:
        codes = [language["code"] for language in self._languages]
        tables = [language.get("statuses", {}) for language in self._languages]
        return [
            (
                re.compile(whole_words("(?:" + "|".join(f"({alternatives(it.get(key, ()))})" for it in tables) + ")")),
                key,
                codes,
            )
            for key in dict.fromkeys(key for table in tables for key in table)
        ]

    def spelling(self, code: str) -> Spelling:
        """English stands in for what a language does not spell."""
        spelt: dict[str, Any] = {}
        for wanted in ("en", code):
            for language in self._languages:
                spelt |= language.get("spelling", {}) if language["code"] == wanted else {}
        return Spelling(**{key.replace("-", "_"): value for key, value in spelt.items()})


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

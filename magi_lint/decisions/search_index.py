"""The full-text index of the decisions, on SQLite's FTS5.

It is a file of its own beside the cache, brought up to date when it is searched, so that no commit pays for it.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from math import log
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import digest
from magi_lint.core.project import Project
from magi_lint.decisions.entries import DecisionEntry, all_decisions, record_text, translations
from magi_lint.kinds.adr.names import stem

_T = TypeVar("_T")

#: The indexed parts of a decision, with their weights in the ranking. `rejected` and `text` keep the file's lines.
PARTS = {"title": 6, "quotation": 1, "rejected": 1, "text": 1}
_TABLES = (
    f"CREATE VIRTUAL TABLE IF NOT EXISTS parts USING fts5({', '.join(PARTS)}, "
    "tokenize='porter unicode61 remove_diacritics 2')",
    "CREATE TABLE IF NOT EXISTS keys (id INTEGER PRIMARY KEY, key TEXT)",
)
_RANK = f"bm25(parts, {', '.join(map(str, PARTS.values()))})"
#: Raise it when the tables or `indexable` change.
_LAYOUT = 1
_SECONDS_TO_WAIT = 1
_FTS5_LEAST_WEIGHT = 1e-6

KANJI, KATAKANA = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f", "\u30a1-\u30fa\u30fc"
HIRAGANA, HANGUL = "\u3041-\u3096", "\uac00-\ud7a3"
UNSPACED = KANJI + KATAKANA + HIRAGANA + HANGUL
_UNSPACED_RUN = pattern(f"[{UNSPACED}]+")
_CAMEL_CASE = pattern(r"(?<![A-Za-z0-9])[A-Za-z][A-Z0-9]*+[a-z0-9]++[A-Z][A-Za-z0-9]*")
_WORD_PART = pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z][a-z0-9]*")
_LINK_TARGET = pattern(r"\]\([^()\s]{1,500}\)")
_CONTROL = pattern("[\0\1\2]")
_MARKED = pattern("\1([^\2]*)\2")


class Hit(NamedTuple):
    row: int
    entry: DecisionEntry
    #: The greater, the better.
    score: float


def character_pairs(run: str) -> list[str]:
    return [run[place : place + 2] for place in range(len(run) - 1)]


def word_parts(name: str) -> list[str]:
    """`parseHTTPHeader` gives `parse`, `HTTP` and `Header`."""
    return _WORD_PART.findall(name)


def indexable(text: str) -> str:
    """The text, line for line, in words that FTS5 can split.

    Scripts without spaces become pairs of characters, plus each run's last character, so that every character starts
    a word. A name in camel case is followed by its parts.
    """
    text = _LINK_TARGET.sub("]", _CONTROL.sub(" ", text))
    if not text.isascii():
        text = normalize("NFKC", text.encode(errors="replace").decode())
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(character_pairs(run[0]))} {run[0][-1]} ", text)
    return _CAMEL_CASE.sub(lambda name: " ".join([name[0], *word_parts(name[0])]), text)


def _parts(entry: DecisionEntry, lines: Sequence[str]) -> Iterator[str]:
    rejected = {line for first, last in entry.rejected_lines for line in range(first, last + 1)}
    first = entry.first_line
    own = list(enumerate(lines[first - 1 : entry.end], first))
    # The file's name often says in English what a title says in Japanese.
    names = [entry.title, *entry.tags, entry.id, "" if entry.end else stem(entry.path)]
    yield indexable(" ".join(dict.fromkeys(names)))
    yield indexable(entry.quotation)
    yield indexable("\n".join(text * (number in rejected) for number, text in own))
    yield indexable("\n".join(text * (number not in rejected) for number, text in own))


def _key(entry: DecisionEntry, content: str) -> str:
    """A digest of all that `_parts` uses. `content` is the id of the file's content."""
    place = (entry.path, entry.line, entry.end, entry.rejected_lines)
    return digest(repr((place, entry.id, entry.title, entry.tags, entry.quotation, content)))


class SearchIndex:
    """An open index. Its `expression` arguments are in FTS5's syntax."""

    def __init__(self, project: Project, database: sqlite3.Connection) -> None:
        self._database = database
        for statement in _TABLES:
            database.execute(statement)
        entries = (*project.derive(all_decisions), *project.derive(translations))
        wanted = {_key(entry, project.readings[entry.path].content): entry for entry in entries}
        stored: dict[str, int] = dict(database.execute("SELECT key, id FROM keys"))
        outdated = [(id,) for key, id in stored.items() if key not in wanted]
        database.executemany("DELETE FROM parts WHERE rowid = ?", outdated)
        database.executemany("DELETE FROM keys WHERE id = ?", outdated)
        self._entries = {id: wanted[key] for key, id in stored.items() if key in wanted}
        self._add(project, {key: entry for key, entry in wanted.items() if key not in stored})

    def _add(self, project: Project, entries: Mapping[str, DecisionEntry]) -> None:
        texts = record_text(project, (entry.path for entry in entries.values()))
        insert = f"INSERT INTO parts (rowid, {', '.join(PARTS)}) VALUES (?{', ?' * len(PARTS)})"
        for key, entry in entries.items():
            id = self._database.execute("INSERT INTO keys (key) VALUES (?)", [key]).lastrowid or 0
            self._database.execute(insert, [id, *_parts(entry, split_lines(texts[entry.path]))])
            self._entries[id] = entry

    def hits(self, expression: str) -> list[Hit]:
        """Every decision that matches, in no order."""
        rows = self._database.execute(f"SELECT rowid, {_RANK} FROM parts WHERE parts MATCH ?", [expression])
        return [Hit(id, self._entries[id], -rank) for id, rank in rows]

    def row_of(self, entry: DecisionEntry) -> int:
        return next(row for row, indexed in self._entries.items() if indexed is entry)

    def rarity(self, matches: int) -> float:
        """The inverse document frequency of a term that so many decisions match. It is always above zero."""
        return log(1 + self._odds(matches))

    def term_hits(self, term: str) -> list[Hit]:
        """As `hits`, scored by `rarity`. FTS5 gives no weight at all to a term that half of the decisions have."""
        hits = self.hits(term)
        scale = self.rarity(len(hits)) / max(log(self._odds(len(hits))), _FTS5_LEAST_WEIGHT)
        return [hit._replace(score=hit.score * scale) for hit in hits]

    def _odds(self, matches: int) -> float:
        return (len(self._entries) - matches + 0.5) / (matches + 0.5)

    def matched_lines(self, row: int, expression: str) -> Iterator[tuple[str, int, str]]:
        """Each line with a match: its part, its place in that part from 0, and the first word that matched."""
        columns = ", ".join(f"highlight(parts, {place}, char(1), char(2))" for place in range(len(PARTS)))
        asked = f"SELECT {columns} FROM parts WHERE parts MATCH ? AND rowid = ?"
        texts: Iterable[str] = self._database.execute(asked, [expression, row]).fetchone() or ()
        for part, text in zip(PARTS, texts, strict=False):
            for place, line in enumerate(text.split("\n") if "\1" in text else ()):
                if found := _MARKED.search(line):
                    yield part, place, found[1].split()[0]


def with_index(project: Project, work: Callable[[SearchIndex], _T]) -> _T:
    """Run `work` on the stored index, or on one in memory if that is locked, damaged or not allowed."""
    if project.cache_path:
        path = f"{project.cache_path}.search{_LAYOUT}"
        try:
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            return _run(project, path, work)
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    os.remove(path)
    try:
        return _run(project, ":memory:", work)
    except sqlite3.OperationalError as error:
        raise UsageError(say("searching needs a Python whose SQLite has FTS5: {cause}", cause=error)) from None


def _run(project: Project, path: str, work: Callable[[SearchIndex], _T]) -> _T:
    with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        # One transaction, so that a run on another branch cannot change the index between the update and the query.
        database.execute("BEGIN")
        return work(SearchIndex(project, database))

"""Searching the decisions: for a user's words, for the title of a new record, and for the words of a file."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import sqrt
from typing import Literal, NamedTuple, get_args
from unicodedata import normalize

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.decisions.entries import DecisionEntry, all_decisions, decisions_by_path, record_lines
from magi_lint.decisions.search_index import (
    HANGUL,
    HIRAGANA,
    KANJI,
    KATAKANA,
    UNSPACED,
    SearchIndex,
    character_pairs,
    with_index,
    word_parts,
)
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.markup.text import abridged, without_emphasis, without_links

Match = Literal["title", "decision", "rejected", "text"]
_BEST_MATCH_FIRST: tuple[Match, ...] = get_args(Match)

_MOST_TERMS = 64
_SHORTEST_PREFIX = len('"abc"')
_TITLE_BONUS = 0.5
_OPTION_NAME_LENGTH = 50
_SNIPPET_LENGTH, _SNIPPET_LEAD = 200, 60
#: A decision is near or related only if it scores this share of the best one.
_SHARE_OF_BEST = 0.4
_MOST_NEAREST, _MOST_RELATED = 5, 3
_FREQUENT_WORDS, _CHARACTERS_COUNTED = 25, 200_000
_NAME_WEIGHT = 3
#: A record that retired a dozen others must not fill the page with them.
_MOST_SUPERSEDED = 3

_WORD = unicode_pattern(rf"([{KANJI}{HANGUL}]+)|([{KATAKANA}]+)|([{HIRAGANA}]+)|([^\W_{UNSPACED}]+)")
_HEADER = pattern(r"\s*(?:/\*(?s:.*?)\*/|(?:(?:#|//|--).*\n)+)")
_CLAUSE_END = pattern(r"[,;、。]|\. ")
_LINE_MARKERS = pattern(r"^(?:\s*(?:[-*+>|]|#+|=+|\d+[.)])\s)*")
_COMMON_WORDS = frozenset(
    """a about adopt adr all an and any are as at be but by can decide decided decision did do does for from has have
    how if in into is it its magi may must no not of on or our should so that the their then there these this to use
    each every one only over per than via used using was we what when where which why will with without you""".split()  # noqa: SIM905
)
#: Keywords of the common languages, and the names that layouts give to folders.
_CODE_WORDS = frozenset(
    """app apps args async await bool boolean break case catch class com const def default dict elif else export
    extends false final func function impl import index init int interface internal java kwargs len let lib list main
    mod mut new nil none null org package packages pkg private pub public raise require return self src static str
    string struct throw true try type undefined val var void while""".split()  # noqa: SIM905
)


class SearchResult(NamedTuple):
    """A result of `magi-lint search`. The field names are the keys of its JSON."""

    path: str
    #: Where the words matched best.
    line: int
    kind: str
    id: str
    title: str
    status: str | None
    status_word: str
    match: Match
    snippet: str
    quotation: str
    retired: bool
    successors: tuple[str, ...]


class SearchAnswer(NamedTuple):
    #: The best first.
    results: list[SearchResult]
    #: How many decisions match, those past the limit too.
    total: int
    #: What could not be read, and so may hide a decision.
    not_checked: tuple[NotChecked, ...] = ()
    language: str = "en"


def search_terms(query: str) -> list[str]:
    """The query as FTS5 phrases. Only letters and digits get through, so no query is a syntax error.

    Particles and the commonest English words count only when the query has nothing else.
    """
    keywords: list[str] = []
    common: list[str] = []
    for kanji, katakana, hiragana, word in _WORD.findall(normalize("NFKC", query)):
        if word:
            (common if word.lower() in _COMMON_WORDS else keywords).append(f'"{word.lower()}"')
        elif len(run := kanji or katakana or hiragana) == 1:
            (common if hiragana else keywords).append(f'"{run}"*')
        elif kanji:
            # A compound is found by its parts too, since nothing marks where they end.
            keywords += [f'"{pair}"' for pair in character_pairs(kanji)]
        else:
            (common if hiragana else keywords).append(f'"{" ".join(character_pairs(run))}"')
    return list(dict.fromkeys(keywords or common))[:_MOST_TERMS]


class _Ranked(NamedTuple):
    row: int
    entry: DecisionEntry
    #: The entry's `address`, or its original's: a record and its translations are one decision.
    address: str
    score: float = 0
    #: The terms that it holds, and those of them that its title holds.
    terms: tuple[str, ...] = ()
    in_title: tuple[str, ...] = ()


def _ranked(project: Project, index: SearchIndex, terms: Sequence[str], kinds: Collection[str] | None) -> list[_Ranked]:
    """The matching decisions, the best first. Matching more terms counts for more than repeating a few."""
    found: dict[int, _Ranked] = {}
    original = project.derive(AdrCollection).original
    for term in terms:
        # `auth` finds `authentication`, but only where no record has the word itself.
        if not (hits := index.term_hits(term)) and term.strip('"').isalpha() and len(term) >= _SHORTEST_PREFIX:
            hits = index.term_hits(term := f"{term}*")
        titled = {hit.row for hit in index.hits(f"title: {term}")}
        # A word that every text has may still be rare in titles.
        bonus = _TITLE_BONUS * index.rarity(len(titled))
        for row, entry, score in hits:
            known = found.get(row) or _Ranked(row, entry, original(entry.address))
            found[row] = known._replace(
                score=known.score + score + bonus * (row in titled),
                terms=(*known.terms, term),
                in_title=known.in_title + (term,) * (row in titled),
            )
    scored = (it._replace(score=it.score * sqrt(len(it.terms))) for it in found.values())
    best: dict[str, _Ranked] = {}
    for it in sorted(scored, key=lambda it: (-it.score, it.entry.path, it.entry.line)):
        if not kinds or it.entry.kind in kinds:
            best.setdefault(it.address, it)
    return list(best.values())


def _predecessors(project: Project) -> dict[str, list[DecisionEntry]]:
    """For each successor's `address`, the decisions that it superseded itself."""
    adrs, found = project.derive(AdrCollection), defaultdict(list)
    for entry in project.derive(all_decisions):
        for successor in entry.successors if entry.end else adrs.successors(entry.path):
            found[successor].append(entry)
    return dict(found)


def _with_superseded(
    project: Project, index: SearchIndex, ranked: list[_Ranked], terms: Sequence[str]
) -> list[_Ranked]:
    """Adds the predecessors of each decision whose title the terms mostly match, ranked below that decision."""
    found = {it.address: it for it in ranked}
    for successor in ranked:
        if not (earlier := project.derive(_predecessors).get(successor.address)):
            continue
        title = search_terms(successor.entry.title)
        share = len(successor.in_title) / max(len(title), len(terms))
        if 2 * share > 1:
            own = (found.get(it.address) or _Ranked(index.row_of(it), it, it.address) for it in earlier)
            for it in sorted(own, key=lambda it: -it.score)[:_MOST_SUPERSEDED]:
                found[it.address] = it._replace(score=max(it.score, successor.score * share**2))
    return sorted(found.values(), key=lambda it: (-it.score, len(it.entry.successors)))


def search_decisions(
    project: Project, query: str, kinds: Collection[str] | None, most: int, *, by_own_words: bool = False
) -> tuple[list[SearchResult], int]:
    """The best results, and the number that match. `by_own_words` finds no record through its successor."""
    terms = search_terms(query)

    def work(index: SearchIndex) -> tuple[list[SearchResult], int]:
        ranked = _ranked(project, index, terms, kinds)
        ranked = ranked if by_own_words else _with_superseded(project, index, ranked, terms)
        return [_result(project, index, it) for it in ranked[:most]], len(ranked)

    return with_index(project, work)


def nearest_decisions(project: Project, title: str) -> list[SearchResult]:
    """The earlier decisions that a new record of this title should read: they share a title word, or half its words."""
    terms = search_terms(title)

    def work(index: SearchIndex) -> list[SearchResult]:
        ranked = _ranked(project, index, terms, kinds=None)
        near = [it for it in ranked if it.in_title or 2 * len(it.terms) >= len(terms)]
        # A title on the same subject comes before a text that only mentions more of the words.
        titled = [it for it in near if 2 * len(it.in_title) > len(terms)]
        close = (it for it in near if it.score >= _SHARE_OF_BEST * near[0].score)
        return [_result(project, index, it) for it in list(dict.fromkeys((*titled, *close)))[:_MOST_NEAREST]]

    return with_index(project, work) if terms else []


def _result(project: Project, index: SearchIndex, ranked: _Ranked) -> SearchResult:
    """The result, placed at the line with the most terms. Among equals the title wins, then a rejected option."""
    entry = ranked.entry
    words: dict[tuple[str, int], list[str]] = {}
    for term in ranked.terms:
        for part, place, word in index.matched_lines(ranked.row, term):
            words.setdefault((part, place), []).append(word)
    lines = record_lines(project, entry.path)

    def order(place: tuple[str, int]) -> tuple[object, ...]:
        match, line = _located(entry, *place)
        is_option_name = match == "rejected" and _names_option(entry, line, lines[line - 1], words[place][0])
        rank = 0.5 if is_option_name else _BEST_MATCH_FIRST.index(match)
        return -len(words[place]), rank, place[0] != "quotation", line

    best = min(words, key=order, default=("title", 0))
    match, line = _located(entry, *best)
    text = entry.quotation or entry.title if best[0] in ("title", "quotation") else _passage(lines, line)
    snippet = _snippet(text, "" if match == "title" else words[best][0])
    return SearchResult(**entry._replace(line=line).values_for(SearchResult._fields), match=match, snippet=snippet)


def _located(entry: DecisionEntry, part: str, place: int) -> tuple[Match, int]:
    """The kind of match and the file's line, for a line of one of the indexed parts."""
    first, last = entry.decision_lines or (0, 0)
    if part in ("title", "quotation"):
        return ("title", entry.line) if part == "title" else ("decision", first or entry.line)
    line = entry.first_line + place
    return "rejected" if part == "rejected" else "decision" if first <= line <= last else "text", line


def _names_option(entry: DecisionEntry, number: int, line: str, word: str) -> bool:
    """Whether the word is in a rejected option's name, and not in the clause that states the choice."""
    is_first_line = any(number == first for first, _ in entry.rejected_lines)
    choice = _CLAUSE_END.split(entry.quotation, maxsplit=1)[0]
    return is_first_line and fold(word) in fold(line[:_OPTION_NAME_LENGTH]) and fold(word) not in fold(choice)


def _passage(lines: Sequence[str], number: int) -> str:
    """A line without its markup, joined to the lines that it is wrapped with."""

    def is_wrapped(place: int) -> bool:
        above, line = lines[place - 1].strip(), lines[place].strip()
        return bool(above and line[:1].isalnum() and above[0] not in "#=|" and _LINE_MARKERS.sub("", line) == line)

    start = number - 1 - (number > 1 and is_wrapped(number - 1))
    end = number + (number < len(lines) and is_wrapped(number))
    text = " ".join(_LINE_MARKERS.sub("", " ".join(lines[start:end])).split())
    return "..." * (start > 0 and is_wrapped(start)) + text + "..." * (end < len(lines) and is_wrapped(end))


def _snippet(text: str, word: str) -> str:
    """The part of a text around a word."""
    text = without_emphasis(without_links(text))
    start = max(text.lower().find(word.lower()) - _SNIPPET_LEAD, 0) if len(text) > _SNIPPET_LENGTH else 0
    if start and (space := text.find(" ", start, start + _SNIPPET_LEAD // 2)) > 0:
        start = space + 1
    return "..." * (start > 0) + abridged(text[start:], _SNIPPET_LENGTH)


def related_decisions(
    project: Project, texts: Mapping[str, str], known: Mapping[str, Collection[tuple[str, str]]]
) -> dict[str, list[DecisionEntry]]:
    """For each file's text, the decisions not retired that share its words, less the (path, id) pairs in `known`."""

    def work(index: SearchIndex) -> dict[str, list[DecisionEntry]]:
        related, originals = {}, project.derive(decisions_by_path)
        for path, text in texts.items():
            scores: defaultdict[DecisionEntry, float] = defaultdict(float)
            if terms := " OR ".join(_file_terms(path, text)):
                # BM25 levels off, so without a second look a long record outweighs one with the word in its title.
                for hit in (*index.hits(terms), *index.hits(f"title: ({terms})")):
                    if hit.entry.path != path and not hit.entry.retired and hit.entry.path in originals:
                        scores[hit.entry] += hit.score
            best = sorted(scores.items(), key=lambda it: (-it[1], it[0].path, it[0].line))
            close = (entry for entry, score in best if score >= _SHARE_OF_BEST * best[0][1])
            related[path] = [entry for entry in close if (entry.path, entry.id) not in known[path]][:_MOST_RELATED]
        return related

    return with_index(project, work)


def _file_terms(path: str, text: str) -> Iterator[str]:
    """The words of a file's path and its most frequent words. FTS5 counts a term as often as it is given."""
    folder, _, name = path.rpartition("/")
    yield from dict.fromkeys(_words(folder))
    named = list(dict.fromkeys(_words(name.rpartition(".")[0] or name)))
    # The stemmer does not join a file's name, `logger`, to a decision's subject, `logging`.
    named += [term.removesuffix('er"') + 'ing"' for term in named if term.endswith('er"')]
    yield from named * _NAME_WEIGHT
    frequent = Counter(_words(_without_licence(text[:_CHARACTERS_COUNTED]))).most_common(_FREQUENT_WORDS)
    for term, times in frequent:
        yield from [term] * (1 + (2 * times > frequent[0][1]))


def _without_licence(text: str) -> str:
    """The text without its licence header, whose words say nothing about the file."""
    header = _HEADER.match(text)
    return text[header.end() :] if header and "licen" in header[0].lower() else text


def _words(text: str) -> Iterator[str]:
    for kanji, katakana, _, word in _WORD.findall(normalize("NFKC", text)):
        yield from (f'"{pair}"' for pair in character_pairs(kanji))
        if len(katakana) > 1:
            yield f'"{" ".join(character_pairs(katakana))}"'
        for part in map(str.lower, word_parts(word) if word.isascii() else [word]):
            if len(part) > 2 and part not in _COMMON_WORDS and part not in _CODE_WORDS:
                yield f'"{part}"'

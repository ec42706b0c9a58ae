"""A record's relations to others. A supersession counts only where it is declared, not in the body."""

from collections import Counter
from collections.abc import Iterable, Iterator

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.base.yaml_nodes import Node
from magi_lint.kinds.adr.model import Reference, Relation, Status, StatusHistory
from magi_lint.kinds.adr.names import record_name
from magi_lint.kinds.adr.read.head import Field, Head, Passage, opens_with_label
from magi_lint.kinds.adr.read.lexicon import VERBS, Lexicon, verb_key
from magi_lint.kinds.adr.read.references import Mention, Mentions, bare_numbers, mismatched_links
from magi_lint.kinds.adr.read.sentences import Claim, Extent, Sentences, marked
from magi_lint.kinds.adr.read.title import Title
from magi_lint.markup.blocks import Block
from magi_lint.markup.text import LONGEST, plain, undecorated

#: In a record with no headings, the head does not go on for ever.
_MOST_BLOCKS_IN_THE_HEAD = 30
#: Past these limits, mentions count only as citations. The head and the body each have their own count.
_MOST_CHARACTERS, _MOST_RECORDS = 50_000, 500
_NEAR_THE_START = 120
#: The keys of an item in a list of relations.
_KIND_KEYS, _TARGET_KEYS = ("kind", "type", "rel", "relation"), ("target", "id", "adr", "ref", "to")
_VERBS_THAT_CHANGE = tuple(key for key in VERBS if key != "cites")
_VERB_FIELDS = tuple(key.replace("-", "_") for key in VERBS)
#: An explanation is longer than "since last year".
_FEWEST_LETTERS = 14
_ADDRESS = pattern(r"\]\(|https?:|#\d|!\d|\b(?:pr|mr|rfc)[ -]?\d|\b[a-z]{2,10}-\d{2,}")
_LETTER = unicode_pattern(r"[^\W\d_]")
_SLOT = pattern(r"\[?(?:adr[- ]?)?(?:n{3,4}|x{3,4})\b|\?")


class Relations:
    """The claims and references in all the passages of one record. The public names are those of Adr's fields."""

    def __init__(self, path: str, head: Head, status: Status | None, title: Title) -> None:
        self._path, self._title = path, title
        self._lexicon, self._mentions = head.lexicon, Mentions(path, head.document)
        self._statuses = _status_parts(head)
        self._template_line = status.line if status and status.value is None else None
        self._characters: Counter[bool] = Counter()
        self._records: Counter[bool] = Counter()
        #: By whether they stand where a supersession may be declared.
        self._claims: dict[bool, list[Claim]] = {True: [], False: []}
        self._references: list[Reference] = []
        self._mentioned: list[Reference] = []
        self.has_unread_relations = False
        self.mismatched_links: list[Reference] = []
        for label, passage in _field_values(head):
            self._read(passage, label, declares=True)
        declaring = _declaring_lines(head, self._statuses)
        for block in head.document.blocks:
            for passage in _passages(block):
                self._read(passage, "", declares=block.line in declaring)
        self._claimed = {_occurrence(claim.reference) for found in self._claims.values() for claim in found}
        if status and status.history and status.is_in_force:
            self._claims[True] = [it for it in self._claims[True] if not self._is_undone(it, status.history)]
        self.relations = self._final_relations(is_superseded=status is not None and status.value == "superseded")
        self.mentioned = _unique(it for it in self._mentioned if not self._is_own(it))
        bare = (it for it in self._references if it.written.isdigit() and not self._is_own(it))
        self.bare_numbers = tuple(dict.fromkeys(bare))

    def _is_undone(self, claim: Claim, history: StatusHistory) -> bool:
        """Whether an earlier entry of the history has the record superseded, though the newest has it in force."""
        line = claim.reference.line
        is_listed = any(it.line <= line <= it.line + it.text.count("\n") for it in self._statuses)
        is_earlier = line > history.last_line if history.newest_first else line < history.first_line
        retires_it = claim.kind == "supersedes" and claim.passive and claim.extent is Extent.WHOLE
        return is_listed and is_earlier and retires_it

    def _final_relations(self, *, is_superseded: bool) -> tuple[Relation, ...]:
        declared = _relations(self._claims[True], is_superseded=is_superseded)
        if is_superseded and not any(it.passive and it.is_replacing for it in declared):
            declared += self._implied_successor()
        # What the body tells of a record never overrules what is declared of it.
        taken = {it.reference.number or it.reference.path for it in declared}
        in_body = [it._replace(reference=it.reference._replace(implied=True)) for it in _relations(self._claims[False])]
        relations = [*declared, *(it for it in in_body if (it.reference.number or it.reference.path) not in taken)]
        related = {_target(relation.reference) for relation in relations}
        cited = _unique(it for it in self._references if _occurrence(it) not in self._claimed)
        relations += (Relation("cites", other) for other in cited if _target(other) not in related)
        # A record's own id, as in its title, must not be taken for another's that shares the number.
        return tuple(it for it in relations if it.kind == "supersedes" or not self._is_own(it.reference))

    def _is_own(self, reference: Reference) -> bool:
        if reference.path is not None:
            return reference.path == self._path
        name, title = record_name(self._path), self._title
        is_of_series = reference.series in ("", name.series, title.series) and reference.letter in ("", title.letter)
        return name.number is not None and reference.number == name.number and is_of_series

    def _read(self, passage: Passage, label: str, *, declares: bool) -> None:
        mentions = self._mentions.within(passage) or (self._mentions.as_slug(passage) if label else [])
        if passage.line == self._template_line or not (mentions or declares):
            return
        self._references += (mention.reference for mention in mentions)
        self.mismatched_links += mismatched_links(mentions)
        folded = fold(f"{label} {passage.text}")
        is_about_replacing = self._lexicon.has(folded, "words", "replacing")
        if is_about_replacing:
            self._mentioned += (mention.reference for mention in mentions if not mention.quoted)
        if not (label or passage.is_cut or self._lexicon.may_have(folded, "relations", *_VERBS_THAT_CHANGE)):
            return
        self._characters[declares] += min(len(passage.text), LONGEST)
        is_read = self._characters[declares] <= _MOST_CHARACTERS and self._records[declares] < _MOST_RECORDS
        if declares and (not is_read or _names_a_record_past_the_limit(passage, mentions)):
            # What was cut from the passage itself cannot be searched for a verb.
            has_verb = is_about_replacing or self._lexicon.has(folded, "relations", "supersedes", "superseded-by")
            self.has_unread_relations |= has_verb or passage.is_cut
        if is_read:
            text = marked(passage, mentions, self._lexicon, label, bare=declares)
            self._records[declares] += len(text.marks)
            for claim in Sentences(text, self._lexicon).claims() if text.marks else ():
                # In the body, a sentence on superseding is as likely to be history or an option.
                if declares or claim.kind != "supersedes" or claim.extent != Extent.WHOLE:
                    self._claims[declares].append(claim)
            self._references += text.marks.values()
            self._mentioned += text.marks.values() if is_about_replacing else ()

    def _implied_successor(self) -> list[Relation]:
        """In "Superseded, see ADR-2" the first record named is the successor, whatever the words between."""
        near = (it for part in self._statuses for it in self._mentions.within(part) if it.start < _NEAR_THE_START)
        named = (it.reference for it in near if not (it.quoted or it.reference.remote))
        free = [it for it in named if _occurrence(it) not in self._claimed]
        return [Relation("supersedes", reference, passive=True) for reference in free[:1]]


def _names_a_record_past_the_limit(passage: Passage, mentions: list[Mention]) -> bool:
    is_long = len(passage.text) > LONGEST
    return passage.is_cut or (is_long and any(it.end > LONGEST for it in (*mentions, *bare_numbers(passage))))


def _field_values(head: Head) -> Iterator[tuple[str, Passage]]:
    """The values that must be read apart from the text around them, each with the verb that its label is."""
    for field in head.fields:
        if field.name in _VERB_FIELDS and (field.name != "cites" or field.form == "front matter"):
            yield from ((field.label.text, part) for part in field.parts)
        elif field.name == "status" and field.expected:
            yield from (("", part) for part in field.parts)
        yield from _typed_targets(field)


def _typed_targets(field: Field) -> Iterator[tuple[str, Passage]]:
    """A front-matter list of a `target` with its `kind`."""
    items = field.node.value if field.node and isinstance(field.node.value, list) else ()
    for keys in (item.value for item in items if isinstance(item.value, dict)):
        kind = next((keys[key].value for key in _KIND_KEYS if key in keys), None)
        target = next((keys[key] for key in _TARGET_KEYS if key in keys), Node(None, 0))
        if isinstance(kind, str) and field.name in ("links", "relations", "relationships", "cites"):
            for node in target.value if isinstance(target.value, list) else [target]:
                if isinstance(node.value, str):
                    yield kind.replace("-", " ").replace("_", " "), Passage(node.value, node.line, whole=node.span)


def _status_parts(head: Head) -> list[Passage]:
    return [part for field in head.named("status") if field.expected for part in field.parts]


def _below(head: Head, part: Passage) -> list[Block]:
    """The block that follows a passage, if one does within two lines."""
    return head.document.between(part.block.end + 1, part.block.end + 2)[:1] if part.block else []


def _declaring_lines(head: Head, statuses: list[Passage]) -> set[int]:
    """The first lines of the blocks in which a supersession may be declared."""
    links = head.lexicon.pattern("headings", "links")
    blocks = head.blocks[:_MOST_BLOCKS_IN_THE_HEAD]
    blocks += (block for it in head.document.sections if links.match(fold(it.key)) for block in it.all_blocks())
    blocks += (block for part in statuses if part.block for block in (part.block, *_below(head, part)))
    return {block.line for block in blocks if block.kind in ("text", "html")}


def _passages(block: Block) -> list[Passage]:
    """A table's rows; or a paragraph, which is divided at each labelled line if it is too long to be read whole."""
    if block.kind not in ("text", "html", "heading", "table"):
        return []
    if block.kind == "table":
        return [Passage.of(block, row, row + 1) for row in range(len(block.lines))]
    if sum(map(len, block.lines)) <= LONGEST:
        return [Passage.of(block)]
    starts = [place for place, line in enumerate(block.lines) if not place or opens_with_label(line)]
    return [Passage.of(block, start, stop) for start, stop in zip(starts, [*starts[1:], None], strict=True)]


def _relations(found: list[Claim], *, is_superseded: bool = False) -> list[Relation]:
    """One relation for each record and kind. A field is read with and without its label: the weaker claim wins."""
    cautious = {
        (_occurrence(it.reference), it.kind): it
        for it in sorted(found, key=lambda it: (it.extent, it.reference.remote))
    }
    relations: dict[object, Relation] = {}
    for kind, reference, passive, extent in sorted(cautious.values(), key=lambda it: it.reference.line):
        # A record that calls itself superseded is so in whole, whatever purpose it names.
        is_whole = extent is Extent.WHOLE or (extent is Extent.LIMITED and passive and is_superseded)
        if extent is not Extent.DENIED:
            kind = "partly supersedes" if kind == "supersedes" and not is_whole else kind
            relations.setdefault((kind, passive, _target(reference)), Relation(kind, reference, passive))
    return list(relations.values())


def _target(reference: Reference) -> object:
    return reference.path, reference.number, reference.series, reference.letter, reference.remote


def _occurrence(reference: Reference) -> object:
    return reference.line, reference.path, reference.number


def _unique(references: Iterable[Reference]) -> tuple[Reference, ...]:
    first: dict[object, Reference] = {}
    for reference in references:
        first.setdefault(_target(reference), reference)
    return tuple(first.values())


def names_successor(head: Head) -> bool:
    """Whether a superseded record says by what. False leads to an error, so any hint of a successor will do."""
    lexicon, parts = head.lexicon, _status_parts(head)
    below = (it for part in parts for it in _below(head, part) if it.quoted or _continues_status(it.lines[0], lexicon))
    said = [*(part.text for part in parts), *(" ".join(block.lines) for block in below)]
    if any(_explains_supersession(_folded(text), lexicon) for text in said):
        return True
    if any(_names_something(_folded(part.text), lexicon) for it in head.named("superseded_by") for part in it.parts):
        return True
    texts = [*said, *(" ".join(it.lines) for it in head.document.blocks if it.kind in ("text", "heading"))]
    return any(_says_superseded_by(_folded(text), lexicon) for text in texts)


def _folded(text: str) -> str:
    return fold(plain(text))


def _continues_status(line: str, lexicon: Lexicon) -> bool:
    """The paragraph after a status line is part of it only if it speaks of the replacing."""
    return not opens_with_label(line) and lexicon.words("replacing").search(_folded(line)) is not None


def _explains_supersession(status: str, lexicon: Lexicon) -> bool:
    """Whether a status gives an address, a ticket, or more words than it takes to say "superseded"."""
    status = undecorated(status)
    if _ADDRESS.search(status):
        return True
    word = lexicon.status_word(status)
    rest = lexicon.words("subject", "filler", "nobody", "replacing").sub("", status[word.length if word else 0 :])
    # A character of Japanese or Chinese says as much as several letters.
    weight = sum(len(letter.encode()) for letter in _LETTER.findall(rest))
    return weight >= _FEWEST_LETTERS


def _names_something(text: str, lexicon: Lexicon) -> bool:
    text = undecorated(text).lstrip("(")
    return bool(text) and not (lexicon.words("nobody").match(text) or _SLOT.match(text))


def _says_superseded_by(text: str, lexicon: Lexicon) -> bool:
    verbs = (verb for verb in lexicon.leading_verbs.finditer(text) if verb_key(verb) == "superseded-by")
    return any(_names_something(text[verb.end() :], lexicon) for verb in verbs)

"""A record's relations to others. Supersession counts only where it is declared; the body only tells of it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern
from magi_lint.base.yaml_nodes import Node
from magi_lint.core.reading import Source
from magi_lint.kinds.adr.model import CrossedLink, Reference, Relation, Status
from magi_lint.kinds.adr.read.head import Field, Head
from magi_lint.kinds.adr.read.lexicon import VERBS, lexicon_for
from magi_lint.kinds.adr.read.marking import marked
from magi_lint.kinds.adr.read.passages import Passage
from magi_lint.kinds.adr.read.references import Mention, Mentions, crossed_links
from magi_lint.kinds.adr.read.sentences import Claim, Extent, claims
from magi_lint.markup.blocks import Block

#: In a record with no headings, the head does not go on for ever.
_MOST_BLOCKS_IN_THE_HEAD = 30
#: The keys of an item in a list of relations.
_KIND_KEYS, _TARGET_KEYS = ("kind", "type", "rel", "relation"), ("target", "id", "adr", "ref", "to")
_VERB_FIELDS = tuple(key.replace("-", "_") for key in VERBS)
_MAY_NAME = pattern(r"\d|\]")


class Relations(NamedTuple):
    """See the fields of Adr."""

    relations: tuple[Relation, ...]
    mentioned: tuple[Reference, ...]
    crossed_links: tuple[CrossedLink, ...]


def read_relations(source: Source, head: Head, status: Status | None) -> Relations:
    lexicon, finder = lexicon_for(source.settings), Mentions(source.path, source.document)
    is_template = status is not None and status.value is None
    statuses = [part for field in head.named("status") if field.expected for part in field.parts]
    unread = {part.line for part in statuses[:1] if is_template}
    declaring = _declaring_lines(source, head, statuses)
    found: list[Claim] = []
    mentions: list[Mention] = []
    mentioned: list[Reference] = []
    for lead, passage in _values(head):
        if passage.line not in unread:
            text = marked(passage, finder.within(passage), lexicon, lead, bare=True)
            found += claims(text, lexicon)
            mentions += [Mention(0, 0, reference) for reference in text.marks.values()]
    for passage in _prose(source.document.blocks):
        is_declaring = passage.line in declaring
        named = finder.within(passage) if passage.line not in unread and _MAY_NAME.search(passage.text) else []
        if named or (is_declaring and passage.line not in unread):
            text = marked(passage, named, lexicon, bare=is_declaring)
            # In the body, a sentence on superseding is as likely to be history or an option.
            found += (it for it in claims(text, lexicon) if is_declaring or it.kind != "supersedes" or it.extent)
            mentions += named
            if lexicon.words("replacing").search(text.text):
                mentioned += text.marks.values()
    is_superseded = status is not None and status.value == "superseded"
    relations = _typed(found, is_superseded=is_superseded)
    settled = {_occurrence(claim.reference) for claim in found}
    if is_superseded and not any(it.passive and it.is_replacing for it in relations):
        # In "Superseded, see ADR-2" the first record named is the successor, whatever the words between.
        named = [it for part in statuses for it in finder.within(part) if not it.quoted]
        others = [it.reference for it in named if _occurrence(it.reference) not in settled and not it.reference.remote]
        relations += [Relation("supersedes", other, passive=True) for other in others[:1]]
    related = {_target(relation.reference) for relation in relations}
    cited = (it.reference for it in mentions if _occurrence(it.reference) not in settled)
    relations += (Relation("cites", other) for other in _unique(cited) if _target(other) not in related)
    return Relations(tuple(relations), _unique(mentioned), tuple(crossed_links(mentions)))


def _values(head: Head) -> Iterator[tuple[str, Passage]]:
    """The values that must be read apart from the text around them, each with the verb that its label is."""
    for field in head.fields:
        if field.name in _VERB_FIELDS and (field.name != "cites" or field.form == "front matter"):
            yield from ((field.label.text, part) for part in field.parts)
        elif field.name == "status" and field.expected:
            yield from (("", part) for part in field.parts)
        yield from _listed(field)


def _listed(field: Field) -> Iterator[tuple[str, Passage]]:
    """A front-matter list of a `target` with its `kind`."""
    items = field.node.value if field.node and isinstance(field.node.value, list) else ()
    for keys in (item.value for item in items if isinstance(item.value, dict)):
        kind = next((keys[key].value for key in _KIND_KEYS if key in keys), None)
        target = next((keys[key] for key in _TARGET_KEYS if key in keys), Node(None, 0))
        if isinstance(kind, str) and field.name in ("links", "relations", "relationships", "cites"):
            for node in target.value if isinstance(target.value, list) else [target]:
                if isinstance(node.value, str):
                    yield kind.replace("-", " ").replace("_", " "), Passage(node.value, node.line, whole=node.span)


def _declaring_lines(source: Source, head: Head, statuses: list[Passage]) -> set[int]:
    """Where a block starts in which a supersession may be declared."""
    links = lexicon_for(source.settings).pattern("headings", "links")
    blocks = head.blocks[:_MOST_BLOCKS_IN_THE_HEAD]
    blocks += (block for it in source.document.sections if links.match(fold(it.key)) for block in it.all_blocks())
    for part in statuses:
        if part.block:
            blocks += [part.block, *source.document.between(part.block.end + 1, part.block.end + 2)[:1]]
    return {block.line for block in blocks if block.kind in ("text", "html")}


def _prose(blocks: list[Block]) -> Iterator[Passage]:
    for block in blocks:
        if block.kind in ("text", "html", "heading"):
            yield Passage.of(block)
        elif block.kind == "table":
            yield from (Passage.of(block, place, place + 1) for place in range(len(block.lines)))


def _typed(found: list[Claim], *, is_superseded: bool) -> list[Relation]:
    """A text that was read twice, alone and under its label, counts as the more cautious reading has it."""
    cautious = {
        (_occurrence(it.reference), it.kind): it
        for it in sorted(found, key=lambda it: (it.extent, it.reference.remote))
    }
    relations: dict[object, Relation] = {}
    for kind, reference, passive, extent in sorted(cautious.values(), key=lambda it: it.reference.line):
        # A record that calls itself superseded is so in whole, whatever purpose it names.
        is_whole = extent is Extent.WHOLE or (extent is Extent.LIMITED and passive and is_superseded)
        if extent is not Extent.DENIED:
            relation = Relation(
                "partly supersedes" if kind == "supersedes" and not is_whole else kind, reference, passive
            )
            relations.setdefault((relation.kind, passive, _target(reference)), relation)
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

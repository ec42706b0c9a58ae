"""Reading a page that may list records or hold them: an index, a site's navigation, or a one-file log."""

from collections.abc import Iterator

from magi_lint.base.folding import fold
from magi_lint.base.paths import is_markup
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.base.span import Span
from magi_lint.core.reading import Source
from magi_lint.kinds.adr.model import Index, IndexEntry, Lines, LoggedAdr, Reference, Slot, Status
from magi_lint.kinds.adr.names import FOLDER_NAMES, may_be_log
from magi_lint.kinds.adr.read.decision import read_decision
from magi_lint.kinds.adr.read.head import Head, Passage
from magi_lint.kinds.adr.read.lexicon import lexicon_for
from magi_lint.kinds.adr.read.record import read_date, read_tags, yaml_blocks
from magi_lint.kinds.adr.read.references import Mention, Mentions, bare_numbers, mismatched_links
from magi_lint.kinds.adr.read.status import read_status, read_statuses
from magi_lint.kinds.adr.read.title import split_id
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Row, open_document, rows
from magi_lint.markup.front_matter import FrontMatter
from magi_lint.markup.links import Link, links, listed_patterns
from magi_lint.markup.text import LINK_TAIL, key, plain, undecorated

#: A row names its record in one of its first cells.
_NAMING_CELLS = 3
#: Before its link, an item has at most a badge, or a number or date.
_LEAD = pattern(r"(?P<badge>[^\x00-\x7f\w]+ ?)?(?u:[\W_])*(?i:adr)?[\d\W_]*")
_TRAILING_STATUS = pattern(r"(?:\) ?[—–:-]+ | \(|（)[*_`]*([^()（）\[\]—–*_`]{2,40})[*_`]*[)）]?\s*$")
_LONGEST_TRAILING_STATUS = 100
_LABEL = pattern(r"\[([^\[\]]{1,300})\]\(")
_DESTINATION = pattern(rf"\]{LINK_TAIL}")
_ROUTE = unicode_pattern(
    r"""["'\s:,\[-](?:\./|/)?((?:[\w.-]{1,200}/){0,20}\w[\w.-]{0,200})/?(?=["']|\s*(?:$|#|[,\]]))"""
)
_BORDER = pattern(r"\s*(?:\+[-=+]+\+|=+(?: +=+)+)\s*")


def read_page(source: Source) -> Index:
    if not is_markup(source.path):
        return Index(source.path, tuple(_navigation_entries(source.document)))
    return _IndexReader(source).index()._replace(logged=tuple(_logged_adrs(source)))


def _navigation_entries(document: Document) -> Iterator[IndexEntry]:
    """Every word that may be a page's route. Where the site's root lies is not known, so each stays as written."""
    for number, line in enumerate(document.lines, 1):
        for found in () if line.lstrip().startswith(("#", "//")) else _ROUTE.finditer(line):
            span = Span(number, *found.span(1))
            reference = Reference(number, found[1], found[1], None, implied=True, span=span)
            yield IndexEntry(reference, (line,), number, Link(span, found[1], found[1]), (), None)


def _logged_adrs(source: Source) -> Iterator[LoggedAdr]:
    """The sections whose heading opens with an ADR's id. One that is only numbered must also state a status."""
    document, end = source.document, 0
    for section in document.sections[1:] if may_be_log(source.path) else ():
        found = split_id(Passage.heading(document, section)) if section.line > end else None
        if found is None or "](" in section.title:
            continue
        # Each is read as a record of its own would be, so its lines count from its heading.
        own = open_document(source.path, "\n".join(document.lines[section.line - 1 : section.end]))
        front, shift = FrontMatter(False, {}), section.line - 1
        head = Head(source._replace(document=own), front)
        status, decision = next(iter(read_statuses(head)), None), read_decision(own, head.lexicon)
        number, series, title = found
        if series != "plain" or status or decision.is_plain:
            end = section.end
            yield LoggedAdr(
                path=source.path,
                line=section.line,
                end=end,
                number=number,
                series="" if series == "plain" else series,
                title=title,
                status=status._replace(line=status.line + shift, span=None, history=None) if status else None,
                date=read_date(head)[0].iso,
                quotation=decision.quotation,
                rejected_lines=tuple(Lines(first + shift, last + shift) for first, last in decision.rejected),
                tags=read_tags(head),
                yaml_blocks=tuple(it._replace(line=it.line + shift) for it in yaml_blocks(own, front)),
            )


class _IndexReader:
    def __init__(self, source: Source) -> None:
        self._path, self._document = source.path, source.document
        self._lexicon = lexicon_for(source.settings)
        self._mentions = Mentions(source.path, source.document)
        self._mismatched: list[Reference] = []

    def index(self) -> Index:
        entries: list[IndexEntry] = []
        groups = {it: self._status(Passage(it.title, it.line), whole=True) for it in self._document.sections}
        titles = self._document.sections[0].children
        for section, group in groups.items():
            for block, end in zip(section.blocks, _item_ends(section.blocks), strict=True):
                found = self._table(block) if block.kind == "table" else self._item(block, end)
                entries += (entry._replace(group=group) for entry in found)
        blocks = self._document.blocks
        return Index(
            path=self._path,
            entries=tuple(entries),
            linked=tuple(link.path for link in links(blocks, self._path)),
            patterns=listed_patterns(blocks, self._path),
            mismatched_links=tuple(self._mismatched),
            status=groups[titles[0]] if len(titles) == 1 and titles[0].level == 1 else None,
        )

    def _status(self, passage: Passage, *, whole: bool = False) -> Status | None:
        """With `whole`, only if the text is no more than a status, or a heading such as "Accepted ADRs"."""
        status = read_status(passage, self._lexicon)
        if status is None or not status.known or status.value is None:
            return None
        rest = key(status.text).removeprefix(key(status.word)).lstrip(" の")
        return status if not whole or status.value == "superseded" or rest in ("", *FOLDER_NAMES) else None

    def _item(self, block: Block, last_line: int) -> Iterator[IndexEntry]:
        if block.kind != "text" or not block.starts_item:
            return
        line = Passage.of(block, 0, 1)
        mention = next((it for it in self._mentions.within(line) if it.reference.path and not it.quoted), None)
        if mention is None or not (lead := _LEAD.fullmatch(line.text, 0, mention.start)):
            return
        self._mismatched += mismatched_links([mention])
        trailing = _TRAILING_STATUS.search(line.text, max(len(line.text) - _LONGEST_TRAILING_STATUS, 0))
        status = self._status(line.cut(*trailing.span(1)), whole=True) if trailing else None
        link = next(links([block], self._path), None)
        slots = [*self._label(block, block.line)]
        # What closes the emphasis around a link belongs to the form, and the rest to the record.
        rest = len(line.text) - len(line.text[mention.end :].lstrip("*_"))
        for role, start, end in (("badge", *lead.span("badge")), ("tail", rest, len(line.text))):
            slots += [Slot(role, block.span(block.line, start, end))] if start < end else []
        source = self._document.lines[block.line - 1]
        before = source[: block.span(block.line, mention.start, mention.end).start]
        if link and mention.reference.number is not None:
            digits = pattern(rf"(?<!\d)0*{mention.reference.number}(?!\d)").finditer(before)
            taken = [link.span, *(slot.span for slot in slots)]
            numbers = [Span(block.line, *found.span()) for found in digits]
            slots += [Slot("number", it) for it in numbers if all(it.end <= span.start for span in taken[:2])]
        is_own = link is not None and link.path == mention.reference.path and link.line == block.line
        yield IndexEntry(
            reference=mention.reference,
            source=(source,),
            line=last_line,
            link=link if is_own else None,
            slots=tuple(slots),
            status=status,
            has_bare_status=status is not None and status.word == status.text.strip(),
        )

    def _label(self, block: Block, line: int) -> Iterator[Slot]:
        """The text of the first link on a line."""
        text = block.lines[line - block.line]
        if (found := _LABEL.search(text)) and text.find("](") == found.end(1):
            span = block.span(line, *found.span(1))
            yield from [Slot("label", span)] if span.end > span.start else []

    def _column(self, heading: str) -> str:
        name = self._lexicon.field_name(key(heading))
        if name in ("status", "date"):
            return name
        return "title" if self._lexicon.pattern("labels", "title").fullmatch(fold(key(heading))) else "other"

    def _table(self, table: Block) -> Iterator[IndexEntry]:
        header, *body = rows(table)
        columns = list(map(self._column, header.cells))
        by_line: dict[int, list[Link]] = {}
        for link in links([table], self._path):
            by_line.setdefault(link.line, []).append(link)
        named = [(row, self._mentions_in_row(row, columns)) for row in body]
        linked = [(mentions[0], it) for _, mentions in named if (it := _first_with_path(mentions))]
        renumbered = [it for first, it in linked if first.reference.number != it.reference.number]
        if 2 * len(renumbered) > len(linked):
            return  # it maps former numbers to the present records
        for row, mentions in named:
            mention = _first_with_path(mentions) or (mentions[0] if mentions and "status" in columns else None)
            if mention:
                self._mismatched += mismatched_links([mention])
                own = [it for it in by_line.get(mention.reference.line, ()) if it.path == mention.reference.path]
                yield self._row(row, columns, mention.reference, next(iter(own), None))

    def _mentions_in_row(self, row: Row, columns: list[str]) -> list[Mention]:
        cells = zip(columns[:_NAMING_CELLS], Passage.cells(row), strict=False)
        naming = [cell for column, cell in cells if column not in ("status", "date")]
        found: list[Mention] = []
        for first in naming[:1]:
            digits = first._replace(text=plain(first.text))
            found += bare_numbers(digits) if digits.text.isdecimal() else self._mentions.within(first)
        for second in naming[1:2]:
            # Here a link within a sentence is a cross-reference.
            opening = (it for it in self._mentions.within(second) if not undecorated(second.text[: it.start]))
            found += (it for it in opening if it.reference.path)
        return found

    def _row(self, row: Row, columns: list[str], reference: Reference, link: Link | None) -> IndexEntry:
        cells = list(zip(columns, Passage.cells(row), row.spans, strict=False))
        slots = [*self._label(row.table, link.line)] if link else []
        for place, (column, _, span) in enumerate(cells):
            if link and link.line == span.line and span.start <= link.span.start < span.end:
                slots.append(Slot("link", span))
            else:
                slots.append(Slot("id" if place == 0 and column == "other" else column, span))
        status = next((self._status(cell) for column, cell, _ in cells if column == "status"), None)
        lines, first, last = self._document.lines, row.line, max(span.line for span in row.spans)
        top = lines[row.table.line - 1]
        border = top if self._document.format == "rst" and _BORDER.fullmatch(top) else ""
        following = "".join(lines[last : last + 1])
        if "+" in border:
            last += 1
        elif self._document.format == "asciidoc" and not lines[first - 2].strip():
            first -= 1
        # A cell that wraps, and one that needs the quoting of CSV, cannot be imitated.
        is_whole = all(span.end - span.start >= len(plain(_DESTINATION.sub("", cell.text))) for _, cell, span in cells)
        can_follow = is_whole and "csv-table" not in top and ("+" not in border or _BORDER.fullmatch(following))
        return IndexEntry(
            reference=reference._replace(span=link.span) if link else reference,
            source=tuple(lines[first - 1 : last]),
            line=last,
            link=link,
            slots=tuple(slots) if can_follow and (link or not reference.path) else (),
            status=status,
            has_bare_status=any(column == "status" and len(cell.text.split()) == 1 for column, cell, _ in cells)
            and not (status and (status.history or status.badge)),
            is_row=True,
            border=border,
        )


def _first_with_path(mentions: list[Mention]) -> Mention | None:
    return next((mention for mention in mentions if mention.reference.path), None)


def _item_ends(blocks: list[Block]) -> list[int]:
    """For each block that starts a list item, the item's last line, with its further paragraphs and nested items."""
    ends = [block.end for block in blocks]
    open_items: list[int] = []
    for place, block in enumerate(blocks):
        open_items = [it for it in open_items if blocks[it].level + block.starts_item <= block.level]
        for item in open_items:
            ends[item] = block.end
        if block.starts_item and block.level:
            open_items.append(place)
    return ends

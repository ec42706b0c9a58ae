"""How a folder writes its ADRs, taken from its newest record."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.pattern import pattern
from magi_lint.commands.authoring.skeletons import fill_in
from magi_lint.commands.probing.sections import is_japanese
from magi_lint.kinds.adr import vocabulary as words
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.read.fields import Field, fields
from magi_lint.kinds.adr.read.record import TITLE_ID
from magi_lint.markup.document import Document
from magi_lint.markup.formats import open_document
from magi_lint.markup.front_matter import front_matter
from magi_lint.markup.text import without_emphasis, without_remarks
from magi_lint.repository.tree import Tree

_LABEL = pattern(r"([-*+] +|> )?([*_]*)([^:：*_]{1,40})([*_]*[:：][*_]* ?)")
_NO_BODY = pattern("|".join([*words.FIELD_LABELS.values(), "meta", "メタ", words.LINK_SECTIONS]))
_SECTIONS = (("Context", "Decision", "Consequences"), ("背景", "決定", "影響"))


class Dialect(NamedTuple):
    japanese: bool = False
    #: front matter, section, table or line
    form: str = "section"
    #: What stands before and after the number in a title; None if titles have none.
    title_id: tuple[str, int, str] | None = ("", 1, ". ")
    #: What stands before and after the label of a line.
    around_label: tuple[str, str] = ("", ": ")
    status_label: str = "Status"
    date_label: str = "Date"
    status_word: str = "Accepted"
    sections: Sequence[str] = _SECTIONS[0]

    def word(self, english: str, japanese: str) -> str:
        if not self.status_word.isascii():
            return japanese
        return (
            english.lower()
            if self.status_word.islower()
            else english.upper()
            if self.status_word.isupper()
            else english
        )

    def render(self, number: int | None, title: str, day: date, supersedes: Sequence[str]) -> str:
        status = self.word("Accepted", "承認済み") if supersedes else self.word("Proposed", "提案")
        label = (
            f"{self.title_id[0]}{number:0{self.title_id[1]}}{self.title_id[2]}"
            if self.title_id and number is not None
            else ""
        )
        heading, links = f"# {label}{title}", ", ".join(supersedes)
        pairs = [(self.status_label, status), (self.date_label, str(day)), *[("Supersedes", links)] * bool(links)]
        before, after = self.around_label
        if self.form == "front matter":
            blocks = [f"---\nstatus: {status}\ndate: {day}\n---", heading, *[f"Supersedes: {links}"] * bool(links)]
        elif self.form == "section":
            blocks = [
                heading,
                f"{self.date_label}: {day}",
                f"## {self.status_label}",
                status,
                *[f"Supersedes {links}"] * bool(links),
            ]
        elif self.form == "table":
            header = "| 項目 | 内容 |" if self.japanese else "| Field | Value |"
            blocks = [heading, "\n".join([header, "|---|---|", *(f"| {name} | {value} |" for name, value in pairs)])]
        else:
            gap = "\n" if before.lstrip()[:2] in ("- ", "* ", "+ ") else "\n\n"
            blocks = [heading, gap.join(f"{before}{name}{after}{value}" for name, value in pairs)]
        for section in self.sections:
            blocks += [f"## {section}", fill_in(section.replace("]", ""), self.japanese)]
        return "\n\n".join(blocks) + "\n"


def document_of(tree: Tree, adr: Adr) -> Document:
    return open_document(adr.path, decode(tree.read(adr.path, limits.RECORD_BYTES)).text)


def dialect_of(tree: Tree, adrs: Sequence[Adr], japanese: bool) -> Dialect:
    """`adrs` are the folder's, oldest first."""
    if not adrs:
        labels = ("ステータス", "日付", "提案") if japanese else ("Status", "Date", "Proposed")
        return Dialect(japanese, "section", ("", 1, ". "), ("", ": "), *labels, _SECTIONS[japanese])
    model = next((adr for adr in reversed(adrs) if adr.state), adrs[-1])
    document = document_of(tree, model)
    japanese = is_japanese(document.text)
    dialect = Dialect(
        japanese,
        "front matter" if document.front_matter else "line",
        _title_id(document),
        ("- ", ": "),
        sections=_sections(tree, adrs, japanese),
    )
    found: dict[str, Field] = {}
    for field in fields(document, front_matter(document)):
        found.setdefault(field.name, field)
    if "date" in found:
        dialect = dialect._replace(date_label=_label(document, found["date"])[1])
    if "status" in found and model.status:
        form, label, around = _label(document, found["status"])
        dialect = dialect._replace(form=form, status_label=label, around_label=around, status_word=model.status.word)
    return dialect


def _label(document: Document, field: Field) -> tuple[str, str, tuple[str, str]]:
    source, usual = document.lines[field.line - 1], ("", ": ")
    if field.line <= document.front_matter.stop:
        return "front matter", field.name.capitalize(), usual
    if field.is_section:
        return "section", source.lstrip("# ").partition(":")[0].strip(), usual
    if source.lstrip().startswith("|"):
        label = source.split("|")[1].strip()
        return "table", label if _NO_BODY.match(label.strip("*").lower()) else field.name.capitalize(), usual
    found = _LABEL.match(source)
    if (
        found is None
        or not _NO_BODY.match(found[3].lower())
        or (field.name == "status") != bool(pattern(words.FIELD_LABELS["status"]).match(found[3].lower()))
    ):
        return "line", field.name.capitalize(), usual
    # In `**Status: Accepted**` the marks close after the value.
    return "line", found[3], ((found[1] or "") + (found[2] if found[2] in found[4] else ""), found[4])


def _title_id(document: Document) -> tuple[str, int, str] | None:
    title = next((without_emphasis(section.title) for section in document.sections if section.level == 1), "")
    if (found := TITLE_ID.match(title)) is None:
        return None
    start, stop = found.span(str(found.lastgroup))
    return title[:start], stop - start if title[start] == "0" else 1, title[stop : found.end()] or ": "


def _sections(tree: Tree, adrs: Sequence[Adr], japanese: bool) -> Sequence[str]:
    """The sections that most of the folder has, as the newest of the records with most of them writes them."""
    usage = Counter(heading for adr in adrs for heading in set(adr.headings))
    common = {heading for heading, uses in usage.items() if 2 * uses > len(adrs)}
    typical = max(reversed(adrs), key=lambda adr: len(common.intersection(adr.headings)))
    shared = [
        section.title
        for section in document_of(tree, typical).sections
        if section.level == 2 and without_remarks(section.key) in common and not _NO_BODY.match(section.key)
    ]
    return shared or _SECTIONS[japanese]

"""The links of ADRs that lead nowhere."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.paths import leaves_root
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr, Reference
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.kinds.adr.site import Site
from magi_lint.markup.links import Link

_LINE_NUMBER = pattern(r":[\d:-]+$")


class DeadLink(NamedTuple):
    link: Link
    #: Whether `adr/unknown-record` reports it; if not, `adr/broken-link` does.
    names_record: bool


def dead_links(project: Project) -> dict[str, list[DeadLink]]:
    """By the path of the ADR that holds them, repeats too."""
    shelf = project.derive(Shelf)
    found: dict[str, list[DeadLink]] = {}
    for adr in project.of(Adr):
        missing = {reference.path for reference in missing_records(project, adr)}
        for link in adr.links:
            if not leaves_root(link.path) and not (link.renders and leads_somewhere(project, link, adr.path)):
                is_record = shelf.is_records_place(link.path) or link.path in missing
                found.setdefault(adr.path, []).append(DeadLink(link, link.renders and is_record))
    return found


def missing_records(project: Project, adr: Adr) -> Iterator[Reference]:
    """Those that its supersessions name, and that should be here."""
    shelf = project.derive(Shelf)
    for reference in (*adr.supersedes, *adr.superseded_by):
        if not (reference.implied or shelf.is_foreign(reference) or shelf.resolve(reference, adr.path)):
            if not (reference.path and (leaves_root(reference.path) or project.tree.exists(reference.path))):
                yield reference


def leads_somewhere(project: Project, link: Link, source: str) -> bool:
    return any(map(project.tree.exists, _files_meant(link))) or project.derive(Site).serves(link, source)


def _files_meant(link: Link) -> tuple[str, ...]:
    """Site generators serve `page.md` as `page` or `page.html`, and editors open `code.py:12`."""
    page = link.path.removesuffix(".html")
    return link.path, page + ".md", _LINE_NUMBER.sub("", link.path), *link.alternatives

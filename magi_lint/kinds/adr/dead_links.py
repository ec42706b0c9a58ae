"""The links of ADRs that lead nowhere."""

from typing import NamedTuple

from magi_lint.base.paths import leaves_root
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import name_of
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.links import Link


class DeadLink(NamedTuple):
    link: Link
    #: Whether `adr/unknown-record` reports it; if not, `adr/broken-link` does.
    names_record: bool


def dead_links(project: Project) -> dict[str, list[DeadLink]]:
    """By the path of the ADR that holds them, repeats too."""
    shelf = project.derive(Shelf)
    found: dict[str, list[DeadLink]] = {}
    for adr in project.of(Adr):
        for link in adr.links:
            if not leaves_root(link.path) and not (link.renders and _leads_somewhere(project, link)):
                is_record = link.path.rpartition("/")[0] in shelf.folders and name_of(link.path) is not None
                found.setdefault(adr.path, []).append(DeadLink(link, link.renders and is_record))
    return found


def _leads_somewhere(project: Project, link: Link) -> bool:
    """Site generators serve `page.md` as `page` or `page.html`, and editors open `code.py:12`."""
    forms = (
        link.path,
        link.path.removesuffix(".html") + ".md",
        link.path.rstrip("0123456789-").removesuffix(":") if ":" in link.path else link.path,
    )
    return any(map(project.tree.exists, forms))

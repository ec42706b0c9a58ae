"""Where the links and references of ADRs lead: the relations between records, cited logs, and dead links."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.paths import MARKUP_SUFFIXES, is_foreign, is_markdown, is_markup, leaves_root, path_key
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr, Reference, RelationKind
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.pages import anchors_of
from magi_lint.markup.links import Link, has_anchor
from magi_lint.markup.text import Stated

_LINE_NUMBER = pattern(r":[\d:-]+$")
_GENERATOR = pattern(
    r"(?:^|/)(?:(?:docusaurus|astro|gatsby|eleventy|vocs|rspress)[.-]config\.\w+|\.eleventy\.js|mkdocs\.ya?ml"
    r"|_config\.(?:ya?ml|toml)|(?:hugo|book|zensical)\.(?:toml|ya?ml|json)|(?:docfx|mint)\.json|antora\.yml"
    r"|\.(?:vite|vue)press/config\.\w+|_default/(?:config|hugo)\.\w+|\.log4brains\.yml|\.gitbook\.yaml|_sidebar\.md"
    r"|(?:docs?|source)/conf\.py|content/_index\.md)$"
)
_PAGE_SUFFIX = pattern(r"(?:(?:^|/)(?:_?index|readme))?(?:\.(?:mdx?|markdown|rst|adoc|asciidoc|html))?$")
#: Docusaurus and others drop the number that orders a page.
_ORDER = pattern(r"(?<=/)\d+[-_.](?=[^\d/])")


class DeadLink(NamedTuple):
    link: Link
    #: Whether `adr/unknown-record` reports it; if not, `adr/broken-link` does.
    names_record: bool


def dead_links(project: Project) -> dict[str, list[DeadLink]]:
    """The links to files that are not there, repeats too, by the path of the ADR that holds them."""
    collection = project.derive(AdrCollection)
    found: dict[str, list[DeadLink]] = {}
    for adr in project.of(Adr):
        missing = {reference.path for reference in missing_records(project, adr)}
        for link in adr.links:
            if not leaves_root(link.path) and not (link.renders and leads_somewhere(project, link, adr.path)):
                is_record = collection.is_record_path(link.path) or link.path in missing
                found.setdefault(adr.path, []).append(DeadLink(link, link.renders and is_record))
    return found


def dead_fragments(project: Project) -> dict[str, list[Link]]:
    """By the path of the ADR that holds them, the links to a heading that is not in its Markdown file."""
    links = {
        adr.path: [it for it in adr.links if "#" in it.written and is_markdown(it.path)] for adr in project.of(Adr)
    }
    targets = {link.path for own in links.values() for link in own if not leaves_root(link.path)}
    known = anchors_of(project, sorted(filter(project.tree.has, targets)))
    found = {
        adr.path: [
            *adr.dead_fragments,
            *(it for it in links[adr.path] if it.path in known and not has_anchor(known[it.path], it.fragment)),
        ]
        for adr in project.of(Adr)
    }
    return {path: dead for path, dead in found.items() if dead}


def missing_records(project: Project, adr: Adr) -> Iterator[Reference]:
    """The records that its supersessions and amendments name, and that should be here but are not."""
    collection = project.derive(AdrCollection)
    for reference in (it.reference for it in adr.relations if it.is_replacing or it.kind == "amends"):
        if reference.implied or collection.is_foreign(reference) or collection.resolve(reference, adr.path):
            continue
        if reference.path is None:
            yield from [] if collection.is_logged(reference.number, reference.series) else [reference]
        elif not (leaves_root(reference.path) or project.tree.exists(reference.path)):
            yield reference


def leads_somewhere(project: Project, link: Link, source: str) -> bool:
    return any(map(project.tree.exists, candidate_files(link))) or project.derive(Site).serves(link, source)


def candidate_files(link: Link) -> tuple[str, ...]:
    """Site generators serve `page.md` as `page` or `page.html`, and editors open `code.py:12`."""
    pages = (link.path.removesuffix(".html") + suffix for suffix in MARKUP_SUFFIXES)
    return link.path, *pages, _LINE_NUMBER.sub("", link.path), *link.alternatives


class Site:
    """The routes that a site generator would serve, if the repository has one."""

    def __init__(self, project: Project) -> None:
        files = project.tree.files
        has_generator = any(_GENERATOR.search(path) and not is_foreign(path) for path in files)
        #: By its last step, each route as it is from the root of the repository.
        self._routes: dict[str, set[str]] = {}
        for path in files if has_generator else ():
            for route in routes_of(path):
                self._routes.setdefault(posixpath.basename(route), set()).add(route)

    def serves(self, link: Link, source: str) -> bool:
        """Nothing tells which folder is the site's root, or under what base it is served, so the ends must agree."""
        if not link.written.startswith("/"):
            return any(route in self._routes.get(posixpath.basename(route), ()) for route in _relative(link, source))
        route = route_of(link.path)
        _, _, below_base = route[1:].partition("/")
        endings = (route, f"/{below_base}") if below_base else (route,)
        return any(known.endswith(endings) for known in self._routes.get(posixpath.basename(route), ()))


def routes_of(path: str) -> set[str]:
    """The routes under which a site may serve a file, from the root of the repository."""
    route = route_of(path)
    return {route, _ORDER.sub("", route)} if is_markup(path) else {route}


def route_of(path: str) -> str:
    return "/" + _PAGE_SUFFIX.sub("", path_key(path).lower(), count=1)


def _relative(link: Link, source: str) -> Iterator[str]:
    """A page may be served as a folder of its own, and its links then start one level deeper."""
    if not is_markup(link.path):
        yield route_of(link.path)
        folder = posixpath.dirname(source) or "."
        yield route_of(posixpath.normpath(f"{posixpath.splitext(source)[0]}/{posixpath.relpath(link.path, folder)}"))


class Edge(NamedTuple):
    """Read as a sentence: `subject` supersedes, amends or cites `object`."""

    subject: str
    kind: RelationKind
    object: str
    #: The first record that says so, and its line.
    stated_in: str
    line: int


def edges(project: Project) -> list[Edge]:
    """The relations, one for each pair and kind. Two records with a closer relation are not said to cite each other."""
    collection = project.derive(AdrCollection)
    found: dict[tuple[str, RelationKind, str], Edge] = {}
    for (old, new), sides in collection.claims.items():
        speaker, reference = next(iter(sides.items()))
        found[new, "supersedes", old] = Edge(new, "supersedes", old, speaker, reference.line)
    for adr in (adr for adr in collection.adrs.values() if collection.original(adr.path) == adr.path):
        for kind, reference, passive in adr.relations:
            named = collection.resolve(reference, adr.path) if kind != "supersedes" else ()
            others = list(map(collection.original, named))
            if len(others) == 1 and others[0] != adr.path:
                subject, other = (others[0], adr.path) if passive else (adr.path, others[0])
                found.setdefault((subject, kind, other), Edge(subject, kind, other, adr.path, reference.line))
    close = {frozenset((subject, other)) for subject, kind, other in found if kind != "cites"}
    return [it for it in found.values() if it.kind != "cites" or frozenset((it.subject, it.object)) not in close]


def cited_logs(project: Project) -> dict[str, dict[str, Stated]]:
    """By the path of an ADR, the path of each MAGI log that it cites, with the first citation."""
    logs = set(project.found["magi"])
    by_path = {path_key(path): path for path in project.records if path in logs}
    by_stem: dict[str, list[str]] = {}
    for key in by_path:
        by_stem.setdefault(stem(key), []).append(key)

    def citations(adr: Adr) -> Iterator[tuple[str, Stated]]:
        for link in adr.links:
            if path := by_path.get(path_key(link.path)):
                yield path, Stated.at(link.written, link.span)
        for name in adr.log_names:
            written = path_key(name.text).removesuffix(".md") + ".md"
            tail = "/" + written.rpartition("../")[2].removeprefix("./").lstrip("/")
            fitting = [key for key in by_stem.get(stem(written), ()) if f"/{key}".endswith(tail)]
            if len(fitting) == 1:
                yield by_path[fitting[0]], name

    found: dict[str, dict[str, Stated]] = {}
    for adr in project.of(Adr) if by_path else ():
        for path, citation in sorted(citations(adr), key=lambda cited: cited[1].line):
            found.setdefault(adr.path, {}).setdefault(path, citation)
    return found

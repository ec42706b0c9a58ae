"""The routes that a site generator serves, for links that name a page and no file."""

import posixpath
from collections.abc import Iterator

from magi_lint.base.paths import is_foreign, is_markup, path_key
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.markup.links import Link

_GENERATOR = pattern(
    r"(?:^|/)(?:(?:docusaurus|astro|gatsby|eleventy|vocs|rspress)[.-]config\.\w+|\.eleventy\.js|mkdocs\.ya?ml"
    r"|_config\.(?:ya?ml|toml)|(?:hugo|book|zensical)\.(?:toml|ya?ml|json)|(?:docfx|mint)\.json|antora\.yml"
    r"|\.(?:vite|vue)press/config\.\w+|_default/(?:config|hugo)\.\w+|\.log4brains\.yml|\.gitbook\.yaml|_sidebar\.md"
    r"|(?:docs?|source)/conf\.py|content/_index\.md)$"
)
_PAGE_SUFFIX = pattern(r"(?:(?:^|/)(?:_?index|readme))?(?:\.(?:mdx?|markdown|rst|adoc|asciidoc|html))?$")
#: Docusaurus and others drop the number that orders a page.
_ORDER = pattern(r"(?<=/)\d+[-_.](?=[^\d/])")


class Site:
    def __init__(self, project: Project) -> None:
        files = project.tree.files
        has_generator = any(_GENERATOR.search(path) and not is_foreign(path) for path in files)
        #: By its last step, each route as it is from the root of the repository.
        self._routes: dict[str, set[str]] = {}
        for path in files if has_generator else ():
            route = _route(path)
            for form in {route, _ORDER.sub("", route)} if is_markup(path) or path.endswith(".mdx") else {route}:
                self._routes.setdefault(posixpath.basename(form), set()).add(form)

    def serves(self, link: Link, source: str) -> bool:
        """Nothing tells which folder is the site's root, or under what base it is served, so the ends must agree."""
        if not link.written.startswith("/"):
            return any(route in self._routes.get(posixpath.basename(route), ()) for route in _relative(link, source))
        route = _route(link.path)
        _, _, below_base = route[1:].partition("/")
        endings = (route, f"/{below_base}") if below_base else (route,)
        return any(known.endswith(endings) for known in self._routes.get(posixpath.basename(route), ()))


def _route(path: str) -> str:
    return "/" + _PAGE_SUFFIX.sub("", path_key(path).lower(), count=1)


def _relative(link: Link, source: str) -> Iterator[str]:
    """A page may be served as a folder of its own, and its links then start one level deeper."""
    if not is_markup(link.path):
        yield _route(link.path)
        folder = posixpath.dirname(source) or "."
        yield _route(posixpath.normpath(f"{posixpath.splitext(source)[0]}/{posixpath.relpath(link.path, folder)}"))

"""Reading one ADR without a project, and findings as they are shown."""

from magi_lint.commands.projects import open_project
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.reading import Source
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.kind import read
from magi_lint.markup.document import open_document

FIRST, SECOND, THIRD = (f"docs/adr/000{number}-{slug}.md" for number, slug in enumerate("abc", 1))


def adr(text, path=FIRST):
    return read(Source(path, open_document(path, text), ReaderSettings()))


def covered(text, span):
    return text.split("\n")[span.line - 1][span.start : span.end]


def shown(folder, **options):
    """Each finding's rule, line, underlined text and message."""
    found = folder.check(ignore=["ref"], **options)
    return [(it.rule, it.line, it.source[it.column - 1 : it.end_column - 1], it.message) for it in found]


def derived(folder, view):
    with open_project(Options(root=str(folder.path))) as project:
        return project.derive(view)

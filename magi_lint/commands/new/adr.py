"""A new ADR, with the next number and in its folder's style."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from statistics import mode

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import is_markup, is_under, markup_of, normalise_path
from magi_lint.commands.new.adr_draft import AdrDrafter, NewAdr
from magi_lint.commands.new.logs import slug
from magi_lint.commands.refactor.indexes import add_entry
from magi_lint.commands.refactor.numbering import NumberedFile, Numbering, find_adr, unarchived_folder
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.status import list_citations, mark_superseded
from magi_lint.commands.text import one_line
from magi_lint.core.project import Project
from magi_lint.decisions.search import nearest_decisions
from magi_lint.engine.options import Options
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr
from magi_lint.report.changes import WriteResult
from magi_lint.report.decisions import nearest_lines
from magi_lint.repository.root import as_on_disk

_DEFAULT_FOLDER = "docs/adr"
_FIRST_DIGITS = "0000"


def new_adr(
    options: Options,
    title: str,
    day: date,
    *,
    folder: str | None = None,
    supersedes: Sequence[str] = (),
    dry_run: bool = False,
) -> WriteResult:
    def plan(revision: Revision) -> None:
        project = revision.project
        old = list(dict.fromkeys(find_adr(project, name, folder) for name in supersedes))
        adr_folder = _folder(project, folder, old)
        template = _template(project, adr_folder)
        path, digits = _next_path(revision, adr_folder, title, day, template)
        request = NewAdr(path, digits, one_line(title), day, "accepted" if old else "proposed", language.current())
        revision.create(path, _content(revision, request, template))
        if path not in revision.project.derive(AdrCollection).adrs:
            raise UsageError(say("{path} would not be read as an ADR; choose another title or folder", path=path))
        for adr in old:
            mark_superseded(revision, adr.path, path, day)
        add_entry(revision, path)
        revision.notices += nearest_lines(nearest_decisions(project, title))
        if old:
            list_citations(revision, [adr.path for adr in old], path)

    return revise(options, plan, dry_run=dry_run)


def _content(revision: Revision, request: NewAdr, template: str | None) -> bytes:
    adrs = revision.project.derive(AdrCollection).by_folder.get(posixpath.dirname(request.path), [])
    alike = (adr for adr in adrs if markup_of(adr.path) == markup_of(request.path))
    neighbours = sorted(alike, key=lambda adr: (adr.number or 0, adr.date or ""))
    drafter = AdrDrafter(revision, request, neighbours)
    if template:
        return drafter.from_template(template)
    return drafter.from_records() if neighbours else drafter.from_defaults()


def _folder(project: Project, given: str | None, old: Sequence[Adr]) -> str:
    """The given folder; else that of a superseded ADR, the configured one, or the one with most ADRs."""
    collection, adr_folders = project.derive(AdrCollection), names.folders(project.tree, project.config)
    if given is not None:
        folder = "" if normalise_path(given) == "." else as_on_disk(project.tree.root, normalise_path(given))
        is_known = folder in collection.by_folder or any(is_under(folder, adr_folder) for adr_folder in adr_folders)
        if not is_known and names.FOLDER_NAMES.isdisjoint(folder.lower().split("/")):
            raise UsageError(say("{path} is no ADR folder; add it to `folders.adr` in the config first", path=given))
        return folder
    declared = names.declared_folders(project.config)
    sizes = Counter(unarchived_folder(adr.folder) for adr in collection.adrs.values())
    by_size = (folder for folder, _ in sizes.most_common())
    choices = (*(unarchived_folder(adr.folder) for adr in old), *declared, *by_size, *adr_folders, _DEFAULT_FOLDER)
    folder = next(choice for choice in choices if not project.is_inherited(choice))
    return "" if folder == "." else folder


def _template(project: Project, folder: str) -> str | None:
    """The folder's template file: in it, in its `templates/` as adr-tools has it, or in the ADR folder above."""
    collection, above = project.derive(AdrCollection), posixpath.dirname(folder)
    usual = Counter(markup_of(adr.path) for adr in collection.by_folder.get(folder, ()))
    places = [folder, posixpath.join(folder, "templates")]
    if above and above in collection.folders:
        places.append(above)
    is_adr_folder = any(is_under(folder, adr_folder) for adr_folder in names.folders(project.tree, project.config))
    found = [
        path
        for path in project.tree.files
        if posixpath.dirname(path) in places
        and is_markup(path)
        and names.is_template(path)
        and project.tree.has(path)
        # Among other documents, a bare `template.md` may be for any of them.
        and (is_adr_folder or "adr" in names.stem(path).lower())
    ]
    return min(
        found, key=lambda it: (places.index(posixpath.dirname(it)), -usual[markup_of(it)], len(it)), default=None
    )


def _next_path(revision: Revision, folder: str, title: str, day: date, template: str | None) -> tuple[str, str]:
    """The new record's path, named as its neighbours are, and the digits of its number if they have one."""
    neighbours = [adr.path for adr in revision.project.derive(AdrCollection).by_folder.get(folder, ())]
    if 2 * sum(names.name_of(path) is None for path in neighbours) > len(neighbours):
        suffix = posixpath.splitext(template or neighbours[-1])[1]
        return posixpath.join(folder, slug(title) + suffix), ""
    numbering = Numbering(revision.project, folder)
    documents = [it for it in numbering.files if is_markup(it.path) and not names.is_index(it.path)]
    present = [it for it in documents if not (it.branch or it.is_deleted)]
    here = [it for it in present if posixpath.dirname(it.path) == folder] or present or documents
    suffix = mode([posixpath.splitext(it.path)[1] for it in here if it in present] or [".md"])
    suffix = posixpath.splitext(template)[1] if template else suffix
    dated, digits = [it.name for it in here if it.name.date], ""
    if 2 * len(dated) > len(here):
        prefix = dated[-1].prefix
        id = day.strftime("%Y{0}%m{0}%d".format(re.sub(r"\d", "", dated[-1].date)[:1]))
    else:
        prefix = mode([it.name.prefix for it in here if it.name.digits] or [""])
        revision.notices += numbering.gap_notices(prefix)
        series = [it.name.digits for it in here if it.name.digits and it.name.prefix == prefix]
        last = max(series, key=int, default=_FIRST_DIGITS)
        id = digits = str(numbering.next_number(prefix)).zfill(len(last))
    after_id, between_words = _separators(here)
    return posixpath.join(folder, f"{prefix}{id}{after_id}{slug(title).replace('-', between_words)}{suffix}"), digits


def _separators(files: list[NumberedFile]) -> tuple[str, str]:
    """What the names have after the id and between words: `0007-use-a-queue`, or `007_use_a_queue`."""
    slugs = [names.stem(it.path).partition(it.name.date or it.name.digits)[2] for it in files]
    after_id = mode([it[0] for it in slugs if it[:1] in ("-", "_")] or ["-"])
    return after_id, mode([mark for it in slugs for mark in it[1:] if mark in "-_"] or [after_id])

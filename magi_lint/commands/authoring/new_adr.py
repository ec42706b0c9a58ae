"""A new ADR, with the next number and in its folder's dialect."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from magi_lint.base import limits
from magi_lint.base.errors import UsageError
from magi_lint.base.paths import is_under, tidy
from magi_lint.commands.authoring.dialect import dialect_of, document_of
from magi_lint.commands.authoring.skeletons import slug
from magi_lint.commands.probing.sections import literal
from magi_lint.core.finding import Edit, Finding, Fix
from magi_lint.core.project import Project
from magi_lint.engine.fixing import apply_edits
from magi_lint.engine.reading import read
from magi_lint.kinds.adr import kind, names
from magi_lint.kinds.adr.index_rows import link_to
from magi_lint.kinds.adr.model import Adr, Status
from magi_lint.kinds.adr.read.fields import fields, read_status
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.document import Document
from magi_lint.markup.front_matter import front_matter

_ARCHIVES = ("archive", "archived", "deprecated", "rejected", "superseded")


def _live(folder: str) -> str:
    """An archive shares its numbers with the folder above, and takes no new record."""
    above, _, name = folder.rpartition("/")
    return above if name.lower() in _ARCHIVES else folder


def _folder(project: Project, shelf: Shelf, given: str | None, old: Sequence[Adr]) -> str:
    homes = names.folders(project.tree, project.config)
    if given is not None:
        folder = tidy(given)
        if names.FOLDER_NAMES.isdisjoint(folder.lower().split("/")) and not any(
            is_under(folder, home) for home in homes
        ):
            raise UsageError(f"{folder} is no ADR folder; add it to `folders.adr` in the config first")
        return folder
    declared = names.declared_folders(project.tree, project.config)
    fullest = Counter(_live(adr.folder) for adr in shelf.adrs.values()).most_common(1)
    return next(
        iter([*(_live(adr.folder) for adr in old), *declared, *(folder for folder, _ in fullest), *homes, "docs/adr"])
    )


def _named(shelf: Shelf, name: str, folder: str | None) -> Adr:
    digits = name.upper().removeprefix("ADR").lstrip("- ")
    found = [
        adr
        for adr in shelf.adrs.values()
        if (digits.isdecimal() and len(digits) < 9 and adr.number == int(digits))
        or tidy(name) in (adr.path, names.stem(adr.path), adr.path.rpartition("/")[2])
    ]
    found = [adr for adr in found if folder and adr.folder == tidy(folder)] or found
    if len(found) != 1:
        choices = (
            f"it could be {', '.join(adr.path for adr in found)}; give the path" if found else "there is no such ADR"
        )
        raise UsageError(f"--supersedes {name}: {choices}")
    if found[0].state == "superseded":
        raise UsageError(f"--supersedes {name}: {found[0].path} is superseded already; supersede its successor")
    return found[0]


def _next_name(shelf: Shelf, folder: str, title: str, day: date) -> tuple[str, int | None]:
    here = [name for path, name in shelf.named.items() if _live(path.rpartition("/")[0]) == _live(folder)]
    dated = [name for name in here if name.date]
    if 2 * len(dated) > len(here):
        stamp = day.isoformat() if "-" in dated[-1].date else day.strftime("%Y%m%d")
        return f"{dated[-1].prefix}{stamp}-{slug(title)}.md", None
    numbered = [name for name in here if name.digits] or [names.Name("", "0000", "", "")]
    prefix = Counter(name.prefix for name in numbered).most_common(1)[0][0]
    last = max(
        (name for name in numbered if names.series_key(name.prefix) == names.series_key(prefix)),
        key=lambda name: int(name.digits),
    )
    number = int(last.digits) + 1
    return f"{prefix}{number:0{len(last.digits)}}-{slug(title)}.md", number


def _link(path: str, source: str) -> tuple[str, str]:
    """A record's id, and a link to it."""
    name = names.name_of(path)
    label = (
        f"{name.prefix.upper() if name.series else 'ADR-'}{name.digits}" if name and name.digits else names.stem(path)
    )
    return label, f"[{literal(label)}]({link_to(path, source)})"


def _status_edit(document: Document, status: Status, label: str, link: str) -> Edit:
    word, line = status.word, status.line
    source = document.lines[line - 1]
    if line <= document.front_matter.stop:
        new = f"superseded by {label}"
    else:
        new = (
            f"{'superseded' if word.islower() else 'Superseded'} by {link}"
            if word.isascii()
            else f"置換済み（{link} により置換）"
        )
    marked = re.search(rf"`{re.escape(word)}`|\[{re.escape(word)}\]\([^()]*\)", source)
    old = marked[0] if marked else word
    # Whatever goes with the old word, a date or a link or what it superseded, still holds of it.
    if old[0] == "[" or source.partition(old)[2].strip(" *_|.。\"'"):
        new += f"; formerly {old}" if word.isascii() else f"。以前は{old}"
    return Edit(line, old, new)


def _superseded(project: Project, old: Adr, successor: str) -> bytes:
    document, (label, link) = document_of(project.tree, old), _link(successor, old.path)
    found = [field for field in fields(document, front_matter(document)) if field.expected and field.parts]
    stated = (read_status(*field.parts[0][:2], project.config.vocabulary) for field in found if field.name == "status")
    statuses = {status.line: status for status in (*stated, old.status) if status and status.value == old.state}
    edits = [_status_edit(document, status, label, link) for status in statuses.values()]
    if not edits and document.front_matter:
        edits.append(Edit(document.front_matter.stop - 1, "", f"status: superseded by {label}"))
    elif not edits:
        edits.append(Edit(old.title_line, "", f"\nStatus: Superseded by {link}"))
    for text, line, _ in (field.parts[0] for field in found if field.name == "superseded_by"):
        if text.lower() in ("n/a", "none", "なし", "—"):
            edits.append(Edit(line, text, label if line <= document.front_matter.stop else link))
    data = apply_edits(project.tree.read(old.path, limits.RECORD_BYTES), edits)
    reading = read(old.path, data, [(kind.read, True)], project.config.for_readers)
    if reading.record is None or reading.record.state != "superseded" or not reading.record.superseded_by:
        raise UsageError(f"the status of {old.path} is in a form that cannot be updated; nothing was written")
    return data


def draft_adr(
    project: Project, title: str, day: date, folder: str | None, supersedes: Sequence[str], japanese: bool
) -> dict[str, bytes]:
    """The new record, then each old one as it should become."""
    shelf = project.derive(Shelf)
    old = list(dict.fromkeys(_named(shelf, name, folder) for name in supersedes))
    folder = _folder(project, shelf, folder, old)
    name, number = _next_name(shelf, folder, title, day)
    path = tidy(f"{folder}/{name}")
    if names.name_of(path) is None:
        raise UsageError(f"{path} would be taken for a template; choose another title")
    neighbours = sorted(shelf.by_folder.get(folder, []), key=lambda adr: (adr.date or "", adr.number or 0))
    text = dialect_of(project.tree, neighbours, japanese).render(
        number, literal(title), day, [_link(adr.path, path)[1] for adr in old]
    )
    return {path: text.encode(), **{adr.path: _superseded(project, adr, path) for adr in old}}


def index_fixes(findings: Sequence[Finding], paths: Sequence[str]) -> list[Fix]:
    """The index's fixes, narrowed to the rows of these records; `paths[0]` is the new one."""
    return [
        fix
        for finding in findings
        if finding.rule == "adr/index-stale" and not set(paths).isdisjoint(finding.involves)
        for fix in finding.fixes
        if fix.span.end > fix.span.start or link_to(paths[0], finding.path) in fix.text or len(finding.fixes) == 1
    ]

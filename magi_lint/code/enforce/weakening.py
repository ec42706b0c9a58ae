"""The checks that were in force before the change, and that it removes or makes less strict."""

from collections.abc import Iterator

from magi_lint.base.language import say
from magi_lint.code.enforce.check_files import former_adrs
from magi_lint.code.enforce.checks import Checks, blocks_of, with_default_scope
from magi_lint.code.enforce.model import AdrCheck, Check
from magi_lint.code.references.path_history import PathHistory
from magi_lint.code.references.stale_citations import newly_retired
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import RETIRED, Glob
from magi_lint.kinds.adr.names import stem
from magi_lint.repository.change import Change


def weakened(project: Project, change: Change) -> Iterator[Fault]:
    collection, in_force = project.derive(AdrCollection), project.derive(Checks).in_force
    for adr, beside in project.derive(former_adrs):
        path = change.renamed.get(adr.path, adr.path)
        was_superseded = collection.successors(path) and path not in project.derive(newly_retired)
        if adr.state in (*RETIRED, "proposed") or was_superseded:
            continue
        if path in collection.adrs:
            current = [it for it in in_force if it.adr in (path, collection.original(path))]
        elif path in project.unreadable or (path == adr.path and project.tree.has(path) and not project.includes(path)):
            continue  # it is reported as unreadable, or as excluded by the config
        else:
            # A record that is renamed and mostly rewritten looks like a deletion and an addition.
            current = [it for it in in_force if it.adr in change.added]
        for written_in, block in blocks_of(project.memo, change.before, adr, beside):
            for old in (with_default_scope(check, adr) for check in block.checks):
                if lost := tuple(it for it in old.values if not _is_kept(project, change, old, it, current)):
                    yield _fault(project, adr.path, path, written_in, old._replace(values=lost), current)


def _is_kept(project: Project, change: Change, old: Check, value: str, current: list[AdrCheck]) -> bool:
    """Whether a check still demands the value of at least the same files, under the names that they have now."""
    alike = [it for it in current if it.check.kind == old.kind]
    if any(value in it.check.values and _is_as_strict(it.check, old) for it in alike):
        return True
    is_path = old.files or value.startswith("./")
    moved = _after_renames(project, change, "", value) if is_path else value
    return any(
        moved in it.check.values and _is_as_strict(it.check, _with_renamed_scope(project, change, it.base, old))
        for it in alike
    )


def _after_renames(project: Project, change: Change, base: str, text: str) -> str:
    """A glob, path or `path::name`, with the new name of the file or folder that it starts with."""
    glob = _glob(text.partition("::")[0])
    path = glob.head if glob.regex == "" else glob.head.rpartition("/")[0]
    if not path or project.tree.has(base + path):
        return text
    new = project.derive(PathHistory).destination(base + path)
    # A folder that was there before holds other files too.
    return text if new is None or change.before.has(new) else text.replace(path, new.removeprefix(base), 1)


def _with_renamed_scope(project: Project, change: Change, base: str, check: Check) -> Check:
    globs = (_glob(_after_renames(project, change, base, it.text))._replace(negated=it.negated) for it in check.scope)
    return check._replace(scope=tuple(globs))


def _glob(text: str) -> Glob:
    from magi_lint.kinds.adr.read.paths import parse_glob  # noqa: PLC0415  (a reader, for a check that is altered)

    return parse_glob(text, 1)


def _is_as_strict(new: Check, old: Check) -> bool:
    if new.allow_empty and not old.allow_empty:
        return False
    # Where one file is enough, a narrower scope is the stricter one.
    wide, narrow = (old, new) if old.kind in ("require-dependency", "require-file") else (new, old)
    outer, inner = wide.globs(negated=False), narrow.globs(negated=False)
    includes_all = not outer or (bool(inner) and inner <= outer)
    return includes_all and wide.globs(negated=True) <= narrow.globs(negated=True)


def _fault(project: Project, old_path: str, path: str, written_in: str, lost: Check, current: list[AdrCheck]) -> Fault:
    """`lost` is the check as it was, with just the values that are no longer demanded."""
    collection = project.derive(AdrCollection)
    adr, line = collection.adrs.get(path), 1
    named = path if adr else old_path
    words = {"adr": stem(named), "check": lost.in_words()}
    alike = (it for it in current if it.check.kind == lost.kind)
    same = [it for it in alike if not set(lost.values).isdisjoint(it.check.values) or it.check.line == lost.line]
    if adr is None:
        message = say("this change deletes {adr}, and with it the check that {check}", **words)
    elif adr.state == "proposed" or collection.is_retired(path):
        message = say("this change takes {adr} out of force, and with it the check that {check}", **words)
        line = adr.status.line if adr.status else adr.title_line
    elif same:
        message = say("this change alters the check of {adr} that {check}", **words)
        path, line = same[0].path, same[0].check.line
    else:
        message = say("this change removes the check of {adr} that {check}", **words)
        path = written_in if project.tree.has(written_in) else path
    help = say("keep the check, unless the decision itself has changed")
    return Fault(path, line, message, help, lost.subject, involves=(named, *collection.successors(named)))

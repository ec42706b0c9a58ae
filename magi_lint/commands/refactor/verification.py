"""The path that every writing command takes: plan the change in memory, check the result, then write all or none."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.commands.projects import lint, open_project, open_root
from magi_lint.commands.refactor.bookkeeping import update_baseline
from magi_lint.commands.refactor.occurrences import link_target, read_texts
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.engine.run import Outcome
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.report.changes import Changed
from magi_lint.repository.journal import interruption
from magi_lint.repository.transaction import project_lock, vet

#: These rules ask git about the code, and git knows nothing of a change that is still in memory.
_CODE_FAMILIES = ("ref", "enforce")


def revise(options: Options, plan: Callable[[Revision], None], *, dry_run: bool = False) -> Changed:
    """Runs `plan` under the project's lock. Raises `UsageError`, with nothing written, if the result is unsound."""
    tree, config = open_root(options)
    spoken = options.language or config.language or language.from_locale()
    with ExitStack() as stack:
        stack.enter_context(language.speaking(spoken))
        lock = None if dry_run else stack.enter_context(project_lock(tree.root))
        notices = list(lock.notices if lock else filter(None, [interruption(tree.root)]))
        try:
            revision = Revision(stack.enter_context(open_project(options)), options._replace(root=tree.root))
            plan(revision)
            verify(revision)
            changes = vet(tree.root, revision.changes)
            if lock:
                lock.commit(changes)
        except UsageError as error:
            # What was undone stays undone, and may be why the request no longer fits.
            raise UsageError("\n".join([str(error), *notices])) from None
    return Changed(tree.root, spoken, changes, revision.left, [*notices, *revision.notices], dry_run)


def verify(revision: Revision) -> None:
    """Refuses a change that breaks a link or adds an error. Updates the baseline, and lists new warnings."""
    if not revision.changes:
        return
    if broken := list(_broken_links(revision)):
        raise UsageError("\n".join([say("nothing was written, because these would lead nowhere:"), *broken]))
    before = revision.original.derive(lint_records)
    update_baseline(revision, revision.moves, before, revision.project.derive(lint_records))
    added = _added_findings(before, revision.project.derive(lint_records), revision.moves)
    # A new record is unfinished by design, and `check` says what it lacks.
    created = {change.path for change in revision.changes if change.before is None}
    added = [finding for finding in added if finding.path not in created or not _is_expected_in_a_skeleton(finding)]
    errors = [it for it in added if it.severity == "error" and it.path not in created]
    hidden = set(_hidden_by_a_clash(revision)) if errors else set()
    if own := [it for it in errors if (it.path, it.line, it.rule) not in hidden]:
        lines = (f"  {it.path}:{it.line}: {it.rule}: {it.message}" for it in own)
        raise UsageError("\n".join([say("nothing was written, because the change would bring errors:"), *lines]))
    for finding in added:
        revision.leave(finding.path, finding.line, f"{finding.rule}: {finding.message}")


def _hidden_by_a_clash(revision: Revision) -> Iterator[tuple[str, int, str]]:
    """If a moved ADR shared its number: the path, line and rule of what is found with either record alone.

    A reference to a shared number is not followed, so ending the clash can show an older error.
    """
    collection, moves = revision.original.derive(AdrCollection), revision.moves
    findings = revision.original.derive(lint_records).report.findings
    clashes = (it.involves for it in findings if it.rule == "adr/duplicate-number")
    sharers = {path for paths in clashes if not moves.keys().isdisjoint(paths) for path in paths}
    for kept in sharers:
        others = [path for path in collection.named if collection.original(path) in sharers - {kept}]
        for it in lint_records(revision.original_without(others)).report.findings:
            yield moves.get(it.path, it.path), it.line, it.rule


def _is_expected_in_a_skeleton(finding: Finding) -> bool:
    return finding.rule == "adr/placeholder" or not finding.rule.startswith("adr/")


def lint_records(project: Project) -> Outcome:
    """The records' findings, with nothing judged as new or let off as history, so that two states compare."""
    families = [name for name in _CODE_FAMILIES if any(rule.family == name for rule in project.rules.values())]
    return lint(replace(project, change=None, named=()), Options(ignore=families, show_history=True))


def _added_findings(before: Outcome, after: Outcome, moves: Mapping[str, str]) -> list[Finding]:
    old, new = before.report.findings, after.report.findings
    had = Counter((moves.get(it.path, it.path), it.rule) for it in old)
    # Counted by rule too, since a fault of several records may now be reported on another of them.
    more = Counter(it.rule for it in new) - Counter(it.rule for it in old)
    added = []
    # Findings whose message is unchanged are matched first.
    messages = {it.message for it in old}
    for finding in sorted(new, key=lambda it: it.message not in messages):
        had[finding.path, finding.rule] -= 1
        if had[finding.path, finding.rule] < 0 and finding.rule in more:
            added.append(finding)
    return added


def _broken_links(revision: Revision) -> Iterator[str]:
    """The links that led to a file and no longer lead to it. One that is listed for a person is not counted."""
    before, after, moves = revision.original, revision.project, revision.moves
    changed = {change.path for change in revision.changes if change.before is not None}
    listed = {(left.path, left.line) for left in revision.left}
    for old in read_texts(before, sorted(changed | revision.referrers)):
        path = moves.get(old.path, old.path)
        new = next(read_texts(after, [path]), old) if old.path in changed else old
        old_links, new_links = old.links, new.links
        if old.path in moves:
            old_links, new_links = old.links_and_paths(before), new.links_and_paths(after)
        kept = Counter(link_target(after, link) for link in new_links)
        for link in old_links:
            is_left = (path, link.line) in listed and link.written in new.text
            if (target := link_target(before, link)) and not is_left:
                kept[target := moves.get(target, target)] -= 1
                if kept[target] < 0:
                    yield f"  {old.path}:{link.line}: {link.written}"

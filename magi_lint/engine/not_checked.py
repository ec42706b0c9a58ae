"""What a run leaves unchecked, whatever the kind of record."""

from collections.abc import Collection, Iterator, Sequence

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.repository.journal import interruption

NESTED_PROJECT = "nested-project"
NO_CHANGE = "no-change"
INHERITED_FILE = "inherited-file"
OLD_WARNINGS = "outside-change"
_NAMES_SHOWN = 3


def general_gaps(project: Project, enabled: Collection[str], options: Options) -> Iterator[NotChecked]:
    yield from _rules_not_run(project, enabled, options)
    yield from _files_not_read(project)
    yield from _guessed_encodings(project)
    if half_done := interruption(project.tree.root):
        yield NotChecked("interrupted", 1, half_done.rstrip(".。"), ("file/unreadable",))


def is_about_inherited_files(project: Project, gap: NotChecked) -> bool:
    """Whether the gap concerns only inherited files, which are not linted in any case."""
    return gap.reason != INHERITED_FILE and bool(gap.paths) and all(map(project.is_inherited, gap.paths))


def old_warnings_gap(number: int) -> Iterator[NotChecked]:
    if number:
        message = count(
            number,
            "{n} older warning is not shown; `magi-lint check` lists it",
            "{n} older warnings are not shown; `magi-lint check` lists them",
        )
        yield NotChecked(OLD_WARNINGS, number, message)


def shallow_clone_gap(paths: Sequence[str]) -> Iterator[NotChecked]:
    if paths:
        message = count(
            len(paths),
            "whether {n} record is older than its rules, since this clone lacks history (`git fetch --unshallow`)",
            "whether {n} records are older than their rules, since this clone lacks history (`git fetch --unshallow`)",
        )
        yield NotChecked("undated-records", len(paths), message, paths=tuple(paths))


def _encoding_name(codec: str) -> str:
    return codec.upper().replace("_", "-").replace("CP1252", "Windows-1252").replace("WINDOWS", "Windows")


def _guessed_encodings(project: Project) -> Iterator[NotChecked]:
    guessed = (path for path, reading in project.readings.items() if reading.has_guessed_encoding)
    if paths := tuple(filter(project.in_scope, guessed)):
        names = (f"{path} ({_encoding_name(project.readings[path].encoding)})" for path in paths)
        message = count(
            len(paths),
            "the encoding of {n} file was guessed; if the guess is wrong, save it as UTF-8: {names}",
            "the encodings of {n} files were guessed; where a guess is wrong, save the file as UTF-8: {names}",
            names=listing(names, _NAMES_SHOWN),
        )
        # A hook prints only the gaps that name a rule. This one is worth that only when such a file changes.
        is_changed = project.change is not None and not project.change.paths.isdisjoint(paths)
        yield NotChecked("guessed-encoding", len(paths), message, ("file/unreadable",) * is_changed, paths)


def _rules_not_run(project: Project, enabled: Collection[str], options: Options) -> Iterator[NotChecked]:
    if off := [rule.name for rule in project.rules.values() if rule.default != "off" and rule.name not in enabled]:
        names = listing(off, _NAMES_SHOWN)
        message = count(len(off), "{n} rule is off: {names}", "{n} rules are off: {names}", names=names)
        yield NotChecked("rules-off", len(off), message, routine=True)
    skipped = tuple(name for name in enabled if project.rules[name].needs_change)
    if project.tree.git is None:
        yield NotChecked(
            NO_CHANGE, len(skipped), say("no change was judged, since that needs git and a repository"), skipped
        )
    elif options.in_ci and not _checks_a_commit(project):
        message = say("no committed change was judged; name one with `--base REF`, such as `--base origin/main`")
        yield NotChecked(NO_CHANGE, len(skipped), message, skipped)


def _checks_a_commit(project: Project) -> bool:
    """Whether the change spans commits, or is one that is being made."""
    change = project.change
    return change is not None and (change.has_commits or (project.tree.is_snapshot and bool(change.differences)))


def _files_not_read(project: Project) -> Iterator[NotChecked]:
    # A kind reports its own optional files, with the rules that lacked them.
    optional = {path for path, companion in project.companions.items() if companion.optional}
    unread = [path for path in project.unread_in_scope() if path not in optional and not project.is_inherited(path)]
    if unread:
        message = count(
            len(unread),
            "{n} file could not be read: {names}",
            "{n} files could not be read: {names}",
            names=listing(unread, _NAMES_SHOWN),
        )
        yield NotChecked("unreadable", len(unread), message)
    known = set(project.tree.files).union(*project.found.values()) if project.config.exclude else ()
    if excluded := sum(project.boundary.excludes(path) and project.in_scope(path) for path in known):
        message = count(excluded, "{n} file is excluded by the config", "{n} files are excluded by the config")
        yield NotChecked("excluded", excluded, message, routine=True)
    submodules = [path for path in project.tree.submodules if project.in_scope(path) and not project.is_inherited(path)]
    if submodules:
        message = count(
            len(submodules),
            "{n} submodule is a repository of its own: {names}",
            "{n} submodules are repositories of their own: {names}",
            names=listing(submodules, _NAMES_SHOWN),
        )
        yield NotChecked("submodules", len(submodules), message, routine=True)
    if nested := [root for root in project.nested_roots if project.in_scope(root)]:
        message = count(
            len(nested),
            "{n} folder is a project of its own, to be checked with --root: {names}",
            "{n} folders are projects of their own, to be checked with --root: {names}",
            names=listing(nested, _NAMES_SHOWN),
        )
        yield NotChecked(NESTED_PROJECT, len(nested), message, paths=tuple(nested))

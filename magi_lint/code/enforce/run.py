"""Runs checks over a tree. A file is examined once for each content that it has had at its path."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import filterfalse
from typing import NamedTuple

from magi_lint.base import language, limits, storage
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say, shorten
from magi_lint.base.storage import Memo, digest
from magi_lint.code.enforce import syntax
from magi_lint.code.enforce.caches import ImportResolution, OutcomeCache
from magi_lint.code.enforce.checks import Scope
from magi_lint.code.enforce.examining import (
    Examiner,
    Hit,
    Outcome,
    applies_to_type,
    forbidden_imports,
    is_local,
    uncompiled_pattern,
)
from magi_lint.code.enforce.local_imports import part_named
from magi_lint.code.enforce.manifests import may_be_other_text
from magi_lint.code.enforce.model import (
    BY_NAME_KINDS,
    EXISTENCE_KINDS,
    FULL_PATH_KINDS,
    AdrCheck,
    Check,
    InvalidCheck,
    Verdict,
    Violation,
)
from magi_lint.code.files import FileIndex, tracked_files
from magi_lint.core.project import Project

_BYTES_IN_A_BATCH = 16_000_000
#: Examining this many files takes about as long as starting the workers.
_FILES_WORTH_WORKERS = 300


class _Job(NamedTuple):
    path: str
    #: The checks that apply to it.
    positions: tuple[int, ...]
    data: bytes


class _Tally(NamedTuple):
    """What one check found in all files."""

    #: Each with its file.
    hits: list[tuple[str, Hit]]
    #: The types of the files that it read.
    types: set[str]
    #: The files whose language it does not know, and their types.
    unknown_files: list[str]
    unknown_types: set[str]


class CheckRun:
    """One run of some checks over the whole tree. Files are examined on construction."""

    def __init__(self, project: Project, declared: Sequence[AdrCheck], memo: Memo) -> None:
        self._project, self._declared, self._memo = project, declared, memo
        self._checks = [it.check for it in declared]
        self._scopes = [Scope(project, it) for it in declared]
        self._examiner = Examiner(self._checks)
        self._tracked = project.derive(tracked_files)
        self._key = digest("enforce", language.current(), repr([scope.key for scope in self._scopes]))
        self._too_slow: dict[int, str] = {}
        #: Files that were not examined, with the cause and the checks that apply. They are tried again on each run.
        self.unread: dict[str, tuple[Unreadable, tuple[int, ...]]] = {}
        #: The outcomes of `forbid-file` and `require-file` on those files, which need only a name.
        self._by_name_outcomes: list[tuple[Outcome, list[str]]] = []
        if any(check.kind in ("forbid-import", "forbid-code", "tested-by") for check in self._checks):
            syntax.parse("", "python")  # report a missing ast-grep, even if no file needs parsing today
        #: Each distinct outcome, with its files.
        self.outcomes: list[tuple[Outcome, list[str]]] = self._outcomes()
        #: The manifests and configs that cannot be parsed. `verdicts` may add to them.
        self.unparsed = {
            path: Unreadable(it.cause, it.line) for it, paths in self.outcomes if it.cause for path in paths
        }

    def _outcomes(self) -> list[tuple[Outcome, list[str]]]:
        stored = OutcomeCache(self._memo, self._key, self._content_ids())
        examined: Iterable[tuple[str, Outcome | None]] = self._examine(list(stored.missing))
        if len(stored.missing) > _FILES_WORTH_WORKERS:
            examined = self._project.progress(examined, len(stored.missing), say("Checking the code"))
        dumps = cache(storage.dumps)
        for path, outcome in examined:
            if outcome is not None:
                stored.put(path, dumps(outcome))
        # Time depends on the machine, so a run that ran out of it proves nothing for the next.
        if not self._too_slow:
            stored.save()
        return [(storage.loads(outcome), paths) for outcome, paths in stored.grouped.items()]

    def _content_ids(self) -> dict[str, str]:
        """An id of each file's content. A file that git has no blob of is read, if a check needs its content."""
        tree = self._project.tree
        blobs = self._tracked.blobs if self._tracked else {}
        # The usual case in a hook, and much quicker to test than to look up each path.
        are_all_stored = len(blobs) == len(tree.files) and all(blobs.values()) and list(blobs) == tree.files
        others = () if are_all_stored else filterfalse(blobs.get, tree.files)
        unstored = [path for path in others if not path.endswith("/") and tree.has(path)]
        contents = blobs | dict.fromkeys(unstored, "")
        wanted = [path for path in unstored if self._needs_content(self._positions(path))]
        for path, content in zip(wanted, tree.read_all(wanted, limits.RECORD_BYTES), strict=True):
            contents[path] = digest(content) if isinstance(content, bytes) else "unread"
        for path in filter(contents.__contains__, self._project.records):
            contents[path] += " record"
        return contents

    @cached_property
    def _selections(self) -> list[tuple[Scope, Check, list[int]]]:
        """The checks, grouped by the files that they read, so that each group tests a path once."""
        found: dict[object, tuple[Scope, Check, list[int]]] = {}
        for position, (scope, check) in enumerate(zip(self._scopes, self._checks, strict=True)):
            found.setdefault((scope.extent, check.kind, check.files), (scope, check, []))[2].append(position)
        return list(found.values())

    def _positions(self, path: str) -> tuple[int, ...]:
        """The positions of the checks that apply to a file."""
        found: list[int] = []
        for scope, check, positions in self._selections:
            if scope.covers(path) and applies_to_type(check, path):
                found += positions
        if path in self._project.records:
            # An ADR quotes what its own checks forbid.
            found = [it for it in found if self._declared[it].adr != path or self._checks[it].kind in BY_NAME_KINDS]
        return tuple(found)

    def _needs_content(self, positions: tuple[int, ...]) -> bool:
        return any(self._checks[it].kind not in BY_NAME_KINDS for it in positions)

    def _examine(self, paths: Sequence[str]) -> Iterator[tuple[str, Outcome | None]]:
        """The outcome of each path; None for a file that could not be read."""
        wanted: dict[str, tuple[int, ...]] = {}
        for path in paths:
            if self._needs_content(positions := self._positions(path)):
                wanted[path] = positions
            else:
                yield path, self._examiner.examine(path, positions, b"") if positions else Outcome()
        batch: list[_Job] = []
        size = 0
        for path, content in self._contents(list(wanted)):
            if isinstance(content, Unreadable):
                by_name = tuple(it for it in wanted[path] if self._checks[it].kind in BY_NAME_KINDS)
                self.unread[path] = (content, tuple(it for it in wanted[path] if it not in by_name))
                self._by_name_outcomes.append((self._examiner.examine(path, by_name, b""), [path]))
                yield path, None
                continue
            batch.append(_Job(path, tuple(filterfalse(self._too_slow.__contains__, wanted[path])), content))
            if (size := size + len(content)) > _BYTES_IN_A_BATCH:
                yield from self._examine_batch(batch)
                batch, size = [], 0
        yield from self._examine_batch(batch)

    def _contents(self, paths: list[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        tree, limit = self._project.tree, limits.RECORD_BYTES
        read = (
            self._tracked.contents(paths, limit)
            if self._tracked
            else zip(paths, tree.read_all(paths, limit), strict=True)
        )
        for path, content in read:
            if content is None:
                yield path, Unreadable(say("git lacks its content"))
            elif isinstance(content, bytes) and len(content) > limit:
                cause = say("it is past the limit of {limit} {unit}", limit=f"{limit:,}", unit=say("bytes"))
                yield path, Unreadable(cause)
            else:
                yield path, content

    def _examine_batch(self, batch: list[_Job]) -> Iterator[tuple[str, Outcome]]:
        if not batch:
            return
        is_large = len(batch) > _FILES_WORTH_WORKERS
        # The workers get an examiner of their own, since compiled patterns are not worth sending.
        mapping, examiner = (self._project.parallel_map, Examiner(self._checks)) if is_large else (map, self._examiner)
        for job, outcome in zip(batch, mapping(examiner, *zip(*batch, strict=True)), strict=True):
            for position in outcome.too_slow:
                self._too_slow.setdefault(position, job.path)
            yield job.path, outcome

    def verdicts(self) -> list[Verdict]:
        tallies = [_Tally([], set(), [], set()) for _ in self._checks]
        for outcome, paths in (*self.outcomes, *self._by_name_outcomes):
            for position in outcome.read_by:
                tallies[position].types.add(outcome.file_type)
            for position in outcome.unknown_to:
                tallies[position].unknown_files.extend(paths)
                tallies[position].unknown_types.add(outcome.file_type)
            for path in paths if outcome.hits or outcome.imports else ():
                for hit in (*outcome.hits, *self._local_hits(path, outcome)):
                    tallies[hit.check].hits.append((path, hit))
        if any(outcome.imports for outcome, _ in self.outcomes):
            self._resolution.save()
            self.unparsed |= self._resolution.unparsed
        return [self._verdict(position, tally) for position, tally in enumerate(tallies)]

    @cached_property
    def _resolution(self) -> ImportResolution:
        return ImportResolution(self._project.tree, self._tracked.blobs if self._tracked else {}, self._memo, self._key)

    def _local_hits(self, path: str, outcome: Outcome) -> Iterator[Hit]:
        for hit in outcome.undecided:
            is_forbidden = partial(self._resolution.covers, self._checks[hit.check].values[hit.value], path)
            yield from (Hit(hit.check, hit.value, *it) for it in forbidden_imports(outcome.imports, is_forbidden))

    def _verdict(self, position: int, tally: _Tally) -> Verdict:
        declared, check = self._declared[position], self._checks[position]
        if invalid := self._why_invalid(position, sorted(tally.types), sorted(tally.unknown_types)):
            return Verdict(declared, invalid=invalid)
        has_unread_file = any(position in positions for _, positions in self.unread.values()) or any(
            position in it.read_by and not all(map(may_be_other_text, paths)) for it, paths in self.outcomes if it.cause
        )
        is_empty = not (tally.types or has_unread_file or check.kind in FULL_PATH_KINDS)
        if check.kind in EXISTENCE_KINDS:
            found = {hit.value for _, hit in tally.hits}
            absent = (value for index, value in enumerate(check.values) if index not in found)
            # A file that could not be read may well have it.
            violations = [] if has_unread_file or is_empty else [Violation(value) for value in absent]
        else:
            places: dict[object, Violation] = {}
            for path, hit in sorted(tally.hits, key=lambda it: it[1].span or ()):
                # A check that forbids something reports each line once.
                place = (path, hit.span and hit.span.line, hit.value if check.kind.startswith("require") else 0)
                places.setdefault(place, Violation(check.values[hit.value], path, hit.span, hit.text))
            violations = sorted(places.values(), key=lambda it: (it.path, it.span or (), it.value))
        return Verdict(
            declared,
            violations=tuple(violations),
            is_empty=is_empty and not check.allow_empty,
            absent_entries=() if check.allow_empty else tuple(self._absent_entries(check)),
            unmatched_globs=() if is_empty or check.allow_empty else tuple(self._unmatched_globs(declared)),
            unknown_files=tuple(tally.unknown_files),
        )

    def _unmatched_globs(self, declared: AdrCheck) -> Iterator[str]:
        """The globs under `in` that match no file, while another does."""
        check, files = declared.check, self._project.derive(FileIndex)
        own = [glob for glob in check.scope if not glob.negated and glob.place == check.line]
        return (glob.text for glob in own if len(own) > 1 and not any(files.matching(glob, declared.base)))

    def _absent_entries(self, check: Check) -> Iterator[str]:
        """The `./` entries that name nothing in the repository."""
        files = self._project.derive(FileIndex)
        for entry in filter(is_local, check.values if check.kind == "forbid-import" else ()):
            candidates = files.starting_with(entry[2:].partition("*")[0].rstrip("/"))
            if all(part_named(entry, path) is None for path in candidates):
                yield entry

    def _why_invalid(self, position: int, types: list[str], unknown_types: list[str]) -> InvalidCheck | None:
        check = self._checks[position]
        if position in self._too_slow:
            return _too_slow(check.line, self._too_slow[position])
        if not check.examples:
            return None
        key = digest("example", language.current(), repr((check, types, unknown_types)))
        try:
            return storage.cached_record(self._memo, key, lambda: self._test_examples(check, types, unknown_types))
        except TimeoutError:
            return _too_slow(check.line, "`example`")

    def _test_examples(self, check: Check, types: list[str], unknown_types: list[str]) -> InvalidCheck | None:
        if check.kind == "forbid-code" and (value := uncompiled_pattern(check, [*types, *unknown_types])):
            message = say("the pattern {name} is not code in any language of its scope", name=check.label(value))
            help = say("write one whole expression or statement, with `$A` for any one part and `$$$` for several")
            return InvalidCheck(check.line, message, help, value)
        if (example := self._examiner.missed_example(check, types)) is None:
            return None
        message = say("the check does not catch its example, `{text}`", text=shorten(" ".join(example.split())))
        help = say(
            "correct the check or the example, which must suit the files that the check reads, and be no comment"
        )
        return InvalidCheck(check.line, message, help, f"example {check.kind} {check.values[0]}")


def _too_slow(line: int, where: str) -> InvalidCheck:
    message = say("the pattern takes too long to run on {path}", path=where)
    help = say("simplify it: a repeat within a repeat, as in `(a+)+`, can take for ever; or leave that file out")
    return InvalidCheck(line, message, help, "too slow")

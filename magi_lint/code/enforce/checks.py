"""The checks that a project's ADRs declare, and the files that each covers. No source file is read here."""

import posixpath
from collections.abc import Iterator

from magi_lint.base import language, limits, storage
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import path_key
from magi_lint.base.storage import Memo, digest
from magi_lint.code.enforce.check_files import check_files, check_files_of
from magi_lint.code.enforce.model import BY_NAME_KINDS, FULL_PATH_KINDS, AdrCheck, Check, CheckBlock, InvalidCheck
from magi_lint.code.files import FileIndex, ancestors, covers
from magi_lint.code.living import is_vendored
from magi_lint.code.references.record_index import RecordFolders
from magi_lint.core.project import Project
from magi_lint.core.rule import Waiver
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import RETIRED, Adr, LoggedAdr, YamlBlock
from magi_lint.kinds.adr.names import CHECK_FILE_SUFFIXES
from magi_lint.repository.tree import Tree, Version

#: A folder of documents is no package, though a site's generator may keep a `src` or a `package.json` there.
_DOCS = frozenset({"doc", "docs", "documentation"})


class Scope:
    """The files that a check covers."""

    def __init__(self, project: Project, declared: AdrCheck) -> None:
        self._project, self._check, self._base = project, declared.check, declared.base
        check, config = declared.check, project.config
        self._included = [glob for glob in check.scope if not glob.negated]
        self._excepted = [glob for glob in check.scope if glob.negated]
        self._heads = tuple(self._base + glob.head for glob in self._included) or ("",)
        # Vendored files, excluded files and records are covered only if a glob points into them.
        own_globs = [*self._included, *check.files]
        heads = [self._base + glob.head for glob in own_globs if glob.head]
        self._is_by_name = check.kind in BY_NAME_KINDS
        self._takes_vendored = any(is_vendored(f"{glob.text}/") for glob in own_globs)
        self._takes_excluded = check.kind in FULL_PATH_KINDS or any(map(project.boundary.excludes, heads))
        self._takes_records = bool(check.files) or any(
            head in project.records or head.rstrip("/") in project.derive(RecordFolders).folders for head in heads
        )
        globs = [(glob.head, glob.regex, glob.negated) for glob in check.scope]
        takes = (self._is_by_name, self._takes_vendored, self._takes_excluded, self._takes_records)
        #: Two scopes with the same extent cover the same files.
        self.extent = repr((self._base, globs, takes))
        examples = check.examples if check.kind == "forbid-code" else ()
        own = declared.adr if self._takes_records else ""
        #: For the cache: all that the check's outcome depends on, other than the file.
        self.key = (
            self.extent,
            check.kind,
            check.values,
            examples,
            own,
            config.exclude,
            config.inherit,
            config.baseline,
        )

    def covers(self, path: str) -> bool:
        """Whether the path is in scope, whatever the file's type. The file need not exist."""
        if path.isascii() and not path.startswith(self._heads):
            return False
        project, inner = self._project, path[len(self._base) :]
        if not path.startswith(self._base) or (self._included and not any(covers(it, inner) for it in self._included)):
            return False
        if project.is_inherited(path) or (self._excepted and any(covers(glob, inner) for glob in self._excepted)):
            return False
        # These files quote the very text that a check forbids.
        if path == project.config.baseline or path.endswith(CHECK_FILE_SUFFIXES):
            return self._is_by_name
        return (
            (self._takes_records or path not in project.records)
            and (self._takes_vendored or not is_vendored(path))
            and (self._takes_excluded or not project.boundary.excludes(path))
        )

    def applies_to(self, path: str) -> bool:
        """Whether it covers the file, and the file is of the type, or has the name, that the check is about."""
        from magi_lint.code.enforce.examining import applies_to_type  # noqa: PLC0415  (only for a project that has checks)

        is_named = not self._check.files or any(covers(glob, path) for glob in self._check.files)
        return is_named and self.covers(path) and applies_to_type(self._check, path)


def read_checks(memo: Memo, source: YamlBlock | Version) -> CheckBlock:
    """The checks in a block of an ADR, or in the file beside it."""

    def read() -> CheckBlock:
        from magi_lint.code.enforce import reader  # noqa: PLC0415  (on the first cache miss)

        if isinstance(source, Version):
            return reader.read_file(decode(source.read()).text)
        return reader.read_block(source.text, source.line)

    content = source.id if isinstance(source, Version) else f"{source.line}:{source.text}"
    return storage.cached_record(memo, digest("checks", language.current(), content), read)


def blocks_of(memo: Memo, tree: Tree, adr: Adr, beside: list[str]) -> Iterator[tuple[str, CheckBlock]]:
    """Each block of an ADR's checks, with the file that it stands in."""
    for block in adr.yaml_blocks:
        yield adr.path, read_checks(memo, block)
    for path in beside:
        try:
            yield path, read_checks(memo, tree.version(path, limits.RECORD_BYTES))
        except Unreadable as problem:
            message = say("the checks cannot be read: {cause}", cause=problem.cause)
            yield path, CheckBlock(invalid=(InvalidCheck(problem.line, message, say("save it as UTF-8"), "file"),))


def with_default_scope(check: Check, adr: Adr) -> Check:
    """The check with its ADR's scope, if it has no `in` of its own and does not name its files in full."""
    if any(not glob.negated for glob in check.scope) or check.kind in FULL_PATH_KINDS:
        return check
    return check._replace(scope=(*(glob for glob in adr.ties.scope if glob.is_path), *check.scope))


def bind(project: Project, adr: Adr, path: str, check: Check) -> AdrCheck:
    """The check with its ADR, its effective scope and the folder that the scope is relative to."""
    files = project.derive(FileIndex)
    if (scoped := with_default_scope(check, adr)) != check:
        return AdrCheck(adr.path, path, scoped, files.base_of(adr))
    packages = [] if any(it.text.startswith("/") for it in check.scope) else _packages(project, adr.path)
    return AdrCheck(adr.path, path, check, files.base_among(packages, check.scope))


def _packages(project: Project, adr: str) -> list[str]:
    """The folders above an ADR's own from which its globs may start, the nearest first."""
    above = () if project.is_inherited(adr) else ancestors(posixpath.dirname(adr))
    return [f"{it}/" for it in above if it and _DOCS.isdisjoint(it.lower().split("/"))]


def ambiguous_paths(project: Project, declared: AdrCheck) -> Iterator[tuple[str, str]]:
    """Each glob or name that skips files its author may have meant, with the spelling that would cover them."""
    files, check = project.derive(FileIndex), declared.check
    scope, packages = Scope(project, declared), _packages(project, declared.adr)
    named = check.files if check.kind == "forbid-file" else ()

    def is_covered(path: str) -> bool:
        return scope.covers(path) and (not named or any(covers(it, path) for it in named))

    for glob in (it for it in (*check.scope, *named) if not it.text.startswith(("/", "**"))):
        text = glob.text.removeprefix("!").removeprefix("./")
        others = {f"/{it}{text}": files.matching(glob, it) for it in packages}
        if glob.regex and "/" not in glob.text and not glob.negated:
            everywhere = files.starting_with("" if glob in named else declared.base)
            others[f"**/{text}"] = (it for it in everywhere if covers(glob, it.rpartition("/")[2]))
        for spelling, paths in reversed(others.items()):
            if any(is_covered(it) == glob.negated and not (is_vendored(it) or it in project.records) for it in paths):
                yield glob.text, spelling
                break
    for value in check.values if check.kind == "forbid-import" else ():
        if "/" in value.strip("/") and not value.startswith("./") and any(files.starting_with(f"{value.rstrip('/')}/")):
            yield value, f"./{value}"


class Checks:
    """The checks of the ADRs that are in force or proposed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.in_force: list[AdrCheck] = []
        self.proposed: list[AdrCheck] = []
        self.invalid: list[tuple[str, InvalidCheck]] = []
        self.waivers: dict[str, list[Waiver]] = {}
        beside = {path_key(path): path for path in project.derive(check_files)}
        orphans = set(beside.values())
        collection, seen = project.derive(AdrCollection), set()
        for adr in sorted(project.of(Adr), key=lambda adr: collection.original(adr.path) != adr.path):
            files = [beside[key] for key in map(path_key, check_files_of(adr.path)) if key in beside] if beside else []
            orphans.difference_update(files)
            if not (files or adr.yaml_blocks) or collection.is_retired(adr.path):
                continue
            for path, block in blocks_of(project.memo, project.tree, adr, files):
                self.invalid += [(path, it) for it in block.invalid]
                self.waivers[path] = list(block.waivers)
                for declared in (bind(project, adr, path, check) for check in block.checks):
                    # A translation repeats the checks of its original.
                    if (key := (collection.original(adr.path), _requirement(declared.check))) not in seen:
                        seen.add(key)
                        (self.proposed if adr.state == "proposed" else self.in_force).append(declared)
        self.invalid += [(path, _orphan()) for path in sorted(orphans) if not self._has_unread_adr(path)]
        for logged in (it for it in collection.logged if it.state not in RETIRED):
            blocks = (read_checks(project.memo, block) for block in logged.yaml_blocks)
            self.invalid += [(logged.path, _in_a_log(logged, it)) for it in blocks if it.checks or it.invalid]

    def _has_unread_adr(self, check_file: str) -> bool:
        """Whether the file belongs to an ADR that is excluded or unreadable."""
        others = (path for path in self._project.found["adr"] if not path.endswith(CHECK_FILE_SUFFIXES))
        unread = (path for path in others if path in self._project.unreadable or not self._project.includes(path))
        return any(check_file in check_files_of(path) for path in unread)


def _orphan() -> InvalidCheck:
    message = say("no ADR has this file's stem, so its checks never run")
    return InvalidCheck(1, message, say("name it `<the ADR's stem>.enforce.yaml`, or delete it"), "orphan")


def _in_a_log(logged: LoggedAdr, block: CheckBlock) -> InvalidCheck:
    line = min(it.line for it in (block.checks or block.invalid))
    message = say("a decision in a one-file log cannot carry checks, so these never run")
    return InvalidCheck(line, message, say("give this decision a file of its own"), f"logged {logged.number}")


def _requirement(check: Check) -> tuple[object, ...]:
    """A key that is equal for checks that require the same, however they are written."""
    included, excepted = check.globs(negated=False), check.globs(negated=True)
    return check.kind, frozenset(check.values), included, excepted, check.allow_empty

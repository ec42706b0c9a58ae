"""Which files are living: they describe the project as it is, so what they cite must exist."""

from functools import lru_cache

from magi_lint.base.paths import VENDORED, is_changelog, is_foreign, is_under
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import is_template
from magi_lint.kinds.plans import layout
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.schedule import Schedule
from magi_lint.repository.root import CONFIG_NAMES

_VENDORED = VENDORED | {"third-party", "thirdparty", "3rdparty", "vendored", "_vendor", "bower_components", ".yarn"}
#: In lower case, `pods` is as likely a folder of the project's own.
_VENDORED_AS_WRITTEN = frozenset({"Pods", "Carthage", "Godeps"})
_GENERATED_NAME = pattern(
    r".*(?:[.-]lock(?:\.json|\.yaml|file|b)?|\.min\.(?:js|css)|\.(?:js|css)\.map|\.pb\.go|_pb2\.pyi?"
    r"|[._]generated\.\w+)|go\.sum|npm-shrinkwrap\.json"
)
_GENERATED_NOTICE = pattern(
    r"(?im)^\W*(?:@generated\b|(?:this (?:file|code) (?:is|was|has been) )?(?:auto-?|automatically )generated\b"
    r"|this (?:file|code) (?:is|was|has been) @?generated\b"
    r"|.*generated.*do not (?:edit|modify)|do not edit\b.*generated)"
)
_NOTICE_LINES, _NOTICE_CHARACTERS = 10, 1000

_TEST_FOLDER = (
    r"__(?:tests?|fixtures?|snapshots?|mocks?)__|(?:[^/]*[-_.])?(?:tests?|fixtures?)(?:[-_][^/]*)?|test(?:data|cases?)"
    r"|(?:integration|unit|e2e)tests?|e2e|snapshots|goldens?"
)
_PAST_FOLDER = r"_?archive[ds]?|\.changesets?|changelogs?(?:\.d)?|release[-_]?notes|newsfragments"
_TEST_FILE = (
    r"test_.*\.(?:py|sh|c|cpp|rb)|.*[._-](?:test|tests)\.\w+|.*[._]spec\.(?:[cm]?[jt]sx?|rb)|conftest\.py|.*\.snap"
    r"|.*\.test[-_]\w+\.\w+"
)
_PAST_FILE = r".*\.(?:log|out|jsonl|ndjson|patch|diff)"
_OTHER_FOLDER = pattern(rf"(?:^|/)(?:{_TEST_FOLDER}|{_PAST_FOLDER})(?:/|$)")
_OTHER_FILE = pattern(rf"{_TEST_FILE}|{_PAST_FILE}")
_TEST_CLASS = pattern(r"[a-z0-9](?:Tests?|IT|Spec)\.(?:java|kt|cs|scala|swift|php|groovy)$")
_DATED = pattern(r"(?:19|20)\d\d-[01]\d-[0-3]\d")


def is_vendored(path: str) -> bool:
    """Whether a file lies in a folder of other people's code."""
    return _is_vendored_folder(path.rpartition("/")[0])


@lru_cache(maxsize=1 << 10)
def _is_vendored_folder(folder: str) -> bool:
    return any(part in _VENDORED_AS_WRITTEN or part.lower() in _VENDORED for part in folder.split("/"))


@lru_cache(maxsize=1 << 10)
def _is_living_folder(folder: str) -> bool:
    return not (is_foreign(folder) or _is_vendored_folder(folder) or _OTHER_FOLDER.search(folder.lower()))


def is_generated(path: str, text: str = "") -> bool:
    """Whether a tool writes the file, by its name or by a notice at its top."""
    head = "\n".join(text[:_NOTICE_CHARACTERS].split("\n")[:_NOTICE_LINES])
    return bool(_GENERATED_NAME.fullmatch(path.rpartition("/")[2].lower()) or (head and _GENERATED_NOTICE.search(head)))


class LivingFiles:
    """The set of living files. Tests, archives, changelogs, and vendored or generated files are not in it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        config = project.config
        # These name records for magi-lint's own use, and have rules of their own.
        self._bookkeeping = {config.baseline, config.metrics_path, *CONFIG_NAMES}
        self._files: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        if path not in self._files:
            self._files[path] = self._project.includes(path) and self._is_living(path)
        return self._files[path]

    def _is_living(self, path: str) -> bool:
        record = self._project.records.get(path)
        if isinstance(record, Adr):
            return True
        folder, _, name = path.rpartition("/")
        if not _is_living_folder(folder) or path in self._bookkeeping or path in self._project.unreadable:
            return False
        if any(is_under(path, home) for home in self._project.config.folders.get("plan", layout.FOLDERS)):
            return self._is_current_planning(path, record)
        return not (
            record
            or _DATED.search(name)
            or _OTHER_FILE.fullmatch(name.lower())
            or is_changelog(name)
            or _TEST_CLASS.search(name)
            or is_generated(path)
            or (is_template(path) and path in self._project.found["adr"])
        )

    def _is_current_planning(self, path: str, record: object) -> bool:
        """Whether a GSD file is about work still to do. A phase's notes are history once one of its plans has run."""
        area, name = layout.locate(path)
        if "/milestones/" in path or layout.is_summary(name):
            return False
        phase = self._project.derive(Schedule).phases.get(area.folder)
        finished = phase.finished if phase else {}
        return not (record.superseded or path in finished) if isinstance(record, Plan) else not finished

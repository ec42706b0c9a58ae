"""Which files speak of the project as it is, so that what they cite must be there."""

from magi_lint.base.paths import is_foreign, is_under
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.across import vocabulary as words
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import is_template
from magi_lint.kinds.plans import layout
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.schedule import Schedule
from magi_lint.repository.root import CONFIG_NAMES

_DEAD_FOLDER = pattern(rf"(?:^|/)(?:{words.TEST_FOLDERS}|{words.PAST_FOLDERS})(?:/|$)")
_DEAD_FILE = pattern(rf"{words.TEST_FILES}|{words.PAST_FILES}")
_TEST_CLASS = pattern(r"[a-z0-9](?:Tests?|IT|Spec)\.(?:java|kt|cs|scala|swift|php|groovy)$")
_DATED = pattern(r"(?:19|20)\d\d-[01]\d-[0-3]\d")


class Living:
    def __init__(self, project: Project) -> None:
        self._project = project
        config = project.config
        # These name records for magi-lint's own ends, and have rules of their own.
        self._bookkeeping = {config.baseline, config.metrics_path, *CONFIG_NAMES}
        self._known: dict[str, bool] = {}
        self._dead_folders: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        if path not in self._known:
            self._known[path] = self._project.includes(path) and self._judge(path)
        return self._known[path]

    def _judge(self, path: str) -> bool:
        record = self._project.records.get(path)
        if isinstance(record, Adr):
            return True
        folder, _, name = path.rpartition("/")
        if folder not in self._dead_folders:
            self._dead_folders[folder] = is_foreign(folder) or bool(_DEAD_FOLDER.search(folder.lower()))
        if self._dead_folders[folder] or path in self._bookkeeping or path in self._project.unreadable:
            return False
        if any(is_under(path, home) for home in self._project.config.folders.get("plan", layout.FOLDERS)):
            return self._is_current_planning(path, record)
        is_dated = _DATED.search(name)
        return not (
            record
            or is_dated
            or _DEAD_FILE.fullmatch(name.lower())
            or _TEST_CLASS.search(name)
            or self._is_template(path)
        )

    def _is_template(self, path: str) -> bool:
        return is_template(path) and path in self._project.found["adr"]

    def _is_current_planning(self, path: str, record: object) -> bool:
        """A phase's notes were written for its plans, and are an account of the past once one of those has run."""
        area, name = layout.locate(path)
        if "/milestones/" in path or layout.is_summary(name):
            return False
        phase = self._project.derive(Schedule).phases.get(area.folder)
        finished = phase.finished if phase else {}
        return not (record.superseded or path in finished) if isinstance(record, Plan) else not finished

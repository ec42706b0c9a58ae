"""What was read from each record."""

from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.kinds.catalogue import CATALOGUE, KINDS
from magi_lint.report.safety import inert, json_text


class Inspection:
    def __init__(self, project: Project) -> None:
        self._project = project
        surveyed = [result for kind in KINDS for result in kind.survey(project)]
        self._passed_over = [
            path
            for gap in surveyed
            if isinstance(gap, NotChecked) and gap.reason == "not-a-record"
            for path in gap.paths
        ]
        self._records = [(CATALOGUE.kind_of(record), record) for record in project.asked_about()]
        self.unreadable = project.unread_in_scope()

    def as_json(self) -> str:
        records = [
            {"kind": kind.name, "path": record.path, **kind.describe(self._project, record)}
            for kind, record in self._records
        ]
        unreadable = [
            {"path": path, "line": reading.line, "cause": reading.cause} for path, reading in self.unreadable.items()
        ]
        return json_text({"version": 1, "records": records, "unreadable": unreadable, "not_records": self._passed_over})

    def as_text(self) -> str:
        lines = []
        for kind, record in self._records:
            lines.append(f"{record.path} ({kind.name})")
            lines += [
                f"{line:>6}  {text}"
                for line, text in sorted(kind.outline(self._project, record), key=lambda item: item[0])
            ]
        lines += [
            f"{path}:{reading.line}: cannot be read: {reading.cause}" for path, reading in self.unreadable.items()
        ]
        lines += [f"{path}: not taken for a record" for path in self._passed_over]
        return "".join(inert(line) + "\n" for line in lines)

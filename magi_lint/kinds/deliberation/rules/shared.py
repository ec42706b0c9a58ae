"""What the rules on atoms have in common."""

from collections.abc import Iterator, Sequence

from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, cases
from magi_lint.kinds.deliberation.model import Atom, AtomTable

_MOST_RELATED = 5
_MOST_IN_A_SUBJECT = 20


def tables(project: Project) -> Iterator[tuple[Case, AtomTable]]:
    return ((case, table) for case in cases(project) for table in case.deliberation.tables)


def places(path: str, atoms: Sequence[Atom], message: str) -> tuple[Related, ...]:
    return tuple(Related(path, atom.line, message) for atom in atoms[:_MOST_RELATED])


def subject_of(ids: Sequence[str]) -> str:
    return " ".join(ids[:_MOST_IN_A_SUBJECT])

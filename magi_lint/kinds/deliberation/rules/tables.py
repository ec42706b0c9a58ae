"""Rules on the form of a decomposition table."""

from magi_lint.base.language import listing, say
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import protocol
from magi_lint.kinds.deliberation.ledger import atom_tables, cases
from magi_lint.kinds.deliberation.model import Atom
from magi_lint.markup.text import Stated

RULES = RuleSet()


def _unseen_table(path: str, cause: Stated) -> Fault:
    return Fault(path, cause.line, say("Markdown does not see this decomposition table"), cause.text)


@RULES.add("atoms/table-missing", "error")
def table_missing(project: Project) -> Faults:
    """An AoT log has no decomposition table, or one with no rows.

    The table is where each atom declares its state. Without it, no order can be derived or checked.

    Bad:
        Mode: AoT

    Good:
        Mode: AoT

        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
    """
    add = say("add a table with the columns `Atom | Decision | Reads | Writes`, and a row for each atom")
    for case in cases(project):
        deliberation = case.deliberation
        if not deliberation.tables and deliberation.broken_tables and not case.is_lightweight:
            yield _unseen_table(case.path, deliberation.broken_tables[0])
        elif not deliberation.tables and case.mode and not (case.is_lightweight or deliberation.unread_atoms):
            help, line = deliberation.hints[0][:2] if deliberation.hints else (add, case.mode.line)
            message = say("this AoT log has no decomposition table")
            yield Fault(case.path, line, message, help, pending=not deliberation.probes)
        for table in deliberation.tables:
            if not table.atoms:
                message = say("the decomposition table has no rows")
                yield Fault(case.path, table.line, message, add, table.subject, pending=not deliberation.probes)


@RULES.add("atoms/broken-table", "warning")
def broken_table(project: Project) -> Faults:
    """Part of an atom table does not render as it was meant.

    A pipe in a code span splits its cell, and a blank line ends the table. Readers on GitHub then see other
    state than the writer declared.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a filter | `grep|sort` | filter policy |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a filter | `grep\\|sort` | filter policy |
    """
    for case in cases(project):
        deliberation = case.deliberation
        # With no table at all, `atoms/table-missing` reports the first.
        for broken in deliberation.broken_tables if deliberation.tables else deliberation.broken_tables[1:]:
            yield _unseen_table(case.path, broken)
        for table in deliberation.tables:
            for cause, line, _ in table.damage:
                message = say("this part of the atom table does not render as meant")
                yield Fault(case.path, line, message, cause, table.subject)


@RULES.add("atoms/state-columns", "error", introduced=protocol.STATE_AND_METRICS)
def state_columns(project: Project) -> Faults:
    """The decomposition table lacks the read or the write column.

    Dependencies and parallelism follow from what each atom reads and writes. Without both, they are only claims.

    Bad:
        | Atom | 判断内容 |
        |---|---|
        | A1 | 保存先を選ぶ |

    Good:
        | Atom | 判断内容 | 読む状態 | 書く状態 |
        |---|---|---|---|
        | A1 | 保存先を選ぶ | 負荷の実測 | 保存方針 |
    """
    for case, table in atom_tables(project):
        columns = (("読む", "読む状態 (Reads)", table.has_reads), ("書く", "書く状態 (Writes)", table.has_writes))
        lacking = {short: name for short, name, has in columns if not has}
        if lacking:
            yield Fault(
                case.path,
                table.line,
                say("the atom table has no column for {columns}", columns=say(" or ").join(lacking.values())),
                say("use the header `| Atom | Decision | Reads | Writes |`, or add your names to the config"),
                f"{table.subject}: {' '.join(lacking)}",
            )


@RULES.add("atoms/declared-dependency", "error", introduced=protocol.STATE_AND_METRICS)
def declared_dependency(project: Project) -> Faults:
    """The decomposition table declares dependencies, parallelism or independence in a column.

    Those are conclusions. Once written down they are believed without proof, so the protocol forbids the column.

    Bad:
        | Atom | Decision | Depends on |
        |---|---|---|
        | A1 | Pick a store | none |
        | A2 | Size it | A1 |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |
    """
    for case, table in atom_tables(project):
        if columns := table.dependency_columns:
            yield Fault(
                case.path,
                columns[0].place,
                say("the column `{column}` declares what must be derived", column=listing(one.text for one in columns)),
                say("remove the column; name an earlier atom's conclusion in the read cell instead"),
                table.subject,
            )


@RULES.add("atoms/empty-state", "error", introduced=protocol.STATE_AND_METRICS)
def empty_state(project: Project) -> Faults:
    """A read or write cell is blank, a bare dash, template text, or an answer that is put off.

    A blank cannot be told from an oversight. An explicit `なし` or `none` is a declaration.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Keep the limit | load figures | - |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Keep the limit | load figures | none |
    """
    for case, table in atom_tables(project):
        damage = {line: cause for cause, line, _ in table.damage}
        for atom in table.atoms:
            for side, cell in (("reads", atom.reads), ("writes", atom.writes)):
                if cell and cell.lack:
                    if side == "reads":
                        message = say("{atom} does not say what it reads", atom=atom.id)
                    else:
                        message = say("{atom} does not say what it writes", atom=atom.id)
                    help = damage.get(atom.line) or say("fill in the cell, or write `なし` (none) if there is nothing")
                    pending = cell.lack == "template"
                    yield Fault(case.path, atom.place_of(cell), message, help, f"{atom.id} {side}", pending=pending)


@RULES.add("atoms/duplicate-id", "error")
def duplicate_id(project: Project) -> Faults:
    """One table has an atom id twice.

    Read cells, sections and probes name atoms by id, so two rows with one id cannot be told apart.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A1 | Size it | prices | capacity plan |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | prices | capacity plan |
    """
    for case, table in atom_tables(project):
        first: dict[str, Atom] = {}
        for atom in table.atoms:
            if first.setdefault(atom.id, atom) is not atom:
                yield Fault(
                    case.path,
                    atom.place,
                    say("{atom} is in this table twice", atom=atom.id),
                    say("give each atom an id of its own"),
                    atom.id,
                    related=(Related(case.path, first[atom.id].line, say("first used here")),),
                )

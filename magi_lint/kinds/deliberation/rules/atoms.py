"""Rules on decomposition tables."""

from collections.abc import Iterator

from magi_lint.base.language import count, listing, say
from magi_lint.base.ordering import overlaps
from magi_lint.base.paths import leaves_root, tidy
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import editions
from magi_lint.kinds.deliberation.atom_ids import prefix, stem
from magi_lint.kinds.deliberation.ledger import Case, cases
from magi_lint.kinds.deliberation.model import VOICES, Atom, AtomTable, Log

RULES = RuleSet()


def _tables(project: Project) -> Iterator[tuple[Case, AtomTable]]:
    return ((case, table) for case in cases(project) for table in case.deliberation.tables)


def _name(table: AtomTable) -> str:
    return f"table of {table.atoms[0].id}" if table.atoms else "empty table"


def _places(path: str, atoms: list[Atom], message: str) -> tuple[Related, ...]:
    return tuple(Related(path, atom.line, message) for atom in atoms[:5])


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
        found = case.deliberation
        if not found.tables and found.broken_tables and not case.is_lightweight:
            cause, line, _ = found.broken_tables[0]
            yield Fault(case.path, line, say("Markdown does not see this decomposition table"), cause)
        elif not found.tables and case.log and case.log.mode and case.log.is_aot:
            help, line = found.hints[0][:2] if found.hints else (add, case.log.mode.line)
            yield Fault(case.path, line, say("this AoT log has no decomposition table"), help, pending=not found.probes)
        for table in found.tables:
            if not table.atoms:
                yield Fault(
                    case.path,
                    table.line,
                    say("the decomposition table has no rows"),
                    add,
                    _name(table),
                    pending=not found.probes,
                )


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
        found = case.deliberation
        for cause, line, _ in found.broken_tables[0 if found.tables else 1 :]:
            yield Fault(case.path, line, say("Markdown does not see this decomposition table"), cause)
        for table in found.tables:
            for cause, line, _ in table.damage:
                yield Fault(
                    case.path, line, say("this part of the atom table does not render as meant"), cause, _name(table)
                )


@RULES.add("atoms/state-columns", "error", introduced=editions.STATE_AND_METRICS)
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
    for case, table in _tables(project):
        lacking = [
            name
            for name, has in (("読む状態 (Reads)", table.has_reads), ("書く状態 (Writes)", table.has_writes))
            if not has
        ]
        if lacking:
            yield Fault(
                case.path,
                table.line,
                say("the atom table has no column for {columns}", columns=say(" or ").join(lacking)),
                say("state what each atom reads and what it writes; the order is derived from that"),
                f"{_name(table)}: {' '.join(name[:2] for name in lacking)}",
            )


@RULES.add("atoms/declared-dependency", "error", introduced=editions.STATE_AND_METRICS)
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
    for case, table in _tables(project):
        if columns := table.dependency_columns:
            yield Fault(
                case.path,
                table.line,
                say("the column `{column}` declares what must be derived", column=listing(columns)),
                say("remove the column; name an earlier atom's conclusion in the read cell instead"),
                _name(table),
                columns[0],
            )


@RULES.add("atoms/empty-state", "error", introduced=editions.STATE_AND_METRICS)
def empty_state(project: Project) -> Faults:
    """A read or write cell is blank, a bare dash, or template text.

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
    for case, table in _tables(project):
        damage = {line: cause for cause, line, _ in table.damage}
        for atom in table.atoms:
            for side, cell in (("reads", atom.reads), ("writes", atom.writes)):
                if cell and cell.lack:
                    if side == "reads":
                        message = say("{atom} does not say what it reads", atom=atom.id)
                    else:
                        message = say("{atom} does not say what it writes", atom=atom.id)
                    help = damage.get(atom.line) or say("fill in the cell, or write `なし` (none) if there is nothing")
                    mark = cell.text if len(cell.text) > 1 else ""
                    yield Fault(
                        case.path, atom.line, message, help, f"{atom.id} {side}", mark, pending=cell.lack == "template"
                    )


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
    for case, table in _tables(project):
        first: dict[str, Atom] = {}
        for atom in table.atoms:
            if first.setdefault(atom.id, atom) is not atom:
                yield Fault(
                    case.path,
                    atom.line,
                    say("{atom} is in this table twice", atom=atom.id),
                    say("give each atom an id of its own"),
                    atom.id,
                    atom.id,
                    _places(case.path, [first[atom.id]], say("first used here")),
                )


@RULES.add("atoms/cycle", "error")
def cycle(project: Project) -> Faults:
    """Atoms read each other's conclusions in a circle.

    None of them can be decided first.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | the conclusion of A2 | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |
    """
    for case, table in _tables(project):
        by_id = {atom.id: atom for atom in table.atoms}
        # A circle has an edge that runs against the order of the ids; with an id twice, edges mean nothing.
        may_circle = len(by_id) == len(table.atoms) and any(edge.earlier > edge.later for edge in table.edges)
        for ids in table.order(named_only=True).cycles if may_circle else ():
            first, *rest = (by_id[name] for name in ids)
            yield Fault(
                case.path,
                first.line,
                say("{atoms} read each other's conclusions in a circle", atoms=listing(ids)),
                say("merge them into one atom, or let one of them read facts only"),
                " ".join(ids[:20]),
                first.reads.text if first.reads else "",
                _places(case.path, rest, say("part of the circle")),
            )


@RULES.add("atoms/unknown-reference", "warning")
def unknown_reference(project: Project) -> Faults:
    """A read cell wants the conclusion of an atom that the log does not have.

    The id is mistyped, or the atom was dropped and its readers were not revisited.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Size the store | the conclusion of A4 | capacity plan |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Size the store | load figures | capacity plan |
    """
    for case in cases(project):
        ids = case.deliberation.atom_ids
        for atom in (atom for table in case.deliberation.tables for atom in table.atoms):
            for name in atom.wants:
                if name not in ids and prefix(name) == prefix(atom.id) and stem(name) not in map(stem, ids):
                    yield Fault(
                        case.path,
                        atom.line,
                        say(
                            "{atom} reads the conclusion of {other}, which this log does not have",
                            atom=atom.id,
                            other=name,
                        ),
                        say("correct the id, or add the atom"),
                        f"{atom.id} {name}",
                        name,
                    )


@RULES.add("atoms/write-overlap", "warning")
def write_overlap(project: Project) -> Faults:
    """Two atoms with no order between them write one item.

    Each is decided without knowing the other's conclusion, and the later write undoes the earlier.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | load figures | `app.toml` |
        | A2 | Set the retries | outage report | `app.toml` |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | load figures | `app.toml` |
        | A2 | Set the retries | the conclusion of A1 | `app.toml` |
    """
    for case, table in _tables(project):
        by_id = {atom.id: atom for atom in table.atoms}
        for ids, items in overlaps(table.writes, table.order().unordered_among).items():
            *others, last = (by_id[name] for name in ids)
            yield Fault(
                case.path,
                last.line,
                say("{atoms} all write {items}, with no order between them", atoms=listing(ids), items=listing(items)),
                say("let one read the other's conclusion, or merge them"),
                " ".join(ids[:20]),
                items[0],
                _places(case.path, others, say("also written here")),
            )


@RULES.add("atoms/false-parallel", "warning")
def false_parallel(project: Project) -> Faults:
    """The prose calls atoms parallel or independent, and the table shows otherwise.

    Work that is split on that claim runs on a conclusion that is not there yet.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

        A1 and A2 are independent.

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

        A2 follows A1.
    """
    for case, table in _tables(project):
        order, writes = table.order(), table.writes
        reported = set()
        for claim in table.claims:
            named = claim.atoms[:200]
            reasons = [
                *(
                    say("{later} depends on {earlier}", earlier=one, later=other)
                    for one in named
                    for other in named
                    if one != other and order.leads_to(one, other)
                ),
                *(
                    say("both write {items}", items=listing(items))
                    for items in overlaps({name: writes[name] for name in named}).values()
                ),
            ]
            if reasons and claim.line not in reported:
                reported.add(claim.line)
                yield Fault(
                    case.path,
                    claim.line,
                    say("{atoms} are called parallel, but {reason}", atoms=listing(named), reason=reasons[0]),
                    say("correct the claim, or the table; `magi-lint graph` shows the derived order"),
                    " ".join(named[:20]),
                )


@RULES.add("atoms/missing-path", "warning")
def missing_path(project: Project) -> Faults:
    """A read cell names a repository path that is not there, and was not when the log was committed.

    The atom cannot have read it. Only plain paths whose first folder exists are judged, and none that an atom
    writes or that git ignores.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | `docs/limts.md` | limit policy |
        --- docs/limits.md
        Ten requests a second.

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | `docs/limits.md` | limit policy |
        --- docs/limits.md
        Ten requests a second.
    """
    missing = list(_absent_paths(project))
    if missing and (git := project.tree.git):
        ignored = git.ignored({path for _, _, path in missing})
        commits = git.commits_touching({record.rpartition("/")[0] or "." for record, _, _ in missing})
        existed = git.existed([(commit, path) for record, _, path in missing for commit in commits.get(record, ())])
        missing = [
            (record, atom, path)
            for record, atom, path in missing
            if path not in ignored and not any((commit, path) in existed for commit in commits.get(record, ()))
        ]
        if (unknown := [item for item in missing if item[0] in commits]) and git.is_shallow():
            message = count(
                len(unknown),
                "{n} absent path in a read cell was not looked up, because this clone has no history",
                "{n} absent paths in read cells were not looked up, because this clone has no history",
            )
            yield NotChecked("no-history", len(unknown), message, ("atoms/missing-path",))
            missing = [item for item in missing if item[0] not in commits]
    for record, atom, path in missing:
        message = say("{atom} reads {path}, which does not exist", atom=atom.id, path=path)
        yield Fault(record, atom.line, message, say("correct the path"), f"{atom.id} {path}", path)


def _absent_paths(project: Project) -> Iterator[tuple[str, Atom, str]]:
    for case in cases(project):
        atoms = [atom for table in case.deliberation.tables for atom in table.atoms]
        written = {
            tidy(word)
            for atom in atoms
            if atom.writes
            for item in atom.writes.items
            for word in item.replace("(", " ").split()
        }
        for atom in atoms:
            for path in map(tidy, atom.paths):
                folders = (path[:place] for place, character in enumerate(path + "/") if character == "/")
                if not leaves_root(path) and not project.tree.exists(path) and written.isdisjoint(folders):
                    if path.partition("/")[0] in project.tree.folders:
                        yield case.path, atom, path


@RULES.add("atoms/not-debated", "warning")
def not_debated(project: Project) -> Faults:
    """A row of the first decomposition table has no section.

    The atom was listed, and then nobody debated it.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |

        ## Atom A1: Pick a store
    """
    for log in project.of(Log):
        if log.is_aot and log.deliberation.tables:
            debated = {
                form for section in log.deliberation.sections for name in section.atoms for form in (name, stem(name))
            }
            lacking = [atom for atom in log.deliberation.tables[0].atoms if atom.id not in debated]
            # A log with no sections at all has one fault, not one for each row.
            for atoms in [[atom] for atom in lacking] if debated or not lacking else [lacking]:
                ids = [atom.id for atom in atoms]
                yield Fault(
                    log.path,
                    atoms[0].line,
                    say("no section debates {atoms}", atoms=listing(ids)),
                    say("add a heading such as `## Atom {atom}: ...`, with the three voices", atom=ids[0]),
                    " ".join(ids[:20]),
                    ids[0],
                    pending=True,
                )


@RULES.add("atoms/missing-voice", "warning")
def missing_voice(project: Project) -> Faults:
    """A first-round atom, or a lightweight log, lacks one of the three voices.

    A conclusion that nobody argued against has not been through the protocol.

    Bad:
        Mode: lightweight

        - MELCHIOR: Short names are quicker to type.
        - CASPAR: Use short names.

    Good:
        Mode: lightweight

        - MELCHIOR: Short names are quicker to type.
        - BALTHASAR: They collide with shell commands.
        - CASPAR: Use short names with a prefix.
    """
    help = say("give each voice a turn, as in `**[BALTHASAR]**: ...`")
    for log in project.of(Log):
        found = log.deliberation
        if log.is_lightweight or (found.sections and not log.voices):
            if lacking := [voice for voice in VOICES if voice not in log.voices]:
                message = say("this log has no turn of {voices}", voices=listing(lacking))
                yield Fault(log.path, (log.mode or log.title).line, message, help, " ".join(lacking), pending=True)
        elif found.tables:
            heard: dict[str, set[str]] = {}
            lines: dict[str, int] = {}
            for section in found.sections:
                if not found.probes or section.line < found.probes[0].line:
                    for name in section.atoms:
                        heard.setdefault(name, set()).update(section.voices)
                        lines.setdefault(name, section.line)
            for name in dict.fromkeys(atom.id for atom in found.tables[0].atoms if atom.id in heard):
                if lacking := [voice for voice in VOICES if voice not in heard[name]]:
                    message = say("{atom} has no turn of {voices}", atom=name, voices=listing(lacking))
                    yield Fault(log.path, lines[name], message, help, " ".join([name, *lacking]), pending=True)

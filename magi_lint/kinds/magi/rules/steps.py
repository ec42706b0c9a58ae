"""Rules on the steps that a log's mode calls for."""

from magi_lint.base.language import listing, say, shorten
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import editions
from magi_lint.kinds.deliberation.atom_ids import stem
from magi_lint.kinds.deliberation.ledger import Case, cases
from magi_lint.kinds.deliberation.model import VOICES
from magi_lint.kinds.deliberation.rules.shared import subject_of, tables
from magi_lint.kinds.magi.model import Log

RULES = RuleSet()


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
                    atoms[0].place,
                    say("no section debates {atoms}", atoms=listing(ids)),
                    say("add a heading such as `## Atom {atom}: ...`, with the three voices", atom=ids[0]),
                    subject_of(ids),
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


@RULES.add("probe/missing", "error", introduced=editions.PROBES)
def missing(project: Project) -> Faults:
    """An AoT log has no probe and no opt-out.

    The three voices share one context and its blind spots. The probe is the only independent check.

    Bad:
        Mode: AoT

    Good:
        Mode: AoT

        ## gabriel probe

        - verdict: confirmed
    """
    for case in cases(project):
        log, found = case.record, case.deliberation
        if isinstance(log, Log) and log.is_aot and not (found.probes or found.opt_outs or case.has_unread_probe):
            usual = say("run gabriel and record it with `magi-lint probe record`, or record the user's opt-out")
            help, line = found.hints[-1][:2] if found.hints else (usual, (log.mode or log.title).line)
            yield Fault(log.path, line, say("this AoT log has no gabriel probe and no opt-out"), help, pending=True)


@RULES.add("probe/in-lightweight", "error", introduced=editions.PROBES)
def in_lightweight(project: Project) -> Faults:
    """A lightweight log has a probe.

    The protocol forbids running gabriel in lightweight mode. A decision that needs a probe needs AoT.

    Bad:
        Mode: lightweight

        ## gabriel probe

        - verdict: confirmed

    Good:
        Mode: lightweight
    """
    for case in cases(project):
        for judged in case.probes if case.is_lightweight else ():
            help = say("declare AoT mode and decompose the decision, or leave the probe out")
            yield Fault(case.path, judged.probe.line, say("a lightweight log must not have a probe"), help, judged.name)


@RULES.add("log/unclear", "warning", introduced=editions.PROBES)
def unclear(project: Project) -> Faults:
    """A passage may state the mode, an atom's state, a probe or an opt-out, in words that cannot be read.

    What it says goes unchecked. It is no error, because the step may well have been taken.

    Bad:
        Mode: AoT

        A1 reads the load figures and writes the storage policy.

    Good:
        Mode: AoT

        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
    """
    for case in cases(project):
        found = case.deliberation
        for text, line, _ in found.unread_probes if case.has_unread_probe or not _lacks_a_step(case) else ():
            message = say('"{words}" may be a probe, but its result cannot be read', words=shorten(text))
            yield Fault(case.path, line, message, say("add a line such as `- verdict: confirmed`"), "probe")
        for text, line, _ in found.unread_atoms if case.mode and not case.is_lightweight else ():
            message = say('"{words}" may declare an atom, but cannot be read as a row', words=shorten(text))
            help = say("add a table with the columns `Atom | Decision | Reads | Writes`, and a row for each atom")
            yield Fault(case.path, line, message, help, "atoms")
        opt_out = found.standing_opt_out
        if opt_out and opt_out.unread:
            text, line, _ = opt_out.unread
            message = say('"{words}" may give what the opt-out lacks, but cannot be read', words=shorten(text))
            help = say("state `Reason`, `Declared by` and `Date`, or run the probe")
            yield Fault(case.path, line, message, help, "opt-out")
        if opt_out and opt_out.stand_in:
            message = say('it cannot be told whether "{words}" is the user or L1', words=shorten(opt_out.stand_in))
            help = say("run the probe, or have the user declare the opt-out")
            yield Fault(case.path, opt_out.line, message, help, "declarer")
    for case, table in tables(project):
        for column in table.unclear_columns:
            message = say("the column `{column}` may declare an order", column=shorten(column.text))
            help = say("remove the column; name an earlier atom's conclusion in the read cell instead")
            yield Fault(case.path, column.place, message, help, "column")
        for atom in table.atoms:
            if atom.claim:
                message = say('"{words}" may declare an order', words=shorten(atom.claim.text))
                help = say("name only what the atom reads and writes; the order is derived from that")
                yield Fault(case.path, atom.claim.place, message, help, f"{atom.id} order")
            for side, cell in (("reads", atom.reads), ("writes", atom.writes)):
                if cell and cell.is_unclear:
                    message = say('"{words}" does not seem to name any state', words=shorten(cell.text))
                    help = say("name the files, facts or conclusions, or write `なし` (none) if there is nothing")
                    yield Fault(case.path, atom.place_of(cell), message, help, f"{atom.id} {side}")
    for log in project.of(Log):
        if log.unread_mode:
            message = say('the mode cannot be told from "{words}"', words=shorten(log.unread_mode.text))
            yield Fault(log.path, log.unread_mode.line, message, say("write `AoT` or `lightweight`"), "mode")


def _lacks_a_step(case: Case) -> bool:
    """Whether another rule gives an error where a probe should stand. Then words that may be one need no warning."""
    if not case.probes:
        return isinstance(case.record, Log) and not (case.deliberation.opt_outs or case.is_lightweight)
    last = case.probes[-1]
    return bool(last.probe.next_round or (last.probe.round and last.branch and last.branch.outcome == "re-magi"))

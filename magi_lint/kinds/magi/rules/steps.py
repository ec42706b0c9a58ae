"""Rules on the steps that a log's mode calls for."""

from collections.abc import Collection, Iterator

from magi_lint.base.language import listing, say, shorten
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import protocol
from magi_lint.kinds.deliberation.atom_ids import stem, subject_of
from magi_lint.kinds.deliberation.ledger import cases
from magi_lint.kinds.deliberation.model import VOICES
from magi_lint.kinds.magi.model import Log

RULES = RuleSet()


@RULES.add("atoms/not-debated", "warning", error_when_new=True)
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


def _missing_voices(heard: Collection[str]) -> list[str]:
    return [voice for voice in VOICES if voice not in heard]


def _no_turn_of(voices: list[str], log: Log, help: str) -> Fault:
    message = say("this log has no turn of {voices}", voices=listing(voices))
    return Fault(log.path, (log.mode or log.title).line, message, help, " ".join(voices), pending=True)


@RULES.add("atoms/missing-voice", "warning", error_when_new=True)
def missing_voice(project: Project) -> Faults:
    """A first-round atom, or a lightweight log, lacks one of the three voices.

    A conclusion that nobody argued against has not been through the protocol.

    Bad:
        --- docs/artifacts/2026-03-02-magi-names.md (committed)
        Mode: lightweight

        - MELCHIOR: Short names are quicker to type.
        - CASPAR: Use short names.

    Good:
        --- docs/artifacts/2026-03-02-magi-names.md (committed)
        Mode: lightweight

        - MELCHIOR: Short names are quicker to type.
        - BALTHASAR: They collide with shell commands.
        - CASPAR: Use short names with a prefix.
    """
    help = say("give each voice a turn, as in `**[{voice}]**: ...`", voice="BALTHASAR")
    for log in project.of(Log):
        deliberation = log.deliberation
        if project.adds(log.path) and _missing_voices(log.voices):
            continue  # `log/no-debate` says it
        if log.is_lightweight or (deliberation.sections and not log.voices):
            if lacking := _missing_voices(log.voices):
                yield _no_turn_of(lacking, log, help)
        elif deliberation.tables:
            heard: dict[str, set[str]] = {}
            lines: dict[str, int] = {}
            for section in deliberation.sections:
                if not deliberation.probes or section.line < deliberation.probes[0].line:
                    for name in section.atoms:
                        heard.setdefault(name, set()).update(section.voices)
                        lines.setdefault(name, section.line)
            for name in dict.fromkeys(atom.id for atom in deliberation.tables[0].atoms if atom.id in heard):
                if lacking := _missing_voices(heard[name]):
                    message = say("{atom} has no turn of {voices}", atom=name, voices=listing(lacking))
                    yield Fault(log.path, lines[name], message, help, " ".join([name, *lacking]), pending=True)


@RULES.add("log/no-debate", "error", needs_change=True)
def no_debate(project: Project) -> Faults:
    """In a log that the change adds, one of the three voices has no turn at all.

    Without the debate, the log only dresses up a decision that was already taken.

    Bad:
        Mode: lightweight

        - CASPAR: Use short names.

    Good:
        Mode: lightweight

        - MELCHIOR: Short names are quicker to type.
        - BALTHASAR: They collide with shell commands.
        - CASPAR: Use short names with a prefix.
    """
    for log in project.of(Log):
        if (lacking := _missing_voices(log.voices)) and project.adds(log.path):
            help = say("give each voice a turn, as in `**[{voice}]**: ...`", voice=lacking[0])
            yield _no_turn_of(lacking, log, help)


@RULES.add("probe/missing", "error", introduced=protocol.PROBES, refuses_new_waivers=True)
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
        log, deliberation = case.record, case.deliberation
        if isinstance(log, Log) and log.is_aot and not (deliberation.probes or deliberation.opt_outs):
            usual = say("run gabriel and record it with `magi-lint probe record`, or record the user's opt-out")
            help, line = deliberation.hints[-1][:2] if deliberation.hints else (usual, (log.mode or log.title).line)
            yield Fault(log.path, line, say("this AoT log has no gabriel probe and no opt-out"), help, pending=True)


@RULES.add("probe/in-lightweight", "error", introduced=protocol.PROBES)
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


@RULES.add("log/unclear", "warning", introduced=protocol.PROBES, error_when_new=True)
def unclear(project: Project) -> Faults:
    """A gabriel result, the mode or the atom table is there, but not in a form that can be read.

    What it says goes unchecked. Sentences are not guessed at: state it under a label, or in a table.

    Bad:
        Mode: the usual

    Good:
        Mode: lightweight
    """
    for case in cases(project):
        for field in filter(None, (probe.restated_field for probe in case.deliberation.probes)):
            message = say("this probe states `{field}` twice, with different values", field=field.text)
            yield Fault(case.path, field.line, message, say("keep the line with gabriel's value"), field.text)
        if (text := case.deliberation.unread_atoms) and case.mode and not case.is_lightweight:
            message = say('"{words}" cannot be read as a row of the atom table', words=shorten(text.text))
            help = say("add a table with the columns `Atom | Decision | Reads | Writes`, and a row for each atom")
            yield Fault(case.path, text.line, message, help, "atoms")
    for log in project.of(Log):
        if log.unread_mode:
            message = say('the mode cannot be told from "{words}"', words=shorten(log.unread_mode.text))
            help = say("write `**Mode**: AoT` or `**Mode**: lightweight`")
            yield Fault(log.path, log.unread_mode.line, message, help, "mode")
    yield from (fault._replace(only_when_new=True) for fault in _doubtful_steps(project))


def _doubtful_steps(project: Project) -> Iterator[Fault]:
    """Signs that a step was skipped. Only the author can tell, so they are not raised about an old log."""
    for case in cases(project):
        for judged in case.probes[-1:]:
            turns = {turn.text: turn.line for turn in judged.probe.later_turns}
            if "CASPAR" in turns and not judged.probe.further_round and judged.stated_outcome != "re-magi":
                message = say("CASPAR speaks again after the probe, but the protocol ends that part at Step 3")
                help = say("state what was done on the probe's `- Handling:` line, and the rest in the synthesis")
                yield Fault(case.path, turns["CASPAR"], message, help, "CASPAR")
    for log in project.of(Log):
        for listed in log.long_lists[:1]:
            message = say("the list under `{label}` is long enough to demand AoT", label=listed.text)
            help = say("declare AoT mode, or give the counts: `Mode: lightweight (decision points: 1, options: 2)`")
            yield Fault(log.path, listed.line, message, help, "counts")
        if log.skipped_debate:
            message = say("the log goes from Divergence to Convergence, and does not show the Debate")
            help = say("add `## Step 2: Debate`, with how the voices' differences were met")
            yield Fault(log.path, log.skipped_debate, message, help, "debate")

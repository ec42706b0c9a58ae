"""Rules on a log as a whole."""

from magi_lint.base.dates import first_date
from magi_lint.base.language import say
from magi_lint.core.finding import Fix, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, placeholder_faults
from magi_lint.kinds.deliberation import protocol
from magi_lint.kinds.deliberation.atom_ids import stem
from magi_lint.kinds.deliberation.ledger import cases, ledger
from magi_lint.kinds.magi.model import Log, date_in_name

RULES = RuleSet()


@RULES.add("log/mode-missing", "error", introduced=protocol.PROBES)
def mode_missing(project: Project) -> Faults:
    """No mode is declared at the top of the log.

    The mode decides which steps are due. With none, a log that has a decomposition table is held to the AoT rules.

    Bad:
        # MAGI: flag names

    Good:
        # MAGI: flag names

        **モード**: 軽量モード
    """
    for log in project.of(Log):
        if log.mode is None and log.unread_mode is None:
            yield Fault(
                log.path,
                log.title.line,
                say("the log declares no mode"),
                say("add `**Mode**: AoT` or `**Mode**: lightweight` below the title"),
                pending=not (log.voices or log.deliberation.tables),
            )


@RULES.add("log/mode-mismatch", "error", introduced=protocol.PROBES)
def mode_mismatch(project: Project) -> Faults:
    """A lightweight log has a decomposition, sections for several atoms or an AoT synthesis, or counts that demand AoT.

    Two decision points, three layers or three options call for AoT mode, and so for a probe.

    Bad:
        Mode: lightweight (decision points: 1, options: 4)

    Good:
        Mode: lightweight (decision points: 1, options: 2)
    """
    for log in project.of(Log):
        if log.mode and log.is_lightweight:
            atoms = {stem(name): section.line for section in log.deliberation.sections for name in section.atoms}
            signs = [
                *((line, say("`{count}` demands AoT", count=text)) for text, line, _ in log.aot_counts),
                *((table.line, say("it has a decomposition table")) for table in log.deliberation.tables[:1]),
                *((line, say("it has sections for several atoms")) for line in list(atoms.values())[1:2]),
                *((line, say("it has an AoT synthesis")) for line in filter(None, [log.aot_synthesis])),
            ]
            if signs:
                yield Fault(
                    log.path,
                    log.mode.line,
                    say("the log is declared lightweight, but {sign}", sign=signs[0][1]),
                    say("declare AoT mode and run its steps, the probe among them"),
                    related=tuple(Related(log.path, line, sign) for line, sign in signs if line != log.mode.line),
                )


@RULES.add("log/file-name", "warning", error_when_new=True)
def file_name(project: Project) -> Faults:
    """The log's name is not `YYYY-MM-DD-magi-<purpose>.md`, or its date does not exist.

    People and scripts find logs by that pattern, and `since` takes the date from it.

    Bad:
        --- docs/artifacts/2026-02-31-magi-flags.md
        Mode: lightweight

    Good:
        --- docs/artifacts/2026-02-28-magi-flags.md
        Mode: lightweight
    """
    help = say("rename it to YYYY-MM-DD-magi-<purpose>.md, and change its anchors in the metrics file to match")
    for log in project.of(Log):
        if (date := date_in_name(log.path)) is None:
            yield Fault(log.path, log.title.line, say("this is a MAGI log, but it is not named like one"), help)
        elif first_date(date).impossible:
            message = say("the date {date} in the file name does not exist", date=date)
            yield Fault(log.path, log.title.line, message, help)
    folder = project.config.folders.get("magi", protocol.LOG_FOLDERS)[:1]
    for path in project.derive(ledger).elsewhere if folder else ():
        if date_in_name(path) and project.adds(path) and project.includes(path) and path not in project.readings:
            message = say("this log is outside {folder}, so it is not checked", folder=folder[0])
            help = say(
                "move it there and correct its `anchor` in the metrics file, or add its folder to `folders.magi`"
            )
            yield Fault(path, 1, message, help)


@RULES.add("log/synthesis-missing", "warning", error_when_new=True)
def synthesis_missing(project: Project) -> Faults:
    """An AoT log that is not on hold has no synthesis.

    The atoms' conclusions were never put together into one decision.

    Bad:
        Mode: AoT

    Good:
        Mode: AoT

        ## Synthesis

        Keep sessions in the database.
    """
    parts = {
        "recap": (
            say("the synthesis does not give gabriel's result"),
            say("add `**gabriel probe result**:`, with the verdict"),
        ),
        "final conclusion": (
            say("the synthesis has no final conclusion after gabriel's result"),
            say("add `**Final conclusion**:`, with what holds now"),
        ),
        "action items": (
            say("the final conclusion has no Action Items"),
            say("list them under `**Action Items**:`, or write `none` there"),
        ),
    }
    for case in cases(project):
        log = case.record
        is_waiting = case.escalation or (case.probes and case.probes[-1].due_outcome == "re-magi")
        if is_waiting or not (isinstance(log, Log) and log.is_aot):
            continue
        if log.synthesis is None:
            usual = say("close the log with a `## Synthesis` section"), log.title.line
            help, line = (log.hidden_synthesis or usual)[:2]
            yield Fault(case.path, line, say("this AoT log has no synthesis"), help, pending=not log.hidden_synthesis)
        else:
            line = log.final_conclusion or log.synthesis.line
            for part in log.synthesis_lacks:
                yield Fault(case.path, line, *parts[part], part, pending=True, only_when_new=True)


@RULES.add("log/reflection-step", "warning", introduced=protocol.PROBES, error_when_new=True)
def reflection_step(project: Project) -> Faults:
    """The log uses the abolished Reflection step.

    Reflection had the same voices review their own conclusion. gabriel's independent probe replaced it.

    Bad:
        ## Step 4: Reflection

    Good:
        ## Step 4: gabriel probe
    """
    for log in project.of(Log):
        for line in log.reflections[:1]:
            help = say("an AoT log has a gabriel probe in its place, and a lightweight log ends with CASPAR")
            yield Fault(log.path, line, say("the Reflection step is abolished"), help)


@RULES.add("log/placeholder", "warning", error_when_new=True)
def placeholder(project: Project) -> Faults:
    """Template text was left in the log.

    It looks like a finished step, and records nothing.

    Bad:
        **[CASPAR]**: [fill in: the conclusion]

    Good:
        **[CASPAR]**: Keep sessions in the database.
    """
    for log in project.of(Log):
        # `atoms/empty-state` reports these rows.
        atoms = log.deliberation.atoms
        reported = {atom.line for atom in atoms if any(cell and cell.lack for cell in (atom.reads, atom.writes))}
        yield from placeholder_faults(log.path, (stated for stated in log.placeholders if stated.line not in reported))


@RULES.add("log/notice-not-rendered", "warning")
def notice_not_rendered(project: Project) -> Faults:
    """A notice is written so that Markdown takes it for a link definition, and GitHub shows nothing.

    `[label]: text` with no plain space in the text defines a link, which is true of most Japanese sentences.
    `check --fix` puts the label in bold.

    Bad:
        > [WARNING by gabriel]: 前提が古い。

    Good:
        > **[WARNING by gabriel]**: 前提が古い。
    """
    for log in project.of(Log):
        for label, line, span in log.hidden_notices:
            yield Fault(
                log.path,
                span or line,
                say("Markdown takes this notice for a link definition, so GitHub shows nothing"),
                say("put the label in bold: `**{label}**:`", label=label),
                label,
                fixes=(Fix(log.path, span, f"**{label}**"),) if span else (),
            )

"""`new magi` and `new debate`. Each `[fill in: ...]` mark that they write is a finding until it is replaced."""

import shlex
from collections.abc import Sequence
from datetime import date

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import normalise_path
from magi_lint.base.pattern import unicode_pattern
from magi_lint.commands.probe.sections import blank_turns
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.text import fill_in, literal
from magi_lint.decisions.search import SearchResult, nearest_decisions
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.indexes import link_to
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.debate.kind import OWN_FOLDER
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS
from magi_lint.report.changes import WriteResult
from magi_lint.report.decisions import nearest_lines

_ATOMS = ("A1", "A2")
_LONGEST_SLUG = 60
_WORD = unicode_pattern(r"[^\W_]+")


def slug(title: str) -> str:
    words = "-".join(_WORD.findall(title.lower()))[:_LONGEST_SLUG].strip("-")
    if not words:
        raise UsageError(say("{title} has no letter or digit to name the file by", title=repr(title)))
    return words


def _to_fill_in(prompt: str) -> str:
    return fill_in(prompt, language.current() == "ja")


def _log_skeleton(path: str, title: str, day: date, mode: str, scan: Sequence[str]) -> str:
    """`scan` has the paragraphs of its ADR scan."""
    voices = blank_turns(language.current() == "ja")
    stated = say("lightweight") if mode == "lightweight" else say("AoT")
    blocks = [f"# MAGI: {literal(title)}", say("- **Date**: {day}\n- **Mode**: {mode}", day=day, mode=stated)]
    if mode == "lightweight":
        return "\n\n".join(blocks + voices) + "\n"
    how_to_probe = say(
        "Once CASPAR has concluded, run gabriel and give its JSON to `{command}`.\n"
        "That writes the probe and its metrics line, and says what comes next.",
        command=f"magi-lint probe record {shlex.quote(path)} --input FILE",
    )
    blocks += [f"<!-- {how_to_probe} -->", say("## Scan of existing ADRs"), *scan, "## AoT Decomposition"]
    prompts = (question := say("the question"), say("facts, files or earlier conclusions"), say("what it changes"))
    rows = (f"| {atom} | {' | '.join(map(_to_fill_in, prompts))} |" for atom in _ATOMS)
    blocks.append("\n".join([say("| Atom | Decision | Reads | Writes |"), "|---|---|---|---|", *rows]))
    for atom in _ATOMS:
        blocks += [f"## Atom {atom}: {_to_fill_in(question)}", *voices]
    return "\n\n".join([*blocks, "## AoT Synthesis", _to_fill_in(say("the decision as a whole"))]) + "\n"


def _adr_scan(path: str, nearest: Sequence[SearchResult], *, has_adrs: bool) -> list[str]:
    if not nearest and not has_adrs:
        return [say("The repository has no ADRs.")]
    items = (
        f"- [{literal(found.title)}]({link_to(found.path, path)})"
        + f" ({literal(found.status or '')})" * bool(found.status)
        for found in nearest
    )
    listed = "\n".join(items) or say("No earlier decision is near this title.")
    return [listed, _to_fill_in(say("which of these bear on the decision"))]


def _debate_skeleton(title: str, participants: Sequence[str]) -> str:
    if len({name.lower() for name in participants}) < max(len(participants), 2):
        raise UsageError(say("a debate needs two participants at least, each named once"))
    blocks = [f"# {literal(title)}", say("## Debate trajectory")]
    for heading, suffix, prompt in (
        (say("### Round 1: independent answers"), "", say("the answer in brief")),
        (say("### Round 2: critiques"), say("'s critique"), say("what is weak in the other answers")),
        (
            say("### Round 3: defence and final view"),
            f": {_to_fill_in(say('the stance'))}",
            say("the error found, or the counter-evidence"),
        ),
    ):
        blocks += [heading, *(f"#### {literal(name)}{suffix}\n\n{_to_fill_in(prompt)}" for name in participants)]
    blocks += [say("## Points of dispute"), "- " + _to_fill_in(say("what they disagreed on"))]
    blocks += [say("## Final judgment"), _to_fill_in(say("the conclusion"))]
    blocks += [say("### Rationale"), "- " + _to_fill_in(say("which argument prevailed, and why"))]
    return "\n\n".join(blocks) + "\n"


def _folder(revision: Revision, kind: str, default: str) -> str:
    return next(iter(revision.project.config.folders.get(kind, ())), default)


def new_log(options: Options, title: str, day: date, mode: str, *, dry_run: bool = False) -> WriteResult:
    def plan(revision: Revision) -> None:
        path = normalise_path(f"{_folder(revision, 'magi', LOG_FOLDERS[0])}/{day}-magi-{slug(title)}.md")
        nearest = nearest_decisions(revision.project, title)
        scan = _adr_scan(path, nearest, has_adrs=bool(revision.project.of(Adr)))
        revision.create(path, _log_skeleton(path, title, day, mode, scan).encode())
        revision.notices += nearest_lines(nearest)

    return revise(options, plan, dry_run=dry_run)


def new_debate(
    options: Options, title: str, day: date, participants: Sequence[str], *, dry_run: bool = False
) -> WriteResult:
    def plan(revision: Revision) -> None:
        # With `magi-` after its date, it would be taken for a log.
        path = normalise_path(f"{_folder(revision, 'debate', OWN_FOLDER)}/{day}-{slug(title).removeprefix('magi-')}.md")
        revision.create(path, _debate_skeleton(title, participants).encode())

    return revise(options, plan, dry_run=dry_run)

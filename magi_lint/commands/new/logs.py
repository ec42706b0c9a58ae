"""A new MAGI log or debate record."""

from collections.abc import Sequence
from datetime import date

from magi_lint.base import language
from magi_lint.base.language import say
from magi_lint.base.paths import tidy
from magi_lint.commands.authoring.skeletons import debate_skeleton, log_skeleton, slug
from magi_lint.commands.refactor.revision import Revision
from magi_lint.commands.refactor.verification import revise
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.debate.kind import OWN_FOLDER
from magi_lint.kinds.magi.names import FOLDERS
from magi_lint.report.changes import Changed


def _folder(revision: Revision, kind: str, default: str) -> str:
    return next(iter(revision.project.config.folders.get(kind, ())), default)


def new_log(options: Options, title: str, day: date, mode: str, *, dry_run: bool = False) -> Changed:
    def plan(revision: Revision) -> None:
        path = tidy(f"{_folder(revision, 'magi', FOLDERS[0])}/{day}-magi-{slug(title)}.md")
        adrs = revision.project.of(Adr)
        revision.create(path, log_skeleton(path, title, day, mode, adrs, language.current() == "ja").encode())
        if adrs:
            listed = (f"  {adr.path} ({adr.state or '-'}) {adr.title.text if adr.title else ''}" for adr in adrs)
            revision.notices.append("\n".join([say("Scan these ADRs first:"), *listed]))

    return revise(options, plan, dry_run=dry_run)


def new_debate(
    options: Options, title: str, day: date, participants: Sequence[str], *, dry_run: bool = False
) -> Changed:
    def plan(revision: Revision) -> None:
        # With `magi-` after its date, it would be taken for a log.
        path = tidy(f"{_folder(revision, 'debate', OWN_FOLDER)}/{day}-{slug(title).removeprefix('magi-')}.md")
        revision.create(path, debate_skeleton(title, participants, language.current() == "ja").encode())

    return revise(options, plan, dry_run=dry_run)

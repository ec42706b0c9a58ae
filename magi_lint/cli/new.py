import os
from datetime import date

import click

from magi_lint.base import language
from magi_lint.base.language import say
from magi_lint.cli import options, terminal
from magi_lint.commands.authoring.new_adr import draft_adr, index_fixes
from magi_lint.commands.authoring.skeletons import debate_skeleton, log_skeleton, slug
from magi_lint.commands.projects import lint
from magi_lint.core.project import Project
from magi_lint.engine.fixing import mend
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.debate.kind import OWN_FOLDER
from magi_lint.kinds.magi.names import FOLDERS
from magi_lint.repository.writing import create, inside, write_atomically

_title = click.argument("words", nargs=-1, required=True, metavar="TITLE")


@click.group("new")
def command() -> None:
    """Start a record. It fails `check --strict` until it is filled in."""


def _create(project: Project, path: str, content: bytes) -> None:

    create(full := inside(project.tree.root, path), content)
    terminal.show(full if (shown := os.path.relpath(full)).startswith("..") else shown)


def _folder(project: Project, kind: str, default: str) -> str:
    return next(iter(project.config.folders.get(kind, ())), default)


@command.command()
@_title
@click.option(
    "--mode", type=click.Choice(["aot", "lightweight"], case_sensitive=False), default="aot", show_default=True
)
@options.lang
@options.root
def magi(words: tuple[str, ...], mode: str, lang: str | None, root: str | None) -> None:
    """Start a MAGI log, and list the ADRs to scan first."""

    title, today = " ".join(words), date.today()
    with options.project_at(root, language=lang) as project:
        path, adrs = f"{_folder(project, 'magi', FOLDERS[0])}/{today}-magi-{slug(title)}.md", project.of(Adr)
        _create(project, path, log_skeleton(path, title, today, mode, adrs, language.current() == "ja").encode())
        if adrs:
            listed = (f"  {adr.path} ({adr.state or '-'}) {adr.title.text if adr.title else ''}" for adr in adrs)
            terminal.notify("\n".join([say("Scan these ADRs first:"), *listed]))


@command.command()
@_title
@click.option("--supersedes", multiple=True, metavar="ADR", help="A number or path; that record is updated too.")
@click.option(
    "--folder", metavar="DIR", help="The ADR folder, from the root.  [default: the configured one, else the fullest]"
)
@options.lang
@options.root
def adr(
    words: tuple[str, ...], supersedes: tuple[str, ...], folder: str | None, lang: str | None, root: str | None
) -> None:
    """Start an ADR with the next number, in its folder's own dialect."""

    def update(path: str, content: bytes) -> None:
        write_atomically(inside(project.tree.root, path), content)
        terminal.notify(f"Updated {path}")

    with options.project_at(root, language=lang) as project:
        files = draft_adr(project, " ".join(words), date.today(), folder, supersedes, language.current() == "ja")
    new, *old = files
    _create(project, new, files[new])
    for path in old:
        update(path, files[path])
    with options.project_at(
        project.tree.root,
    ) as project:
        findings = lint(project, Options(select=["adr/index-stale"], use_baseline=False)).report.findings
        for index in mend(project.tree, index_fixes(findings, list(files))):
            update(index.path, index.after)


@command.command()
@_title
@click.option(
    "--participants", default="Claude,Codex,Gemini,Cursor", show_default=True, help="Their names, comma-separated."
)
@options.lang
@options.root
def debate(words: tuple[str, ...], participants: str, lang: str | None, root: str | None) -> None:
    """Start a debate record."""

    title, names = " ".join(words), [name.strip() for name in participants.split(",") if name.strip()]
    with options.project_at(root, language=lang) as project:
        path = f"{_folder(project, 'debate', OWN_FOLDER)}/{date.today()}-{slug(title).removeprefix('magi-')}.md"
        _create(project, path, debate_skeleton(title, names, language.current() == "ja").encode())

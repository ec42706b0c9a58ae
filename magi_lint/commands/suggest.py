"""`suggest`: drafting checks for existing ADRs, and writing those that hold into the records."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.folding import fold
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.code.enforce.check_files import check_files_of
from magi_lint.code.suggestions import Suggestion, suggest_checks
from magi_lint.commands.init.additions import CannotAdd, merged, parsed, reads_as
from magi_lint.commands.projects import open_project
from magi_lint.commands.refactor.numbering import find_adr
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.text import with_lines_appended
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr
from magi_lint.markup.document import open_document
from magi_lint.markup.syntax import syntax_of
from magi_lint.report.changes import WriteResult

_PLAIN_SCALAR = pattern(r"[A-Za-z_][\w./@-]*(?:::?[\w./-]+)*")
_YAML_KEYWORDS = frozenset({"true", "false", "null", "yes", "no", "on", "off"})
_ITEM = pattern(r"(?m)^( *)- ")
_HEADING = "Confirmation"


class Suggested(NamedTuple):
    language: str
    #: How many ADRs were read for suggestions.
    records: int
    suggestions: list[Suggestion]
    changed: WriteResult | None = None


def suggest(options: Options, names: Sequence[str]) -> Suggested:
    with open_project(options) as project:
        return _suggested(project, names)


def write_suggestions(options: Options, names: Sequence[str], *, beside: bool, dry_run: bool) -> Suggested:
    """Adds the suggestions that hold to their ADRs, or with `beside` to a file of checks beside each."""
    results: list[Suggested] = []

    def plan(revision: Revision) -> None:
        results.append(_suggested(revision.original, names))
        holding: dict[str, list[Suggestion]] = {}
        for suggestion in (it for it in results[0].suggestions if it.holds):
            holding.setdefault(suggestion.path, []).append(suggestion)
        for path, suggestions in holding.items():
            own_files = list(filter(revision.original.tree.has, check_files_of(path)))
            if own_files:
                _append_to_file(revision, own_files[0], suggestions)
            elif beside:
                revision.create(check_files_of(path)[0], f"enforce:\n{as_yaml(suggestions, '  ')}\n".encode())
            else:
                _add_block(revision, revision.original.derive(AdrCollection).adrs[path], suggestions)

    changed = revise(options, plan, dry_run=dry_run)
    return results[0]._replace(changed=changed)


def _suggested(project: Project, names: Sequence[str]) -> Suggested:
    collection = project.derive(AdrCollection)
    if not collection.adrs:
        raise UsageError(say("no ADR was found under {root}", root=project.tree.root))
    adrs = {adr.path: adr for adr in (find_adr(project, name) for name in names)}
    for path in adrs:
        if collection.is_retired(path) or project.is_inherited(path):
            raise UsageError(say("{path} is retired or inherited, so it takes no new checks", path=path))
    own = (it for it in collection.adrs.values() if collection.original(it.path) == it.path)
    wanted_adrs = list(adrs.values()) or [
        it for it in own if collection.is_in_force(it.path) and not project.is_inherited(it.path)
    ]
    return Suggested(language.current(), len(wanted_adrs), suggest_checks(project, wanted_adrs))


def as_yaml(suggestions: Sequence[Suggestion], indent: str = "") -> str:
    """Their checks, as items of the list under `enforce`."""
    lines = []
    for suggestion in suggestions:
        for place, (key, value) in enumerate(suggestion.check.items()):
            is_plain = _PLAIN_SCALAR.fullmatch(value) and value.lower() not in _YAML_KEYWORDS
            lines.append(f"{indent}{'  ' if place else '- '}{key}: {value if is_plain else json.dumps(value)}")
    return "\n".join(lines)


def _append_to_file(revision: Revision, path: str, suggestions: list[Suggestion]) -> None:
    """Appends the checks, if the file then reads as it did with those added."""
    with suppress(CannotAdd, Unreadable):
        decoded = decode(data := revision.read(path))
        wanted = merged(parsed(path, data), {"enforce": [dict(it.check) for it in suggestions]})
        if (item := _ITEM.search(decoded.text)) and not decoded.encoding.startswith("utf-16"):
            new = with_lines_appended(data, as_yaml(suggestions, item[1]).split("\n"))
            if reads_as(path, new, wanted):
                revision.write(path, new)
                return
    revision.leave(path, 1, say("the suggested checks cannot be appended to it; add them by hand"))


def _add_block(revision: Revision, adr: Adr, suggestions: list[Suggestion]) -> None:
    """At the end of the Confirmation section's own text, or else in a new such section at the end of the record."""
    document = revision.document(adr.path)
    syntax = syntax_of(adr.path, like=document)
    block = syntax.listing(f"enforce:\n{as_yaml(suggestions, '  ')}", "yaml")
    if section := next((it for it in document.sections if fold(it.key) == fold(_HEADING)), None):
        end = section.children[0].line - 1 if section.children else section.end
        # In reST the next heading may have a line above it.
        line = max((it.end for it in section.blocks), default=min(section.line + (document.format == "rst"), end))
    else:
        line, block = len(document.lines), f"{syntax.heading(_HEADING, 2)}\n\n{block}"
    while not document.lines[line - 1].strip():
        line -= 1
    added = open_document(adr.path, "\n".join([*document.lines[:line], "", block, ""]))
    if not any(it.kind in ("fence", "code") for it in added.between(line + 1, len(added.lines))):
        revision.leave(adr.path, line, say("the suggested checks cannot be appended to it; add them by hand"))
        return  # a code block or a comment that is never closed would swallow them
    has_text_below = "".join(document.lines[line : line + 1]).strip()
    revision.edit([Fix.below(adr.path, line, f"\n{block}" + "\n" * bool(has_text_below))])

"""Where a waiver for a finding goes. Its reason is left blank, so it is an error until someone gives one."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_markup, markup_of
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.editing.edits import text_of
from magi_lint.commands.editing.watched import Checked
from magi_lint.core.finding import Finding, Fix
from magi_lint.core.rule import Rule
from magi_lint.core.waiver import may_be_waived
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.waivers import read_waivers
from magi_lint.markup.formats import open_document
from magi_lint.markup.syntax import syntax_of

#: For files that are no records: each form of comment, and the suffixes or whole names that have it. reST has none
#: that can stand next to a line of text.
_COMMENT_FORMS = {
    "# {}": "py pyi rb sh bash zsh pl r ex exs nix tf toml yaml yml cfg ini conf ps1 cmake mk makefile dockerfile",
    "// {}": "c h cc cpp hpp cs dart fs go gradle groovy java js cjs mjs kt kts php proto rs scala scss swift "
    "ts cts mts jsx tsx zig jsonc adoc asciidoc",
    "-- {}": "sql lua hs elm",
    "; {}": "clj cljs el lisp scm",
    "% {}": "erl tex",
    "/* {} */": "css",
    "<!-- {} -->": "html xml svg vue svelte",
}
_COMMENTS = {suffix: form for form, suffixes in _COMMENT_FORMS.items() for suffix in suffixes.split()}
#: The family whose waivers are read in any file.
_WAIVED_ANYWHERE = "ref"


class Offer(NamedTuple):
    fix: Fix
    whole_file: bool = False


def waiver_for(checked: Checked, finding: Finding) -> Offer | None:
    """None if no waiver would silence it."""
    project, rule = checked.project, checked.project.rules[finding.rule]
    if finding not in checked.outcome.excusable or not may_be_waived(rule, project.config.unwaivable):
        return None
    reading = project.readings.get(finding.path)
    if reading and reading.record is not None and is_markup(finding.path):
        text = text_of(project, finding.path).text
        return next((offer for offer in _offers(finding, text) if _would_cover(offer, text, rule, finding.line)), None)
    return _in_any_file(finding) if rule.family == _WAIVED_ANYWHERE else None


def _directive(rule: str, verb: str = "ignore") -> str:
    return f"magi-lint: {verb} {rule} -- "


def _insertion(path: str, line: int, column: int, text: str) -> Fix:
    return Fix(path, Span(line, column, column), text)


def _indent(source: str) -> str:
    return source[: len(source) - len(source.lstrip())]


def _in_any_file(finding: Finding) -> Offer | None:
    path, directive = finding.path, _directive(finding.rule)
    if markup_of(path) == "markdown":
        return Offer(_within_line(finding, syntax_of(path).comment(directive)))
    if form := _COMMENTS.get(posixpath.basename(path).rpartition(".")[2].lower()):
        return Offer(_insertion(path, finding.line, 0, f"{_indent(finding.source)}{form.format(directive)}\n"))
    return None


def _within_line(finding: Finding, comment: str) -> Fix:
    """At its end; in a table row, within the last cell."""
    text = finding.source.rstrip()
    if text.endswith("|") and not text.endswith("\\|"):
        text = text[:-1].rstrip()
    return _insertion(finding.path, finding.line, len(text), f" {comment}")


def _offers(finding: Finding, text: str) -> Iterator[Offer]:
    """The narrowest first."""
    path, document = finding.path, open_document(finding.path, text)
    syntax = syntax_of(path)
    comment = syntax.comment(_directive(finding.rule))
    block = next((block for block in document.blocks if block.line <= finding.line <= block.end), None)
    if block and block.kind in ("text", "table") and markup_of(path) == "markdown":
        yield Offer(_within_line(finding, comment))
    if block:
        # A blank line sets the comment apart, and keeps a title with its overline and a block with its attributes.
        line, own_paragraph = block.line, markup_of(path) != "markdown"
        while own_paragraph and line > 1 and document.lines[line - 2].strip():
            line -= 1
        gap = "\n" * (1 + syntax.comment_needs_blank_lines)
        yield Offer(_insertion(path, line, 0, _indent(document.lines[line - 1]) + comment + gap))
    comment = syntax.comment(_directive(finding.rule, "ignore-file"))
    lines = split_lines(text.rstrip())
    yield Offer(_insertion(path, len(lines), LINE_END, f"\n\n{comment}"), whole_file=True)


def _would_cover(offer: Offer, text: str, rule: Rule, line: int) -> bool:
    """By the reader of waivers itself: a comment inside a code span, or in front matter, is none."""
    fix = offer.fix
    moved = line + fix.text.count("\n") * (fix.span.start == 0 and fix.span.line <= line)
    try:
        waivers = read_waivers(open_document(fix.path, apply_fixes(text.encode(), [fix]).decode()))
    except Unreadable:
        return False
    return any(waiver.covers(rule, moved) and not waiver.reason for waiver in waivers)

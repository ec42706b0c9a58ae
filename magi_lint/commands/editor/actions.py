"""The edits that answer a finding: its fix, or a waiver."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.paths import is_markup, markup_of
from magi_lint.base.span import LINE_END, Span
from magi_lint.code.comments import PROSE, Regions
from magi_lint.commands.editor.workspace import CheckResult
from magi_lint.commands.refactor.fix import plan_fixes_of, plan_renames
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Finding, Fix
from magi_lint.core.project import Project
from magi_lint.core.rule import Rule, may_be_waived
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.reading import read_waivers
from magi_lint.markup.document import open_document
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
_MAY_HOLD_JSX = (".js", ".jsx", ".tsx")


def text_of(project: Project, path: str) -> str:
    """The file as it was checked, saved or not."""
    return decode(project.tree.read(path, limits.METRICS_BYTES)).text


class PlannedFixes:
    """What `--fix` would write, once its result has been checked. None where it would refuse or do nothing.

    An editor asks at every move of the cursor, so each plan is kept, through `Project.derive`.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._plans: dict[tuple[Finding, ...], Revision | None] = {}

    def of(self, *findings: Finding) -> Revision | None:
        if findings not in self._plans:
            self._plans[findings] = _unless_refused(lambda: plan_fixes_of(self._project, findings))
        return self._plans[findings]

    @cached_property
    def of_renames(self) -> Revision | None:
        return _unless_refused(lambda: plan_renames(self._project))


def _unless_refused(plan: Callable[[], Revision]) -> Revision | None:
    try:
        revision = plan()
    except UsageError:  # `check --fix` tells why
        return None
    return revision if revision.changes else None


class WaiverEdit(NamedTuple):
    fix: Fix
    whole_file: bool = False


def waiver_for(checked: CheckResult, finding: Finding) -> WaiverEdit | None:
    """A waiver whose reason is left blank, so that it is an error until one is given. None if none would work."""
    project, rule = checked.project, checked.project.rules[finding.rule]
    if finding not in checked.outcome.suppressible or not may_be_waived(rule, project.config.unwaivable):
        return None
    if rule.refuses_new_waivers:
        return None
    reading = project.readings.get(finding.path)
    if reading and reading.record is not None and is_markup(finding.path):
        text = text_of(project, finding.path)
        return next(
            (offer for offer in _places_in_record(finding, text) if _would_cover(offer, text, rule, finding.line)), None
        )
    return _outside_records(finding, text_of(project, finding.path)) if rule.waivers else None


def _directive(rule: str, verb: str = "ignore") -> str:
    return f"magi-lint: {verb} {rule} -- "


def _insertion(path: str, line: int, column: int, text: str) -> Fix:
    return Fix(path, Span(line, column, column), text)


def _indent(source: str) -> str:
    return source[: len(source) - len(source.lstrip())]


def _outside_records(finding: Finding, text: str) -> WaiverEdit | None:
    path, directive = finding.path, _directive(finding.rule)
    if markup_of(path) == "markdown":
        return WaiverEdit(_within_line(finding, syntax_of(path).comment(directive)))
    if form := _COMMENTS.get(posixpath.basename(path).rpartition(".")[2].lower()):
        comment = _indent(finding.source) + form.format(directive)
        if _stays_a_comment(path, split_lines(text), finding.line, comment):
            return WaiverEdit(_insertion(path, finding.line, 0, comment + "\n"))
    return None


def _stays_a_comment(path: str, lines: list[str], line: int, comment: str) -> bool:
    """Whether a comment above this line leaves the program as it was. Inside a string, for one, it does not."""
    above = "\n".join(lines[: line - 1]).rstrip()
    if above.endswith("\\"):
        return False
    # Pygments takes `//` among JSX's elements for a comment, and a browser shows it.
    if path.endswith(_MAY_HOLD_JSX) and "<" in above and comment[0].isspace() and not above.endswith((";", "{")):
        return False
    before = Regions(path, "\n".join(lines))
    after = Regions(path, "\n".join([*lines[: line - 1], comment, *lines[line - 1 :]]))
    if after.is_read_by_a_program(line, len(comment) - 1):
        return False
    code = after.without_comments()
    added = code.pop(line - 1)
    return after.at(line, len(comment) - 1) in PROSE and not added.strip() and code == before.without_comments()


def _within_line(finding: Finding, comment: str) -> Fix:
    """Adds a comment at the end of the finding's line, or of its last cell in a table."""
    text = finding.source.rstrip()
    if text.endswith("|") and not text.endswith("\\|"):
        text = text[:-1].rstrip()
    return _insertion(finding.path, finding.line, len(text), f" {comment}")


def _places_in_record(finding: Finding, text: str) -> Iterator[WaiverEdit]:
    """The places where a waiver might go, the narrowest first."""
    path, document = finding.path, open_document(finding.path, text)
    syntax = syntax_of(path)
    comment = syntax.comment(_directive(finding.rule))
    block = next((block for block in document.blocks if block.line <= finding.line <= block.end), None)
    if block and block.kind in ("text", "table") and markup_of(path) == "markdown":
        yield WaiverEdit(_within_line(finding, comment))
    if block:
        # A blank line sets the comment apart, and keeps a title with its overline and a block with its attributes.
        line, own_paragraph = block.line, markup_of(path) != "markdown"
        while own_paragraph and line > 1 and document.lines[line - 2].strip():
            line -= 1
        gap = "\n" * (1 + syntax.comment_needs_blank_lines)
        yield WaiverEdit(_insertion(path, line, 0, _indent(document.lines[line - 1]) + comment + gap))
    comment = syntax.comment(_directive(finding.rule, "ignore-file"))
    lines = split_lines(text.rstrip())
    yield WaiverEdit(_insertion(path, len(lines), LINE_END, f"\n\n{comment}"), whole_file=True)


def _would_cover(offer: WaiverEdit, text: str, rule: Rule, line: int) -> bool:
    """Whether the waiver would be read there. Inside a code span or front matter it would not."""
    fix = offer.fix
    moved = line + fix.text.count("\n") * (fix.span.start == 0 and fix.span.line <= line)
    try:
        waivers = read_waivers(open_document(fix.path, apply_fixes(text.encode(), [fix]).decode()))
    except Unreadable:
        return False
    return any(waiver.covers(rule, moved) and not waiver.reason for waiver in waivers)

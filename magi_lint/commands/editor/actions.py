"""The edits that answer a finding: its fix, or a waiver."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import yaml

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.paths import is_markup, markup_of
from magi_lint.base.pattern import pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.code.comments import Regions
from magi_lint.commands.editor.workspace import CheckResult
from magi_lint.commands.projects import lint
from magi_lint.commands.refactor.fix import follow_renames
from magi_lint.commands.refactor.revision import Revision, verify
from magi_lint.core.finding import Finding, Fix
from magi_lint.core.project import Project
from magi_lint.core.rule import Rule, may_be_waived
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.options import Options
from magi_lint.engine.reading import read_waivers
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import open_document
from magi_lint.markup.syntax import syntax_of
from magi_lint.markup.text import mask_code

#: Each form of comment, and the suffixes or whole names that have it.
_COMMENT_FORMS = {
    "# {}": "py pyi rb sh bash zsh pl r ex exs nix tf toml yaml yml cfg ini conf ps1 cmake mk makefile dockerfile",
    "// {}": "c h cc cpp hpp cs dart fs go gradle groovy java js cjs mjs kt kts php proto rs scala scss swift "
    "ts cts mts jsx tsx zig jsonc",
    "-- {}": "sql lua hs elm",
    "; {}": "clj cljs el lisp scm",
    "% {}": "erl",
    "/* {} */": "css",
    "<!-- {} -->": "html xml svg vue svelte",
}
_COMMENTS = {suffix: form for form, suffixes in _COMMENT_FORMS.items() for suffix in suffixes.split()}
#: Here a `#` after other text is part of that text, or leaves spaces in it.
_WHOLE_LINE_COMMENTS = ("cfg", "ini", "conf", "mk", "makefile", "dockerfile")
_YAML = ("yaml", "yml")
_IN_SCRIPT_OR_PRE = pattern(r"(?is)<(script|style|pre)\b(?:(?!</\1).)*+\Z")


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
            fixes = [fix for finding in findings for fix in finding.fixes]
            self._plans[findings] = self._verified(lambda revision: revision.edit(fixes))
        return self._plans[findings]

    @cached_property
    def of_renames(self) -> Revision | None:
        return self._verified(lambda revision: follow_renames(revision, lint(self._project).report))

    def _verified(self, plan: Callable[[Revision], object]) -> Revision | None:
        revision = Revision(self._project, Options(self._project.tree.root))
        try:
            plan(revision)
            verify(revision)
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
    is_record = reading is not None and reading.record is not None and is_markup(finding.path)
    if not (is_record or rule.waivers):
        return None
    try:
        text = text_of(project, finding.path)
        if not is_markup(finding.path):
            return _waiver_in_code(finding, text)
        candidates = _waivers_in_document(finding, text, is_record=is_record)
        return next((candidate for candidate in candidates if _would_cover(candidate, text, rule, finding.line)), None)
    except Unreadable:
        return None


def _directive(rule: str, verb: str = "ignore") -> str:
    return f"magi-lint: {verb} {rule} -- "


def _insertion(path: str, line: int, column: int, text: str) -> Fix:
    return Fix(path, Span(line, column, column), text)


def _indent(source: str) -> str:
    return source[: len(source) - len(source.lstrip())]


def _waiver_in_code(finding: Finding, text: str) -> WaiverEdit | None:
    path, line, lines = finding.path, finding.line, split_lines(text)
    suffix = posixpath.basename(path).rpartition(".")[2].lower()
    if suffix not in _COMMENTS:
        return None
    comment, code = _COMMENTS[suffix].format(_directive(finding.rule)), Regions(path, text).without_comments()
    above = next((index for index in reversed(range(line - 1)) if lines[index].strip()), None)
    # A comment above code may be a directive for the next line, such as `eslint-disable-next-line`.
    if above is None or code[above].strip() or not code[line - 1].strip():
        fix = _insertion(path, line, 0, f"{_indent(finding.source)}{comment}\n")
        code.insert(line - 1, "")
    elif code[line - 1] == lines[line - 1] and suffix not in _WHOLE_LINE_COMMENTS:
        fix = _insertion(path, line, len(lines[line - 1]), f"  {comment}")
    else:
        return None
    is_harmless = _adds_only_a_comment(fix, text, code) and (suffix not in _YAML or _keeps_yaml(fix, text))
    return WaiverEdit(fix) if is_harmless else None


def _adds_only_a_comment(fix: Fix, text: str, code: list[str]) -> bool:
    """Whether the edit is read as a comment, and the file without its comments is then `code`."""
    after, line = Regions(fix.path, _edited(text, fix)), fix.span.line
    column = after.lines[line - 1].rindex("magi-lint")
    above = "\n".join(after.lines[: line - 1])
    if above.endswith("\\") or after.lines[line - 1][: fix.span.start].endswith("\\"):
        return False
    if "<!--" in fix.text and _IN_SCRIPT_OR_PRE.search(above):
        return False
    if after.at(line, column) != "comment" or after.is_read_by_a_program(line, column):
        return False
    return list(map(str.rstrip, after.without_comments())) == list(map(str.rstrip, code))


def _keeps_yaml(fix: Fix, text: str) -> bool:
    """Whether the YAML means the same. A comment ends a multi-line plain value, which Pygments misses."""
    try:
        before, after = (list(map(repr, yaml.parse(it, yaml.BaseLoader))) for it in (text, _edited(text, fix)))
    except yaml.YAMLError:
        return False
    return before == after


def _edited(text: str, fix: Fix) -> str:
    return apply_fixes(text.encode(), [fix]).decode()


def _comment_at_line_end(finding: Finding, comment: str) -> Fix:
    """Adds a comment at the end of the finding's line, or of its last cell in a table."""
    text = finding.source.rstrip()
    if text.endswith("|") and not text.endswith("\\|"):
        text = text[:-1].rstrip()
    return _insertion(finding.path, finding.line, len(text), f" {comment}")


def _waivers_in_document(finding: Finding, text: str, *, is_record: bool) -> Iterator[WaiverEdit]:
    """The places where a waiver might go, the narrowest first. Outside a record it covers only two lines."""
    path, document = finding.path, open_document(finding.path, text)
    syntax = syntax_of(path)
    comment = syntax.comment(_directive(finding.rule))
    block = next((block for block in document.blocks if block.line <= finding.line <= block.end), None)
    is_prose = block is not None and _ends_in_prose(block, finding.line)
    if is_prose and markup_of(path) == "markdown":
        yield WaiverEdit(_comment_at_line_end(finding, comment))
    if not is_record:
        if is_prose and markup_of(path) == "asciidoc":
            yield WaiverEdit(_insertion(path, finding.line, 0, comment + "\n"))
        return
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


def _ends_in_prose(block: Block, line: int) -> bool:
    """Whether a comment may follow the line: not in an open code span, nor after a hard line break."""
    so_far = " ".join(block.lines[: line - block.line + 1])
    return block.kind in ("text", "table") and "`" not in mask_code(so_far) and not so_far.endswith("\\")


def _would_cover(candidate: WaiverEdit, text: str, rule: Rule, line: int) -> bool:
    """Whether the parser would read the waiver there. Inside a code span or front matter it would not."""
    fix = candidate.fix
    moved = line + fix.text.count("\n") * (fix.span.start == 0 and fix.span.line <= line)
    waivers = read_waivers(open_document(fix.path, _edited(text, fix)))
    return any(waiver.covers(rule, moved) and not waiver.reason for waiver in waivers)

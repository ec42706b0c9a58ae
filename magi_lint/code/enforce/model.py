"""A check of an ADR, as data."""

import json
from typing import NamedTuple

from magi_lint.base.language import listing, say, shorten
from magi_lint.base.span import Span
from magi_lint.base.storage import storable
from magi_lint.core.rule import Waiver
from magi_lint.kinds.adr.model import Glob

KINDS = (
    "forbid-import",
    "forbid-code",
    "forbid-text",
    "require-text",
    "forbid-dependency",
    "require-dependency",
    "forbid-file",
    "require-file",
    "require-value",
    "tested-by",
)
#: One file that has the value satisfies these. For every other kind, each file is judged alone.
EXISTENCE_KINDS = ("require-dependency", "require-file", "tested-by")
#: These go by a file's name alone.
BY_NAME_KINDS = ("forbid-file", "require-file")
#: These name their files in full, so neither the ADR's scope nor `exclude` narrows them.
FULL_PATH_KINDS = ("require-file", "tested-by")
_LONGEST_SUBJECT = 200


def subject_of(*parts: str) -> str:
    return shorten(" ".join(parts), _LONGEST_SUBJECT)


@storable
class Check(NamedTuple):
    kind: str
    #: For `require-value`, each is the JSON of `[at, is]`.
    values: tuple[str, ...]
    line: int = 1
    #: `in`, and `except` as negated globs.
    scope: tuple[Glob, ...] = ()
    #: The files that each value stands for, for `forbid-file`, `require-file` and `tested-by`.
    files: tuple[Glob, ...] = ()
    examples: tuple[str, ...] = ()
    instead: str = ""
    allow_empty: bool = False

    def label(self, value: str) -> str:
        """A value as messages show it."""
        if self.kind != "require-value":
            return f"`{shorten(' '.join(value.split()))}`"
        at, wanted = json.loads(value)
        return f"`{shorten(at)}: {shorten(json.dumps(wanted, ensure_ascii=False))}`"

    def globs(self, *, negated: bool) -> frozenset[tuple[str, str | None]]:
        """The globs under `except`, or else under `in`, in a form that can be compared."""
        return frozenset((glob.head, glob.regex) for glob in self.scope if glob.negated == negated)

    @property
    def subject(self) -> str:
        return subject_of(self.kind, *self.values)

    def in_words(self) -> str:
        """What it demands, and of which files: "forbids importing `redis` (in src/**)"."""
        names = listing(map(self.label, self.values))
        words = {
            "forbid-import": say("forbids importing {names}", names=names),
            "forbid-code": say("forbids the code {names}", names=names),
            "forbid-text": say("forbids text that matches {names}", names=names),
            "require-text": say("requires text that matches {names}", names=names),
            "forbid-dependency": say("forbids depending on {names}", names=names),
            "require-dependency": say("requires the dependency {names}", names=names),
            "forbid-file": say("forbids files that match {names}", names=names),
            "require-file": say("requires a file that matches {names}", names=names),
            "require-value": say("requires the setting {names}", names=names),
            "tested-by": say("is tested by {names}", names=names),
        }[self.kind]
        if included := [glob.text for glob in self.scope if not glob.negated]:
            words = say("{check} in {globs}", check=words, globs=listing(included))
        if excepted := [glob.text.removeprefix("!") for glob in self.scope if glob.negated]:
            words = say("{check}, except in {globs}", check=words, globs=listing(excepted))
        return words


@storable
class InvalidCheck(NamedTuple):
    line: int
    message: str
    help: str
    #: Tells it from the file's other invalid checks, in any language.
    subject: str


@storable
class CheckBlock(NamedTuple):
    """What one block of YAML, or one file of it, declares."""

    checks: tuple[Check, ...] = ()
    invalid: tuple[InvalidCheck, ...] = ()
    waivers: tuple[Waiver, ...] = ()


class AdrCheck(NamedTuple):
    """A check, with the ADR that declares it. Its scope is the ADR's own where it states none."""

    adr: str
    #: The file that it is written in: the ADR, or the file beside it.
    path: str
    check: Check
    #: The folder from which the globs of its scope start, with a final `/`; empty for the root.
    base: str = ""


class Violation(NamedTuple):
    value: str
    #: Empty where no file has what is required.
    path: str = ""
    #: None where it is about the whole file.
    span: Span | None = None
    #: What stands there.
    text: str = ""

    def place(self, declared: AdrCheck) -> tuple[str, int]:
        """The offending file and line; the check's own, if something is absent."""
        if self.span or declared.check.kind == "forbid-file":
            return self.path, self.span.line if self.span else 1
        return declared.path, declared.check.line


class Verdict(NamedTuple):
    """What running one check showed."""

    declared: AdrCheck
    violations: tuple[Violation, ...] = ()
    invalid: InvalidCheck | None = None
    #: It has no file that it can read.
    is_empty: bool = False
    #: The `./` entries of `forbid-import` that name nothing.
    absent_entries: tuple[str, ...] = ()
    #: The globs under `in` that match no file, while another does.
    unmatched_globs: tuple[str, ...] = ()
    #: The source files in scope whose language it does not know.
    unknown_files: tuple[str, ...] = ()

    @property
    def holds(self) -> bool:
        return not (self.violations or self.invalid or self.is_empty or self.absent_entries)

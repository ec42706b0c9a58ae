"""Rules that hold the code to the checks in ADRs. A project without checks loads nothing more than this module."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from magi_lint.base.paths import is_markup
from magi_lint.code.enforce.check_files import check_files
from magi_lint.core.project import Project
from magi_lint.core.rule import Faults, RuleSet, Waiver
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import CHECK_FILE_SUFFIXES

if TYPE_CHECKING:
    from magi_lint.code.enforce.faults import CheckFaults

RULES = RuleSet()


def _has_checks(project: Project) -> bool:
    return any(adr.yaml_blocks for adr in project.of(Adr)) or bool(project.derive(check_files))


def _may_have_had_checks(project: Project) -> bool:
    """Whether the change edits or deletes a file that can hold them."""
    edited = (it for it in (project.change.differences if project.change else ()) if it.status != "A")
    return any(
        isinstance(project.records.get(it.path), Adr)
        or it.old_path.endswith(CHECK_FILE_SUFFIXES)
        or (it.status != "M" and is_markup(it.old_path))
        for it in edited
    )


def _faults(project: Project) -> "CheckFaults":
    from magi_lint.code.enforce.faults import CheckFaults  # noqa: PLC0415  (only for a project that has checks)

    return CheckFaults(project)


def _waivers(project: Project) -> Mapping[str, Sequence[Waiver]]:
    return _faults(project).waivers() if project.derive(_has_checks) else {}


@RULES.add("enforce/violated", "error", reads_any_file=True, waivers=_waivers)
def violated(project: Project) -> Faults:
    """The repository fails a check of an ADR that is in force.

    The code has drifted from a decision, or the decision is out of date. An ADR is in force unless it is proposed or
    retired. To stop new violations and let the old ones off, run `magi-lint baseline`, or waive one in a comment.

    Bad:
        --- docs/adr/0001-queue.md
        Status: Accepted

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import redis

    Good:
        --- docs/adr/0001-queue.md
        Status: Accepted

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import queue
    """
    if project.derive(_has_checks):
        yield from _faults(project).violated()


@RULES.add("enforce/invalid", "error", waivers=_waivers, leaves_unchecked=True)
def invalid(project: Project) -> Faults:
    """A check breaks the schema, has a pattern that cannot be compiled or run in time, or misses its own example.

    Such a check would pass for ever. A check has one of the keys `forbid-import`, `forbid-code`, `forbid-text`,
    `require-text`, `forbid-dependency`, `require-dependency`, `forbid-file`, `require-file`, `require-value` and
    `tested-by`. It may add `in`, `except`, `instead`, `example` and `allow-empty`. `forbid-code` needs an `example`.

    Bad:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: "TODO:"
            example: todo later
        ```
        --- src/jobs.py
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: "TODO:"
            example: "TODO: later"
        ```
        --- src/jobs.py
        QUEUE = []
    """
    if project.derive(_has_checks):
        yield from _faults(project).invalid()


@RULES.add("enforce/empty-scope", "error", waivers=_waivers, leaves_unchecked=True)
def empty_scope(project: Project) -> Faults:
    """A check of an ADR that is in force has no file that it can read.

    It would pass for ever, as happens after a folder is renamed. So would a `./` entry of `forbid-import` that names
    nothing. Where the files are yet to be written, say `allow-empty: true`.

    Bad:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - {forbid-import: redis, in: "source/**"}
        ```
        --- src/jobs.py
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - {forbid-import: redis, in: "src/**"}
        ```
        --- src/jobs.py
        QUEUE = []
    """
    if project.derive(_has_checks):
        yield from _faults(project).empty_scope()


@RULES.add("enforce/would-fail", "warning", waivers=_waivers)
def would_fail(project: Project) -> Faults:
    """A check of a proposed ADR fails today.

    Once the ADR is accepted, each of these places is an error. That is what the decision would cost.

    Bad:
        --- docs/adr/0001-queue.md
        Status: Proposed

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import redis

    Good:
        --- docs/adr/0001-queue.md
        Status: Proposed

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import queue
    """
    if project.derive(_has_checks):
        yield from _faults(project).would_fail()


@RULES.add("enforce/weakened", "warning", needs_change=True, loosens_guard=True)
def weakened(project: Project) -> Faults:
    """The change removes or alters a check that is in force, or retires or deletes its ADR.

    That may be right, but it is also the easiest way to silence a violation, so a reviewer should see it. A check
    that only gains values or files, or a new `instead` or `example`, is not weakened.

    Bad:
        --- docs/adr/0001-queue.md (before)
        ```yaml
        enforce:
          - forbid-text: [redis, celery]
        ```
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: [redis]
        ```
        --- src/jobs.py (committed)
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md (before)
        ```yaml
        enforce:
          - forbid-text: [redis, celery]
        ```
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: [redis, celery, kombu]
        ```
        --- src/jobs.py (committed)
        QUEUE = []
    """
    if project.derive(_has_checks) or _may_have_had_checks(project):
        yield from _faults(project).weakened()

"""Rules that hold the code to the checks in ADRs. A project without checks loads only this and `check_files`."""

from collections.abc import Mapping, Sequence

from magi_lint.code.enforce.check_files import former_adrs, has_checks
from magi_lint.core.project import Project
from magi_lint.core.rule import Faults, RuleSet, Waiver

RULES = RuleSet()


def _faults(project: Project, rule: str) -> Faults:
    if project.derive(has_checks):
        from magi_lint.code.enforce import faults  # noqa: PLC0415  (only for a project that has checks)

        yield from faults.BY_RULE[rule](project)


def _waivers(project: Project) -> Mapping[str, Sequence[Waiver]]:
    if not project.derive(has_checks):
        return {}
    from magi_lint.code.enforce import faults  # noqa: PLC0415  (only for a project that has checks)

    return faults.waivers(project)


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
    return _faults(project, "violated")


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
    return _faults(project, "invalid")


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
    return _faults(project, "empty-scope")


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
    return _faults(project, "would-fail")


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
    if project.change and project.derive(former_adrs):
        from magi_lint.code.enforce import weakening  # noqa: PLC0415  (only for a change to an ADR that had checks)

        yield from weakening.weakened(project, project.change)

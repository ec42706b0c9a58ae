"""`magi-lint init`. It adds what is missing, and never replaces what is there."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.commands.adoption import snippets
from magi_lint.commands.adoption.baseline import draft_baseline
from magi_lint.commands.adoption.origin import Origin
from magi_lint.core.project import Project
from magi_lint.kinds.catalogue import KINDS
from magi_lint.kinds.deliberation.ledger import ledger
from magi_lint.repository.disk import DiskTree
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.writing import current_content, inside

_CONFIG = b"# magi-lint needs no settings for the standard layout; this file marks the project's root.\nversion: 1\n"
_IGNORED_METRICS = """\
Git ignores {path}, so CI and colleagues do not have it. The choice is yours:
  1. Track it, and every probe is checked everywhere. Take it out of .gitignore, and add this to .gitattributes
     so that branches merge: {path} merge=union
  2. Keep it private, and allow its absence in CI with --metrics-optional. CI then counts the probes that it
     could not check."""

#: Whether the user wants something: the name of its flag, and the question.
Offer = Callable[[str, str], bool]


class Write(NamedTuple):
    path: str
    content: bytes
    is_new: bool


def steps(project: Project, origin: Origin | None, offer: Offer) -> Iterator[Write | str]:
    """The files to write, and the things to say, in order."""
    tree, config = project.tree, project.config
    draft = draft_baseline(project)
    found = [kind.phrase(kind.name, number) for kind in KINDS if (number := draft.report.summary.records[kind.name])]
    yield f"Found {', '.join(found)}." if found else "Found no records yet."
    if not config.source:
        yield Write(inside(tree.root, CONFIG_NAMES[0]), _CONFIG, True)

    if tree.git is None:
        yield "This is no git repository, so no hook or workflow is added."
    else:
        top, folder = tree.git.top, tree.git.prefix.rstrip("/")
        entry = snippets.hook_entry(origin, folder)
        if hook := _amend(
            top, ".pre-commit-config.yaml", lambda data: snippets.with_hook(data, entry, folder), "\n".join(entry)
        ):
            yield hook
            yield "Run `pre-commit install` to switch the hook on."
            if origin is None:
                yield "The hook calls the magi-lint on your PATH; --repo and --rev make pre-commit install it."
        if not _has_workflow(top) and offer("workflow", "a GitHub Actions workflow"):
            yield Write(
                inside(top, ".github/workflows/magi-lint.yml"), snippets.workflow(origin, folder).encode(), True
            )
            if origin is None:
                yield "The workflow installs from the repository variable MAGI_LINT_SOURCE: git+URL@REVISION."

    settings = _read(tree.root, ".claude/settings.json")
    if snippets.AGENT_COMMAND.encode() not in settings and offer("claude-hook", "the Claude Code hook"):
        by_hand = "see hooks/claude-settings.json in magi-lint's repository"
        yield from filter(None, [_amend(tree.root, ".claude/settings.json", snippets.with_agent_hooks, by_hand)])
    if (
        draft.entries
        and not tree.has(config.baseline)
        and offer("baseline", f"a baseline of today's {draft.entries} findings")
    ):
        yield Write(inside(tree.root, config.baseline), draft.content, True)
    if project.derive(ledger).ignored and not config.metrics_optional:
        yield _IGNORED_METRICS.format(path=config.metrics_path)
    elif draft.remaining:
        yield from (f"`check` will still fail: {finding.message}\n  {finding.help}" for finding in draft.remaining)


def _read(root: str, path: str) -> bytes:
    return current_content(root, path, limits.RECORD_BYTES)


def _amend(root: str, path: str, change: Callable[[bytes], bytes], by_hand: str) -> Write | None:
    before = _read(root, path)
    try:
        after = change(before)
    except Unreadable as problem:
        raise UsageError(
            f"{path}:{problem.line}: {problem.cause}. Nothing was written. Mend the file, or add the hook "
            f"by hand:\n{by_hand}"
        ) from None
    return Write(inside(root, path), after, not os.path.exists(os.path.join(root, path))) if after != before else None


def _has_workflow(top: str) -> bool:
    paths = DiskTree(top, None).under(".github/workflows")
    return any(path.endswith("/magi-lint.yml") or b"magi-lint" in _read(top, path) for path in paths)

"""The change that a GitHub Actions run is about, from the event's payload."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.engine.options import Options
from magi_lint.repository.git import Git, fetch_history, fetch_ref
from magi_lint.repository.root import find_root

#: `--base none` checks the files without judging a change.
NO_BASE = "none"


class Base(NamedTuple):
    name: str | None
    #: See `Options.base_is_start`.
    is_start: bool = False
    #: Why there is no base.
    notice: str = ""


def with_event(options: Options, environment: Mapping[str, str]) -> tuple[Options, str]:
    """Fetches missing history. Returns the options with the event's base, and a notice or ""."""
    given = None if options.base == NO_BASE else options.base
    if (git := Git.around(find_root(options.root, options.paths))) is None:
        return options._replace(base=given), ""
    fetch_history(git)
    if options.base is not None:
        return options._replace(base=given and (fetch_ref(git, given) or given)), ""
    base = _base_of_event(git, _payload(environment.get("GITHUB_EVENT_PATH")), environment.get("GITHUB_BASE_REF"))
    return options._replace(base=base.name, base_is_start=base.is_start), base.notice


def _payload(path: str | None) -> Any:
    try:
        return json.loads(Path(path).read_bytes()) if path else {}
    except (OSError, ValueError) as error:
        raise UsageError(say("the event's payload {path} cannot be read: {cause}", path=path, cause=error)) from None


def _text(payload: Any, *keys: str) -> str:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""


def _base_of_event(git: Git, payload: Any, base_branch: str | None) -> Base:
    # A pull request's `base.sha` can lag behind its merge commit, which would count others' changes as its own.
    branch = base_branch or _text(payload, "pull_request", "base", "ref")
    commit = _text(payload, "pull_request", "base", "sha") or _text(payload, "merge_group", "base_sha")
    if names := [name for name in (branch and f"origin/{branch}", commit) if name]:
        return Base(next(filter(None, (fetch_ref(git, name) for name in names)), names[0]))
    return _base_of_push(git, payload) if _text(payload, "before") else Base(None)


def _base_of_push(git: Git, payload: Any) -> Base:
    before, default = _text(payload, "before"), _text(payload, "repository", "default_branch")
    is_default = _text(payload, "ref") == f"refs/heads/{default}" or not default
    old = fetch_ref(git, before) if before.strip("0") else None
    if old and (is_default or git.merge_base(old, "HEAD") == old):
        # Compared directly, so that what a force push drops counts as deleted.
        return Base(old, is_start=True)
    # A new or rewritten branch, or a tag, is judged from where it left the default branch.
    if not is_default and (trunk := fetch_ref(git, f"origin/{default}")) and git.merge_base(trunk, "HEAD"):
        return Base(trunk)
    return Base(
        None, notice=say("no change was judged: the commit before this push does not exist, or cannot be fetched")
    )

"""Where a repository's hook and workflow should get magi-lint from."""

import json
import re
from importlib import metadata
from typing import NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say


class Origin(NamedTuple):
    url: str
    revision: str

    @property
    def action(self) -> str | None:
        found = re.fullmatch(r"(?:https://|ssh://git@|git@)github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.url)
        return f"{found[1]}@{self.revision}" if found else None


def find_origin(url: str | None, revision: str | None) -> Origin | None:
    """The flags, else the git URL that this copy was installed from. A local path would not reach colleagues."""
    if bool(url) != bool(revision):
        raise UsageError(say("--repo and --rev go together"))
    if url and revision:
        return Origin(url, revision)
    try:
        installed = json.loads(metadata.distribution("magi-lint").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    remote = "vcs_info" in installed and not installed["url"].startswith("file:")
    return Origin(installed["url"], installed["vcs_info"]["commit_id"]) if remote else None

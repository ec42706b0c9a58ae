"""What the user wants of `init`: which steps, and where magi-lint is to be installed from."""

import json
import re
from collections.abc import Callable, Mapping
from importlib import metadata
from typing import NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say

#: Puts a question, given its default answer.
Ask = Callable[[str, bool], bool]


class Choices:
    """A flag decides; else `--yes` takes the default; else the user is asked, if there is one to ask."""

    def __init__(self, flags: Mapping[str, bool], *, yes: bool, ask: Ask | None) -> None:
        self._answers = dict(flags)
        self._yes = yes
        self._ask = None if yes else ask
        #: Said before the first question.
        self.preface = ""
        self.has_asked = False
        #: For each step that nobody decided on, how to get it.
        self.hints: dict[str, str] = {}

    @property
    def is_interactive(self) -> bool:
        return self._ask is not None

    def answer(self, flag: str) -> bool | None:
        """What a flag or an earlier question said about a step; None if neither did."""
        return self._answers.get(flag)

    def is_implied(self, flag: str) -> bool:
        """For a step that needs no question: its flag, else True with `--yes` or on a terminal."""
        return self._answers.get(flag, self._yes or self.is_interactive)

    def wants(self, flag: str, question: str, hint: str, *, default: bool) -> bool | None:
        """Whether to take a step; None if nobody could be asked. A question is put only once."""
        if flag in self._answers:
            return self._answers[flag]
        if self._ask is not None:
            lead = "" if self.has_asked else self.preface + "\n"
            self.has_asked = True
            return self._answers.setdefault(flag, self._ask(lead + question, default))
        if self._yes and default:
            return True
        if hint:
            self.hints.setdefault(flag, hint)
        return False if self._yes else None


class Origin(NamedTuple):
    """The git repository that the hook and the workflow install magi-lint from."""

    url: str
    revision: str

    @property
    def action(self) -> str | None:
        """As a workflow's `uses` names it; None unless it is on GitHub."""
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

"""The GitHub Actions workflow."""

import json
import re

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.commands.adoption.choices import Choices
from magi_lint.commands.adoption.draft import Draft
from magi_lint.commands.adoption.origin import Origin
from magi_lint.repository.git import Git
from magi_lint.repository.sparse import working_tree
from magi_lint.repository.staging import is_on_github

_PATH = ".github/workflows/magi-lint.yml"
_COMMIT = re.compile(r"@[0-9a-f]{40}$")
_UNPINNED = "# zizmor: ignore[unpinned-uses] magi-lint init looks up no commit hash; pin it"
_WORKFLOW = """\
name: magi-lint
on: [push, pull_request, merge_group]
permissions:
  contents: read
jobs:
  records:
    name: Decision records
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6 {unpinned}
        with:
          fetch-depth: 0
          persist-credentials: false
{steps}"""
_BY_ACTION = """\
      - uses: {action}
        with:
          root: {root}
"""
_BY_PIP = """\
      - uses: actions/setup-python@v6 {unpinned}
        with:
          python-version: "3.12"
      - run: python -m pip install "${{SOURCE:?set the repository variable MAGI_LINT_SOURCE to git+URL@REVISION}}"
        env:
          SOURCE: {source}
      - run: magi-lint check --root "$ROOT" --format github --github-event
        env:
          ROOT: {root}
"""


def workflow(origin: Origin | None, folder: str) -> str:
    root = json.dumps(folder or ".", ensure_ascii=False)
    if origin and origin.action:
        remark = "" if _COMMIT.search(origin.action) else " " + _UNPINNED
        steps = _BY_ACTION.format(action=json.dumps(origin.action) + remark, root=root)
    else:
        source = json.dumps(f"git+{origin.url}@{origin.revision}") if origin else "${{ vars.MAGI_LINT_SOURCE }}"
        steps = _BY_PIP.format(unpinned=_UNPINNED, source=source, root=root)
    return _WORKFLOW.format(unpinned=_UNPINNED, steps=steps)


def plan_workflow(git: Git, draft: Draft, choices: Choices, origin: Origin | None, *, has_records: bool) -> None:
    if _has_workflow(git.top):
        return
    question = say("Add a GitHub Actions workflow?")
    hint = say("`magi-lint init --workflow` adds a GitHub Actions workflow.")
    # By default, only one that will pass as it is.
    if choices.wants("workflow", question, hint, default=bool(origin) and has_records and is_on_github(git)):
        draft.put(draft.top / _PATH, workflow(origin, git.prefix.rstrip("/")).encode())
        if origin is None:
            draft.chores.append(
                say("The workflow installs from the repository variable MAGI_LINT_SOURCE: git+URL@REVISION.")
            )


def _has_workflow(top: str) -> bool:
    tree = working_tree(top)
    paths = tree.under(_PATH.rpartition("/")[0])
    contents = tree.read_all(paths, limits.RECORD_BYTES)
    return _PATH in paths or any(isinstance(content, bytes) and b"magi-lint" in content for content in contents)

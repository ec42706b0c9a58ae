"""The workflow step: a GitHub Actions workflow that judges each push and pull request."""

import json

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.commands.init.choices import Choices, Origin
from magi_lint.commands.init.draft import Draft
from magi_lint.repository.disk import working_tree
from magi_lint.repository.git import Git
from magi_lint.repository.staging import is_on_github

_PATH = ".github/workflows/magi-lint.yml"
_COMMIT = pattern(r"@[0-9a-f]{40}$")
_UNPINNED = "# zizmor: ignore[unpinned-uses] give magi-lint init a commit as --rev"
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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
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
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.12"
      # Without -I, a module at the top of this repository could run in place of one of Python's.
      - run: |
          : "${{SOURCE:?set the repository variable MAGI_LINT_SOURCE to git+URL@REVISION}}"
          python -I -m pip install "magi-lint[code] @ $SOURCE"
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
        steps = _BY_PIP.format(source=source, root=root)
    return _WORKFLOW.format(steps=steps)


def plan_workflow(git: Git, draft: Draft, choices: Choices, origin: Origin | None, *, has_records: bool) -> None:
    if _has_workflow(git.top):
        return
    question = say("Add a GitHub Actions workflow?")
    hint = say("`magi-lint init --workflow` adds a GitHub Actions workflow.")
    # By default, only one that will pass as it is.
    if choices.wants("workflow", question, hint, default=bool(origin) and has_records and is_on_github(git)):
        draft.put(draft.top / _PATH, workflow(origin, git.prefix.rstrip("/")).encode())
        if origin is None:
            draft.todo.append(
                say("The workflow installs from the repository variable MAGI_LINT_SOURCE: git+URL@REVISION.")
            )


def _has_workflow(top: str) -> bool:
    tree = working_tree(top)
    paths = tree.under(_PATH.rpartition("/")[0])
    contents = tree.read_all(paths, limits.RECORD_BYTES)
    return _PATH in paths or any(isinstance(content, bytes) and b"magi-lint" in content for content in contents)

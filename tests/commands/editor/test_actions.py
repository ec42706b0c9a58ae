import pytest

from magi_lint.commands.editor.actions import waiver_for
from magi_lint.commands.editor.workspace import Workspace
from tests.support import NEW_LOG, SYNTHESIS, log

GONE = "docs/adr/0009-gone.md"


def offered(repo, path, text, rule="ref/missing-record"):
    workspace, file = Workspace(), str(repo.write(path, text).stage().path / path)
    workspace.put(file, text)
    workspace.refresh()
    (member,) = workspace.in_projects(file)
    (finding,) = (found for found in member.checked.outcome.report.findings if found.rule == rule)
    return waiver_for(member.checked, finding)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f'HELP = """\nSee {GONE} for more.\n"""\n'),
        ("a.sh", f"cat \\\n  {GONE}\n"),
        ("a.sh", f"cat <<END\nSee {GONE}\nEND\n"),
        ("a.yaml", f"help: |\n  See\n  {GONE}\n"),
        ("a.js", f"const help = `\nSee {GONE}\n`;\n"),
        ("a.tsx", f"const help = (\n  <p>\n    See {GONE}\n  </p>\n);\n"),
        ("a.tsx", f"const help = (\n<p>\nSee {GONE}\n</p>\n);\n"),
        ("Dockerfile", f"RUN cat <<END\n# See {GONE}\nEND\n"),
        ("Makefile", f"define HELP\n# See {GONE}\nendef\n"),
    ],
    ids=["string", "continued line", "here document", "block scalar", "template", "JSX", "flat JSX", "RUN", "define"],
)
def test_no_waiver_is_offered_that_would_change_a_program(repo, path, text):
    assert offered(repo, path, text) is None


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.py", f'def f():\n    return "{GONE}"\n'), ("a.tsx", f"const a = <p />;\n// {GONE}\n")],
)
def test_a_waiver_goes_above_a_line_of_code(repo, path, text):
    assert offered(repo, path, text).fix.span.line == 2


def test_no_waiver_is_offered_for_a_missing_probe(repo):
    assert offered(repo, NEW_LOG, log(SYNTHESIS), "probe/missing") is None

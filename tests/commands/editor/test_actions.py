import re

import pytest

from magi_lint.commands.editor.actions import waiver_for
from magi_lint.commands.editor.workspace import Workspace
from magi_lint.engine.fixing import apply_fixes
from tests.support import ADR, NEW_LOG, SYNTHESIS, log
from tests.warm_folder import folder  # noqa: F401

GONE = "docs/adr/0009-gone.md"


def offered(repo, path, text, rule="ref/missing-record"):
    workspace, file = Workspace(), str(repo.write(path, text).stage().path / path)
    workspace.put(file, text)
    workspace.refresh()
    (member,) = workspace.in_projects(file)
    (finding,) = (found for found in member.checked.outcome.report.findings if found.rule == rule)
    return waiver_for(member.checked, finding)


HARMFUL = {
    "string": ("a.py", f'HELP = """\nSee {GONE} for more.\n"""\n'),
    "doc string": ("a.py", f'def f():\n    """Help.\n\n    See {GONE}\n    """\n'),
    "continued line": ("a.sh", f"cat \\\n  {GONE}\n"),
    "continuing line": ("a.sh", f"# shellcheck disable=SC2002\ncat {GONE} \\\n  | wc\n"),
    "here document": ("a.sh", f"cat <<END\nSee {GONE}\nEND\n"),
    "block scalar": ("a.yaml", f"help: |\n  See\n  {GONE}\n"),
    "plain scalar": ("a.yaml", f"help: See\n  {GONE}\n"),
    "template": ("a.js", f"const help = `\nSee {GONE}\n`;\n"),
    "JSX": ("a.tsx", f"const help = (\n  <p>\n    See {GONE}\n  </p>\n);\n"),
    "flat JSX": ("a.tsx", f"const help = (\n<p>\nSee {GONE}\n</p>\n);\n"),
    "JSX after an entity": ("a.js", f"const help = (\n  <p>\n    {{name}}&nbsp;\n    See {GONE}\n  </p>\n);\n"),
    "RUN": ("Dockerfile", f"RUN cat <<END\n# See {GONE}\nEND\n"),
    "define": ("Makefile", f"define HELP\n# See {GONE}\nendef\n"),
    "textarea": ("a.html", f"<textarea>\nSee {GONE}\n</textarea>\n"),
    "pre": ("a.html", f"<pre>\nSee {GONE}\n</pre>\n"),
    "script": ("a.html", f'<script type="module">\nopen("{GONE}");\n</script>\n'),
    "indented code": ("a.md", f"Run:\n\n    cat {GONE}\n"),
    "code span": ("a.md", f"Run `cat {GONE}\nnow` please.\n"),
    "link definition": ("a.md", f"See [it].\n\n[it]: {GONE}\n"),
    "front matter": ("a.md", f"---\nsee: {GONE}\n---\n"),
    "textarea in Markdown": ("a.md", f"<textarea>\nSee {GONE}\n</textarea>\n"),
    "listing": ("a.adoc", f"----\ncat {GONE}\n----\n"),
    "two directives": ("a.js", f'// @ts-ignore\nopen("{GONE}"); // eslint-disable-line no-undef\n'),
}


@pytest.mark.parametrize("case", HARMFUL)
def test_no_waiver_is_offered_that_would_change_a_program(healthy, case):
    assert offered(healthy.init(), *HARMFUL[case]) is None


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.md", "```sh\nredis-cli\n```\n"), ("Dockerfile", "FROM a\n# hadolint ignore=DL3059\nRUN redis-cli\n")],
    ids=["fence", "directive in a Dockerfile"],
)
def test_nor_for_a_violation(healthy, path, text):
    healthy.append(ADR, f"\n```yaml\nenforce:\n  - {{forbid-text: redis, in: {path}}}\n```\n")
    assert offered(healthy.init(), path, text, "enforce/violated") is None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f'def f():\n«    # WAIVER\n»    return "{GONE}"\n'),
        ("a.py", f"# Why:\n«# WAIVER\n»# see {GONE}\n"),
        ("a.tsx", f"const a = <p></p>;\n«// WAIVER\n»// {GONE}\n"),
        ("a.js", f'// eslint-disable-next-line no-undef\nopen("{GONE}");«  // WAIVER»\n'),
        ("a.yaml", f"a: 1\n«# WAIVER\n»see: {GONE}\n"),
        ("a.html", f"<script></script>\n«<!-- WAIVER -->\n»<p>See {GONE}</p>\n"),
        ("a.md", f"See {GONE}« <!-- WAIVER -->»\nfor more.\n"),
        ("a.md", f"| Why |\n|---|\n| {GONE}« <!-- WAIVER -->» |\n"),
        ("a.mdx", f"See {GONE}« {{/* WAIVER */}}»\n"),
        ("a.adoc", f"Why?\n«// WAIVER\n»See {GONE}\n"),
    ],
    ids=range(10),
)
def test_where_a_waiver_goes(healthy, path, text):
    before = re.sub("«[^»]*»", "", text)
    fix = offered(healthy.init(), path, before).fix
    after = re.sub("magi-lint: ignore ref/missing-record -- ?", "WAIVER", apply_fixes(before.encode(), [fix]).decode())
    assert after == re.sub("[«»]", "", text)


def test_no_waiver_is_offered_for_a_missing_probe(repo):
    assert offered(repo, NEW_LOG, log(SYNTHESIS), "probe/missing") is None

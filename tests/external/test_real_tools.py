"""Outputs, as the programs that consume them see them. `make test-external` installs those."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from tests.commands.related import with_related_adrs
from tests.support import CHECKOUT, LOG

pytestmark = pytest.mark.external
LABEL = '"引用" [a] (b) {c} <img src=x onerror=alert(1)> &amp; #1; \\N 50% `d` end'


@pytest.fixture
def awkward(healthy):
    return healthy.replace(LOG, "| 送る時刻 |", f"| {LABEL} |").replace(LOG, "患者アンケート", "A2 の結論")


def test_graphviz_draws_every_label_whole(awkward):
    ran = awkward.run("dot", "-Tsvg", feed=awkward.cli("graph", "--format", "dot").out)
    assert ran.status == 0
    assert {f"A2: {LABEL}", "names A1 (cycle)", "01-02"} <= {
        text.strip() for text in ElementTree.fromstring(ran.out).itertext()
    }


def test_mermaid_draws_every_label_whole(awkward, browser):
    page = browser.new_page()
    page.add_script_tag(path=CHECKOUT / ".tools/node_modules/mermaid/dist/mermaid.min.js")
    draw = "async source => { document.body.innerHTML = (await mermaid.render('graph', source)).svg }"
    page.evaluate(draw, awkward.cli("graph", "--format", "mermaid").out)
    assert {f"A2: {LABEL}", "01-02"} <= set(page.locator(".nodeLabel").all_text_contents())
    assert page.locator("img").count() == 0


def test_both_programs_draw_every_relation(repo, browser):
    with_related_adrs(repo)
    relations = {"superseded by", "amended by", "extended by", "decided in", "cites"}
    svg = repo.run("dot", "-Tsvg", feed=repo.cli("graph", "docs/adr", "--format", "dot").out).out
    assert relations <= {text.strip() for text in ElementTree.fromstring(svg).itertext()}
    page = browser.new_page()
    page.add_script_tag(path=CHECKOUT / ".tools/node_modules/mermaid/dist/mermaid.min.js")
    draw = "async source => { document.body.innerHTML = (await mermaid.render('graph', source)).svg }"
    page.evaluate(draw, repo.cli("graph", "docs/adr", "--format", "mermaid").out)
    assert relations <= set(page.locator(".edgeLabel").all_text_contents())


@pytest.mark.parametrize("origin", [[], ["--repo", "https://github.com/OWNER/magi-lint", "--rev", "v1"]])
def test_actionlint_passes_the_workflows(repo, origin):
    repo.cli("init", "--workflow", *origin)
    shutil.copy(CHECKOUT / ".github/workflows/ci.yml", repo.path / ".github/workflows")
    shutil.copy(CHECKOUT / "action.yml", repo.path)
    assert repo.run("actionlint") == (0, "", "")
    # It reads action.yml for the inputs of `uses: ./`.
    assert "nonsense" in repo.replace(".github/workflows/ci.yml", "args:", "nonsense:").run("actionlint").out


def test_actionlint_passes_the_actions_own_steps(repo):
    action = (CHECKOUT / "action.yml").read_text(encoding="utf-8")
    inputs = "".join(
        f"      {name}: {{type: string}}\n" for name in re.findall(r"^  ([\w-]+):\n    description", action, re.M)
    )
    steps = action.partition("  steps:\n")[2]
    repo.write(
        ".github/workflows/a.yml",
        f"on:\n  workflow_call:\n    inputs:\n{inputs}jobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n{steps}",
    )
    assert repo.run("actionlint") == (0, "", "")

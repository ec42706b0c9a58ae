"""Outputs, as the programs that consume them see them. `make test-external` installs those."""

import re
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from tests.commands.related import with_related_adrs
from tests.support import ADR, CHECKOUT, CONFIRMED, LOG, NEW_LOG, TABLE, log

pytestmark = pytest.mark.external
LABEL = '"引用" [a] (b) {c} <img src=x onerror=alert(1)> &amp; #1; \\N 50% `d` end'
HELD = "## gabriel probe\n\n- verdict: refuted / recommended_action: abort\n- 処理: 保留\n"


@pytest.fixture
def awkward(healthy):
    return healthy.replace(LOG, "| 送る時刻 |", f"| {LABEL} |").replace(LOG, "患者アンケート", "A2 の結論")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


def test_graphviz_draws_every_label_whole(awkward):
    ran = awkward.run("dot", "-Tsvg", feed=awkward.cli("graph", "--format", "dot").out)
    assert ran.status == 0
    assert {f"A2: {LABEL}", "names A1 (circle)", "01-02"} <= {
        text.strip() for text in ElementTree.fromstring(ran.out).itertext()
    }


def test_mermaid_draws_every_label_whole(awkward, browser):
    page = browser.new_page()
    page.add_script_tag(path=CHECKOUT / ".tools/node_modules/mermaid/dist/mermaid.min.js")
    draw = "async source => { document.body.innerHTML = (await mermaid.render('graph', source)).svg }"
    page.evaluate(draw, awkward.cli("graph", "--format", "mermaid").out)
    assert {f"A2: {LABEL}", "01-02"} <= set(page.locator(".nodeLabel").all_text_contents())
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("scheme", "width", "background"), [("light", 1200, "rgb(255, 255, 255)"), ("dark", 360, "rgb(13, 17, 23)")]
)
def test_the_page(awkward, browser, scheme, width, background):
    awkward.write(NEW_LOG, log(HELD, table=TABLE).replace("parking", "<script>alert(1)</script>"))
    awkward.append(ADR, "\n[x](no.md)\n<!-- magi-lint: ignore-file adr/broken-link -- <b>moved</b> -->\n")
    assert (
        awkward.write(NEW_LOG.replace("parking", "x"), log(CONFIRMED)).cli("report", "--output", "page.html").status
        == 0
    )
    page, requests = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((awkward.path / "page.html").as_uri())
    assert (len(requests), page.locator("img, b").count(), page.locator("script").count()) == (1, 0, 1)
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert page.locator("section").first.get_attribute("id") == "held"
    assert page.locator("#held a").all_inner_texts() == ["MAGI: <script>alert(1)</script>"]
    assert page.locator("#unlogged li").count() == 2
    assert (
        page.locator(".chart rect").count(),
        page.locator("#logs path.circle").count(),
        page.locator("#plans rect").count(),
    ) == (3, 2, 2)
    assert "<b>moved</b>" in page.locator("#waivers").inner_text()
    assert page.evaluate("[document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor]") == [
        width,
        background,
    ]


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


@pytest.mark.parametrize(("language", "proposed"), [("en", "Proposed"), ("ja", "提案中")])
def test_the_filter(repo, browser, language, proposed):
    with_related_adrs(repo).cli("report", "--output", "page.html", "--lang", language)
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.goto((repo.path / "page.html").as_uri())

    def shown(typed):
        page.fill("#filter", typed)
        return sorted(title.split()[0] for title in page.locator(".adr:visible h3").all_inner_texts())

    assert page.locator("#adrs .graph path").count() == 7
    assert shown("") == ["ADR-1", "ADR-2", "ADR-3", "ADR-4"]
    assert shown(proposed) == shown("calendar CACHE") == shown("ａｄｒ-0004") == ["ADR-4"]
    assert (shown("no such thing"), page.locator("#none").is_visible()) == ([], True)
    assert shown("src/app.py") == shown("pool") == ["ADR-2"]
    assert (page.locator("#shown").inner_text(), page.locator(".match").all_inner_texts()) == (
        "1 / 4",
        ["src/db/pool.py"],
    )
    assert page.locator("#adrs .graph path.faint").count() == 1
    page.locator("#adr-1").get_by_role("link", name="ADR-3").click()
    assert (page.locator(".adr:target h3").inner_text(), page.input_value("#filter")) == (
        "ADR-3 Archive old bookings",
        "",
    )
    page.locator("#adrs .graph g").first.hover()
    assert page.locator("#adrs .graph path:not(.faint)").count() == 1
    assert problems == []


def test_the_page_is_whole_with_scripts_off(repo, browser):
    with_related_adrs(repo).cli("report", "--output", "page.html")
    page = browser.new_page(java_script_enabled=False)
    page.goto((repo.path / "page.html").as_uri())
    assert (page.locator(".adr:visible").count(), page.locator("#filter").is_visible()) == (4, False)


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

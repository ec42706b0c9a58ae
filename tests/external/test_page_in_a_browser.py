"""The HTML report in Chromium. `make test-external` installs it."""

import pytest
from playwright.sync_api import expect

from tests.commands.related import with_related_adrs
from tests.support import ADR, NEW_LOG, PHASE, Folder, log

pytestmark = pytest.mark.external
HELD = "## gabriel probe\n\n- verdict: refuted / recommended_action: abort\n- 処理: 保留\n"
WIDE = "| " + "a long heading | " * 9 + "\n|" + "-|" * 9 + f"\n\n{'x' * 200}\n\n    {'y' * 200}\n"
JAPANESE = "docs/adr/0005-窓口 (案).md"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    repo = with_related_adrs(Folder(tmp_path_factory.mktemp("page")).copy_example("healthy").init())
    repo.write(NEW_LOG, log(HELD).replace("parking", "<script>alert(1)</script>"))
    repo.append(ADR, f"\n{WIDE}\n<img src=x onerror=alert(1)>\n\n[Why](0002-split.md#context), unlike ADR-5.\n")
    repo.write(JAPANESE, "# 5. 窓口\n\n## Status\n\nAccepted\n\n## Context\n\n担当者の権限は calendar で決まる。\n")
    repo.write(
        f"{PHASE}/01-CONTEXT.md",
        "<decisions>\n\n- **D-01:** Send at noon.\n- **D-02:** Use a pigeon.\n\n</decisions>\n",
    )
    assert repo.commit().cli("report", "--output", "page.html").status == 0
    return (repo.path / "page.html").as_uri()


@pytest.fixture
def page(browser, address):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.goto(address)
    yield page
    page.close()
    assert problems == []


def listed(page):
    return [title.split()[0] for title in page.locator(".row:visible h3").all_text_contents()]


def title(page):
    return page.locator("h1:visible")


@pytest.mark.parametrize(
    ("scheme", "width", "background"), [("light", 1200, "rgb(255, 255, 255)"), ("dark", 360, "rgb(13, 17, 23)")]
)
def test_every_view_fits_the_screen_and_nothing_loads_or_runs(browser, address, scheme, width, background):
    page, requests = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert (len(requests), page.locator("img").count(), page.locator("script").count()) == (1, 0, 1)
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("[window.ran, getComputedStyle(document.body).backgroundColor]") == [None, background]
    for view in page.evaluate("[...document.querySelectorAll('#index, .record')].map(view => view.id)"):
        page.evaluate("id => location.hash = id", view)
        assert (title(page).count(), page.evaluate("document.documentElement.scrollWidth")) == (1, width), view


def test_every_link_within_the_page_has_one_target(page):
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    targets = page.evaluate(
        "[...document.querySelectorAll('a[href^=\"#\"]')].map(a => a.getAttribute('href').slice(1))"
    )
    assert len(ids) == len(set(ids))
    assert set(targets) - set(ids) == set()
    assert len(targets) > 30


@pytest.mark.parametrize("has_script", [True, False])
def test_links_addresses_and_the_back_button(browser, address, has_script):
    page = browser.new_page(java_script_enabled=has_script)
    page.goto(f"{address}#{ADR}")
    page.get_by_role("link", name="Why").click()
    expect(title(page)).to_have_text("ADR-2 Split the database")
    expect(page.locator(":target")).to_have_text("Context")
    page.go_back()
    page.locator(".text").get_by_role("link", name="ADR-5").click()
    page.reload()
    expect(title(page)).to_have_text("ADR-5 窓口")
    page.get_by_role("link", name="All decisions").click()
    page.get_by_role("link", name="D-02").click()
    expect(page.locator("li:has(> :target)")).to_have_text("D-02: Use a pigeon.")


def test_search(page):
    def found(typed):
        page.fill("#query", typed)
        return listed(page)

    everything = listed(page)
    assert everything[:5] == ["ADR-5", "ADR-4", "ADR-3", "ADR-2", "ADR-1"]
    assert found("CALENDAR") == ["ADR-4", "ADR-5", "ADR-1"]  # the title's match first
    assert (found("権限"), page.locator("mark").all_text_contents()) == (["ADR-5"], ["権限"])
    assert found("ａｄｒ-0003")[0] == "ADR-3"
    assert found("src/db/pool.py") == ["ADR-2"]
    assert found("pigeon") == ["D-02"]
    assert (found("onerror <img"), page.locator("img").count()) == (["ADR-1"], 0)
    assert found("01-02-plan") == [f"{PHASE}/01-02-PLAN.md"]
    assert (found("(no [such"), page.locator("#none").is_visible()) == ([], True)
    assert found("") == everything


def test_the_filters(page):
    page.locator(".facets").get_by_text("needs attention").click()
    assert page.locator(".row:visible h3").all_text_contents() == ["MAGI: <script>alert(1)</script>"]
    page.locator(".facets").get_by_text("accepted").click()
    page.fill("#query", "calendar")
    assert listed(page) == ["ADR-5"]


def test_the_keyboard(page):
    press, focused = page.keyboard.press, page.locator(":focus")
    press("/")
    page.keyboard.type("calendar")
    press("Enter")
    expect(page).to_have_title(f"ADR-4 Cache the calendar · {page.locator('header h1').text_content()}")
    press("Tab")
    expect(focused).to_have_text("← All decisions")
    press("Enter")
    expect(focused).to_have_text("ADR-4 Cache the calendar")
    press("ArrowDown")
    press("Enter")
    expect(title(page)).to_have_text("ADR-5 窓口")
    press("/")
    expect(focused).to_have_value("calendar")
    press("Escape")
    press("Tab")
    press("ArrowRight")
    expect(page.locator(".row:visible")).to_have_count(1)

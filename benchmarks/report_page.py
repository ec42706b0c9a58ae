"""How long the report of 500 records takes to write, and in Chromium to open, to search and to show a record."""

import shutil
import statistics
from pathlib import Path

from timing import MAGI_LINT, Job, Table, once, repository

RECORDS = 500
#: Milliseconds: a page that opens within a second, and answers within a fifth of one, shows no wait.
OPENING, ANSWERING = 1000, 200
#: Runs a statement, and gives the milliseconds until the next frame is painted.
TIMED = """async () => {{
    const start = performance.now();
    {};
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}}"""
SEARCH = "query.value = '{}'; query.dispatchEvent(new Event('input', {{bubbles: true}}))"
STEPS = {
    "the first search, which builds the index": SEARCH.format("結論 A2"),
    "a search that all records match": SEARCH.format("e"),
    "opening a record": "document.querySelector('.row a').click()",
}


def measure(table: Table, work: Path, rounds: int) -> None:
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        table.not_measured("The report in a browser", "Chromium is not installed")
        return
    from playwright.sync_api import sync_playwright  # noqa: PLC0415  (only the test extra has it)

    folder, file = repository(work / "report", RECORDS), work / "report.html"
    written = once(Job(folder, [MAGI_LINT, "report", "--output", str(file)]))
    size = f"{written.seconds:.1f} s, {file.stat().st_size / 1e6:.1f} MB"
    table.line(f"The report of {RECORDS} records: writing it, cold", size, "", "", None, 0)
    times: dict[str, list[float]] = {step: [] for step in ("opening it", *STEPS)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        for _ in range(rounds):
            page = browser.new_page()
            page.goto(file.as_uri())
            times["opening it"].append(page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart"))
            for step, statement in STEPS.items():
                times[step].append(page.evaluate(TIMED.format(statement)))
            page.close()
    for step, measured in times.items():
        median = statistics.median(measured)
        table.line(f"The same: {step}", f"{median:.0f} ms", "", "", ANSWERING if step in STEPS else OPENING, median)

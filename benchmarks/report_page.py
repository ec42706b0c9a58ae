"""What the report of 500 records costs in Chromium: to open, to search and to show a record.

The browser's figures are the CPU time of the page's main thread, which other work on the machine changes little.
"""

import shutil
import statistics
from pathlib import Path

from timing import MAGI_LINT, Job, Table, once, repository

RECORDS = 500
#: Milliseconds within which an answer shows no wait.
AT_ONCE = 200
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
SEARCH = "query.value = '{}'; query.dispatchEvent(new Event('input', {{bubbles: true}}))"
#: Each step's statement, and its target.
STEPS = {
    "loading all of it; the list is shown first": ("", None),
    "a search typed before the index is ready": (SEARCH.format("結論 A2"), None),
    "a search that all records match": (SEARCH.format("e"), AT_ONCE),
    "opening a record": ("document.querySelector('.row a').click()", AT_ONCE),
}


def measure(table: Table, work: Path, rounds: int) -> None:
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        table.not_measured("The report in a browser", "Chromium is not installed")
        return
    from playwright.sync_api import sync_playwright  # noqa: PLC0415  (only the test extra has it)

    folder, file = repository(work / "report", RECORDS), work / "report.html"
    once(Job(folder, [MAGI_LINT, "report", "--output", str(file)]))
    table.line(f"The report of {RECORDS} records", f"{file.stat().st_size / 1e6:.1f} MB", "", "", None, 0)
    times: dict[str, list[float]] = {step: [] for step in STEPS}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        for _ in range(rounds):
            page = browser.new_page()
            session, spent = page.context.new_cdp_session(page), 0.0
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            page.goto(file.as_uri())
            for step, (statement, _) in STEPS.items():
                page.evaluate(f"() => {{ {statement}; return {NEXT_FRAME} }}")
                metrics = {
                    metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
                }
                times[step].append(1000 * (metrics["TaskDuration"] - spent))
                spent = metrics["TaskDuration"]
            page.close()
    for step, measured in times.items():
        median = statistics.median(measured)
        table.line(f"The same: {step}", f"{median:.0f} ms", "", "", STEPS[step][1], median)

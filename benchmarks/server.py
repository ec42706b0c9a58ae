"""The language server: from an edit to its diagnostics, and its memory over many edits."""

import itertools
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import click
from timing import MAGI_LINT, RECORDS_IN_A_MEGABYTE, Job, Table, append, once, repository

EDITS = 1000
#: Enough to fill the memo's spare entries.
WARMING_EDITS = 100
EDITS_IN_A_ROUND = 5


class Editor:
    """The least of a client, so that the time is the server's."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._versions = itertools.count(1)
        self._send("initialize", {"capabilities": {}}, id=0)
        self._receive()
        self._send("initialized", {})

    def _send(self, method: str, params: dict[str, Any], **rest: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> dict[str, Any]:
        headers = dict(line.split(b": ") for line in iter(lambda: self._process.stdout.readline().strip(), b""))
        return json.loads(self._process.stdout.read(int(headers[b"Content-Length"])))

    def open(self, path: Path) -> None:
        item = {"uri": path.as_uri(), "languageId": "markdown", "version": 0, "text": path.read_text(encoding="utf-8")}
        self._send("textDocument/didOpen", {"textDocument": item})
        self._diagnostics(0)

    def edit(self, path: Path) -> float:
        """Seconds until the diagnostics of a text that the server has never seen."""
        version = next(self._versions)
        text = path.read_text(encoding="utf-8") + f"\nUnsaved line {version}.\n"
        name = {"uri": path.as_uri(), "version": version}
        start = time.perf_counter()
        self._send("textDocument/didChange", {"textDocument": name, "contentChanges": [{"text": text}]})
        self._diagnostics(version)
        return time.perf_counter() - start

    def _diagnostics(self, version: int) -> None:
        while (params := self._receive()["params"]).get("version") != version:
            pass
        if unchecked := [item["message"] for item in params["diagnostics"] if "code" not in item]:
            raise click.ClickException(unchecked[0])

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process.pid)])) / 1e3


def measure(table: Table, work: Path, rounds: int) -> None:
    folder = repository(work / "server", RECORDS_IN_A_MEGABYTE)
    log, other = sorted(folder.glob("docs/artifacts/*.md"))[:2]
    commit = Job(folder, [MAGI_LINT, "check", "--hook"], lambda: append(other, "\nOne more line.\n", stage_in=folder))
    once(commit)
    with subprocess.Popen([MAGI_LINT, "server"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process)
        editor.open(log)
        for _ in range(WARMING_EDITS):
            editor.edit(log)
        before = editor.megabytes()
        edits, commits = [], []
        for _ in range(3 * rounds):
            commits.append(once(commit).seconds)
            editor.edit(log)  # it also reads the record that the commit changed
            edits += [editor.edit(log) for _ in range(EDITS_IN_A_ROUND)]
        for _ in range(EDITS - len(edits) - len(commits)):
            editor.edit(log)
        after = editor.megabytes()
    against = "a commit's run that edits a log"
    table.row("Server: an edit to its diagnostics", statistics.median(edits), against, statistics.median(commits), 0.33)
    growth = after / before
    table.line(
        f"Server: memory after {EDITS:,} edits",
        f"{after:.0f} MB",
        f"before them, {before:.0f} MB",
        f"{growth:.2f}",
        1.05,
        growth,
    )

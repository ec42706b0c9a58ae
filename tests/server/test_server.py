"""One real server process, driven by pytest-lsp. Each test opens files of a project of its own."""

import asyncio
import re
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from magi_lint.base.decoding import lines_with_ends
from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, PHASE, SYNTHESIS, TABLE, log, metrics_line

pytestmark = pytest.mark.asyncio(loop_scope="module")

CONFIG = ClientServerConfig(server_command=[sys.executable, "-m", "magi_lint", "server", "--stdio"])
PATIENCE = 60
INDEX = "docs/adr/README.md"
SECOND = "docs/adr/0002-queue.md"
LINKED = "# 2. キュー\n\nStatus: accepted\n\n## Decision\n\n予約😀は [notes](gone.md) と ADR-0001 による。\n"


async def start(client, encoding):
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    result = await client.initialize_session(types.InitializeParams(types.ClientCapabilities(general=general)))
    assert result.capabilities.position_encoding == encoding


@pytest_lsp.fixture(config=CONFIG, scope="module", loop_scope="module")
async def client(lsp_client: LanguageClient):
    await start(lsp_client, "utf-16")
    yield
    await lsp_client.shutdown_session()


@pytest_lsp.fixture(config=CONFIG, loop_scope="module")
async def unstarted(lsp_client: LanguageClient):
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.texts = client, folder, {}

    def uri(self, path):
        return (self.folder.path / path).as_uri()

    def name(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    async def show(self, path, text=None):
        """Opens the file, or changes its text without saving, and gives the diagnostics that follow."""
        uri, text = self.uri(path), self.folder.read(path) if text is None else text
        self.client.diagnostics.pop(uri, None)
        if path in self.texts:
            change = [types.TextDocumentContentChangeWholeDocument(text)]
            name = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, change))
        else:
            item = types.TextDocumentItem(uri, "markdown", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[path] = text
        await self.until(lambda: uri in self.client.diagnostics)
        return self.client.diagnostics[uri]

    def close(self, path):
        del self.texts[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name(path)))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.01)

    def codes(self, path):
        return [item.code for item in self.client.diagnostics.get(self.uri(path), ())]

    async def settles(self, path, *codes):
        await self.until(lambda: self.codes(path) == list(codes))

    async def actions(self, path, only=None):
        everywhere = types.Range(types.Position(0, 0), types.Position(999, 0))
        params = types.CodeActionParams(self.name(path), everywhere, types.CodeActionContext([], only))
        return await self.client.text_document_code_action_async(params)

    def applied(self, action, path):
        """The file's text after the action, in UTF-16 units as a client applies it."""
        text = self.texts.get(path) or self.folder.read(path)
        data, lines = text.encode("utf-16-le"), lines_with_ends(text)
        for edit in reversed(action.edit.changes[self.uri(path)]):
            start, end = (
                len("".join(lines[: place.line]).encode("utf-16-le")) + 2 * place.character
                for place in (edit.range.start, edit.range.end)
            )
            data = data[:start] + edit.new_text.encode("utf-16-le") + data[end:]
        return data.decode("utf-16-le")

    def at(self, path, word, encoding="utf-16"):
        """The range of a word's last occurrence."""
        before = self.texts[path][: self.texts[path].rindex(word)]
        codec, unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[encoding]
        line, lead = before.count("\n"), before.rpartition("\n")[2]
        return types.Range(*(types.Position(line, len(text.encode(codec)) // unit) for text in (lead, lead + word)))

    async def hover(self, path, position):
        return await self.client.text_document_hover_async(types.HoverParams(self.name(path), position))

    async def definition(self, path, position):
        return await self.client.text_document_definition_async(types.DefinitionParams(self.name(path), position))


@pytest.fixture
def editor(client, repo):
    editor = Editor(client, repo)
    yield editor
    for path in list(editor.texts):
        editor.close(path)


async def test_unsaved_text_gets_the_findings_that_check_would_give(editor, repo):
    text = log(CONFIRMED, table=TABLE.replace("policy", ""))
    shown = await editor.show(NEW_LOG, text)
    expected = [finding for finding in repo.write(NEW_LOG, text).check() if finding.path == NEW_LOG]
    assert len(expected) > 1
    assert [(d.code, d.severity, d.range.start.line + 1, d.range.start.character + 1, d.message) for d in shown] == [
        (f.rule, 1 if f.severity == "error" else 2, f.line, f.column, f"{f.message}\nhelp: {f.help}") for f in expected
    ]


async def test_what_is_not_committed_is_judged_as_a_change(editor, repo):
    repo.append(METRICS, metrics_line())
    for severity in (types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Warning):
        shown = await editor.show(NEW_LOG, log(CONFIRMED))
        assert [(item.code, item.severity) for item in shown] == [("log/synthesis-missing", severity)]
        repo.write(NEW_LOG, log(CONFIRMED)).commit()


@pytest.mark.parametrize("path", ["src/a.py", "src/unsaved.py"])
async def test_a_violation_in_unsaved_source_text_and_its_waiver(editor, repo, path):
    repo.append(ADR, "\n```yaml\nenforce:\n  - forbid-import: redis\n```\n").write("src/a.py", "pass\n").commit()
    (shown,) = await editor.show(path, "import os\nimport redis\n")
    assert (shown.code, shown.range.start.line) == ("enforce/violated", 1)
    (action,) = await editor.actions(path)
    assert not await editor.show(path, editor.applied(action, path).replace(" -- ", " -- agreed"))


async def test_a_nested_project_gets_the_checks_and_decisions_above_it(editor, repo):
    repo.append(ADR, "\n```yaml\nenforce:\n  - forbid-import: redis\n```\n").write(SECOND, LINKED)
    repo.write("shop/.magi-lint.yaml", "version: 1\n").write("shop/cart.py", "pass\n").commit()
    await editor.show("shop/cart.py", "import redis  # against ADR-0001\n")
    assert (editor.codes("shop/cart.py"), editor.codes(SECOND)) == (["enforce/violated"], [])
    (place,) = await editor.definition("shop/cart.py", editor.at("shop/cart.py", "0001").start)
    assert place.uri == editor.uri(ADR)


async def test_a_citation_in_unsaved_source_text(editor, repo):
    repo.write("a.py", "pass\n").commit()
    await editor.show("a.py", "# docs/adr/0009-gone.md\n")
    assert editor.codes("a.py") == ["ref/missing-record"]
    repo.write("a.py", editor.texts["a.py"])
    assert not await editor.show("a.py", "pass\n")


async def test_a_file_keeps_its_diagnostics_however_its_address_is_spelled(editor, repo):
    path = "docs/adr/0002-判断.md"
    repo.write(path, LINKED)
    await editor.show(ADR)
    await editor.settles(path, "adr/broken-link")
    lower = re.sub("%..", lambda found: found[0].lower(), editor.uri(path))
    item = types.TextDocumentItem(lower, "markdown", 1, LINKED)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await editor.until(lambda: editor.client.diagnostics.get(lower))
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(lower)))
    await editor.show(ADR)
    assert (editor.codes(path), len(editor.client.diagnostics[lower])) == (["adr/broken-link"], 1)


async def test_closing_without_saving_goes_back_to_the_disk(editor):
    assert not await editor.show(ADR)
    await editor.show(LOG, "")
    assert editor.codes(LOG)
    editor.close(LOG)
    await editor.settles(LOG)


async def test_the_metrics_file_clears_a_probes_error(editor, repo):
    await editor.show(NEW_LOG, log(CONFIRMED, SYNTHESIS))
    assert editor.codes(NEW_LOG) == ["metrics/probe-unlogged"]
    await editor.show(METRICS, repo.read(METRICS) + metrics_line())
    await editor.settles(NEW_LOG)
    editor.close(METRICS)
    await editor.settles(NEW_LOG, "metrics/probe-unlogged")
    repo.append(METRICS, metrics_line())
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.name(METRICS)))
    await editor.settles(NEW_LOG)


async def test_a_change_of_config_or_branch_is_noticed_with_no_word_from_the_editor(editor, repo):
    repo.git("switch", "-qc", "topic")
    repo.write(SECOND, LINKED).commit().git("switch", "-q", "main")
    await editor.show(ADR)
    repo.git("switch", "-q", "topic")
    await editor.settles(SECOND, "adr/broken-link")
    repo.configure('rules: {adr/broken-link: "off"}\n')
    await editor.settles(SECOND)


async def test_a_broken_config_is_shown_and_survived(editor, repo):
    await editor.show(SECOND, LINKED)
    repo.configure("version: 1\nnonsense: 1\n")
    await editor.settles(".magi-lint.yaml", None)
    (on_config,), (on_record,) = (editor.client.diagnostics[editor.uri(path)] for path in (".magi-lint.yaml", SECOND))
    assert (on_config.range.start.line, "nonsense" in on_config.message) == (1, True)
    assert on_record.message.startswith("the records were not checked: .magi-lint.yaml:2")
    assert await editor.hover(SECOND, editor.at(SECOND, "ADR-0001").start) is None
    assert sum("nonsense" in shown.message for shown in editor.client.messages) == 1
    await editor.show(".magi-lint.yaml", "lang: ja\n")
    await editor.settles(SECOND, "adr/broken-link")
    assert "help" not in editor.client.diagnostics[editor.uri(SECOND)][0].message


async def test_half_written_records(editor, repo):
    whole = repo.read(LOG)
    for text in [*(whole[:end] for end in range(0, len(whole), len(whole) // 7)), "\0", "---\n[", "<<<<<<< a\n|"]:
        assert None not in [item.code for item in await editor.show(LOG, text)]
        await editor.actions(LOG)
        await editor.hover(LOG, types.Position(9999, 9999))
    assert not await editor.show(LOG, whole)


async def test_what_is_on_no_disk_is_left_alone(editor):
    item = types.TextDocumentItem("untitled:Untitled-1", "markdown", 1, "ADR-0001")
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    params = types.HoverParams(types.TextDocumentIdentifier(item.uri), types.Position(0, 1))
    assert await editor.client.text_document_hover_async(params) is None


async def test_a_project_in_a_sub_folder(editor):
    await editor.show(f"pkg/{NEW_LOG}", log())
    assert editor.codes(f"pkg/{NEW_LOG}").count("probe/missing") == 1


async def test_what_is_not_checked_goes_to_the_log(editor, repo):
    repo.configure("exclude: [docs/debates]\n")
    await editor.show(ADR)
    assert f"{repo.path}: Not checked: 1 file is excluded by the config." in [
        entry.message for entry in editor.client.log_messages
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_ranges_in_each_encoding(repo, unstarted, encoding):
    await start(unstarted, encoding)
    editor = Editor(unstarted, repo)
    (link,) = await editor.show(SECOND, LINKED.replace("\n", "\r\n").replace("予約", "予\u2028約"))
    assert link.range == editor.at(SECOND, "gone.md", encoding)
    await editor.show("a.py", "\ufeff# 予約😀ADR-0001")
    for path in (SECOND, "a.py"):
        cited = editor.at(path, "ADR-0001", encoding)
        assert (await editor.hover(path, cited.start)).range == cited
        assert await editor.hover(path, cited.end) is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_fixes_are_those_of_the_command_line(editor, repo, line_end):
    index = (
        f"| ADR | Title | Status |\n|---|---|---|\n| [0001]({ADR.removeprefix('docs/adr/')}) | 予約😀 | proposed |\n"
    )
    repo.write(INDEX, index.replace("\n", line_end)).write(SECOND, "# 2. Queue\n\nStatus: accepted\n")
    await editor.show(INDEX)
    (everything,) = await editor.actions(INDEX, ["source.fixAll"])
    each = [action for action in await editor.actions(INDEX, ["quickfix"]) if action.is_preferred]
    assert [action.diagnostics[0].code for action in each] == ["adr/index-stale"] * 2
    assert len({editor.applied(action, INDEX) for action in each} - {editor.texts[INDEX]}) == 2
    repo.cli("check", "--fix")
    assert editor.applied(everything, INDEX) == repo.read(INDEX)


@pytest.mark.parametrize(
    ("path", "text", "rule", "verb"),
    [
        (SECOND, LINKED, "adr/broken-link", "ignore"),
        (SECOND, "# 3. Queue\n\nStatus: accepted\n", "adr/number-mismatch", "ignore"),
        (SECOND, "---\nstatus: wobbly\n---\n# 2. Queue\n", "adr/unknown-status", "ignore-file"),
        (NEW_LOG, log(table=TABLE.replace("policy", "")), "atoms/empty-state", "ignore"),
        (
            "docs/adr/0002-q.rst",
            "=====\nQueue\n=====\n\n:Status: accepted\n\nSee\n`x <gone.rst>`_.\n",
            "adr/broken-link",
            "ignore",
        ),
        (
            "docs/adr/0002-q.adoc",
            "= Queue\n:status: accepted\n\nSee\nlink:gone.adoc[x].\n",
            "adr/broken-link",
            "ignore",
        ),
        ("src/a.py", "def f():\n    pass  # docs/adr/0009-gone.md\n", "ref/missing-record", "ignore"),
        ("notes.md", "See [it](docs/adr/0009-gone.md)\n", "ref/missing-record", "ignore"),
    ],
    ids=["prose", "heading", "front matter", "table", "rst", "asciidoc", "source", "notes"],
)
async def test_a_waiver_works_once_it_has_a_reason(editor, repo, path, text, rule, verb):
    repo.write(path, text).commit()
    await editor.show(path)
    others = [code for code in editor.codes(path) if code != rule]
    (action,) = (action for action in await editor.actions(path) if action.title.startswith(f"Waive {rule}"))
    await editor.show(path, editor.applied(action, path))
    assert {rule, "waiver/invalid"} <= set(editor.codes(path))
    assert not [action for action in await editor.actions(path) if "waiver/" in action.title]
    await editor.show(path, re.sub(f"magi-lint: {verb} {rule} -- ", r"\g<0>agreed", editor.texts[path]))
    assert editor.codes(path) == others


async def test_a_renamed_log_is_followed_as_on_the_command_line(editor, repo):
    repo.write("a.py", f"# 😀 {LOG}").commit().git("mv", LOG, LOG.replace("reminders", "calls"))
    await editor.show("a.py")
    (action,) = (action for action in await editor.actions("a.py") if action.title.startswith("Follow"))
    edited = {path: editor.applied(action, path) for path in ("a.py", METRICS)}
    repo.cli("check", "--fix")
    assert edited == {path: repo.read(path) for path in edited}
    assert "calls" in edited[METRICS]


async def test_what_following_a_rename_leaves_is_named(editor, repo):
    repo.write("a.py", f"# {LOG}\n").write("data.unknown", f"{LOG}\n").commit()
    repo.git("mv", LOG, LOG.replace("reminders", "calls"))
    await editor.show("a.py")
    (action,) = (action for action in await editor.actions("a.py") if action.title.startswith("Follow"))
    assert (action.title.endswith("(left for you: data.unknown:1)"), len(action.edit.changes) > 1) == (True, True)
    assert editor.uri("data.unknown") not in action.edit.changes


async def test_a_renamed_plan_takes_its_summary_along(editor, repo):
    old, new = (f"{PHASE}/01-0{number}" for number in (2, 3))
    repo.write(f"{old}-SUMMARY.md", "# Done\n").write("a.py", f"# {old}-PLAN.md\n").commit()
    repo.git("mv", f"{old}-PLAN.md", f"{new}-PLAN.md")
    await editor.show("a.py")
    (action,) = (action for action in await editor.actions("a.py") if action.title.startswith("Follow"))
    *edits, move = action.edit.document_changes
    assert editor.uri("a.py") in [edit.text_document.uri for edit in edits]
    assert (move.old_uri, move.new_uri) == (editor.uri(f"{old}-SUMMARY.md"), editor.uri(f"{new}-SUMMARY.md"))


async def test_no_waiver_is_offered_that_would_not_work(editor, repo):
    repo.configure("unwaivable: [adr/broken-link]\n")
    assert await editor.show(SECOND, LINKED)
    assert await editor.show(METRICS, repo.read(METRICS) + "half a line\n")
    assert not [*await editor.actions(SECOND), *await editor.actions(METRICS)]


async def test_hover_and_definition_on_a_citation_in_any_file(editor):
    await editor.show(
        SECOND, "# 2. Use <b>one</b> queue\n\nStatus: accepted\n\n## Decision\n\nAll `![x](y)` goes in it.\n"
    )
    await editor.show("src/a.py", f"# ADR-0002, {ADR}, ADR-0099\n")
    shown = (await editor.hover("src/a.py", editor.at("src/a.py", "0002").start)).contents.value
    assert ("queue**" in shown, "- Status: accepted" in shown, "goes in it." in shown) == (True, True, True)
    assert not re.search(r"(?<!\\)[<\[]", shown)
    for word, target in (("ADR-0002", SECOND), ("keep-bookings", ADR)):
        (place,) = await editor.definition("src/a.py", editor.at("src/a.py", word).start)
        assert place.uri == editor.uri(target)
    assert await editor.hover("src/a.py", editor.at("src/a.py", "0099").start) is None


async def test_hover_and_definition_on_an_atom(editor):
    await editor.show(NEW_LOG, log("結論はA1による。A12 は別。\n"))
    position = editor.at(NEW_LOG, "A1に").start
    assert (
        await editor.hover(NEW_LOG, position)
    ).contents.value == "**A1: Where**\n\n- Reads: survey\n- Writes: policy"
    (place,) = await editor.definition(NEW_LOG, position)
    assert place.range.start == editor.at(NEW_LOG, "| A1 |").start
    assert await editor.hover(NEW_LOG, editor.at(NEW_LOG, "A12").start) is None

"""The protocol's messages, and when to check."""

import asyncio
import gc
from collections.abc import Iterable

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage, RPCRequest
from pygls.workspace import PositionCodec

from magi_lint.base.decoding import split_lines
from magi_lint.base.paths import is_markup
from magi_lint.base.version import __version__
from magi_lint.commands.editor.definitions import Reference, reference_at
from magi_lint.commands.editor.workspace import Workspace, absolute_path
from magi_lint.report.safety import inert, inert_lines
from magi_lint.server import actions, display
from magi_lint.server.files import Files, file_at, is_same_address

#: Seconds. The first lets keystrokes that queued up during a check share the next one.
_PAUSE_IN_A_RECORD = 0.005
_PAUSE_ELSEWHERE = 0.3
#: Not every client watches files, and none watches the git folder.
_BETWEEN_LOOKS_AT_DISK = 1.0


class _Protocol(LanguageServerProtocol):
    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def handle_message(self, message: RPCMessage) -> None:
        """A request after `shutdown` is due an error, and pygls would leave it unanswered."""
        if self._shutdown and isinstance(message, RPCRequest):
            self._send_response(message.id, error=JsonRpcInvalidRequest().to_response_error())
        else:
            super().handle_message(message)


class Server(LanguageServer):
    protocol: _Protocol

    def __init__(self, language: str | None) -> None:
        # pygls applies a partial change by `str.splitlines`, which also splits at form feeds and U+2028.
        super().__init__("magi-lint", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.records = Workspace(language)
        self.files = Files(PositionCodec())
        self._timer: asyncio.TimerHandle | None = None
        #: The files that get an answer even if it is the same as before, each with its version.
        self._due: dict[str, int | None] = {}
        #: By file, the URI and the diagnostics that were last sent.
        self._published: dict[str, tuple[str, list[types.Diagnostic]]] = {}
        self._failed: set[str] = set()
        self._gaps: dict[str, list[str]] = {}

    def take_text(self, uri: str) -> None:
        if file := file_at(uri):
            document = self.workspace.get_text_document(uri)
            is_open = file in self.records.texts
            self.records.put(file, self.files.note(file, uri, document.source))
            self._due[file] = document.version
            self.check_soon(_PAUSE_ELSEWHERE if is_open and not is_markup(file) else _PAUSE_IN_A_RECORD)

    def drop_text(self, uri: str) -> None:
        if file := file_at(uri):
            self.records.close(file)
            self.files.forget(file)
            self._due[file] = None
            self.check_soon()

    def touch(self, uris: Iterable[str]) -> None:
        for file in filter(None, map(file_at, uris)):
            self.records.touch(file)
        self.check_soon()

    def check_soon(self, pause: float = _PAUSE_IN_A_RECORD) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(pause, self.check)

    def watch_disk(self) -> None:
        asyncio.get_running_loop().call_later(_BETWEEN_LOOKS_AT_DISK, self.watch_disk)
        if self._timer is None and self.records.look_at_disk():
            self.check()

    def catch_up(self) -> None:
        """A request is answered from the text as it now is."""
        if self._timer or self.records.look_at_disk():
            self.check()

    def check(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if self.protocol.is_shut_down:
            return
        self.records.refresh()
        self._report_unchecked()
        self._publish()
        # A project's views refer back to it, so only a collection frees the last one.
        gc.collect()

    def _publish(self) -> None:
        found = display.diagnostics_by_file(self.files, self.records)
        for file in {**self._due, **self._published, **found}:
            uri, items = self.files.uri(file), found.get(file, [])
            old_uri, old_items = self._published.get(file, (uri, []))
            if old_items and not is_same_address(old_uri, uri):  # as when it is opened through a symbolic link
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(old_uri, []))
            if file in self._due or items != old_items:
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, items, self._due.get(file)))
        self._published = {file: (self.files.uri(file), items) for file, items in found.items()}
        self._due = {}

    def _report_unchecked(self) -> None:
        """A project that can no longer be checked gets one message. What a summary would add goes to the log."""
        failures = {root: opened.failure for root, opened in self.records.projects.items() if opened.failure}
        for root, failure in failures.items():
            being_typed = failure.path and absolute_path(root, failure.path) in self._due
            if root not in self._failed and not being_typed:
                message = inert_lines(f"magi-lint: {display.not_checked(failure)}")
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        gaps = {root: opened.checked.gaps for root, opened in self.records.projects.items() if opened.checked}
        for root, lines in gaps.items():
            for line in lines:
                if line not in self._gaps.get(root, ()):
                    self.window_log_message(types.LogMessageParams(types.MessageType.Info, inert(f"{root}: {line}")))
        self._failed, self._gaps = set(failures), gaps

    def reference(self, params: types.HoverParams | types.DefinitionParams) -> tuple[Reference, types.Range] | None:
        self.catch_up()
        file, line = file_at(params.text_document.uri) or "", params.position.line + 1
        lines = split_lines(self.records.texts.get(file, ""))
        if line > len(lines):
            return None
        source = lines[line - 1]
        column = self.files.column(file, params.position, source)
        for member in self.records.in_projects(file):
            if found := reference_at(member, self.records.texts[file], line, column):
                return found, self.files.range(file, found.span, source)
        return None


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.files = Files(ls.workspace.position_codec)
    _folders_changed(ls, None)
    ls.watch_disk()


def _folders_changed(ls: Server, params: object) -> None:
    uris = [*ls.workspace.folders, *filter(None, [ls.workspace.root_uri])]
    ls.records.folders = list(filter(None, map(file_at, uris)))


def _text_changed(ls: Server, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    ls.take_text(params.text_document.uri)


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.touch([params.text_document.uri])


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.drop_text(params.text_document.uri)


def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.touch(change.uri for change in params.changes)


def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    ls.catch_up()
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    members = ls.records.in_projects(file_at(params.text_document.uri) or "")
    offers = (actions.code_actions(ls.files, member, lines, params.context.only) for member in members)
    return next(filter(None, offers), [])


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if found := ls.reference(params):
        reference, place = found
        return types.Hover(display.hover(reference, ls.client_capabilities), place)
    return None


def _definition(ls: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    found = ls.reference(params)
    return [ls.files.line_start(it.file, it.line) for it in found[0].definitions] if found else None


def serve(language: str | None) -> int:
    """Runs until the client says `exit` or closes standard input. The status is 0 only after `shutdown`."""
    server = Server(language)
    kinds = types.CodeActionOptions(code_action_kinds=[actions.QUICK_FIX, actions.FIX_ALL])
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_folders_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_text_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_text_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    # The protocol's classes are most of the heap; this keeps them out of every collection.
    gc.freeze()
    server.start_io()
    return 0 if server.protocol.is_shut_down else 1

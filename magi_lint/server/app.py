"""The server's handlers, and the timing of its checks."""

import asyncio
import gc
from collections.abc import Callable
from functools import partial
from typing import Any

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
from magi_lint.commands.editor.workspace import Workspace
from magi_lint.commands.projects import absolute_path
from magi_lint.report.safety import inert, inert_lines
from magi_lint.server import actions, display
from magi_lint.server.files import ClientFiles, file_at, is_same_uri

#: Seconds. The first lets keystrokes that queued up during a check share the next one.
_DEBOUNCE_IN_RECORD = 0.005
_DEBOUNCE_ELSEWHERE = 0.3
#: Not every client watches files, and none watches the git folder.
_DISK_POLL_INTERVAL = 1.0
_OPTIONS = {types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([actions.QUICK_FIX, actions.FIX_ALL])}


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
        self.files = ClientFiles(PositionCodec())
        self._timer: asyncio.TimerHandle | None = None
        #: Files opened, edited or closed since the last check, with their versions. They are always published.
        self._edited: dict[str, int | None] = {}
        #: By file, the URI and the diagnostics that were last sent.
        self._published: dict[str, tuple[str, list[types.Diagnostic]]] = {}
        self._failed: set[str] = set()
        self._logged: dict[str, list[str]] = {}

        handlers: dict[str, Callable[[Any], object]] = {
            types.INITIALIZED: self._initialized,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._folders_changed,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda params: self._touch(*(it.uri for it in params.changes)),
            types.TEXT_DOCUMENT_DID_SAVE: lambda params: self._touch(params.text_document.uri),
            types.TEXT_DOCUMENT_DID_OPEN: self._text_changed,
            types.TEXT_DOCUMENT_DID_CHANGE: self._text_changed,
            types.TEXT_DOCUMENT_DID_CLOSE: self._closed,
            types.TEXT_DOCUMENT_CODE_ACTION: self._code_actions,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
        }
        for method, handler in handlers.items():
            # pygls sets attributes on a handler, which a bound method does not allow.
            self.feature(method, _OPTIONS.get(method))(partial(handler))

    def _initialized(self, params: types.InitializedParams) -> None:
        self.files = ClientFiles(self.workspace.position_codec)
        self._folders_changed(params)
        self._watch_disk()

    def _folders_changed(self, params: object) -> None:
        uris = [*self.workspace.folders, *filter(None, [self.workspace.root_uri])]
        self.records.folders = list(filter(None, map(file_at, uris)))

    def _text_changed(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        if file := file_at(uri := params.text_document.uri):
            document = self.workspace.get_text_document(uri)
            is_open = file in self.records.texts
            self.records.put(file, self.files.open(file, uri, document.source))
            self._edited[file] = document.version
            self._check_soon(_DEBOUNCE_ELSEWHERE if is_open and not is_markup(file) else _DEBOUNCE_IN_RECORD)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if file := file_at(params.text_document.uri):
            self.records.close(file)
            self.files.close(file)
            self._edited[file] = None
            self._check_soon()

    def _touch(self, *uris: str) -> None:
        for file in filter(None, map(file_at, uris)):
            self.records.touch(file)
        self._check_soon()

    def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        self._catch_up()
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        project_files = self.records.in_projects(file_at(params.text_document.uri) or "")
        offers = (actions.code_actions(self.files, it, lines, params.context.only) for it in project_files)
        return next(filter(None, offers), [])

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if found := self._reference(params):
            reference, place = found
            return types.Hover(display.hover(reference, self.client_capabilities), place)
        return None

    def _definition(self, params: types.DefinitionParams) -> list[types.Location] | None:
        found = self._reference(params)
        return [self.files.line_start(it.file, it.line) for it in found[0].definitions] if found else None

    def _check_soon(self, delay: float = _DEBOUNCE_IN_RECORD) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(delay, self._check)

    def _watch_disk(self) -> None:
        asyncio.get_running_loop().call_later(_DISK_POLL_INTERVAL, self._watch_disk)
        if self._timer is None and self.records.needs_check():
            self._check()

    def _catch_up(self) -> None:
        """Runs the check that is due, so that a request is answered from the present text."""
        if self._timer or self.records.needs_check():
            self._check()

    def _check(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if self.protocol.is_shut_down:
            return
        self.records.refresh()
        self._report_unchecked()
        self._publish()
        # A project and its derived views form a cycle, so only the collector frees the previous one.
        gc.collect()

    def _publish(self) -> None:
        found = display.diagnostics_by_file(self.files, self.records)
        for file in {**self._edited, **self._published, **found}:
            uri, items = self.files.uri(file), found.get(file, [])
            old_uri, old_items = self._published.get(file, (uri, []))
            if old_items and not is_same_uri(old_uri, uri):  # as when it is opened through a symbolic link
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(old_uri, []))
            if file in self._edited or items != old_items:
                version = self._edited.get(file)
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, items, version))
        self._published = {file: (self.files.uri(file), items) for file, items in found.items()}
        self._edited = {}

    def _report_unchecked(self) -> None:
        """Shows one message when a project starts to fail, and logs what a check had to skip."""
        failures = {root: opened.failure for root, opened in self.records.projects.items() if opened.failure}
        for root, failure in failures.items():
            being_typed = failure.path and absolute_path(root, failure.path) in self._edited
            if root not in self._failed and not being_typed:
                message = inert_lines(f"magi-lint: {display.not_checked(failure)}")
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
        gaps = {root: it.checked.not_checked_lines for root, it in self.records.projects.items() if it.checked}
        for root, lines in gaps.items():
            for line in lines:
                if line not in self._logged.get(root, ()):
                    self.window_log_message(types.LogMessageParams(types.MessageType.Info, inert(f"{root}: {line}")))
        self._failed, self._logged = set(failures), gaps

    def _reference(self, params: types.HoverParams | types.DefinitionParams) -> tuple[Reference, types.Range] | None:
        self._catch_up()
        file, line = file_at(params.text_document.uri) or "", params.position.line + 1
        lines = split_lines(self.records.texts.get(file, ""))
        if line > len(lines):
            return None
        source = lines[line - 1]
        column = self.files.column(file, params.position, source)
        for project_file in self.records.in_projects(file):
            if found := reference_at(project_file, self.records.texts[file], line, column):
                return found, self.files.range(file, found.span, source)
        return None


def serve(language: str | None) -> int:
    """Runs until the client says `exit` or closes standard input. The status is 0 only after `shutdown`."""
    server = Server(language)
    # The protocol's classes are most of the heap; this keeps them out of every collection.
    gc.freeze()
    server.start_io()
    return 0 if server.protocol.is_shut_down else 1

"""A model on loopback that plays a script, in the streaming APIs of Anthropic, OpenAI and Google."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

#: The prompts. A request that lacks the first is a subagent's.
TASK, SUBTASK = "Do the main task.", "Do the delegated task."


class Call(NamedTuple):
    tool: str
    arguments: dict | str
    namespace: str | None = None


class ScriptedModel(ThreadingHTTPServer):
    """Each request gets the next step: a `Call`, a final answer, or a function that returns one of those."""

    def __init__(self, main, subagent=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._scripts = {"main": iter(main), "subagent": iter(subagent)}
        #: The conversation that each request held, as JSON.
        self.requests = {"main": [], "subagent": []}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def step_for(self, request):
        if not request.get("tools"):  # a title, a summary or a choice of model
            return "Nothing."
        conversation = json.dumps(request.get("messages") or request.get("input") or request["contents"])
        speaker = "main" if TASK in conversation else "subagent"
        self.requests[speaker].append(conversation)
        step = next(self._scripts[speaker], "Done.")
        return step() if callable(step) else step


def _anthropic(step, name):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(step, name):
    if not isinstance(step, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "call_id": name, "name": step.tool, "input": step.arguments}
    else:
        item = {"type": "function_call", "call_id": name, "name": step.tool, "arguments": json.dumps(step.arguments)}
        item["namespace"] = step.namespace
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": name}},
    ]


def _google(step, name):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = next((api for end, api in _APIS.items() if self.path.partition("?")[0].endswith(end)), None)
        if api is None:
            return self.send_error(404)
        events = api(self.server.step_for(request), str(sum(map(len, self.server.requests.values()))))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            kind = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass

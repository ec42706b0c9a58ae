import json
import re
import sys

_WITHOUT = "import sys; sys.modules.update(pygls=None, lsprotocol=None); from magi_lint.cli import main; main()"


def test_it_says_how_to_install_the_extra_and_help_still_works(folder):
    ran = folder.run(sys.executable, "-c", _WITHOUT, "server")
    assert (ran.status, ran.out, "magi-lint[lsp]" in ran.err) == (2, "", True)
    ran = folder.run(sys.executable, "-c", _WITHOUT, "--help")
    assert (ran.status, "language server" in ran.out) == (0, True)


def talk(folder, *methods):
    """The exit status, and the responses by method."""
    messages = [{"method": "initialize", "id": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": method} | ({} if method == "exit" else {"id": method}) for method in methods]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
    feed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    ran = folder.run(sys.executable, "-m", "magi_lint", "server", feed=feed)
    responses = map(json.loads, re.findall(r"(?s)\r\n\r\n(.*?)(?=Content-Length|$)", ran.out))
    return ran.status, {response["id"]: response for response in responses}


def test_exit_without_shutdown_is_a_failure(folder):
    assert talk(folder, "exit")[0] == 1


def test_a_request_after_shutdown_gets_an_error(folder):
    status, responses = talk(folder, "shutdown", "workspace/workspaceFolders", "exit")
    assert (status, responses["workspace/workspaceFolders"]["error"]["code"]) == (0, -32600)

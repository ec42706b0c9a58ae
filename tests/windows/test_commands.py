"""Real processes with Japanese names, whose pipes have code page 932 as on a Japanese Windows."""

import json
import os
import sys
from urllib.parse import quote

import pytest

from tests.support import CHECKOUT, NEW_LOG, SYNTHESIS, gabriel, log

OLD = "docs/adr/0001-予約の表.md"
TEXT = "# 1. 予約の表を一つにする\r\n\r\n状態: 承認済み\r\n\r\n## 決定\r\n\r\n`src/予約.py` で表を扱う。\r\n"


def command(folder, *arguments, feed=""):
    variables = {"PYTHONIOENCODING": "cp932", "PYTHONUTF8": "0", "PYTHONPATH": str(CHECKOUT)}
    ran = folder.run(sys.executable, "-m", "magi_lint", *arguments, feed=feed, **variables)
    assert ran.status < 2, ran.text
    return ran


@pytest.fixture
def desk(folder):
    # The second byte of 表 and of ソ is a backslash in CP932.
    return folder.write(OLD, TEXT.encode("cp932")).write("src/予約.py", "# ADR-0001 のソース\r\n".encode("cp932"))


def test_output_is_utf_8_with_forward_slashes_and_holds_what_cp932_lacks(desk):
    desk.write("docs/adr/0002-café.md", "# 3. Café — ✅\n\nStatus: Accepted\n")
    assert "3. Café — ✅" in command(desk, "check", "--lang", "ja").out
    report = command(desk, "check", "--format", "json", os.path.join("docs", "adr", "0002-café.md")).out
    assert "\r" not in report
    assert [finding["path"] for finding in json.loads(report)["findings"]] == ["docs/adr/0002-café.md"]


def test_reading_commands(desk):
    for arguments in (("why", os.path.join("src", "予約.py")), ("search", "予約"), ("list",)):
        assert "予約の表を一つにする" in command(desk, *arguments).out


def test_writing_commands_keep_the_encoding_and_leave_nothing_behind(desk):
    assert command(desk, "new", "adr", "通知を送る").out == "docs/adr/0002-通知を送る.md\n"
    assert "src/予約.py:1: # ADR-0005 のソース" in command(desk, "renumber", "1", "5").out
    command(desk, "mv", os.path.join("docs", "adr", "0005-予約の表.md"), os.path.join("docs", "adr", "旧", ""))
    moved = desk.path / "docs/adr/旧/0005-予約の表.md"
    assert moved.read_bytes() == TEXT.replace("# 1.", "# 5.").encode("cp932")
    command(desk, "supersede", "5", "2")
    assert "により置換）\r\n" in moved.read_bytes().decode("cp932")
    assert sorted(path.name for path in desk.path.iterdir()) == ["docs", "src"]


def test_a_probe_from_a_pipe_or_from_a_file_that_powershell_wrote(healthy):
    answer = json.loads(gabriel(reasoning="予約の表は昼に誰も見ていない。" * 20))
    text = json.dumps(answer, ensure_ascii=False)
    healthy.write("答え.json", text.encode("utf-16"))
    for path, source, feed in ((NEW_LOG, "-", text), (NEW_LOG.replace("parking", "駐車"), "答え.json", "")):
        command(healthy.write(path, log(SYNTHESIS)), "probe", "record", path, "--input", source, feed=feed)
        assert answer["reasoning"] in healthy.read(path)
    assert healthy.errors() == []


def test_an_agent_is_told_of_a_fault_in_the_file_that_it_wrote(desk):
    file = desk.configure("version: 1\n").write(OLD, TEXT.replace("# 1.", "# 2.")).path / OLD
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": str(file)}}
    feed = json.dumps(event | {"cwd": str(desk.path)}, ensure_ascii=False)
    ran = desk.run(sys.executable, "-m", "magi_lint", "agent-hook", feed=feed, PYTHONIOENCODING="cp932")
    assert (ran.status, f"{OLD}:1" in ran.err, "adr/number-mismatch" in ran.err) == (2, True, True)


def test_the_server_knows_a_file_by_the_address_that_vs_code_gives(desk):
    file = desk.configure("version: 1\n").write("docs/adr/0002-a.md", "# 2. A\n").path / "docs/adr/0002-a.md"
    # It writes `c%3A` for `C:`.
    uri = "file:///" + quote(file.drive.lower() + file.as_posix().removeprefix(file.drive)).lstrip("/")
    at = {"textDocument": {"uri": uri}, "position": {"line": 2, "character": 1}}
    opened = {"uri": uri, "languageId": "markdown", "version": 1, "text": "# 2. A\r\n\r\nADR-0001\r\n"}
    messages = [
        {"method": "initialize", "id": 1, "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
        {"method": "textDocument/definition", "id": 2, "params": at},
        {"method": "shutdown", "id": 3},
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0"} | message) for message in messages)
    feed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    assert (desk.path / OLD).as_uri() in command(desk, "server", feed=feed).out


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
def test_a_file_that_another_program_has_open_stops_the_whole_change(desk):
    before = desk.contents()
    with open(desk.path / "src/予約.py", "rb"):
        ran = desk.cli("renumber", "1", "5")
    assert (ran.status, "src/予約.py could not be written" in ran.err, desk.contents()) == (2, True, before)


@pytest.mark.skipif("WINEPREFIX" in os.environ, reason="unlike Windows, Wine 8 ignores such a rename")
def test_a_rename_that_changes_only_the_letter_case(folder):
    folder.write("adr/0001-Desk.md", "# 1. Desk\n").write("README.md", "[Desk](adr/0001-Desk.md)\n")
    assert folder.cli("mv", "adr/0001-Desk.md", "adr/0001-desk.md").status == 0
    assert (os.listdir(folder.path / "adr"), folder.read("README.md")) == (
        ["0001-desk.md"],
        "[Desk](adr/0001-desk.md)\n",
    )


def test_a_link_in_the_wrong_case_is_dead_on_every_system(folder):
    folder.write("docs/Plan.png", "").write("adr/0001-a.md", "# 1. A\n\n![Plan](../docs/plan.png)\n")
    assert folder.rules() == ["adr/broken-link"]


def test_a_path_that_the_user_gives_in_another_case(folder):
    folder.write("adr/0001-a.md", "# 2. A\n")
    ran = folder.cli("check", "ADR/0001-A.md")
    # It is either checked or not found, and never passes unseen.
    assert ran.status == (1 if (folder.path / "ADR").exists() else 2)


def test_a_folder_that_the_user_gives_in_another_case(folder):
    folder.write("docs/adr/0001-a.md", "# 1. A\n").write("README.md", "[A](docs/adr/0001-a.md)\n")
    spelt, number = ("docs", "0002") if (folder.path / "DOCS").exists() else ("DOCS", "0001")
    assert folder.cli("new", "adr", "B", "--folder", "DOCS/adr").out == f"{spelt}/adr/{number}-b.md\n"
    folder.remove(f"{spelt}/adr/{number}-b.md").cli("mv", "docs/adr/0001-a.md", "DOCS/adr/old/")
    assert folder.read("README.md") == f"[A]({spelt}/adr/old/0001-a.md)\n"

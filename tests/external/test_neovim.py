"""The language server in real headless Neovim, set up exactly as docs/editors.md says."""

import re

import pytest

from tests.support import ADR, CHECKOUT

pytestmark = pytest.mark.external
RECORD = "docs/adr/0002-queue.md"
LINE = "予約😀は [notes](gone.md) と ADR-0001 による。"

SESSION = """
local function until_(condition) assert(vim.wait(60000, condition, 20), "timed out") end
local function found() return vim.diagnostic.get(0) end
local seen = {}

vim.cmd.edit(vim.env.RECORD)
until_(function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "", vim.env.LINE })
until_(function() return #found() == 1 end)
local item = found()[1]
seen.code = item.code
seen.marked = vim.api.nvim_buf_get_text(0, item.lnum, item.col, item.end_lnum, item.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { item.lnum + 1, item.col })
vim.lsp.buf.code_action({ apply = true })
until_(function() return #found() == 2 end)
seen.waived = vim.api.nvim_get_current_line()

vim.cmd.edit("queue.py")
until_(function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.fn.search("ADR-0001")
local encoding = vim.lsp.get_clients()[1].offset_encoding
local answers = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, encoding), 60000)
seen.hover = select(2, next(answers)).result.contents.value
vim.lsp.buf.definition()
until_(function() return vim.fn.expand("%:t") ~= "queue.py" end)
seen.opened = vim.fn.expand("%:.")
io.stdout:write(vim.json.encode(seen))
"""


def test_neovim(repo, tmp_path):
    (set_up,) = re.findall(r"(?s)```lua\n(.*?)```", (CHECKOUT / "docs/editors.md").read_text(encoding="utf-8"))
    (tmp_path / "init.lua").write_text(set_up, encoding="utf-8")
    (tmp_path / "session.lua").write_text(SESSION, encoding="utf-8")
    repo.write(RECORD, "# 2. Queue\n\nStatus: accepted\n").write("queue.py", "# 予約😀 ADR-0001\n")
    own_folders = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    command = ("nvim", "--headless", "-u", str(tmp_path / "init.lua"), "-l", str(tmp_path / "session.lua"))
    ran = repo.run(*command, RECORD=RECORD, LINE=LINE, **own_folders)
    assert ran.status == 0, ran.text
    seen = ran.json
    assert "Status: accepted" in seen.pop("hover")
    assert seen == {
        "code": "adr/broken-link",
        "marked": "gone.md",
        "waived": f"{LINE} <!-- magi-lint: ignore adr/broken-link --  -->",
        "opened": ADR,
    }

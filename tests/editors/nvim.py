"""Real headless Neovim, with nothing but our plugin."""

import shutil
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pynvim

from tests.corpus import ROOT
from tests.editors.files import TOOLS, place_of, until

_INIT = """
vim.opt.runtimepath:prepend(%r)
vim.env.PATH = %r
vim.o.swapfile = false
MESSAGES = {}
vim.notify = function(message) table.insert(MESSAGES, message) end
"""
WITH_PROGRAM = f"{Path(sys.executable).parent}:/usr/bin:/bin"


class Nvim:
    def __init__(self, api, folder):
        self.api, self.folder, self.lua, self.command = api, folder, api.exec_lua, api.command

    def open(self, name, data):
        (self.folder / name).write_bytes(data)
        self.command(f"edit {self.api.funcs.fnameescape(name)}")
        return self.folder / name

    def wait_for_server(self):
        until(lambda: self.lua("return #vim.lsp.get_clients({ bufnr = 0 }) > 0"))

    @property
    def text(self):
        return "\n".join(self.api.current.buffer[:]) + "\n"

    def go_to(self, marked):
        line, column = place_of(self.text, marked)
        self.api.funcs.setcursorcharpos(line, column)

    def keys(self, keys):
        self.api.feedkeys(self.api.replace_termcodes(keys), "mtx", False)

    def codes(self):
        return self.lua("return vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0))")

    def message(self, text):
        return until(lambda: next((message for message in self.lua("return MESSAGES") if text in message), None))

    def code_action(self, title):
        self.lua(
            "local title = ...; vim.lsp.buf.code_action({ apply = true,"
            " filter = function(action) return vim.startswith(action.title, title) end })",
            title,
        )

    def answer(self, keys):
        """Types at the prompt that a command has opened."""
        until(lambda: self.api.api.get_mode()["mode"] in ("c", "r?"))
        self.api.input(keys)


@contextmanager
def started(tool, home, *files, path=WITH_PROGRAM):
    folder = home / "карта 1"
    folder.mkdir(exist_ok=True)
    (home / "init.lua").write_text(_INIT % (str(ROOT / "editors" / "nvim"), path))
    clean = [shutil.which("env"), "--ignore-environment", f"--chdir={folder}", f"HOME={home}", "LANG=C.UTF-8"]
    command = [
        *clean,
        TOOLS / tool / "bin/nvim",
        "--embed",
        "--headless",
        "-i",
        "NONE",
        "-u",
        home / "init.lua",
        *files,
    ]
    api = pynvim.attach("child", argv=list(map(str, command)))
    try:
        yield Nvim(api, folder)
    finally:
        with suppress(OSError, EOFError):
            api.input("<C-c><Esc>")
            api.quit()
        api.close()

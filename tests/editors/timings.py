"""Prints wall times in both editors, on the largest files of the corpus. `make time-editors` runs it."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from tests.corpus import corpus_files
from tests.editors.files import until
from tests.editors.nvim import started
from tests.editors.vscode import CodeServer


def largest(folder):
    return max(corpus_files(folder), key=lambda path: path.stat().st_size).read_bytes()


@contextmanager
def timed(what):
    start = perf_counter()
    yield
    print(f"{perf_counter() - start:7.2f} s  {what}", flush=True)


def time_nvim(home, files):
    with started("nvim", home) as nvim:
        with timed("Neovim: open the model, start the server, first diagnostic"):
            nvim.open("model.mdl", files["model.mdl"])
            until(lambda: "syntax-error" in nvim.codes())
        with timed("Neovim: edit, to new diagnostics"):
            nvim.keys("ggdd")
            until(lambda: "syntax-error" not in nvim.codes())
        with timed("Neovim: type 40 characters"):
            nvim.keys(f"O// {'x' * 37}<Esc>")
        with timed("Neovim: format"):
            nvim.lua("vim.lsp.buf.format({ timeout_ms = 60000 })")
        for name in ("map.doo", "model.mdx"):
            with timed(f"Neovim: open {name}"):
                nvim.open(name, files[name])
            with timed(f"Neovim: save {name}"):
                nvim.command("write")


def time_vscode(home, files):
    with CodeServer(home, "linux-x64").running() as server, server.window(home / "map", "timings") as window:
        window.start(files)
        window.has_extension()
        with timed("VS Code: open the model, start the server, first squiggle"):
            window.open("model.mdl")
            window.errors.first.wait_for()
        window.go_to("Bogus", "|Bogus")
        with timed("VS Code: edit, to new diagnostics"):
            window.keyboard.type("//")
            window.page.wait_for_function("!document.querySelector('.squiggly-error')")
        with timed("VS Code: type 40 characters"):
            window.keyboard.type("x" * 40)
            window.line("x" * 40).wait_for()
        window.save()
        with timed("VS Code: format"):
            window.keyboard.press("Control+Shift+i")
            window.page.wait_for_function("document.querySelector('.tab.active.dirty')")
        with timed("VS Code: the next edit, to new diagnostics"):
            window.keyboard.press("Control+Home")
            window.keyboard.type("Bogus ")
            window.errors.first.wait_for()
        for name, view in (("map.doo", "map.doo.json"), ("model.mdx", "model.mdx.mdl")):
            with timed(f"VS Code: open {name}"):
                window.open(name, view)
            window.go_to(" ", "| ")
            with timed(f"VS Code: type 40 characters in {name}"):
                window.keyboard.type(" " * 40)
                window.is_dirty()
            with timed(f"VS Code: save {name}"):
                window.keyboard.press("Control+s")
                window.page.wait_for_function("!document.querySelector('.tab.active.dirty')")


def main():
    if not corpus_files("mdl"):
        raise SystemExit("no corpus of real files; set MDL_CORPUS")
    # A mistake to wait for, and an indent that makes formatting change every line.
    model = b"Bogus 1,\n" + largest("mdl").replace(b"\r\n", b"\n").replace(b"\n", b"\n ")
    files = {"model.mdl": model, "map.doo": largest("doo"), "model.mdx": largest("mdx")}
    print(", ".join(f"{name}: {len(data) / 1e6:.1f} MB" for name, data in files.items()))
    for time_editor in (time_nvim, time_vscode):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            time_editor(Path(home), files)


if __name__ == "__main__":
    main()

"""Prints wall times in both editors, on the largest files of the corpus. `make time-editors` runs it."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import psutil

import mdl_ls
from tests.corpus import corpus_files
from tests.editors.files import as_json, until
from tests.editors.nvim import started
from tests.editors.test_vscode_edit import asked, pick
from tests.editors.vscode import CodeServer

DIRTY = ".tab.active.dirty"
VIEWS = {"doo.json": "doo.json", "map.doo": "map.doo.json", "mdx.txt": "mdx.txt", "model.mdx": "model.mdx.mdl"}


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


def _until(window, selector, *, shown=True):
    """Looks in every frame. Playwright's own waits pause for up to a second between looks."""
    window.page.wait_for_function(
        "([selector, shown]) => !!document.querySelector(selector) === shown", arg=[selector, shown]
    )


def _rest(window):
    """Until the work that the last step left in the background, such as colouring, has ended."""
    until(lambda: psutil.cpu_percent(0.5) < 10)


def _show(window, name, shown_as):
    with timed(f"VS Code: open {name}"):
        window.file(name).dblclick()
        _until(window, f'.monaco-editor[data-uri$="{shown_as}"] .view-line')


def _open(window, name, shown_as):
    _rest(window)
    _show(window, name, shown_as)


def _time_model(window):
    _rest(window)
    with timed("VS Code: open the model, start the server, first squiggle"):
        _show(window, "model.mdl", "model.mdl")
        _until(window, ".squiggly-error")
    window.go_to("Bogus", "|Bogus")
    _rest(window)
    with timed("VS Code: edit, to new diagnostics"):
        window.keyboard.insert_text("//")
        _until(window, ".squiggly-error", shown=False)
    window.save()
    _rest(window)
    with timed("VS Code: format"):
        window.keyboard.press("Control+Shift+i")
        _until(window, DIRTY)
    _time_next_edit(window)
    window.run("MDL: Edit Model…")
    pick(window, "Edit model", "scale")
    asked(window, "Scale: factor")
    window.input.fill("1.5")
    _rest(window)
    with timed("VS Code: scale"):
        window.keyboard.press("Enter")
        _until(window, DIRTY)
    _time_next_edit(window)


def _time_next_edit(window):
    with timed("VS Code: the next edit, to new diagnostics"):
        window.keyboard.press("Control+Home")
        window.keyboard.insert_text("?")
        _until(window, ".squiggly-error")
    window.keyboard.press("Backspace")
    _until(window, ".squiggly-error", shown=False)
    window.save()


def _time_saving(window, name, shown_as):
    _open(window, name, shown_as)
    _rest(window)
    window.go_to(" ", "| ")
    with timed(f"VS Code: type 40 characters in {name}"):
        window.keyboard.type(" " * 40)
        _until(window, DIRTY)
    _rest(window)
    with timed(f"VS Code: save {name}"):
        window.keyboard.press("Control+s")
        _until(window, DIRTY, shown=False)


def _time_action(window, text):
    """In the view that is open, on the first sequence, so that every later key moves."""
    window.go_to(text, '|Anim "')
    window.point_at_code_action("twice as long")
    _rest(window)
    with timed("VS Code: a code action that moves every key"):
        window.keyboard.press("Enter")
        _until(window, DIRTY)
    _time_next_edit(window)


def time_vscode(home, files):
    """Each file has a twin with the same text and a name that is not ours, which shows VS Code's own share."""
    twins = {
        "model.txt": files["model.mdl"],
        "doo.json": as_json(files["map.doo"]).encode(),
        "mdx.txt": mdl_ls.mdx_to_mdl(files["model.mdx"]),
    }
    with CodeServer(home, "linux-x64").running() as server, server.window(home / "map", "timings") as window:
        window.start(files | twins | {"first.txt": b"The first editor costs more to open than any other."})
        window.has_extension()
        window.open("first.txt")
        _open(window, "model.txt", "model.txt")
        _time_model(window)
        for name, shown_as in VIEWS.items():
            _time_saving(window, name, shown_as)
        _time_action(window, twins["mdx.txt"])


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

"""`:MdlPreview` in real Neovim, with the real page in Chromium."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import mdl_ls
from tests.chromium import chromium
from tests.editors.files import PATIENCE, until
from tests.editors.nvim import started
from tests.editors.previews import GROVE, OAK_LINE, SHIELD, SHIELD_LINE, PreviewPage


class InThread:
    """pynvim and Playwright each run an event loop, and one thread cannot have two."""

    def __init__(self, thread, target):
        self._thread, self._target = thread, target

    def __getattr__(self, name):
        found = self._thread.submit(getattr, self._target, name).result()
        if not callable(found):
            return found
        return lambda *arguments, **options: self._thread.submit(found, *arguments, **options).result()


@pytest.fixture
def nvim(tool, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        stack = InThread(thread, ExitStack())
        yield InThread(thread, stack.enter_context(started(tool, tmp_path)))
        stack.close()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def preview(browser, nvim):
    """Runs the command, and opens what it would have opened."""
    page, errors = browser.new_page(viewport={"width": 700, "height": 400}, reduced_motion="reduce"), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))

    def start():
        nvim.lua("vim.ui.open = function(address) OPENED = address end")
        nvim.command("MdlPreview")
        page.goto(nvim.lua("return OPENED"))
        return PreviewPage(page)

    yield start
    page.close()
    assert not errors


def cursor_comes_to(nvim, line):
    until(lambda: nvim.lua("return vim.fn.line('.')") == line)


def test_a_model_and_its_picture_follow_each_other(nvim, preview):
    nvim.open("щит.mdl", SHIELD.encode())
    nvim.wait_for_server()
    page = preview()
    nvim.go_to("{ -1, |2, -2 }")
    expect(page.label).to_have_text("vertex 1 of geoset 0")
    nvim.go_to("<b>|Stand")
    nvim.keys("iUnsaved <Esc>")
    expect(page.sequences).to_contain_text("<b>Unsaved Stand")

    page.click_middle()
    cursor_comes_to(nvim, SHIELD_LINE)
    expect(page.label).to_contain_text("geoset 1")
    nvim.code_action("Delete geoset 1")
    until(lambda: "50, 50" not in nvim.text)

    nvim.command("edit!")
    expect(page.sequences).to_contain_text("<b>Stand")
    nvim.command("bwipeout")
    expect(page.problem).to_contain_text("This preview has ended")


def test_a_binary_model_is_shown_until_the_editor_ends(nvim, preview):
    nvim.open("shield.mdx", mdl_ls.mdl_to_mdx(SHIELD.encode()))
    nvim.wait_for_server()
    page = preview()
    expect(page.sequences).to_contain_text("Stand")
    page.click_middle()
    cursor_comes_to(nvim, nvim.text[: nvim.text.rindex("Geoset {")].count("\n") + 1)
    nvim.command("qall!", async_=True)
    expect(page.problem).to_contain_text("This preview has ended")


def test_records_and_dots_follow_each_other(nvim, preview):
    for name, data in GROVE.items():
        (nvim.folder / name).write_bytes(data)
    nvim.command("edit war3map.doo")
    page = preview()
    expect(page.types).to_have_text(["LTlt 2", "B000 Old oak1"])
    nvim.go_to("[|900")
    expect(page.label).to_have_text("LTlt at 900, 0")

    page.click_middle()
    cursor_comes_to(nvim, OAK_LINE)
    expect(page.label).to_have_text("Old oak (B000) at 0, 0")
    nvim.keys("f[a5<Esc>")
    expect(page.label).to_have_text("Old oak (B000) at 50, 0")

    page.root.get_by_label("Filter the types").fill("OAK")
    expect(page.summary).to_have_text("1 of 3 records")
    page.root.get_by_label("Filter the types").fill("")
    page.types.nth(1).get_by_role("checkbox").uncheck()
    expect(page.summary).to_have_text("2 of 3 records")
    with page.root.expect_download() as download:
        page.root.get_by_label("Save a picture").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

"""The map of placements as a user works it, in the page that `mdl-ls preview` serves."""

import io
import json
import subprocess
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect

import doo_support
from tests.chromium import chromium
from tests.corpus import ROOT
from tests.editors.files import NODE
from tests.editors.previews import PreviewPage
from tests.hosting.pages import previewing
from tests.mapdata.builder import terrain, write_map

CAMP = [("LTlt", 6000, 7000), ("LRrk", 7000, 7000), ("LTlt", 8000, 7000), ("LTbr", 7900, 7300), ("LTlt", 7000, 6700)]
"""Far from the middle of its map."""
NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder, package = tmp_path_factory.mktemp("page"), ROOT / "editors" / "preview"
    building = ["preview=src/main.ts", "src/index.html", "--loader:.html=copy", "--entry-names=[name]", "--bundle"]
    subprocess.run([NODE, "node_modules/esbuild/bin/esbuild", *building, f"--outdir={folder}"], cwd=package, check=True)
    records = [{"type": id_, "position": [x, y, 0]} for id_, x, y in CAMP]
    placements = doo_support.dumps(doo_support.from_json(json.dumps({"doodads": records})))
    files = {"war3map.doo": placements, "war3map.w3e": terrain(160, 160, -10240, -10240)}
    path = write_map(tmp_path_factory.mktemp("map"), files) / "war3map.doo"

    @contextmanager
    def open_page(script=""):
        with previewing(folder, path, "--no-browser") as (_, address), browser.new_page() as page:
            page.add_init_script(script)
            page.goto(address)
            yield PreviewPage(page)

    with chromium() as browser:
        yield open_page


def test_it_opens_on_the_dots_and_frames_those_that_a_filter_leaves(opened):
    with opened() as page:
        expect(page.summary).to_have_text("5 records")
        page.click_middle()
        expect(page.label).to_have_text("LRrk at 7000, 7000")
        page.root.get_by_role("button", name="Show only LTbr").click()
        expect(page.summary).to_have_text("1 of 5 records")
        page.viewport.press("f")
        page.viewport.press("NumpadEnter")
        expect(page.label).to_have_text("LTbr at 7900, 7300")


def test_a_picture_can_be_saved(opened):
    with opened() as page:
        expect(page.summary).to_have_text("5 records")
        with page.root.expect_download() as saving:
            page.viewport.press("s")
        picture = Image.open(io.BytesIO(saving.value.path().read_bytes()))
        assert picture.getpixel((picture.width // 2, picture.height // 2))[3] == 255  # A dot, on a clear ground.


def test_without_webgl_it_says_what_to_do(opened):
    with opened(NO_WEBGL) as page:
        expect(page.problem).to_contain_text("Switch on hardware acceleration")

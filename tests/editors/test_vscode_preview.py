"""The preview in real VS Code."""

import re

from PIL import Image
from playwright.sync_api import expect

import mdl_ls
from tests.editors.files import until
from tests.editors.previews import GROVE, GROVE_TEXT, OAK_LINE, SHIELD, SHIELD_LINE, PreviewPage
from tests.maps.archives import packed_map

PACKAGE = "linux-x64"


def page_in(window):
    return PreviewPage(window.page.frame_locator("iframe.webview.ready").frame_locator("#active-frame"))


def test_a_model_and_its_picture_follow_each_other(window):
    window.start({"щит.mdl": SHIELD.encode()})
    window.open("щит.mdl")
    window.is_served()
    window.page.locator(".editor-actions").get_by_label(re.compile("^Open Preview")).click()
    page = page_in(window)
    expect(page.sequences).to_contain_text("<b>Stand")
    window.go_to(SHIELD, "{ -1, |2, -2 }")
    expect(page.label).to_have_text("vertex 1 of geoset 0")

    window.run("MDL: Restart Server")
    window.overwrite(SHIELD, "<b>|Stand", 5, "Walk")
    expect(page.sequences).to_contain_text("<b>Walk")
    expect(page.problem).to_be_empty()

    page.click_middle()
    window.cursor_is_on(SHIELD_LINE)
    expect(page.label).to_contain_text("geoset 1")
    window.code_action("Delete geoset 1")
    page.root.get_by_label("Geosets").click()
    expect(page.root.locator(".geoset-list li")).to_have_count(1)

    page.root.get_by_label("Save a picture").click()
    expect(window.input).to_have_value(re.compile(r"/Shield\.png$"))
    window.page.get_by_role("button", name="OK", exact=True).click()
    picture = window.folder / "Shield.png"
    until(lambda: picture.exists() and picture.read_bytes().endswith(b"IEND\xaeB`\x82"))
    assert Image.open(picture).getbbox()


def test_it_follows_the_active_editor_and_rests_while_hidden(window):
    window.start(GROVE | {"shield.mdx": mdl_ls.mdl_to_mdx(SHIELD.encode()), "notes.txt": b"Notes"})
    window.open("shield.mdx", "shield.mdx.mdl")
    window.run("MDL: Open Preview")
    page = page_in(window)
    expect(page.sequences).to_contain_text("Stand")
    page.click_middle()
    expect(page.label).to_contain_text("geoset 1")

    window.open("war3map.doo", "war3map.doo.json")
    expect(page.types).to_have_text(["LTlt 2", "B000 Old oak1"])
    window.go_to(GROVE_TEXT, '|"id": 2')  # Far to the right.
    expect(page.label).to_have_text("LTlt at 900, 0")
    page.click_middle()
    window.cursor_is_on(OAK_LINE)
    expect(window.editor.locator(".cursor")).to_be_in_viewport()
    expect(page.label).to_have_text("Old oak (B000) at 0, 0")

    preview_tab = window.tabs.filter(has_text="Preview war3map.doo")
    preview_tab.click()
    window.open("notes.txt")
    expect(page.root.locator(".placement-view")).to_have_attribute("hidden", "")
    window.tabs.filter(has_text="war3map.doo.json").click()
    window.overwrite(GROVE_TEXT, '"|B000"', 4, "LTlt")
    expect(window.line('"id": 1')).to_contain_text("LTlt")
    expect(page.types).to_have_count(2)
    preview_tab.click()
    expect(page.types).to_have_text(["LTlt 3"])


def test_a_member_of_a_packed_map_is_shown_again_after_a_reload(window):
    window.start({"Arena.w3x": packed_map({"Shield.mdl": SHIELD})})
    window.file("Arena.w3x").dblclick()
    window.page.get_by_role("tree", name="Packed Maps").get_by_text("Shield.mdl").click()
    window.shows("Shield.mdl")
    window.run("MDL: Open Preview")
    page = page_in(window)
    expect(page.sequences).to_contain_text("Stand")
    window.reload()
    expect(page.sequences).to_contain_text("Stand")
    page.click_middle()
    expect(page.label).to_contain_text("geoset 1")
    window.cursor_is_on(SHIELD_LINE)

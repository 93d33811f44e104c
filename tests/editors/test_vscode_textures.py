"""Thumbnails, pictures, paths and packed maps in real VS Code."""

import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import mdl_ls
from tests.editors.files import BAD_ID, TREES, replaced, until, until_holds
from tests.mapdata.builder import write_files
from tests.maps.archives import packed_map
from tests.textures.builder import dxt_dds, gradient, tga
from tests.textures.samples import MODEL, WOOD

PACKAGE = "linux-x64"
TEXT = MODEL.encode()
TEXTURES = {"Skins\\Wood.blp": WOOD, "Skins\\Oak.tga": tga(gradient(32, 32)[..., :3])}
TOP_LEFT, OPAQUE_BOTTOM_LEFT = [40, 0, 90], [40, 120, 90]


def corners(image):
    """The top left and bottom left colours, as they are on the screen."""
    expect(image).to_be_visible()
    until(lambda: image.evaluate("image => image.complete && image.naturalWidth"))
    return np.asarray(Image.open(BytesIO(image.screenshot())).convert("RGB"))[[2, -3], 2].astype(int)


def is_near(colour, expected):
    return np.abs(colour - expected).max() < 12


def picture(window, name):
    """The page of the active tab, once that shows this texture."""
    expect(window.tab.locator(".label-name")).to_have_text(name)
    expect(window.editor).to_be_hidden()
    return window.page.frame_locator("iframe.webview.ready:visible").frame_locator("#active-frame")


def follow_link(window, text):
    window.editor.locator(".detected-link", has_text=text).first.click(modifiers=["Control"])


def test_a_path_shows_its_picture_completes_and_is_a_link(window):
    write_files(window.folder, TEXTURES)
    window.start({"torch.mdl": TEXT, "war3map.w3i": b""}, {"files.exclude": {"Skins": True}})
    window.open("torch.mdl")
    window.go_to(TEXT, "static TextureID |0")
    hover = window.hover("64 x 32, BLP1, JPEG, 7 mipmaps")
    for scheme, theme in ("dark", "vs-dark"), ("light", "vs"):
        window.page.emulate_media(color_scheme=scheme)
        expect(window.page.locator(f".monaco-workbench.{theme}")).to_be_attached()
        assert is_near(corners(hover.get_by_alt_text("texture"))[0], TOP_LEFT)
        assert is_near(corners(hover.get_by_alt_text("alpha")), [[250] * 3, [60] * 3])
        window.screenshot(f"thumbnail-{scheme}")
    window.keyboard.press("Escape")

    window.overwrite(TEXT, "Skins|\\Wood.blp", len("\\Wood.blp"), "\\")
    window.suggestion("Oak.tga").click()
    expect(window.line("Oak.tga")).to_be_visible()
    window.save()
    until_holds(window.folder / "torch.mdl", replaced(TEXT, b"Wood.blp", b"Oak.tga"))
    follow_link(window, "Oak.tga")
    expect(picture(window, "Oak.tga").locator("header")).to_contain_text("32 x 32, TGA, 24-bit, no mipmaps")


def test_a_texture_opens_as_a_picture_and_follows_its_file(window):
    window.start({"Wood.BLP": WOOD, "source.blp": b"using Gtk 4.0;\n"})
    window.file("Wood.BLP").dblclick()
    page = picture(window, "Wood.BLP")
    assert is_near(corners(page.locator("img:visible"))[0], TOP_LEFT)
    expect(window.tabs).to_have_count(1)
    window.screenshot("picture")
    page.get_by_label("Colours").check()
    assert is_near(corners(page.get_by_alt_text("Without alpha")), [TOP_LEFT, OPAQUE_BOTTOM_LEFT])
    page.get_by_label("Alpha", exact=True).check()
    assert is_near(corners(page.locator("img:visible")), [[255] * 3, [55] * 3])

    (window.folder / "Wood.BLP").write_bytes(WOOD[:200])
    expect(page.locator("body")).to_contain_text("Wood.BLP: this texture cannot be decoded: it is cut short")
    window.open("source.blp")
    expect(window.line("using Gtk")).to_be_visible()


def test_a_packed_map_is_browsed(window):
    members = {"war3map.w3i": b"", "war3map.doo": TREES, "Факел.mdx": mdl_ls.mdl_to_mdx(TEXT), "Bad.mdl": BAD_ID}
    window.start({"Arena.w3x": (data := packed_map(members | TEXTURES)), "Broken.w3x": data[:600]})
    tree = window.page.get_by_role("tree", name="Packed Maps")
    window.file("Arena.w3x").dblclick()
    expect(tree.get_by_role("treeitem")).to_have_text(
        ["Arena.w3x", "Skins", "Bad.mdl", "war3map.doo", "war3map.w3i", "Факел.mdx"]
    )
    expect(window.tabs).to_have_count(0)

    tree.get_by_text("war3map.doo").click()
    window.shows("war3map.doo.json")
    expect(window.line("doodads")).to_be_visible()
    tree.get_by_text("Bad.mdl").click()
    window.shows("Bad.mdl")
    window.go_to(BAD_ID, "GlobalSeqId |7")
    expect(window.errors).to_have_count(1)

    tree.get_by_text("Факел.mdx").click()
    window.shows("Факел.mdx.mdl")
    window.go_to(mdl_ls.mdx_to_mdl(members["Факел.mdx"]), "Skins|")
    window.keyboard.type("x")
    expect(window.page.locator(".monaco-editor-overlaymessage")).to_contain_text("read-only")
    follow_link(window, "Wood.blp")
    assert is_near(corners(picture(window, "Wood.blp").locator("img:visible"))[0], TOP_LEFT)
    window.screenshot("packed-map")
    assert (window.folder / "Arena.w3x").read_bytes() == data

    (window.folder / "Arena.w3x").write_bytes(packed_map({"war3map.w3i": b"", "New.txt": b""}))
    expect(tree.get_by_role("treeitem")).to_have_text(["Arena.w3x", "New.txt", "war3map.w3i"])
    tree.get_by_text("Arena.w3x").hover()
    tree.get_by_role("button", name="Close Packed Map").click()
    expect(tree).to_be_hidden()
    window.file("Broken.w3x").dblclick()
    window.notification("Broken.w3x: this archive is protected or damaged")


OTHER_VIEWER = """exports.activate = () => require("vscode").window.registerCustomEditorProvider("other.dds", {
  openCustomDocument: (uri) => ({ uri, dispose() {} }),
  resolveCustomEditor: (_, panel) => void (panel.webview.html = "<p>The other viewer</p>"),
});"""


def test_another_extension_keeps_its_textures(code_server, window, tmp_path):
    editor = {"viewType": "other.dds", "displayName": "Other", "selector": [{"filenamePattern": "*.dds"}]}
    manifest = {
        "name": "other",
        "publisher": "test",
        "version": "1.0.0",
        "engines": {"vscode": "^1.100.0"},
        "main": "main.js",
    }
    with ZipFile(tmp_path / "other.vsix", "w") as vsix:
        vsix.writestr("extension/package.json", json.dumps(manifest | {"contributes": {"customEditors": [editor]}}))
        vsix.writestr("extension/main.js", OTHER_VIEWER)
    code_server.install(tmp_path / "other.vsix")
    window.start({"Oak.dds": dxt_dds(gradient())})
    window.file("Oak.dds").dblclick()
    expect(picture(window, "Oak.dds").locator("p")).to_have_text("The other viewer")
    window.run("View: Reopen Editor With...")
    window.choices.filter(has_text="Warcraft III Texture").click()
    expect(picture(window, "Oak.dds").locator("header")).to_contain_text("16 x 8, DDS, DXT5")

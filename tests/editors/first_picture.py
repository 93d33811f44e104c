"""The README's picture, for `make screenshots`."""

from playwright.sync_api import expect

from tests.corpus import ROOT
from tests.editors.test_vscode_preview import page_in

PACKAGE = "linux-x64"


def test_the_example_beside_its_text(window):
    files = {path.name: path.read_bytes() for path in (ROOT / "examples" / "runeblade").iterdir()}
    window.page.set_viewport_size({"width": 1440, "height": 810})
    window.page.emulate_media(color_scheme="dark")
    window.start(files, {"breadcrumbs.filePath": "last"})
    window.open("runeblade.mdl")
    window.is_served()
    window.run("MDL: Open Preview")
    page = page_in(window)
    expect(page.sequences).to_contain_text("Stand")
    window.run("View: Toggle Primary Side Bar Visibility")
    window.go_to(files["runeblade.mdl"], 'Bone "Sw|ord"')
    expect(page.label).to_contain_text("Sword")
    window.screenshot("preview")

"""The names of custom types in a placement view, in real VS Code."""

from playwright.sync_api import expect

from tests.editors.files import as_json, until_holds
from tests.mapdata.builder import GATE, NAMED_PLACEMENTS, placements

PACKAGE = "linux-x64"
TEXT = as_json(NAMED_PLACEMENTS["war3map.doo"])


def test_names_show_as_hints_and_on_hover_and_are_not_saved(window):
    window.start(NAMED_PLACEMENTS)
    window.open("war3map.doo", "war3map.doo.json")
    expect(window.line("D000")).to_contain_text(GATE)
    expect(window.line("B000")).to_contain_text("Old oak")

    window.go_to(TEXT, '"D0|00"')
    hover = window.hover("A custom doodad")
    expect(hover).to_contain_text(GATE)
    expect(hover.locator("a", has_text="gate")).to_have_count(0)
    window.screenshot("placement-names")

    window.overwrite(TEXT, '"|LTlt"', 4, "B000")
    expect(window.line('"id": 0')).to_contain_text("Old oak")
    window.save()
    until_holds(window.folder / "war3map.doo", placements("B000", "D000", "B000"))

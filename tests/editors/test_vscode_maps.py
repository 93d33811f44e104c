"""The game's data, and files that come and go, in real VS Code."""

from playwright.sync_api import expect

from tests.mapdata.builder import info, write_map
from tests.maps.models import TEXTURE, model

PACKAGE = "linux-x64"


def test_findings_follow_files_and_the_games_data(window, tmp_path):
    write_map(tmp_path / "game", {"Textures\\Flame4.blp": TEXTURE})
    files = {"war3map.w3i": info(), "a.mdl": model("Textures\\Skin.blp"), "Skin.blp": TEXTURE}
    window.start(files, {"mdl-ls.gameData": [str(tmp_path / "game")]})
    window.open("a.mdl")
    window.run("View: Focus Problems (Errors, Warnings, Infos)")
    problem = window.page.locator(".markers-panel .monaco-list-row", has_text="is not in the map")
    expect(problem).to_contain_text('the map has "Skin.blp"')

    (window.folder / "Textures").mkdir()
    (window.folder / "Skin.blp").rename(window.folder / "Textures" / "Skin.blp")
    expect(problem).to_have_count(0)
    (window.folder / "Textures" / "Skin.blp").unlink()
    expect(problem).to_contain_text("is not in the map or in the game's data")

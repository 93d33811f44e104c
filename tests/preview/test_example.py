"""The model that shows the preview off."""

import mdl_ls
from mdl_ls.preview import Pick
from tests.corpus import ROOT
from tests.lsp import opened
from tests.markup import reports_of
from tests.preview.page import Page

PATH = ROOT / "examples" / "runeblade" / "runeblade.mdl"
TEXT = PATH.read_bytes()


def test_it_is_clean_and_formatted():
    assert reports_of(TEXT, select=("all",))[1] == []
    assert mdl_ls.format_mdl(TEXT) == TEXT


def test_it_needs_nothing_from_the_game_and_all_of_it_is_drawn():
    page = Page(TEXT, PATH)
    pictures = {file for file, message in page.textures().items() if message["picture"]}
    assert pictures == {path.name for path in PATH.parent.glob("*.blp")}
    assert all(texture["team"] or texture["file"] in pictures for texture in page.scene["textures"])
    assert page.scene["overview"]["notDrawn"] == []


async def test_click_the_sword_and_delete_it(client):
    page = Page(TEXT)
    start, end = page.preview.picked(Pick("geoset", 0))
    document = await opened(client, TEXT[:start] + "«".encode() + TEXT[start:end] + "»".encode() + TEXT[end:])
    [delete] = [action for action in await document.actions() if action.title.startswith("Delete geoset")]
    assert Page(await document.after(delete)).scene["meshes"] == page.scene["meshes"][1:]

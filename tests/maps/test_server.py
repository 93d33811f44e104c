"""Maps through the real server."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp import execute, opened, published
from tests.mapdata.builder import placements, write_map
from tests.maps.archives import packed_map
from tests.maps.models import TEXTURE, binary_model, model


def missing(diagnostics):
    return [each.message.split('"')[1::2] for each in diagnostics if each.code == "texture-not-found"]


async def test_findings_and_the_fix_follow_files_without_a_word_from_the_editor(client, tmp_path):
    root = write_map(tmp_path / "map", {"Old\\Other.blp": TEXTURE})
    document = await opened(client, model("«Skin.blp»").decode(), (root / "Art" / "a.mdl").as_uri())
    assert missing(document.diagnostics) == [["Skin.blp"]]

    async def until_missing(expected):
        """The slow checks publish too, whenever they have news."""
        while missing(diagnostics := client.diagnostics[document.id.uri]) != expected:
            await published(client, lambda: None)
        return diagnostics

    (root / "Old" / "Other.blp").rename(root / "Old" / "Skin.blp")
    document.diagnostics = await until_missing([["Skin.blp", "Old\\Skin.blp"]])
    [fix] = [each for each in await document.actions("quickfix") if each.title.startswith("Change to")]
    assert await document.after(fix) == model("Old\\Skin.blp").decode()

    (root / "Old" / "Skin.blp").rename(root / "skin.tga")
    await until_missing([])
    (root / "skin.tga").unlink()
    await until_missing([["Skin.blp"]])


async def test_the_games_data_is_a_setting_that_can_change(client, tmp_path):
    root, game = write_map(tmp_path / "map", {}), write_map(tmp_path / "game", {"Textures\\Flame4.blp": TEXTURE})
    await opened(client, model("Textures\\Typo.blp").decode(), (root / "a.mdl").as_uri())

    async def with_game_data(value):
        params = types.DidChangeConfigurationParams({"mdl-ls": {"gameData": value}})
        return missing((await published(client, lambda: client.workspace_did_change_configuration(params))).diagnostics)

    assert await with_game_data([str(game)]) == [["Textures\\Typo.blp"]]
    assert await with_game_data([str(game), str(tmp_path / "none")]) == []
    assert ["cannot read the game's data" in each.message for each in client.messages] == [True]


@pytest.mark.parametrize(
    ("name", "view", "save"),
    [("a.mdx", "mdl.viewMdxAsMdl", "mdl.saveMdlAsMdx"), ("war3map.doo", "mdl.viewDooAsJson", "mdl.saveJsonAsDoo")],
)
async def test_a_member_is_viewed_and_saved_only_elsewhere(client, tmp_path, name, view, save):
    files = {"a.mdx": binary_model("a.blp"), "war3map.doo": placements("LTlt")}
    (tmp_path / "a.w3x").write_bytes(packed_map(files))
    uri = (tmp_path / "a.w3x" / name).as_uri()
    text = (await execute(client, view, uri=uri))["text"]
    with pytest.raises(JsonRpcException, match="save it as a folder"):
        await execute(client, save, uri=uri, text=text)
    await execute(client, save, uri=(tmp_path / name).as_uri(), text=text)
    assert (tmp_path / name).read_bytes() == files[name]


async def test_a_selected_check_that_cannot_run_says_so_once(client, tmp_path):
    (tmp_path / "mdl-ls.toml").write_text('select = ["texture-not-found"]')
    for name in ("a.mdl", "b.mdl"):
        await opened(client, model("a.blp").decode(), (tmp_path / name).as_uri())
    assert ["`texture-not-found` did not run" in each.message for each in client.messages] == [True]

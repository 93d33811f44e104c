"""Pictures on hover, links and completion of paths, and the commands for a picture and a packed map."""

import logging
import re
from base64 import b64decode
from io import BytesIO
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image

from mdl_ls.textures import decode
from tests.mapdata.builder import write_files
from tests.maps.archives import archive, packed_map
from tests.markup import changed, unmarked
from tests.server.in_process import Editor
from tests.textures.builder import dxt_dds, gradient, tga
from tests.textures.samples import MODEL, WOOD

MARKDOWN = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
RENDERING = MARKDOWN | {"general": {"markdown": {"parser": "marked"}}}
FILES = {
    "war3map.w3i": b"",
    "Skins\\Wood.blp": WOOD,
    "Skins\\Дуб #1.tga": tga(gradient()[..., :3]),
    "_HD.w3mod\\Skins\\Oak.dds": dxt_dds(gradient()),
    "Effects\\Spark.mdx": b"MDLX",
}
WORDS = "64 x 32, BLP1, JPEG, 7 mipmaps.\n\n`Skins\\Wood.blp`, in the map."


@pytest.fixture(params=["folder", "packed"])
def game_map(request, tmp_path):
    root = tmp_path / "карта.w3x"
    write_files(root, FILES) if request.param == "folder" else root.write_bytes(packed_map(FILES))
    return root


async def opened(folder, text, capabilities=None):
    await (editor := Editor(capabilities)).open(text, (folder / "Units" / "torch.mdl").as_uri())
    return editor


async def hover(folder, text, capabilities=RENDERING):
    return (await (await opened(folder, text, capabilities)).ask("hover"))["contents"]["value"]


def pixels_in(text):
    found = re.findall(r"data:image/png;base64,([\w+/=]+)", text)
    return [np.asarray(Image.open(BytesIO(b64decode(each)))) for each in found]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Bitmap {", "Bit$0map {"),
        ("Image ", "Ima$0ge "),
        ("Wood.blp", "Wo$0od.blp"),
        (r"Skins\Wood.blp", "skins/WO$0OD.tif"),
        ("static TextureID 0", "static Texture$0ID 0"),
        ("static TextureID 1,", "TextureID 2 { DontInterp, 0: 1, 10: $00, }"),
        ("TextureID 2", "TextureID $00"),
    ],
)
async def test_hover_shows_the_picture_and_its_alpha(game_map, old, new):
    text = await hover(game_map, changed(MODEL, old, new))
    assert WORDS in text
    colours, alpha = pixels_in(text)
    assert (colours.shape, alpha.shape) == ((66, 130, 3), (66, 130))
    assert np.abs(colours[1, 1].astype(int) - [40, 0, 90]).max() < 4
    assert alpha[1, 1] > 250 > 60 > alpha[-2, 1]


async def test_an_editor_without_pictures_gets_the_words(game_map):
    marked = changed(MODEL, "Wood.blp", "Wo$0od.blp")
    text = await hover(game_map, marked, MARKDOWN)
    assert (WORDS in text, "data:" in text) == (True, False)
    assert WORDS.replace("`", "") in await hover(game_map, marked, {})


@pytest.mark.parametrize(
    "new", ["static TextureID $01,", "static TextureID $09,", "static TextureID $0x,", "Unsha$0ded,"]
)
async def test_no_picture_where_there_is_no_file(game_map, new):
    assert "in the map" not in await hover(game_map, changed(MODEL, "static TextureID 0,", new))


async def test_hover_says_how_to_see_a_texture_of_the_game(game_map):
    assert "`mdl-ls.gameData`" in await hover(game_map, changed(MODEL, "Flame4", "Fla$0me4"))
    assert "gameData" not in await hover(game_map, changed(MODEL, "Wood", "Wr$0ong").replace("Skins", "Mine"))


async def test_hover_outside_a_map_and_on_a_damaged_file(tmp_path):
    write_files(
        tmp_path, {"Skins\\Wood.blp": WOOD[:200], "Units\\ReplaceableTextures\\TeamColor\\TeamColor00.blp": WOOD}
    )
    text = await hover(tmp_path, changed(MODEL, "Image ", "Ima$0ge "))
    assert "`Skins\\Wood.blp`, above the model: this texture cannot be decoded: it is cut short" in text
    assert "TeamColor00.blp`, beside the model." in await hover(
        tmp_path, changed(MODEL, "TextureID 1", "TextureID $01")
    )


async def test_paths_are_links(game_map):
    more = """
        Attachment "a" { Path "«effects\\spark.mdl»", }
        Attachment "b" { Path "Skins\\Wood.blp", }
        ParticleEmitter "c" { EmitterUsesMDL, Particle { Path "«Effects/Spark.mdx»", } }
        ParticleEmitter "d" { EmitterUsesTGA, Path "«Skins\\Дуб #1.tga»", }
    """
    text = changed(MODEL, r"Skins\Wood.blp", r"«skins\oak.tif»") + more
    links = await (await opened(game_map, text)).ask("documentLink")
    data, marks = unmarked(text)
    lines = data.decode().split("\n")
    ranges = [(link["range"]["start"], link["range"]["end"]) for link in links]
    shown = [lines[start["line"]][start["character"] : end["character"]] for start, end in ranges]
    assert shown == [data[start:end].decode() for start, end in marks]
    names = ["_HD.w3mod/Skins/Oak.dds", "Effects/Spark.mdx", "Effects/Spark.mdx", "Skins/Дуб #1.tga"]
    assert [link["target"] for link in links] == [(game_map / name).as_uri() for name in names]


async def completed(folder, line):
    """The line as each item would leave it."""
    editor = await opened(folder, MODEL + line)
    text, result = unmarked(line)[0].decode(), await editor.ask("completion")
    edits = [item["textEdit"] for item in result["items"]] if result else []
    return sorted(
        text[: edit["range"]["start"]["character"]] + edit["newText"] + text[edit["range"]["end"]["character"] :]
        for edit in edits
    )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ('"$0",', ['"Skins\\Oak.dds",', '"Skins\\Wood.blp",', '"Skins\\Дуб #1.tga",']),
        ('"skins/w$0rong.blp",', ['"Skins\\Wood.blp",']),
        ('"oak$0"', ['"Skins\\Oak.dds",']),
        ("woo$0", ['"Skins\\Wood.blp",']),
        ('"Skins\\Wood.blp"$0', []),
        ('"spark$0",', []),
    ],
)
async def test_textures_complete_from_the_map(game_map, typed, offered):
    line = "Textures { Bitmap { Image %s } }"
    assert await completed(game_map, line % typed) == [line % each for each in offered]


async def test_models_complete_from_the_map(game_map):
    assert await completed(game_map, 'Attachment "a" { Path "$0", }') == [
        'Attachment "a" { Path "Effects\\Spark.mdx", }'
    ]


async def test_outside_a_map_the_typed_folder_completes(tmp_path):
    write_files(tmp_path, {"Skins\\Wood.blp": WOOD, "Skins\\Notes.txt": b"", "Units\\Bark.blp": WOOD})
    line = 'Textures { Bitmap { Image "%s", } }'
    assert await completed(tmp_path, line % "skins\\$0") == [line % "Skins\\Wood.blp"]
    assert await completed(tmp_path, line % "bar$0") == [line % "Bark.blp"]


async def test_a_finding_follows_its_file(tmp_path):
    write_files(tmp_path, FILES | {"Skins\\Wood.blp": WOOD[:200]})
    editor = await opened(tmp_path, MODEL)
    [finding] = await editor.diagnostics()
    assert finding["code"] == "bad-texture-file"
    write_files(tmp_path, FILES)
    change = {"uri": (tmp_path / "Skins/Wood.blp").as_uri(), "type": 2}
    editor.send(method="workspace/didChangeWatchedFiles", params={"changes": [change]})
    while await editor.diagnostics():
        pass


async def execute(command, path):
    with patch.object(logging.getLogger("pygls"), "propagate", False):  # It logs every refusal as a fault.
        answer = await Editor().request("workspace/executeCommand", command=command, arguments=[{"uri": path.as_uri()}])
    return answer["error"]["message"] if "error" in answer else answer["result"]


async def test_a_texture_as_a_picture(game_map):
    picture = await execute("mdl.viewTexture", game_map / "Skins/Wood.blp")
    whole, opaque = pixels_in(f"{picture['image']} {picture['opaque']}")
    assert (whole == decode(WOOD).pixels).all()
    assert (opaque == whole[..., :3]).all()
    assert (picture["width"], picture["height"], picture["flaw"]) == (64, 32, None)
    assert (await execute("mdl.viewTexture", game_map / "Skins/Дуб #1.tga"))["opaque"] is None
    refusal = await execute("mdl.viewTexture", game_map / "war3map.w3i")
    assert refusal == "war3map.w3i: this texture cannot be decoded: the file is empty"


async def test_browsing_a_campaign(tmp_path):
    write_files(
        tmp_path, {"a.w3n": archive({"war3campaign.w3f": b"", "Zero.w3x": packed_map(FILES)}), "b.w3x": b"text"}
    )

    async def listed(name):
        entries = (await execute("mdl.browseMap", tmp_path / name))["entries"]
        return [entry["name"] + "/" * entry["isFolder"] for entry in entries]

    assert await listed("a.w3n") == ["Zero.w3x/", "war3campaign.w3f"]
    assert await listed("a.w3n/Zero.w3x") == ["_HD.w3mod/", "Effects/", "Skins/", "war3map.w3i"]
    assert await listed("a.w3n/Zero.w3x/skins") == ["Wood.blp", "Дуб #1.tga"]
    wood = tmp_path / "a.w3n/Zero.w3x/Skins/Wood.blp"
    assert (await execute("mdl.browseMap", wood))["size"] == len(WOOD)
    assert b64decode(await execute("mdl.readMember", wood)) == WOOD
    assert await execute("mdl.browseMap", wood.with_name("none")) is None
    assert (await execute("mdl.browseMap", tmp_path / "b.w3x")).startswith("b.w3x: this is not a packed map")
    assert await execute("mdl.readMember", tmp_path / "b.w3x") == "b.w3x: this is not in a packed map"

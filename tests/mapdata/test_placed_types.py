import json

import pytest

import doo_support
from tests.lsp import execute
from tests.mapdata.builder import GATE, NAMED_PLACEMENTS, info, objects, placements, strings, write_map

ROCK = objects(".w3d", {"D000:LRrk": {}})


def unknown(run, path="map/war3map.doo"):
    findings = json.loads(run("check", path, "--output-format", "json").stdout)
    return [(each["message"], each["offset"]) for each in findings if each["code"] == "doo-unknown-type"]


def test_each_unknown_custom_type_is_reported_once(run, tmp_path):
    data = placements("LTlt", "YT00", "D000", "D001", "B00A", "D001", "k3m1")
    write_map(tmp_path / "map", {"war3map.doo": data, "war3map.w3d": ROCK, "copies/war3map.doo": data})
    lacks = "the map's object data has no doodad or destructible"
    assert unknown(run) == [
        (f'doodads[3].type: {lacks} "D001"; likewise in 1 more record', data.index(b"D001")),
        (f'doodads[4].type: {lacks} "B00A"', data.index(b"B00A")),
    ]
    assert unknown(run, "map/copies/war3map.doo") == []


def test_units_are_sought_among_units_and_items(run, tmp_path):
    files = {
        "war3mapUnits.doo": placements("h000", "I000", "D000", "sloc", key="units"),
        "war3map.w3u": objects(".w3u", {"h000:hfoo": {}}),
        "war3mapSkin.w3t": objects(".w3t", {"I000:ratf": {}}, 3),
        "war3map.w3d": ROCK,
    }
    write_map(tmp_path / "map", files)
    [(message, _)] = unknown(run, "map/war3mapUnits.doo")
    assert message.endswith('no unit or item "D000"')


@pytest.mark.parametrize(
    "files",
    [
        {"map/war3map.w3d": ROCK[:-9]},
        {"map/doodads/doodads.slk": 'ID;PWXL\r\nC;X1;Y2;K"D000"\r\n'},
        {"war3campaign.w3f": "", "war3campaign.w3d": ROCK},
    ],
    ids=["damaged", "optimized", "campaign"],
)
def test_a_type_that_may_be_defined_is_not_reported(run, tmp_path, files):
    write_map(tmp_path / "map", {"war3map.doo": placements("D000")})
    assert unknown(run)
    write_map(tmp_path, files)
    assert unknown(run) == []


def test_many_unknown_types_are_counted(run, tmp_path):
    write_map(tmp_path / "map", {"war3map.doo": placements(*(f"D{number:03}" for number in range(130)))})
    found = unknown(run)
    assert (len(found), found[-1][0].endswith("It also lacks 30 more types")) == (100, True)


@pytest.mark.parametrize(("settings", "has_skins"), [(info(25), False), (info(31, (1, 32)), True), (b"", None)])
def test_the_map_decides_on_skins_for_an_empty_file(run, tmp_path, settings, has_skins):
    write_map(tmp_path, {"war3map.w3i": settings, "war3map.doo": placements(), "full.doo": placements("LTlt")})
    text = run("view", "war3map.doo").stdout
    assert (json.loads(text)["hasSkins"], "guess" in text) == (has_skins is not False, has_skins is None)
    assert run("convert", "war3map.doo", "-").stdout == text
    assert doo_support.dumps(doo_support.from_json(text)) == placements()
    assert json.loads(run("view", "full.doo").stdout)["hasSkins"]
    assert ("no records" in run("check", "war3map.doo", "--select", "doo-layout").stdout) == (has_skins is None)


async def test_an_editor_gets_names_and_follows_the_world_editor(client, tmp_path):
    skin = objects(
        ".w3b", {"B000:LTlt": {"bnam": "`Oak`\x1b"}, "B001:LTlt": {}, "LTlt": {"bnam": "Fir"}, "ATtr": {}}, 3
    )
    items = objects(".w3t", {"I000:ratf": {"unam": "Key"}})
    root = write_map(tmp_path / "map", NAMED_PLACEMENTS | {"war3mapSkin.w3b": skin, "war3map.w3t": items})
    uri = (root / "war3map.doo").as_uri()
    names = await execute(client, "mdl.nameDooTypes", uri=uri)
    assert {id_: each["label"] for id_, each in names["type"].items()} == {
        "D000": GATE,
        "B000": "`Oak`\\x1b",
        "B001": "based on LTlt",
        "LTlt": "Fir",
    }
    assert names["type"]["D000"]["markdown"] == f"`{GATE}`\n\nA custom doodad, based on `LRrk`."
    assert (names["skin"], list(names["item"])) == (names["type"], ["I000"])

    write_map(root, {"war3map.wts": strings({7: "Renamed"})})
    assert (await execute(client, "mdl.nameDooTypes", uri=uri))["type"]["D000"]["label"] == "Renamed"
    assert await execute(client, "mdl.nameDooTypes", uri=(tmp_path / "lone.doo").as_uri()) == {}


async def test_an_editor_marks_an_unknown_type(client, tmp_path):
    uri = (write_map(tmp_path, NAMED_PLACEMENTS) / "war3map.doo").as_uri()
    text = (await execute(client, "mdl.viewDooAsJson", uri=uri))["text"]
    assert await execute(client, "mdl.checkDooJson", uri=uri, text=text) == []
    [found] = await execute(client, "mdl.checkDooJson", uri=uri, text=text.replace("B000", "B001"))
    start, end = found["range"]["start"], found["range"]["end"]
    marked = text.splitlines()[start["line"]][start["character"] : end["character"]]
    assert (found["code"], marked) == ("doo-unknown-type", '"type": "B000"')

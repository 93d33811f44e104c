"""`file-not-found`, `damaged-map-data` and `mdl-ls assets`."""

import json
import warnings

import pytest

import mdl_ls
from mdl_ls.api.analysis import Analysis
from mdl_ls.api.assets import checking, map_data
from mdl_ls.syntax import parse
from tests.corpus import each_file
from tests.mapdata.builder import imports, info, objects, strings, write_map
from tests.maps.archives import packed_map
from tests.maps.models import TEXTURE, binary_model, model

MODEL = binary_model("Textures\\Stock.blp")
UNITS = {
    "h000:hfoo": {"unam": "TRIGSTR_1", "umdl": "Hero.mdl", "uico": "Gone.blp"},
    "h001:hfoo": {"umdl": "Hero.mdl", "uspa": "Units\\Stock.mdl,Here.mdl"},
}
ARENA = {
    "war3map.w3u": objects(".w3u", UNITS),
    "war3map.wts": strings({1: "|cffff0000Red|r knight"}),
    "war3mapImported\\Hero.mdx": binary_model("Skin.blp"),
    "Here.mdx": MODEL,
}


def found(root, code="file-not-found", **options):
    return [finding for finding in mdl_ls.check_path(root, **options) if finding.code == code]


def test_object_data_names_the_object_and_where_the_file_is(tmp_path):
    hero, icon = found(write_map(tmp_path, ARENA))
    assert hero.message == (
        'the model of unit h000 "Red knight" (and 1 more unit): "Hero.mdl" is not in the map; '
        'the map has "war3mapImported\\Hero.mdl", where the game does not look'
    )
    assert (hero.path, hero.offset) == (str(tmp_path / "war3map.w3u"), ARENA["war3map.w3u"].index(b"Hero"))
    assert icon.message == 'the icon of unit h000 "Red knight": "Gone.blp" is not in the map'
    assert found(tmp_path / "war3map.w3u") == [hero, icon]


def test_a_stock_path_is_missing_only_by_the_games_data(tmp_path):
    root, game = write_map(tmp_path / "map", ARENA), tmp_path / "game"
    (game / "Units").mkdir(parents=True)
    assert "Stock.mdl" in found(root, game_data=game)[-1].message
    (game / "Units" / "Stock.mdx").touch()
    assert len(found(root, game_data=game)) == 2


@pytest.mark.parametrize(
    "path",
    ["", " ", ".mdl", " .mdx", "none.mdl", "None", "_", "-", "Rock", "Rock.mdl", "HD.mdl", "TRIGSTR_9", "a" * 1025],
)
def test_what_is_meant_or_derived_is_not_missing(tmp_path, path):
    doodads = objects(".w3d", {"D000:LRrk": {"dfil": path}, "D001:LRrk": {"dfil": "Roc.mdl"}})
    [only] = found(write_map(tmp_path, {"war3map.w3d": doodads, "Rock1.mdx": MODEL, "_hd.w3mod\\HD.mdx": MODEL}))
    assert "D001" in only.message


def test_the_loading_screen(tmp_path):
    [finding] = found(write_map(tmp_path, {"war3map.w3i": info(loading_screen="Load.mdx")}))
    assert finding.message == 'the loading screen: "Load.mdx" is not in the map'
    stock = info(loading_screen="Load.mdx").replace(b"L\xff\xff\xff\xff", b"L\3\0\0\0")
    assert found(write_map(tmp_path, {"war3map.w3i": stock})) == []


NODES = b"""Attachment "A" { ObjectId 20, Path "Sword.MDL", }
ParticleEmitter "B" { ObjectId 21, EmitterUsesMDL, Particle { Path "Gone.mdl", } }
ParticleEmitter "C" { ObjectId 22, EmitterUsesTGA, Path "Spark.tga", }
Attachment "D" { ObjectId 23, Path "SharedModels\\Stock.mdl", }
"""


def test_attachments_and_emitters(run, tmp_path):
    text = model("Textures\\Stock.blp") + NODES
    root = write_map(tmp_path / "map", {"a.mdl": text, "arms\\Sword.mdx": MODEL, "Spark.blp": TEXTURE})
    assert [finding.message.split('"')[1] for finding in found(root)] == ["Sword.MDL", "Gone.mdl"]
    run("check", "map", "--fix", "--unsafe-fixes", "--select", "file-not-found")
    assert (root / "a.mdl").read_bytes() == text.replace(b"Sword.MDL", b"arms\\Sword.MDL")
    (tmp_path / "alone.mdl").write_bytes(text)
    assert found(tmp_path / "alone.mdl") == []


def test_an_edited_attachment_is_sought_again(tmp_path):
    text = model("Textures\\Stock.blp") + NODES
    analysis, tree = (
        Analysis(path=write_map(tmp_path, {"Spark.blp": TEXTURE, "Gone.mdx": MODEL}) / "a.mdl"),
        parse(text),
    )
    at = text.index(b"Sword")
    for version, count in [(tree, 1), (tree.edit(at, at + 5, b"Gone"), 0)]:
        assert sum(report.rule.code == "file-not-found" for report in analysis.check(version)[1]) == count


def test_damaged_data_gets_one_message_and_the_rest_is_checked(run, tmp_path):
    units = ARENA["war3map.w3u"]
    damaged = {
        "war3map.w3u": units[:-3],
        "war3map.imp": imports("a")[:-1],
        "war3map.wts": "STRING 1\n{",
        "war3map.w3i": b"",
    }
    root = write_map(tmp_path / "map", ARENA | damaged | {"spare.blp": TEXTURE, "copies\\war3map.w3a": b""})
    faults = {finding.path[-3:]: (finding.message, finding.offset) for finding in found(root, "damaged-map-data")}
    assert faults == {
        "imp": ("the file is cut short", 10),
        "w3i": ("the file is empty", 0),
        "w3u": ("the file is cut short", len(units) - 3),
        "wts": ("the file is cut short: string 1 has no closing brace", 0),
    }
    assert (len(found(root)), len(found(root, "texture-not-found"))) == (2, 1)
    listed = run("assets", "map", "--unused", "--output-format", "json")
    assert json.loads(listed.stdout) == []
    assert [line.split(": ")[1] for line in listed.stderr.splitlines()] == [
        *(f"war3map.{suffix}" for suffix in ("w3i", "wts", "imp", "w3u")),
        'no file is known to be unused, since "war3map.w3u" (and 2 more files) cannot be read',
    ]


def test_the_last_finding_counts_those_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "MAX_FINDINGS", 1)
    [finding] = found(write_map(tmp_path, ARENA))
    assert finding.message.endswith("(and 1 more missing file)")


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 10), ("MAX_PATHS", 6)])
def test_the_files_of_a_map_share_their_limits(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(map_data, limit, value)
    [finding] = found(write_map(tmp_path, ARENA | {"war3mapSkin.w3u": ARENA["war3map.w3u"]}), "damaged-map-data")
    assert f" more than {value} " in finding.message


def test_assets_lists_files_users_and_what_is_missing(run, tmp_path):
    (tmp_path / "a.w3x").write_bytes(packed_map(ARENA))
    listed = json.loads(run("assets", "a.w3x", "--output-format", "json").stdout)
    assert listed == [asset.as_json() for asset in mdl_ls.assets(write_map(tmp_path / "map", ARENA))]
    assert listed[:4] == [
        {"path": "Gone.blp", "size": None, "usedBy": ["war3map.w3u"], "missing": True},
        {"path": "Here.mdx", "size": len(MODEL), "usedBy": ["war3map.w3u"], "missing": False},
        {"path": "Hero.mdl", "size": None, "usedBy": ["war3map.w3u"], "missing": True},
        {"path": "Skin.blp", "size": None, "usedBy": ["war3mapImported\\Hero.mdx"], "missing": True},
    ]
    missing = run("assets", "map", "--missing")
    assert (missing.exit_code, missing.stdout.splitlines()) == (
        0,
        [
            "  Bytes  Path      Used by",
            "missing  Gone.blp  war3map.w3u",
            "missing  Hero.mdl  war3map.w3u; the map has war3mapImported\\Hero.mdl",
            "missing  Skin.blp  war3mapImported\\Hero.mdx",
        ],
    )
    assert missing.stderr.endswith("Missing: 3.\n")
    assert run("assets", "map", "--unused").stdout.endswith("Hero.mdx  nothing, but Hero.mdl is missing\n")


def test_a_name_stays_text(run, tmp_path):
    write_map(tmp_path, {"a\x1b[2J.blp": TEXTURE})
    assert "a\\x1b[2J.blp" in run("assets", ".", color=True).stdout


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("gone", "no such file"),
        (".", "this is not a map; give"),
        ("map/war3mapImported", "it is in the map"),
        ("bad.w3x", "not a packed map"),
    ],
)
def test_assets_refuses_what_is_no_map(run, tmp_path, path, words):
    write_map(tmp_path / "map", ARENA)
    (tmp_path / "bad.w3x").write_bytes(b"HM3W")
    result = run("assets", path)
    assert (result.exit_code, result.stdout, words in result.stderr) == (2, "", True)
    with pytest.raises(mdl_ls.MdlError, match=words):
        mdl_ls.assets(path)


@each_file("maps")
def test_real_maps_have_sound_data_and_the_same_list_packed_as_extracted(tmp_path, path):
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        try:
            listed = mdl_ls.assets(path)
        except mdl_ls.MdlError as error:
            pytest.skip(str(error))
    assert not [notice for notice in notices if "war3map" in str(notice.message).removeprefix(str(path))]
    files = {each.path: mdl_ls.read_file(path / each.path.replace("\\", "/")) for each in listed if not each.missing}
    assert mdl_ls.assets(write_map(tmp_path, files)) == listed

"""Files are found where the game finds them, in a map as a folder and packed alike."""

import json
import os
import random
import shutil

import pytest

import mdl_ls
from mdl_ls.api.settings import DEFAULTS, Settings
from mdl_ls.api.sources.finder import MODEL_EXTENSIONS, TEXTURE_EXTENSIONS, Finder
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.maps import map_of
from tests.mapdata.builder import placements, write_map
from tests.maps.archives import archive, packed_map
from tests.maps.models import TEXTURE, binary_model, model

FLAME = {"Textures\\Flame4.blp": TEXTURE}


@pytest.fixture(params=["folder", "packed"])
def make_map(request, tmp_path):
    def make(files):
        if request.param == "folder":
            return write_map(tmp_path / "Arena.w3x", files)
        (tmp_path / "Arena.w3x").write_bytes(packed_map(files))
        return tmp_path / "Arena.w3x"

    return make


def found_name(path, written, settings=DEFAULTS, extensions=TEXTURE_EXTENSIONS):
    found = Finder(path, settings).find(written, extensions)
    return found and found.name


@pytest.mark.parametrize(
    ("written", "names", "expected"),
    [
        ("ART/skin.BLP", ["Art\\Skin.blp"], "Art\\Skin.blp"),
        ("Кожа.blp", ["КОЖА.blp"], "КОЖА.blp"),
        ("a.tif", ["a.tga", "a.blp", "a.dds"], "a.dds"),
        ("a.dds", ["a.tga", "a.blp"], "a.blp"),
        ("a", ["a.tga"], "a.tga"),
        ("a.v2", ["a.v2.blp"], "a.v2.blp"),
        ("a.blp", ["a.tif", "a.png", "a.blp.blp", "Art\\a.blp", "war3mapImported\\a.blp"], None),
        ("a.blp", ["_hd.w3mod\\a.dds", "a.tga"], "a.tga"),
        ("a.blp", ["_HD.w3mod\\a.dds"], "_HD.w3mod\\a.dds"),
        ("_hd.w3mod:a.tif", ["_hd.w3mod\\a.dds"], "_hd.w3mod\\a.dds"),
        ("a.blp", ["_locales\\ruRU.w3mod\\a.blp"], "_locales\\ruRU.w3mod\\a.blp"),
        ("a.blp", ["_hd.w3mod\\_teen.w3mod\\a.dds"], "_hd.w3mod\\_teen.w3mod\\a.dds"),
        ("a.blp", ["_tilesets\\L.w3mod\\a.blp", "a.blp"], "_tilesets\\L.w3mod\\a.blp"),
        ("a.blp", ["_tilesets\\A.w3mod\\a.blp"], None),
        ("..\\Arena.w3x\\a.blp", ["a.blp"], None),
    ],
)
def test_a_path_means_what_it_does_to_the_game(make_map, written, names, expected):
    root = make_map(dict.fromkeys(names, TEXTURE) | {"war3map.w3e": b"W3E!\x0b\0\0\0L", "Art\\m.mdl": ""})
    assert found_name(root / "Art" / "m.mdl", written) == expected


def test_a_model_for_hd_takes_the_files_for_hd_first(make_map):
    root = make_map(dict.fromkeys(["_hd.w3mod\\a.tga", "a.dds", "b.blp", "_hd.w3mod\\m.mdx"], TEXTURE))
    path = root / "_hd.w3mod" / "m.mdx"
    assert [found_name(path, name) for name in ("a.tif", "b.tif")] == ["_hd.w3mod\\a.tga", "b.blp"]
    assert found_name(path, "m.mdl", extensions=MODEL_EXTENSIONS) == "_hd.w3mod\\m.mdx"


def test_what_is_found_says_where(make_map, tmp_path):
    root = make_map({"Art\\A.blp": b"map"})
    write_map(tmp_path / "root", {"art\\a.dds": b"", "B.blp": b"root"})
    (tmp_path / "game.mpq").write_bytes(archive({"b.dds": b"", "c.blp": b"game"}, listed=False))
    settings = Settings(texture_roots=(str(tmp_path / "root"),), game_data=(str(tmp_path / "game.mpq"),))
    found = [Finder(root, settings).find(name, TEXTURE_EXTENSIONS) for name in ("art\\a.blp", "b.blp", "c.blp")]
    assert [(each.read(), each.where, each.file) for each in found] == [
        (b"map", "in the map", root / "Art" / "A.blp" if root.is_dir() else None),
        (b"root", "under a texture root", tmp_path / "root" / "B.blp"),
        (b"game", "in the game's data", None),
    ]


def test_a_misplaced_texture_is_reported_with_its_place(make_map, missing):
    files = {"Spells\\a.mdl": model("SPELLS\\FLASH.BLP"), "flash.blp": TEXTURE}
    files |= {"war3mapImported\\b.mdx": binary_model("note.blp"), "war3mapImported\\note.blp": TEXTURE}
    assert missing(str(make_map(files | {"c.mdl": model("Art\\Gone.blp")}))) == [
        '"Art\\Gone.blp" is not in the map',
        '"SPELLS\\FLASH.BLP" is not in the map; the map has "flash.blp", where the game does not look',
        '"note.blp" is not in the map; the map has "war3mapImported\\note.blp", where the game does not look',
    ]


@pytest.mark.parametrize("image", ["Textures\\Magic2.blp", "units/human/a_diffuse.tif", "tomeRed.blp", b"\xcf\xf0.blp"])
def test_what_may_be_there_is_not_reported(make_map, missing, image):
    assert missing(str(make_map({"a.mdl": model(image), "Magic2.blp": TEXTURE, "Пр.blp": TEXTURE}))) == []


def test_an_import_whose_path_was_never_set_is_reported_in_a_folder_of_the_game_too(make_map, missing):
    root = make_map({"a.mdl": model("Textures\\MyHero.blp"), "war3mapImported\\MyHero.blp": TEXTURE})
    [message] = missing(str(root))
    assert message.endswith(
        'has "war3mapImported\\MyHero.blp", where the game does not look, '
        "so this works only if it is one of the game's own files"
    )


@pytest.mark.parametrize(("name", "make"), [("a.mdl", model), ("a.mdx", binary_model)])
def test_the_fix_writes_the_path_that_the_game_needs_and_only_when_asked(run, tmp_path, name, make):
    root = write_map(tmp_path / "map", {name: make("skin.blp"), "_hd.w3mod\\Art\\Skin.dds": TEXTURE})
    run("check", "map", "--fix", "--select", "texture-not-found")
    assert (root / name).read_bytes() == make("skin.blp")
    assert run("check", "map", "--fix", "--unsafe-fixes", "--select", "texture-not-found").exit_code == 0
    assert (root / name).read_bytes() == make("Art\\Skin.dds")


def test_a_map_takes_files_from_its_campaign(write, missing, run):
    inner = packed_map({"a.mdl": model("Shared.blp"), "b.mdl": model("Gone.blp")})
    write("Saga.W3N", archive({"war3campaign.w3f": b"", "Shared.blp": TEXTURE, "One.w3x": inner}))
    assert missing("Saga.W3N") == ['"Gone.blp" is not in the map or in the campaign']
    assert mdl_ls.read_file("Saga.W3N/one.w3x/A.mdl") == model("Shared.blp")


def test_outside_a_map_the_folders_above_count_and_so_does_a_file_beside(write, tmp_path):
    for name in ("1/Art/a.blp", "Art/b.blp", "1/2/3/4/c.blp"):
        write(name, TEXTURE)
    path = tmp_path / "1/2/3/4/m.mdl"
    assert [found_name(path, f"Art\\{name}.blp") for name in "abc"] == ["Art\\a.blp", None, "c.blp"]


def test_texture_roots_work_outside_a_map_and_in_one(write, missing, tmp_path):
    write("mdl-ls.toml", "texture-roots = ['art\\sources']")
    write("art/sources/Hero/Skin.tif", b"")
    write("lone/Hair.blp", TEXTURE)
    models = {f"{name}.mdl": model(f"Hero\\{name}.blp") for name in ("skin", "hair", "gone")}
    for name, data in models.items():
        write(f"lone/{name}", data)
    assert missing("lone") == ['"Hero\\gone.blp" is not beside the model or under a texture root']
    write_map(tmp_path / "map", models)
    assert [message.split('"')[1] for message in missing("map")] == ["Hero\\gone.blp", "Hero\\hair.blp"]


def test_with_the_games_data_any_missing_texture_is_reported(make_map, missing, write, tmp_path):
    root = make_map({"a.mdl": model("Textures\\Stock.blp"), "b.mdl": model("Textures\\Typo.blp")})
    write("classic/War3.mpq", archive(FLAME, listed=False))
    write("classic/War3Patch.MPQ", archive({"Textures\\Stock.blp": TEXTURE}))
    write("loose/textures/stock.dds", TEXTURE)
    expected = ['"Textures\\Typo.blp" is not in the map or in the game\'s data']
    assert missing(str(root), "--game-data", "classic") == expected
    assert missing(str(root), "--game-data", "classic/War3.mpq", "--game-data", "loose") == expected
    assert missing(str(root), env={"MDL_LS_GAME_DATA": f"loose{os.pathsep}classic/War3.mpq"}) == expected
    assert missing(str(root), "--game-data", "classic", env={"MDL_LS_GAME_DATA": "nowhere"}) == expected
    found = [each for each in mdl_ls.check_path(root, tmp_path / "classic") if each.code == "texture-not-found"]
    assert [each.path for each in found] == [str(root / "b.mdl")]


def test_only_the_data_of_reforged_speaks_for_its_files(make_map, missing, write):
    root = make_map({f"{name}.mdl": model(f"Units\\{name}.tif") for name in ("there", "moved", "gone")})
    write("classic/Textures/Flame4.blp", TEXTURE)
    assert missing(str(root), "--game-data", "classic") == []
    for name in ("textures/flame4.dds", "_hd.w3mod/units/there.dds"):
        write(f"reforged/war3.w3mod/{name}", TEXTURE)
    write("reforged/war3.w3mod/filealiases.json", json.dumps([{"src": "Units/Moved.dds", "dest": "Units/There.dds"}]))
    assert [message.split('"')[1] for message in missing(str(root), "--game-data", "reforged")] == ["Units\\gone.tif"]


@pytest.mark.parametrize(("place", "reason"), [("none", "no such"), ("a.mdl", "MPQ"), ("installed", "extract")])
def test_game_data_that_cannot_be_read_stops_the_check(run, write, place, reason):
    write("a.mdl", model("a.blp"))
    write("installed/.build.info", "")
    result = run("check", "a.mdl", "--game-data", place)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr


def test_the_index_is_kept_until_a_file_changes_and_then_equals_a_new_one(tmp_path):
    root, rng = write_map(tmp_path / "map", {}), random.Random(0)
    for _ in range(150):
        before = map_of(root)
        members = dict(before.members)
        assert map_of(root) is before
        paths = sorted(path for path in root.rglob("*") if path.name != "war3map.w3i")
        new = root.joinpath(*rng.choices(["a", "A", "b", ".git"], k=rng.randrange(3)), f"{rng.randrange(5)}")
        if not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            old = rng.choice(paths) if paths and rng.random() < 0.5 else None
            if old is None:
                new.write_bytes(bytes(rng.randrange(9)))
            elif old not in new.parents and old.is_file():
                old.rename(new)
            else:
                shutil.rmtree(old)
        assert map_of(root).members.keys() == Folder(root).members.keys()
        assert before.members == members


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_linked_folder_of_textures_counts_and_is_not_read(run, write, tmp_path):
    write("art/Skin.blp", b"damaged")
    (write_map(tmp_path / "map", {"a.mdl": model("Art\\Skin.blp")}) / "Art").symlink_to(tmp_path / "art")
    result = run("check", "map")
    assert result.exit_code == 0, result.stdout


def test_a_selected_check_that_cannot_run_says_so(run, write, tmp_path):
    write_map(tmp_path / "map", {"a.mdl": model("a.blp"), "war3map.doo": placements("LTlt")})
    for name in ("a.mdl", "b.mdl", "war3map.doo"):
        write(f"lone/{name}", (tmp_path / "map" / name.replace("b.", "a.")).read_bytes())

    def idle(*arguments):
        return [line for line in run("check", *arguments).stderr.splitlines() if "did not run" in line]

    selecting = ("--select", "texture-not-found,doo-unknown-type,unused-import")
    assert idle("lone") == idle("map", *selecting) == []
    assert idle("lone", "map", *selecting) == [
        f"`texture-not-found` did not run on lone{os.sep}a.mdl (and 1 more file): it needs a map, `texture-roots` or "
        "the game's data",
        f"`doo-unknown-type` did not run on lone{os.sep}war3map.doo: it needs the map of the placement file",
    ]
    assert ["unused-import" in line for line in idle("map/a.mdl", *selecting)] == [True]
    write("lone/mdl-ls.toml", 'select = ["texture-not-found"]')
    assert len(idle("lone")) == 1
    assert idle("lone", "--game-data", "map") == []

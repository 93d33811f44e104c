"""A packed map is read as a folder is, and never written."""

import bz2
import json
import os
import random
import struct
import tracemalloc

import psutil
import pytest

import mdl_ls
from mdl_ls.api.sources.maps import map_of
from tests.corpus import corpus_files
from tests.loaded import run_for_modules
from tests.mapdata.builder import imports, objects, placements
from tests.maps.archives import COMPRESSED, DELETED, EXISTS, SINGLE_UNIT, Block, archive, block, packed_map
from tests.maps.fuzz import assert_read_or_refused, damaged_archive, sound_blocks
from tests.maps.models import TEXTURE, binary_model, model
from tests.wasteful import WASTEFUL

FAULTY = model("Gone.blp")
FILES = {"Art\\a.mdl": FAULTY.replace(b"\t", b"  "), "b.mdx": binary_model("a.blp"), "war3map.doo": placements("LTlt")}


@pytest.fixture
def arena(write):
    return write("maps/Арена.W3X", packed_map(FILES | {"a.blp": TEXTURE}))


def reported(result):
    return sorted(
        {each["path"].replace(os.sep, "/") for each in json.loads(result.stdout) if each["severity"] != "hint"}
    )


def check(run, *paths):
    return run("check", *paths, "--select", "texture-not-found", "--output-format", "json")


@pytest.mark.parametrize("path", ["maps", "maps/Арена.W3X", "maps/Арена.W3X/Art", "maps/Арена.W3X/Art/a.mdl"])
def test_a_member_is_checked_as_if_the_map_were_a_folder(run, arena, path):
    result = check(run, path)
    assert (result.exit_code, reported(result), result.stderr) == (1, ["maps/Арена.W3X/Art/a.mdl"], "")


def test_members_are_viewed_converted_and_imported_from(run, arena, write, tmp_path):
    text = mdl_ls.mdx_to_mdl(FILES["b.mdx"])
    assert run("view", f"{arena}/B.MDX").stdout_bytes == text
    assert "LTlt" in run("view", f"{arena}/war3map.doo").stdout
    for _ in range(2):
        assert run("convert", f"{arena}/b.mdx", "one.mdl", "--force").exit_code == 0
    assert run("convert", str(arena), "all", "--to", "mdl").exit_code == 0
    assert (tmp_path / "one.mdl").read_bytes() == (tmp_path / "all" / "b.mdl").read_bytes() == text
    assert run("edit", "scale", f"{arena}/b.mdx", "--factor", "2", "--output", "large.mdx").exit_code == 0
    assert run("format", "--check", str(arena)).exit_code == 1

    write("b.mdx", FILES["b.mdx"])
    for host, source in (("one.mdl", f"{arena}/b.mdx"), ("all/b.mdl", "b.mdx")):
        assert run("edit", "import-part", host, "--source", source, "--geoset", "0").exit_code == 0
    assert text != (tmp_path / "one.mdl").read_bytes() == (tmp_path / "all" / "b.mdl").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "check --fix MAP",
        "check --fix MAP/b.mdx",
        "format MAP",
        "format MAP/Art/a.mdl",
        "edit scale MAP --factor 2",
        "edit scale MAP/b.mdx --factor 2",
        "edit scale loose.mdl --factor 2 --output MAP/new.mdl",
        "convert MAP/b.mdx",
        "convert MAP --to mdl",
        "convert loose.mdl MAP/b.mdx --force",
        "convert loose.mdl MAP/New/c.mdx",
        "convert loose.mdl MAP --force",
    ],
)
def test_a_write_is_refused_once_with_advice(run, arena, write, command):
    write("loose.mdl", FAULTY)
    before = arena.read_bytes()
    result = run(*command.replace("MAP", "maps/Арена.W3X").split())
    assert (result.exit_code, result.stderr.count("save it as a folder")) == (2, 1)
    assert (arena.read_bytes(), list(arena.parent.iterdir())) == (before, [arena])


def test_a_packed_map_in_a_folder_does_not_stop_the_other_files_from_changing(run, arena, write):
    loose = write("maps/loose.mdl", FILES["Art\\a.mdl"].replace(b"Textures 3", b"Textures 4"))
    result = run("check", "--fix", "maps")
    assert (result.exit_code, result.stderr.count("not fixed")) == (1, 1)
    assert run("format", "maps").exit_code == 0
    assert loose.read_bytes() == FAULTY


def test_fix_is_offered_only_for_what_can_be_written(run, write):
    def shown(*flags):
        return run("check", "maps", "--select", "default", *flags).stdout

    write("maps/a.w3x", packed_map({"a.mdl": WASTEFUL.encode()}))
    for text in (shown(), shown("--min-severity", "hint")):
        assert "--fix" not in text and "in the editor" not in text and "once the map is saved as a folder" in text
    fixing = run("check", "maps", "--fix", "--unsafe-fixes", "--select", "key-outside-sequence,redundant-key")
    assert "not fixed" in fixing.stderr and "editor" not in fixing.output
    write("maps/loose.mdl", WASTEFUL)
    assert "2      2  --fix --select CODE (1 of them)" in shown()


def test_a_path_that_is_no_member_says_so(run, arena):
    assert "no such file in the map" in run("view", f"{arena}/c.mdx").stderr
    assert "as if the map were a folder" in run("view", str(arena)).stderr
    with pytest.raises(mdl_ls.MdlError, match=r"c\.mdx: there is no such file"):
        mdl_ls.read_file(arena / "c.mdx")


def test_settings_beside_a_map_hold_for_it(run, arena, write):
    write("maps/locked.w3m", b"noise")
    write("mdl-ls.toml", 'exclude = ["locked.w3m", "**/*.w3x/art"]')
    result = check(run, "maps")
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_map_without_a_list_is_read_through_the_names_in_it(run, write):
    named = {
        "war3map.imp": imports("imported.mdl", flag=8),
        "war3mapImported\\imported.mdl": FAULTY,
        "war3map.w3u": objects(".w3u", {"h000:hfoo": {"umdl": "Art\\Hero", "uico": "Art\\BTNHero.blp"}}),
        "Art\\Hero.mdx": binary_model("Art\\Кожа.tga"),
        "Art\\Hero_Portrait.mdx": binary_model("Art\\Кожа.tga"),
        "Art\\Кожа.blp": TEXTURE,
        "Art\\BTNHero.blp": TEXTURE,
        "ReplaceableTextures\\CommandButtonsDisabled\\DISBTNHero.blp": TEXTURE,
        "scripts\\war3map.j": 'call AddSpecialEffect("Fx\\\\Boom, big.mdl", 0, 0)',
        "Fx\\Boom, big.mdx": binary_model("Art\\Кожа.tga"),
    }
    path = write("a.w3x", packed_map(named | {"secret.mdl": FAULTY}, listed=False))
    assert {member.name for member in map_of(path).members.values()} == {*named, "war3map.w3i"}
    result = check(run, "a.w3x", "a.w3x/secret.mdl")
    assert reported(result) == ["a.w3x/secret.mdl", "a.w3x/war3mapImported/imported.mdl"]
    assert "may be incomplete; it names 11 of 12 files" in result.stderr
    with pytest.warns(UserWarning, match="may be incomplete"):
        mdl_ls.check_path(path)


@pytest.mark.parametrize(
    ("member", "named", "stored"),
    [
        ("war3map.wts", "Screens\\Load.mdl", "Screens\\Load.mdx"),
        ("war3map.j", "Music\\Theme.wav", "Music\\Theme.flac"),
        ("war3map.j", "Art\\BTNAxe.tga", "ReplaceableTextures\\CommandButtonsDisabled\\DISBTNAxe.dds"),
    ],
)
def test_a_file_is_found_without_a_list_under_any_extension_of_its_kind(write, member, named, stored):
    path = write("a.w3x", packed_map({member: f'"{named}"', stored: b"data"}, listed=False))
    assert stored in {each.name for each in map_of(path).members.values()}


def test_a_list_may_name_deleted_files(run, write):
    write("a.w3x", packed_map({"a.mdl": FAULTY, "deleted.mdl": DELETED, "astray.mdl": 10**6}))
    result = check(run, "a.w3x")
    assert (reported(result), result.stderr) == (["a.w3x/a.mdl"], "")


def test_every_way_of_packing_is_read(write):
    text, blocks = sound_blocks()
    for number, each in enumerate(blocks):
        assert mdl_ls.read_file(write(f"{number}.w3x", archive({"a.mdl": each})) / "a.mdl") == text


def _with_header(offset, form, value):
    data = bytearray(packed_map(FILES))
    struct.pack_into(form, data, 512 + offset, value)
    return bytes(data)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"version https://git-lfs.github.com/spec/v1\n",
        packed_map(FILES)[:-20],
        _with_header(12, "<H", 1),
        _with_header(14, "<H", 40),
        _with_header(16, "<I", 2**32 - 8),
        _with_header(24, "<I", 2**28),
        _with_header(28, "<I", 2**28),
    ],
    ids=range(8),
)
def test_an_unreadable_archive_gets_one_message_and_the_rest_is_checked(run, arena, write, data):
    write("maps/bad.w3x", data)
    result = check(run, "maps", "maps/bad.w3x")
    assert (result.exit_code, reported(result)) == (2, ["maps/Арена.W3X/Art/a.mdl"])
    [message] = result.stderr.splitlines()
    assert "bad.w3x: " in message and "damaged" in message


_ZEROS = b"\x10" + bz2.compress(bytes(20 * 2**20))
_WHOLE = EXISTS | COMPRESSED | SINGLE_UNIT


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        (block(FAULTY)._replace(size=2**32 - 1), "over the limit of 128 MB"),
        (Block(_ZEROS, 20 * 2**20, _WHOLE), "over 100 times its packed size"),
        (Block(_ZEROS, 20 * 2**20, _WHOLE, packed_size=2**20), "over 100 times its packed size"),
        (Block(_ZEROS, 1000, _WHOLE), "cannot be unpacked"),
        (block(FAULTY)._replace(packed_size=2**32 - 1, flags=_WHOLE), "cannot be unpacked"),
        (block(FAULTY)._replace(stored=bytes(500)), "cannot be unpacked"),
    ],
    ids=range(6),
)
def test_a_bad_member_gets_one_message_and_takes_no_memory(run, write, member, reason):
    write("a.w3x", packed_map({"bad.mdl": member, "good.mdl": FAULTY}))
    result = check(run, "a.w3x")
    assert (result.exit_code, reported(result)) == (2, ["a.w3x/good.mdl"])
    [message] = result.stderr.splitlines()
    assert "bad.mdl: " in message and reason in message
    tracemalloc.start()
    with pytest.raises(mdl_ls.MdlError):
        mdl_ls.read_file("a.w3x/bad.mdl")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


def test_many_names_for_one_large_member_are_not_all_unpacked(write):
    large = Block(b"\x10" + bz2.compress(bytes(2**20)), 2**20, _WHOLE)
    path = write("a.w3x", packed_map({"0.mdl": large, "good.mdl": FAULTY} | {f"{n}.mdl": 0 for n in range(1, 200)}))
    errors = []
    assert "texture-not-found" in [each.code for each in mdl_ls.check_path(path, on_error=errors.append)]
    assert errors and all("together claim" in str(error) for error in errors)


def test_no_name_leads_out_of_a_map(run, write, tmp_path):
    names = ["..\\up.mdx", "a/../../up.mdx", ".. \\up.mdx", "\\root.mdx", "\\\\host\\c.mdx", "C:up.mdx", "\x1b[2J.mdx"]
    write("in/a.w3x", packed_map(dict.fromkeys([*names, "good.mdx"], FILES["b.mdx"])))
    result = run("convert", "in/a.w3x", "in/out", "--to", "mdl")
    assert result.exit_code == 2
    assert '"..\\up.mdx" is not a path within the map, so that file is left out (and 6 more' in result.stderr
    assert list(tmp_path.rglob("*.mdl")) == [tmp_path / "in" / "out" / "good.mdl"]


def test_a_map_is_not_held_open_and_is_read_anew_when_it_is_replaced(arena):
    game_map = map_of(arena)
    assert game_map.source.read(("a.blp",)) == TEXTURE
    assert str(arena) not in [file.path for file in psutil.Process().open_files()]
    assert map_of(arena / "b.mdx") is game_map
    arena.write_bytes(packed_map({"a.blp": b"new"}))
    assert map_of(arena).source.read(("a.blp",)) == b"new"


def test_damaged_archives_are_read_or_refused():
    rng = random.Random(0)
    for _ in range(300):
        assert_read_or_refused(damaged_archive(rng))


def test_libmpq_and_pillow_are_loaded_only_for_the_files_that_need_them(arena, write):
    write("map/war3map.w3i", b"")
    write("map/a.mdl", FAULTY)
    for path, loaded in ((arena.parent.parent / "map", set()), (arena, {"mpq"})):
        _, modules = run_for_modules("check", path)
        assert {"mpq", "PIL"} & modules == loaded


@pytest.mark.filterwarnings("ignore:.*may be incomplete")
def test_real_maps_give_the_same_findings_packed_as_extracted(tmp_path):
    if not (paths := corpus_files("maps")):
        pytest.skip("needs the corpus of real files")
    compared = 0
    for path in paths:
        try:
            game_map = map_of(path)
        except mdl_ls.MdlError:
            continue
        for key, member in game_map.members.items():
            file = tmp_path.joinpath(path.name, *member.name.split("\\"))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(game_map.source.read(key))
        packed, extracted = (
            [each.as_json() | {"path": os.path.relpath(each.path, root)} for each in mdl_ls.check_path(root)]
            for root in (path, tmp_path / path.name)
        )
        assert packed == extracted
        compared += len(packed)
    assert compared


@pytest.mark.parametrize("listed", [True, False])
def test_names_in_a_legacy_code_page_stay_apart(run, write, listed):
    one, other = b"\xcf\xf0.mdl", b"\xe8\xe2.mdl"
    files = {one: FAULTY, other: model(b"\xcf\xf0.blp"), b"\xcf\xf0.blp": TEXTURE, "war3map.imp": imports(one, other)}
    path = write("a.w3x", packed_map(files, listed))
    assert len(map_of(path).members) == 5
    assert len(reported(check(run, "a.w3x"))) == 1
    assert run("check", "a.w3x").exit_code == 1

"""What counts as a use of a file."""

import json

import pytest

import mdl_ls
from mdl_ls.api.assets import model_paths, name_index
from tests.mapdata.builder import imports, info, objects, strings, write_map
from tests.maps.archives import packed_map
from tests.maps.models import TEXTURE, binary_model, model

MODEL = binary_model("Textures\\Stock.blp")
ICONS = "ReplaceableTextures\\CommandButtonsDisabled\\"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 9\n"


def filled(names):
    return {name: MODEL if name.endswith(".mdx") else TEXTURE for name in names}


def unit(**fields):
    return {"war3map.w3u": objects(".w3u", {"h000:hfoo": fields})}


def unused(root, **options):
    return {asset.path for asset in mdl_ls.assets(root, **options) if asset.unused}


POPCORN = b'ParticleEmitterPopcorn "Fx" { ObjectId 9, Path "fx/Fire.pkfx", }\n'
CASES = {
    "a model, its portrait and its twins": (
        unit(umdl="war3mapImported/HERO.mdl"),
        "war3mapImported\\Hero.mdx war3mapImported\\Hero_Portrait.mdx war3mapImported\\Hero_V1.mdx "
        "_hd.w3mod\\war3mapImported\\Hero.mdx _HD.w3mod\\_teen.w3mod\\war3mapImported\\hero_portrait.mdx",
        "Hero.mdx war3mapImported\\Hero2.mdx war3mapImported\\Hero.blp Other_Portrait.mdx _hd.w3mod\\Other.mdx",
    ),
    "variations": (
        {"war3mapSkin.w3b": objects(".w3b", {"B000:LTlt": {"bfil": "x\\Oak", "btxf": "x\\Bark.tga"}}, 3)},
        "x\\Oak0.mdx x\\Oak11.mdx x\\Oak1D.mdx x\\Oak1S.mdx x\\Bark.blp _hd.w3mod\\x\\Bark_normal.dds",
        "x\\Oaken.mdx x\\Bark1.blp",
    ),
    "lists, strings and other fields": (
        unit(uspa="a.mdl, b.mdl", uico="TRIGSTR_1", utip="c.mdx", unam="Wisp")
        | {"war3map.wts": strings({1: "Icon", 2: "Wisp"})},
        "a.mdx b.mdx c.mdx Icon.dds",
        "Wisp.mdx",
    ),
    "a model's textures and effects": (
        unit(umdl="a") | {"a.mdl": model("Skin.tif") + POPCORN, "fx\\Fire.pkb": b"\x07\x13any/where/Smoke.ddsR\0"},
        "Skin.blp _hd.w3mod\\Skin.dds fx\\Smoke.dds",
        "Skin.mdx Fire.pkb",
    ),
    "JASS": (
        {
            "scripts\\war3map.j": r"""call A("fx\\It's, odd.mdl", "Boom.mp3") call B("Rune" + I2S(i) + ".blp")
            call C("war3mapImported\\" + "Orb" + ".mdx") call D("voices\\" + name + "\\hi.wav")"""
        },
        "fx\\It's,_odd.mdx Boom.flac Rune12.blp war3mapImported\\Orb.mdx voices\\Jaina\\hi.wav",
        "war3mapImported\\Other.mdx Runes.blp Boom.mdx",
    ),
    "Lua": (
        {"war3map.lua": "A('fx/a.mdx') B([[fx\\b.mdx]]) C(('icons/n%d.blp'):format(n)) D('ÉPÉE.mdx')"},
        "fx\\a.mdx fx\\b.mdx icons\\n1.blp épée.mdx",
        "fx\\c.mdx icons\\m1.blp",
    ),
    "frames": (
        {
            "war3map.j": 'call BlzLoadTOCFile("my.toc")',
            "my.toc": "\ufeffgui\\Bar.fdf\r\n\r\n",
            "gui\\Bar.fdf": 'BackdropBackground "gui\\Bar",\nFrameFont "My.ttf", 0.01,',
        },
        "gui\\Bar.blp My.ttf",
        "Other.fdf Other.ttf",
    ),
    "tables and the game's interface": (
        {
            "war3mapSkin.txt": "[CustomSkin]\r\nGoldIcon=Gold.tga\r\nMusic=a.mp3;b.mp3\r\n",
            "Doodads\\Doodads.slk": 'C;X1;K"Rock.mdl"\r\nC;X2;K"decals"\r\nC;X3;K"Scorch"\r\n',
        },
        "Gold.blp a.mp3 b.mp3 Rock3.mdx decals\\Scorch.blp",
        "decals\\Blood.blp",
    ),
    "what the game loads by itself": (
        {"war3map.w3i": info(loading_screen="Load.mdx")},
        "Load.mdx war3mapPreview.tga war3mapMap.blp Units\\Human\\Footman\\Footman.mdx Sound\\Music\\a.mp3 "
        f"_hd.w3mod\\TerrainArt\\a.dds {ICONS}DISBTNa.blp Fonts\\a.ttf _locales\\deDE.w3mod\\war3mapPreview.tga",
        "LoadingScreen.mdx war3mapImported\\war3mapPreview.tga",
    ),
    "a name in a legacy code page": (unit(umdl="Щит.mdl".encode("cp1251")), "Щит.mdx", "Щит2.mdx"),
    "damage that hides no path": (
        unit(uspa="a,b,c,d")
        | {
            "a.mdl": b"Import it with the path below\n" + model("A.blp") + b"Made by me\n",
            "b.mdl": model("B.blp").replace(b"Bitmap {", b"Bitmap { Shiny,").replace(b"Vertices", b"Vertixes"),
            "c.mdl": model("C.blp") + POPCORN.replace(b"Path", b"Paht") + b"}",
            "d.mdx": binary_model("D.blp").replace(b"VRTX", b"JUNK"),
        },
        "A.blp B.blp C.blp D.blp fx\\Fire.pkb",
        "E.blp",
    ),
    "models with each other's extension": (
        unit(uspa="a,b") | {"a.mdl": binary_model("A.blp"), "b.mdx": model("B.blp")},
        "A.blp B.blp",
        "C.blp",
    ),
    "scripts and tables in UTF-16": (
        {
            "war3map.j": 'call A("a.mdl")'.encode("utf-16"),
            "war3map.lua": "\ufeffA('Щит')".encode("utf-16-be"),
            "war3mapSkin.txt": "GoldIcon=Gold.tga".encode("utf-16"),
        },
        "a.mdx Щит.mdx Gold.blp",
        "b.mdx",
    ),
    "only imports count": (
        {"war3map.imp": imports("a.psd", "a.mdx", "a.animset"), "list.json": '["a.mdx"]'},
        "README.md src\\main.lua war3mapImported\\a.animset copy\\war3map.w3i copy\\a.blp",
        "war3mapImported\\a.psd a.mdx",
    ),
}


@pytest.mark.parametrize(("files", "used", "spare"), CASES.values(), ids=CASES)
def test_only_what_nothing_names_is_unused(tmp_path, files, used, spare):
    files = filled(name.replace(",_", ", ") for name in f"{used} {spare}".split()) | files
    assert unused(write_map(tmp_path / "map", files)) == set(spare.split())
    packed = tmp_path / "map.w3x"
    packed.write_bytes(
        packed_map({name: each.encode() if isinstance(each, str) else each for name, each in files.items()})
    )
    assert unused(packed) == set(spare.split())


def test_the_games_data_tells_an_override_from_a_spare_file(tmp_path):
    game = write_map(tmp_path / "game", filled(["Textures\\Fire.blp", "Units\\Wolf.mdx"]))
    used = ["Textures\\Fire.blp", "Units\\Wolf_Portrait.mdx", "BTNa.blp", f"{ICONS}DISBTNa.blp", "Sound\\a.wav"]
    used += ["ReplaceableTextures\\Shadows\\Hut.blp", "Textures\\MayBeReforged.dds"]
    spare = {"Textures\\Mine.blp", f"{ICONS}DISBTNb.blp"}
    root = write_map(tmp_path / "map", filled([*used, *spare]) | unit(uico="BTNa.blp", ushb="Hut"))
    assert (unused(root), unused(root, game_data=game)) == (set(), spare)


def test_a_campaigns_file_may_be_used_by_any_of_its_maps(tmp_path):
    files = filled(["a.mdx", "b.blp", "c.mdx", "d.mdx", "g.mdx", "two\\e.mdx", "two\\f.mdx"]) | {
        "war3campaign.w3f": b"\1\0\0\0\xff\xff\xff\xffc.mdl\0",
        "war3campaign.w3t": objects(".w3t", {"I000:ratf": {"ifil": "e.mdl"}, "ratf": {"ifil": "g.mdl"}}),
        "one.w3x": packed_map(unit(umdl="a.mdl")),
        "two\\war3map.w3i": info(),
        "two\\x.mdx": binary_model("b.blp"),
    }
    root = write_map(tmp_path, files)
    (root / "war3map.w3i").unlink()
    assert (unused(root), unused(root / "two")) == ({"d.mdx"}, {"f.mdx", "x.mdx"})
    users = [asset.usedBy for asset in mdl_ls.assets(root) if asset.path in ("a.mdx", "g.mdx")]
    assert users == [("one.w3x\\war3map.w3u",), ("war3campaign.w3t",)]


def test_a_path_is_found_across_the_end_of_a_chunk(tmp_path, monkeypatch):
    monkeypatch.setattr(name_index, "_CHUNK_BYTES", 7)
    assert unused(write_map(tmp_path, filled(["Long name.blp"]) | {"war3map.j": ' call A("Long name.blp")'})) == set()


def test_the_hint_sums_up_and_nothing_is_deleted(run, tmp_path):
    files = {f"{size}.blp": bytes(size) for size in (1000, 30, 200, 4)} | {"kept\\a.blp": b"", "notes.md": b""}
    write_map(tmp_path / "map", files | {"mdl-ls.toml": 'exclude = ["kept/"]'})
    result = run("check", "map", "--fix", "--unsafe-fixes", "--select", "unused-import", "--output-format", "concise")
    assert (result.exit_code, result.stdout.replace("\\", "/")) == (
        0,
        "map/war3map.w3i: hint[unused-import]: nothing in the map names 4 files of 1,234 bytes: "
        '"1000.blp", "200.blp" and "30.blp" (and 1 more file); `mdl-ls assets --unused` lists them\n',
    )
    assert len(list(tmp_path.rglob("*.blp"))) == 5


TEXT, BINARY, SCRIPT = model("a.blp"), binary_model("a.blp"), 'call Preload("a.blp")'
UNREAD = {
    "a pointer": ("a.mdx", LFS_POINTER),
    "an empty model": ("a.mdx", b""),
    "a model in UTF-16": ("a.mdl", TEXT.decode().encode("utf-16")),
    "no-break spaces": ("a.mdl", TEXT.replace(b"Textures 3 ", "Textures\xa03\xa0".encode())),
    "a misspelt block": ("a.mdl", TEXT.replace(b"Textures", b"Textu res")),
    "a misspelt line": ("a.mdl", TEXT.replace(b'Image "a', b'Imgae "a')),
    "no quotes": ("a.mdl", TEXT + POPCORN.replace(b'"fx/Fire.pkfx"', b"fx/Fire.pkfx")),
    "a stray quote": ("a.mdl", model('a".blp')),
    "no-break spaces in a node": ("a.mdl", TEXT + POPCORN.replace(b" ", "\xa0".encode())),
    "a text cut in a block": ("a.mdl", TEXT[: TEXT.index(b"Vertices")]),
    "a text cut in a heading": ("a.mdl", TEXT + POPCORN[:25]),
    "an MDX cut before its textures": ("a.mdx", BINARY[: BINARY.index(b"a.blp")]),
    "an MDX cut after them": ("a.mdx", BINARY[:-9]),
    "no MDX": ("a.mdx", b"JUNK" + BINARY[4:]),
    "UTF-16 without its mark": ("war3map.j", SCRIPT.encode("utf-16-le")),
    "UTF-32": ("war3map.lua", SCRIPT.encode("utf-32")),
    "cut object data": ("war3map.w3u", unit(uico="a.blp")["war3map.w3u"][:-8]),
    "cut strings": ("war3map.wts", b"STRING 1\n{\na.b"),
    "strings in UTF-16": ("war3map.wts", "STRING 1\n{\na\n}".encode("utf-16")),
    "cut settings": ("war3map.w3i", info(loading_screen="Load.mdx").partition(b".mdx")[0]),
}


@pytest.mark.parametrize(("name", "content"), UNREAD.values(), ids=UNREAD)
def test_a_file_that_cannot_be_read_whole_may_name_anything(run, tmp_path, name, content):
    write_map(tmp_path, {name: content, "a.blp": TEXTURE, "spare.blp": TEXTURE})
    [hint] = [finding for finding in mdl_ls.check_path(tmp_path) if finding.code == "unused-import"]
    assert hint.message == f'no file is known to be unused, since "{name}" cannot be read'
    result = run("assets", ".", "--unused", "--output-format", "json")
    assert (json.loads(result.stdout), hint.message in result.stderr) == ([], True)


def test_neither_markdown_nor_a_misnamed_model_silences_a_check(tmp_path):
    write_map(tmp_path, {"page.mdx": "# Notes\n", "a.mdl": BINARY, "a.blp": TEXTURE, "b.blp": TEXTURE})
    [hint] = [finding for finding in mdl_ls.check_path(tmp_path) if finding.code == "unused-import"]
    assert '"b.blp"' in hint.message and '"a.blp"' not in hint.message


@pytest.mark.parametrize("check", [lambda run: run("check", "map"), lambda _: mdl_ls.check_path("map")])
def test_a_check_reads_only_the_models_that_it_left_out(run, tmp_path, monkeypatch, check):
    read, paths_in = [], model_paths._paths_in
    monkeypatch.setattr(model_paths, "_paths_in", lambda data, *rest: read.append(data) or paths_in(data, *rest))
    files = {"a.mdx": MODEL, "b.mdl": model("b.blp"), "old.mdl": model("c.blp"), "mdl-ls.toml": 'exclude = ["old.*"]'}
    write_map(tmp_path / "map", files)
    check(run)
    assert read == [files["old.mdl"]]

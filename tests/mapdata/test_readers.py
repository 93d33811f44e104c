import pytest

from mdl_ls import MdlError
from mdl_ls.mapdata import cursor
from mdl_ls.mapdata.imports import read_imports
from mdl_ls.mapdata.info import read_info
from mdl_ls.mapdata.objects import OBJECT_KINDS, UNIT, read_objects
from mdl_ls.mapdata.strings import read_strings, string_number, without_colours
from tests.mapdata import builder
from tests.mapdata.builder import i32

ENTRIES = {"hfoo": {"uhpm": 5, "umdl": "a.mdl"}, "h000:hpea": {"usca": 1.5, "unam": "Ünit", "utip": ""}}


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("kind", OBJECT_KINDS, ids=lambda kind: kind.noun)
def test_objects_give_their_ids_and_strings(kind, version):
    data = builder.objects(kind.suffix, ENTRIES, version)
    changed, custom = read_objects(data, kind)
    assert (changed.id, changed.base, custom.id, custom.base) == (b"hfoo", b"hfoo", b"h000", b"hpea")
    assert changed.texts == [(b"umdl", b"a.mdl", data.index(b"a.mdl"))]
    assert [text[:2] for text in custom.texts] == [(b"unam", "Ünit".encode()), (b"utip", b"")]


def test_version_3_may_have_any_number_of_sets():
    data = builder.objects(".w3u", {"h000:hfoo": [{"umdl": "sd"}, {"umdl": "hd"}], "h001:hfoo": []}, 3)
    assert [[text.value for text in each.texts] for each in read_objects(data, UNIT)] == [[b"sd", b"hd"], []]


def test_every_cut_is_noticed_and_the_objects_before_it_are_given():
    data = builder.objects(".w3u", ENTRIES, 3)
    for size in range(len(data)):
        ids = []
        with pytest.raises(MdlError, match=r"cut short|empty") as caught:
            ids.extend(each.id for each in read_objects(data[:size], UNIT))
        assert caught.value.offset <= size
    assert ids == [b"hfoo"]


@pytest.mark.parametrize(
    ("data", "words", "offset"),
    [
        (i32(4, 0, 0), "version 4", 0),
        (i32(2, 2**31 - 1), "no room for the 2,147,483,647 objects", 4),
        (i32(2, -1), "no room for the -1 objects", 4),
        (i32(2, 1) + b"hfoo" + i32(0, 1) + b"umdl" + i32(9, 0, 0, 0), "unknown type 9", 24),
    ],
)
def test_damaged_objects_say_where(data, words, offset):
    with pytest.raises(MdlError, match=words) as caught:
        list(read_objects(data, UNIT))
    assert caught.value.offset == offset


def test_the_limits_hold():
    with pytest.raises(MdlError, match="1,000,000 entries"):
        next(read_imports(i32(1, cursor.MAX_ENTRIES + 1) + bytes(2 * cursor.MAX_ENTRIES + 2)))
    for read in (read_info, lambda data: next(read_strings(data))):
        with pytest.raises(MdlError, match="64 MiB"):
            read(bytes(cursor.MAX_BYTES + 1))


def test_an_import_may_be_in_the_editors_folder():
    assert list(read_imports(builder.imports("a.blp", flag=0))) == [b"a.blp", b"war3mapImported\\a.blp"]
    assert list(read_imports(i32(0, 1) + b"a\0", "war3campaign.imp")) == [b"a", b"war3campImported\\a"]


def test_strings_keep_their_lines_and_braces():
    texts = {1: "One", 20: "a } b\r\nSTRING 3\r\n{c", 4: ""}
    assert dict(read_strings(builder.strings(texts))) == {number: text.encode() for number, text in texts.items()}
    assert list(read_strings(b"STRING 007\n{\n}\nSTRING 8\n{a}\nSTRING 9\n{b}\n")) == [(7, b""), (8, b"a"), (9, b"b")]
    with pytest.raises(MdlError, match="string 2 has no closing brace"):
        next(read_strings(b"STRING 2\n{\ncut"))


def test_a_name_may_be_a_reference_and_loses_its_colours():
    assert [string_number(text) for text in (b"TRIGSTR_007", b"TRIGSTR_", b"7")] == [7, None, None]
    assert without_colours("|CFFffcc00Gold|R|nGate\r\n||r |cheap") == "Gold Gate |r |cheap"


@pytest.mark.parametrize(
    ("version", "game", "has_skins"),
    [(25, (), False), (28, (1, 31), False), (31, (1, 32), True), (33, (2, 0), True), (39, (3, 0), True)],
)
def test_info_tells_of_skins_and_the_loading_screen(version, game, has_skins):
    data = builder.info(version, game, "Load.mdx")
    assert read_info(data) == (has_skins, b"Load.mdx", data.index(b"Load.mdx"), (6, 6, 4, 8))


def test_a_map_with_a_stock_loading_screen_has_margins_too():
    assert read_info(builder.info(stock_screen=3)) == (False, b"", 0, (6, 6, 4, 8))


def test_info_of_other_versions_names_no_loading_screen():
    assert read_info(builder.info(18)) == (False, b"", 0, (6, 6, 4, 8))
    assert read_info(builder.info(40, (3, 1), "Load.mdx")) == (True, b"", 0, (0, 0, 0, 0))

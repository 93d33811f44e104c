"""`// mdx:` comments. Users store these texts, so each expected line here must be read by every later release."""

import pytest

from mdl_ls import MdlError, check, format_mdl, mdl_to_mdx, mdx_to_mdl
from mdl_ls.model.mdx_text.mdx_comments import ITEMS
from tests.corpus import ROOT
from tests.mdx.builder import NONE, chunk, f32, file, node, one_key, sized, u32
from tests.snapshots import hover_text


def geoset_anim(alpha=1, flags=0, color=(1, 1, 1), *tracks):
    return file(chunk(b"GEOA", sized(f32(alpha), u32(flags), f32(*color), u32(0), *tracks)))


def layer(version, *rest, mode=0, texture=0):
    body = sized(u32(mode, 0, texture, -1, 0), f32(1), *rest)
    shader = bytes(80 if version in (900, 1000) else 0)
    return file(chunk(b"MTLS", sized(u32(0, 0), shader, b"LAYS", u32(1), body)), version=version)


def geoset(kinds=(4,), sizes=(3,), indices=3, groups=(1,), skin=b"", version=800):
    faces = b"PTYP" + u32(len(kinds), *kinds) + b"PCNT" + u32(len(sizes), *sizes) + b"PVTX" + u32(indices)
    lists = faces + bytes(2 * indices) + b"GNDX" + u32(0) + b"MTGC" + u32(len(groups), *groups) + b"MATS" + u32(1, 0)
    rest = bytes(12 + 84 * (version > 800) + 32) + skin + b"UVAS" + u32(0)
    return file(chunk(b"GEOS", sized(b"VRTX", u32(0), b"NRMS", u32(0), lists, rest)), version=version)


def camera(variant, extra=b""):
    body = sized(b"c".ljust(80, b"\0"), bytes(24), extra, bytes(12))
    return file(chunk(b"CAMS", body[:3], bytes([variant]), body[4:]))


def helper(*arguments):
    return file(chunk(b"HELP", node(*arguments)))


HD = f32(1, 1, 1, 1, 0, 0)
ZERO = one_key(b"KMTF", u32(5))
GUIDE = sized(node(b"p", 0, -1, 0x1000), bytes(32 + 260), b"Always=on,\r\nDeath=off".ljust(260, b"\0"))
TRACKS = [one_key(tag, f32(2)) for tag in (b"KPEL", b"KPEV", b"KPES")]
PAYLOAD_APART = file(chunk(b"PREM", sized(node(b"e", 0, -1, 0x1000), bytes(284), *TRACKS)))

CASES = [
    (geoset_anim(0.5, 0, (1, 1, 1), one_key(b"KGAO", f32(0))), "Alpha 1 {\t// mdx: static=0.5"),
    (geoset_anim(1, 2, (1, 0.5, 0), one_key(b"KGAC", f32(0, 0, 0))), "Color 1 {\t// mdx: static=0,0.5,1"),
    (geoset_anim(1, 0, (1, 0.5, 0)), "GeosetAnim {\t// mdx: color=0,0.5,1"),
    (geoset_anim(1, 0, (1, 1, 1), one_key(b"KGAC", f32(0, 0, 0))), "Color 1 {\t// mdx: unused"),
    (geoset_anim(1, 26), "GeosetAnim {\t// mdx: set=0x18"),
    (geoset_anim(1, 0, (1, 1, 1), b"KXXX\x01"), "GeosetAnim {\t// mdx: tail=4b58585801"),
    (file(chunk(b"PIVT", u32(0x7FC00001, 0, 0xFF800002))), "PivotPoints 1 {\t// mdx: nan=0x7fc00001,0xff800002"),
    (helper(b'say "hi" 100%'), 'Helper "say %22hi%22 100%25" {\t// mdx: escaped'),
    (helper("火".encode("gbk") + b"01"), 'Helper "%BB%F001" {\t// mdx: escaped'),
    (helper(b"x" * 80), f'Helper "{"x" * 80}" {{\t// mdx: unterminated'),
    (helper(b"n", 0, -1, 0x100), 'Helper "n" {\t// mdx: set=0x100'),
    (helper(b"n", 0, -1, 0, b"KGXX"), 'Helper "n" {\t// mdx: node-tail=4b475858'),
    (file(chunk(b"BONE", node(), NONE * 2)), 'Bone "n" {\t// mdx: clear=0x100'),
    (file(chunk(b"CORN", GUIDE), version=1000), 'AnimVisibilityGuide "Always=on,\nDeath=off",\t// mdx: crlf'),
    (file(chunk(b"CORN", GUIDE)), 'ParticleEmitterPopcorn "p" {\t// mdx: early'),
    (file(chunk(b"EVTS", node(b"e", 0, -1, 0x400))), 'EventObject "e" {\t// mdx: no-track'),
    (layer(800, mode=9), "FilterMode None,\t// mdx: value=9"),
    (layer(800, one_key(b"KMTE", f32(2))), "EmissiveGain 1 {\t// mdx: early"),
    (layer(900, HD), "static FresnelOpacity 0,\t// mdx: early"),
    (layer(1100, HD, u32(0, 0), texture=3), "Layer {\t// mdx: texture=3"),
    (layer(1100, HD, u32(1, 2, 4, 0, 0, 0), ZERO), "NormalTextureID 1 {\t// mdx: slot=0,1"),
    (geoset(sizes=(0,), indices=0), "Faces 0 0 {\t// mdx: kinds=4 sizes=0 total=0"),
    (geoset(kinds=(12, 4), sizes=(2,)), "Faces 2 3 {\t// mdx: kinds=12,4 sizes=2 total=3"),
    (geoset(groups=(3,)), "Groups 1 1 {\t// mdx: sizes=3 total=1"),
    (geoset(skin=b"SKIN" + u32(8) + bytes(16), version=1300), "SkinWeights 1 {\t// mdx: width=2"),
    (camera(3), 'Camera "c" {\t// mdx: variant=3'),
    (camera(1, b"\x01" * 12), f'Camera "c" {{\t// mdx: variant=1 extra={"01" * 12}'),
    (PAYLOAD_APART, 'ParticleEmitter "e" {\t// mdx: order=KPEL,KPEV,KPES'),
    (file(chunk(b"HELP", node()), chunk(b"HELP", node(b"m", 1))), 'Helper "m" {\t// mdx: new-chunk'),
    (file(chunk(b"MDVI", b"\x01\x02"), chunk(b"a b\xff")), "\n// mdx: chunk=MDVI:0102\n// mdx: chunk=a%20b%FF:"),
    (file() + b"\r\n", "\n// mdx: trailing=0d0a"),
    (file() + bytes(16), f"\n// mdx: trailing={'00' * 16}"),
]


@pytest.mark.parametrize(("data", "line"), CASES, ids=lambda value: value[-30:] if isinstance(value, str) else "")
def test_what_text_cannot_say(data, line):
    text = mdx_to_mdl(data)
    assert line + "\n" in text.decode()
    assert format_mdl(text) == text
    assert mdl_to_mdx(text) == data
    assert mdl_to_mdx(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").replace(b"\t", b"  ").rstrip()) == data
    bare = b"\n".join(line.partition(b"// mdx:")[0] for line in text.split(b"\n"))
    added = {finding.code for finding in check(text)} - {finding.code for finding in check(bare)}
    # A mode without a name is a fault of the model, which only the comment shows.
    assert added == ({"unknown-filter-mode"} if "FilterMode" in line else set())


def test_every_item_is_tested_and_documented():
    manual = (ROOT / "docs" / "mdx.md").read_text(encoding="utf-8")
    written = {word.partition("=")[0] for _, line in CASES for word in line.partition("mdx:")[2].split()}
    written |= {"lost", "missing"}  # Only of a damaged file: see test_salvage.py.
    assert [name for name in ITEMS if name not in written or f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (helper(b'a"b'), "a%22b", "plain", helper(b"plain")),
        (helper(b"\xbb\xf0 1"), " 1", " 2", helper(b"\xbb\xf0 2")),
        (helper(b'a"b'), "a%22b", "50% off", helper(b"50% off")),
        (layer(800, mode=9), "None", "Blend", layer(800, mode=2)),
        (geoset_anim(1, 0, (0, 0, 0)), "GeosetId", "static Color { 0, 0, 1 }, GeosetId", geoset_anim(1, 2, (1, 0, 0))),
        (
            geoset_anim(0.5, 0, (1, 1, 1), one_key(b"KGAO", f32(0))),
            "GeosetId",
            "static Alpha 0.25, GeosetId",
            geoset_anim(0.25, 0, (1, 1, 1), one_key(b"KGAO", f32(0))),
        ),
        (
            file(chunk(b"BONE", node(), NONE * 2)),
            "clear=0x100",
            "set=0x8",
            file(chunk(b"BONE", node(b"n", 0, -1, 0x100), NONE * 2)),
        ),
        (file(chunk(b"PIVT", u32(0x7FC00001, 0, 0))), "{ nan", "{ 2", file(chunk(b"PIVT", f32(2, 0, 0)))),
        (geoset(sizes=(0,), indices=0), "Triangles {", "Triangles { { 0, 0, 0 },", geoset()),
        (helper(b'a"b'), "escaped", "escaped // mdl-ls: ignore[pivot-count]", helper(b'a"b')),
        (helper(b'a"b'), "// mdx:", "// mdl-ls: ignore[pivot-count] //mdx:", helper(b'a"b')),
        (helper(), "ObjectId 0,", "ObjectId 0, // mdx: export this again", helper()),
    ],
)
def test_what_the_user_edits_wins(before, old, new, after):
    text = mdx_to_mdl(before).decode()
    assert old in text
    assert mdl_to_mdx(text.replace(old, new, 1).encode()) == after


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("// mdx: static=half", "line 6, .*`static` cannot be `half`"),
        ("// mdx: static=1,2", "`static` cannot be `1,2`"),
        ("// mdx: static=1e39", "`static` cannot be `1e39`"),
        ("// mdx: future=1", "`future` is not an item that this release knows"),
        ("\n// mdx: static=0.5", "line 7, .*must stand at the end of the line"),
        ("// mdx: chunk=GEOS:00", "`chunk` cannot be"),
        ("// mdx: trailing=0", "`trailing` cannot be"),
    ],
)
def test_a_faulty_comment_is_refused_and_not_dropped(comment, message):
    text = mdx_to_mdl(CASES[0][0]).replace(b"// mdx: static=0.5", comment.encode())
    with pytest.raises(MdlError, match=message):
        mdl_to_mdx(text)


def test_a_name_cannot_smuggle_a_comment_in_by_way_of_parent():
    data = file(chunk(b"HELP", node(b"x // mdx: trailing=ff "), node(b"child", 1, 0)))
    assert b'Parent 0,\t// "x // mdx: trailing=ff "\n' in mdx_to_mdl(data)
    assert mdl_to_mdx(mdx_to_mdl(data)) == data


def test_escapes_do_not_make_a_name_too_long():
    text = mdx_to_mdl(helper(b"\xbb\xf0" * 39))
    assert "string-too-long" not in {finding.code for finding in check(text)}
    assert "string-too-long" in {finding.code for finding in check(text.replace(b'%F0"', b'%F0ab"'))}


def test_hover_explains_each_item():
    shown = hover_text(mdx_to_mdl(CASES[0][0]).decode().replace("static=0.5", "sta$0tic=0.5 later=<b>"))
    assert "`static`: The fixed value under this track" in shown
    assert "`later`: This release does not know it" in shown

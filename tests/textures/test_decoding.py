import struct
import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from mdl_ls import MdlError
from mdl_ls.textures import Picture, decode, worst_flaw
from mdl_ls.textures.png import data_uri, thumbnails, to_png
from tests.corpus import CORPUS, corpus_files, needs_corpus
from tests.doo.samples import i32, patch
from tests.peer import decoded_by_peer, needs_peer
from tests.textures import builder
from tests.textures.builder import blp1, blp2, dds, dxt_dds, gradient, jpeg_blp, paletted_blp

PIXELS, EACH = gradient(), builder.one_of_each()
JPEG, PALETTED, DXT5 = EACH["BLP1, JPEG"], EACH["BLP1, paletted, 8-bit alpha"], EACH["DDS, DXT5"]


def distance(pixels, others):
    return np.abs(pixels.astype(int) - others).max()


def real_textures():
    on_models = [path for path in (CORPUS / "textured").rglob("*.*") if path.suffix.lower() in (".blp", ".dds", ".tga")]
    return corpus_files("textures") + sorted(on_models)


def tga_header(kind, width, height):
    return struct.pack("<2xB9x2H2B", kind, width, height, 24, 0)


@pytest.mark.parametrize("name", EACH)
def test_each_format_gives_the_same_picture(name):
    picture = decode(EACH[name])
    assert picture.format == name
    assert distance(picture.pixels, PIXELS) <= (35 if "DXT" in name else 3 if "JPEG" in name else 0)
    assert worst_flaw(EACH[name], on_model=False) is None


@pytest.mark.parametrize(("bits", "alphas"), [(0, [255] * 3), (1, [255, 255, 0]), (4, [255, 153, 51])])
def test_the_alpha_of_a_paletted_blp(bits, alphas):
    pixels = decode(paletted_blp(gradient(3, 3), bits)).pixels
    assert pixels[..., 3].T.tolist() == [alphas] * 3
    assert (pixels[..., :3] == gradient(3, 3)[..., :3]).all()


def test_a_mipmap_may_start_inside_the_palette():
    data = blp1(1, 0, 2, 1, bytes([1, 2, 3, 0, 4, 5, 6, 0]), [bytes([1, 0])])
    assert decode(data).pixels.tolist() == [[[6, 5, 4, 255], [3, 2, 1, 255]]]


def test_odd_alpha_bits_and_a_jpeg_without_its_end_do_no_harm():
    assert (decode(patch(PALETTED, 8, i32(7))).pixels == PIXELS).all()
    assert distance(decode(blp1(0, 0, 16, 8, i32(0), [builder.jpeg(PIXELS)[:-2]])).pixels, PIXELS) <= 3


def test_dxt1_has_holes_unless_a_blp2_says_that_it_has_no_alpha():
    hole = struct.pack("<2HI", 0, 1, 0xFFFFFFFF)
    files = dds(4, 4, hole, b"DXT1"), blp2(2, 1, 0, 4, 4, hole), blp2(2, 0, 0, 4, 4, hole)
    assert [decode(data).pixels[0, 0, 3] for data in files] == [0, 0, 255]


def test_dxt3_has_four_bits_of_alpha():
    block = bytes([0xF3] * 8) + struct.pack("<2HI", 0xF800, 0, 0)
    for data in dds(4, 4, block, b"DXT3"), blp2(2, 8, 1, 4, 4, block):
        assert decode(data).pixels[0, :2].tolist() == [[255, 0, 0, 51], [255, 0, 0, 255]]


@pytest.mark.parametrize(("x", "y", "z"), [(128, 128, 255), (204, 128, 229), (255, 255, 128)])
def test_a_normal_map_gets_its_z_back(x, y, z):
    block = bytes([x, x, *[0] * 6, y, y, *[0] * 6])
    for data in dds(4, 4, block, b"ATI2"), dds(4, 4, i32(83, 3, 0, 1, 0) + block, b"DX10"):
        assert decode(data).pixels[3, 3].tolist() == [x, y, z, 255]


def test_a_dds_with_masks():
    five_six_five = dds(2, 1, struct.pack("<2H", 0xF800, 0x041F), flags=0x40, bits=16, masks=(0xF800, 0x7E0, 0x1F, 0))
    assert decode(five_six_five).pixels.tolist() == [[[255, 0, 0, 255], [0, 130, 255, 255]]]
    grey = dds(1, 1, b"\x09\x50", flags=0x20001, bits=16, masks=(0xFF, 0, 0, 0xFF00))
    assert decode(grey).pixels.tolist() == [[[9, 9, 9, 80]]]


def test_a_run_of_a_tga_may_go_on_into_the_next_row():
    pixels = decode(tga_header(10, 2, 2) + bytes([0x82, 1, 2, 3, 0, 4, 5, 6])).pixels
    assert pixels[..., 0].tolist() == [[3, 6], [3, 3]]


UNDECODABLE = [
    (b"", "the file is empty"),
    (b"hello, this is some text", "not a BLP, DDS or TGA"),
    (to_png(PIXELS), "a PNG picture under another name"),
    (JPEG[:100], "cut short: it has 100 bytes, and needs 156"),
    (JPEG[:300], "cut short"),
    (PALETTED[:1300], "cut short: it has 1,300 bytes, and needs 1,436"),
    (DXT5[:200], "cut short"),
    (EACH["TGA, 32-bit"][:200], "cut short"),
    (EACH["TGA, 32-bit, RLE"][:200], "cut short"),
    (patch(JPEG, 4, i32(7)), "content type is 7"),
    (patch(JPEG, 156, i32(-1)), "cut short"),
    (patch(JPEG, 160, b"\0\0"), "JPEG data is damaged"),
    (patch(JPEG, 12, i32(0)), "claims 0 x 8 pixels"),
    (patch(PALETTED, 12, i32(-1, -1)), "claims 4,294,967,295 x 4,294,967,295 pixels"),
    (patch(PALETTED, 12, i32(16_384, 16_384)), "cut short"),
    (patch(JPEG, JPEG.index(b"\xff\xc0") + 5, b"\xff\xf0\xff\xf0"), "claims 65,520 x 65,520 pixels"),
    (dds(100_000, 100_000, b""), "claims 100,000 x 100,000 pixels"),
    (tga_header(10, 65_535, 65_535), "claims 65,535 x 65,535 pixels"),
    (tga_header(10, 16_384, 16_384) + b"\xff\0\0\0", "cut short"),
]


@pytest.mark.parametrize(("data", "reason"), UNDECODABLE, ids=[reason for _, reason in UNDECODABLE])
def test_damage_gets_one_message(data, reason):
    with pytest.raises(MdlError, match=reason) as refusal:
        decode(data)
    flaw = worst_flaw(data, on_model=False)
    assert (flaw.severity, f"this texture {flaw.words}") == ("error", str(refusal.value))


def test_what_would_take_too_long_is_refused_but_is_no_fault():
    large = dds(8192, 4096, bytes(8192 * 4096 // 2), b"DXT1")
    with pytest.raises(MdlError, match="8,192 x 4,096 pixels, and at most 16,777,216 are decoded"):
        decode(large)
    assert worst_flaw(large, on_model=False) is None
    with pytest.raises(MdlError, match="at most 16,777,216"):
        decode(patch(JPEG, JPEG.index(b"\xff\xc0") + 5, b"\x40\0\x40\0"))
    stream = builder.jpeg(PIXELS, progressive=True)[:-2]
    with pytest.raises(MdlError, match="more than 100 scans"):
        decode(blp1(0, 8, 16, 8, i32(0), [stream + stream[stream.rindex(b"\xff\xda") :] * 100]))


@pytest.mark.parametrize("marker", [b"\xff\xc0", b"\xff\xc2"])
@pytest.mark.parametrize("second_is_large", [False, True])
def test_a_second_frame_header_does_not_get_past_the_limit(marker, second_is_large):
    stream = builder.jpeg(PIXELS)
    start = stream.index(b"\xff\xc0")
    end = start + 2 + int.from_bytes(stream[start + 2 : start + 4])
    small = stream[start:end]
    large = patch(patch(small, 0, marker), 5, b"\x40\0\x40\0")
    headers = small + large if second_is_large else large + small
    with pytest.raises(MdlError):
        decode(blp1(0, 8, 16, 8, i32(0), [stream[:start] + headers + stream[end:]]))


FLAWED = [
    (JPEG[:-1], "error", "is cut short", True),
    (DXT5[:-1], "error", "is cut short", True),
    (patch(JPEG, 12, i32(8, 4)), "error", "holds a picture of 16 x 8 pixels, but its header says 8 x 4", True),
    (jpeg_blp(PIXELS, count=4), "warning", "has only 4 of its mipmaps", True),
    (jpeg_blp(PIXELS, count=1, flag=0), "warning", "has no mipmaps", False),
    (dxt_dds(PIXELS, count=3), "warning", "has only 3 of its mipmaps", False),
    (dxt_dds(gradient(10, 8)), "warning", "has 10 x 8 pixels, and a compressed DDS needs multiples of 4", True),
    (jpeg_blp(PIXELS, shared=625, comment=b"x" * 700), "hint", "has a JPEG header of 625 bytes", True),
]


@pytest.mark.parametrize(("data", "severity", "words", "on_icons"), FLAWED, ids=[case[2] for case in FLAWED])
def test_flaws_of_a_texture_that_decodes(data, severity, words, on_icons):
    assert decode(data).pixels.shape[0] == 8
    flaw = worst_flaw(data, on_model=True)
    assert (flaw.severity, flaw.words[: len(words)]) == (severity, words)
    assert worst_flaw(data, on_model=False) == (flaw if on_icons else None)


def test_what_works_in_the_game_is_no_flaw():
    entries_past_the_last = patch(patch(JPEG, 28 + 5 * 4, i32(99_999)), 92 + 5 * 4, i32(5))
    shared_mipmaps = patch(JPEG, 28 + 2 * 4, JPEG[32:36])
    sizes = jpeg_blp(gradient(1024, 2)), jpeg_blp(gradient(13, 7)), dxt_dds(gradient(12, 20)), dxt_dds(PIXELS, count=4)
    for data in (entries_past_the_last, shared_mipmaps, patch(JPEG, 8, i32(6)), builder.tga(PIXELS), *sizes):
        assert worst_flaw(data, on_model=True) is None


def test_a_file_that_may_be_sound_is_no_error():
    pointer, floats = b"version https://git-lfs.github.com/spec/v1\n", dds(4, 4, bytes(128), i32(113))
    assert [worst_flaw(data, on_model=True).severity for data in (pointer, floats, b"BLP0")] == [
        "warning",
        "warning",
        "info",
    ]


def test_headers_are_checked_without_pillow():
    script = (
        "import sys, mdl_ls.textures as t; print(t.worst_flaw(sys.stdin.buffer.read(), True), 'PIL' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], input=JPEG).split() == [b"None", b"False"]


def test_a_smaller_picture_keeps_the_colour_of_clear_pixels():
    picture = Picture(np.array([[[200, 0, 0, 0], [100, 0, 0, 200]]], np.uint8), "")
    assert (picture.within(1).tolist(), picture.within(2).shape) == ([[[150, 0, 0, 100]]], (1, 2, 4))


def test_a_png_keeps_every_byte():
    assert (np.asarray(Image.open(BytesIO(to_png(PIXELS[::-1])))) == PIXELS[::-1]).all()


def test_thumbnails_are_opaque_and_fit_in_a_hover():
    noise = np.random.default_rng(0).integers(0, 256, (128, 128, 4), np.uint8)
    for pixels in (noise, noise | 0x90):  # Deflate's fixed codes take nine bits for such bytes.
        assert sum(len(data_uri(each)) for each in thumbnails(pixels).values()) < 92_000
    red_and_hole = thumbnails(np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8))
    assert red_and_hole["texture"][1, [0, 1, 65, 73]].tolist() == [[128] * 3, [255, 0, 0], [102] * 3, [153] * 3]
    assert red_and_hole["alpha"][64, [0, 1, 128]].tolist() == [128, 255, 0]
    assert list(thumbnails(np.full((1000, 1, 4), 255, np.uint8))) == ["texture"]


@needs_corpus
def test_real_textures_decode_and_have_no_error():
    for path in real_textures():
        data = path.read_bytes()
        pixels, flaw = decode(data).pixels, worst_flaw(data, on_model=True)
        assert flaw is None or flaw.severity != "error", path
        if not data.startswith(b"BLP"):
            channels = 2 if b"ATI2" in data[:128] else 4
            assert (pixels == np.asarray(Image.open(path).convert("RGBA")))[..., :channels].all(), path


@needs_peer
def test_blp_pixels_are_those_of_the_peer(tmp_path):
    """Its decoder is wrong for progressive JPEG."""
    files = {f"{bits} bits": paletted_blp(gradient(13, 7), bits) for bits in (0, 1, 4, 8)} | {"JPEG": JPEG}
    files |= {path: data for path in real_textures() if (data := path.read_bytes()).startswith(b"BLP1")}
    pictures = {name: picture for name in files if "progressive" not in (picture := decode(files[name])).format}
    for name, theirs in decoded_by_peer({name: files[name] for name in pictures}, tmp_path).items():
        ours = pictures[name]
        assert distance(ours.pixels.ravel(), np.frombuffer(theirs, np.uint8)) <= ("JPEG" in ours.format), name

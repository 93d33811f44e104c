import pytest

import mdl_ls
from mdl_ls.syntax import parse

START = b'Version { FormatVersion 800, }\nModel "a" { BoundsRadius 1, }\n'


@pytest.mark.parametrize(
    ("rest", "code", "words"),
    [
        (b'"' * 100_000, "input-limit", "10,000 tokens"),
        (b"Geoset { VertexGroup { " + b"1 " * 200_000, "input-limit", "100,000 missing commas"),
        (b'Helper "' + b"a" * 70_000 + b'" { }', "syntax-error", "65,535 bytes"),
    ],
    ids=["statement", "commas", "token"],
)
def test_past_a_limit_is_one_message_on_its_line(rest, code, words):
    [finding] = [finding for finding in mdl_ls.check(START + rest) if finding.code == code]
    assert (finding.line, words in finding.message) == (3, True)


def test_a_number_too_long_for_an_integer_is_a_wrong_shape():
    codes = [finding.code for finding in mdl_ls.check(START + b'Helper "a" { Parent ' + b"9" * 5000 + b", }")]
    assert "value-shape" in codes


@pytest.mark.parametrize(("first", "errors"), [(b"// a\n0", 0), (b"0x", 1), (b"0{", 1), (b"0 0", 1)])
def test_a_slip_in_a_long_list_is_not_past_a_limit(first, errors):
    data = START + b"Geoset { Faces { Triangles { { " + first + b", 0" * 29_999 + b" }, } } }"
    codes = [finding.code for finding in mdl_ls.check(data)]
    assert ("input-limit" in codes, codes.count("syntax-error") + codes.count("missing-comma")) == (False, errors)


@pytest.mark.parametrize("length", [301, 65_535])
@pytest.mark.parametrize("after", [b",", b" ", b" // ", b"WrapWidth, "])
def test_a_long_string_is_read_whatever_follows_it_on_its_line(length, after):
    tree = parse(b'Textures 2 { Bitmap { Image "%b"%b} Bitmap { Image "b", } }\n}}' % (b"a" * length, after))
    assert [len(leaf.args[0]) - 2 for leaf in tree.leaves() if leaf.name == "Image"][:1] == [length]


@pytest.mark.parametrize("rows", [100, 20_000])
def test_a_stray_quote_on_a_long_line_leaves_the_later_blocks_alone(rows):
    bones = b'Bone "a" { ObjectId 0, } Bone "b" { ObjectId 1, }'
    before = parse(b"Geoset { MaterialID 0, Vertices 1 { %b} } %b" % (b"{ 1, 2, 3 }, " * rows, bones))
    at = len(b"Geoset { MaterialID 0,")
    after = before.edit(at, at, b'"')
    assert after.segments[-1] is before.segments[-1]
    for tree in (after, parse(after.to_bytes())):
        assert [len(segment.problems) for segment in tree.segments if segment.problems] == [1]

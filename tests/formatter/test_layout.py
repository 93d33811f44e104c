import random
import re

import pytest

from mdl_ls import MdlError, format_mdl
from mdl_ls.formatter import printer
from mdl_ls.syntax import tokenize
from tests.corpus import each_file
from tests.markup import CLEAN, TORCH, changed, encoded
from tests.mutations import mutated, respaced
from tests.syntax.test_properties import SAMPLES


def tokens(data):
    return [token.text for token in tokenize(data.removeprefix(b"\xef\xbb\xbf"))]


def assert_formats(text, expected):
    expected = encoded(expected).replace(b"    ", b"\t")
    assert format_mdl(encoded(text)) == expected
    assert format_mdl(expected) == expected


def test_a_number_on_the_wrong_side_of_a_space():
    """Without their numbers, such rows look just like tidy ones."""
    tidy = format_mdl(
        b'Bone"a"{Scaling 2{Bezier,%b}}PivotPoints 2{{1,2,3},{4,5,6},}' % (b"7:{1,2,3},InTan{4,5,6},OutTan{7,8,9}," * 2)
    )
    for found in re.finditer(rb"(?<=[{,])(\s+)(\d)( ?)", tidy):
        before, space, after = tidy[: found.start()], found[1] + found[3], tidy[found.end() :]
        for cut in range(len(space) + 1):
            assert format_mdl(before + space[:cut] + found[2] + space[cut:] + after) == tidy


def test_keys_tangents_and_inline_lists():
    assert_formats(
        'Bone"a"{DontInherit{Rotation,Scaling},Scaling 1{Bezier,0 :{1,1.,+1},InTan{0,0,0},OutTan{0,0,0},}}Helper "b"{}',
        """
        Bone "a" {
            DontInherit { Rotation, Scaling },
            Scaling 1 {
                Bezier,
                0: { 1, 1., +1 },
                    InTan { 0, 0, 0 },
                    OutTan { 0, 0, 0 },
            }
        }
        Helper "b" {
        }
        """,
    )


def test_tables(small_chunks):
    skin, indices = "10, 20, 30, 40, 255, 0, 0, 0,", ", ".join(map(str, range(99)))
    assert_formats(
        f"Geoset{{VertexGroup{{0,1,}}SkinWeights 9{{{skin * 9}}}"
        f"Faces{{Triangles{{{{{indices.replace(' ', chr(10))}}},}}}}"
        "Groups 1 1{Matrices{0},}}BindPose{Matrices 1{{1,2},}}",
        "Geoset {\n\tVertexGroup {\n\t\t0,\n\t\t1,\n\t}\n\tSkinWeights 9 {\n" + f"\t\t{skin}\n" * 9 + "\t}\n"
        f"\tFaces {{\n\t\tTriangles {{\n\t\t\t{{ {indices} }},\n\t\t}}\n\t}}\n"
        "\tGroups 1 1 {\n\t\tMatrices { 0 },\n\t}\n}\nBindPose {\n\tMatrices 1 {\n\t\t{ 1, 2 },\n\t}\n}\n",
    )


def test_comments_and_blank_lines():
    assert_formats(
        "\n\n//top  \nPivotPoints 2 {   // a\n\n\n{0,0,0}, // b\n\n\n  // c\n"
        "{1,\n// d\n1,1},\n{2,2,2},\n\n{3,3,3},\n\n}",
        b"//top  \nPivotPoints 2 {\t// a\n\t{ 0, 0, 0 },\t// b\n\n\t// c\n\t{1,\n// d\n1,1},\n"
        b"\t{ 2, 2, 2 },\n\n\t{ 3, 3, 3 },\n}\n",
    )


def test_bytes_line_ends_and_the_mark_survive():
    assert_formats(
        b'\xef\xbb\xbf Model  "\xcf\xf0  //"{\r\nBlendTime 007 ,\r\n}\n',
        b'\xef\xbb\xbfModel "\xcf\xf0  //" {\r\n\tBlendTime 007,\r\n}\r\n',
    )


def test_stray_text_and_missing_commas_stay():
    assert_formats(
        "Version{FormatVersion 800}\n\n1 +  2\n  = 3", b"Version {\n\tFormatVersion 800\n}\n\n1 +  2\n  = 3\n"
    )


@pytest.mark.parametrize(("old", "new"), [("\tFormatVersion 800,\n}", "\tFormatVersion 800,"), ('"Banner"', '"Banner')])
def test_broken_braces_and_strings_are_refused_with_their_line(old, new):
    with pytest.raises(MdlError, match=r"^line [14], column \d+: .* no closing"):
        format_mdl(changed(CLEAN, old, new).encode())


def test_a_faulty_printer_is_caught(monkeypatch):
    monkeypatch.setattr(printer, "lay_out_rows", lambda squeezed, *_: squeezed.replace(b"3.5", b"3.6"))
    with pytest.raises(MdlError, match="more than white space"):
        format_mdl(TORCH.replace("{ ", "{").encode())


def test_stray_text_that_touches_at_the_end_of_the_file():
    assert_formats("Version{} a,b", "Version {\n}\na,b\n")


def assert_keeps_tokens_and_settles(data):
    try:
        formatted = format_mdl(data)
    except MdlError as error:
        assert "more than white space" not in str(error)
        return
    assert tokens(formatted) == tokens(data)
    assert format_mdl(formatted) == formatted


@pytest.mark.parametrize("seed", range(10))
def test_any_text_keeps_its_tokens_and_settles(seed, small_chunks):
    rng = random.Random(seed)
    for _ in range(30):
        assert_keeps_tokens_and_settles(mutated(rng, rng.choice(SAMPLES), rng.randint(1, 3)))


@each_file("mdl")
def test_real_models(path):
    data = path.read_bytes()
    formatted = format_mdl(data)
    assert b"".join(formatted.split()) == b"".join(data.split())
    assert format_mdl(formatted) == formatted
    if len(data) < 400_000 and "ShadowCast_01" not in path.name:  # Its stray notes stay as they are.
        rng, unix = random.Random(0), data.replace(b"\r\n", b"\n")
        assert tokens(formatted) == tokens(data)
        for space in (lambda: b" ", lambda: rng.choice([b" ", b"\t ", b"\n", b"\n   "])):
            assert format_mdl(respaced(unix, space)) == format_mdl(unix)


def test_a_comment_on_every_row(small_chunks):
    commented = TORCH.replace(",\n", ",\t// a, }: b\n")
    assert format_mdl(commented.replace("\t// a", "  // a").replace("\n\t", "\n").encode()).decode() == commented

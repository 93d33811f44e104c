import pytest

import mdl_ls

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

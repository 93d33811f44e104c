"""Seeded edits of the kinds that trouble a parser."""

import re

from mdl_ls.syntax import tokenize

PIECES = [
    *(
        piece.encode()
        for piece in [
            "{",
            "}",
            "{",
            "}",
            '"',
            '"',
            ",",
            ",",
            ":",
            "//",
            "/*",
            "*/",
            "<=",
            "-",
            ".",
            "e",
            "0",
            "1",
            "7",
            "42",
            ".5",
            "1e9",
            "-1",
            "nan",
            "1.#INF",
            "é",
            "名",
            "😀",
        ]
    ),
    *(b"\n", b"\r\n", b"\r", b" ", b"\t", b"\n\n", b"\xff", b"\xef\xbb\xbf", b"\x0c", b"},", b"", b"", b""),
    *(b"static ", b"InTan ", b"OutTan ", b"Linear,", b"Hermite,", b"GlobalSeqId 3,", b"Parent 1,", b"ObjectId 0,"),
    *(b'Bone "x" {', b"Geoset {", b"Layer {", b"{ 1, 2, 3 },", b"5: 1,", b"5: { 0, 0, 0, 1 },", b"4294967296"),
    *(b"// mdl-ls: ignore[count-mismatch]", b"Duration 5,", b"1e999", b"99999999999999999999"),
]
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_LINE = re.compile(rb"\n[^\n]*")


def random_edit(rng, data):
    """(start, end, replacement)"""
    start = rng.randint(0, len(data))
    kind = rng.random()
    if kind < 0.25 and (number := _NUMBER.search(data, start)):
        return *number.span(), rng.choice([b"0", b"1", b"2", b"3", b"-1", b"255", b"1000", b"3500", b"0.5"])
    if kind < 0.4 and (line := _LINE.search(data, start)):
        return *line.span(), rng.choice([b"", line[0] * 2])
    if kind < 0.5:
        source = rng.randint(0, len(data))
        return start, start, data[source : source + rng.choice([5, 40, 400])]
    return start, min(start + rng.choice([0, 0, 0, 1, 1, 3, 30, 900]), len(data)), rng.choice(PIECES)


def mutated(rng, data, edits):
    for _ in range(edits):
        start, end, text = random_edit(rng, data)
        data = data[:start] + text + data[end:]
    return data


def respaced(data, space):
    """The same tokens with `space()` between them, keeping what has meaning: blank lines, and comments' lines."""
    parts, end, after_comment = [], 0, False
    for token in tokenize(data):
        gap = data[end : token.start]
        is_blank = len(re.findall(rb"\r\n|\r|\n", gap)) > 1
        parts += (gap if after_comment or token.kind == "comment" or is_blank else space(), token.text)
        end, after_comment = token.end, token.kind == "comment"
    return b"".join(parts) + data[end:]

import random
import re

import pytest

from mdl_ls.syntax import lines as lines_module
from mdl_ls.syntax.lines import Lines, Unit

CHARACTERS = ["a", "b", "\n", "\r", "\r\n", "é", "名", "😀", "\x0c", "\x85", "\u2028"]
CODECS = {Unit.BYTE: ("utf-8", 1), Unit.UTF16: ("utf-16-le", 2), Unit.CODE_POINT: ("utf-32-le", 4)}


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize("seed", range(5))
def test_positions_follow_edits(unit, seed, monkeypatch):
    monkeypatch.setattr(lines_module, "_PIECE_BYTES", 16)
    rng, text, lines = random.Random(seed), "", Lines.of(b"", unit)
    codec, width = CODECS[unit]
    for _ in range(40):
        start = rng.randint(0, len(text))
        end, new = (
            min(start + rng.choice([0, 1, 9]), len(text)),
            "".join(rng.choices(CHARACTERS, k=rng.choice([0, 1, 12]))),
        )
        lines = lines.edit(len(text[:start].encode()), len(text[:end].encode()), new.encode())
        text = text[:start] + new + text[end:]
        assert lines.slice(0, lines.size) == text.encode()
        for index in range(len(text) + 1):
            if text[index - 1 : index + 1] != "\r\n":
                *earlier, last = re.split("\r\n|\r|\n", text[:index])
                position, offset = (len(earlier), len(last.encode(codec)) // width), len(text[:index].encode())
                assert lines.position(offset) == position
                assert lines.offset(*position) == offset


def test_a_position_past_the_end_is_the_end():
    lines = Lines.of(b"ab\r\ncd")
    assert [lines.offset(0, 99), lines.offset(1, 99), lines.offset(7, 0)] == [2, 6, 6]


def test_a_byte_that_is_not_utf8_is_one_column():
    assert Lines.of(b'"\xcf\xf0\xa8" x').position(6) == (0, 6)

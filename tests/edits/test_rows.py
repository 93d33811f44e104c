"""Writing many numbers at once changes those numbers, and no other byte."""

import re

import numpy as np
import pytest

from mdl_ls import edits
from mdl_ls.edits import rows
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.schema import TRACK
from tests.corpus import seeds

_SPELLINGS = ["1", "-0.5", "2.50", "1e-3", "1E+2", "-0", ".5", "+1", "7."]


@pytest.mark.parametrize("seed", seeds(12))
def test_writing_to_many_tracks(seed):
    random = np.random.default_rng(seed)
    blocks = []
    for _ in range(12):
        spellings = _SPELLINGS[: random.choice([6, 6, 9])]
        end = random.choice(["\n", "\r\n", " ", " // 100% e\n"])
        key = random.choice(["@: { @, @, @ },", "@:{@,@,@},InTan { @, @, @ }, OutTan { @, @, @ },"])
        keys = [key.replace("@", str(time), 1) + end for time in range(random.choice([0, 1, 3, 40, 900]))]
        text = re.sub("@", lambda _, among=spellings: among[random.integers(len(among))], "".join(keys))
        blocks.append(f'Bone "b" {{\nTranslation {{\nLinear,\n{text}}}\n}}\n')
    data = "".join(blocks).encode()
    model = Model.of(data)
    tables = [Table(track) for track in model.entities[TRACK]]
    numbers = rows.numbers_of(tables).copy()
    chosen = random.random(len(numbers)) < random.choice([0.002, 0.5, 1])
    numbers[chosen] = 12345

    marks = iter(chosen)
    expected = re.sub(
        rb"//.*|[-+.\d][-+.\deE]*", lambda m: b"12345" if b"/" not in m[0] and next(marks) else m[0], data
    )
    assert edits.apply(data, edits.resolve(model.tree, rows.write_all(tables, numbers))) == expected

import random

import pytest
from lsprotocol import types

from mdl_ls.syntax.lines import Unit
from tests.markup import TORCH
from tests.mutations import PIECES
from tests.snapshots import document_of
from tests.syntax.test_lines import CODECS
from tests.trees import findings, structure


def position(text, index, unit):
    lines = (text[:index] + "x").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    codec, width = CODECS[unit]
    return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // width - 1)


@pytest.mark.parametrize("unit", [Unit.UTF16, Unit.BYTE])
@pytest.mark.parametrize("seed", range(4))
def test_changes_from_an_editor_give_what_opening_the_result_would(unit, seed, small_chunks):
    rng, text = random.Random(seed), TORCH.replace("\n", "\r\n").replace("Post", "Pé😀")
    document = document_of(text, unit)
    for version in range(2, 22):
        changes = []
        for _ in range(60 if version == 20 else rng.randint(1, 2)):
            start = rng.randint(0, len(text))
            ends = [index - (text[index - 1 : index + 1] == "\r\n") for index in (start, start + rng.choice([0, 1, 9]))]
            new = rng.choice(PIECES).decode("utf-8", "replace")
            changes.append(
                types.TextDocumentContentChangePartial(types.Range(*(position(text, i, unit) for i in ends)), new)
            )
            text = text[: ends[0]] + new + text[ends[1] :]
        document.change(changes, version)
        edited, fresh = document.snapshot(), document_of(text, unit).snapshot()
        assert edited.model.tree.to_bytes() == text.encode()
        assert structure(edited.model.tree) == structure(fresh.model.tree)
        assert findings(edited.model, edited.reports) == findings(fresh.model, fresh.reports)

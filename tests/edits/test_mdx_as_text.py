"""An MDX is edited without printing its rows. It must come out as if it were converted, edited and converted back."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

import mdl_ls
from mdl_ls import mdx, ops
from mdl_ls.edits import rows
from mdl_ls.edits.passes import Passes
from mdl_ls.mdx import rows as printing
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.schema.geometry import GEOSET
from tests import generated
from tests.corpus import seeds
from tests.fuzz.operations import any_operation
from tests.markup import TORCH
from tests.mdx.builder import VERSIONS, Everything

# Its tables, lists and tracks each take several chunks.
LARGE = mdl_ls.mdl_to_mdx(generated.model(geosets=1, vertices=1500, bones=3, keys=400))
PART = mdl_ls.mdl_to_mdx(TORCH.encode())


def operations(rng, data):
    return [
        ops.Scale(rng.choice([rng.uniform(0.1, 9), 1e7])),
        ops.Move((rng.uniform(-9, 9), 0, 1)),
        ops.Rotate(rng.choice("xyz"), rng.choice([90, rng.uniform(0, 360)])),
        ops.Mirror(rng.choice("xyz")),
        ops.CopySequence(0, "Spell", reverse=True),
        ops.ImportSequence(data, 0),
        ops.ImportPart(PART, parent=0),
        ops.ImportPart(data, parent=0),
    ]


def as_text(operation):
    source = getattr(operation, "source", b"")
    return replace(operation, source=mdl_ls.mdx_to_mdl(source)) if source.startswith(b"MDLX") else operation


def is_done_alike(data, *chosen):
    """False if both refuse."""
    try:
        expected = mdl_ls.mdl_to_mdx(mdl_ls.apply(mdl_ls.mdx_to_mdl(data), *map(as_text, chosen)))
    except mdl_ls.MdlError:
        with pytest.raises(mdl_ls.MdlError):
            mdl_ls.apply(data, *chosen)
        return False
    assert mdl_ls.apply(data, *chosen) == expected
    return True


@pytest.mark.parametrize("seed", seeds(1))
def test_long_tables(seed):
    rng = random.Random(seed)
    each = operations(rng, LARGE)
    assert all(is_done_alike(LARGE, operation) for operation in each)
    assert is_done_alike(LARGE, *rng.sample(each[:4], 4))


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("seed", seeds(1))
def test_every_field(version, seed):
    rng = random.Random(version + seed)
    data = mdl_ls.mdl_to_mdx(mdl_ls.mdx_to_mdl(Everything(rng, version, animated=0.5).data))
    assert sum(is_done_alike(data, operation) for operation in operations(rng, data))


@pytest.mark.parametrize("seed", seeds(4))
def test_any_operation(seed):
    rng = random.Random(seed)
    data = mdl_ls.apply(mdl_ls.mdl_to_mdx(generated.model(keys=12, tangents=seed % 2)), ops.ImportPart(PART))
    chosen = [any_operation(data, rng) for _ in range(40)]
    # An optimizer knows whether its result will be stored as text.
    assert sum(is_done_alike(data, operation) for operation in chosen if not isinstance(operation, ops.Optimize))


def test_times_that_32_bit_floats_cannot_hold_stay_exact():
    data = mdl_ls.apply(LARGE, ops.Retime("Death", start=123_456_789))
    assert is_done_alike(data, ops.Scale(2), ops.Retime("Death", length=5001))


@pytest.mark.parametrize("operation", [ops.Scale(2), ops.Mirror("y"), ops.ImportPart(LARGE, parent=0)])
def test_no_mesh_is_printed(operation, monkeypatch):
    printed, blocks = [], printing._blocks

    def noting(values, times, *rest):
        printed.append(len(values) if times is None else 0)
        return blocks(values, times, *rest)

    monkeypatch.setattr(printing, "_blocks", noting)
    assert mdl_ls.apply(LARGE, operation) != LARGE
    assert max(printed, default=0) < 1500
    mdl_ls.mdx_to_mdl(LARGE)
    assert max(printed) == 1500


@pytest.mark.parametrize("number", [-0.0, 0.1, 1e-46, 123456789.0, 1e39, float("nan")])
def test_two_edits_of_one_chunk_give_what_the_text_says(number):
    passes = Passes(Model(mdx.editable_tree(LARGE)))
    table = Table(passes.model.first(GEOSET).child("Vertices"))
    writes = [([3, 4], [number, 0.25]), ([9, 4000], [7.5, number])]
    passes.add([edit for at, new in writes for edit in rows.write_numbers(table, np.array(at), np.array(new))])
    fresh = Model.of(passes.model.tree.to_bytes())
    assert Table(fresh.first(GEOSET).child("Vertices")).flat[[4, 9]].tolist() == [0.25, 7.5]
    assert mdx.encode(passes.model).data == mdx.encode(fresh).data

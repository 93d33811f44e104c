import contextlib
import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdl_ls import MdlError, format_mdl, mdl_to_mdx, mdx_to_mdl
from mdl_ls.model import Model
from mdl_ls.schema import KINDS
from mdl_ls.schema.common import IN_TAN, OUT_TAN
from tests.markup import TORCH
from tests.mdx.builder import VERSIONS, Everything, chunk, file, node, one_key, sized, u32
from tests.mdx.fuzz import assert_only_allowed_changes, damaged
from tests.mutations import mutated

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")

OTHER_SPELLINGS = {
    *("DontInheritTranslation", "DontInheritScaling", "DontInheritRotation", "RenderMode", "SelectionFlags"),
    *("DOFDistance", "FocalLength", "FStop", "Matrix", "Group", "VertexCount"),
    *("NumSoundEmitters", "NumMeshes", "NumCollisionShapes"),
}
"""Dialects' names for what is written another way. `test_dialects` covers them."""


def _is_stored(kind, field, version):
    return (
        field.since <= version <= (field.until or version)
        and field.name not in OTHER_SPELLINGS
        and field not in (IN_TAN, OUT_TAN)
        and not (field.kind and field.kind.opaque)
        and not (field.name == "Visibility" and field.tag is None)
        and (kind.name, field.name) != ("Material", "Unfogged")
    )


@pytest.mark.parametrize("version", VERSIONS)
def test_every_field_of_every_version(version):
    seen = set()
    for seed in range(6):
        model = Everything(random.Random(version + seed), version, animated=seed % 3 / 2)
        text = mdx_to_mdl(model.data)
        lines = {re.sub(r'\t// (".*|mdx: order=.*)', "", line.strip()) for line in text.decode().splitlines()}
        assert [line for line in model.lines if line not in lines] == []
        assert mdl_to_mdx(text) == model.data
        assert format_mdl(text) == text
        parsed = Model.of(text)
        seen |= {kind.fields[name] for kind, found in parsed.entities.items() for each in found for name in each.items}
    newer = () if version >= 900 else ("ParticleEmitterPopcorn", "FaceFX", "BindPose")
    wanted = {f for kind in KINDS if kind.name not in newer for f in kind.members if _is_stored(kind, f, version)}
    assert {field for field in wanted - seen if not field.choice} == set()


@given(
    st.lists(
        st.integers(0, 2**32 - 1) | st.sampled_from([0x15AE43FD, 1 << 31, 0x7F800000, 0xFFC00000, 0x7F800001]),
        min_size=12,
        max_size=12,
    )
)
def test_any_bits_of_a_float_survive_anywhere(words):
    data = file(
        chunk(
            b"GEOA",
            sized(u32(words[0], 2, *words[1:4], 0)),
            sized(u32(words[4], 2, *words[5:8], 1), one_key(b"KGAO", u32(words[8])), one_key(b"KGAC", u32(*words[9:]))),
        ),
        chunk(b"PIVT", u32(*words)),
    )
    assert mdl_to_mdx(mdx_to_mdl(data)) == data


def test_floats_are_exact_and_shortest():
    numbers = np.random.default_rng(1).integers(0, 2**32, 60_000, np.uint32).view("<f4")
    numbers = numbers[np.isfinite(numbers)][:57_000]
    data = file(chunk(b"PIVT", numbers.tobytes()))
    text = mdx_to_mdl(data)
    assert mdl_to_mdx(text) == data
    written = text.partition(b"PivotPoints 19000")[2].translate(None, b"{},").split()
    assert [float(number) for number in written] == [float(str(number)) for number in numbers]


@given(
    st.binary(max_size=80).map(lambda name: name.replace(b"\0", b"%"))
    | st.text('a%2"/:\\\r\n é名\u2028', max_size=24).map(str.encode)
)
def test_any_bytes_of_a_string_survive(name):
    popcorn = sized(node(b"child", 1, 0, 0x1000), bytes(32), name.ljust(260, b"\0") * 2)
    data = file(chunk(b"HELP", node(name)), chunk(b"CORN", popcorn), version=1000)
    text = mdx_to_mdl(data)
    assert "\r" not in text.decode()
    assert format_mdl(text) == text
    assert mdl_to_mdx(text) == data


@pytest.mark.parametrize("version", [800, 900, 1100, 1800])
def test_a_changed_binary_is_refused_or_survives(version):
    rng, survived = random.Random(version), 0
    for _ in range(10):
        whole = Everything(rng, version, animated=0.5).data
        for _ in range(12):
            data = damaged(rng, whole)
            try:
                text = mdx_to_mdl(data)
            except MdlError as error:
                assert "byte" in str(error)
            else:
                assert format_mdl(text) == text
                assert_only_allowed_changes(data, mdl_to_mdx(text))
                survived += 1
    assert 20 < survived < 110


def test_a_changed_text_is_refused_or_settles():
    rng, converted = random.Random(3), 0
    texts = [TORCH.encode(), *(mdx_to_mdl(Everything(rng, version, 0.3).data) for version in (800, 1800))]
    for turn in range(150):
        try:
            data = mdl_to_mdx(mutated(rng, texts[turn % 3], 1))
        except MdlError as error:
            assert "line " in str(error)
        else:
            assert mdl_to_mdx(mdx_to_mdl(data)) == data
            converted += 1
    assert 10 < converted < 140


@given(
    st.binary(max_size=200),
    st.sampled_from([b"", b"MDLX", file(), file() + b"GEOS\xc8\0\0\0", b"Version { FormatVersion 800, }"]),
)
def test_any_bytes_raise_only_our_error(noise, start):
    for convert in (mdx_to_mdl, mdl_to_mdx):
        with contextlib.suppress(MdlError):
            assert isinstance(convert(start + noise), bytes)

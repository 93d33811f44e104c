"""A copied sequence plays as its original, and a reversed one as its original backwards."""

from random import Random

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import Track, on_shared_timeline
from mdl_ls.schema import TRACK
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.nodes import EVENT_TRACK
from tests.corpus import seeds
from tests.edits.combining import assert_plays_as, faults, played, real_files, text_of, usable_model
from tests.edits.tangled import tangled
from tests.edits.untidy import untidy
from tests.rigs import random_rig
from tests.shown import difference, shown

GATE = b"""Version { FormatVersion 1000, }
Model "Gate" { }
Sequences 2 {
	Anim "Stand" { Interval { 0, 100 }, }
	Anim "Op%BBen" {	// mdx: escaped
		Interval { 200, 300 },	// slowly
		NonLooping,
	}
}
ParticleEmitterPopcorn "Dust" {
	ObjectId 0,
	AnimVisibilityGuide "Always=off, Stand=on",
	Visibility 2 {
		DontInterp,
		200: 1,
		260: 0,	// settled
	}
	Translation 2 {
		Hermite,
		200: { 0, 0, 0 },
			InTan { 1, 0, 0 },
			OutTan { 2, 0, 0 },
		250: { 0, 0, 9.50 },
			InTan { 3, 0, 0 },
			OutTan { 4, 0, 0 },
	}
}
PivotPoints 1 { { 0, 0, 0 }, }
"""


def assert_copies(data, index, reverse):
    result = mdl_ls.apply(data, ops.CopySequence(index, "Stand Copy", reverse))
    model = Model.of(text_of(result))
    old, new = model[timeline.intervals][index], model[timeline.intervals][-1]
    length = old[1] - old[0]
    assert new[1] - new[0] == length
    for track in on_shared_timeline([*model.entities.get(TRACK, ()), *model.entities.get(EVENT_TRACK, ())]):
        keys = Table(track).times
        before, after = (np.sort(keys[(start <= keys) & (keys <= end)]) - start for start, end in (old, new))
        if Track(track).each_key_acts:
            assert after.tolist() == (length - before[::-1] if reverse else before).tolist()
            continue
        times = np.unique([*np.linspace(0, length, 20).round(), *before, *before - 1, *before + 1]).clip(0, length)
        assert_plays_as(played(track, new, length - times if reverse else times), track, old, times)
    for geoset in model.blocks(GEOSET):
        extents = Mesh(geoset).sequence_extents
        if len(extents) == len(model[timeline.intervals]):
            assert extents[-1].vector("MaximumExtent") == extents[index].vector("MaximumExtent")
    assert faults(result) <= faults(data)
    return result


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("seed", seeds(8))
def test_generated_models(seed, reverse):
    data = untidy(seed) if seed % 2 else tangled(seed // 2)
    result = assert_copies(data, seed % 5, reverse)
    gone, new, changed = difference(shown(data), shown(result))
    assert not gone
    assert {aspect.what for aspect in changed} <= {"extent"}
    assert all("Stand Copy" in (aspect.sequence, aspect.part) for aspect in new)


@pytest.mark.parametrize("seed", seeds(12))
def test_any_curve_plays_backwards(seed):
    assert_copies(random_rig(seed), seed % 2, reverse=True)


@pytest.mark.parametrize("path", real_files(every=12), ids=lambda path: path.name)
def test_real_models(path):
    data = path.read_bytes()
    if not (model := usable_model(data)):
        pytest.skip("not a sound model with sequences")
    index = Random(path.name).randrange(len(model[timeline.intervals]))
    for reverse in (False, True):
        assert_copies(data, index, reverse)


def test_comments_and_spellings_are_copied_and_nothing_else_changes():
    result = mdl_ls.apply(GATE, ops.CopySequence(1, "Attack"))
    assert b'\tAnim "Attack" {\n\t\tInterval { 2000, 2100 },\t// slowly\n\t\tNonLooping,\n\t}\n}' in result
    assert b"260: 0,\t// settled\n\t\t2000: 1,\n\t\t2060: 0,\t// settled\n\t}" in result
    assert b"2050: { 0, 0, 9.50 },\n\t\t\tInTan { 3, 0, 0 }," in result
    assert result.count(b"mdx: escaped") == 1


def test_a_reversed_curve_gets_an_opening_key():
    result = mdl_ls.apply(GATE, ops.CopySequence(1, "Attack", reverse=True))
    assert b"2000: { 0, 0, 0 },\n\t\t\tInTan { -2, 0, 0 },\n\t\t\tOutTan { -1, 0, 0 },\n\t\t2050:" in result
    assert b"2000: 0,\t// settled\n\t\t2041: 1," in result


def test_a_curve_with_a_key_at_neither_end_does_not_open_late_backwards():
    data = GATE.replace(b"200, 300", b"150, 900")
    assert "missing-opening-key" not in faults(assert_copies(data, 1, reverse=True))


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("style", [b"Linear", b"DontInterp"])
@pytest.mark.parametrize("time", [200, 240])
def test_sorting_the_keys_of_a_copy_brings_no_two_values_to_one_time(time, style, reverse):
    keys = b"%b, 200: 0.5, %d: 0, 280: 0.3, %d: 1," % (style, time, time)
    light = b'Light "Lamp" { ObjectId 1, Intensity { %b } }' % keys
    data = GATE + light.replace(b"200: 0.5, 200:", b"200:")
    assert "duplicate-key" not in faults(assert_copies(data, 1, reverse))


def test_a_popcorn_effect_runs_in_the_copy_as_in_the_original():
    assert b'"Always=off, Stand=on, Walk=on"' in mdl_ls.apply(GATE, ops.CopySequence("Stand", "Walk"))
    assert b'"Always=off, Stand=on"' in mdl_ls.apply(GATE, ops.CopySequence("Stand", "Stand 2"))
    assert b'"Always=off, Stand=on, Stand 2=off"' in mdl_ls.apply(GATE, ops.CopySequence(1, "Stand 2"))


@pytest.mark.parametrize(
    ("data", "sequence", "name", "reason"),
    [
        (GATE, "Walk", "Copy", 'no sequence "Walk"'),
        (GATE, 0, " ", "cannot be empty"),
        (GATE, 0, "x" * 80, "room for 79"),
        (GATE.replace(b"{ 0, 100 }", b"{ 100, 0 }"), 0, "Copy", "runs forwards"),
        (GATE.replace(b"200, 300", b"200, 2147483000"), 0, "Copy", "no room"),
    ],
)
def test_refusals(data, sequence, name, reason):
    with pytest.raises(MdlError, match=reason):
        mdl_ls.apply(data, ops.CopySequence(sequence, name))

"""An imported sequence moves each node as its namesake moved, and changes no other sequence."""

import re
from random import Random

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from mdl_ls.api.editing import edit
from mdl_ls.api.formats import Format
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.ops.combining.clips import Clip, rows_text
from mdl_ls.schema import NODE_KINDS, TRACK
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.nodes import TRANSFORMS
from tests.corpus import seeds
from tests.edits.combining import assert_plays_as, faults, played, real_files, text_of, usable_model
from tests.edits.test_import_part import KNIGHT, PEON, assert_host_is_as_it_was, node
from tests.edits.untidy import untidy
from tests.rigs import INTERVALS, random_rig


def assert_moves_alike(host, source, index):
    """Each node of the two has the same name and place."""
    result = mdl_ls.apply(host, ops.ImportSequence(source, index, "Stand New"))
    model, other = Model.of(text_of(result)), Model.of(text_of(source))
    old, new = other[timeline.intervals][index], model[timeline.intervals][-1]
    times = np.linspace(0, old[1] - old[0], 61).round()
    for ours, theirs in zip(model.blocks(*NODE_KINDS), other.blocks(*NODE_KINDS), strict=True):
        for field in TRANSFORMS:
            track, original = ours.child(field.name), theirs.child(field.name)
            if original is None or Track(original).clock is not None or not (clip := Clip(original, old)):
                continue
            if Track(track).clock is None:
                keyed = Table(track).times - new[0]
                at = times if clip.fits(Track(track).interpolation) else keyed[keyed >= 0]
                assert_plays_as(played(track, new, at), original, old, at)
    assert faults(result) <= faults(host)
    return result


@pytest.mark.parametrize("seed", seeds(30))
def test_between_any_two_interpolations(seed):
    assert_moves_alike(random_rig(seed), random_rig(seed + 1000), seed % 2)


@pytest.mark.parametrize("seed", seeds(3))
def test_generated_models(seed):
    assert_host_is_as_it_was(untidy(seed), assert_moves_alike(untidy(seed), untidy(seed), seed % 5))
    assert_host_is_as_it_was(untidy(seed), mdl_ls.apply(untidy(seed), ops.ImportSequence(untidy(seed + 1), 0)))


@pytest.mark.parametrize("path", real_files(every=30), ids=lambda path: path.name)
def test_real_models(path):
    data = path.read_bytes()
    if not (model := usable_model(data)):
        pytest.skip("not a sound model with sequences")
    index = Random(path.name).randrange(len(model[timeline.intervals]))
    assert_host_is_as_it_was(data, assert_moves_alike(data, data, index))


@pytest.mark.parametrize("seed", seeds(20))
def test_a_looped_track_plays_at_its_own_speed(seed):
    model, length = Model.of(random_rig(seed)), Random(seed).randrange(50, 2000)
    lap = INTERVALS[0][1] - INTERVALS[0][0]
    for track in model.entities[TRACK]:
        if not (clip := Clip(track, INTERVALS[0])):
            continue
        keys = clip.looped(length)
        assert [key.time for key in keys] == sorted({0, *(key.time for key in keys)})
        heading = f'Bone "A" {{ {track.field.name} {{ {clip.interpolation},'.encode()
        looped = Model.of(heading + rows_text(keys) + b"} }")
        times = np.array([time for time in range(0, length, 7) if time % lap])
        expected = played(track, INTERVALS[0], times % lap)
        found = played(looped.entities[TRACK][0], (0, length), times)
        assert np.abs(found - expected).max() < 0.1 * (1 + np.ptp(expected))


def test_it_lists_what_found_no_match_and_hides_as_the_most_similar_sequence():
    host = PEON.replace(b'"Root"', b'"sword%BB "').replace(b"GlobalSeqId 0,", b"")
    result = edit(host, Format.MDL, [ops.ImportSequence(KNIGHT, "Death")])
    model = Model.of(result.data)
    assert model[timeline.sequences][-1] == ("Death 2", (69000, 71000))
    assert result.summaries == ['imported the sequence "Death 2", which shows and hides parts as sequence "Death" does']
    assert result.notes == ['no match for these nodes of the source: "Root", "Tip Ref", "Sparks" and "SNDxDFOO"']
    assert played(node(model, 0).child("Translation"), (69000, 71000), [1000]).tolist() == [[2, 0, 0]]
    alpha = model.first(GEOSET_ANIM).child("Alpha")
    assert played(alpha, (69000, 71000), [1199, 1200]).ravel().tolist() == [1, 0]


@pytest.mark.parametrize(("name", "like"), [("Decay Bone", "Decay"), ("Dissipate", "Death"), ("Spell", "Stand")])
def test_the_most_similar_sequence(name, like):
    [summary] = edit(PEON, Format.MDL, [ops.ImportSequence(KNIGHT, 0, name)]).summaries
    assert f'as sequence "{like}"' in summary


def test_events_fire_as_their_namesakes_do():
    host = re.sub(rb"3000,", b"100,", KNIGHT)
    model = Model.of(mdl_ls.apply(host, ops.ImportSequence(KNIGHT, "Death")))
    assert Table(node(model, "SNDxDFOO").child("EventTrack")).times.tolist() == [100, 7000]


def test_a_source_without_any_namesake_gets_one_note():
    [note] = edit(PEON.replace(b'Bone "', b'Bone "My '), Format.MDL, [ops.ImportSequence(KNIGHT, 0)]).notes
    assert note.startswith("no node of the source has a namesake")


def test_a_host_without_sequences():
    result = mdl_ls.apply(b'Version { FormatVersion 800, }\nModel "Bare" { }', ops.ImportSequence(KNIGHT, "Death"))
    assert Model.of(result)[timeline.sequences] == (("Death", (0, 2000)),)


def test_a_refusal_says_which_model_lacks_the_name():
    with pytest.raises(MdlError, match='in the source, there is no sequence "Walk"'):
        mdl_ls.apply(PEON, ops.ImportSequence(KNIGHT, "Walk"))

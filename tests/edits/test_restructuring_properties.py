"""Each restructuring changes what it says and nothing else. `make test-thorough` takes the whole corpus."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from mdl_ls import ops
from mdl_ls.edits import faces
from mdl_ls.model import spaces
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.posing.poses import patches
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table
from mdl_ls.model.views.hierarchy import descendants
from mdl_ls.ops import track_forms
from mdl_ls.ops.delete_blocks import deletion
from mdl_ls.ops.obstacles import fault_in, obstacle
from mdl_ls.ops.retime import retime
from mdl_ls.ops.visibility import Visibility, can_be_hidden
from mdl_ls.schema import TRACK, Space
from mdl_ls.syntax import rows
from tests.corpus import THOROUGH, corpus_cases, seeds
from tests.edits.meaning import Version
from tests.edits.tangled import tangled

_SAMPLES = 401
"""More than a generated sequence has milliseconds."""


def _a_few(paths):
    return [path for path in paths if 15_000 < path.stat().st_size < 250_000][::9]


_SOURCES = [*seeds(8), *corpus_cases("mdl", choose=list if THOROUGH else _a_few)]


@pytest.fixture(params=_SOURCES, ids=lambda source: getattr(source, "name", source))
def old(request, monkeypatch):
    if isinstance(request.param, int):
        monkeypatch.setattr(rows, "CHUNK_BYTES", 150 if request.param % 3 else rows.CHUNK_BYTES)
        version = Version(tangled(request.param))
        assert not version.errors
        return version
    version = Version(request.param.read_bytes())
    if reason := fault_in(version.model, Space.NODE):
        pytest.skip(reason)
    return version


def some(items, count=2):
    items = list(items)
    return Random(len(items)).sample(items, min(count, len(items)))


def cases(items, count=2):
    """`some`, for a test's outermost loop. A test that has nothing to try does not pass."""
    return some(items, count) or pytest.skip("this model has nothing to try it on")


def playable(version):
    return [index for index, ends in enumerate(version.intervals) if ends and 0 <= ends[0] < ends[1]]


def without(items, gone):
    return [item for index, item in enumerate(items) if index not in gone]


def assert_close(first, second):
    np.testing.assert_allclose(first, second, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("seed", seeds(8))
def test_generated_models_give_the_inner_loops_something_to_do(seed):
    version = Version(tangled(seed))
    assert len(playable(version)) > 1
    assert version.geosets
    assert all(geoset.child("Faces") for geoset in version.geosets)
    assert all(version.played(index) for index in playable(version))


@pytest.mark.parametrize("space", [space for space in spaces.HOMES if space is not Space.SEQUENCE], ids=str)
def test_deleting_leaves_every_other_reference_and_pose(old, space):
    free = [n for n in range(len(spaces.members(old.model, space))) if not obstacle(old.model, space, {n})]
    parents = set(old.links("Parent")) if space is Space.NODE else set()
    for index in {*cases(free), *some(parents.intersection(free), 3)}:
        new = old.after(deletion(space, index).changes(old.model))
        gone = {other: set() for other in spaces.HOMES} | {space: {index}}
        if space is Space.GEOSET:
            anims = enumerate(spaces.members(old.model, Space.GEOSET_ANIM))
            gone[Space.GEOSET_ANIM] = {n for n, anim in anims if anim.owner.integer("GeosetId") == index}
        for other in spaces.HOMES:
            assert new.members(other) == without(old.members(other), gone[other]), other
        for name, other in (("Parent", Space.NODE), ("GeosetId", Space.GEOSET), ("GeosetAnimId", Space.GEOSET_ANIM)):
            links = old.links(name)
            heir = links[index] if space is other is Space.NODE else None
            meant = [heir if link in gone[other] else link for link in without(links, gone[Space.NODE])]
            assert [new.target(other, link) for link in new.links(name)] == [old.target(other, link) for link in meant]
        for sequence in some(playable(old), 1):
            for now, before in enumerate(without(range(len(old.geosets)), gone[Space.GEOSET])):
                assert_close(new.pose(now, sequence), old.pose(before, sequence))


def test_deleting_a_sequence_leaves_the_others_and_none_of_its_own_keys(old):
    for index in cases(playable(old)):
        new = old.after(ops.DeleteSequence(index).changes(old.model))
        assert new.members(Space.SEQUENCE) == without(old.members(Space.SEQUENCE), {index})
        for now, before in some(enumerate(without(range(len(old.intervals)), {index})), 4):
            assert new.played(now) == old.played(before)
            for geoset in some(range(len(old.geosets))):
                assert_close(new.pose(geoset, now), old.pose(geoset, before))
        for now, before in zip(new.geosets, old.geosets, strict=True):
            assert list(map(new.content, now.all("Anim"))) == without(map(old.content, before.all("Anim")), {index})
        start, end = old.intervals[index]
        left = {time for track in new.timed() for time in Table(track).times.tolist() if start <= time <= end}
        assert all(any(first <= time <= last for first, last in new.intervals) for time in left)


def triangles(version, sequence, moved_by=frozenset()):
    """For each geoset that has any: its material, and the posed corners and UVs of those that the nodes do not move."""
    found = []
    for index, geoset in enumerate(version.geosets):
        block = geoset.child("Faces")
        corners = (
            np.concatenate([[], *(Table(table).flat for table in (block.children if block else ()))])
            .astype(int)
            .reshape(-1, 3)
        )
        moved = [vertex for patch in patches(geoset) if moved_by & {*patch.bones} for vertex in patch.vertices]
        corners = corners[~np.isin(corners, moved).any(axis=1)]
        if len(corners):
            data = [Table(table).values[corners] for table in [*geoset.all("Normals"), *geoset.all("TVertices")]]
            material = version.target(Space.MATERIAL, geoset.integer("MaterialID") or 0)
            found.append((material, version.pose(index, sequence)[:, corners], *data))
    return found


@pytest.mark.parametrize("with_nodes", [True, False])
def test_deleting_a_part_leaves_every_other_triangle_where_it_was(old, with_nodes):
    sequence = next(iter(playable(old)), None)
    for id_ in cases(old.model[spaces.node_ids], 3):
        ids = descendants(old.model, id_)
        operation = ops.DeleteNode(id_, descendants=True) if with_nodes else ops.DeleteGeometry(id_)
        new = old.after(operation.changes(old.model))
        assert new.members(Space.NODE) == without(old.members(Space.NODE), ids if with_nodes else ())
        for now, before in zip(triangles(new, sequence), triangles(old, sequence, ids), strict=True):
            assert now[0] == before[0]
            for pair in zip(now[1:], before[1:], strict=True):
                assert_close(*pair)


def unplayed(version):
    return Counter(
        (track.top.name, track.field.name)
        for track in version.timed()
        for time in Table(track).times.tolist()
        if not any(start <= time <= end for start, end in version.intervals)
    )


@pytest.mark.parametrize("how", ["double", "shrink", "later", "last"])
def test_a_retimed_sequence_has_the_same_keys_and_the_others_play_as_before(old, how):
    for index in cases(playable(old)):
        first, last = old.intervals[index]
        length, latest = last - first, max(end for _, end in old.intervals)
        start = {"later": last + 7, "last": latest + 1}.get(how, first)
        most_keys = max([len(times) for _, _, times, _ in old.played(index)], default=0)
        new_length = {"double": length * 2, "shrink": min(max(length // 7, most_keys + 1), length)}.get(how, length)
        new = old.after(retime(old.model, index, start, start + new_length).edits)
        assert new.intervals[index] == (start, start + new_length)
        assert unplayed(new) == unplayed(old)
        for other in some(without(range(len(old.intervals)), {index}), 6):
            assert np.diff(new.intervals[other]) == np.diff(old.intervals[other])
            assert new.played(other) == old.played(other)
        scale, offsets = new_length / length, set()
        for now, before in zip(new.played(index), old.played(index), strict=True):
            assert (now[:2], now[3]) == (before[:2], before[3])
            assert np.array_equal(np.sign(np.diff(now[2])), np.sign(np.diff(before[2])))
            slack = 0.5 + len(now[2]) * (how == "shrink")
            assert np.abs(np.array(now[2]) - np.array(before[2]) * scale).max() <= slack
            offsets.update(before[2])
        offsets = np.array(some(sorted(offsets), 30))
        if how != "shrink" and len(offsets):
            for geoset in some(range(len(old.geosets))):
                assert_close(new.pose(geoset, index, offsets * scale), old.pose(geoset, index, offsets))


def values_in(version, track, sequence):
    start, end = version.intervals[sequence]
    return sample(track, Moments.within(start, end, np.linspace(start, end, _SAMPLES)))


def opacity(version, position, sequence):
    visibility = Visibility(version.model, hideable(version)[position])
    for owner in visibility.owners:
        if track := owner.child(visibility.name):
            return values_in(version, track, sequence)[:, 0]
        if (fixed := owner.number(visibility.name)) is not None:
            return np.full(_SAMPLES, fixed)
    return np.ones(_SAMPLES)


def hideable(version):
    nodes = [target.owner for target in spaces.members(version.model, Space.NODE)]
    return version.geosets + list(filter(can_be_hidden, nodes))


@pytest.mark.parametrize("only", [False, True])
def test_hiding_changes_the_sequences_that_it_names(old, only):
    tried = False
    for position, entity in some(enumerate(hideable(old)), 4):
        visibility = Visibility(old.model, entity)
        for index in some([n for n in playable(old) if not visibility.obstacle(n)], 1):
            tried = True
            given = {"node" if entity.name is not None else "geoset": Target(entity), "sequence": index}
            operation = ops.Show(**given, only=True) if only else ops.Hide(**given)
            new = old.after(operation.changes(old.model))
            assert opacity(new, position, index).any() == only
            for other in set(playable(old)) - {index}:
                assert_close(opacity(new, position, other), 0 if only else opacity(old, position, other))
    if not tried:
        pytest.skip("nothing that was picked can be hidden")


def test_a_new_interpolation_with_tangents_keeps_the_motion(old):
    tracks = [(n, track) for n, track in enumerate(old.timed()) if track.kind is TRACK]
    for position, track in cases(tracks, 3):
        for name in track_forms.other_interpolations(track):
            new = old.after(track_forms.change_interpolation(old.model, track, name))
            changed, keys = new.timed()[position], Table(track).keys
            assert changed.choice("interpolation") == name
            assert new.data.count(b"//") == old.data.count(b"//")
            np.testing.assert_array_equal(np.column_stack(Table(changed).keys[:2]), np.column_stack(keys[:2]))
            for start, end in old.intervals if name in ("Hermite", "Bezier") else ():
                inside = keys.times[(start <= keys.times) & (keys.times <= end)]
                if len(inside) and track.choice("interpolation") != "DontInterp" and keys.values.shape[1] < 4:
                    moments = Moments.within(start, end, np.linspace(inside[0], inside[-1], 9))
                    scale = max(np.abs(np.hstack(keys[1:])).max(), 1)
                    assert_close(sample(changed, moments) / scale, sample(track, moments) / scale)


@pytest.mark.parametrize("one_to_a_row", [True, False])
def test_regrouped_faces_are_the_same_triangles(old, one_to_a_row):
    for index, geoset in cases(enumerate(old.geosets), 1):
        if block := geoset.child("Faces"):
            new = old.after(faces.regroup(old.model, block, one_to_a_row))
            assert new.members(Space.GEOSET) == old.members(Space.GEOSET)
            assert new.data.count(b"//") == old.data.count(b"//")
            for table in new.geosets[index].child("Faces").children:
                assert table.row_count == (Table(table).number_count // 3 if one_to_a_row else bool(table.rows))

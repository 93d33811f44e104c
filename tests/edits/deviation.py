"""How far an optimized model is from its original, found by playing both. It knows nothing of how it was made.

Every vertex is posed, on keys and at random times between them, and at random phases of the global sequences.
"""

from typing import NamedTuple

import numpy as np

from mdl_ls.model import Model, spaces
from mdl_ls.model.posing.playback import Moments, sample, sample_global
from mdl_ls.model.posing.poses import patches
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import Track, on_shared_timeline
from mdl_ls.schema import NODE_KINDS, TRACK
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.nodes import CAMERA, TRANSFORMS
from mdl_ls.schema.types import COLOR

_AT_ONCE = 128


class Deviation(NamedTuple):
    place: float
    """Of a vertex or a pivot."""
    normal: float
    """At rest, in degrees."""
    uv: float
    colour: float
    """Or alpha."""
    other: float
    """Of any other keyed number that does not name a resource."""


BOUNDS = {"normal": np.degrees(0.02), "uv": 1 / 4096, "colour": 1 / 512, "other": 1e-4}


def _largest(differences):
    return float(np.abs(differences[np.isfinite(differences)]).max(initial=0))


def _shading(geoset, name, width):
    count, tables = len(Mesh(geoset).vertices), [Table(table).values for table in geoset.all(name)]
    return np.hstack([np.zeros((count, width)), *(rows for rows in tables if len(rows) == count)])[:, width:]


def _corners(geoset):
    corners = np.concatenate([[], *(table.flat for table in Mesh(geoset).faces)]).astype(int)
    corners = corners[: len(corners) // 3 * 3].reshape(-1, 3)
    return corners[((corners >= 0) & (corners < len(Mesh(geoset).vertices))).all(axis=1)]


def _assert_same_faces(old, new, tolerance):
    """The new ones are old ones, wound as they were and in their order."""
    before, after = (np.nan_to_num(Mesh(geoset).vertices[_corners(geoset)]) for geoset in (old, new))
    while len(after):
        count = min(len(after), _AT_ONCE)
        assert len(before) >= len(after), "a face is new or has moved"
        differs = np.abs(before[:count] - after[:count]).max(axis=(1, 2)) > tolerance + 1e-3
        same = differs.argmax() if differs.any() else count
        before, after = before[same + differs.any() :], after[same:]


def _solid_corners(geoset, tolerance):
    """The vertices of the triangles that are too thick for rounding to flatten."""
    points, corners = Mesh(geoset).vertices, _corners(geoset)
    sides = points[corners] - points[np.roll(corners, 1, axis=1)]
    area = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    return corners[area > (2 * tolerance + 1e-4) * np.linalg.norm(sides, axis=2).max(axis=1, initial=0)]


def _traits(geoset, tolerance):
    """Scaled so that each may change by about 1: the place, the normal, and then single numbers."""
    points = Mesh(geoset).vertices
    normals = np.hstack([_shading(geoset, "Normals", 3), points * 0])[:, :3]
    parts = [points / max(tolerance, 1e-3), normals / np.linalg.norm(normals, axis=1, keepdims=True) * 50]
    parts += [_shading(geoset, "SkinWeights", 8) * 10, _shading(geoset, "TVertices", 2) * 4096]
    return np.nan_to_num(np.hstack(parts), posinf=0, neginf=0)


def _nearest(wanted, there):
    """By the trait that differs most, among the few that are near in all together."""
    rough = (there**2).sum(axis=1) - 2 * wanted @ there.T
    few = np.argpartition(rough, min(8, len(there) - 1), axis=1)[:, :8]
    place, normal, rest = np.split(there[few] - wanted[:, None], [3, 6], axis=2)
    worst = np.max([*np.linalg.norm([place, normal], axis=3), np.abs(rest).max(axis=2, initial=0)], axis=0)
    return few[np.arange(len(few)), worst.argmin(axis=1)]


def _pairs(old, new, tolerance):
    """For the same bones: the old patch and its drawn columns, and the new patch and the nearest of its columns."""
    if not Mesh(old).index_count:
        return [(a, slice(None), b, slice(None)) for a, b in zip(patches(old), patches(new), strict=True)]
    _assert_same_faces(old, new, tolerance)
    solid, found = _solid_corners(old, tolerance), []
    assert Mesh(new).index_count >= solid.size, "triangles were lost"
    before, after, by_bones = _traits(old, tolerance), _traits(new, tolerance), {}
    for patch in patches(new):
        known = by_bones.setdefault(patch.bones, patch)
        if known is not patch:
            joined = np.append(known.vertices, patch.vertices), np.hstack([known.points, patch.points])
            by_bones[patch.bones] = patch._replace(vertices=joined[0], points=joined[1])
    for patch in patches(old):
        if len(drawn := np.flatnonzero(np.isin(patch.vertices, solid))):
            twin = by_bones[patch.bones]
            middle = after[twin.vertices].mean(axis=0)
            wanted, there = before[patch.vertices[drawn]] - middle, after[twin.vertices] - middle
            chunks = np.array_split(wanted, len(wanted) // _AT_ONCE + 1)
            nearest = [_nearest(chunk, there) for chunk in chunks]
            found.append((patch, drawn, twin, np.concatenate(nearest)))
    return found


def _moments(model, count, random):
    keyed = np.concatenate([[], *(Table(track).times for track in on_shared_timeline(model.entities.get(TRACK, [])))])
    rows = [[(0, *timeline.NO_INTERVAL)]]
    for start, end in filter(timeline.can_hold_keys, model[timeline.intervals]):
        own = random.permutation(np.unique(keyed[(start <= keyed) & (keyed <= end)]))[:count]
        rows.append([(time, start, end) for time in (start, end, *own, *random.uniform(start, end, count))])
    columns = np.concatenate(rows).astype(float).T
    return columns, random.uniform(0, 2 * max(model[timeline.durations], default=0), columns.shape[1])


def _played(model, track, moments, clock):
    index, durations = Track(track).clock, model[timeline.durations]
    if index is None or not 0 <= index < len(durations):
        return sample(track, moments)
    return sample_global(track, durations[index], clock)


def _other_tracks(model):
    owners = model.blocks(GEOSET_ANIM, CAMERA, *NODE_KINDS)
    materials = [spaces.resolve(model, GEOSET.fields["MaterialID"].ref, Mesh(g).material) for g in model.blocks(GEOSET)]
    owners = [*owners, *(target.owner for target in materials if target)]
    tracks = [entity for owner in owners for entity in owner.walk() if entity.kind is TRACK]
    return [track for track in tracks if track.field not in TRANSFORMS and not track.field.ref]


@np.errstate(all="ignore")
def deviation(old_text, new_text, tolerance, times_in_a_sequence=12):
    models = old, new = Model.of(old_text), Model.of(new_text)
    assert old[timeline.sequences] == new[timeline.sequences] and old[spaces.node_ids] == new[spaces.node_ids]
    pairs, found = [], dict.fromkeys(Deviation._fields, 0.0)

    def note(name, differences):
        found[name] = max(found[name], _largest(differences))

    for geosets in zip(old.blocks(GEOSET), new.blocks(GEOSET), strict=True):
        pairs += (own := _pairs(*geosets, tolerance))
        rows = [np.concatenate([[], *(pair[at].vertices[pair[at + 1]] for pair in own)]).astype(int) for at in (0, 2)]
        was, now = (_shading(geoset, "TVertices", 2)[which] for geoset, which in zip(geosets, rows, strict=True))
        note("uv", now - was)
        was, now = (_shading(geoset, "Normals", 3)[which] for geoset, which in zip(geosets, rows, strict=True))
        if was.size:
            note("normal", np.degrees(np.arctan2(np.linalg.norm(np.cross(was, now), axis=1), (was * now).sum(axis=1))))
    columns, clocks = _moments(old, times_in_a_sequence, np.random.default_rng(0))
    skeletons = [Skeleton(model, model[spaces.node_ids]) for model in models]
    for at in range(0, len(clocks), 4 * _AT_ONCE):
        moments, clock = Moments(*columns[:, at : at + 4 * _AT_ONCE]), clocks[at : at + 4 * _AT_ONCE]
        was, now = (skeleton.matrices(moments, clock) for skeleton in skeletons)
        for id_, joint in skeletons[0].joints.items():
            note("place", np.linalg.norm((now[id_] - was[id_]) @ [*joint.pivot, 1], axis=-1))
        for patch, drawn, twin, nearest in pairs:
            moves = twin.transform(now) @ twin.points[:, nearest] - patch.transform(was) @ patch.points[:, drawn]
            note("place", np.linalg.norm(moves, axis=-2))
        for before, after in zip(*map(_other_tracks, models), strict=True):
            is_colour = before.field.type is COLOR or before.field.name == "Alpha"
            changes = _played(new, after, moments, clock) - _played(old, before, moments, clock)
            note("colour" if is_colour else "other", changes)
    return Deviation(**found)

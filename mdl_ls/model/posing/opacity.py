"""Which geosets are drawn, and when: by their geoset animations and the layers of their materials."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

import numpy as np

from mdl_ls.model import implied, spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.tables import Floats, Marks
from mdl_ls.model.views import timeline
from mdl_ls.model.views.geoset_anims import anims_of
from mdl_ls.model.views.material import Material
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import Track
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET


def _layers(model: Model, material: int) -> list[Entity]:
    target = spaces.resolve(model, Space.MATERIAL, material)
    return Material(target.owner).passes if target else []


def _material_of(model: Model, geoset: int) -> int:
    return Mesh(model.blocks(GEOSET)[geoset]).material


def _alpha(owner: Entity, moments: Moments) -> Floats | float:
    if (track := owner.child("Alpha")) is None:
        fixed = owner.number("Alpha")
        return 1 if fixed is None else fixed
    if Track(track).clock is None:
        return sample(track, moments)[..., 0]
    # A global sequence can be anywhere in its lap.
    values = Track(track).playable_keys.values
    return float(values.max()) if len(values) else implied.numbers_under(track)[0]


class Opacities:
    """At some moments. Scaling is no part of this, and a geoset without a material counts as drawn."""

    def __init__(self, model: Model, moments: Moments) -> None:
        self._model, self._moments = model, moments
        self._materials: dict[int, Floats] = {}

    def _of_material(self, material: int) -> Floats:
        if material not in self._materials:
            layers, shape = _layers(self._model, material), self._moments.times.shape
            found = np.zeros(shape) if layers else np.ones(shape)
            for layer in layers:
                found = np.maximum(found, _alpha(layer, self._moments))
            self._materials[material] = found
        return self._materials[material]

    @np.errstate(all="ignore")
    def of(self, geoset: int) -> Floats:
        """For each moment, that of its strongest layer. At 0 it is not drawn."""
        found = self._of_material(_material_of(self._model, geoset))
        for anim in anims_of(self._model, geoset):
            found = found * np.maximum(_alpha(anim, self._moments), 0)
        return found


def change_times(model: Model, geoset: int) -> Floats:
    """Those of all the keys that fade it, in order."""
    owners = [*anims_of(model, geoset), *_layers(model, _material_of(model, geoset))]
    tracks = filter(None, [owner.child("Alpha") for owner in owners])
    return np.sort(np.concatenate([np.empty(0), *(Track(track).playable_keys.times for track in tracks)]))


def drawn_in(model: Model, geoset: int) -> Marks:
    """For each sequence, whether the geoset is drawn at any time in it."""
    intervals = [interval or timeline.NO_INTERVAL for interval in model[timeline.intervals]]
    changes = change_times(model, geoset).tolist()
    keyed = [
        [start, *changes[bisect_left(changes, start) : bisect_right(changes, end)], end] for start, end in intervals
    ]
    owners = np.arange(len(keyed)).repeat([len(own) - 1 for own in keyed])
    before, after = np.array([pair for own in keyed for pair in pairwise(own)], np.float64).reshape(-1, 2).T[..., None]
    starts, ends = np.array(intervals, np.float64).reshape(-1, 2)[owners].T[..., None]
    # A curve can rise between two zeros, and so can the product of two fades.
    times = before + (after - before) * [0, 1 / 3, 2 / 3, 1]
    hidden = (Opacities(model, Moments(times, starts, ends)).of(geoset) <= 0).all(axis=1)
    return np.bincount(owners[~hidden], minlength=len(keyed)) > 0

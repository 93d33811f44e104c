"""Where a unit's head is."""

import re

import numpy as np

from mdl_ls.model import implied, spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.posing.poses import patches
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.tables import Floats
from mdl_ls.model.tables.boxes import Box
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import descendants
from mdl_ls.model.views.material import Material
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import Track
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.nodes import ATTACHMENT, BONE, HELPER

_STEPS = np.linspace(0, 1, 5)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OUTLIERS = 4
"""The percentage of vertices at each end that may be cut off: the tips of horns, hats and braids, or a backdrop."""
_HEAD_SHARE = 0.12
"""Half the size of a head of which only the place is known, as a part of the body's height."""


def _shows(block: Entity, moments: Moments) -> bool:
    """Of a layer or a geoset animation."""
    if track := block.child("Alpha"):
        return Track(track).clock is not None or bool(sample(track, moments).any())
    return block.number("Alpha") != 0


def _is_solid(layer: Entity) -> bool:
    mode = layer.statement("FilterMode")
    return mode is None or mode.args[0] in (b"None", b"Transparent", b"Blend")


def _body(model: Model, moments: Moments) -> list[Entity]:
    """The geosets that show, without the glows unless there is nothing else."""
    hidden = {anim.integer("GeosetId") for anim in model.blocks(GEOSET_ANIM) if not _shows(anim, moments)}
    shown, solid = [], []
    for index, geoset in enumerate(model.blocks(GEOSET)):
        material = spaces.resolve(model, Space.MATERIAL, implied.index(geoset, "MaterialID"))
        layers = Material(material.owner).passes if material else []
        drawn = [layer for layer in layers if _shows(layer, moments)]
        if index not in hidden and (drawn or not layers) and Mesh(geoset).vertex_count:
            shown.append(geoset)
            if any(map(_is_solid, drawn)):
                solid.append(geoset)
    return solid or shown


def _named_head(model: Model) -> list[tuple[int, Entity]]:
    """The likeliest first: bones and helpers, with the fewest other words, and then attachments."""
    found = []
    for id_, node in zip(model[spaces.node_ids], model.blocks(*NODE_KINDS), strict=True):
        words = {word.lower() for word in _WORD.findall(node.label)}
        if "head" in words and "over" not in words and node.kind in (BONE, HELPER, ATTACHMENT):
            found.append(((node.kind is ATTACHMENT, len(words - {"bone", "ref"})), id_, node))
    return [(id_, node) for _, id_, node in sorted(found, key=lambda entry: entry[0])]


def _box(points: Floats, outliers: float = 0) -> Box:
    low, high = np.percentile(points, [outliers, 100 - outliers], axis=0).tolist()
    return tuple(low), tuple(high)


class Figure:
    """A model as it shows during a sequence, or at rest."""

    @np.errstate(all="ignore")
    def __init__(self, model: Model, sequence: int | None) -> None:
        start, end = (None if sequence is None else model[timeline.intervals][sequence]) or timeline.NO_INTERVAL
        moments = Moments.within(start, end, start + _STEPS * (end - start))
        self._model, self._heads = model, _named_head(model)
        parts = [patch for geoset in _body(model, moments) for patch in patches(geoset)]
        ids = [bone for patch in parts for bone in patch.bones] + [id_ for id_, _ in self._heads]
        self._skeleton = Skeleton(model, ids)
        self._matrices = self._skeleton.matrices(moments, moments.times - start)
        self._parts: list[tuple[tuple[int, ...], Floats]] = []
        for patch in parts:
            posed = np.broadcast_to(
                patch.transform(self._matrices) @ patch.points, (len(_STEPS), 3, len(patch.vertices))
            )
            points = np.swapaxes(posed, 1, 2).reshape(-1, 3)
            if len(points := points[np.isfinite(points).all(axis=1)]):
                self._parts.append((patch.bones, points))

    @property
    def whole(self) -> Box | None:
        return _box(np.vstack([points for _, points in self._parts])) if self._parts else None

    @property
    def head(self) -> Box | None:
        """Around what a node with that name moves, or else around its place. None if nothing shows there."""
        if not self._heads or not self._parts:
            return None
        body = np.vstack([points for _, points in self._parts])
        low, high = _box(body, _OUTLIERS)
        reach = (high[2] - low[2]) * _HEAD_SHARE
        for id_, _ in self._heads:
            below = descendants(self._model, id_)
            if own := [points for bones, points in self._parts if bones and below.issuperset(bones)]:
                box = _box(np.vstack(own), _OUTLIERS)
                if np.ptp(box, axis=0).max() > reach / 2:  # Or it is shrunk out of sight, as another form's may be.
                    return box
        id_ = next((id_ for id_, node in self._heads if node.kind is ATTACHMENT), self._heads[0][0])
        place = (self._matrices[id_] @ [*self._skeleton.joints[id_].pivot, 1]).reshape(-1, 3).mean(axis=0)
        is_on_body = (np.abs(body - place).max(axis=1) < reach).any()
        return _box(np.array([place - reach, place + reach])) if is_on_body else None

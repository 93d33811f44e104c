"""How far bones can take a mesh in any pose at all. It is a loose bound, which spares most props being played."""

import math
from collections.abc import Iterable, Mapping
from operator import sub
from typing import NamedTuple

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.model.posing.skeleton import Joint
from mdl_ls.model.tables import Table
from mdl_ls.model.tables.boxes import Box, Vector

_OVERSHOOT = 1.25
"""A Hermite curve passes its keys by at most a quarter of its tangents."""
_ROUNDING = 1.001


class _Tether(NamedTuple):
    """Where a node can put its `pivot`: within `length` of the `anchor`, around which the topmost node turns."""

    length: float = 0
    scale: float = 1
    anchor: Vector | None = None
    """None while nothing turns or scales, so that every point is its own."""
    pivot: Vector = ()

    def holds(self, box: Box, room: Box) -> bool:
        (low, high), reach = box, self.length
        if self.anchor:
            reach += self.scale * math.hypot(*map(max, map(sub, self.pivot, low), map(sub, high, self.pivot)))
            low = high = self.anchor
        return all(map((reach * _ROUNDING).__lt__, (*map(sub, low, room[0]), *map(sub, room[1], high))))


_AT_REST = _Tether()


def _largest(track: Entity) -> float:
    """No number that the track plays is further from 0. It is `nan` if one in it is."""
    keyed = Table(track).largest_part * (_OVERSHOOT if "Hermite" in track.items else 1)
    return max(keyed, *map(abs, implied.numbers_under(track)))


def _tether_of(joint: Joint, parent: _Tether) -> _Tether:
    (length, scale, anchor, pivot), tracks = parent, joint.tracks
    if "Translation" in tracks:
        length += scale * math.sqrt(3) * _largest(tracks["Translation"])
    if "Rotation" in tracks or "Scaling" in tracks:
        own = tuple(joint.pivot.tolist())
        length += scale * math.dist(pivot, own) if anchor else 0
        anchor, pivot = anchor or own, own
    if "Scaling" in tracks:
        scale *= _largest(tracks["Scaling"])
    return _Tether(length, scale, anchor, pivot)


def stay_within(room: Box, meshes: Iterable[tuple[frozenset[int], Box]], joints: Mapping[int, Joint]) -> bool:
    """True only if no pose takes any of the boxes out of the room. Each comes with the bones that move it."""
    boxes: dict[int | None, list[Box]] = {}
    for bones, box in meshes:
        for bone in bones or (None,):
            boxes.setdefault(bone if bone in joints else None, []).append(box)
    tethers: dict[int | None, _Tether] = {None: _AT_REST}
    for id_ in (None, *joints):
        if id_ is not None:
            joint = joints[id_]
            if joint.ignores:
                return False
            tethers[id_] = _tether_of(joint, tethers[joint.parent]) if joint.tracks else tethers[joint.parent]
        for box in boxes.get(id_, ()):
            if not tethers[id_].holds(box, room):
                return False
    return True

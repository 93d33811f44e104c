"""A guess at how far a node's particles, ribbon or light reach, for models that have no vertices to go by."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import Floats
from mdl_ls.model.views.track import Track
from mdl_ls.schema.emitters import PARTICLE_EMITTER, PARTICLE_EMITTER2, POPCORN_EMITTER, RIBBON_EMITTER
from mdl_ls.schema.nodes import LIGHT

UNSEEN_RADIUS = 64
"""For what is drawn from another file: half a terrain tile."""


class Reach(NamedTuple):
    corners: Floats
    """Of a box that turns with the node, measured from its pivot."""
    fall: tuple[float, float]
    """The least and most that gravity adds to a height."""


def _range(entity: Entity, name: str) -> tuple[float, float]:
    """The lowest and highest of 0 and the field's values."""
    track = entity.child(name)
    fixed = implied.numbers_under(track)[0] if track else entity.number(name) or 0
    values = np.append(Track(track).playable_keys.values if track else [], [0, fixed if math.isfinite(fixed) else 0])
    return float(values.min()), float(values.max())


def _largest(entity: Entity, name: str) -> float:
    return max(map(abs, _range(entity, name)))


def reach(node: Entity) -> Reach:
    payload = node.child("Particle") or node
    _, life = _range(payload, "LifeSpan")
    radius = area = angle = flight = 0.0
    speeds = (0.0, 0.0)
    if node.kind is PARTICLE_EMITTER2:
        radius = max(filter(math.isfinite, map(abs, node.vector("ParticleScaling") or ())), default=0)
        area = max(_largest(node, "Width"), _largest(node, "Length")) / 2
        speeds, angle = _range(node, "Speed"), math.radians(_largest(node, "Latitude"))
        flight = life * (1 + _largest(node, "Variation"))
    elif node.kind is PARTICLE_EMITTER:
        radius, speeds, angle, flight = UNSEEN_RADIUS, _range(payload, "InitVelocity"), _largest(node, "Latitude"), life
    elif node.kind is RIBBON_EMITTER:
        radius = max(_largest(node, "HeightAbove"), _largest(node, "HeightBelow"))
    elif node.kind is LIGHT:
        radius = _largest(node, "AttenuationEnd")
    elif node.kind is POPCORN_EMITTER or node.string("Path"):
        radius = UNSEEN_RADIUS
    # Particles leave in a cone around the node's Z axis.
    heights = [speed * flight * part for speed in speeds for part in (1, math.cos(min(angle, math.pi)))]
    side = max(map(abs, heights)) * math.sin(min(angle, math.pi / 2)) + area + radius
    corners = product((-side, side), (-side, side), (min(0, *heights) - radius, max(0, *heights) + radius))
    least, most = (pull * life * life / 2 for pull in _range(node, "Gravity"))
    return Reach(np.array(list(corners)), (-most, -least))

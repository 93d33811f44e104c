"""Nodes whose own axes have to turn with the model.

Turning pivots and keys leaves each node's axes along the model's. That is wrong for what points somewhere, such as an
emitter, an attachment or a billboard, and for a node that is scaled unevenly along axes that now lie askew. Such a node
keeps its keys, and gets the turn from a helper above it. A node below it turns back, for its children and vertices.
Most have neither turns of their own nor anything below them, and need only a constant `Rotation`.
"""

from typing import NamedTuple

import numpy as np

from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.posing.skeleton import ignored_by, rotation_matrices
from mdl_ls.model.tables import Floats, Table
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.skin import bindings
from mdl_ls.model.views.track import Track
from mdl_ls.ops.moving.constants import is_constant
from mdl_ls.ops.moving.transform import NO_TURN, Transform, quaternion_of, reflection
from mdl_ls.schema import NODE_KINDS, emitters, nodes

X, Y, Z = range(3)
TURN, TURN_BACK = b"_Turn", b"_TurnBack"
"""How the names of the added nodes end. A later turn finds them by that, and adds no more."""
_UNCHANGED, _MIRROR_X, _MIRROR_Y = Transform(), Transform(reflection(X)), Transform(reflection(Y))


class Plan(NamedTuple):
    exceptions: dict[Entity, Transform]
    """The tracks that do not change as the rest of the model does."""
    constants: dict[int, Floats]
    """By id: the constant `Rotation` that a node is to have."""
    above: dict[int, Floats]
    """By id: the `Rotation` of a new parent."""
    below: dict[int, Floats]
    """By id: the `Rotation` of a new child, which takes over its children and vertices."""
    needless: set[int]
    """Nodes that an earlier turn added, and that no longer turn anything."""


def _is_billboard(node: Entity) -> bool:
    return any(name.startswith("Billboarded") for name in node.items)


def _points_somewhere(node: Entity) -> bool:
    if node.kind is nodes.LIGHT:
        return "Directional" in node.items
    if node.kind is nodes.EVENT_OBJECT:
        return not node.label.upper().startswith("SND")
    return node.kind not in (nodes.BONE, nodes.HELPER, nodes.COLLISION_SHAPE)


def _is_the_same_after(node: Entity, transform: Transform) -> bool:
    """Whether what the node emits or holds looks the same with its axes turned like this."""
    axes = transform.axes
    if node.kind is emitters.RIBBON_EMITTER:
        return bool(axes[Y, Y] == 1)
    if node.kind in (nodes.LIGHT, emitters.PARTICLE_EMITTER):
        return bool(axes[Z, Z] == 1)
    if node.kind is not emitters.PARTICLE_EMITTER2:
        return np.array_equal(axes, _MIRROR_Y.axes)
    if axes[Z, Z] != 1 or abs(axes[X, X]) == 1:
        return bool(axes[Z, Z] == 1)
    if "LineEmitter" in node.items or node.child("Width") or node.child("Length"):
        return False
    width, length = node.number("Width") or 0, node.number("Length") or 0
    return width == length and (transform.keeps_boxes or width == 0)


def _scales_askew(node: Entity, transform: Transform) -> bool:
    track = node.child("Scaling")
    if transform.keeps_boxes or not track or not track.row_count:
        return False
    _, *parts = Track(track).playable_keys
    factors = np.concatenate(parts)
    turned = np.einsum("ij,nj,kj->nik", transform.axes, factors, transform.axes)
    # Exporters leave noise in the last digits of factors that are meant to be even.
    return bool((np.abs(turned[:, [X, X, Y], [Y, Z, Z]]) > 1e-5 * np.abs(factors).max(initial=1)).any())


class _Planner:
    def __init__(self, model: Model, transform: Transform) -> None:
        self.model, self.transform = model, transform
        self.plan = Plan({}, {}, {}, {}, set())
        self.nodes = dict(zip(model[spaces.node_ids], model.blocks(*NODE_KINDS), strict=True))
        self.children = model[hierarchy.children_of]
        self.bound = set[int]().union(*[geoset.used for geoset in model[bindings] if geoset])

    def constant_turn(self, node: Entity) -> Floats | None:
        track = node.child("Rotation")
        if not track or not track.row_count:
            return np.eye(3)
        if is_constant(self.model, track) and np.isfinite(value := np.array(Table(track).value(0))).all():
            return rotation_matrices(value)
        return None

    def is_added(self, id_: int | None, ending: bytes) -> bool:
        node = None if id_ is None else self.nodes.get(id_)
        if not node or not (node.name or b"").endswith(ending) or node.kind not in (nodes.BONE, nodes.HELPER):
            return False
        only_turns = [child.field.name for child in node.children] == ["Rotation"] and not _is_billboard(node)
        return only_turns and self.constant_turn(node) is not None

    def added_above(self, id_: int) -> int | None:
        parent = self.nodes[id_].integer("Parent")
        is_own = self.is_added(parent, TURN) and self.children[parent] == [id_] and parent not in self.bound
        return parent if is_own and "Rotation" not in ignored_by(self.nodes[id_]) else None

    def added_below(self, id_: int) -> int | None:
        children = self.children.get(id_, [])
        is_own = len(children) == 1 and self.is_added(children[0], TURN_BACK) and id_ not in self.bound
        return children[0] if is_own and not ignored_by(self.nodes[children[0]]) else None

    def has_dependents(self, id_: int) -> bool:
        return id_ in self.bound or bool(self.children.get(id_))

    def needs_own_axes(self, id_: int) -> bool:
        node, transform = self.nodes[id_], self.transform
        if not _points_somewhere(node) and not self.has_dependents(id_):
            return False
        if _is_billboard(node) and not np.array_equal(transform.axes, _MIRROR_Y.axes):
            return True
        return (_points_somewhere(node) and not _is_the_same_after(node, transform)) or _scales_askew(node, transform)

    def set_constant(self, id_: int, before: Floats, after: Floats) -> None:
        node = self.nodes[id_]
        old = self.constant_turn(node)
        assert old is not None
        self.plan.constants[id_] = quaternion_of(before @ old @ after)
        if track := node.child("Rotation"):
            self.plan.exceptions[track] = _UNCHANGED

    def set_added(self, id_: int, before: Floats, after: Floats) -> None:
        self.set_constant(id_, before, after)
        node = self.nodes[id_]
        if (self.plan.constants[id_] == NO_TURN).all() and not ignored_by(node):
            self.plan.needless.add(id_)

    def give_own_axes(self, id_: int) -> None:
        node, axes, plan = self.nodes[id_], self.transform.axes, self.plan
        # Keys cannot mirror a node. It is turned, and mirrored in the plane in which it is symmetric.
        own = _UNCHANGED
        if self.transform.handedness < 0:
            own = _MIRROR_X if node.kind is emitters.RIBBON_EMITTER and not _is_billboard(node) else _MIRROR_Y
        within, turn = own.axes, axes @ own.axes
        plan.exceptions.update({track: own for track in node.children if track.field in nodes.TRANSFORMS})
        if (above := self.added_above(id_)) is not None:
            self.set_added(above, axes, within)
        elif _is_billboard(node) or self.constant_turn(node) is None:
            plan.above[id_] = quaternion_of(turn)
        else:
            self.set_constant(id_, axes, within)
            if translation := node.child("Translation"):
                del plan.exceptions[translation]
        if (below := self.added_below(id_)) is not None:
            self.set_added(below, within, axes.T)
        elif self.has_dependents(id_):
            plan.below[id_] = quaternion_of(turn.T)


def plan_axes(model: Model, transform: Transform) -> Plan:
    if not transform.turns:
        return Plan({}, {}, {}, {}, set())
    planner = _Planner(model, transform)
    if len(planner.nodes) < len(model[spaces.node_ids]):
        raise MdlError("two nodes share an id, so it is not clear what follows which; use the fix of that finding")
    for id_ in planner.nodes:
        if planner.needs_own_axes(id_):
            planner.give_own_axes(id_)
    return planner.plan


def distorted(model: Model, plan: Plan) -> list[Entity]:
    """Nodes that take an uneven scale without the turn that goes with it, which no helper can give them."""
    uneven = []
    for id_, node in zip(model[spaces.node_ids], model.blocks(*NODE_KINDS), strict=True):
        track = node.child("Scaling")
        if track in plan.exceptions and track and np.ptp(Track(track).playable_keys.values, axis=1).any():
            uneven += model[hierarchy.children_of].get(id_, [])
    below = [hierarchy.node_of(model, id_) for id_ in sorted(hierarchy.descendants(model, *uneven))]
    return [node for node in below if ignored_by(node) - {"Translation"} == {"Rotation"}]

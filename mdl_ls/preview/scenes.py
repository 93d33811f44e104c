"""Each version of a model as a scene, and the difference between two scenes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

from msgspec.structs import fields

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.views import hierarchy, timeline
from mdl_ls.model.views.geoset_anims import anims_of
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.preview import materials, meshes, nodes, omissions, parts
from mdl_ls.preview.gaps import Spaced
from mdl_ls.preview.tracks import Timeline, timeline_of, unanimated
from mdl_ls.preview.values import LARGEST_WHOLE, extent, finite, index_within, whole
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.emitters import PARTICLE_EMITTER2, RIBBON_EMITTER
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM, PIVOT_POINTS
from mdl_ls.schema.header import MODEL
from mdl_ls.schema.nodes import CAMERA
from mdl_ls.syntax import decode

Inputs = TypeVarTuple("Inputs")
T = TypeVar("T")

_FIELDS = fields(parts.Scene)


def blocks_in(model: Model, space: Space) -> list[Entity]:
    return [member.owner for member in spaces.members(model, space)]


def _sequence(block: Entity, interval: timeline.Interval | None) -> parts.Sequence:
    start, end = interval or (0, 0)
    return parts.Sequence(block.label, start, end, "NonLooping" not in block.items, extent(block))


def _shown_anim(model: Model, geoset: int) -> Entity | None:
    anims = anims_of(model, geoset)
    return anims[-1] if anims else None


def _geoset(block: Entity, anim: Entity | None, times: Timeline, material: int | None) -> parts.Geoset:
    alpha, colour = (
        times.animated(anim, name) if anim else unanimated(GEOSET_ANIM, name) for name in ("Alpha", "Color")
    )
    return parts.Geoset(
        name=decode(block.string("Name") or b""),
        material=material,
        alpha=alpha,
        colour=colour,
        level_of_detail=whole(block.integer("LevelOfDetail")),
        extent=extent(block),
        sequence_extents=tuple(map(extent, Mesh(block).sequence_extents)),
    )


class _Rig:
    """The nodes' ids and parents, as `Skeleton` reads them."""

    def __init__(self, model: Model) -> None:
        self._ids, positions = model[spaces.node_ids], model[spaces.node_positions]
        self.source = self._ids, model[hierarchy.parents]
        joints = Skeleton(model, self._ids).joints
        owners = {positions[id_]: id_ for id_ in joints if abs(id_) < LARGEST_WHOLE}
        usable = set(owners.values())
        self._links: list[tuple[int | None, int | None]] = []
        for position, written in enumerate(model[hierarchy.parents]):
            parent = joints[owners[position]].parent if position in owners else written
            self._links.append((owners.get(position), parent if parent in usable else None))

    def joints(self, table: Entity | None) -> list[nodes.Joint]:
        pivots = list(map(finite, Spaced(table).rows.tolist())) if table else []
        return [
            nodes.Joint(*link, pivots[id_] if 0 <= id_ < len(pivots) else nodes.ORIGIN)
            for id_, link in zip(self._ids, self._links, strict=True)
        ]


class SceneBuilder:
    """It keeps the parts of the last scene by what they were made from, and nothing older."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._before: dict[Hashable, Any] = {}
        self._rig: _Rig | None = None

    def _part(self, make: Callable[[*Inputs], T], *inputs: *Inputs) -> T:
        key = (make, *inputs)
        part: T = self._before[key] if key in self._before else make(*inputs)
        self._made[key] = part
        return part

    def build(self, model: Model) -> parts.Scene:
        self._before, self._made, part = self._made, {}, self._part
        if self._rig is None or self._rig.source != (model[spaces.node_ids], model[hierarchy.parents]):
            self._rig = _Rig(model)
        times = timeline_of(model)
        sequences = zip(blocks_in(model, Space.SEQUENCE), times.intervals, strict=False)
        textures = [part(materials.texture, block) for block in blocks_in(model, Space.TEXTURE)]
        texture_anims = [part(materials.texture_anim, block, times) for block in blocks_in(model, Space.TEXTURE_ANIM)]
        surfaces = [
            part(materials.material, block, times, len(textures), len(texture_anims))
            for block in blocks_in(model, Space.MATERIAL)
        ]
        geosets = [
            part(_geoset, block, _shown_anim(model, index), times, index_within(Mesh(block).material, len(surfaces)))
            for index, block in enumerate(model.blocks(GEOSET))
        ]
        choices = {PARTICLE_EMITTER2: len(textures), RIBBON_EMITTER: len(surfaces)}
        joints = zip(model.blocks(*NODE_KINDS), part(_Rig.joints, self._rig, model.first(PIVOT_POINTS)), strict=True)
        header = model.first(MODEL)
        scene = parts.Scene(
            overview=parts.Overview(
                header.label if header else "",
                extent(header) if header else None,
                omissions.not_drawn(model),
            ),
            sequences=tuple([part(_sequence, block, interval) for block, interval in sequences]),
            textures=tuple(textures),
            materials=tuple(surfaces),
            texture_anims=tuple(texture_anims),
            meshes=tuple([part(meshes.mesh, block) for block in model.blocks(GEOSET)]),
            geosets=tuple(geosets),
            nodes=tuple([part(nodes.node, block, times, joint, choices.get(block.kind, 0)) for block, joint in joints]),
            cameras=tuple([part(nodes.camera, block, times) for block in model.blocks(CAMERA)]),
        )
        self._before = {}
        return scene


def _by_reference(old: tuple[parts.Part, ...], new: tuple[parts.Part, ...]) -> list[parts.Part | int]:
    """Each old part is used once, so that the page may keep what it made for it."""
    unused: dict[parts.Part, list[int]] = {}
    for index, part in reversed(list(enumerate(old))):
        unused.setdefault(part, []).append(index)
    return [indices.pop() if (indices := unused.get(part)) else part for part in new]


def changes(old: parts.Scene | None, new: parts.Scene) -> dict[str, Any]:
    """The fields of a `SceneUpdate`."""
    found = {}
    for field in _FIELDS:
        before, after = old and getattr(old, field.name), getattr(new, field.name)
        if before != after:
            found[field.encode_name] = _by_reference(before, after) if isinstance(before, tuple) else after
    return found

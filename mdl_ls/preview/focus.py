"""From the text to the picture: what to light up, play or plot for a cursor."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct, field
from numpy.typing import ArrayLike

from mdl_ls.ide.definitions import PER_NODE, Index, members_at
from mdl_ls.model import Entity, Model, describe, spaces
from mdl_ls.model.places import Place, enclosing, place_at
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import TIMED, Track, playing_order
from mdl_ls.preview import materials, meshes, parts
from mdl_ls.preview.gaps import Spaced
from mdl_ls.preview.tracks import timeline_of
from mdl_ls.preview.values import LARGEST_WHOLE, packed_indices, unpacked_indices
from mdl_ls.schema import NODE_KINDS, TRACK, Space, geometry
from mdl_ls.schema.materials import LAYER
from mdl_ls.schema.nodes import CAMERA
from mdl_ls.schema.types import COLOR
from mdl_ls.syntax import Rows

_LONGEST_INDENT = 256


class LitPart(Struct):
    geoset: int
    vertices: bytes
    triangles: bytes


class Curve(Struct):
    name: str
    channels: list[str]
    track: parts.Track
    key: int | None


class Focus(Struct, tag="focus"):
    label: str = ""
    geosets: list[int] = field(default_factory=list)
    nodes: list[int] = field(default_factory=list)
    parts: list[LitPart] = field(default_factory=list)
    texture: int | None = None
    camera: int | None = None
    sequence: int | None = None
    time: float | None = None
    clock: float | None = None
    curve: Curve | None = None


def _place_on_line(model: Model, offset: int) -> Place | None:
    """A cursor in the indent of a line is on what follows it. On an empty line, it is on the block around it."""
    place = place_at(model, offset)
    if place is None or place.token:
        return place
    ahead = place.leaf.text[place.offset : place.offset + _LONGEST_INDENT]
    return place_at(model, offset + len(ahead) - len(ahead.lstrip(b" \t")))


def _number_at(place: Place) -> int | None:
    """After a row's comma, the cursor is still on that row."""
    if place.token and place.token.kind in (",", "comment") and isinstance(place.leaf, Rows):
        end = len(place.leaf.text[: place.token.start].rstrip(b"}, \t"))
        return place._replace(token=None, offset=max(end - 1, 0)).number()
    return place.number()


def _channels(track: Track) -> list[str]:
    if track.entity.field.type is COLOR:
        return ["red", "green", "blue"]
    return list("xyzw"[: track.width]) if track.width > 1 else ["value"]


class _Lighting:
    """Fills in one focus."""

    def __init__(self, model: Model, scene: parts.Scene) -> None:
        self._model, self._scene = model, scene
        self.focus = Focus()

    def at(self, place: Place) -> None:
        entity = place.entity
        if place.token is None and place.on_heading:
            entity = entity.parent
        if not (blocks := enclosing(entity)):
            return
        number = _number_at(place) if place.token else None
        if entity.kind in TIMED:
            self._block(blocks)
            self._track(entity, number)
        elif not (self._reference(place) if number is None else self._row(entity, number)):
            self._block(blocks)

    def _reference(self, place: Place) -> bool:
        members = members_at(self._model, place) if place.statement else []
        return any(map(self._member, members)) or self._matrix_group(place)

    def _member(self, member: Index) -> bool:
        """False if the number means nothing that can be shown."""
        if member.space in spaces.HOMES and (target := spaces.resolve(self._model, member.space, member.number)):
            self._block(enclosing(target.owner))
        return bool(self.focus.label)

    def _block(self, blocks: list[Entity]) -> None:
        """The innermost of these that can be shown."""
        for block in blocks:
            if self._show(block):
                self.focus.label = self.focus.label or describe.described(self._model, block)
                return

    def _show(self, block: Entity) -> bool:
        model, focus, space = self._model, self.focus, block.field.defines
        if block.kind is LAYER:
            self._show(block.parent)
            material = spaces.index_of(model, Space.MATERIAL, Target(block.parent))
            focus.label = f"{describe.described(model, block).lower()} of material {material}"
        elif block.kind is CAMERA:
            focus.camera = model.blocks(CAMERA).index(block)
        elif block.kind in (geometry.GEOSET_ANIM, geometry.GLIDER):
            geoset = block.integer("GeosetId")
            return geoset is not None and self._member(Index(Space.GEOSET, geoset))
        elif block.kind is geometry.GEOSET_EXTENT:
            self._sequence(describe.position_among_siblings(block))
            return False
        elif space is Space.NODE:
            self._node(model.blocks(*NODE_KINDS).index(block))
        elif space in spaces.HOMES:
            self._numbered(space, spaces.index_of(model, space, Target(block)))
        else:
            return False
        return True

    def _numbered(self, space: Space, index: int) -> None:
        focus = self.focus
        if space is Space.GEOSET:
            focus.geosets = [index]
        elif space is Space.SEQUENCE:
            self._sequence(index)
        elif space is Space.MATERIAL:
            self._users({index})
        elif space is Space.TEXTURE_ANIM:
            self._users(self._materials_with(lambda layer: layer.texture_anim == index))
        elif space is Space.TEXTURE:
            focus.texture = index
            self._users(self._materials_with(lambda layer: materials.shows(layer, index)), index)

    def _sequence(self, index: int) -> None:
        self.focus.sequence = index if index < len(self._scene.sequences) else None

    def _materials_with(self, test: Callable[[parts.Layer], bool]) -> set[int]:
        return {index for index, material in enumerate(self._scene.materials) if any(map(test, material.layers))}

    def _users(self, shown: set[int], texture: int = -1) -> None:
        self.focus.geosets = [index for index, geoset in enumerate(self._scene.geosets) if geoset.material in shown]
        self.focus.nodes = [
            index
            for index, node in enumerate(self._scene.nodes)
            if (node.ribbon and node.ribbon.material in shown) or (node.particles and node.particles.texture == texture)
        ]

    def _node(self, position: int) -> None:
        self.focus.nodes, id_ = [position], self._scene.nodes[position].id
        for geoset, mesh in enumerate(self._scene.meshes):
            if id_ is not None and id_ in mesh.bones:
                self._light(geoset, meshes.moved_by(mesh, id_))

    def _mark(self, ids: set[int]) -> None:
        self.focus.nodes = [index for index, node in enumerate(self._scene.nodes) if node.id in ids]

    def _light(self, geoset: int, vertices: ArrayLike, triangles: ArrayLike = ()) -> None:
        if np.size(vertices):
            self.focus.parts.append(LitPart(geoset, packed_indices(vertices), packed_indices(triangles)))

    def _geoset_of(self, entity: Entity) -> tuple[int, parts.Mesh]:
        index = self._model.blocks(geometry.GEOSET).index(entity.top)
        return index, self._scene.meshes[index]

    def _matrix_group(self, place: Place) -> bool:
        if place.entity.kind not in (geometry.GROUPS, geometry.OLD_GROUP):
            return False
        geoset, line = place.entity.top, place.leaf if place.entity.kind is geometry.GROUPS else place.entity.block
        if line not in (groups := meshes.matrix_groups(geoset)):
            return False
        (index, mesh), group = self._geoset_of(geoset), list(groups).index(line)
        self.focus.label = f"matrix group {group} of geoset {index}"
        self._mark(set(groups[line]))
        if not meshes.weights_of(geoset):
            self._light(index, np.flatnonzero(unpacked_indices(mesh.vertex_blends) == group))
        return True

    def _row(self, table: Entity, number: int) -> bool:
        if table.kind in PER_NODE:
            return self._member(Index(Space.NODE, Spaced(table).row_of(number)))
        if table.top.kind is not geometry.GEOSET:
            return False
        index, mesh = self._geoset_of(table)
        if table.kind is geometry.PRIMITIVES:
            return table.field.name == "Triangles" and self._face(table, number, index, mesh)
        count = meshes.vertex_count(mesh)
        vertex = Spaced(table, None if table.kind is geometry.VERTICES else count).row_of(number)
        if vertex >= count:
            return False
        self.focus.label = f"vertex {vertex} of geoset {index}"
        self._light(index, [vertex])
        if table.kind in (geometry.VERTEX_GROUP, geometry.SKIN_WEIGHTS):
            self._mark(meshes.bones_of(mesh, vertex))
        return True

    def _face(self, table: Entity, number: int, geoset: int, mesh: parts.Mesh) -> bool:
        corners = meshes.corners(table)
        face = corners.row_of(number)
        vertices = corners.rows[face : face + 1]
        if not (vertices.size and ((vertices >= 0) & (vertices < meshes.vertex_count(mesh))).all()):
            return False
        self.focus.label = f"face {face} of geoset {geoset}"
        self._light(geoset, [corners.table.number(number)], vertices)
        return True

    def _track(self, entity: Entity, number: int | None) -> None:
        focus, track, key = self.focus, Track(entity), None
        focus.label = " of ".join(filter(None, [entity.field.name, focus.label]))
        if number is not None:
            row, _ = track.cell(number)
            key = self._moment(track, row)
        if entity.kind is TRACK:
            part = timeline_of(self._model).track(entity)
            focus.curve = Curve(entity.field.name, _channels(track), part, key if part.keys else None)

    def _moment(self, track: Track, row: int) -> int | None:
        """Goes to a key. Gives its index among those that can be played."""
        time = float(track.times[row])
        if not abs(time) < LARGEST_WHOLE:
            return None
        self.focus.label += f" at {time:.0f}"
        if track.clock is not None:
            self.focus.clock = time
        else:
            holds = [timeline.holds(interval, time) for interval in timeline_of(self._model).intervals]
            self.focus.sequence = holds.index(True) if any(holds) else None
            self.focus.time = None if self.focus.sequence is None else time
        if track.entity.kind is not TRACK:
            return None
        return next(iter(np.flatnonzero(playing_order(track.keys) == row).tolist()), None)


def focus_at(model: Model, scene: parts.Scene, offset: int) -> Focus:
    lighting = _Lighting(model, scene)
    if place := _place_on_line(model, offset):
        lighting.at(place)
    return lighting.focus

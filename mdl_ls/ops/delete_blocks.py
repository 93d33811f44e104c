"""The operations that delete what a model numbers, offered on its heading."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, NamedTuple

from mdl_ls.model import Model, describe
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.model.views.hierarchy import children_of, descendants
from mdl_ls.model.views.skin import bound_vertices
from mdl_ls.ops import obstacles
from mdl_ls.ops.delete import delete
from mdl_ls.ops.delete_geometry import delete_geometry
from mdl_ls.ops.engine import (
    GEOSETS,
    NODES,
    SEQUENCES,
    Arg,
    Cursor,
    Members,
    Offer,
    Operation,
    Result,
    Which,
)
from mdl_ls.schema import Space, header
from mdl_ls.wording import counted, listed, printable

_KIND = "refactor.delete"


def _member_at(cursor: Cursor, space: Space) -> Target | None:
    block, line = cursor.block, cursor.line
    if space is Space.GLOBAL_SEQUENCE:
        is_duration = block and block.kind is header.GLOBAL_SEQUENCES and line in block.all("Duration")
        return Target(block, line) if block and is_duration else None
    return Target(cursor.heading) if cursor.heading and cursor.heading.field.defines is space else None


def deletion(space: Space, *which: Which) -> Operation:
    """The operation that deletes members of any space."""
    kind = next(kind for kind in _Deletion.__subclasses__() if kind.things.space is space)
    return kind.of({kind.__struct_fields__[0]: which})


class _Deletion(Operation, frozen=True):
    """The first field names what goes."""

    action_kind = _KIND
    things: ClassVar[Members]
    takes_along: ClassVar[str] = ""

    @property
    def chosen(self) -> Sequence[Which]:
        several: Sequence[Which] = getattr(self, self.__struct_fields__[0])
        return several

    def obstacle(self, model: Model) -> str | None:
        space = self.things.space
        return obstacles.fault_in(model, space) or obstacles.obstacle(model, space, self._indices(model))

    def _indices(self, model: Model) -> set[int]:
        return self.things.indices(model, self.chosen)

    def edits(self, model: Model) -> Result:
        edits = delete(model, self.things.space, self._indices(model))
        return Result(edits, f"deleted {self.things.described(model, self.chosen)}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        if not (target := _member_at(cursor, cls.things.space)):
            return
        what = cls.things.described(cursor.model, [target])
        is_nameless_block = target.statement is None and target.owner.name is None
        if is_nameless_block and (summary := describe.name(cursor.model, target)):
            what += f" ({printable(summary[-80:])})"
        yield Offer(f"Delete {what}{cls.takes_along}", deletion(cls.things.space, target))


class _Part(NamedTuple):
    """A node with all that hangs on it, for titles."""

    node: Target
    what: str
    below: str
    """Such as `2 descendants`, or empty."""
    has_geometry: bool


def _part_at(cursor: Cursor) -> _Part | None:
    model, node = cursor.model, _member_at(cursor, Space.NODE)
    if node is None or obstacles.fault_in(model, Space.NODE):
        return None
    id_ = NODES.index(model, node)
    ids = descendants(model, id_)
    below = counted(len(ids) - 1, "descendant") if id_ in model[children_of] else ""
    return _Part(node, described(model, node.owner), below, not ids.isdisjoint(model[bound_vertices]))


class DeleteNode(_Deletion, frozen=True):
    """Delete bones, attachments, emitters or other nodes.

    A node's children move to its parent. Unless the whole part goes, a node that moves vertices or children is refused.
    """

    things = NODES
    node: Annotated[Sequence[Which], Arg("The node.", things)]
    descendants: Annotated[bool, Arg("Also delete all below it, and the geometry that any of them moves.")] = False

    def obstacle(self, model: Model) -> str | None:
        return obstacles.fault_in(model, Space.NODE) if self.descendants else super().obstacle(model)

    def edits(self, model: Model) -> Result:
        if not self.descendants:
            return super().edits(model)
        named = self._indices(model)
        ids = descendants(model, *named)
        along = [counted(len(ids - named), "descendant")] if ids != named else []
        if not ids.isdisjoint(model[bound_vertices]):
            along.append("geometry")
        summary = f"deleted {NODES.described(model, self.node)}"
        return Result(
            delete_geometry(model, ids, with_nodes=True), f"{summary} with {listed(along)}" if along else summary
        )

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        yield from super().offers(cursor)
        part = _part_at(cursor)
        if part and (part.below or part.has_geometry):
            along = part.below or "geometry"
            if part.below and part.has_geometry:
                along += " and their geometry"
            yield Offer(f"Delete {part.what} with its {along}", cls([part.node], descendants=True))


class DeleteGeometry(Operation, frozen=True):
    """Delete the vertices that some nodes or their descendants move.

    The nodes stay, so a weapon can go and leave its attachment. A geoset that is left without a triangle goes whole.
    """

    action_kind = _KIND
    node: Annotated[Sequence[Which], Arg("The node.", NODES)]

    def obstacle(self, model: Model) -> str | None:
        return obstacles.fault_in(model, Space.NODE)

    def edits(self, model: Model) -> Result:
        changes = delete_geometry(model, descendants(model, *NODES.indices(model, self.node)), with_nodes=False)
        return Result(changes, f"deleted the geometry of {NODES.described(model, self.node)}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        part = _part_at(cursor)
        if part and part.has_geometry:
            along = f" and its {part.below}" if part.below else ""
            yield Offer(f"Delete only the geometry of {part.what}{along}", cls([part.node]))


class DeleteSequence(_Deletion, frozen=True):
    """Delete sequences with their keys.

    Their geoset extents go too, and the events that fire in no other sequence. Triggers that play a later sequence by
    its index need that index lowered.
    """

    things = SEQUENCES
    takes_along = " and its keys"
    sequence: Annotated[Sequence[Which], Arg("The sequence.", things)]


class DeleteGeoset(_Deletion, frozen=True):
    """Delete geosets with their geoset animations."""

    things = GEOSETS
    geoset: Annotated[Sequence[Which], Arg("The geoset.", things)]


class DeleteGeosetAnimation(_Deletion, frozen=True):
    """Delete `GeosetAnim` blocks, so that their geosets always show."""

    things = Members(Space.GEOSET_ANIM)
    geoset_animation: Annotated[Sequence[Which], Arg("The geoset animation.", things)]


class DeleteTexture(_Deletion, frozen=True):
    """Delete textures that nothing uses."""

    things = Members(Space.TEXTURE)
    texture: Annotated[Sequence[Which], Arg("The texture, by its path or index.", things)]


class DeleteMaterial(_Deletion, frozen=True):
    """Delete materials that nothing uses."""

    things = Members(Space.MATERIAL)
    material: Annotated[Sequence[Which], Arg("The material.", things)]


class DeleteTextureAnimation(_Deletion, frozen=True):
    """Delete texture animations that nothing uses."""

    things = Members(Space.TEXTURE_ANIM)
    texture_animation: Annotated[Sequence[Which], Arg("The texture animation.", things)]


class DeleteGlobalSequence(_Deletion, frozen=True):
    """Delete global sequences that nothing uses."""

    things = Members(Space.GLOBAL_SEQUENCE)
    global_sequence: Annotated[Sequence[Which], Arg("The global sequence.", things)]

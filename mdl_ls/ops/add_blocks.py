"""The operations that add one block, offered on the heading of what it goes in or beside."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from mdl_ls.edits.passes import in_passes
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.places import place_at
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import suggested_names, timeline
from mdl_ls.ops import add, templates
from mdl_ls.ops.combining import bounds
from mdl_ls.ops.engine import NODES, Arg, Cursor, Offer, Operation, Result, Which
from mdl_ls.ops.rename import fault_in_name
from mdl_ls.schema import FILE, Field, Space, header, names, nodes
from mdl_ls.syntax import excerpt

NodeKind = Literal[
    "Bone",
    "Helper",
    "Attachment",
    "Light",
    "ParticleEmitter",
    "ParticleEmitter2",
    "ParticleEmitterPopcorn",
    "RibbonEmitter",
    "EventObject",
    "CollisionShape",
]
ResourceKind = Literal["global-sequence", "texture", "material", "texture-animation", "geoset-animation"]

_ENTRIES: dict[Space | None, Field] = {entry.defines: entry for entry in add.ADDABLE if entry.defines is not Space.NODE}
_SEQUENCE = _ENTRIES[Space.SEQUENCE]


def _space_of(kind: ResourceKind) -> Space:
    return Space(kind.replace("-", " "))


def _heading_at(cursor: Cursor) -> tuple[Entity, Field] | None:
    """Also an entry of a list that is a single line, such as `Duration`."""
    place = place_at(cursor.model, cursor.offset)
    if place and place.field and (place.on_heading or place.field in add.LISTS):
        return place.entity, place.field
    return None


def _is_near(heading: tuple[Entity, Field] | None, entry: Field) -> bool:
    if heading is None or entry not in add.LISTS:
        return False
    entity, field = heading
    return entity.kind is header.MODEL or field in (entry, add.LISTS[entry])


def _numbered_name(model: Model, keyword: str) -> str:
    return f"{keyword}{len(model[spaces.node_ids]):02}"


class AddNode(Operation, frozen=True):
    """Add a bone, an attachment, an emitter or another node.

    It takes the id that its kind calls for, and its parent's pivot or else the origin.
    """

    kind: Annotated[NodeKind, Arg("The keyword of its block.")]
    name: Annotated[str | None, Arg("What to call it.")] = None
    parent: Annotated[Which | None, Arg("The node that it follows.", NODES)] = None

    def obstacle(self, model: Model) -> str | None:
        return add.obstacle(model, FILE.fields[self.kind]) or fault_in_name(self._name.encode())

    @property
    def _name(self) -> str:
        return templates.default_name(FILE.fields[self.kind]) if self.name is None else self.name

    def edits(self, model: Model) -> Result:
        parent = None if self.parent is None else NODES.index(model, self.parent)
        return Result(add.add(model, FILE.fields[self.kind], self._name, parent), f'added {self.kind} "{self._name}"')

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        if not (heading := _heading_at(cursor)):
            return
        model, (entity, field) = cursor.model, heading
        is_model, is_node = entity.kind is header.MODEL, field.defines is Space.NODE
        if (is_model or is_node) and names.ORIGIN in model[suggested_names.unused_attachments]:
            yield Offer(f'Add the attachment "{names.ORIGIN}"', cls("Attachment", names.ORIGIN))
        if is_node and entity.kind in (nodes.BONE, nodes.HELPER):
            parent, under = Target(entity), f'under "{excerpt(entity.label)}"'
            name = suggested_names.attachment_for(model, entity)
            yield Offer(f'Add the attachment "{name}" {under}', cls("Attachment", name, parent))
            yield Offer(f"Add a bone {under}", cls("Bone", _numbered_name(model, "Bone"), parent))
            yield Offer(f"Add a helper {under}", cls("Helper", _numbered_name(model, "Helper"), parent))
        if is_model:
            yield Offer("Add a bone", cls("Bone", _numbered_name(model, "Bone")))


def _free_sequence_name(model: Model) -> str:
    return next(iter(model[suggested_names.unused_sequences]), templates.default_name(_SEQUENCE))


class AddSequence(Operation, frozen=True):
    """Add a sequence of one second, after all others.

    Nothing moves in it, and what is hidden in Stand stays hidden.
    """

    name: Annotated[str, Arg("What to call it.", suggest=lambda model, _: _free_sequence_name(model))]

    def obstacle(self, model: Model) -> str | None:
        return add.obstacle(model, _SEQUENCE) or fault_in_name(self.name.encode())

    def edits(self, model: Model) -> Result:
        passes = in_passes(model, lambda _: add.add(model, _SEQUENCE, self.name))
        if not model[timeline.sequences]:  # It has the model's extent, in which a fault did no harm until now.
            passes.add(bounds.widened_for_first_sequence(passes.model))
        return Result(passes, f'added sequence "{self.name}"')

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        if _is_near(_heading_at(cursor), _SEQUENCE):
            yield Offer("Add a sequence", cls(_free_sequence_name(cursor.model)))


class AddResource(Operation, frozen=True):
    """Add a plain texture, material, texture animation, global sequence or geoset animation.

    A geoset animation is for the first geoset that has none.
    """

    kind: Annotated[ResourceKind, Arg("What to add. It goes after the others of its kind.")]

    def obstacle(self, model: Model) -> str | None:
        return add.obstacle(model, _ENTRIES[_space_of(self.kind)])

    def edits(self, model: Model) -> Result:
        space = _space_of(self.kind)
        return Result(add.add(model, _ENTRIES[space]), f"added {space.value} {len(spaces.members(model, space))}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        heading = _heading_at(cursor)
        for kind in get_args(ResourceKind):
            if _is_near(heading, _ENTRIES[_space_of(kind)]):
                yield Offer(f"Add a {_space_of(kind).value}", cls(kind))

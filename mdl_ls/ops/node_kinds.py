"""Turns bones into helpers and back. They differ only in a bone's links."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from mdl_ls.edits import Change, Edit, splice
from mdl_ls.edits.passes import Passes, in_passes
from mdl_ls.model import Entity, Model
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.model.views.hierarchy import obstacle_to_renumbering
from mdl_ls.model.views.skin import bound_vertices
from mdl_ls.ops.engine import NODES, Arg, Operation, Result, Which
from mdl_ls.ops.node_ids import sort_nodes
from mdl_ls.schema import Kind
from mdl_ls.schema.nodes import BONE, HELPER
from mdl_ls.wording import counted

_BONE_LINKS = {"GeosetId": b"Multiple", "GeosetAnimId": b"None"}


def _can_change(node: Entity) -> bool:
    return node.kind in (BONE, HELPER)


class SetNodeKind(Operation, frozen=True):
    """Turn helpers into bones, or bones into helpers.

    The nodes are then sorted, since bones come first.
    """

    node: Annotated[Sequence[Which], Arg("The bone or helper.", NODES, only=_can_change)]
    kind: Annotated[Literal["Bone", "Helper"], Arg("What it becomes.")]

    def obstacle(self, model: Model) -> str | None:
        if reason := obstacle_to_renumbering(model):
            return reason
        for target in self._changing(model):
            if not _can_change(target.owner):
                return f"{described(model, target.owner)} is neither a bone nor a helper"
            if self.kind == "Helper" and (count := model[bound_vertices][NODES.index(model, target)]):
                return f"{described(model, target.owner)} has {counted(count, 'vertex')} bound to it"
        return None

    def _changing(self, model: Model) -> list[Target]:
        return [target for target in NODES.find_all(model, self.node) if target.owner.field.name != self.kind]

    def edits(self, model: Model) -> Result:
        changing = self._changing(model)
        edits = [edit for target in changing for edit in self._rewritten(model, target.owner)]
        changes = in_passes(model, lambda _: edits, sort_nodes) if edits else Passes(model)
        return Result(changes, f"changed {NODES.described(model, changing)} to `{self.kind}`")

    def _rewritten(self, model: Model, node: Entity) -> Iterator[Edit]:
        yield Edit(node.name_span(), self.kind.encode())
        for name, unset in _BONE_LINKS.items():
            if self.kind == "Bone":
                after = node.statement("Parent") or node.statement("ObjectId")
                yield splice.add(model, node, b"%b %b," % (name.encode(), unset), after)
            else:
                yield from (splice.delete(model, node, item) for item in node.all(name))


def change_kind(model: Model, positions: Sequence[int], kind: Kind) -> list[Change]:
    """For findings, which know nodes by their positions."""
    nodes = NODES.targets(model)
    return SetNodeKind([nodes[position] for position in positions], "Bone" if kind is BONE else "Helper").changes(model)

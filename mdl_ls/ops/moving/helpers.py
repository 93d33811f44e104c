"""Adds the nodes that `own_axes` plans, and takes out those that no longer turn anything."""

from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.name_comments import renamed_in_comments
from mdl_ls.edits.renumber import renumber
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.posing.skeleton import ignored_by
from mdl_ls.model.views import hierarchy
from mdl_ls.ops import add
from mdl_ls.ops.moving.constants import Constants
from mdl_ls.ops.moving.own_axes import TURN, TURN_BACK, Plan
from mdl_ls.schema import FILE, NODE_KINDS, Space
from mdl_ls.schema.nodes import BONE, HELPER
from mdl_ls.schema.types import NAME_BYTES
from mdl_ls.syntax import Statement


class _Node(NamedTuple):
    """An old node, or with an `ending`, one that is added to it."""

    old: int
    ending: bytes = b""


class _Rearrangement:
    def __init__(self, model: Model, plan: Plan) -> None:
        self.model, self.plan, self.constants = model, plan, Constants(model)
        self.blocks = dict(zip(model[spaces.node_ids], model.blocks(*NODE_KINDS), strict=True))
        added = [*(_Node(id_, TURN) for id_ in plan.above), *(_Node(id_, TURN_BACK) for id_ in plan.below)]
        self.added = {
            keyword: [node for node in added if self.keyword(node) == keyword] for keyword in ("Bone", "Helper")
        }
        places = {_Node(id_): (id_, 1) for id_ in self.blocks if id_ not in plan.needless}
        for keyword, nodes in self.added.items():
            places |= dict.fromkeys(nodes, (add.last(model, FILE.fields[keyword]).number, 0))
        self.ids = {node: id_ for id_, node in enumerate(sorted(places, key=places.__getitem__))}

    def keyword(self, node: _Node) -> str:
        """Only a bone can take over vertices."""
        return "Bone" if node.ending == TURN_BACK and self.blocks[node.old].kind is BONE else "Helper"

    def name(self, node: _Node) -> bytes:
        name = self.blocks[node.old].name or b""
        fits = not node.ending or (len(name + node.ending) <= NAME_BYTES and len(name.splitlines()) == 1)
        return (name if fits else b"Node%d" % node.old) + node.ending

    def heir(self, id_: int | None) -> _Node | None:
        """What is now followed by whatever followed this node."""
        seen = set()
        while id_ in self.plan.needless and id_ not in seen:
            seen.add(id_)
            id_ = self.blocks[id_].integer("Parent")
        if id_ is None or id_ not in self.blocks or id_ in seen:
            return None
        return _Node(id_, TURN_BACK if id_ in self.plan.below else b"")

    def inheritance(self, id_: int) -> list[Statement | Entity]:
        """The `DontInherit` lines, which go to the helper above: the node would ignore its turn."""
        block = self.blocks[id_]
        return [item for name in block.items if name.startswith("DontInherit") for item in block.all(name)]

    def text(self, node: _Node) -> bytes:
        block, is_above = self.blocks[node.old], node.ending == TURN
        lines = [b"ObjectId %d," % self.ids[node]]
        if parent := self.heir(block.integer("Parent")) if is_above else _Node(node.old):
            lines.append(b"Parent %d," % self.ids[parent])
        if is_above and "Rotation" in ignored_by(block):
            lines += [splice.text_of(splice.whole_span(block, line)).strip() for line in self.inheritance(node.old)]
        if self.keyword(node) == "Bone":
            lines += [b"GeosetId Multiple,", b"GeosetAnimId None,"]
        turn = (self.plan.above if is_above else self.plan.below)[node.old]
        lines.append(self.constants.text(HELPER.fields["Rotation"], turn))
        return b'%b "%b" {\n%b\n}\n' % (self.keyword(node).encode(), self.name(node), b"\n".join(lines))

    def renumbered(self) -> list[Edit]:
        heirs = {id_: self.heir(id_) for id_ in self.blocks}
        mapping = {id_: self.ids[heir] if heir else None for id_, heir in heirs.items()}
        # What names no node must go on doing so.
        mapping |= {id_: id_ + len(self.ids) - len(self.blocks) for id_ in range(len(self.blocks), len(self.ids))}
        own_ids = [self.ids.get(_Node(id_)) for id_ in self.blocks]
        edits = renumber(self.model, Space.NODE, mapping, own_ids=own_ids, rows=[node.old for node in self.ids])
        adopted = [self.blocks[id_] for id_ in self.plan.above]
        own_parents = {block.arg_span(line) for block in adopted if (line := block.statement("Parent"))}
        return [edit for edit in edits if edit.span not in own_parents]

    def relinked(self, id_: int) -> Iterator[Edit]:
        block = self.blocks[id_]
        old = block.integer("Parent")
        new = _Node(id_, TURN) if id_ in self.plan.above else self.heir(old)
        if id_ in self.plan.above:
            yield splice.set_field(self.model, block, "Parent", b"%d" % self.ids[_Node(id_, TURN)])
            if "Rotation" in ignored_by(block):
                yield from (splice.delete(self.model, block, line) for line in self.inheritance(id_))
        if new and old in self.blocks and new != _Node(old) and (line := block.statement("Parent")):
            yield from renamed_in_comments(splice.whole_span(block, line), self.name(_Node(old)), self.name(new))

    def edits(self) -> Iterator[Edit]:
        for keyword, nodes in self.added.items():
            if nodes:
                yield splice.add_block(self.model, keyword, b"".join(map(self.text, nodes)))
        yield from self.renumbered()
        for id_, block in self.blocks.items():
            if id_ in self.plan.needless:
                yield splice.delete(self.model, block, block)
            else:
                yield from self.relinked(id_)
        yield from self.constants.new_clock()


def with_helpers(model: Model, plan: Plan) -> Iterator[Edit]:
    if reason := hierarchy.obstacle_to_renumbering(model):
        node = hierarchy.node_of(model, min([*plan.above, *plan.below, *plan.needless]))
        raise MdlError(f"{described(model, node)} needs a helper to turn it, but {reason}")
    return _Rearrangement(model, plan).edits()

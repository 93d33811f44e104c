"""Operations that exist only in the tests, to try each sort of argument. One file is all that they take."""

import os
import time
from collections.abc import Sequence
from typing import Annotated, Literal

from mdl_ls import progress
from mdl_ls.edits import Change
from mdl_ls.model.spaces import Target
from mdl_ls.ops.engine import NODES, Arg, Operation, Prompt, Result, Source, Vector, Which, source_model
from mdl_ls.schema.nodes import BONE


class Borrow(Operation, frozen=True):
    """Write the arguments in a comment."""

    source: Annotated[Source, Arg("The other model.")]
    node: Annotated[Sequence[Which], Arg("A node of it.", NODES, within="source")] = ()
    parent: Annotated[Which | None, Arg("A bone here.", NODES, only=lambda node: node.kind is BONE)] = None
    offset: Annotated[Vector, Arg("How far.")] = (0.0, 0.0, 0.0)
    factor: Annotated[float, Arg("How much.")] = 1.0
    axis: Annotated[Literal["x", "y", "z"], Arg("Which way.")] = "z"
    reverse: Annotated[bool, Arg("Backwards.")] = False
    name: Annotated[str | None, Arg("What to call it.")] = None

    def obstacle(self, model):
        return None if self.factor else "a factor of 0 leaves nothing"

    def edits(self, model):
        nodes = [target.owner.label for target in NODES.find_all(source_model(self.source), self.node)]
        parent = None if self.parent is None else NODES.find(model, self.parent).owner.label
        comment = f"// {nodes} {parent} {self.offset} {self.factor} {self.axis} {self.reverse} {self.name}\n"
        return Result([Change(0, 0, comment.encode())], f"borrowed {len(nodes)}", [f"took {name}" for name in nodes])

    @classmethod
    def offers(cls, cursor):
        if cursor.heading and cursor.heading.kind is BONE:
            given = dict.fromkeys(["offset", "factor", "axis", "reverse", "name"])
            yield Prompt(
                "Borrow for this bone...", given | {"parent": NODES.index(cursor.model, Target(cursor.heading))}
            )


class Dawdle(Operation, frozen=True):
    """Go on until cancelled."""

    def edits(self, model):
        for _ in progress.steps(range(20_000)):
            time.sleep(0.01)
        return Result([Change(0, 0, b"// Nobody cancelled it.\n")], "dawdled")


class TellProcess(Operation, frozen=True):
    """Say which process is at work."""

    cost = 10_000

    def edits(self, model):
        return Result([], "", [f"process {os.getpid()}"])


class Garble(Operation, frozen=True):
    """Replace some text, as a faulty operation might."""

    old: Annotated[str, Arg("What goes.")]
    new: Annotated[str, Arg("What comes.")]

    def edits(self, model):
        start = model.tree.to_bytes().index(self.old.encode())
        return Result([Change(start, start + len(self.old), self.new.encode())], "garbled")

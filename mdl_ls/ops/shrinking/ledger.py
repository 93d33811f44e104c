"""A model on its way to being smaller, with what each kind of saving has given."""

import zlib
from collections import Counter
from collections.abc import Callable
from copy import copy

from mdl_ls import mdx
from mdl_ls.edits.passes import Passes
from mdl_ls.model import Model
from mdl_ls.model.memo import remembered
from mdl_ls.ops.engine.operation import stored_as_text


def deflated_size(data: bytes) -> int:
    return len(zlib.compress(data))


@remembered
def _deflated_text(model: Model) -> int:
    return deflated_size(model.tree.to_bytes())


class Ledger:
    """Sizes are those of the MDX, which is what a map holds, or of the text where that cannot be converted."""

    def __init__(self, model: Model) -> None:
        self.passes = Passes(model)
        self.saved = Counter[str]()
        try:
            self.is_binary, data = True, mdx.encode(model).data
        except mdx.Unstorable:
            self.is_binary, data = False, model.tree.to_bytes()
        self.size, self.deflated = len(data), deflated_size(data)

    def branch(self) -> "Ledger":
        """One that can go on without changing this."""
        other = copy(self)
        other.passes, other.saved = copy(self.passes), self.saved.copy()
        return other

    def is_no_larger_than(self, other: "Ledger") -> bool:
        """A round number can take more digits, so the text of an MDL file counts as well."""
        own, others = self.passes.model, other.passes.model
        if self.deflated > other.deflated:
            return False
        return not own[stored_as_text] or _deflated_text(own) <= _deflated_text(others)

    def enter(self, kind: str, step: Callable[[Passes], None]) -> bool:
        """Whether the step changed anything."""
        before = self.passes.model
        step(self.passes)
        if (model := self.passes.model) is before:
            return False
        data = mdx.encode(model).data if self.is_binary else model.tree.to_bytes()
        deflated = deflated_size(data)
        self.saved[kind] += self.deflated - deflated
        self.size, self.deflated = len(data), deflated
        return True

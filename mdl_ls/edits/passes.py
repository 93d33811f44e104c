"""Edits that are simplest in several rounds, each on the result of the last."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from mdl_ls.edits.changes import AnyEdit, Prepared, apply, compose, resolve
from mdl_ls.edits.repeated_lines import with_stale_copies_gone
from mdl_ls.edits.splice import text_between
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.syntax import Tree, parse
from mdl_ls.syntax.splicing import Splice, spliced


class _Round:
    """Edits in order. A `Prepared` one has a stand-in, so that its text is not printed unless someone asks."""

    def __init__(self, model: Model, edits: list[AnyEdit]) -> None:
        tree = model.tree
        self._prepared: dict[Change, Prepared] = {}
        try:
            changes = resolve(tree, [self._stand_in(tree, edit) for edit in edits])
        except ValueError:  # Another edit is within the same leaves.
            self._prepared = {}
            changes = resolve(tree, chain(*[edit.alone() if isinstance(edit, Prepared) else [edit] for edit in edits]))
        changes = [change for change in changes if change in self._prepared or _has_effect(tree, change)]
        self._changes = with_stale_copies_gone(model, changes)

    def _stand_in(self, tree: Tree, edit: AnyEdit) -> AnyEdit:
        if not isinstance(edit, Prepared):
            return edit
        change = Change(*tree.range(edit.whole), b"\0%d" % len(self._prepared))
        self._prepared[change] = edit
        return change

    def __bool__(self) -> bool:
        return bool(self._changes)

    def changes(self) -> list[Change]:
        def written(start: int, edit: Prepared) -> Change:
            base = start - edit.whole.start
            return Change(base + edit.span.start, base + edit.span.end, edit.text)

        return [written(each.start, edit) if (edit := self._prepared.get(each)) else each for each in self._changes]

    def done_to(self, tree: Tree) -> Tree:
        splices = [
            Splice(each.start, each.end, edit.leaves if (edit := self._prepared.get(each)) else each.text)
            for each in self._changes
        ]
        return spliced(tree, splices) or parse(apply(tree.to_bytes(), self.changes()))


def _has_effect(tree: Tree, change: Change) -> bool:
    start, end, text = change
    return len(text) != end - start or text != text_between(tree, start, end)


class Passes:
    """A model on its way through rounds of edits. It can stand for its changes, as one round of another."""

    def __init__(self, model: Model) -> None:
        self._first = self._model = model
        self._rounds: list[_Round] = []
        self._unread: _Round | None = None
        self._changes: list[Change] = []
        self._composed = 0
        """How many rounds are in `_changes`."""

    def __iter__(self) -> Iterator[Change]:
        return iter(self.changes)

    def __bool__(self) -> bool:
        """Whether it changes anything."""
        return bool(self._rounds)

    @property
    def changes(self) -> list[Change]:
        """To the first model, and doing all the rounds so far."""
        for each in self._rounds[self._composed :]:
            self._changes = compose(self._changes, each.changes())
        self._composed = len(self._rounds)
        return self._changes

    @property
    def model(self) -> Model:
        """As it is now."""
        if self._unread:
            self._model = Model(self._unread.done_to(self._model.tree), self._model, self._model.given)
            self._unread = None
        return self._model

    def add(self, edits: Iterable[AnyEdit]) -> None:
        """A round of edits to `model`."""
        model = self.model
        if isinstance(edits, Passes) and edits._first is model:  # What it has read need not be read again.
            self._rounds += edits._rounds
            self._model, self._unread = edits._model, edits._unread
        elif new := _Round(model, list(edits)):
            self._rounds.append(new)
            self._unread = new


def in_passes(model: Model, *steps: Callable[[Model], Iterable[AnyEdit]]) -> Passes:
    passes = Passes(model)
    for step in steps:
        passes.add(step(passes.model))
    return passes

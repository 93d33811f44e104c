"""Edits that are simplest in several rounds, each on the result of the last."""

from collections.abc import Callable, Iterable

from mdl_ls.edits.changes import AnyEdit, apply, compose, resolve
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.syntax import Tree, parse

_EDIT_COST = 64 * 1024
"""Editing a tree in one place takes about as long as parsing this many bytes."""


class Passes:
    """A model on its way through rounds of edits."""

    def __init__(self, model: Model) -> None:
        self.changes: list[Change] = []
        """To the first model, and doing all the rounds so far."""
        self._model, self._data = model, model.tree.to_bytes()
        self._unread: list[Change] = []

    @property
    def model(self) -> Model:
        """As it is now."""
        if self._unread:
            tree = _edited(self._model.tree, self._data, self._unread)
            self._data, self._unread = apply(self._data, self._unread), []
            self._model = Model(tree, self._model, self._model.given)
        return self._model

    def add(self, edits: Iterable[AnyEdit]) -> None:
        """A round of edits to `model`."""
        changes = resolve(self.model.tree, edits)
        self._unread = [change for change in changes if change.text != self._data[change.start : change.end]]
        self.changes = compose(self.changes, self._data, self._unread) if self.changes else self._unread


def in_passes(model: Model, *steps: Callable[[Model], Iterable[AnyEdit]]) -> list[Change]:
    """One set of changes to `model` that does all the steps."""
    passes = Passes(model)
    for step in steps:
        passes.add(step(passes.model))
    return passes.changes


def _edited(tree: Tree, data: bytes, changes: list[Change]) -> Tree:
    """Read again only around the changes, where that is cheaper. Blocks elsewhere then keep what is known of them."""
    groups: list[list[Change]] = []
    for change in changes:
        if not groups or change.start - groups[-1][-1].end > _EDIT_COST:
            groups.append([])
        groups[-1].append(change)
    if sum(group[-1].end - group[0].start + _EDIT_COST for group in groups) > len(data):
        return parse(apply(data, changes))
    for group in reversed(groups):
        start, end = group[0].start, group[-1].end
        within = [Change(change.start - start, change.end - start, change.text) for change in group]
        tree = tree.edit(start, end, apply(data[start:end], within))
    return tree

"""Edits that are simplest in several rounds, each on the result of the last."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from mdl_ls.edits.changes import AnyEdit, Respelling, apply, compose, resolve
from mdl_ls.edits.splice import text_between
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.syntax import Leaf, Rows, Segment, Tree, parse
from mdl_ls.syntax.limits import LOOKAHEAD_BYTES

_EDIT_COST = 100
"""Editing a tree in one place takes about as long as reading this many leaves."""
_BYTES_FOR_A_LEAF = 400
"""Rows of numbers are read in bulk, and so many bytes of them take as long as one more leaf."""


class Passes:
    """A model on its way through rounds of edits."""

    def __init__(self, model: Model) -> None:
        self.changes: list[Change] = []
        """To the first model, and doing all the rounds so far."""
        self._first = self._model = model
        self._unread: list[Change] = []
        self._respellings: list[Respelling] = []
        """Of the edits that gave `_unread`."""

    def __iter__(self) -> Iterator[Change]:
        """So it can stand for its changes, as one round of another."""
        return iter(self.changes)

    @property
    def model(self) -> Model:
        """As it is now."""
        if self._unread:
            tree, rest = _respelled(self._model.tree, self._unread, self._respellings)
            self._model = Model(_edited(tree, rest) if rest else tree, self._model, self._model.given)
            self._unread, self._respellings = [], []
        return self._model

    def add(self, edits: Iterable[AnyEdit]) -> None:
        """A round of edits to `model`."""
        tree, listed = self.model.tree, list(edits)
        if not (changes := _effective(tree, resolve(tree, listed))):
            return
        self.changes = compose(self.changes, changes)
        if isinstance(edits, Passes) and edits._first is self._model:  # What it has read need not be read again.
            self._model, self._unread, self._respellings = edits._model, edits._unread, edits._respellings
        else:
            self._unread, self._respellings = changes, [edit for edit in listed if isinstance(edit, Respelling)]


def in_passes(model: Model, *steps: Callable[[Model], Iterable[AnyEdit]]) -> list[Change]:
    """One set of changes to `model` that does all the steps."""
    passes = Passes(model)
    for step in steps:
        passes.add(step(passes.model))
    return passes.changes


def _effective(tree: Tree, changes: list[Change]) -> list[Change]:
    """Without those that write what is there already."""
    if not changes:
        return []
    base = changes[0].start
    old = text_between(tree, base, changes[-1].end)
    return [change for change in changes if change.text != old[change.start - base : change.end - base]]


def _respelled(tree: Tree, changes: list[Change], respellings: list[Respelling]) -> tuple[Tree, list[Change]]:
    """The tree after those changes whose result is known, and the others by its offsets."""
    if not respellings:
        return tree, changes
    known = {tree.range(edit.span): edit for edit in respellings}
    replaced: dict[Segment, dict[Leaf, Rows]] = defaultdict(dict)
    rest, shift = list[Change](), 0
    for start, end, text in changes:
        edit = known.get((start, end))
        if edit and edit.text == text and edit.old not in replaced[edit.span.segment]:
            replaced[edit.span.segment][edit.old] = edit.new
            shift += len(text) - (end - start)
        else:
            rest.append(Change(start + shift, end + shift, text))
    return tree.with_rows(replaced), rest


def _edited(tree: Tree, changes: list[Change]) -> Tree:
    """Read again only around the changes, where that is cheaper. Blocks elsewhere then keep what is known of them."""
    leaves_before = list(accumulate([len(segment.leaves) for segment in tree.segments], initial=0))

    def cost_up_to(offset: int) -> int:
        index = tree.segment_index(offset)
        within = bisect_right(tree.segments[index].offsets, offset - tree.starts[index])
        return leaves_before[index] + within + offset // _BYTES_FOR_A_LEAF

    def cost(start: int, end: int) -> int:
        return cost_up_to(end) - cost_up_to(start)

    groups = [changes[:1]]
    for change in changes[1:]:
        end = groups[-1][-1].end
        if change.start - end > 2 * LOOKAHEAD_BYTES and cost(end, change.start) > _EDIT_COST:
            groups.append([])
        groups[-1].append(change)
    if sum(cost(group[0].start, group[-1].end) + _EDIT_COST for group in groups) > cost(0, tree.size):
        return parse(apply(tree.to_bytes(), changes))
    for group in reversed(groups):
        start, end = group[0].start, group[-1].end
        within = [Change(change.start - start, change.end - start, change.text) for change in group]
        tree = tree.edit(start, end, apply(text_between(tree, start, end), within))
    return tree

"""Edits as replacements of spans, and how they are applied."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple, Self

from mdl_ls.formatter import Change
from mdl_ls.syntax import Leaf, Span, Tree


class Edit(NamedTuple):
    span: Span
    text: bytes


class WholeNumbers(Edit):
    """One that only puts whole numbers in the place of numbers. The text then reads as well as it did."""

    __slots__ = ()


class Prepared(Edit):
    """One whose result is known, so that it need not be read: done alone, it turns the span `whole` into `leaves`."""

    whole: Span
    leaves: list[Leaf]

    def alone(self) -> Iterable[Edit]:
        """As edits that touch no more than they must."""
        return [Edit(self.span, self.text)]


class Unwritten(Prepared):
    """One that brings `Unprinted` rows. Its text is made only if someone reads it."""

    @classmethod
    def of(cls, span: Span, leaves: list[Leaf]) -> Self:
        edit = cls(span, b"")
        edit.whole, edit.leaves = span, leaves
        return edit

    @property
    def text(self) -> bytes:
        return b"".join([leaf.text for leaf in self.leaves])


AnyEdit = Edit | Change
"""An `Edit` lies in one segment. A `Change` goes by the offsets of the file, and may reach across several."""


def resolve(tree: Tree, edits: Iterable[AnyEdit]) -> list[Change]:
    """The edits by file offset, in order. Insertions at one place keep the order given.

    An edit inside a deleted range is dropped, so a caller may renumber everything and also delete some.
    """
    changes: list[Change] = []
    placed = [edit if isinstance(edit, Change) else Change(*tree.range(edit.span), edit.text) for edit in edits]
    for change in sorted(placed, key=lambda change: (change.start, change.start < change.end, -change.end)):
        if not changes or change.start >= changes[-1].end:
            changes.append(change)
        elif change.end > changes[-1].end or (changes[-1].text.strip() and change != changes[-1]):
            raise ValueError(f"edits overlap at offset {change.start}")
    return changes


def apply(data: bytes | bytearray, changes: Iterable[Change]) -> bytes:
    parts: list[bytes | memoryview] = []
    view, position = memoryview(data), 0
    for start, end, text in changes:
        parts += (view[position:start], text)
        position = end
    return b"".join([*parts, view[position:]])


def compose(first: list[Change], second: list[Change]) -> list[Change]:
    """The changes to the original text that do `first`, and then `second`."""
    if not first or not second:
        return first or second
    placed: list[_Placed] = []
    shift = 0
    for start, end, text in first:
        placed.append(_Placed(start + shift, start + shift + len(text), text, replaced=end - start))
        shift += len(text) - (end - start)
    placed += [_Placed(start, end, text, replaced=None) for start, end, text in second]
    changes, shift = [], 0
    for start, end, group in _touching(placed):
        growth = sum([len(each.text) - each.replaced for each in group if each.replaced is not None])
        text = group[0].text if len(group) == 1 else _text_after(start, end, group)
        changes.append(Change(start - shift, end - shift - growth, text))
        shift += growth
    return changes


class _Placed(NamedTuple):
    """A change of either round, by its place in the text between them."""

    start: int
    end: int
    text: bytes
    replaced: int | None
    """For one of the first round, how many bytes stood there before."""


def _touching(placed: list[_Placed]) -> Iterator[tuple[int, int, list[_Placed]]]:
    """The changes that touch each other, after where they start and end."""
    group, end = list[_Placed](), 0
    for each in sorted(placed, key=attrgetter("start")):
        if group and each.start > end:
            yield group[0].start, end, group
            group = []
        group.append(each)
        end = max(end, each.end)
    yield group[0].start, end, group


def _text_after(start: int, end: int, group: list[_Placed]) -> bytes:
    """Here the second round replaces all that the first did not write, so no other text is needed."""
    middle, later = bytearray(end - start), []
    for each in group:
        if each.replaced is None:
            later.append(Change(each.start - start, each.end - start, each.text))
        else:
            middle[each.start - start : each.end - start] = each.text
    return apply(middle, later)

"""Edits as replacements of spans, and how they are applied."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from mdl_ls.formatter import Change
from mdl_ls.syntax import Span, Tree


class Edit(NamedTuple):
    span: Span
    text: bytes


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


def apply(data: bytes, changes: Iterable[Change]) -> bytes:
    parts: list[bytes | memoryview] = []
    view, position = memoryview(data), 0
    for start, end, text in changes:
        parts += (view[position:start], text)
        position = end
    return b"".join([*parts, view[position:]])


def compose(first: list[Change], middle: bytes, second: list[Change]) -> list[Change]:
    """The changes to the original text that do `first`, which gives `middle`, and then `second`."""
    placed: list[_Placed] = []
    shift = 0
    for change in first:
        growth = len(change.text) - (change.end - change.start)
        placed.append(_Placed(change.start + shift, change.end + shift + growth, growth, None))
        shift += growth
    placed += [_Placed(change.start, change.end, 0, change.text) for change in second]
    groups: list[_Group] = []
    for start, end, growth, later_text in sorted(placed, key=attrgetter("start")):
        if not groups or start > groups[-1].end:
            groups.append(_Group(start, end))
        group = groups[-1]
        group.end = max(group.end, end)
        group.growth += growth
        if later_text is not None:
            group.later.append(Change(start - group.start, end - group.start, later_text))
    changes, shift = [], 0
    for group in groups:
        text = apply(middle[group.start : group.end], group.later)
        changes.append(Change(group.start - shift, group.end - shift - group.growth, text))
        shift += group.growth
    return changes


class _Placed(NamedTuple):
    """A change of either round, by its place in the text between them."""

    start: int
    end: int
    growth: int
    later_text: bytes | None


@dataclass
class _Group:
    """Changes of both rounds that touch each other."""

    start: int
    end: int
    growth: int = 0
    later: list[Change] = field(default_factory=list)

"""Edits as replacements of spans, and how they are applied."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from mdl_ls.formatter import Change
from mdl_ls.syntax import Span, Tree


class Edit(NamedTuple):
    span: Span
    text: bytes


def resolve(tree: Tree, edits: Iterable[Edit]) -> list[Change]:
    """The edits by file offset, in order. Insertions at one place keep the order given.

    An edit inside a deleted range is dropped, so a caller may renumber everything and also delete some.
    """
    changes: list[Change] = []
    placed = [Change(*tree.range(edit.span), edit.text) for edit in edits]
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
    shifts = accumulate((len(text) - (end - start) for start, end, text in first), initial=0)
    made = [(c.start + shift, c.start + shift + len(c.text), c, None) for c, shift in zip(first, shifts, strict=False)]
    groups: list[_Group] = []
    for start, end, earlier, later in sorted([*made, *((c.start, c.end, None, c) for c in second)], key=itemgetter(0)):
        if not groups or start > groups[-1].end:
            groups.append(_Group(start, end))
        group = groups[-1]
        group.end = max(group.end, end)
        if earlier:
            group.growth += len(earlier.text) - (earlier.end - earlier.start)
        elif later:
            group.later.append(Change(start - group.start, end - group.start, later.text))
    changes, shift = [], 0
    for group in groups:
        text = apply(middle[group.start : group.end], group.later)
        changes.append(Change(group.start - shift, group.end - shift - group.growth, text))
        shift += group.growth
    return changes


@dataclass
class _Group:
    """Changes of both rounds that touch each other."""

    start: int
    end: int
    growth: int = 0
    later: list[Change] = field(default_factory=list)

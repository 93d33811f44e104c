"""The tables that have a row for each node: pivots and bind poses."""

from collections.abc import Iterator, Sequence

from mdl_ls.edits import layout
from mdl_ls.edits.text import Edit
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.schema import geometry
from mdl_ls.syntax import Span

_ORIGIN = b"{ 0, 0, 0 },"
_IDENTITY = b"{ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 },"


def rearrange_node_rows(model: Model, rows: Sequence[int | None]) -> Iterator[Edit]:
    """`rows` has, for each new id, the old row to take, or None. Rows after those of the nodes stay at the end."""
    ids = set(model[spaces.node_ids])
    used = max(len(ids), *(row + 1 for row in rows if row is not None), 0)
    for pivots in model.blocks(geometry.PIVOT_POINTS)[:1]:
        yield from _rearranged(model, pivots, layout.row_spans(pivots), rows, used, _ORIGIN)
    for pose in model.blocks(geometry.BIND_POSE)[:1]:
        if table := pose.child("Matrices"):
            yield from _rearranged(model, table, layout.row_spans(table), rows, used, _IDENTITY)
        else:
            slots = [layout.whole_span(pose, item) for item in pose.all("Matrix")]
            yield from _rearranged(model, pose, slots, rows, used, b"Matrix " + _IDENTITY)


def _rearranged(
    model: Model, table: Entity, slots: list[Span], rows: Sequence[int | None], used: int, blank: bytes
) -> Iterator[Edit]:
    order = [*rows, *range(used, len(slots))]
    # A table that was too short stays so: a made-up pivot would hide that one is missing.
    while order and (order[-1] or 0) >= len(slots) and order[-1] is not None:
        order.pop()
    texts = [blank if row is None or not 0 <= row < len(slots) else layout.text_of(slots[row]) for row in order]
    for index, slot in enumerate(slots):
        if index >= len(order):
            yield layout.rewrite(model, slot, b"")
        elif order[index] != index:
            yield layout.move(model, texts[index], slot)
    if len(order) > len(slots):
        yield layout.append(model, table, b"\n".join(text.strip() for text in texts[len(slots) :]))
    if len(order) != len(slots):
        yield from layout.set_counts(table, len(order))

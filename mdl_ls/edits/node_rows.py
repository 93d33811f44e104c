"""The tables that have a row for each node: pivots and bind poses."""

from collections.abc import Iterator, Sequence

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.tables import Table
from mdl_ls.schema import geometry
from mdl_ls.syntax import Span, tokenize

_ORIGIN = b"{ 0, 0, 0 },"
_IDENTITY = b"{ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 },"


def _tables(model: Model) -> Iterator[tuple[Entity, list[Span], bytes]]:
    """Each with its rows, and the row for a new node."""
    for pivots in model.blocks(geometry.PIVOT_POINTS)[:1]:
        yield pivots, Table(pivots).slots(), _ORIGIN
    for pose in model.blocks(geometry.BIND_POSE)[:1]:
        if table := pose.child("Matrices"):
            yield table, Table(table).slots(), _IDENTITY
        else:
            yield pose, [splice.whole_span(pose, item) for item in pose.all("Matrix")], b"Matrix " + _IDENTITY


def detach_spare_comments(model: Model, rows: Sequence[int | None]) -> Iterator[Edit]:
    """Moves the comments of the rows that `rearrange_node_rows` would drop to lines of their own, above them."""
    kept, used = set(rows), _rows_of_nodes(model, rows)
    for table, slots, _ in _tables(model):
        for slot in [slot for row, slot in enumerate(slots[:used]) if row not in kept]:
            if comments := splice.comments_in(slot):
                start = splice.line_start(model, table)
                row = b" ".join(token.text for token in tokenize(splice.text_of(slot)) if token.kind != "comment")
                yield Edit(slot, start + start.join([*comments, row]))


def _rows_of_nodes(model: Model, rows: Sequence[int | None]) -> int:
    return max(len(set(model[spaces.node_ids])), *(row + 1 for row in rows if row is not None), 0)


def rearrange_node_rows(model: Model, rows: Sequence[int | None]) -> Iterator[Edit]:
    """`rows` has, for each new id, the old row to take, or None. Rows after those of the nodes stay at the end."""
    for table, slots, blank in _tables(model):
        yield from _rearranged(model, table, slots, rows, _rows_of_nodes(model, rows), blank)


def _rearranged(
    model: Model, table: Entity, slots: list[Span], rows: Sequence[int | None], used: int, blank: bytes
) -> Iterator[Edit]:
    order = [*rows, *range(used, len(slots))]
    # A table that was too short stays so: a made-up pivot would hide that one is missing.
    while order and (order[-1] or 0) >= len(slots) and order[-1] is not None:
        order.pop()
    texts = [blank if row is None or not 0 <= row < len(slots) else splice.text_of(slots[row]) for row in order]
    for index, slot in enumerate(slots):
        if index >= len(order):
            yield splice.rewrite(model, slot, b"")
        elif order[index] != index:
            yield splice.move(model, texts[index], slot)
    if len(order) > len(slots):
        yield splice.append(model, table, b"\n".join(text.strip() for text in texts[len(slots) :]))
    if len(order) != len(slots):
        yield from splice.set_counts(table, len(order))

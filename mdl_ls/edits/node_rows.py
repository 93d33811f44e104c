"""The tables that have a row for each node: pivots and bind poses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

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


class NodeRow(NamedTuple):
    pivot: bytes
    """With its comment."""
    pose: bytes
    """Without any keyword."""


def complete_pivots(model: Model) -> Iterator[Edit]:
    """Gives each node without a row the origin, which is what it turns about."""
    ids, table = model[spaces.node_ids], model.first(geometry.PIVOT_POINTS)
    present = table.row_count if table else 0
    wanted = max([id_ + 1 for id_ in ids if id_ < 2 * len(ids)], default=0)
    if wanted <= present:
        return
    text = _ORIGIN * (wanted - present)
    if table:
        yield splice.append(model, table, text)
        yield from splice.set_counts(table, wanted)
    else:
        yield splice.add_block(model, "PivotPoints", b"PivotPoints %d{%b}" % (wanted, text))


def read_node_rows(model: Model, with_poses: bool) -> dict[int, NodeRow]:
    """By id, where each node has a pivot. A node without a bind matrix is bound unturned, at its pivot."""
    if not model[spaces.node_ids]:
        return {}
    (pivots, slots, _), *poses = _tables(model)
    if not with_poses:
        return {id_: NodeRow(splice.text_of(slots[id_]), _IDENTITY) for id_ in model[spaces.node_ids]}
    matrices = [splice.text_of(slot).strip() for _, rows, _ in poses for slot in rows]
    found = {}
    for id_ in model[spaces.node_ids]:
        at_pivot = b"{ 1, 0, 0, 0, 1, 0, 0, 0, 1, %b }," % b", ".join(Table(pivots).value_texts(id_))
        pose = matrices[id_].removeprefix(b"Matrix").lstrip() if id_ < len(matrices) else at_pivot
        found[id_] = NodeRow(splice.text_of(slots[id_]), pose if pose.count(b"{") == 1 else at_pivot)
    return found


def write_node_rows(model: Model, rows: Mapping[int, NodeRow]) -> Iterator[Edit]:
    for table, slots, blank in _tables(model):
        for id_, row in rows.items():
            text = row.pivot if table.kind is geometry.PIVOT_POINTS else blank.removesuffix(_IDENTITY) + row.pose
            yield splice.move(model, text, slots[id_])

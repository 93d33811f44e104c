"""What the parts share while a text becomes an MDX: its comments, its numbers, and the reasons to refuse it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mdl_ls.errors import MdlError
from mdl_ls.mdx import nans
from mdl_ls.mdx.table_numbers import TableNumbers, misfits, wrapped
from mdl_ls.model import Entity
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.tables import Table, row_text
from mdl_ls.syntax import Leaf, Span, Statement, Tree, excerpt

T = TypeVar("T")

TOO_LARGE_FOR_FLOAT = "this number is too large for MDX, whose floats end at about 3.4e38"
_MOST_FAULTS = 1000
_NO_ITEMS: dict[str, mdx_comments.Item] = {}


class Remark(NamedTuple):
    span: Span
    message: str


class Unstorable(MdlError):
    """The text has no one binary meaning. Without `faults`, part of it cannot be read, which the rules explain."""

    def __init__(self, faults: Sequence[Remark] = ()) -> None:
        super().__init__(faults[0].message if faults else "part of the model cannot be read")
        self.faults = faults


def limits(size: int) -> tuple[int, int]:
    """The whole numbers that fit in this many bytes. Those of 32 bits may be spelled with or without a sign."""
    return -(2**31) if size == 4 else 0, 256**size - 1


def out_of_range(name: str, size: int) -> str:
    return "MDX stores `{}` as whole numbers from {} to {}".format(name, *limits(size))


def word(number: int) -> bytes:
    return (number & 0xFFFFFFFF).to_bytes(4, "little")


class Writer:
    def __init__(self, tree: Tree, entities: list[Entity], version: int) -> None:
        self.version = version
        self.numbers = TableNumbers(entities)
        self.faults: list[Remark] = []
        self.notices: list[Remark] = []
        self.positions: dict[str, dict[Entity, int]] = {}
        """For each id that the text may leave out, what it then is."""
        self.file_items: list[mdx_comments.Item] = []
        self._items: dict[Leaf, dict[str, mdx_comments.Item]] = {}
        for item in mdx_comments.all_items(tree):
            if fault := item.fault:
                self.refuse(item.span, fault)
            elif item.name in mdx_comments.OF_THE_FILE:
                self.file_items.append(item)
            elif item.subject:
                self._items.setdefault(item.subject, {})[item.name] = item

    def refuse(self, span: Span, message: str) -> None:
        """The work goes on, with any bytes in the faulty place, so that the user hears of all faults at once."""
        self.faults.append(Remark(span, message))
        if len(self.faults) >= _MOST_FAULTS:
            raise Unstorable(self.faults)

    def items(self, leaf: Leaf) -> dict[str, mdx_comments.Item]:
        return self._items.get(leaf, _NO_ITEMS)

    def value(self, item: mdx_comments.Item, read: Callable[[bytes], T]) -> T | None:
        try:
            return read(item.value)
        except (ValueError, OverflowError):
            self.refuse(item.span, f"`{item.name}` cannot be `{excerpt(item.value)}` in this `// mdx:` comment")
            return None

    def noted(self, leaf: Leaf, name: str, read: Callable[[bytes], T]) -> T | None:
        """The value of an item in the comment that trails this leaf."""
        item = self._items.get(leaf, _NO_ITEMS).get(name)
        return None if item is None else self.value(item, read)

    def agreed(self, entity: Entity, what: str, values: Sequence[tuple[Statement, T]]) -> T:
        """The value that one or more lines give for one field."""
        _, first = values[0]
        for statement, value in values[1:]:
            if value != first:
                self.refuse(entity.name_span(statement), f"{what} is given twice, and MDX has room for one value")
        return first

    def integers(self, table: Entity, size: int, least: int | None = None) -> NDArray[np.unsignedinteger]:
        numbers = self.numbers.exact(table)
        stored, (usual_least, most) = wrapped(numbers, f"<u{size}"), limits(size)
        if (stored != numbers).any() and len(wrong := misfits(numbers, least or usual_least, most)):
            self.refuse(Table(table).number_span(int(wrong[0])), out_of_range(table.field.name, size))
        return stored

    def floats(self, table: Entity, stride: int = 0) -> bytes:
        """A table or, with the `stride` of its keys, a track."""
        stored = self.numbers.stored(table)
        if not self.numbers.all_finite and len(stored):
            values = stored.reshape(-1, stride)[:, 1:] if stride else stored
            self._refuse_overflow(table, stride)
            self.noted(table.head, "nan", lambda text: nans.restore_nans(values, mdx_comments.whole_numbers(text)))
        return stored.tobytes()

    def _refuse_overflow(self, table: Entity, stride: int) -> None:
        infinite = np.isinf(self.numbers.stored(table))
        if stride:
            infinite[::stride] = False
        if not infinite.any():
            return
        end = 0
        for rows in table.rows:
            start, end = end, end + rows.count * rows.shape.numbers
            indices = np.flatnonzero(infinite[start:end])
            tokens = row_text.number_tokens(rows) if len(indices) else []
            if token := next((tokens[index] for index in indices if tokens[index].kind != "non_finite"), None):
                self.refuse(table.segment.span(rows, token), TOO_LARGE_FOR_FLOAT)
                return

"""The two values whose size varies: a counted list, and a mode that decides what follows it."""

import struct
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from doo_support.errors import Damage, Refusal, counted, wrong_value
from doo_support.kind import NUMBERS, Column, Kind, Run, Schema, Variable, first_misfit
from doo_support.record import Default, Field, Record
from doo_support.scalars import I32

INT32 = struct.Struct("<i")


def read_int32(data: bytes, offset: int) -> int:
    I32.skip(data, offset)
    number: int = INT32.unpack_from(data, offset)[0]
    return number


class List(Variable):
    """A count, then that many items."""

    usual = INT32.pack(0)

    def __init__(self, item: Kind) -> None:
        self.item = item
        self._item_size = None if item.dtype.hasobject else item.dtype.itemsize

    def skip(self, data: bytes, offset: int) -> int:
        count = _read_count(data, offset)
        end = offset + INT32.size
        if count * (self._item_size or INT32.size) > len(data) - end:
            raise Damage(offset, f"a count of {count:,} cannot fit in the {counted(len(data) - end, 'byte')} left")
        if self._item_size:
            return end + count * self._item_size
        for index in range(count):
            try:
                end = self.item.skip(data, end)
            except Damage as damage:
                damage.path = f"[{index}]{damage.path}"
                raise
        return end

    def read_items(self, data: bytes, offset: int) -> Run:
        """The items of one list, as far as they can be read."""
        try:
            count = _read_count(data, offset)
        except Damage as damage:
            return self.item.read(data, offset, 0)._replace(damage=damage)
        run = self.item.read(data, offset + INT32.size, count)
        if run.damage:
            run.damage.reason += f" (read {len(run.column):,} of the {count:,} announced at byte {offset})"
        return run

    def write_items(self, items: Column) -> bytes:
        return INT32.pack(len(items)) + self.item.write(items)

    def flatten(self, cells: list[bytes]) -> tuple[Column, list[int]]:
        """The items of all these lists in one column, and the bounds of each list in it."""
        bounds = [0, *accumulate(INT32.unpack_from(cell)[0] for cell in cells)]
        return self.item.read(b"".join(cell[INT32.size :] for cell in cells), 0, bounds[-1]).column, bounds

    def render_cells(self, cells: list[bytes]) -> list[str]:
        items, bounds = self.flatten(cells)
        texts = self.item.render(items)
        return [f"[{', '.join(texts[start:end])}]" for start, end in pairwise(bounds)]

    def parse(self, values: list[Any]) -> Column:
        if (index := first_misfit(values, [list])) is not None:
            raise wrong_value(index, "a list", values[index])
        bounds = [0, *accumulate(map(len, values))]
        try:
            items = self.item.parse([item for value in values for item in value])
        except Refusal as refusal:
            index = bisect_right(bounds, refusal.index) - 1
            raise refusal.within(index, f"[{refusal.index - bounds[index]}]") from None
        return self.from_cells([self.write_items(items[start:end]) for start, end in pairwise(bounds)])

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}


def _read_count(data: bytes, offset: int) -> int:
    count = read_int32(data, offset)
    if count < 0:
        raise Damage(offset, f"the count is negative ({count})")
    return count


class Modes(Variable):
    """A mode number, then the fields of that mode."""

    def __init__(self, modes: dict[int, tuple[str, list[Field]]], usual_mode: int) -> None:
        description = " ".join(f"{mode}: {meaning}." for mode, (meaning, _) in modes.items())
        tag = Field("mode", I32, Default.REQUIRED, description)
        owners = {field.name: f"for mode {mode}" for mode, (_, fields) in modes.items() for field in fields}
        self.records = {
            mode: Record(
                replace(tag, default=mode) if mode == usual_mode else tag,
                *fields,
                absent={name: owner for name, owner in owners.items() if all(name != own.name for own in fields)},
            )
            for mode, (_, fields) in modes.items()
        }
        self._usual_mode = usual_mode
        self._known = f"one of {', '.join(map(str, modes))}"
        self.usual = self.parse([{}])[0]

    def skip(self, data: bytes, offset: int) -> int:
        mode = read_int32(data, offset)
        if mode not in self.records:
            raise Damage(offset, f"the mode is {mode}, not {self._known}")
        return self.records[mode].skip(data, offset)

    def render_cells(self, cells: list[bytes]) -> list[str]:
        texts: dict[bytes, str] = {}
        for mode, record in self.records.items():
            own = [cell for cell in cells if cell.startswith(INT32.pack(mode))]
            texts.update(zip(own, record.render(record.read(b"".join(own), 0, len(own)).column), strict=True))
        return [texts[cell] for cell in cells]

    def parse(self, values: list[Any]) -> Column:
        places: dict[int, list[int]] = {}
        for index, value in enumerate(values):
            if not isinstance(value, dict):
                raise wrong_value(index, "an object", value)
            mode = value.get("mode", self._usual_mode)
            if type(mode) not in NUMBERS or mode not in self.records:
                raise wrong_value(index, self._known, mode).within(index, ".mode")
            places.setdefault(int(mode), []).append(index)
        cells = [b""] * len(values)
        for mode, indexes in places.items():
            record = self.records[mode]
            try:
                parsed = record.parse([values[index] for index in indexes])
            except Refusal as refusal:
                raise refusal.within(indexes[refusal.index], "") from None
            for index, cell in zip(indexes, record.cells(parsed), strict=True):
                cells[index] = cell
        return self.from_cells(cells)

    def schema(self) -> Schema:
        options = {mode: record.schema() for mode, record in self.records.items()}
        for mode, option in options.items():
            option["properties"]["mode"]["const"] = mode
        return {"oneOf": list(options.values())}

"""Numbers, vectors and four-letter ids, in JSON forms that lose no bit."""

import json
import math
import re
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np
import orjson

from doo_support.errors import Refusal, quote, wrong_value
from doo_support.kind import NUMBERS, Column, Kind, Schema, first_misfit, map_distinct

_NAMED_BITS = {"NaN": 0x7FC00000, "Infinity": 0x7F800000, "-Infinity": 0xFF800000}
_BITS_NAME = {bits: name for name, bits in _NAMED_BITS.items()}
_HEX_NON_FINITE = "0x[7fF][fF][89a-fA-F][0-9a-fA-F]{5}"
_RADIANS_PER_DEGREE = math.pi / 180


class Number(Kind):
    def dump(self, column: Column) -> str:
        """A whole column, of any shape, as one JSON array without spaces."""
        return orjson.dumps(np.ascontiguousarray(column), option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def render(self, column: Column) -> list[str]:
        return self.dump(column)[1:-1].split(",") if len(column) else []


class Integer(Number):
    def __init__(self, dtype: str) -> None:
        self.dtype = np.dtype(dtype)
        limits = np.iinfo(self.dtype)
        self.low, self.high = int(limits.min), int(limits.max)

    def parse(self, values: list[Any]) -> Column:
        misfit = first_misfit(values, NUMBERS)
        numbers = np.array(values[:misfit], np.float64)
        wrong = np.flatnonzero((numbers < self.low) | (numbers > self.high) | (numbers != np.floor(numbers)))
        if (index := int(wrong[0]) if len(wrong) else misfit) is not None:
            raise wrong_value(index, f"a whole number from {self.low} to {self.high}", values[index])
        return numbers.astype(self.dtype)

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}


class Integer24(Kind):
    """Three signed bytes, for which NumPy has no type."""

    dtype = np.dtype("V3")

    def __init__(self) -> None:
        self._wide = Integer("<i4")
        self._wide.low, self._wide.high = -(1 << 23), (1 << 23) - 1

    def render(self, column: Column) -> list[str]:
        return [str(int.from_bytes(cell, "little", signed=True)) for cell in column.tolist()]

    def parse(self, values: list[Any]) -> Column:
        return self.from_cells([n.to_bytes(3, "little", signed=True) for n in self._wide.parse(values).tolist()])

    def schema(self) -> Schema:
        return self._wide.schema()


class Float(Number):
    """A float32, shown as the shortest decimal that reads back to it, or as a string if it is not finite."""

    dtype = np.dtype("<f4")

    def shown(self, column: Column) -> Column:
        return column

    def stored(self, numbers: Column) -> Column:
        # A decimal was rounded once already, to a float64. If that lies just halfway between two float32s, a second
        # rounding can go the wrong way (it does for 7.038531e-26), so lean to the side on which the decimal lies.
        for index in np.flatnonzero(numbers.view(np.uint64) & 0x1FFFFFFF == 0x10000000):
            number = float(numbers[index])
            if side := Decimal(repr(number)).compare(Decimal(number)):
                numbers[index] = math.nextafter(number, math.copysign(math.inf, side))
        return numbers.astype(self.dtype)

    def dump(self, column: Column) -> str:
        column = np.ascontiguousarray(column)
        text = super().dump(self.shown(column))
        odd = column.view("<u4")[~np.isfinite(column)]
        if not len(odd):
            return text
        names = map_distinct(odd, lambda bits: f'"{_BITS_NAME.get(bits) or hex(bits)}"')
        return text.replace("null", "%s") % tuple(names)  # orjson writes null for each

    def parse(self, values: list[Any]) -> Column:
        odd = enumerate(values) if first_misfit(values, NUMBERS) is not None else ()
        spelled = {index: _bits(index, value) for index, value in odd if type(value) not in NUMBERS}
        numbers = [value if type(value) in NUMBERS else 0.0 for value in values] if spelled else values
        with np.errstate(all="ignore"):
            column = self.stored(np.array(numbers, np.float64))
        for index in np.flatnonzero(~np.isfinite(column)):
            if math.isfinite(values[index]):
                raise Refusal(int(index), f"is too large for a 32-bit float: {quote(values[index])}")
            raise Refusal(int(index), 'is not finite; if that is meant, write "NaN" or "Infinity" in quotes')
        column.view("<u4")[list(spelled)] = list(spelled.values())
        return column

    def schema(self) -> Schema:
        return {"type": ["number", "string"], "pattern": f"^({'|'.join(_NAMED_BITS)}|{_HEX_NON_FINITE})$"}


def _bits(index: int, value: object) -> int:
    if isinstance(value, str):
        if value in _NAMED_BITS:
            return _NAMED_BITS[value]
        if re.fullmatch(_HEX_NON_FINITE, value):
            return int(value, 16)
    raise wrong_value(index, "a number", value)


class Angle(Float):
    """Radians in the file; in JSON, degrees with the fewest decimals that lead back to the same bits."""

    def stored(self, numbers: Column) -> Column:
        return (numbers * _RADIANS_PER_DEGREE).astype(self.dtype)

    def shown(self, column: Column) -> Column:
        with np.errstate(all="ignore"):
            degrees = column.astype(np.float64) / _RADIANS_PER_DEGREE
            pending = np.flatnonzero(np.isfinite(column))
            # An angle too small for these decimals keeps all its float64 digits, which always lead back.
            for decimals in range(23):
                rounded = degrees[pending].round(decimals)
                fits = self.stored(rounded) == column[pending]
                degrees[pending[fits]] = rounded[fits]
                pending = pending[~fits]
                if not len(pending):
                    break
        return degrees


class Vector(Kind):
    def __init__(self, item: Number, size: int) -> None:
        self.item = item
        self.size = size
        self.dtype = np.dtype((item.dtype, (size,)))

    def render(self, column: Column) -> list[str]:
        if not len(column):
            return []
        return self.item.dump(column)[1:-1].replace(",", ", ").replace("], ", "]\n").split("\n")

    def parse(self, values: list[Any]) -> Column:
        if (index := first_misfit(values, [list], self.size)) is not None:
            raise wrong_value(index, f"a list of {self.size} numbers", values[index])
        try:
            return self.item.parse(list(chain.from_iterable(values))).reshape(-1, self.size)
        except Refusal as refusal:
            index, place = divmod(refusal.index, self.size)
            raise refusal.within(index, f"[{place}]") from None

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema(), "minItems": self.size, "maxItems": self.size}


class Id(Kind):
    """Four bytes, shown as the four characters with those codes."""

    dtype = np.dtype("S4")

    def render(self, column: Column) -> list[str]:
        return map_distinct(column.view("<u4"), lambda number: json.dumps(id_text(number)))

    def parse(self, values: list[Any]) -> Column:
        if (index := first_misfit(values, [str], 4)) is not None:
            raise wrong_value(index, 'an id of four characters, such as "LTlt"', values[index])
        try:
            return np.frombuffer("".join(values).encode("latin-1"), self.dtype)
        except UnicodeEncodeError as error:
            index = error.start // 4
            raise wrong_value(index, "an id in Latin letters and digits", values[index]) from None

    def schema(self) -> Schema:
        return {"type": "string", "minLength": 4, "maxLength": 4, "pattern": "^[\\u0000-\\u00ff]*$"}


def id_text(number: int) -> str:
    return number.to_bytes(4, "little").decode("latin-1")


U8, U16, U32, I32 = Integer("u1"), Integer("<u2"), Integer("<u4"), Integer("<i4")
I24, FLOAT, ANGLE, ID = Integer24(), Float(), Angle(), Id()

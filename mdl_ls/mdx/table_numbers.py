"""The numbers of all tables and tracks of a text, decoded together: a NumPy call for each would cost more than they."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mdl_ls.model import Entity
from mdl_ls.model.tables import decoding
from mdl_ls.schema import TRACK
from mdl_ls.syntax import Rows
from mdl_ls.syntax.rows import CHUNK_BYTES

_LAST_OF_LIST = re.compile(rb"[ \t\r\n]*+(?:0|[1-9]\d*+)")


def _decoded(leaves: list[Rows]) -> Iterator[decoding.Floats]:
    batch: list[bytes] = []
    size = 0
    for rows in leaves:
        # The last number of a long list has no comma, and nothing else is odd about it.
        in_bulk = "stored" not in rows.memo and (rows.fits_json or _LAST_OF_LIST.fullmatch(rows.text))
        if in_bulk:
            batch.append(rows.text if rows.fits_json else rows.text + b",")
            size += len(rows.text)
        if batch and (not in_bulk or size >= CHUNK_BYTES or rows is leaves[-1]):
            yield decoding.exact_numbers(Rows(b"".join(batch), fits_json=True))
            batch, size = [], 0
        if not in_bulk:
            yield rows.memo["stored"] if "stored" in rows.memo else decoding.exact_numbers(rows)


def misfits(numbers: decoding.Floats, least: int, most: int) -> NDArray[np.intp]:
    """The indices of the numbers that are not whole ones within these bounds."""
    return np.flatnonzero(~((numbers >= least) & (numbers <= most) & (numbers == np.rint(numbers))))


def wrapped(numbers: decoding.Floats, dtype: str) -> NDArray[np.unsignedinteger]:
    """Whole numbers as stored, so that -1 and 4294967295 are the same."""
    with np.errstate(invalid="ignore"):
        return numbers.astype(np.int64).astype(dtype)


class TableNumbers:
    def __init__(self, entities: list[Entity]) -> None:
        self._ranges: dict[Entity, slice] = {}
        leaves: list[Rows] = []
        key_runs: list[tuple[int, int, int]] = []
        end = 0
        for entity in entities:
            start = end
            for rows in entity.rows:
                stride = rows.shape.numbers
                if entity.kind is TRACK:
                    key_runs.append((end, rows.count, stride))
                end += rows.count * stride
            if end > start:
                leaves += entity.rows
                self._ranges[entity] = slice(start, end)
        self._exact, end = np.empty(end), 0
        for numbers in _decoded(leaves):
            self._exact[end : end + len(numbers)] = numbers
            end += len(numbers)
        with np.errstate(over="ignore"):
            self._stored = self._exact.astype("<f4")
        self.all_finite = bool(np.isfinite(self._stored).all())
        starts, counts, strides = np.array(key_runs, np.int64).reshape(-1, 3).T
        firsts = np.cumsum(counts) - counts
        places = np.repeat(starts - firsts * strides, counts) + np.arange(counts.sum()) * np.repeat(strides, counts)
        times = self._exact[places]
        self.all_times_fit = not len(misfits(times, -(2**31), 2**32 - 1))
        self._stored.view("<u4")[places] = wrapped(times, "<u4")

    def exact(self, table: Entity) -> decoding.Floats:
        return self._exact[self._ranges.get(table, slice(0))]

    def stored(self, table: Entity) -> NDArray[np.float32]:
        """As 32-bit floats, with the bits of an integer in the place of each key's time."""
        return self._stored[self._ranges.get(table, slice(0))]

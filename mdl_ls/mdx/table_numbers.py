"""The numbers of all tables and tracks of a text, decoded together: a NumPy call for each would cost more than they."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdl_ls.model import Entity
from mdl_ls.model.tables import Floats, decoding
from mdl_ls.schema import TRACK
from mdl_ls.syntax import Rows
from mdl_ls.syntax.rows import CHUNK_BYTES

_LAST_OF_LIST = re.compile(rb"[ \t\r\n]*+(?:0|[1-9]\d*+)")


def _decoded(leaves: list[Rows]) -> Iterator[Floats]:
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


def misfits(numbers: Floats, least: int, most: int) -> NDArray[np.intp]:
    """The indices of the numbers that are not whole ones within these bounds."""
    return np.flatnonzero(~((numbers >= least) & (numbers <= most) & (numbers == np.rint(numbers))))


def wrapped(numbers: Floats, dtype: str) -> NDArray[np.unsignedinteger]:
    """Whole numbers as stored, so that -1 and 4294967295 are the same."""
    with np.errstate(invalid="ignore"):
        return numbers.astype(np.int64).astype(dtype)


def _gathered(tables: list[Entity], dtype: str) -> NDArray[Any]:
    """Their numbers, one table after the other."""
    array, end = np.empty(sum([table.number_count for table in tables]), dtype), 0
    for numbers in _decoded([rows for table in tables for rows in table.rows]):
        array[end : (end := end + len(numbers))] = numbers
    return array


def _shared_out(array: NDArray[Any], tables: list[Entity]) -> dict[Entity, NDArray[Any]]:
    end = 0
    return {table: array[end : (end := end + table.number_count)] for table in tables}


class TableNumbers:
    @np.errstate(over="ignore")
    def __init__(self, entities: list[Entity]) -> None:
        tracks: list[Entity] = []
        lists: list[Entity] = []
        vectors: list[Entity] = []
        for entity in entities:
            if entity.rows:
                (tracks if entity.kind is TRACK else lists if entity.field.type.integer else vectors).append(entity)
        keys, stored_vectors = _gathered(tracks, "f8"), _gathered(vectors, "<f4")
        stored_keys, places = (
            keys.astype("<f4"),
            decoding.time_indices([rows for track in tracks for rows in track.rows]),
        )
        self.all_finite = bool(np.isfinite(stored_keys).all() and np.isfinite(stored_vectors).all())
        self.all_times_fit = not len(misfits(keys[places], -(2**31), 2**32 - 1))
        stored_keys.view("<u4")[places] = wrapped(keys[places], "<u4")
        self._exact = _shared_out(keys, tracks) | _shared_out(_gathered(lists, "f8"), lists)
        self._stored = _shared_out(stored_keys, tracks) | _shared_out(stored_vectors, vectors)

    def exact(self, table: Entity) -> Floats:
        """Of a track, or a table of whole numbers."""
        return self._exact[table] if table.rows else np.empty(0)

    def stored(self, table: Entity) -> NDArray[np.float32]:
        """Of a track, or a table of floats: in 32 bits, with those of an integer in the place of each key's time."""
        return self._stored[table] if table.rows else np.empty(0, "<f4")

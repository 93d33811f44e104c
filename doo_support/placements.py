"""The contents of one placement file."""

from dataclasses import dataclass, field

import numpy as np

from doo_support.errors import Damage, DooError
from doo_support.kind import Column, Kind, Variable
from doo_support.layouts import SPECIAL_DOODAD, Variant, record_of
from doo_support.record import Record
from doo_support.scalars import I32


@dataclass(eq=False)
class Placements:
    """`records` and `special_doodads` are NumPy structured arrays whose fields have the names of the JSON.

    Values are as in the file: angles are radians, and a field of varying size, such as `itemSets`, is its bytes.
    """

    variant: Variant
    records: Column
    special_doodads: Column = field(default_factory=lambda: np.zeros(0, SPECIAL_DOODAD.dtype))
    special_version: int = 0
    trailing_bytes: bytes = b""
    incomplete: str | None = None  # why this is not the whole file

    @property
    def layout(self) -> Record:
        return record_of(self.variant)

    def __eq__(self, other: object) -> bool:
        """Bit for bit, so a NaN equals itself."""
        return isinstance(other, Placements) and self._state() == other._state()

    def _state(self) -> tuple[object, ...]:
        arrays = self.layout.write(self.records), self.special_doodads.tobytes()
        return self.variant, arrays, self.special_version, self.trailing_bytes, self.incomplete

    def validate(self) -> None:
        """Refuses what a caller's changes have made unfit for a file."""
        if not self.variant.is_known:
            raise DooError(f"No placement file has the form {self.variant}")
        if not all(I32.low <= number <= I32.high for number in (self.variant.subversion, self.special_version)):
            raise DooError("subversion and special_version must fit in 32 bits")
        if self.variant.contents == "units" and (len(self.special_doodads) or self.special_version):
            raise DooError("A units file has no special doodads")
        _validate_array("records", self.records, self.layout)
        _validate_array("special_doodads", self.special_doodads, SPECIAL_DOODAD)
        for name, described in self.layout.fields.items():
            if isinstance(described.kind, Variable):
                _validate_cells(name, self.records[name].tolist(), described.kind)


def _validate_array(name: str, array: object, kind: Kind) -> None:
    if not isinstance(array, np.ndarray) or array.ndim != 1 or array.dtype != kind.dtype:
        raise DooError(f"{name} must be a one-dimensional array of {kind.dtype}")


def _validate_cells(name: str, cells: list[bytes], kind: Variable) -> None:
    try:
        if set(map(type, cells)) <= {bytes} and all(kind.skip(cell, 0) == len(cell) for cell in set(cells)):
            return
    except Damage:
        pass
    raise DooError(f"Each {name} value must be that field's bytes, as in a file; to change one, go through JSON")

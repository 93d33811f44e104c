"""The `doo-*` checks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from doo_support.binary import FIRST_RECORD, FIRST_SKIN, read
from doo_support.catalog import CHECKS, Severity
from doo_support.containers import List
from doo_support.errors import DooError, UnreadableError, counted
from doo_support.in_map import MapFacts, skins_by_map, unknown_types
from doo_support.kind import Column, Kind
from doo_support.layouts import VERSIONS
from doo_support.placements import Placements
from doo_support.record import Record
from doo_support.scalars import ID

_MOST_TYPES = 100


@dataclass(frozen=True)
class Problem:
    code: str
    severity: Severity
    message: str
    offset: int


def check(data: bytes, name: str | None = None, in_map: MapFacts | None = None) -> list[Problem]:
    """What is wrong or worth knowing about a placement file, in file order. Never raises.

    With the file's `name`, units are reported only where that promises doodads. With `in_map`, so are unknown types.
    """
    try:
        placements, end, error = read(data)
    except UnreadableError as refused:
        return [_problem(refused.code, str(refused), refused.offset)]
    except DooError as refused:
        return [_problem("doo-signature", str(refused), 0)]
    problems = []
    # A file damaged before its first record ends does not show which variant it is.
    if len(placements.records) or not error:
        problems += [
            *_describe_variant(placements, name, in_map),
            *_unknown_types(data, placements, in_map),
            *(_odd_value(placements, *kind) for kind in oddities(placements)),
        ]
    if error:
        problems.append(_problem(error.code, str(error), error.offset))
    if extra := len(placements.trailing_bytes):
        message = f"{counted(extra, 'byte')} after the end of the data, from byte {end}; kept as trailingBytes"
        problems.append(_problem("doo-trailing-bytes", message, end))
    return sorted(problems, key=lambda problem: problem.offset)


def _problem(code: str, message: str, offset: int) -> Problem:
    return Problem(code, CHECKS[code].severity, message, offset)


def _describe_variant(placements: Placements, name: str | None, in_map: MapFacts | None) -> Iterator[Problem]:
    variant = placements.variant
    if variant.contents == "units" and (name is None or name.lower() == "war3map.doo"):
        message = "The records are units, as in war3mapUnits.doo, not doodads"
        yield Problem("doo-is-units", "warning" if name else "info", message, FIRST_RECORD)
    if len(VERSIONS[variant.version].has_skins) == 1:
        return
    has_skins = variant.has_skins if len(placements.records) else skins_by_map(placements, in_map)
    if has_skins is None:
        yield _problem("doo-layout", f"Version {variant.version} with no records to show whether it has skin ids", 4)
    else:
        layout = "with skin ids (patch 1.32 or later)" if has_skins else "without skin ids (before patch 1.32)"
        yield _problem(
            "doo-layout", f"Version {variant.version} {layout}", FIRST_SKIN if len(placements.records) else 4
        )


def _unknown_types(data: bytes, placements: Placements, in_map: MapFacts | None) -> Iterator[Problem]:
    """One problem for each type, at the first place of its id."""
    found = unknown_types(placements, in_map)
    for rank, unknown in enumerate(found[:_MOST_TYPES], 1):
        first, *others = unknown.indices
        message = f"{unknown.key}[{first}].type: {unknown.fault}"
        if others:
            message += f"; likewise in {counted(len(others), 'more record')}"
        if rank == _MOST_TYPES < len(found):
            message += f". It also lacks {counted(len(found) - rank, 'more type')}"
        yield _problem("doo-unknown-type", message, bytes(data).find(unknown.id.encode(), FIRST_RECORD))


def oddities(placements: Placements) -> Iterator[tuple[str, list[int], str]]:
    """Each kind of unusual value that there is: the field, the indices of the records, and what to say of it."""
    records, kinds = placements.records, []
    for name, field in placements.layout.fields.items():
        kinds.append((name, _non_finite(field.kind, records[name]), "holds NaN or an infinity"))
        if name == "itemSets":
            overfull = _overfull(field.kind, records[name])
            kinds.append((name, overfull, "has a set whose chances add up to more than 100"))
    repeated = np.ones(len(records), bool)
    _, first_uses = np.unique(records["id"], return_index=True)
    repeated[first_uses] = False
    kinds.append(("id", repeated, "repeats the id of an earlier record"))
    return ((name, np.flatnonzero(is_odd).tolist(), what) for name, is_odd, what in kinds if is_odd.any())


def _odd_value(placements: Placements, name: str, indices: list[int], what: str) -> Problem:
    """One problem for all such records: a real map has 8,531 with a NaN height."""
    index, others = indices[0], len(indices) - 1
    layout, record = placements.layout, placements.records[index : index + 1]
    earlier_fields = takewhile(lambda field: field.name != name, layout.fields.values())
    offset = FIRST_RECORD + len(layout.write(placements.records[:index]))
    offset += sum(len(field.kind.write(record[field.name])) for field in earlier_fields)
    message = (
        f"{placements.variant.contents}[{index}].{name} {what} "
        f"(in the record with type {ID.render(record['type'])[0]} and id {record['id'][0]})"
    )
    return _problem(
        "doo-odd-value", message + (f"; likewise in {counted(others, 'more record')}" if others else ""), offset
    )


def _non_finite(kind: Kind, column: Column) -> Column:
    found = np.zeros(len(column), bool)
    if isinstance(kind, List):
        items, bounds = kind.flatten(column.tolist())
        found = _sums(_non_finite(kind.item, items), bounds) > 0
    elif isinstance(kind, Record):
        for name, field in kind.fields.items():
            found |= _non_finite(field.kind, column[name])
    elif column.dtype.kind == "f":
        found[np.nonzero(~np.isfinite(column))[0]] = True
    return found


def _overfull(kind: Kind, column: Column) -> Column:
    """Whether each list, or any list within it, has chances above 100 in total."""
    assert isinstance(kind, List)
    items, bounds = kind.flatten(column.tolist())
    if isinstance(kind.item, List):
        return _sums(_overfull(kind.item, items), bounds) > 0
    return _sums(items["chance"], bounds) > 100


def _sums(values: Column, bounds: list[int]) -> Column:
    return np.diff(np.append(0, values.cumsum(dtype=np.int64))[bounds])

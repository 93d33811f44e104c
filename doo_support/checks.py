"""The `doo-*` checks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import numpy as np

from doo_support.binary import FIRST_RECORD, FIRST_SKIN, read
from doo_support.containers import List
from doo_support.errors import DooError, UnreadableError, counted
from doo_support.in_map import MapFacts, skins_by_map, unknown_types
from doo_support.kind import Column, Kind
from doo_support.layouts import KNOWN_VERSIONS, VERSIONS
from doo_support.placements import Placements
from doo_support.record import Record
from doo_support.scalars import ID

Severity = Literal["error", "warning", "info"]
_MOST_TYPES = 100


@dataclass(frozen=True)
class Check:
    code: str
    severity: Severity
    summary: str
    explanation: str  # Markdown
    by_default: bool = True


@dataclass(frozen=True)
class Problem:
    code: str
    severity: Severity
    message: str
    offset: int


CHECKS = {
    check.code: check
    for check in (
        Check(
            "doo-signature",
            "error",
            "The file is not a placement file",
            "A placement file starts with the four bytes `W3do`. This one is empty, or is something else under a "
            "`.doo` name, such as a whole map or a Git LFS pointer.",
        ),
        Check(
            "doo-version",
            "error",
            "The placement file has an unknown version",
            f"The version must be {KNOWN_VERSIONS}. The layout of any other is unknown, and a guess could show "
            "wrong values, so nothing is read.",
        ),
        Check(
            "doo-layout",
            "info",
            "Says whether the records have skin ids",
            "Patch 1.32 added a skin id to each record and left the version at 8. Both layouts are tried, and the "
            "one that ends on the last byte is kept. A tool that assumes the other one misreads the file. "
            "Neither is a fault, so this is off unless asked for.",
            by_default=False,
        ),
        Check(
            "doo-is-units",
            "info",
            "The file holds units, not doodads",
            "`war3mapUnits.doo` has the same header as `war3map.doo`, but its records are units, items and start "
            "locations. The bytes decide, not the name. The JSON lists them under `units`. A file called "
            "`war3map.doo` that holds them gets a warning, since the game reads it as doodads. Under any other name "
            "this is not reported.",
        ),
        Check(
            "doo-truncated",
            "error",
            "The placement file ends early or is damaged",
            "The data ends inside a record, a count is negative or larger than the bytes left allow, or a unit has "
            "an unknown random mode. `mdl-ls view` shows the records before the damage, marked `incomplete`; that "
            "JSON is never written back. Restore the file from a backup.",
        ),
        Check(
            "doo-trailing-bytes",
            "warning",
            "Bytes follow the end of the placements",
            "The file goes on after its last record, so a tool appended something or a count is too small. The "
            "JSON keeps the bytes as `trailingBytes`; delete that key to drop them.",
        ),
        Check(
            "doo-odd-value",
            "info",
            "A placement has an unusual value",
            "A number is NaN or infinite, the chances of one item set add up to more than 100, or an editor id is "
            "used twice. Real maps have such values, and they are kept as stored. Each kind is reported once, at "
            "the first record that has it.",
        ),
        Check(
            "doo-unknown-type",
            "warning",
            "A placed type looks like a custom one, and the map's object data lacks it",
            "Nothing appears there, and the World Editor drops the record. It happens when placements are copied from "
            "another map, or when an object is deleted on one branch and placed on another. Only ids of the editor's "
            "form, such as `D000` or `h01A`, are checked, in a file beside `war3map.w3i`. Types in a map's own `.slk` "
            "tables count. A map that was taken out of its campaign lacks that campaign's objects: ignore this there.",
        ),
    )
}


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

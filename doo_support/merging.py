"""Joins the changes that two people made to one placement file."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from doo_support.errors import DooError
from doo_support.ids import fresh_ids, next_id
from doo_support.json_reader import from_json
from doo_support.json_writer import to_json
from doo_support.kind import Column
from doo_support.layouts import SPECIAL_DOODAD, Variant
from doo_support.matching import Traits, successors, traits_of
from doo_support.placements import Placements
from doo_support.record import Record
from doo_support.scalars import ID

T = TypeVar("T")
Side = Literal["ours", "theirs"]


class Merged(NamedTuple):
    placements: Placements
    """With each conflict settled for the preferred side."""
    conflicts: list[str]
    notices: list[str]
    """New ids that a trigger may have to follow."""


class _Kept(NamedTuple):
    """A record of the result."""

    row: int
    """Among our records followed by theirs."""
    traits: Traits
    id: int
    id_from: Side


def merge(base: Placements | None, ours: Placements, theirs: Placements, prefer: Side = "ours") -> Merged:
    """`base` is None if each side made the file. Raises DooError for files that are not of one kind."""
    if base is None:
        base = Placements(ours.variant, ours.records[:0])
    if len({side.variant.contents for side in (base, ours, theirs)}) > 1:
        raise DooError("One of these files holds units, and another doodads")
    if side := _winner(base, ours, theirs):
        return Merged(ours if side == "ours" else theirs, [], [])
    variant = _variant(base, ours, theirs)
    base, ours, theirs = (_in_variant(side, variant) for side in (base, ours, theirs))
    joiner = _Joiner(prefer)
    kept = joiner.join(ours.layout, base.records, ours.records, theirs.records)
    records = _rows(kept, ours.records, theirs.records)
    records["id"] = joiner.distinct_ids(kept, variant, least=max(map(next_id, (base, ours, theirs))))
    special = joiner.join(SPECIAL_DOODAD, base.special_doodads, ours.special_doodads, theirs.special_doodads)
    merged = Placements(
        variant,
        records,
        _rows(special, ours.special_doodads, theirs.special_doodads),
        joiner.value("specialVersion", base.special_version, ours.special_version, theirs.special_version),
        joiner.value("trailingBytes", base.trailing_bytes, ours.trailing_bytes, theirs.trailing_bytes),
    )
    return Merged(merged, joiner.conflicts, joiner.notices)


def _variant(base: Placements, ours: Placements, theirs: Placements) -> Variant:
    """That of the side that changed it. A file without records has only a guess at its skin ids."""
    variants = {side.variant for side in (ours, theirs) if len(side.records)} or {ours.variant}
    changed = variants - {base.variant}
    return max(changed or variants, key=lambda variant: (variant.version, variant.subversion, variant.has_skins))


def _in_variant(placements: Placements, variant: Variant) -> Placements:
    if placements.variant == variant:
        return placements
    header = {"version": variant.version, "subversion": variant.subversion, "hasSkins": variant.has_skins}
    # As text, so that each number stays as it is written.
    body = to_json(placements).split("\n", 2)[2]
    try:
        return from_json(f"{json.dumps(header)[:-1]},{body}")
    except DooError as error:
        raise DooError(f"One side was saved by an older editor, and the other does not fit it: {error}") from None


def _rows(kept: list[_Kept], ours: Column, theirs: Column) -> Column:
    return np.concatenate([ours, theirs])[[record.row for record in kept]]


def _named(record: Traits) -> str:
    x, y = record.place
    type_ = ID.render(np.array([record.type], ID.dtype))[0]
    return f"{type_} at {x:g}, {y:g}" + (f" (id {record.id})" if record.id >= 0 else "")


def _what_became(layout: Record, old: Traits, new: Traits | None) -> str:
    if new is None:
        return "deleted it"
    before, after = map(json.loads, layout.render(layout.read(old.content + new.content, 0, 2).column))
    changed = [key for key in before | after if key != "note" and before.get(key) != after.get(key)]
    return "set " + ", ".join(
        f"{key} to {json.dumps(after[key]) if key in after else 'its default'}" for key in changed
    )


def _winner(base: T, ours: T, theirs: T) -> Side | None:
    if theirs in (base, ours):
        return "ours"
    return "theirs" if ours == base else None


class _Joiner:
    def __init__(self, prefer: Side) -> None:
        self._prefer = prefer
        self.conflicts: list[str] = []
        self.notices: list[str] = []

    def _settle(self, conflict: str) -> Side:
        self.conflicts.append(conflict)
        return self._prefer

    def value(self, name: str, base: T, ours: T, theirs: T) -> T:
        side = _winner(base, ours, theirs) or self._settle(f"{name}: both sides changed it")
        return ours if side == "ours" else theirs

    def join(self, layout: Record, *columns: Column) -> list[_Kept]:
        """In our order, and then what only they have."""
        base, ours, theirs = (traits_of(layout, column) for column in columns)
        in_ours, in_theirs = successors(base, ours), successors(base, theirs)
        our_rows = [_Kept(row, record, record.id, "ours") for row, record in enumerate(ours)]
        their_rows = [_Kept(len(ours) + row, record, record.id, "theirs") for row, record in enumerate(theirs)]
        result: dict[int, _Kept | None] = dict(enumerate(our_rows))
        for index, old in enumerate(base):
            our = our_rows[in_ours[index]] if index in in_ours else None
            their = their_rows[in_theirs[index]] if index in in_theirs else None
            if first := our or their:
                result[first.row] = self._join_one(layout, old, our, their)
        both_added = Counter(record.traits.content for record in _added(our_rows, in_ours))
        for record in _added(their_rows, in_theirs):
            both_added[record.traits.content] -= 1
            if both_added[record.traits.content] < 0:
                result[record.row] = record
        return [record for record in result.values() if record]

    def _join_one(self, layout: Record, old: Traits, our: _Kept | None, their: _Kept | None) -> _Kept | None:
        ours, theirs = our.traits if our else None, their.traits if their else None
        side = _winner(old.content, ours.content if ours else None, theirs.content if theirs else None) or self._settle(
            f"{_named(old)}: we {_what_became(layout, old, ours)}, and they {_what_became(layout, old, theirs)}"
        )
        kept = our if side == "ours" else their
        if not (kept and our and their):
            return kept
        if not kept.traits.is_scripted:
            side = "ours"
        elif our.traits.is_scripted and their.traits.is_scripted:
            side = _winner(old.id, our.id, their.id) or self._settle(
                f"{_named(old)}: the script creates it, and its id is now {our.id} for us and {their.id} for them"
            )
        return kept._replace(id=our.id if side == "ours" else their.id, id_from=side)

    def distinct_ids(self, kept: list[_Kept], variant: Variant, least: int) -> list[int]:
        """Where both sides use an id, it stays with what the script creates. Repeats within one side are left."""
        scripted = [record for record in kept if record.traits.is_scripted]
        claims = sorted(scripted, key=lambda record: record.id_from != self._prefer)
        claims += sorted(kept, key=lambda record: record.id_from != "ours")
        owners = {record.id: record for record in reversed(claims)}
        losers = [record for record in kept if owners[record.id].id_from != record.id_from]
        new_ids = dict(zip(losers, fresh_ids(len(losers), set(owners), least), strict=True))
        for record, new_id in new_ids.items():
            if record.traits.is_scripted or variant.contents == "units":
                self.notices.append(f"{_named(record.traits)} now has id {new_id}; a trigger that names it must follow")
            if record.traits.is_scripted:
                other = _named(owners[record.id].traits)
                self.conflicts.append(f"{_named(record.traits)} and {other}: the script creates both, under one id")
        return [new_ids.get(record, record.id) for record in kept]


def _added(rows: list[_Kept], successor_of: dict[int, int]) -> Iterator[_Kept]:
    known = set(successor_of.values())
    return (record for index, record in enumerate(rows) if index not in known)

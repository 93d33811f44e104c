"""How messages and titles name things.

A check can name what is in its own block. Any other name would make it depend on that block, so that renaming a
sequence would check every key again. It writes `sequence 2` and lists a `Mention`, and the checker adds the name.
"""

import re
from dataclasses import replace

from mdl_ls.model import Entity, Model, describe, spaces
from mdl_ls.model.memo import remembered
from mdl_ls.rules.engine.base import Mention, Report
from mdl_ls.schema import FILE, Space
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.materials import LAYER
from mdl_ls.syntax import excerpt

_LONGEST = 60
_QUOTED_OR_MENTION = re.compile(rf'"[^"]*"|(?:{"|".join(space.value for space in Space)}) -?\d+\b')


def own_name(entity: Entity) -> str:
    """The node, sequence or other part that this is or lies in, as far as its own top-level block tells."""
    if entity.name is not None:
        noun = "sequence" if entity.field.defines is Space.SEQUENCE else entity.field.name
        return f'{noun} "{excerpt(entity.name, _LONGEST)}"'
    if entity.kind is LAYER:
        return f"layer {describe.position_among_siblings(entity)} of {own_name(entity.parent)}"
    if entity.kind is GEOSET_ANIM and (geoset := entity.integer("GeosetId")) is not None:
        return f"geoset {geoset}"
    if entity.parent.kind is FILE:
        return f"this `{entity.field.name}`"
    if (space := entity.field.defines) and space in spaces.HOMES:
        return f"{space.value} {describe.position_among_siblings(entity)}"
    return own_name(entity.parent)


def track_name(track: Entity) -> str:
    return f"`{track.field.name}` of {own_name(track.parent)}"


@remembered
def _in_full(model: Model, mention: Mention) -> str:
    space, index = mention
    target = spaces.resolve(model, space, index)
    if target and target.statement is None and target.owner.name is not None:
        return own_name(target.owner)
    name = describe.target_name(model, space, index)
    if space is Space.TEXTURE:
        name = describe.file_name(name)
    return f"{mention} ({excerpt(name, _LONGEST)})" if name else str(mention)


def _named(report: Report, names: list[str]) -> Report:
    in_full = dict(zip(map(str, report.mentions), names, strict=True))

    def filled(text: str) -> str:
        # What is in quotes comes from the model, and stays as it is.
        return _QUOTED_OR_MENTION.sub(lambda found: in_full.get(found[0], found[0]), text)

    fixes = tuple([fix._replace(title=filled(fix.title)) for fix in report.fixes])
    return replace(report, message=filled(report.message), fixes=fixes)


class Namer:
    """Follows one document. A report stays the same object for as long as its names do."""

    def __init__(self) -> None:
        self._known: dict[Report, tuple[list[str], Report]] = {}

    def named(self, model: Model, reports: list[Report]) -> list[Report]:
        before, self._known = self._known, {}
        return [self._with_names(model, report, before) if report.mentions else report for report in reports]

    def _with_names(self, model: Model, report: Report, before: dict[Report, tuple[list[str], Report]]) -> Report:
        names = [_in_full(model, mention) for mention in report.mentions]
        old_names, named = before.get(report, ([], report))
        if names != old_names:
            named = _named(report, names)
        self._known[report] = names, named
        return named

"""Geosets that their material cannot draw or light as it should."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from mdl_ls.edits import Edit, rows, splice
from mdl_ls.edits.faces import turn_round
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.tables import Table, spelling
from mdl_ls.model.views.material import Material
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.surface import Surface
from mdl_ls.rules.engine.base import Fix, Mention, Report, Rule
from mdl_ls.rules.engine.helpers import flagged, pointing_at
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.materials import MATERIALS
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more

MISSING_TANGENTS = Rule(
    "missing-tangents",
    Severity.WARNING,
    """A geoset with an HD material has no `Tangents`.

    The HD shader lays its normal map along them, so without them the geoset is lit wrongly. The fix works them out from
    the normals and the first UV set. All such geosets share one finding.
    """,
)
INSIDE_OUT_FACES = Rule(
    "inside-out-faces",
    Severity.WARNING,
    """Nearly all the triangles of a geoset are wound against its normals.

    A triangle is drawn only from the side where its corners run anticlockwise, so you look through the near side of
    this geoset at the inside of the far one. It happens when a mesh is mirrored. If the shape looks right and only the
    light is wrong, turn the normals round instead. A geoset is not reported if one of its first three triangles is
    the right way round, or if each of its layers is `TwoSided` or `Unshaded`.
    """,
)

_AGAINST = -0.25
"""A cosine. Normals that only lie flat along the surface are another fault."""
_NEARLY_ALL = 0.9
_ENOUGH_TRIANGLES = 1000


class _Needs(NamedTuple):
    """What a material asks of its geosets."""

    tangents: bool
    winding: bool


def _needs_of(material: Material) -> _Needs:
    if not material.is_readable:
        return _Needs(tangents=False, winding=False)
    is_culled_and_lit = any(layer.items.keys().isdisjoint(("TwoSided", "Unshaded")) for layer in material.passes)
    return _Needs(material.is_hd, is_culled_and_lit and "TwoSided" not in material.entity.items)


@fact(MATERIALS)
def _listed_needs(materials: Entity) -> tuple[_Needs, ...]:
    return tuple([_needs_of(Material(material)) for material in materials.children])


@derived(_listed_needs, spaces.SIZES[Space.MATERIAL])
def _needs(lists: tuple[tuple[_Needs, ...], ...], size: int | None) -> dict[int | None, _Needs]:
    return dict(enumerate(chain.from_iterable(lists))) if size else {}


@fact(GEOSET)
def _material_without_tangents(geoset: Entity) -> int | None:
    tangents, mesh = geoset.child("Tangents"), Mesh(geoset)
    if geoset.damaged or not mesh.vertex_count or (tangents and (tangents.row_count or tangents.damaged)):
        return None
    return mesh.material


def _uvs_of(geoset: Entity) -> Table | None:
    uvs = geoset.child("TVertices")
    return Table(uvs) if uvs and not uvs.damaged and uvs.row_count == Mesh(geoset).vertex_count else None


def _with_tangents(model: Model, positions: list[int]) -> Iterator[Edit]:
    for position in positions:
        geoset = model.blocks(GEOSET)[position]
        surface, uvs = Surface.of(geoset), _uvs_of(geoset)
        if surface is None or uvs is None:
            raise MdlError(f"geoset {position} needs triangles, and a normal and a UV for each vertex, to get tangents")
        tangents = surface.tangents(uvs.values).round(6)
        lines = b"{%b,%b,%b,%b}," * len(tangents) % tuple(spelling.texts_of(tangents))
        text = b"Tangents %d{%b}" % (len(tangents), lines)
        empty = geoset.child("Tangents")
        yield splice.replace(model, geoset, empty, text) if empty else splice.add_field(model, geoset, "Tangents", text)


@checks_model(_material_without_tangents, _needs, spaces.format_version).only_for(MISSING_TANGENTS)
def missing_tangents(
    model: Model, materials: tuple[int | None, ...], needs: dict[int | None, _Needs], version: int | None
) -> Iterator[Report]:
    positions = [at for at, material in enumerate(materials) if material in needs and needs[material].tangents]
    if positions and (version or 0) > 800:
        first, *others = positions
        more = and_more(len(others), "geoset")
        yield MISSING_TANGENTS.at(
            model.blocks(GEOSET)[first].name_span(),
            f"geoset {first} has an HD material but no `Tangents`, so it is lit wrongly{more}",
            Mention(Space.GEOSET, first),
            *pointing_at("nor has this one", (GEOSET,), others),
            Fix(f"Compute the tangents of geoset {first}{more}", partial(_with_tangents, positions=positions)),
        )


@fact(GEOSET)
def _material_if_inside_out(geoset: Entity) -> int | None:
    surface = None if geoset.damaged else Surface.of(geoset)
    # Decoding every geoset's normals and faces would slow all checking, for a rare fault.
    if surface is None or any(cosine > _AGAINST for cosine in surface.first_agreements(3)):
        return None
    triangles = np.concatenate([surface.triangles(table) for table in surface.faces])
    cosines = surface.agreement(triangles[:: len(triangles) // _ENOUGH_TRIANGLES + 1])
    is_inside_out = (cosines < _AGAINST).sum() > _NEARLY_ALL * np.isfinite(cosines).sum()
    return Mesh(geoset).material if is_inside_out else None


def _turned_faces(_: Model, surface: Surface) -> Iterator[Edit]:
    for table in surface.faces:
        is_right = surface.agreement(surface.triangles(table)) > 0
        yield from turn_round(table, ~is_right)


def _turned_normals(_: Model, surface: Surface) -> Iterator[Edit]:
    return rows.write(surface.normals, -surface.normals.values)


@checks_model(_material_if_inside_out, _needs).only_for(INSIDE_OUT_FACES)
def inside_out_geosets(
    model: Model, materials: tuple[int | None, ...], needs: dict[int | None, _Needs]
) -> Iterator[Report]:
    matters = [material in needs and needs[material].winding for material in materials]
    for position, geoset, _ in flagged(model, _material_if_inside_out, matters):
        surface = Surface.of(geoset)
        assert surface
        yield INSIDE_OUT_FACES.at(
            geoset.name_span(geoset.child("Faces")),
            f"the faces of geoset {position} are wound against its normals, so it is drawn inside out",
            Mention(Space.GEOSET, position),
            Fix(f"Turn the faces of geoset {position} round", partial(_turned_faces, surface=surface)),
            Fix(
                f"Keep the faces of geoset {position}, and turn its normals round",
                partial(_turned_normals, surface=surface),
            ),
        )

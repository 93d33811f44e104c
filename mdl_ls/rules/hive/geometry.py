"""How the Hive checker judges geosets and extents."""

from collections.abc import Iterator

from mdl_ls.model import Entity, Model, fact, spaces
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table
from mdl_ls.model.views.extents import EXTENT_KINDS, is_inside_out, stored_box
from mdl_ls.model.views.skin import Skin
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.helpers import flagged
from mdl_ls.rules.geometry import extents, meshes, skins
from mdl_ls.rules.hive.own import OWN, decides
from mdl_ls.rules.text.syntax import SYNTAX_ERROR
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET, PRIMITIVES
from mdl_ls.schema.materials import MATERIALS, SHADERS


@decides(meshes.EMPTY_GEOSET)
@OWN.model(meshes.geoset_lacks, is_sound)
def faceless_geosets(model: Model, lacking: tuple[tuple[str, ...], ...], sound: bool) -> Iterator[Report]:
    for position, geoset, what in flagged(model, meshes.geoset_lacks, lacking):
        if "faces" in what:
            yield meshes.report_empty(geoset, position, what, sound)


@fact(MATERIALS)
def _is_hd(materials: Entity) -> tuple[bool, ...]:
    """That checker knows one HD shader, by its exact name."""
    return tuple([material.string("Shader") == SHADERS[1].encode() for material in materials.children])


@decides(meshes.TOO_MANY_VERTICES)
@OWN.model(meshes.large_meshes, _is_hd, spaces.SIZES[Space.MATERIAL])
def large_geosets(
    model: Model, large: tuple[tuple[int, int] | None, ...], lists: tuple[tuple[bool, ...], ...], size: int | None
) -> Iterator[Report]:
    is_hd = [material for block in lists for material in block]
    for _, geoset, (count, material) in flagged(model, meshes.large_meshes, large):
        if not (size and 0 <= material < size and is_hd[material]):
            yield meshes.report_large(geoset, count)


@decides(meshes.GEOSET_EXTENT_COUNT)
@OWN.model(meshes.extent_counts, meshes.wanted_extents)
def geoset_extents(model: Model, counts: tuple[int | None, ...], wanted: int | None) -> Iterator[Report]:
    if wanted is None:
        return
    for position, count in enumerate(counts):
        if count is not None and count != wanted:
            yield meshes.report_extent_count(model, [position], count, wanted)


@decides(skins.BAD_VERTEX_GROUP)
@OWN.blocks(GEOSET).needing(skins.has_any_bone)
def vertex_groups(geosets: list[Entity], has_bones: bool) -> Iterator[Report]:
    for geoset in geosets:
        skin = Skin(geoset)
        if has_bones and not skin.weighted and skin.groups is not None:
            yield from skins.missing_groups(geoset, len(skin.groups))


@decides(extents.INVERTED_EXTENT)
@OWN.blocks(*EXTENT_KINDS)
def inverted_extents(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        if is_inside_out(stored_box(entity)):
            yield extents.report_inverted([entity])


@OWN.blocks(PRIMITIVES)
def empty_lists(tables: list[Entity]) -> Iterator[Report]:
    for table in tables:
        for node, size in Table(table).list_runs():
            if not size:
                yield SYNTAX_ERROR.at(table.span(node), "the Hive checker cannot read a list without numbers")

"""Which `GeosetAnim` blocks drive a geoset."""

from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.schema.geometry import GEOSET_ANIM


@remembered
def _by_geoset(model: Model) -> dict[int | None, list[Entity]]:
    found: dict[int | None, list[Entity]] = {}
    for anim in model.blocks(GEOSET_ANIM):
        found.setdefault(anim.integer("GeosetId"), []).append(anim)
    return found


def anims_of(model: Model, geoset: int) -> list[Entity]:
    """In the order of the text. Of several, it is not known which the game takes."""
    return _by_geoset(model).get(geoset, [])

"""Which fields of a model name a texture or another model."""

from typing import NamedTuple

from mdl_ls.api.sources.finder import MODEL_EXTENSIONS, TEXTURE_EXTENSIONS
from mdl_ls.model import Entity
from mdl_ls.schema.emitters import PARTICLE, PARTICLE_EMITTER
from mdl_ls.schema.materials import BITMAP, TEXTURES
from mdl_ls.schema.nodes import ATTACHMENT

NAMING_BLOCKS = (TEXTURES, ATTACHMENT, PARTICLE_EMITTER)
"""At the top level. The field is in the block, or in a child of it."""


class PathField(NamedTuple):
    name: str
    extensions: tuple[str, ...]


def path_field(entity: Entity) -> PathField | None:
    if entity.kind is BITMAP:
        return PathField("Image", TEXTURE_EXTENSIONS)
    if entity.kind not in (ATTACHMENT, PARTICLE_EMITTER, PARTICLE):
        return None
    flags = entity.top.items
    emits_image = "EmitterUsesTGA" in flags and "EmitterUsesMDL" not in flags
    return PathField("Path", TEXTURE_EXTENSIONS if emits_image else MODEL_EXTENSIONS)

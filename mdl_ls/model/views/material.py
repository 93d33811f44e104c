"""Materials, their layers and their shaders."""

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.schema.materials import HD_SHADERS, LAYER, SHADERS

SLOT_FIELDS = {field.slot: field for field in LAYER.members if field.slot is not None}
"""The keyword that fills each texture slot without a `<=`."""

_SHADER_IDS = {name.lower().encode(): id_ for id_, name in SHADERS.items()}


def shader_id(name: bytes) -> int | None:
    """Names match in any case. None for one that is not known."""
    return _SHADER_IDS.get(name.lower())


def names_hd_shader(owner: Entity) -> bool:
    """Of a material or a layer. The game takes a shader that it does not know for a classic one."""
    return shader_id(owner.string("Shader") or b"") in HD_SHADERS or owner.integer("ShaderTypeId") in HD_SHADERS


def fixed_texture(layer: Entity) -> int | None:
    """A layer's first texture, written or not. None where it is animated."""
    if layer.statement("TextureID") is None and layer.child("TextureID"):
        return None
    return implied.index(layer, "TextureID")


class Material:
    __slots__ = ("entity",)

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    @property
    def layers(self) -> list[Entity]:
        return self.entity.children

    @property
    def layers_are_slots(self) -> bool:
        """Up to version 1000, an HD material has a layer for each of its texture slots."""
        return names_hd_shader(self.entity)

    @property
    def passes(self) -> list[Entity]:
        """The layers that are drawn, one over the other."""
        return self.layers[:1] if self.layers_are_slots else self.layers

    @property
    def is_hd(self) -> bool:
        return self.layers_are_slots or any(map(names_hd_shader, self.layers))

    @property
    def is_readable(self) -> bool:
        return not (self.entity.damaged or any(layer.damaged for layer in self.layers))

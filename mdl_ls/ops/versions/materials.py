"""The three ways to hold an HD material: as classic layers, as a layer for each slot, and as one layer with slots."""

from collections.abc import Iterator

from mdl_ls.edits import Edit, mdx_items, splice
from mdl_ls.model import Entity, Model, implied, spaces
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.views.material import SLOT_FIELDS, Material, names_hd_shader, shader_id
from mdl_ls.model.views.newer_fields import SLOTS_SINCE
from mdl_ls.ops import add
from mdl_ls.ops.dialect import spellings_in
from mdl_ls.ops.versions.losses import Losses
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.materials import MATERIAL, MATERIALS, SHADERS, TEXTURES
from mdl_ls.syntax import Statement

Slots = dict[int, list[tuple[Entity, splice.Item]]]
"""The lines and tracks that fill each slot, with their layers."""

_TEAM_COLOUR_SLOT, _TEAM_COLOUR_ID = 4, 1
_NEUTRAL = {
    1: (rb"Textures\normal.dds", 0),
    2: (rb"Textures\orm.dds", 0),
    3: (rb"Textures\Black32.blp", 0),
    4: (b"", _TEAM_COLOUR_ID),
    5: (rb"ReplaceableTextures\EnvironmentMap.blp", 0),
}
"""The `Image` and `ReplaceableId` of the game's own texture for a slot that has nothing to show."""
_SHARED_WITH_TEAM_COLOUR = ("Unshaded", "TwoSided", "Unfogged", "NoDepthTest", "NoDepthSet", "Alpha")


def _slots_in(layer: Entity) -> Slots:
    slots: Slots = {}
    textures = [(field, item) for field, item in layer.members() if field.slot is not None]
    for position, (field, item) in enumerate(textures):
        slot = implied.slot_of(field, item) or 0
        is_repeat = slot == 0 and any(type(other) is type(item) for _, other in slots.get(0, ()))
        slots.setdefault(position if is_repeat else slot, []).append((layer, item))  # One writer numbers them all 0.
    return slots


def _fills(item: splice.Item) -> bool:
    """A slot may say -1 for no texture, and a layer may not."""
    return isinstance(item, Entity) or not implied.is_unset(int(item.args[0]))


def _shader_lines(owner: Entity) -> list[splice.Item]:
    return [*owner.all("Shader"), *owner.all("ShaderTypeId")]


def _shader_of(owner: Entity) -> int | None:
    return owner.integer("ShaderTypeId") or shader_id(owner.string("Shader") or b"")


def _moved(layer: Entity, item: splice.Item, slot: int, fan: bool) -> bytes:
    """The text of a texture's line or track, with its comments, for another slot."""
    is_named = fan or isinstance(item, Entity)
    edits = [Edit(layer.name_span(item), SLOT_FIELDS[slot if is_named else 0].name.encode())]
    if isinstance(item, Statement):
        edits.append(Edit(layer.value_span(item), item.args[0] + (b"" if is_named else b" <= %d" % slot)))
    elif stored := mdx_comments.items_of(layer.segment, item.head).get("slot"):
        edits.append(mdx_items.remove_item(stored))
    return splice.text_with(splice.whole_span(layer, item), edits).strip() + b"\n"


def _unwritten(slot: int, fan: bool) -> bytes:
    """A layer that names no texture has the first."""
    return b"static %b 0,\n" % SLOT_FIELDS[slot].name.encode() if fan else b"static TextureID 0 <= %d,\n" % slot


def _settings(layer: Entity) -> set[tuple[str, bytes]]:
    """All that it says beside its textures and the defaults."""
    return {
        (field.name, b"".join(splice.text_of(layer.span(item)).split()))
        for field, item in layer.members()
        if field.slot is None
        and field.name != "FilterMode"
        and not (isinstance(item, Statement) and implied.is_default(item, field))
    }


class _Converter:
    def __init__(self, model: Model, losses: Losses) -> None:
        self.model, self.losses = model, losses
        self.bitmaps = [target.owner for target in spaces.members(model, Space.TEXTURE)]
        self.added: list[tuple[bytes, int]] = []

    def without(self, owner: Entity, items: list[splice.Item]) -> list[Edit]:
        return [splice.delete(self.model, owner, item) for item in items]

    def to_slots(self, material: Entity, fan: bool) -> Iterator[Edit]:
        """The shader moves from the material to its layers, and an HD material's layers become one."""
        model, view, shader = self.model, Material(material), _shader_of(material)
        if shader is None and material.string("Shader"):
            self.losses.add("the unknown shader of {}", "material")
        yield from self.without(material, _shader_lines(material))
        for layer in view.passes:
            if shader and not _shader_lines(layer):
                line = b"ShaderTypeId %d," % shader if fan else b'Shader "%b",' % SHADERS[shader].encode()
                yield splice.add_field(model, layer, "Shader", line)
            if not _slots_in(layer):  # A slot that is left out is not stored, where it used to read as 0.
                yield splice.add_field(model, layer, "TextureID", b"static TextureID 0,")
        if not view.layers_are_slots or len(view.layers) < 2:
            return
        first, *others = view.layers
        text = b""
        for slot, layer in enumerate(others[: len(SLOT_FIELDS) - 1], start=1):
            moved = b"".join([_moved(layer, item, slot, fan) for item in layer.all("TextureID")])
            for comment in splice.comments_in(splice.whole_span(material, layer)):
                if comment not in moved and not mdx_comments.names_in(comment):
                    text += comment + b"\n"
            text += moved or _unwritten(slot, fan)
            if not _settings(layer) <= _settings(first):
                self.losses.add("the settings of {} after an HD material's first", "layer")
        self.losses.add("{} after an HD material's sixth", "layer", len(others[len(SLOT_FIELDS) - 1 :]))
        yield splice.add_field(model, first, "NormalTextureID", text)
        yield from self.without(material, [*others])

    def _only_first_slot(self, layer: Entity) -> list[Edit]:
        slots = _slots_in(layer)
        extra = [item for slot, items in slots.items() if slot for _, item in items]
        edits = self.without(layer, [*extra, *_shader_lines(layer)])
        if extra and 0 not in slots:
            edits.append(splice.add_field(self.model, layer, "TextureID", _unwritten(0, fan=True)))
        return edits

    def _neutral_texture(self, slot: int) -> int:
        def key(image: bytes, replaceable: int) -> tuple[bytes, int]:
            return image.lower().replace(b"/", b"\\"), replaceable

        known = [key(bitmap.string("Image") or b"", bitmap.integer("ReplaceableId") or 0) for bitmap in self.bitmaps]
        known += [key(*texture) for texture in self.added]
        if key(*_NEUTRAL[slot]) in known:
            return known.index(key(*_NEUTRAL[slot]))
        self.added.append(_NEUTRAL[slot])
        return len(known)

    def new_textures(self) -> list[Edit]:
        texts = [
            b'Bitmap{Image "%b",%bWrapWidth,WrapHeight,}' % (image, b"ReplaceableId %d," % id_ if id_ else b"")
            for image, id_ in self.added
        ]
        return add.add_entries(self.model, TEXTURES.fields["Bitmap"], texts) if texts else []

    def _plain(self, layer: Entity) -> list[Edit]:
        if _slots_in(layer).keys() - {0}:
            self.losses.add("the further textures of {} without an HD shader", "layer")
        if _shader_of(layer) not in (None, *SHADERS):
            self.losses.add("the unknown shader of {}", "layer")
        return self._only_first_slot(layer)

    def to_layers(self, material: Entity) -> Iterator[Edit]:
        """The shader moves to the material, and each slot becomes a layer. Their places say which, so none may lack."""
        layers = material.children
        if names_hd_shader(material) and len(layers) > 1:  # It has that form, whatever its layers say of shaders.
            yield from (edit for layer in layers for edit in self._plain(layer))
            return
        hd = next(filter(names_hd_shader, layers), None)
        if names_hd_shader(material) and layers and _slots_in(layers[0]).keys() - {0}:
            hd = layers[0]
        shaders = set(map(_shader_of, [hd] if hd else layers))
        if len(shaders) == 1 and (shader := shaders.pop()) and shader in SHADERS:
            yield splice.set_field(self.model, material, "Shader", b'"%b"' % SHADERS[shader].encode())
        if hd is None:
            yield from (edit for layer in layers for edit in self._plain(layer))
            return
        slots, text = _slots_in(hd), b""
        for slot in _NEUTRAL:
            moved = b"".join([_moved(hd, item, 0, fan=True) for _, item in slots.get(slot, ()) if _fills(item)])
            text += b"Layer{FilterMode None,%b}" % (moved or b"static TextureID %d," % self._neutral_texture(slot))
        self.losses.add("{} beside an HD one", "layer", len(layers) - 1)
        self.losses.add("{} past the sixth", "texture slot", len(slots.keys() - SLOT_FIELDS.keys()))
        yield from self._only_first_slot(hd)
        yield splice.add(self.model, material, text, hd)
        yield from self.without(material, [layer for layer in layers if layer is not hd])

    def to_classic(self, material: Entity) -> Iterator[Edit]:
        view = Material(material)
        yield from self.without(material, [*view.layers[len(view.passes) :], *material.all("TwoSided")])
        if view.is_hd:
            self.losses.add("the HD shading of {}: normal, ORM, emissive and reflection maps", "material")
        if view.layers_are_slots or _shader_of(material) is not None:
            yield from self.without(material, _shader_lines(material))
        for layer in view.passes:
            flags = {"TwoSided": "TwoSided" in material.items, "Unshaded": "Unlit" in layer.items}
            gained = [name for name, is_set in flags.items() if is_set and name not in layer.items]
            if view.layers_are_slots or names_hd_shader(layer):
                yield from self._only_first_slot(layer)
                yield from self._over_team_colour(layer, gained)
            else:
                yield from self._plain(layer)
            yield from (splice.add_field(self.model, layer, name, b"%b," % name.encode()) for name in gained)
            yield from self.without(layer, layer.all("Unlit"))

    def _team_colour(self, layer: Entity) -> int | None:
        """The texture in the team colour slot, if it is the one that the game replaces."""
        material = Material(layer.parent)
        if material.layers_are_slots and len(material.layers) > _TEAM_COLOUR_SLOT:
            filled = _slots_in(material.layers[_TEAM_COLOUR_SLOT]).get(0, [])
        else:
            filled = _slots_in(layer).get(_TEAM_COLOUR_SLOT, [])
        for index in [int(item.args[0]) for _, item in filled if isinstance(item, Statement)]:
            if 0 <= index < len(self.bitmaps) and self.bitmaps[index].integer("ReplaceableId") == _TEAM_COLOUR_ID:
                return index
        return None

    def _over_team_colour(self, layer: Entity, gained: list[str]) -> Iterator[Edit]:
        """Only under an opaque layer that is drawn first. It would fill the holes in hair or leaves."""
        texture, mode, material = self._team_colour(layer), layer.statement("FilterMode"), layer.parent
        if texture is None or (mode and mode.args != [b"None"]) or layer is not material.children[0]:
            return
        shared = [item for name in _SHARED_WITH_TEAM_COLOUR for item in layer.all(name)]
        texts = [splice.text_of(splice.whole_span(layer, item)).strip() + b"\n" for item in shared]
        flags = b"".join([b"%b," % name.encode() for name in gained])
        text = b"Layer{FilterMode None,%bstatic TextureID %d,%b}" % (flags, texture, b"".join(texts))
        yield splice.add_field(self.model, material, "Shader", text)
        yield splice.set_field(self.model, layer, "FilterMode", b"Blend")
        self.losses.add(
            "the team colour mask of {}, which is the ORM map's alpha: it shows through the diffuse map's instead",
            "material",
        )


def for_version(model: Model, version: int, losses: Losses) -> Iterator[Edit]:
    """Goes by what each material holds, since a model's number may have been changed by hand."""
    converter = _Converter(model, losses)
    materials = [material for block in model.blocks(MATERIALS) if not block.broken for material in block.children]
    spellings = (spelling for block in model.blocks(MATERIALS, GEOSET) for spelling in spellings_in(block))
    fan = version >= SLOTS_SINCE and any(spelling.dialect == "fan" for spelling in spellings)
    for material in materials:
        if not Material(material).is_readable:
            continue
        if version >= SLOTS_SINCE:
            yield from converter.to_slots(material, fan)
        elif version >= MATERIAL.fields["Shader"].since:
            yield from converter.to_layers(material)
        else:
            yield from converter.to_classic(material)
    yield from converter.new_textures()

"""Materials that draw nothing, or not what was meant."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.model import Entity, Model, derived, fact, implied, spaces
from mdl_ls.model.describe import position_among_siblings
from mdl_ls.model.refs import usage
from mdl_ls.model.views.material import SLOT_FIELDS, Material, fixed_texture, shader_id
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule, replacing
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.schema import Space
from mdl_ls.schema.materials import LAYER, MATERIAL, SHADERS, TEXTURE_SLOTS, TEXTURES
from mdl_ls.severity import Severity
from mdl_ls.syntax import Statement, decode, excerpt

MATERIAL_WITHOUT_LAYERS = Rule(
    "material-without-layers",
    Severity.ERROR,
    """A material has no `Layer`.

    Nothing is drawn with it, and HiveWE and MDLxL treat the model as invalid.
    """,
)
UNKNOWN_SHADER = Rule(
    "unknown-shader",
    Severity.INFO,
    f"""A `Shader` is none of {", ".join(f"`{name}`" for name in SHADERS.values())}.

    By one account the game then draws it as a classic material, so the maps of an HD one are lost. Names match in any
    case, and an empty one is fine.
    """,
)
HD_SLOT = Rule(
    "hd-slot",
    Severity.WARNING,
    f"""A layer puts a texture in a slot outside 0 to 5, or fills one slot under both of its names.

    The texture is probably ignored, or used as the wrong map. The slots are, from 0: {"; ".join(TEXTURE_SLOTS)}.
    """,
)
TEAM_COLOR_COVERED = Rule(
    "team-color-covered",
    Severity.WARNING,
    """An opaque layer lies over the team colour layer of a material.

    `FilterMode None` ignores the texture's alpha, so no team colour shows through; this is a common cause of a unit
    that lacks it. The upper layer wants `Blend`. HD materials are not reported, since their layers are texture slots,
    nor are materials that nothing uses.
    """,
)

_TEAM_COLOR = 1


@fact(TEXTURES)
def _listed_team_colors(block: Entity) -> tuple[bool, ...]:
    return tuple([bitmap.integer("ReplaceableId") == _TEAM_COLOR for bitmap in block.children])


@derived(_listed_team_colors, spaces.SIZES[Space.TEXTURE])
def _team_colors(lists: tuple[tuple[bool, ...], ...], size: int | None) -> frozenset[int]:
    if not size:
        return frozenset()
    flags = [flag for flags in lists for flag in flags]
    return frozenset([index for index, flag in enumerate(flags) if flag])


@derived(usage.unused)
def _unused_materials(unused: tuple[usage.Unused, ...]) -> frozenset[int]:
    return frozenset([member.number for member in unused if member.space is Space.MATERIAL])


def _adding_layer(model: Model, material: Entity) -> list[Edit]:
    return [splice.append(model, material, b"Layer { FilterMode None, static TextureID 0, }")]


def _blending(model: Model, layer: Entity) -> list[Edit]:
    return [splice.set_field(model, layer, "FilterMode", b"Blend")]


def _covers(layer: Entity, below: Entity) -> bool:
    mode, alpha = layer.statement("FilterMode"), layer.number("Alpha")
    if layer.damaged or (mode and mode.args != [b"None"]) or layer.child("Alpha") or (alpha is not None and alpha < 1):
        return False
    return "TwoSided" in layer.items or "TwoSided" not in below.items  # Or the back is team colour on purpose.


def _is_team_color(layer: Entity, team_colors: frozenset[int]) -> bool:
    return not layer.damaged and fixed_texture(layer) in team_colors


def _covered(material: Entity, team_colors: frozenset[int]) -> Report | None:
    layers = material.children
    colored = [index for index, layer in enumerate(layers) if _is_team_color(layer, team_colors)]
    if not colored or Material(material).is_hd:
        return None
    below = layers[colored[-1]]
    covers = [layer for layer in layers[colored[-1] + 1 :] if _covers(layer, below)]
    if not covers:
        return None
    mode = covers[0].statement("FilterMode")
    return TEAM_COLOR_COVERED.at(
        covers[0].arg_span(mode) if mode else covers[0].name_span(),
        f"{own_name(covers[0])} is opaque, so it hides the team colour under it",
        Related("the team colour layer", below.name_span()),
        Fix("Change to `Blend`", lambda model: [edit for layer in covers for edit in _blending(model, layer)]),
    )


@checks_blocks(MATERIAL).needing(_team_colors, spaces.SIZES[Space.TEXTURE], _unused_materials)
def stacks(
    materials: list[Entity], team_colors: frozenset[int], textures: int | None, unused: frozenset[int]
) -> Iterator[Report]:
    for material in materials:
        if not material.children:
            fix = Fix("Add a layer", partial(_adding_layer, material=material)) if textures else None
            yield MATERIAL_WITHOUT_LAYERS.at(material.name_span(), f"{own_name(material)} has no `Layer`", fix)
        elif (
            len(material.children) > 1
            and position_among_siblings(material) not in unused
            and (report := _covered(material, team_colors))
        ):
            yield report


def report_shader(entity: Entity, line: Statement, known: list[str]) -> Report:
    span, name = entity.arg_span(line), decode(line.args[0][1:-1])
    meant = spaces.nearest(name, known)
    fix = replacing(f"Change to `{meant}`", span, f'"{meant}"') if meant else None
    return UNKNOWN_SHADER.at(span, f'"{excerpt(name)}" is not a known shader', fix)


@checks_blocks(MATERIAL, LAYER, even_damaged=True).needing(spaces.format_version)
def shaders(entities: list[Entity], version: int | None) -> Iterator[Report]:
    if version is None or version <= 800:
        return
    for entity in entities:
        if (line := entity.statement("Shader")) and (name := line.args[0][1:-1]) and shader_id(name) is None:
            yield report_shader(entity, line, list(SHADERS.values()))


@checks_blocks(LAYER, even_damaged=True)
def slots(layers: list[Entity]) -> Iterator[Report]:
    for layer in layers:
        for line in layer.all("TextureID"):
            if not isinstance(line, Statement) or not (slot := implied.written_slot(line)):
                continue
            if slot not in SLOT_FIELDS:
                yield HD_SLOT.at(layer.arg_span(line, 1), f"there is no slot {slot}; they run from 0 to 5")
            elif other := layer.items.get(SLOT_FIELDS[slot].name):
                message = f"slot {slot} is also filled by `{SLOT_FIELDS[slot].name}`"
                yield HD_SLOT.at(layer.arg_span(line, 1), message, Related("the other one", layer.name_span(other)))

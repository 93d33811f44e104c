"""How the Hive checker judges textures and materials, and what it calls unused."""

from collections.abc import Iterator

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.refs import usage
from mdl_ls.model.refs.usage import Unused
from mdl_ls.model.views import timeline
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.helpers import field_span
from mdl_ls.rules.hive.header import header_kind
from mdl_ls.rules.hive.own import OWN, decides
from mdl_ls.rules.materials import layers, textures
from mdl_ls.rules.references import spare
from mdl_ls.schema import Kind, Space
from mdl_ls.schema.materials import BITMAP, MATERIAL, SHADERS
from mdl_ls.syntax import decode

_SHADERS = ["", SHADERS[1], SHADERS[2]]


@decides(layers.UNKNOWN_SHADER)
@OWN.blocks(MATERIAL, even_damaged=True).needing(spaces.format_version)
def shaders(materials: list[Entity], version: int | None) -> Iterator[Report]:
    if version is None or version <= 800:
        return
    for material in materials:
        if (line := material.statement("Shader")) and decode(line.args[0][1:-1]) not in _SHADERS:
            yield layers.report_shader(material, line, _SHADERS)


@decides(textures.TEXTURE_EXTENSION)
@OWN.blocks(BITMAP, even_damaged=True)
def extensions(bitmaps: list[Entity]) -> Iterator[Report]:
    for bitmap in bitmaps:
        if report := textures.wrong_extension(field_span(bitmap, "Image"), bitmap.string("Image") or b""):
            yield report


@decides(textures.NO_TEXTURES)
@OWN.model(spaces.SIZES[Space.TEXTURE], header_kind)
def no_textures(model: Model, size: int | None, header: Kind | None) -> Iterator[Report]:
    if size == 0 and header:
        yield textures.report_no_textures(model.blocks(header)[0])


@decides(spare.UNUSED_RESOURCE)
@OWN.model(usage.unused, timeline.known_durations)
def unused_resources(model: Model, unused: tuple[Unused, ...], durations: tuple[int, ...]) -> Iterator[Report]:
    """That checker takes global sequences of one duration for the last of them, and counts every mention as a use."""
    unnamed = [member for member in unused if not member.is_named]
    idle = {member.number for member in unnamed if member.space is Space.GLOBAL_SEQUENCE}
    in_use = {duration for index, duration in enumerate(durations) if index not in idle}
    kept = set({duration: index for index, duration in enumerate(durations) if duration not in in_use}.values())
    shown = [member for member in unnamed if member.space is not Space.GLOBAL_SEQUENCE or member.number in kept]
    return spare.report_unused(model, shown, unused)

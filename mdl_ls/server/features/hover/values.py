"""What a value means: whatever a modder would otherwise count or work out."""

import math
from collections.abc import Sequence

from mdl_ls.model import Entity, Model, implied, spaces
from mdl_ls.model.entities import integer_of
from mdl_ls.model.implied import is_unset
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.extents import EXTENT_KINDS, stored_extent
from mdl_ls.schema import Field, Space, geometry, header, materials
from mdl_ls.schema.types import COLOR, INT, INT3, INTS, QUATERNION
from mdl_ls.server.features.hover.keywords import titled
from mdl_ls.server.markdown import bullets, code
from mdl_ls.syntax import Statement, Token, to_float
from mdl_ls.wording import numbered, short, vector


def reference(model: Model, source: Entity, space: Space, index: int) -> str:
    title = f"{space.value[0].upper()}{space.value[1:]} {index}"
    if is_unset(index):
        return f"No {space.value}."
    if space is Space.VERTEX:
        vertices = source.top.child("Vertices")
        if vertices and not vertices.damaged and 0 <= index < vertices.row_count:
            return f"**{title}**: `{vector(Table(vertices).value(index))}`"
    elif space is Space.UV_SET:
        return f"**{title}**: that `TVertices` list of each geoset with this material, counting from 0."
    elif target := spaces.resolve(model, space, index, source):
        return titled(model, f"{target.owner.field.name} {index}" if space is Space.NODE else title, target)
    size = model[spaces.SIZES[space]] if space in spaces.SIZES and space is not Space.NODE else None
    return f"There is no {space.value} {index}" + (
        "." if size is None else f": the model has {numbered(size, space.value)}."
    )


def node_name(model: Model, id_: float) -> str:
    node = spaces.resolve(model, Space.NODE, int(id_))
    return code(node.owner.label) if node else "no such node"


def _colour(bgr: Sequence[float]) -> str:
    if not all(map(math.isfinite, bgr)):
        return ""
    blue, green, red = (round(min(max(part, 0), 1) * 255) for part in bgr)
    return f"Red {red}, green {green}, blue {blue} (`#{red:02X}{green:02X}{blue:02X}`). The text has blue first."


def _rotation(quaternion: Sequence[float]) -> str:
    size = math.hypot(*quaternion)
    if not 1e-9 < size < math.inf:
        return "This is not a rotation: its length should be 1."
    x, y, z, w = (part / size for part in quaternion)
    half_sine = math.hypot(x, y, z)
    if half_sine < 1e-7:
        return "No rotation."
    axis = tuple(round(part / math.copysign(half_sine, w), 3) for part in (x, y, z))
    pitch_sine = 2 * (w * y - z * x)
    if abs(pitch_sine) > 1 - 1e-9:  # Straight up or down, X and Z turn about the same line.
        angles = (0.0, math.copysign(math.pi / 2, pitch_sine), math.remainder(2 * math.atan2(z, w), math.tau))
    else:
        roll, yaw = (
            math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
            math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
        )
        angles = (roll, math.asin(pitch_sine), yaw)
    turns = ", then ".join(f"{name} {_degrees(angle)}" for name, angle in zip("XYZ", angles, strict=True))
    angle = _degrees(2 * math.atan2(half_sine, abs(w)))
    return f"{angle} about the axis `{vector(axis)}`. As turns about the fixed axes: {turns}."


def _degrees(radians: float) -> str:
    return f"{short(round(math.degrees(radians), 1))}\N{DEGREE SIGN}"


def of_numbers(model: Model, source: Entity, field: Field, numbers: Sequence[float]) -> str:
    """The meaning of a fixed value, or of a key's."""
    if field.type is COLOR:
        return _colour(numbers)
    if field.type is QUATERNION:
        return _rotation(numbers)
    if not math.isfinite(numbers[0]):
        return ""
    if field.ref:
        return reference(model, source, field.ref, int(numbers[0]))
    if field.unit == "radians":
        return f"{_degrees(numbers[0])}."
    if field.name == "Visibility":
        return "Shown." if numbers[0] > 0 else "Hidden."
    return ""


def _replaceable(id_: int) -> str:
    if id_ not in materials.REPLACEABLE_TEXTURES:
        return "No replaceable texture." if id_ == 0 else "Not a replaceable texture that the game is known to have."
    name, path = materials.REPLACEABLE_TEXTURES[id_]
    return f"The game's {name} texture" + (f", such as `ReplaceableTextures\\{path}`." if path else ".")


def _extent(entity: Entity) -> str:
    extent = stored_extent(entity)
    if extent.is_empty_marker:
        return "An empty box: Blizzard's tools write one inside out, with the largest numbers there are."
    sizes = " \N{MULTIPLICATION SIGN} ".join(
        short(high - low) for low, high in zip(extent.minimum, extent.maximum, strict=True)
    )
    return f"The box is {sizes} units (X, Y, Z). A terrain tile is 128 wide."


def _whole_number(model: Model, entity: Entity, field: Field, statement: Statement) -> str:
    number = integer_of(statement, field)
    if field is materials.REPLACEABLE_ID:
        return _replaceable(number)
    if field.defines:
        index = spaces.index_of(model, field.defines, Target(entity, statement))
        return f"**Global sequence {index}**: loops every {short(number / 1000)} s."
    if field.counts:
        return f"The model has {model[spaces.block_counts][field.counts]:,}."
    if field.name == "FormatVersion" and number in header.VERSIONS:
        return f"The format of {header.VERSIONS[number]}."
    if field.name == "ShaderTypeId" and number in materials.SHADERS:
        return f"`{materials.SHADERS[number]}`"
    if field.name == "ObjectId" and (pivots := model.first(geometry.PIVOT_POINTS)) and 0 <= number < pivots.row_count:
        return f"Its pivot is row {number} of `PivotPoints`: `{vector(Table(pivots).value(number))}`."
    text = of_numbers(model, entity, field, [number])
    if (slot := implied.written_slot(statement)) is not None and 0 <= slot < len(materials.TEXTURE_SLOTS):
        text += f"\n\nIn slot {slot}: {materials.TEXTURE_SLOTS[slot]}."
    return text


def explain(model: Model, entity: Entity, field: Field, statement: Statement, token: Token) -> list[str]:
    if word := field.word(token.text.decode("ascii", "replace")):
        return [f"**{word.name}**: {word.help}"]
    if not any(item is statement for item in entity.all(field.name)) or not statement.args or statement.shape == "s":
        return []
    if field.type is INT:
        return list(filter(None, [_whole_number(model, entity, field, statement)])) if statement.shape != "w" else []
    if "w" in statement.shape:
        return []
    numbers = [to_float(arg) for arg in statement.args]
    if field.type is INTS:
        groups = spaces.local_members(entity.top, Space.MATRIX_GROUP)
        index = next((n for n, group in enumerate(groups) if group.item in (statement, entity)), 0)
        names = [f"{int(id_)}: {node_name(model, id_)}" for id_ in numbers]
        return [f"**Matrix group {index}**\n{bullets(names)}"]
    if field.name == "Interval" and (interval := timeline.interval_of(entity)):
        start, end = interval
        length = end - start
        return [f"Lasts {length:.0f} ms: {short(round(length * 0.03, 1))} frames at 30 a second."]
    if field.type is INT3 and field.name == "Alpha":
        return [", then ".join(f"{number / 255:.0%}" for number in numbers) + " opaque."]
    if entity.kind in EXTENT_KINDS and field.name.endswith("Extent"):
        return [_extent(entity)]
    return list(filter(None, [of_numbers(model, entity, field, numbers)]))

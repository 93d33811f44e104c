"""A few words by which a modder can recognise a block. They are plain text, and may hold names from the model."""

from mdl_ls.model import spaces
from mdl_ls.model.counts import true_counts
from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table
from mdl_ls.model.views.material import Material, fixed_texture
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.timeline import interval_of
from mdl_ls.model.views.track import Track
from mdl_ls.schema import TRACK, Form, Space, geometry, header, materials, nodes
from mdl_ls.syntax import Statement, decode
from mdl_ls.wording import counted, printable

_MOST_LISTED = 4


def _interval_text(sequence: Entity) -> str:
    if (interval := interval_of(sequence)) is None:
        return ""
    start, end = interval
    return f"{start} to {end}, {end - start} ms"


def _joined(parts: list[str], separator: str = ", ") -> str:
    parts = list(dict.fromkeys(filter(None, parts)))
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED:] = ["..."]
    return separator.join(parts)


def replaceable_name(id_: int) -> str:
    return materials.REPLACEABLE_TEXTURES.get(id_, (f"replaceable texture {id_}",))[0]


def _texture(bitmap: Entity) -> str:
    if id_ := bitmap.integer("ReplaceableId"):
        return replaceable_name(id_)
    return decode(bitmap.string("Image") or b"") or "no image"


def target_name(model: Model, space: Space, index: int | None, source: Entity | None = None) -> str:
    """What an index means, in a few words; empty if it means nothing."""
    return _target_name(model, space, index, source.top if source and space not in spaces.HOMES else None)


@remembered
def _target_name(model: Model, space: Space, index: int | None, geoset: Entity | None) -> str:
    target = None if index is None else spaces.resolve(model, space, index, geoset)
    return name(model, target) if target else ""


def file_name(path: str) -> str:
    return path.replace("/", "\\").split("\\")[-1]


def _texture_file(model: Model, layer: Entity) -> str:
    if (texture := fixed_texture(layer)) is None:
        return "animated texture"
    return file_name(target_name(model, Space.TEXTURE, texture))


def _geoset_size(geoset: Entity) -> str:
    vertices, triangles = geoset.child("Vertices"), Mesh(geoset).index_count // 3
    return f"{counted(vertices.row_count if vertices else 0, 'vertex')}, {counted(triangles, 'triangle')}"


def name(model: Model, target: Target) -> str:
    """Its own name or, for what has none, the thing that sets it apart."""
    entity, kind = target.owner, target.owner.kind
    if target.statement:
        return _statement_name(model, target.statement)
    if entity.name is not None:
        return entity.label
    if kind is materials.BITMAP:
        return _texture(entity)
    if kind is materials.LAYER:
        return _texture_file(model, entity)
    if kind is materials.MATERIAL:
        return _joined([_texture_file(model, layer) for layer in Material(entity).passes], " + ")
    if kind is materials.TEXTURE_ANIM:
        return _joined([child.field.name for child in entity.children])
    if kind is geometry.GEOSET:
        material = target_name(model, Space.MATERIAL, Mesh(entity).material)
        return _joined([decode(entity.string("Name") or b""), material])
    if kind in (geometry.GEOSET_ANIM, geometry.GLIDER) and (index := entity.integer("GeosetId")) is not None:
        return _joined([f"geoset {index}", target_name(model, Space.GEOSET, index)])
    if kind is geometry.GEOSET_EXTENT:
        return target_name(model, Space.SEQUENCE, position_among_siblings(entity))
    return ""


def _statement_name(model: Model, statement: Statement) -> str:
    if statement.shape == "i":
        return f"{int(statement.args[0])} ms"
    return _joined([target_name(model, Space.NODE, int(id_)) or "?" for id_ in statement.args])


@remembered
def _positions(parent: Entity, keyword: str) -> dict[Statement | Entity, int]:
    return {item: index for index, item in enumerate(parent.all(keyword))}


def position_among_siblings(entity: Entity) -> int:
    """Which of its parent's blocks with the same keyword this is."""
    return _positions(entity.parent, entity.field.name)[entity]


def own_index(model: Model, entity: Entity) -> int | None:
    """The number that the text leaves implicit, or a node's id."""
    if entity.field.defines in spaces.HOMES:
        return spaces.index_of(model, entity.field.defines, Target(entity))
    if entity.kind in (materials.LAYER, geometry.TVERTICES, geometry.GEOSET_EXTENT):
        return position_among_siblings(entity)
    return None


def described(model: Model, entity: Entity) -> str:
    """A block as a title or message names it: `bone "Arm"`, `geoset 2`."""
    space = entity.field.defines
    noun = space.value if space and space is not Space.NODE else entity.field.name
    if entity.name is not None:
        return f'{noun} "{printable(entity.label[:80])}"'
    index = own_index(model, entity)
    return noun if index is None else f"{noun} {index}"


def detail(model: Model, entity: Entity) -> str:
    """What is in it, beyond its name."""
    kind = entity.kind
    if kind is geometry.GEOSET:
        return _geoset_size(entity)
    if kind is header.SEQUENCE:
        return _interval_text(entity)
    if kind is header.VERSION:
        return str(entity.integer("FormatVersion") or "")
    if kind is materials.MATERIAL:
        return counted(len(entity.children), "layer")
    if kind is materials.LAYER:
        mode = entity.statement("FilterMode")
        return decode(mode.args[0]) if mode else ""
    if entity.field.defines is Space.NODE:
        parent = target_name(model, Space.NODE, entity.integer("Parent"))
        event = nodes.EVENT_TYPES.get(entity.label[:3].upper(), "") if kind is nodes.EVENT_OBJECT else ""
        return _joined([event, parent and f"child of {parent}"])
    if kind is geometry.PRIMITIVES:
        return counted(Table(entity).number_count, "index")
    parts = [counted(*count) for count in true_counts(entity)] if not kind.opaque else []
    if entity.field.form is not Form.BLOCK and "GlobalSeqId" in kind.fields:
        clock = Track(entity).clock
        parts += [
            (kind is TRACK and entity.choice("interpolation")) or "",
            "" if clock is None else f"global sequence {clock}",
        ]
    return _joined(parts)

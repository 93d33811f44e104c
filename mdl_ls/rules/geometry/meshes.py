"""Geosets whose lists do not line up, or are too long or empty."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.geoset_extents import add_anims, extent_lines
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table, integers, weights
from mdl_ls.model.views.material import Material
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Skin
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule
from mdl_ls.rules.engine.helpers import deleting, flagged, pointing_at
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET, SKIN_WEIGHTS, VERTEX_GROUP
from mdl_ls.schema.materials import MATERIALS
from mdl_ls.severity import Severity
from mdl_ls.syntax import Block
from mdl_ls.wording import and_more, counted, listed, numbered

EMPTY_GEOSET = Rule(
    "empty-geoset",
    Severity.WARNING,
    """A geoset has no vertices, or no faces.

    It draws nothing. The author of an exporter reports that a geoset without vertices crashes the game. Of one without
    faces, mdx-m3-viewer's source says that the game copes, and that War3 Model Editor crashes.
    """,
)
VERTEX_LIST_LENGTH = Rule(
    "vertex-list-length",
    Severity.ERROR,
    """`Normals`, a UV set, `Tangents`, `SkinWeights` or `VertexGroup` does not have one row for each vertex.

    The lists are matched by position, so every row after the fault goes with the wrong vertex. Blizzard's reader
    refuses the file. Where `Normals` or `VertexGroup` is left out, the MDX gets an empty list. `VertexGroup` may be
    empty beside `SkinWeights`, and so may `Tangents` and `SkinWeights`.
    """,
)
UV_SET_COUNT = Rule(
    "uv-set-count",
    Severity.WARNING,
    """A geoset has no `TVertices` list, or more than 16.

    Without one, a texture cannot be mapped onto it. MDLxL gives 16 as the limit of the format; above that this is an
    error. Real models have one to three.
    """,
)
FACE_INDEX = Rule(
    "face-index",
    Severity.ERROR,
    """A face names a vertex that the geoset does not have.

    Whatever draws it reads past the end of the list. Vertices are numbered from 0. mdx-m3-viewer does not notice.
    """,
)
FACE_COUNT = Rule(
    "face-count",
    Severity.ERROR,
    """The number of indices in a list of `Triangles` is not a multiple of 3.

    Every triangle after the fault joins the wrong vertices, and war3-model refuses the file.
    """,
)
TOO_MANY_VERTICES = Rule(
    "too-many-vertices",
    Severity.INFO,
    """A geoset with classic shading has 7,433 vertices or more, or any geoset has more than 65,536.

    The lower figure comes from one experiment by the author of mdx-m3-viewer, in which such a geoset was garbled and
    one of 7,394 was not; real maps hold geosets of twice that size, so it is only information. The higher is an error,
    since a face's index has 16 bits. Split the geoset in a model editor.
    """,
)
GEOSET_EXTENT_COUNT = Rule(
    "geoset-extent-count",
    Severity.INFO,
    """In version 800, a geoset does not have one `Anim` block for each sequence.

    The game does not mind, and a third of real geosets are like this. mdx-m3-viewer's source says that War3 Model
    Editor can crash on it, so turn this on if you use that editor. Added blocks repeat the geoset's own bounds.
    """,
    by_default=False,
)

_MOST_UV_SETS = 16
_MOST_CLASSIC_VERTICES = 7432
_MOST_VERTICES = 2**16
_PER_VERTEX = ("Normals", "TVertices", "Tangents", "SkinWeights", "VertexGroup")


@fact(GEOSET)
def geoset_lacks(geoset: Entity) -> tuple[str, ...]:
    faces = geoset.child("Faces")
    if geoset.broken or geoset.damaged or (faces and any(inner.damaged for inner in faces.walk())):
        return ()
    counts = {"vertices": Mesh(geoset).vertex_count, "faces": Mesh(geoset).index_count}
    return tuple([what for what, count in counts.items() if count == 0])


def report_empty(geoset: Entity, position: int, what: tuple[str, ...], sound: bool) -> Report:
    fix = deleting(f"Delete geoset {position}", Space.GEOSET, position) if sound else None
    if "vertices" in what:
        message = f"geoset {position} has no vertices, which is reported to crash the game"
    else:
        message = f"geoset {position} has no faces, so it draws nothing"
    return EMPTY_GEOSET.at(geoset.name_span(), message, fix)


@checks_model(geoset_lacks, is_sound)
def empty_geosets(model: Model, lacking: tuple[tuple[str, ...], ...], sound: bool) -> Iterator[Report]:
    for position, geoset, what in flagged(model, geoset_lacks, lacking):
        yield report_empty(geoset, position, what, sound)


def _lengths(geoset: Entity) -> Iterator[tuple[Entity, int]]:
    for table in geoset.children:
        if table.field.name not in _PER_VERTEX or table.damaged:
            continue
        may_be_empty = table.field.since > 800 or (
            table.kind is VERTEX_GROUP and (geoset.damaged or Skin(geoset).weighted)
        )
        if (table.row_count or not may_be_empty) and not (table.kind is SKIN_WEIGHTS and weights.left_over(table)):
            yield table, Table(table).length


def _missing_lists(geoset: Entity) -> list[str]:
    missing = [name for name in ("Normals", "VertexGroup") if not geoset.child(name)]
    if not missing or geoset.damaged or geoset.broken:
        return []
    return [f"`{name}`" for name in missing if name == "Normals" or not Skin(geoset).weighted]


def _uneven_lists(vertices: Entity, lengths: list[tuple[Entity, int]]) -> Report:
    count = vertices.row_count
    odd = [(table, length) for table, length in lengths if length != count]
    (table, length), *others = odd
    if len(odd) == len(lengths) > 1 and len({length for _, length in odd}) == 1:
        message = f"`Vertices` has {counted(count, 'row')}, but the geoset's other lists have {length:,}"
        return VERTEX_LIST_LENGTH.at(vertices.name_span(), message)
    message = f"`{table.field.name}` has {counted(length, 'row')} for {counted(count, 'vertex')}"
    return VERTEX_LIST_LENGTH.at(
        table.name_span(),
        message + and_more(len(others), "list"),
        Related("the vertices", vertices.name_span()),
        *(Related(f"this one has {length:,}", other.name_span()) for other, length in others),
    )


def _faulty_faces(faces: Entity, count: int | None, most: int) -> Iterator[Report]:
    for primitives in faces.children:
        if not integers.is_whole(primitives):
            continue
        if count and integers.outside(primitives, most) and (found := integers.outside(primitives, count)):
            first, value, total = found
            message = f"this face names vertex {value} but the geoset has {numbered(count, 'vertex')}"
            yield FACE_INDEX.at(Table(primitives).number_span(first), message + and_more(total - 1, "index"))
        if primitives.field.name != "Triangles":
            continue
        for node, length in Table(primitives).list_runs():
            if length % 3:
                head = node.head if isinstance(node, Block) else node
                start = primitives.span(head)
                message = f"this list has {counted(length, 'index')}, but each triangle takes 3"
                yield FACE_COUNT.at(start._replace(end=start.start + 1), message)
                break


@checks_blocks(GEOSET, even_damaged=True).only_for(VERTEX_LIST_LENGTH, FACE_INDEX, FACE_COUNT, UV_SET_COUNT)
def vertex_lists(geosets: list[Entity]) -> Iterator[Report]:
    for geoset in geosets:
        count, vertices = Mesh(geoset).vertex_count, geoset.child("Vertices")
        lengths = list(_lengths(geoset))
        most = count or 0
        if count and vertices and any(length != count for _, length in lengths):
            yield _uneven_lists(vertices, lengths)
            # A vertex that is missing from one list only is one fault, not one for each face that names it.
            ((usual, _),) = Counter(length for _, length in lengths).most_common(1)
            most = max(count, usual)
        elif count and (missing := _missing_lists(geoset)):
            message = f"this geoset has {counted(count, 'vertex')} but no {listed(missing, 'or')}"
            yield VERTEX_LIST_LENGTH.at(geoset.name_span(), message)
        if faces := geoset.child("Faces"):
            yield from _faulty_faces(faces, count, most)
        sets = Mesh(geoset).uv_sets
        if len(sets) > _MOST_UV_SETS:
            message = f"this geoset has {len(sets):,} UV sets; the limit is {_MOST_UV_SETS}"
            yield UV_SET_COUNT.at(geoset.name_span(sets[_MOST_UV_SETS]), message, severity=Severity.ERROR)
        elif count and not sets and not geoset.damaged:
            yield UV_SET_COUNT.at(geoset.name_span(), "this geoset has no `TVertices`")


@fact(MATERIALS)
def _may_be_hd(materials: Entity) -> tuple[bool, ...]:
    return tuple([view.is_hd or not view.is_readable for view in map(Material, materials.children)])


@fact(GEOSET)
def large_meshes(geoset: Entity) -> tuple[int, int] | None:
    """The number of vertices and the material, of a geoset that may have too many."""
    count = Mesh(geoset).vertex_count or 0
    return (count, Mesh(geoset).material) if count > _MOST_CLASSIC_VERTICES else None


def report_large(geoset: Entity, count: int) -> Report:
    message = f"this geoset has {count:,} vertices; classic shading may garble more than {_MOST_CLASSIC_VERTICES:,}"
    return TOO_MANY_VERTICES.at(geoset.name_span(geoset.child("Vertices")), message)


@checks_model(large_meshes, _may_be_hd, spaces.SIZES[Space.MATERIAL])
def large_geosets(
    model: Model, large: tuple[tuple[int, int] | None, ...], lists: tuple[tuple[bool, ...], ...], size: int | None
) -> Iterator[Report]:
    is_hd = [material for block in lists for material in block]
    for _, geoset, (count, material) in flagged(model, large_meshes, large):
        if count > _MOST_VERTICES:
            message = f"this geoset has {count:,} vertices, but faces can name only {_MOST_VERTICES:,}"
            yield TOO_MANY_VERTICES.at(geoset.name_span(geoset.child("Vertices")), message, severity=Severity.ERROR)
        elif size and 0 <= material < size and not is_hd[material]:
            yield report_large(geoset, count)


@fact(GEOSET)
def extent_counts(geoset: Entity) -> int | None:
    return None if geoset.damaged or geoset.broken else len(Mesh(geoset).sequence_extents)


@derived(spaces.format_version, spaces.SIZES[Space.SEQUENCE])
def wanted_extents(version: int | None, sequences: int | None) -> int | None:
    return sequences if version == 800 else None


def _resized_extents(positions: list[int], wanted: int, model: Model) -> Iterator[Edit]:
    for geoset in (model.blocks(GEOSET)[position] for position in positions):
        blocks = Mesh(geoset).sequence_extents
        yield from (splice.delete(model, geoset, block) for block in blocks[wanted:])
        if len(blocks) < wanted:
            yield add_anims(model, geoset, [extent_lines(geoset)] * (wanted - len(blocks)))


def report_extent_count(model: Model, positions: list[int], count: int, wanted: int) -> Report:
    """`count` is that of the first of these geosets."""
    title = "Add the missing `Anim` blocks" if count < wanted else "Delete the last `Anim` blocks"
    return GEOSET_EXTENT_COUNT.at(
        model.blocks(GEOSET)[positions[0]].name_span(),
        f"geoset {positions[0]} has {counted(count, '`Anim` block')} for {counted(wanted, 'sequence')}"
        + and_more(len(positions) - 1, "geoset"),
        *pointing_at("this one differs too", (GEOSET,), positions[1:]),
        Fix(title, partial(_resized_extents, positions, wanted)),
    )


@checks_model(extent_counts, wanted_extents).only_for(GEOSET_EXTENT_COUNT)
def geoset_extents(model: Model, counts: tuple[int | None, ...], wanted: int | None) -> Iterator[Report]:
    if wanted is None:
        return
    short = [position for position, count in enumerate(counts) if count is not None and count < wanted]
    long = [position for position, count in enumerate(counts) if count is not None and count > wanted]
    for group in (short, long):
        if group:
            yield report_extent_count(model, group, counts[group[0]] or 0, wanted)

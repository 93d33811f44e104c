"""Indices that name nothing. Which fields refer to what comes from the schema."""

from collections.abc import Callable, Iterator
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.model import Entity, Model, derived, fact, implied, spaces
from mdl_ls.model.entities import integer_of
from mdl_ls.model.implied import is_unset
from mdl_ls.model.refs.references import References, references_in, referring_fields, referring_kinds
from mdl_ls.model.refs.usage import RESOURCES
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables.integers import is_whole
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.rules.engine.base import Fix, Mention, Related, Report, Rule, replacing
from mdl_ls.rules.engine.helpers import deleting, field_span, pointing_at
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import Field, Kind, Space
from mdl_ls.schema.emitters import RIBBON_EMITTER
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.materials import LAYER, MATERIALS
from mdl_ls.schema.nodes import BONE
from mdl_ls.severity import Severity
from mdl_ls.syntax import Statement
from mdl_ls.wording import and_more, numbered

BAD_TEXTURE_ID = Rule(
    "bad-texture-id",
    Severity.ERROR,
    """A layer or a `ParticleEmitter2` names a texture that is not there, or names none.

    Textures are the `Bitmap` blocks, numbered from 0. For an emitter, HiveWE's source says that the game then reads
    past its list of textures; other checkers rate it as an error for layers too. The keys of an animated `TextureID`
    count as well. A layer without the line is only a warning, since some exporters leave out a 0.
    """,
)
BAD_MATERIAL_ID = Rule(
    "bad-material-id",
    Severity.ERROR,
    """A geoset or a ribbon names a material that is not there.

    Other tools say that the geoset is then invisible, and modders list such a ribbon as a cause of crashes. Materials
    are numbered from 0, and a geoset without `MaterialID` uses the first.
    """,
)
RIBBON_WITHOUT_MATERIAL = Rule(
    "ribbon-without-material",
    Severity.ERROR,
    """A `RibbonEmitter` has no `MaterialID` line.

    Modders list this as a cause of crashes. Some exporters leave the line out when its value is 0, so that is the
    likely repair.
    """,
)
BAD_GEOSET_ID = Rule(
    "bad-geoset-id",
    Severity.ERROR,
    """A `GeosetAnim` or `Glider` has no `GeosetId`, or names a geoset that is not there.

    Such a `GeosetAnim` is reported to crash the game. It is what remains when a geoset is deleted by hand. Geosets are
    numbered from 0, in the order of the text.
    """,
)
BAD_BONE_LINK = Rule(
    "bad-bone-link",
    Severity.ERROR,
    """A bone's `GeosetId` or `GeosetAnimId` names something that is not there.

    These links let the game skip a bone while its geoset is hidden. What a wrong one does in the game is not known;
    mdx-m3-viewer and MDLxL call it an error. `Multiple` and `None` are always right.
    """,
)
BAD_TEXTURE_ANIM_ID = Rule(
    "bad-texture-anim-id",
    Severity.ERROR,
    """`TVertexAnimId` names a texture animation that is not there.

    Modders list faulty texture animations among the things that corrupt a model. They are the `TVertexAnim` blocks of
    `TextureAnims`, numbered from 0.
    """,
)
BAD_GLOBAL_SEQ_ID = Rule(
    "bad-global-seq-id",
    Severity.ERROR,
    """`GlobalSeqId` names a global sequence that is not there.

    The track or event then has no clock. Global sequences are the `Duration` lines of `GlobalSequences`, numbered from
    0. This happens after pasting a node from another model, or deleting a `Duration`.
    """,
)
BAD_COORD_ID = Rule(
    "bad-coord-id",
    Severity.WARNING,
    """A layer's `CoordId` names a UV set that a geoset with this material does not have.

    The texture is probably mapped wrongly; this has not been confirmed in the game. UV sets are a geoset's `TVertices`
    lists, numbered from 0. A layer with `SphereEnvMap` uses none, and is not reported.
    """,
)

_RULES = {
    Space.TEXTURE: BAD_TEXTURE_ID,
    Space.MATERIAL: BAD_MATERIAL_ID,
    Space.TEXTURE_ANIM: BAD_TEXTURE_ANIM_ID,
    Space.GLOBAL_SEQUENCE: BAD_GLOBAL_SEQ_ID,
    Space.GEOSET: BAD_GEOSET_ID,
    Space.GEOSET_ANIM: BAD_BONE_LINK,
}


def _adding(space: Space, pointing: Callable[[Model], list[Edit]]) -> Fix | None:
    """`pointing` makes the reference name the new one."""

    def edits(model: Model) -> list[Edit]:
        from mdl_ls.ops import add  # A check need not wait for this import.

        entry = next(entry for entry in add.LISTS if entry.defines is space)
        return [*add.appended(add.last(model, entry)), *pointing(model)]

    return Fix(f"Add a {space.value}", edits, exclusive=True) if space in RESOURCES else None


def _home(space: Space) -> Related:
    return Related(f"the model's {space.value}s", lambda model: spaces.home_span(model, space))


def _is_wrong(index: int, field: Field, size: int) -> bool:
    # An HD layer may leave any slot but the first empty.
    return not 0 <= index < size and not (is_unset(index) and (field.optional_ref or field.slot))


def _repairs(found: References, wrong: list[int], space: Space, size: int) -> Iterator[Fix | Mention | None]:
    entity, field, leaf = found.entity, found.field, found.statement

    def pointing(new: int, _: Model) -> list[Edit]:
        return [Edit(found.span(which), b"%d" % new) for which in wrong]

    if field.optional_ref and leaf:
        if field.words:
            word = field.words[0].name
            yield Fix(f"Change to `{word}`", lambda _: [Edit(entity.arg_span(leaf), word.encode())])
        else:
            yield Fix(f"Remove `{field.name}`", lambda model: [splice.delete(model, entity, leaf)])
    if size and not (field.optional_ref and field.words):
        for new in dict.fromkeys((size - 1, 0)):
            yield Fix(f"Use {space.value} {new}", partial(pointing, new))
            yield Mention(space, new)
    yield _adding(space, partial(pointing, size))


def _dangling(entity: Entity, space: Space, size: int, *more_fixes: Fix | None) -> Iterator[Report]:
    """One report for each statement, and one for all the keys of a track."""
    for found in references_in(entity, space):
        line = found.statement
        if found.is_implied or (line is None and not is_whole(found.entity)):
            continue
        if line and implied.slot_of(found.field, line) and is_unset(found.indices[0]):
            continue
        missing = {index for index in set(found.indices) if _is_wrong(int(index), found.field, size)}
        if not missing:
            continue
        wrong = [which for which, index in enumerate(found.indices) if index in missing]
        span = found.span(wrong[0])
        subject = f"`{found.field.name}`" if line else f"a key of `{found.field.name}`"
        message = f"{subject} is {splice.text_of(span).decode()[:24]} but the model has {numbered(size, space.value)}"
        yield (BAD_BONE_LINK if entity.kind is BONE else _RULES[space]).at(
            span,
            message + and_more(len(wrong) - 1, "key"),
            _home(space),
            *more_fixes,
            *_repairs(found, wrong, space, size),
        )


def _absent(entity: Entity, field: Field, space: Space, size: int, *more_fixes: Fix | None) -> Iterator[Report]:
    if entity.damaged or (size and not field.required):
        return

    def pointing(model: Model) -> list[Edit]:
        return [splice.set_field(model, entity, field.name, b"0")]

    fix = Fix(f"Add `{field.name} 0`, to use {space.value} 0", pointing)
    message = f"{own_name(entity)} has no `{field.name}`"
    yield (RIBBON_WITHOUT_MATERIAL if entity.kind is RIBBON_EMITTER and size else _RULES[space]).at(
        entity.name_span(),
        message if size else f"{message}, and the model has {numbered(0, space.value)}",
        fix if size else _adding(space, pointing),
        Mention(space, 0),
        *more_fixes,
        severity=Severity.WARNING if entity.kind is LAYER and size else None,
    )


def _faults(entity: Entity, space: Space, size: int, *more_fixes: Fix | None) -> Iterator[Report]:
    fields = referring_fields(entity.kind, space)
    if any(field.name in entity.items for field in fields):
        yield from _dangling(entity, space, size, *more_fixes)
    elif not fields[0].optional_ref:
        yield from _absent(entity, fields[0], space, size, *more_fixes)


def _check_references(space: Space, kind: Kind) -> None:
    fields = referring_fields(kind, space)
    name, is_optional, others = fields[0].name, fields[0].optional_ref, {field.name for field in fields[1:]}

    def references(entities: list[Entity], size: int | None) -> Iterator[Report]:
        if size is None:
            return
        for entity in entities:
            item = entity.items.get(name)
            # Spares thousands of tracks, bones and layers a closer look.
            if name not in entity.repeats and (not others or others.isdisjoint(entity.items)):
                if item is None and is_optional:
                    continue
                if type(item) is Statement and (0 <= int(item.args[0]) < size if item.shape == "i" else is_optional):
                    continue
            yield from _faults(entity, space, size)

    checks_blocks(kind, even_damaged=True).needing(spaces.SIZES[space])(references)


for _space in _RULES:
    for _kind in referring_kinds(_space):
        if _kind is not GEOSET_ANIM:
            _check_references(_space, _kind)


@fact(GEOSET_ANIM)
def animated_geosets(animation: Entity) -> tuple[int, ...] | None:
    """The `GeosetId` of each, of which there should be one. None where it cannot be read."""
    if animation.broken or (animation.damaged and "GeosetId" not in animation.items):
        return None
    lines = [line for line in animation.all("GeosetId") if isinstance(line, Statement)]
    return tuple([integer_of(line, GEOSET_ANIM.fields["GeosetId"]) for line in lines])


@checks_model(animated_geosets, spaces.SIZES[Space.GEOSET], is_sound)
def geosets_of_animations(
    model: Model, targets: tuple[tuple[int, ...] | None, ...], size: int | None, sound: bool
) -> Iterator[Report]:
    for position, ids in enumerate(targets):
        if size is not None and ids is not None and not (ids and min(ids) >= 0 and max(ids) < size):
            fix = deleting("Delete this `GeosetAnim`", Space.GEOSET_ANIM, position) if sound else None
            yield from _faults(model.blocks(GEOSET_ANIM)[position], Space.GEOSET, size, fix)


def _coord_id(layer: Entity) -> int:
    index = implied.index(layer, "CoordId")
    return 0 if is_unset(index) or "SphereEnvMap" in layer.items else index


@fact(MATERIALS)
def _coord_ids(materials: Entity) -> tuple[tuple[int, ...], ...]:
    return tuple([tuple(map(_coord_id, material.children)) for material in materials.children])


@fact(GEOSET)
def _uv_sets(geoset: Entity) -> tuple[int, int]:
    """The geoset's material and its number of UV sets, which is 0 if that is not known."""
    mesh = Mesh(geoset)
    return mesh.material, 0 if geoset.damaged or geoset.broken else len(mesh.uv_sets)


@derived(_uv_sets)
def _fewest_uv_sets(geosets: tuple[tuple[int, int], ...]) -> dict[int, tuple[int, int]]:
    """For each material, the fewest sets that one of its geosets has, and that geoset."""
    ranked = sorted([(sets, position, material) for position, (material, sets) in enumerate(geosets) if sets])
    return {material: (sets, position) for sets, position, material in reversed(ranked)}


@checks_model(_coord_ids, _fewest_uv_sets, spaces.SIZES[Space.MATERIAL]).only_for(BAD_COORD_ID)
def coord_ids(
    model: Model, lists: tuple[tuple[tuple[int, ...], ...], ...], fewest: dict[int, tuple[int, int]], size: int | None
) -> Iterator[Report]:
    if not size:
        return
    for material, layers in enumerate([layers for block in lists for layers in block]):
        if material not in fewest:
            continue
        sets, geoset = fewest[material]
        for position, index in enumerate(layers):
            if not 0 <= index < sets:
                span = field_span(spaces.members(model, Space.MATERIAL)[material].owner.children[position], "CoordId")
                yield BAD_COORD_ID.at(
                    span,
                    f"`CoordId` is {index} but geoset {geoset} has {numbered(sets, 'UV set')}",
                    Mention(Space.GEOSET, geoset),
                    *pointing_at("that geoset", (GEOSET,), [geoset]),
                    replacing("Use UV set 0", span, 0),
                )

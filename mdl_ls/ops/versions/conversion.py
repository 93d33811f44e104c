"""Changes a model's version, with all that depends on it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mdl_ls import progress
from mdl_ls.edits import AnyEdit, Edit, mdx_items, splice
from mdl_ls.edits.passes import Passes, in_passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, implied, spaces
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.refs import usage
from mdl_ls.model.spaces import Target
from mdl_ls.model.views.newer_fields import SLOT_MARK, SLOTS_SINCE, VERSIONED, newer_items
from mdl_ls.ops import obstacles
from mdl_ls.ops.delete import delete
from mdl_ls.ops.node_ids import SortNodes
from mdl_ls.ops.versions import materials, skins
from mdl_ls.ops.versions.losses import Losses
from mdl_ls.schema import FILE, Space
from mdl_ls.schema.emitters import POPCORN_EMITTER
from mdl_ls.schema.geometry import GEOSET, GLIDER
from mdl_ls.schema.header import VERSION
from mdl_ls.schema.materials import LAYER, MATERIALS
from mdl_ls.schema.nodes import CAMERA, HELPER
from mdl_ls.syntax import Leaf, Statement

CLASSIC = 800

_LENS = [field.name for field in CAMERA.members if field.tag and field.name not in ("Translation", "Rotation")]
_ONLY_IN_3_0 = {CAMERA: _LENS, LAYER: ["BackFacesForShadows", "AmbientOcclusion"]}
"""With `Glider`, what that game reads in any version, and the classic game does not know."""


class Conversion(NamedTuple):
    passes: Passes
    losses: list[str]

    @property
    def lost(self) -> str:
        return "; ".join(self.losses)


def _finest_level_only(model: Model, version: int, losses: Losses) -> Iterable[AnyEdit]:
    """Without levels of detail, all would be drawn at once. A geoset with -1 shows at each."""
    if version >= GEOSET.fields["LevelOfDetail"].since:
        return []
    written = [geoset.integer("LevelOfDetail") or 0 for geoset in model.blocks(GEOSET)]
    levels = {index: level for index, level in enumerate(written) if not implied.is_unset(level)}
    finest = min(levels.values(), default=0)
    coarser = {index for index, level in levels.items() if level > finest}
    losses.add("{} of lower detail", "geoset", len(coarser))
    return delete(model, Space.GEOSET, coarser)


def _as_helper(model: Model, emitter: Entity) -> Iterator[Edit]:
    yield Edit(emitter.name_span(), b"Helper")
    for field, item in emitter.members():
        if field.name not in HELPER.fields:
            yield splice.delete(model, emitter, item)


def _without_popcorn(model: Model, version: int, losses: Losses) -> Iterable[AnyEdit]:
    """One that moves other nodes stays as a helper."""
    emitters = model.blocks(POPCORN_EMITTER)
    if not emitters or version >= FILE.fields[POPCORN_EMITTER.name].since:
        return []
    if fault := obstacles.fault_in(model, Space.NODE):
        raise MdlError(f"its Popcorn emitters cannot be deleted: {fault}")
    losses.add("{}", "Popcorn emitter", len(emitters))
    ids = {spaces.index_of(model, Space.NODE, Target(emitter)): emitter for emitter in emitters}
    if not obstacles.obstacle(model, Space.NODE, set(ids)):
        return delete(model, Space.NODE, set(ids))
    return in_passes(
        model, lambda _: [edit for each in emitters for edit in _as_helper(model, each)], SortNodes().changes
    )


def _without_newer_fields(model: Model, version: int, losses: Losses) -> Iterator[Edit]:
    for block in model.blocks(*VERSIONED):
        for (name, since, has_data), owner, item in newer_items(block):
            if since <= version:
                continue
            if name == SLOT_MARK and isinstance(item, Statement):
                yield Edit(owner.value_span(item), item.args[0])
                continue
            yield splice.delete(model, owner, item)
            if item is block:
                losses.add("{}", f"`{name}` block")
            elif has_data and name != "LevelOfDetail":
                losses.add(f"the `{name}` of {{}}", owner.kind.name.lower())


def _without_3_0_fields(model: Model, losses: Losses) -> Iterator[Edit]:
    for block in model.blocks(CAMERA, MATERIALS):
        for owner in block.walk():
            for name in _ONLY_IN_3_0.get(owner.kind, ()):
                for item in owner.all(name):
                    losses.add(f"the `{name}` of {{}}", owner.kind.name.lower())
                    yield splice.delete(model, owner, item)
    for glider in model.blocks(GLIDER):
        losses.add("{}", "`Glider` block")
        yield splice.delete(model, glider.parent, glider)


def _outdated_items(model: Model, version: int, is_other: bool, losses: Losses) -> Iterator[Edit]:
    """The `// mdx:` items that told how the former version was stored. One of each line, as they share a comment."""
    outdated = {"early", "width", "variant", "extra"} if is_other else set()
    if version < SLOTS_SINCE:
        outdated |= {"texture", "slot"}
    lines: set[Leaf | None] = set()
    for block in model.blocks(CAMERA, *VERSIONED):
        for item in mdx_comments.items_in_segment(block.segment):
            if item.name in outdated and item.subject not in lines:
                lines.add(item.subject)
                if item.name == "extra":
                    losses.add("the unknown bytes of {}", "camera")
                yield mdx_items.remove_item(item)


def _left_unused(model: Model, space: Space, before: set[tuple[Space, int]]) -> Iterable[AnyEdit]:
    """The game loads every texture that is listed, so a normal map that is not deleted would still be needed."""
    unused = [each for each in model[usage.unused] if each.space is space and not each.is_named]
    return delete(model, space, {each.number for each in unused if (space, each.number) not in before})


def converted(model: Model, version: int) -> Conversion:
    """Raises `MdlError` for what that version cannot hold even with a loss."""
    passes, losses, is_other = Passes(model), Losses(), version != model[spaces.format_version]
    passes.add(splice.set_field(model, block, "FormatVersion", b"%d" % version) for block in model.blocks(VERSION))
    steps = [_finest_level_only, materials.for_version, skins.for_version, _without_popcorn, _without_newer_fields]
    for step in progress.steps(steps):
        passes.add(step(passes.model, version, losses))
    if is_other and version == CLASSIC:
        passes.add(_without_3_0_fields(passes.model, losses))
    while edits := list(_outdated_items(passes.model, version, is_other, losses)):
        passes.add(edits)
    if losses.lines:
        unused = {(each.space, each.number) for each in model[usage.unused]}
        for space in usage.RESOURCES:
            passes.add(_left_unused(passes.model, space, unused))
    return Conversion(passes, losses.lines)

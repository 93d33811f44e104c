"""Brings a weapon, a glow, an emitter or anything else from another model."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import hierarchy, timeline
from mdl_ls.model.views.hierarchy import ancestors, node_of, obstacle_to_renumbering
from mdl_ls.model.views.track import SharedKeys
from mdl_ls.ops import dialect
from mdl_ls.ops.combining import bounds, fragment, merging, names, new_sequence, part_keys
from mdl_ls.ops.combining.scenes import Scene, scenes_of, showing
from mdl_ls.ops.delete import delete
from mdl_ls.ops.engine import (
    GEOSETS,
    NODES,
    SEQUENCES,
    Arg,
    Cursor,
    Operation,
    Prompt,
    Result,
    Source,
    Vector,
    Which,
    source_model,
)
from mdl_ls.ops.engine.sources import in_the_source
from mdl_ls.ops.node_ids import close_gaps, pivots_go_by_id
from mdl_ls.ops.obstacles import obstacle
from mdl_ls.ops.remove_unused import remove_unused
from mdl_ls.ops.set_version import in_version
from mdl_ls.ops.transforms import Move
from mdl_ls.ops.visibility import Visibility
from mdl_ls.schema import Space, header, nodes
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.wording import counted, listed


class ImportPart(Operation, frozen=True):
    """Bring nodes or geosets from another model, with all that they need.

    With no `node` and no `geoset`, the whole source comes. Textures, materials and global sequences that the model has
    already are used again, and a node whose name is taken gets a number.

    The part's keys are stretched over the sequences of the same name. In all others it plays as in the source's Stand,
    but what it hides in its Death stays hidden in Decay and Dissipate. It is hidden wherever the model's body is, which
    is the largest geoset that shows in Stand.
    """

    cost = 4

    source: Annotated[Source, Arg("The model to take from.")]
    node: Annotated[
        Sequence[Which],
        Arg("A node of the source. It brings its descendants and the triangles they move.", NODES, within="source"),
    ] = ()
    geoset: Annotated[
        Sequence[Which], Arg("A geoset of the source. It brings the bones that move it.", GEOSETS, within="source")
    ] = ()
    parent: Annotated[
        Which | None, Arg("The node that the part is to follow. Its root lands on that node's pivot.", NODES)
    ] = None
    offset: Annotated[Vector, Arg("How far to move the part from there.")] = (0.0, 0.0, 0.0)

    def obstacle(self, model: Model) -> str | None:
        source = source_model(self.source)
        reason, found = obstacle_to_renumbering(source), source[hierarchy.nodes]
        if found and found.shared:
            return "the source cannot be used: some of its nodes share an id; use the fix of that finding"
        if reason and not (found and found.has_gap):
            return f"the source cannot be used: {reason}"
        return obstacle_to_renumbering(model)

    def edits(self, model: Model) -> Result:
        source, host = source_model(self.source), Passes(model)
        parent = None if self.parent is None else NODES.index(model, self.parent)
        with in_the_source():
            wanted, geosets = NODES.indices(source, self.node), GEOSETS.indices(source, self.geoset)
            positions = [source[spaces.node_positions][id_] for id_ in wanted]
            source, notes = _without_gaps(source)
            chosen = fragment.part_of(source, {source[spaces.node_ids][at] for at in positions}, geosets)
            part = fragment.cut_down(source, chosen)
        merging.needed_resources(part.model)
        notes += _convert(part, model)
        _move(part, model, parent, self.offset)
        notes += _give_a_sequence(host, part.model)
        scenes, bare = scenes_of(host.model, part.model), host.model
        notes += _retime(part, scenes)
        part.add(part_keys.hidden_with_body(part.model, scenes))
        if not (what := _contents(part.model)):
            raise MdlError("there is nothing to import: the part has no geoset, and no node that does anything")
        if parent is not None:
            host.add(_never_skipped(host.model, parent, scenes))
        if renamed := merging.merge(host, part, parent):
            notes.append(f"gave a number to each name that was taken: {names.quoted(renamed)}")
        if part.model.blocks(nodes.COLLISION_SHAPE) and not model.blocks(nodes.COLLISION_SHAPE):
            notes.append("the part has collision shapes and the model had none, so they alone now catch clicks")
        host.add(bounds.around_part(host.model, bare))
        onto = "" if parent is None else f" onto {NODES.described(model, [parent])}"
        return Result(host, f"imported {what}{onto}", notes)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        model, block = cursor.model, cursor.heading
        if block and block.kind is header.MODEL:
            yield Prompt("Import a part of another model...", {}, obstacle_to_renumbering(model))
        elif block and block.kind in (nodes.BONE, nodes.HELPER, nodes.ATTACHMENT):
            given = {"parent": NODES.index(model, Target(block)), "offset": None}
            yield Prompt(f"Import a part onto {described(model, block)}...", given, obstacle_to_renumbering(model))


def _without_gaps(source: Model) -> tuple[Model, list[str]]:
    """With its nodes in the same order, and what the user should know."""
    found, rows = source[hierarchy.nodes], source[hierarchy.node_rows]
    if not (found and found.has_gap):
        return source, []
    passes, by_id = Passes(source), rows and pivots_go_by_id(found, rows)
    passes.add(close_gaps(source, pivots_by_id=by_id is not False))
    doubt = "the source's ids have a gap and its pivots do not fit them, so look at where the part's nodes turn"
    return passes.model, [doubt] if by_id is None else []


def _contents(part: Model) -> str:
    counts = {"node": len(part[spaces.node_ids]), "geoset": len(part.blocks(GEOSET))}
    return listed([counted(count, noun) for noun, count in counts.items() if count])


def _convert(part: Passes, host: Model) -> Sequence[str]:
    """To the host's version and dialect. Gives what is lost."""
    notes: Sequence[str] = []
    version = spaces.assumed_version(host)
    if version != spaces.assumed_version(part.model):
        part.add(fragment.without_the_rest(part.model, host))
        part.add(remove_unused(part.model))
        edits, _, losses = in_version(part.model, version, allow_loss=True)
        part.add(edits)
        notes = [f"for version {version}: {note}" for note in losses]
    if spoken := dialect.dialect_of(host):
        part.add(dialect.translated(part.model, spoken))
    return notes


def _move(part: Passes, host: Model, parent: int | None, offset: Vector) -> None:
    by, root = np.array(offset), fragment.main_root(part.model)
    if parent is not None and root is not None:
        by += Skeleton(host, [parent]).joints[parent].pivot - Skeleton(part.model, [root]).joints[root].pivot
    if by.any():
        part.add(Move(tuple(by.tolist())).edits(part.model).edits)


def _usual_sequence(part: Model, scenes: list[Scene]) -> int | None:
    """The source's Stand, unless the part shows only in sequences that the host lacks, as many spells do."""
    stand, shows = names.most_similar(part, "Stand"), showing(part)
    played = {stand, *(scene.namesake for scene in scenes)}
    return min(shows) if shows and shows.isdisjoint(played) else stand


def _give_a_sequence(host: Passes, part: Model) -> list[str]:
    """Where the host has none for the part's keys to play in."""
    if host.model[timeline.sequences] or not SharedKeys(part).tracks or (usual := _usual_sequence(part, [])) is None:
        return []
    sequence = SEQUENCES.find(part, usual).owner
    host.add(new_sequence.add_block(host.model, sequence, "Stand", new_sequence.place_for(host.model, sequence)))
    host.add(bounds.around_last_sequence(host.model))
    return ['added the sequence "Stand", since the model had none for the part to play in']


def _retime(part: Passes, scenes: list[Scene]) -> list[str]:
    model, notes = part.model, []
    usual = _usual_sequence(model, scenes)
    if usual is not None and usual != (stand := names.most_similar(model, "Stand")):
        scenes = [scene._replace(namesake=None) if scene.namesake == stand else scene for scene in scenes]
        notes.append(
            f"the part is hidden in the source's Stand, so it plays as in {SEQUENCES.described(model, [usual])}"
        )
    played = {usual if scene.namesake is None else scene.namesake for scene in scenes if not scene.is_hidden}
    if (shows := showing(model)) and shows.isdisjoint(played):
        notes.append("the part shows only where the model's body is hidden, and so never; `show` can change that")
    edits, silent = part_keys.retimed(model, scenes, usual)
    ids = {NODES.index(model, Target(event)) for event in silent}
    if reason := obstacle(model, Space.NODE, ids):
        raise MdlError(f"an event of the part would never fire, and cannot be left out: {reason}")
    part.add(edits)
    part.add(delete(part.model, Space.NODE, ids))
    if silent:
        notes.append(f"left out the events that would never fire: {names.quoted([event.label for event in silent])}")
    return notes


def _never_skipped(host: Model, parent: int, scenes: list[Scene]) -> Iterator[Edit]:
    """The game skips a bone while its `GeosetAnimId` is hidden, which must not leave the part behind."""
    shown = {scene.sequence for scene in scenes if not scene.is_hidden}
    for node in (node_of(host, id_) for id_ in sorted({parent} | ancestors(host, parent))):
        link = node.integer("GeosetAnimId") if node.kind is nodes.BONE else None
        anim = None if link is None else spaces.resolve(host, Space.GEOSET_ANIM, link)
        if anim and not shown.isdisjoint(Visibility(host, anim.owner).hidden()):
            yield splice.set_field(host, node, "GeosetAnimId", b"None")

"""How the Hive checker judges nodes, and what is bound to them."""

from collections.abc import Iterator

from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.hierarchy import BONE_RANK, NodeRows, Nodes
from mdl_ls.model.views.shared_ids import Dispute, disputes
from mdl_ls.model.views.skin import bindings
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.hive.header import header_kind
from mdl_ls.rules.hive.own import OWN, decides
from mdl_ls.rules.nodes import bones, emitters, ids, lights_and_cameras, parents, roles
from mdl_ls.schema import NODE_KINDS, Kind, Space
from mdl_ls.schema.emitters import PARTICLE_EMITTER, PARTICLE_EMITTER2
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.names import ORIGIN
from mdl_ls.schema.nodes import ATTACHMENT, FACE_FX, LIGHT
from mdl_ls.wording import counted


@decides(ids.PIVOT_COUNT, ids.BIND_POSE_COUNT)
@OWN.model(hierarchy.nodes, hierarchy.node_rows, disputes, is_sound, hierarchy.names)
def row_counts(
    model: Model, nodes: Nodes | None, rows: NodeRows | None, disputed: tuple[Dispute, ...], sound: bool, _names: object
) -> Iterator[Report]:
    if nodes is None or rows is None:
        return
    count, pivots = len(nodes.ids), rows.pivots or 0
    if pivots != count:
        yield ids.report_pivots(model, nodes, pivots, disputed, sound)
    if count and rows.poses and rows.poses != count + 1:
        yield ids.report_poses(model, rows.poses, count + 1, counted(count, "node"))


@decides(parents.BAD_PARENT, parents.SELF_PARENT)
@OWN.model(hierarchy.nodes, hierarchy.parents, spaces.written_ids)
def parent_links(
    model: Model, nodes: Nodes | None, links: tuple[int | None, ...], written: tuple[int | None, ...]
) -> Iterator[Report]:
    """That checker never looks at the parent of an attachment, nor gives a node without `ObjectId` its position."""
    if nodes is None:
        return
    known = set(written)
    for position, (id_, parent, rank) in enumerate(zip(written, links, nodes.ranks, strict=True)):
        if NODE_KINDS[rank] is ATTACHMENT:
            continue
        if parent is None:
            if id_ in (None, -1):
                message = "this node has neither `ObjectId` nor `Parent`, which the Hive checker reads as the same node"
                yield parents.SELF_PARENT.at(parents.parent_span(model, position), message)
        elif parent == id_:
            yield parents.report_own_parent(model, position)
        elif parent not in known:
            yield parents.report_orphans(model, parent, [position])


@derived(hierarchy.nodes)
def _targets(nodes: Nodes | None) -> dict[int, int]:
    """The position of the node that each number binds to. That checker counts nodes by kind, and ignores ids."""
    if nodes is None:
        return {}
    return dict(enumerate(sorted(range(len(nodes.ids)), key=nodes.ranks.__getitem__)))


@decides(bones.BOUND_TO_MISSING_NODE, bones.BOUND_TO_NON_BONE)
@OWN.model(bindings, hierarchy.nodes, _targets, is_sound)
def bound_nodes(
    model: Model, geosets: bones.Bindings, nodes: Nodes | None, targets: dict[int, int], sound: bool
) -> Iterator[Report]:
    if nodes is None or (BONE_RANK not in nodes.ranks and not any(binding and binding.skinned for binding in geosets)):
        return
    bone_numbers = frozenset(range(nodes.ranks.count(BONE_RANK)))
    for geoset, binding in zip(model.blocks(GEOSET), geosets, strict=True):
        if binding is None:
            continue
        wrong = binding.used - bone_numbers
        if missing := {number for number in wrong if number not in targets}:
            yield bones.report_missing(geoset, binding, missing)
        if others := {number: targets[number] for number in wrong if number in targets}:
            yield bones.report_non_bones(geoset, nodes, others, sound)


@decides(bones.BONE_WITHOUT_VERTICES)
@OWN.model(bindings, hierarchy.nodes, _targets, spaces.SIZES[Space.GEOSET], is_sound)
def idle_bones(
    model: Model, geosets: bones.Bindings, nodes: Nodes | None, targets: dict[int, int], size: int | None, sound: bool
) -> Iterator[Report]:
    if nodes is None or size is None or None in geosets:
        return
    bound = frozenset[int]().union(*[binding.used for binding in geosets if binding])
    for number, position in targets.items():
        if number not in bound and nodes.ranks[position] == BONE_RANK:
            yield bones.report_idle(model, [position], sound)


@decides(bones.BONE_HIDDEN_BY_GEOSET_ANIM)
@OWN.model(bones.fixed_alphas, bones.linked_animations, spaces.SIZES[Space.GEOSET_ANIM])
def hidden_bones(
    model: Model, alphas: tuple[float | None, ...], links: tuple[int | None, ...], size: int | None
) -> Iterator[Report]:
    hiding = {index for index, alpha in enumerate(alphas) if alpha is not None and alpha < 0.1}
    for position, link in enumerate(links):
        if size and link is not None and link in hiding:
            yield bones.report_hidden(model, link, alphas[link] or 0, [position])


@decides(lights_and_cameras.LIGHT_ATTENUATION_ORDER, lights_and_cameras.LIGHT_ATTENUATION_RANGE)
@OWN.blocks(LIGHT)
def attenuation(lights: list[Entity]) -> Iterator[Report]:
    """That checker reads an animated value as 0, and judges every kind of light."""
    for light in lights:
        start, end = lights_and_cameras.attenuation_of(light)
        if end <= start:
            yield lights_and_cameras.report_order(light, start, end)
        yield from lights_and_cameras.unusual_distances(light, start, end)


@decides(emitters.PARTICLE_XY_QUAD, emitters.PARTICLE_TIME)
@OWN.blocks(PARTICLE_EMITTER2)
def particles(entities: list[Entity]) -> Iterator[Report]:
    """That checker reads an animated value as 0."""
    for emitter in entities:
        still = [name for name in ("Speed", "Latitude") if not emitter.number(name)]
        if still and "XYQuad" in emitter.items:
            yield emitters.report_still(emitter, still)
        if (time := emitter.number("Time") or 0) < 0 or time > 1:
            yield emitters.report_time(emitter, time)


@fact(ATTACHMENT)
def _origins(attachment: Entity) -> bool:
    return attachment.label.startswith(ORIGIN)


@decides(roles.MISSING_ORIGIN)
@OWN.model(_origins, header_kind, hierarchy.nodes, hierarchy.node_rows, is_sound)
def missing_origin(
    model: Model,
    origins: tuple[bool, ...],
    header: Kind | None,
    nodes: Nodes | None,
    rows: NodeRows | None,
    sound: bool,
) -> Iterator[Report]:
    if header and sound and not any(origins):
        yield roles.report_no_origin(model.blocks(header)[0], nodes, rows)


@decides(roles.MODEL_PATH_EXTENSION)
@OWN.blocks(ATTACHMENT, PARTICLE_EMITTER, even_damaged=True)
def model_paths(nodes: list[Entity]) -> Iterator[Report]:
    """That checker wants a model even of an emitter with `EmitterUsesTGA`."""
    for node in nodes:
        yield from roles.faulty_model_path(node)


@decides(roles.FACE_FX_PATH)
@OWN.blocks(FACE_FX, even_damaged=True)
def face_paths(blocks: list[Entity]) -> Iterator[Report]:
    """That checker minds the case of the extension."""
    for block in blocks:
        if (path := block.string("Path")) and not path.endswith(roles.FACE_EXTENSIONS):
            yield roles.report_face_path(block)

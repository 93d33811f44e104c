"""What vertices are bound to, and how bones and geoset animations are tied to geosets."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.implied import is_unset
from mdl_ls.model.queries import OnlyIf
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.hierarchy import BONE_RANK, Nodes
from mdl_ls.model.views.skin import Binding, Skin, bindings
from mdl_ls.ops.node_kinds import change_kind
from mdl_ls.rules.engine.base import Fix, Mention, Report, Rule
from mdl_ls.rules.engine.helpers import deleting, field_span, pointing_at
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.rules.references.dangling import animated_geosets
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.nodes import BONE, HELPER
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more, short

BOUND_TO_MISSING_NODE = Rule(
    "bound-to-missing-node",
    Severity.ERROR,
    """A matrix group, or a skin with a weight above 0, names an id that no node has.

    Nothing moves those vertices, and other checkers rate the model as broken. It happens after deleting a bone, or
    pasting a geoset from another model. In a group that no vertex is in, it is only a warning.
    """,
)
BOUND_TO_NON_BONE = Rule(
    "bound-to-non-bone",
    Severity.WARNING,
    """Vertices are bound to a node that is not a `Bone`.

    The sources of mdx-m3-viewer and HiveWE say that they are not drawn properly. A `Helper` can be made a bone.
    """,
)
BONE_WITHOUT_VERTICES = Rule(
    "bone-without-vertices",
    Severity.HINT,
    """No vertex is bound to a bone.

    It is harmless, and the bone could be a `Helper`. All such bones share one finding. A model that binds no vertex at
    all is not reported, since effects often keep a bone just to have one.
    """,
)
BONE_HIDDEN_BY_GEOSET_ANIM = Rule(
    "bone-hidden-by-geoset-anim",
    Severity.WARNING,
    """A bone names a geoset, and a `GeosetAnim` whose fixed alpha is 0.

    The game skips a bone while its geoset is hidden. mdx-m3-viewer's source says that the geoset may then vanish.
    Where the bone has no children and moves no other geoset, nothing is lost and this is only information.
    """,
)
SEVERAL_GEOSET_ANIMS = Rule(
    "several-geoset-anims",
    Severity.WARNING,
    """Two `GeosetAnim` blocks name the same geoset.

    It is not known which of them the game applies. Often one was copied and its `GeosetId` was not changed.
    """,
)

Bindings = tuple[Binding | None, ...]


@derived(hierarchy.nodes)
def _targets(nodes: Nodes | None) -> dict[int, int]:
    """The position of the node that each id binds to."""
    if nodes is None:
        return {}
    by_kind = sorted(range(len(nodes.ids)), key=nodes.ranks.__getitem__)
    return {nodes.ids[position]: position for position in reversed(by_kind)}


def report_missing(geoset: Entity, binding: Binding, missing: set[int]) -> Report:
    span, id_ = Skin(geoset).first_mention(missing & binding.used or missing)
    subject = "vertices are bound to" if id_ in binding.used else "an unused matrix group names"
    message = f"{subject} node {id_}, but no node has that id{and_more(len(missing) - 1, 'missing node')}"
    return BOUND_TO_MISSING_NODE.at(span, message, severity=None if id_ in binding.used else Severity.WARNING)


def report_non_bones(geoset: Entity, nodes: Nodes, others: dict[int, int], sound: bool) -> Report:
    """`others` has the position of the node that each number binds to."""
    span, id_ = Skin(geoset).first_mention(set(others))
    positions = sorted(others.values())
    fix = None
    if sound and nodes.is_regular and all(NODE_KINDS[nodes.ranks[at]] is HELPER for at in positions):
        title = "Make it a `Bone`" if len(others) == 1 else f"Make these {len(others)} helpers bones"
        fix = Fix(title, partial(change_kind, positions=positions, kind=BONE), exclusive=True)
    node = Mention(Space.NODE, nodes.ids[others[id_]])
    return BOUND_TO_NON_BONE.at(
        span,
        f"vertices are bound to {node}, which is not a `Bone`{and_more(len(others) - 1, 'node')}",
        node,
        *pointing_at("not a bone", NODE_KINDS, positions),
        fix,
    )


@checks_model(bindings, hierarchy.nodes, _targets, is_sound)
def bound_nodes(
    model: Model, geosets: Bindings, nodes: Nodes | None, targets: dict[int, int], sound: bool
) -> Iterator[Report]:
    if nodes is None:
        return
    bones = {id_ for id_, position in targets.items() if nodes.ranks[position] == BONE_RANK}
    for index, binding in enumerate(geosets):
        if binding is None or binding.listed <= bones:
            continue
        geoset = model.blocks(GEOSET)[index]
        missing = {id_ for id_ in binding.listed if id_ not in targets and not nodes.may_be_lost(id_)}
        if not binding.skinned:  # A group of -1 alone is reported as empty.
            missing = {id_ for id_ in missing if not is_unset(id_)}
        if missing:
            yield report_missing(geoset, binding, missing)
        if others := {id_: targets[id_] for id_ in binding.used - bones if id_ in targets}:
            yield report_non_bones(geoset, nodes, others, sound)


@derived(bindings, hierarchy.nodes, _targets, spaces.SIZES[Space.GEOSET])
def _idle_bones(geosets: Bindings, nodes: Nodes | None, targets: dict[int, int], size: int | None) -> list[int]:
    if nodes is None or size is None or None in geosets:
        return []
    bound = frozenset[int]().union(*[geoset.listed for geoset in geosets if geoset])
    # Where a binding is wrong, the bone that it should name is idle for that reason alone.
    if not (bound and nodes.is_regular and all(id_ in targets for id_ in bound)):
        return []
    return sorted(at for id_, at in targets.items() if id_ not in bound and nodes.ranks[at] == BONE_RANK)


def report_idle(model: Model, idle: list[int], sound: bool) -> Report:
    title = "Make it a `Helper`" if len(idle) == 1 else f"Make these {len(idle):,} bones helpers"
    first = model.blocks(*NODE_KINDS)[idle[0]]
    return BONE_WITHOUT_VERTICES.at(
        first.name_span(),
        f"no vertex is bound to {own_name(first)}{and_more(len(idle) - 1, 'bone')}",
        *pointing_at("nor to this one", NODE_KINDS, idle[1:]),
        Fix(title, partial(change_kind, positions=idle, kind=HELPER), exclusive=True) if sound else None,
    )


@checks_model(_idle_bones, is_sound).only_for(BONE_WITHOUT_VERTICES)
def idle_bones(model: Model, idle: list[int], sound: bool) -> Iterator[Report]:
    if idle:
        yield report_idle(model, idle, sound)


@fact(GEOSET_ANIM)
def fixed_alphas(animation: Entity) -> float | None:
    if animation.damaged or animation.broken or animation.child("Alpha"):
        return None
    return animation.number("Alpha")


@fact(BONE)
def linked_animations(bone: Entity) -> int | None:
    geoset = None if bone.broken else bone.integer("GeosetId")
    return None if geoset is None or is_unset(geoset) else bone.integer("GeosetAnimId")


def _unlinked(positions: list[int], model: Model) -> list[Edit]:
    return [Edit(field_span(model.blocks(BONE)[position], "GeosetAnimId"), b"None") for position in positions]


def report_hidden(model: Model, link: int, alpha: float, bones: list[int], severity: Severity | None = None) -> Report:
    first = model.blocks(BONE)[bones[0]]
    return BONE_HIDDEN_BY_GEOSET_ANIM.at(
        field_span(first, "GeosetAnimId"),
        f"geoset animation {link} has a fixed alpha of {short(alpha)}, so {own_name(first)} is skipped"
        + and_more(len(bones) - 1, "bone"),
        *pointing_at("its fixed alpha", (GEOSET_ANIM,), [link], "Alpha"),
        *pointing_at("so is this one", (BONE,), bones[1:], "GeosetAnimId"),
        Fix("Change to `None`", partial(_unlinked, bones)),
        severity=severity,
    )


@derived(fixed_alphas, linked_animations, spaces.SIZES[Space.GEOSET_ANIM])
def _skipped_bones(
    alphas: tuple[float | None, ...], links: tuple[int | None, ...], size: int | None
) -> dict[int, list[int]]:
    """For each geoset animation that never shows, the positions of the bones that name it."""
    hiding = {index for index, alpha in enumerate(alphas) if size and alpha is not None and alpha <= 0}
    skipped: dict[int, list[int]] = {}
    for position, link in enumerate(links):
        if link is not None and link in hiding:
            skipped.setdefault(link, []).append(position)
    return skipped


@derived(bindings, fixed_alphas, animated_geosets, hierarchy.parents)
def _needed_nodes(
    geosets: Bindings,
    alphas: tuple[float | None, ...],
    targets: tuple[tuple[int, ...] | None, ...],
    parents: tuple[int | None, ...],
) -> frozenset[int | None]:
    """The ids of those that have a child, or move a geoset that may show."""
    hidden = {ids[0] for ids, alpha in zip(targets, alphas, strict=True) if ids and alpha is not None and alpha <= 0}
    shown = [binding.used for index, binding in enumerate(geosets) if binding and index not in hidden]
    return frozenset(parents).union(*shown)


_bone_ids = fact(BONE)(spaces.written_ids.of)


@checks_model(_skipped_bones, fixed_alphas, _bone_ids, OnlyIf(_skipped_bones, _needed_nodes))
def hidden_bones(
    model: Model,
    skipped: dict[int, list[int]],
    alphas: tuple[float | None, ...],
    ids: tuple[int | None, ...],
    needed: frozenset[int | None] | None,
) -> Iterator[Report]:
    for link, bones in skipped.items():
        is_needed = needed and any(ids[position] in needed for position in bones)
        yield report_hidden(model, link, alphas[link] or 0, bones, None if is_needed else Severity.INFO)


@checks_model(animated_geosets, spaces.SIZES[Space.GEOSET], is_sound)
def repeated_animations(
    model: Model, targets: tuple[tuple[int, ...] | None, ...], size: int | None, sound: bool
) -> Iterator[Report]:
    first: dict[int, int] = {}
    for position, ids in enumerate(targets):
        if ids and 0 <= ids[0] < (size or 0) and first.setdefault(ids[0], position) != position:
            yield SEVERAL_GEOSET_ANIMS.at(
                field_span(model.blocks(GEOSET_ANIM)[position], "GeosetId"),
                f"geoset {ids[0]} already has a `GeosetAnim`",
                Mention(Space.GEOSET, ids[0]),
                *pointing_at("the first one", (GEOSET_ANIM,), [first[ids[0]]], "GeosetId"),
                deleting("Delete this `GeosetAnim`", Space.GEOSET_ANIM, position) if sound else None,
            )

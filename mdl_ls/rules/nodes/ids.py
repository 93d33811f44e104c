"""Node ids that are not what the game wants, and the tables that must have a row for each."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.passes import in_passes
from mdl_ls.model import Model, derived
from mdl_ls.model.implied import is_unset
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table
from mdl_ls.model.unread import UnreadNodes, unread_nodes
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.hierarchy import BONE_RANK, NodeRows, Nodes
from mdl_ls.model.views.shared_ids import Dispute, disputes
from mdl_ls.model.views.skin import Binding, bindings
from mdl_ls.ops.node_ids import close_gaps, pivots_go_by_id, separate_ids, sort_nodes
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.helpers import field_span, pointing_at
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.geometry import BIND_POSE, PIVOT_POINTS
from mdl_ls.schema.nodes import EVENT_OBJECT
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span
from mdl_ls.wording import and_more, counted, some_of

OBJECT_ID_GAP = Rule(
    "object-id-gap",
    Severity.ERROR,
    """The ids of the nodes do not run from 0 without a gap, as after deleting one.

    Blizzard's reader refuses the file, and HiveWE will not display it. The fix renumbers ids, parents, matrix groups,
    skins, pivots and bind poses together. It is safe only where it drops no pivot, nothing still names a missing node,
    and no node is commented out.
    """,
)
BONE_ID_AFTER_OTHER_NODE = Rule(
    "bone-id-after-other-node",
    Severity.ERROR,
    """A bone has a higher id than some node that is not a bone.

    Bones must have the first ids. HiveWE's source says that the vertices of a later one are not drawn. Where no vertex
    is bound to such a bone, this is only a warning. The fix sorts the nodes, and every reference follows.
    """,
)
OBJECT_ID_ORDER = Rule(
    "object-id-order",
    Severity.INFO,
    """The ids of the nodes do not rise in the order of the text, or in the order of their kinds.

    That order is bones, lights, helpers, attachments, emitters, ribbons, events and collision shapes. MDX stores nodes
    in it, and tools that go by position instead of by id, as mdx-m3-viewer's checker does, then take the wrong node.
    The fix sorts the nodes, and every reference follows.
    """,
)
PIVOT_COUNT = Rule(
    "pivot-count",
    Severity.ERROR,
    """`PivotPoints` does not have one row for each node.

    Row n is for the node with `ObjectId` n. With too few, some node has no pivot and others may have a neighbour's, so
    they would turn about the wrong point. The right place of a missing pivot cannot be guessed: the fix puts it at the
    origin. Where only events are left without one it is a warning, as maps that work have this. Rows that are left
    over do no known harm, and are only a hint.
    """,
)
BIND_POSE_COUNT = Rule(
    "bind-pose-count",
    Severity.WARNING,
    """`BindPose` does not have one matrix for each node and camera.

    Real models have that many, while mdx-m3-viewer and HiveWE expect one more than the nodes; both are accepted. What
    another number does in the game is not known.
    """,
)

_MOST_NAMED = 3


@derived(hierarchy.nodes, hierarchy.parents, bindings, unread_nodes)
def _references_are_clear(
    nodes: Nodes | None, parents: tuple[int | None, ...], geosets: tuple[Binding | None, ...], unread: UnreadNodes
) -> bool:
    """A reference that names nothing now could name some node after renumbering."""
    named = set(parents).union(*[geoset.listed for geoset in geosets if geoset]) - set(nodes.ids if nodes else ())
    is_certain = unread is UnreadNodes.NONE and all(geoset and not geoset.ambiguous for geoset in geosets)
    return is_certain and all(id_ is None or is_unset(id_) for id_ in named)


@derived(hierarchy.nodes, bindings)
def _late_bones(nodes: Nodes | None, geosets: tuple[Binding | None, ...]) -> tuple[tuple[int, ...], bool]:
    """Their positions, those with vertices first, and whether there is such a one."""
    if nodes is None:
        return (), False
    bones = nodes.ranks.count(BONE_RANK)
    late = [at for at, id_ in enumerate(nodes.ids) if id_ >= bones and nodes.ranks[at] == BONE_RANK]
    used = frozenset[int]().union(*[geoset.used for geoset in geosets if geoset and late])
    late.sort(key=lambda position: nodes.ids[position] not in used)
    return tuple(late), bool(late) and nodes.ids[late[0]] in used


def _id_span(model: Model, position: int) -> Span:
    return field_span(model.blocks(*NODE_KINDS)[position], "ObjectId")


def _gap_fixes(nodes: Nodes, rows: NodeRows, is_clear: bool) -> Iterator[Fix]:
    ids, go_by_id = sorted(nodes.ids), pivots_go_by_id(nodes, rows)
    by_id, by_node = partial(close_gaps, pivots_by_id=True), partial(close_gaps, pivots_by_id=False)
    is_clear = is_clear and ids[0] >= 0 and rows.poses in (None, (rows.pivots or 0) + rows.cameras)
    if go_by_id:
        title = "Close the gap" if rows.pivots is None else "Close the gap, and drop the pivots of the missing ids"
        yield Fix(title, by_id, safe=is_clear and rows.pivots is None, exclusive=True)
    elif go_by_id is False:
        yield Fix("Close the gap", by_node, safe=is_clear and list(nodes.ids) == ids, exclusive=True)
    else:
        yield Fix("Close the gap; the missing nodes' pivots are already gone", by_node, exclusive=True)
        yield Fix("Close the gap; the missing nodes' pivots are still there", by_id, exclusive=True)


def _gap(model: Model, nodes: Nodes, fixes: list[Fix]) -> Report:
    ranked = sorted(zip(nodes.ids, range(len(nodes.ids)), strict=True))
    wanted, (id_, position) = next((rank, node) for rank, node in enumerate(ranked) if node[0] != rank)
    fault = f"{own_name(model.blocks(*NODE_KINDS)[position])} has id {id_}"
    if id_ > wanted:
        fault += f", but none has id {wanted}"
    return OBJECT_ID_GAP.at(_id_span(model, position), f"{fault}; ids must run from 0 to {len(ranked) - 1}", *fixes)


def _out_of_order(model: Model, nodes: Nodes, fix: Fix | None) -> Iterator[Report]:
    in_text = range(len(nodes.ids))
    for order in (in_text, sorted(in_text, key=nodes.ranks.__getitem__)):
        for first, second in pairwise(order):
            if nodes.ids[first] > nodes.ids[second]:
                node, other = own_name(model.blocks(*NODE_KINDS)[second]), NODE_KINDS[nodes.ranks[first]].name
                message = (
                    f"id {nodes.ids[second]} of {node} comes after id {nodes.ids[first]} in the text"
                    if order is in_text
                    else f"{node} has a lower id than some `{other}`, whose kind comes first"
                )
                related = pointing_at("the higher id", NODE_KINDS, [first], "ObjectId")
                yield OBJECT_ID_ORDER.at(_id_span(model, second), message, *related, fix)
                return


@checks_model(hierarchy.nodes, hierarchy.node_rows, _late_bones, _references_are_clear, is_sound)
def object_ids(
    model: Model,
    nodes: Nodes | None,
    rows: NodeRows | None,
    late_bones: tuple[tuple[int, ...], bool],
    is_clear: bool,
    sound: bool,
) -> Iterator[Report]:
    """Only the worst is reported, since each of these faults brings the milder ones with it."""
    if nodes is None or nodes.shared:
        return
    if nodes.has_gap:
        yield _gap(model, nodes, list(_gap_fixes(nodes, rows, is_clear)) if sound and rows else [])
        return
    fix = None
    if sound and rows:
        has_rows = all(count is None or count >= len(nodes.ids) for count in (rows.pivots, rows.poses))
        fix = Fix("Sort the nodes", sort_nodes, safe=is_clear and has_rows, exclusive=True)
    late, has_vertices = late_bones
    if not late:
        yield from _out_of_order(model, nodes, fix)
        return
    bones = nodes.ranks.count(BONE_RANK)
    bone = own_name(model.blocks(*NODE_KINDS)[late[0]])
    message = f"{bone} has id {nodes.ids[late[0]]}, but bones must have the first ids, up to {bones - 1}"
    yield BONE_ID_AFTER_OTHER_NODE.at(
        _id_span(model, late[0]),
        message + and_more(len(late) - 1, "bone"),
        *pointing_at("so has this one", NODE_KINDS, late[1:], "ObjectId"),
        fix,
        severity=None if has_vertices else Severity.WARNING,
    )


def _resized_pivots(model: Model, count: int) -> list[Edit]:
    table = model.first(PIVOT_POINTS)
    if table is None:
        return [splice.add_block(model, "PivotPoints", b"PivotPoints %d { %b }" % (count, b"{ 0, 0, 0 }," * count))]
    if table.row_count < count:
        rows = [splice.append(model, table, b"{ 0, 0, 0 }," * (count - table.row_count))]
    else:
        rows = [splice.rewrite(model, span, b"") for span in Table(table).slots()[count:]]
    return [*splice.set_counts(table, count), *rows]


def _without_pivot(nodes: Nodes, pivots: int) -> list[int]:
    return [position for position, id_ in enumerate(nodes.ids) if not 0 <= id_ < pivots]


def report_pivots(
    model: Model,
    nodes: Nodes,
    pivots: int,
    disputed: tuple[Dispute, ...],
    sound: bool,
    severity: Severity | None = None,
) -> Report:
    """It names nodes, so its check must need `hierarchy.names`."""
    count = len(nodes.ids)
    fix = None
    if disputed and all(dispute.is_settled for dispute in disputed) and sound and pivots < count:
        leaving = [position for dispute in disputed for position in dispute.claimants[1:]]
        steps = partial(separate_ids, leaving=leaving), partial(_resized_pivots, count=count)
        fix = Fix("Give every node its own id and pivot", lambda now: in_passes(now, *steps), exclusive=True)
    elif nodes.is_regular:
        title = f"Add {counted(count - pivots, 'pivot')} at the origin" if pivots < count else "Delete the spare pivots"
        fix = Fix(title, partial(_resized_pivots, count=count), exclusive=True)
    table = model.first(PIVOT_POINTS)
    found = "no `PivotPoints`" if table is None else counted(pivots, "pivot")
    message = f"the model has {counted(count, 'node')} but {found}"
    if lacking := _without_pivot(nodes, pivots):
        names = some_of(lacking, _MOST_NAMED, lambda at: own_name(model.blocks(*NODE_KINDS)[at]), "other node")
        message += f", so there is none for {names}"
    return PIVOT_COUNT.at(
        (table or model.blocks(*NODE_KINDS)[0]).name_span(),
        message,
        *pointing_at("this node has no pivot", NODE_KINDS, lacking),
        fix,
        severity=severity,
    )


@checks_model(hierarchy.nodes, hierarchy.node_rows, disputes, is_sound, hierarchy.names)
def pivot_count(
    model: Model, nodes: Nodes | None, rows: NodeRows | None, disputed: tuple[Dispute, ...], sound: bool, _names: object
) -> Iterator[Report]:
    if nodes is None or rows is None:
        return
    count, pivots = len(nodes.ids), rows.pivots or 0
    if pivots < count:
        kinds = {NODE_KINDS[nodes.ranks[position]] for position in _without_pivot(nodes, pivots)}
        severity = Severity.WARNING if kinds == {EVENT_OBJECT} else None
        yield report_pivots(model, nodes, pivots, disputed, sound, severity)
    elif pivots > count and not nodes.has_gap:
        yield report_pivots(model, nodes, pivots, disputed, sound, Severity.HINT)


def report_poses(model: Model, poses: int, wanted: int, owners: str) -> Report:
    message = f"`BindPose` has {counted(poses, 'matrix')}, but {wanted:,} are expected for {owners}"
    return BIND_POSE_COUNT.at(model.blocks(BIND_POSE)[0].name_span(), message)


@checks_model(hierarchy.nodes, hierarchy.node_rows)
def bind_pose_count(model: Model, nodes: Nodes | None, rows: NodeRows | None) -> Iterator[Report]:
    if nodes is None or rows is None or not rows.poses or not nodes.ids or not nodes.is_regular:
        return
    count = len(nodes.ids)
    if rows.poses not in (count + rows.cameras, count + 1):
        owners = f"{counted(count, 'node')} and {counted(rows.cameras, 'camera')}"
        yield report_poses(model, rows.poses, count + rows.cameras, owners)

"""Parents that are missing or lead in a circle, and comments that name the wrong one."""

from collections.abc import Iterator, Sequence
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.model import Model, spaces
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.hierarchy import Nodes
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.helpers import field_span, pointing_at
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema import NODE_KINDS
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, excerpt
from mdl_ls.wording import and_more, counted

BAD_PARENT = Rule(
    "bad-parent",
    Severity.ERROR,
    """`Parent` is an id that no node has.

    The node has nothing to move with, and every other checker rates the hierarchy as broken. It happens after deleting
    a node, or pasting one from another model. All children of one missing node share a finding.
    """,
)
SELF_PARENT = Rule(
    "self-parent",
    Severity.ERROR,
    """A node is its own parent.

    Its place then depends on itself, and every other checker rates the hierarchy as broken. A root has no `Parent`.
    """,
)
PARENT_CYCLE = Rule(
    "parent-cycle",
    Severity.ERROR,
    """Following `Parent` from a node leads back to it.

    No node in the loop has a root to be placed from. HiveWE will not display such a model, and mdx-m3-viewer does not
    notice.
    """,
)
STALE_PARENT_COMMENT = Rule(
    "stale-parent-comment",
    Severity.HINT,
    """The quoted name in the comment after `Parent` is not the name of that node.

    Only the number counts. Either the parent was renamed, or ids were changed by hand and this line was missed, in
    which case the node now moves with the wrong one.
    """,
)


Parents = tuple[int | None, ...]


def parent_span(model: Model, position: int) -> Span:
    return field_span(model.blocks(*NODE_KINDS)[position], "Parent")


def _name(model: Model, position: int) -> str:
    return own_name(model.blocks(*NODE_KINDS)[position])


def _detaching(positions: Sequence[int]) -> Fix:
    def edits(model: Model) -> list[Edit]:
        nodes = [model.blocks(*NODE_KINDS)[position] for position in positions]
        return [splice.delete(model, node, line) for node in nodes for line in node.all("Parent")]

    return Fix("Remove `Parent`" if len(positions) == 1 else f"Remove `Parent` from {len(positions):,} nodes", edits)


def _loops(above: list[int | None]) -> Iterator[list[int]]:
    """`above` has the position of each node's parent."""
    reached_from = [-1] * len(above)
    for start in range(len(above)):
        at: int | None = start
        while at is not None and reached_from[at] < 0:
            reached_from[at], at = start, above[at]
        if at is not None and reached_from[at] == start:
            loop = [at]
            while (at := above[loop[-1]]) is not None and at != loop[0]:
                loop.append(at)
            yield loop


def report_orphans(model: Model, parent: int, children: list[int]) -> Report:
    return BAD_PARENT.at(
        parent_span(model, children[0]),
        f"`Parent` is {parent} but no node has that id, so {_name(model, children[0])} has nothing to follow"
        + and_more(len(children) - 1, "place"),
        *pointing_at("this one names it too", NODE_KINDS, children[1:], "Parent"),
        _detaching(children),
    )


def report_own_parent(model: Model, position: int) -> Report:
    message = f"{_name(model, position)} is its own parent"
    return SELF_PARENT.at(parent_span(model, position), message, _detaching([position]))


@checks_model(hierarchy.nodes, hierarchy.parents, spaces.node_positions)
def parent_links(model: Model, nodes: Nodes | None, parents: Parents, positions: dict[int, int]) -> Iterator[Report]:
    if nodes is None:
        return
    orphans: dict[int, list[int]] = {}
    for position, parent in enumerate(parents):
        if parent is not None and parent not in positions and not nodes.may_be_lost(parent):
            orphans.setdefault(parent, []).append(position)
    for parent, children in orphans.items():
        yield report_orphans(model, parent, children)
    # Which node a shared id means is not known, so no loop follows from it.
    above = [None if parent is None or parent in nodes.shared else positions.get(parent) for parent in parents]
    for loop in _loops(above):
        # Parents mostly come before their children, so the link to blame is that of the first node.
        first = min(loop)
        if len(loop) == 1:
            yield report_own_parent(model, first)
        else:
            yield PARENT_CYCLE.at(
                parent_span(model, first),
                f"the parents of {_name(model, first)} lead back to it, in a loop of {counted(len(loop), 'node')}",
                *pointing_at("part of the loop", NODE_KINDS, sorted(loop)[1:], "Parent"),
                _detaching([first]),
            )


def _comment_span(model: Model, position: int) -> Span:
    node = model.blocks(*NODE_KINDS)[position]
    found = hierarchy.comment_on_parent(node)
    assert found
    comment, name = found
    start = node.segment.offset_of(comment)
    return Span(node.segment, start + name.start(1), start + name.end(1))


def _corrected(stale: dict[int, bytes], model: Model) -> list[Edit]:
    return [Edit(_comment_span(model, position), name) for position, name in stale.items()]


@checks_model(
    hierarchy.nodes, hierarchy.parents, spaces.node_positions, hierarchy.names, hierarchy.names_after_parent
).only_for(STALE_PARENT_COMMENT)
def parent_comments(
    model: Model,
    nodes: Nodes | None,
    parents: Parents,
    positions: dict[int, int],
    names: tuple[bytes | None, ...],
    comments: tuple[bytes | None, ...],
) -> Iterator[Report]:
    stale: dict[int, bytes] = {}
    for position, (parent, comment) in enumerate(zip(parents, comments, strict=True)):
        if comment is not None and nodes and parent in positions and parent not in nodes.shared:
            name = names[positions[parent]]
            if name is not None and name.strip() != comment.strip() and len(name.splitlines()) < 2:
                stale[position] = name
    if not stale or nodes is None:
        return
    first, *others = stale
    fixes = [Fix("Correct the comments" if others else "Correct the comment", partial(_corrected, stale))]
    if names.count(comments[first]) == 1:
        meant = names.index(comments[first])
        above = [None if parent is None else positions.get(parent) for parent in parents]
        above[first] = meant
        if not any(first in loop for loop in _loops(above)):
            id_ = nodes.ids[meant]
            title = f"Change `Parent` to {id_}, the node that the comment names"
            fixes.append(Fix(title, lambda now: [Edit(parent_span(now, first), b"%d" % id_)]))
    yield STALE_PARENT_COMMENT.at(
        _comment_span(model, first),
        f'node {parents[first]} is called "{excerpt(stale[first])}"{and_more(len(others), "stale comment")}',
        *pointing_at("this comment is stale too", NODE_KINDS, others, "Parent"),
        *fixes,
    )

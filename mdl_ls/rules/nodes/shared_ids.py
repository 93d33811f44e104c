"""Nodes that have the same id."""

from collections.abc import Iterator, Sequence

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.shared_ids import Dispute, disputes
from mdl_ls.ops.node_ids import separate_ids
from mdl_ls.rules.engine.base import Fix, Report, Rule, Together
from mdl_ls.rules.engine.helpers import field_span, pointing_at
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema import NODE_KINDS
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more

DUPLICATE_OBJECT_ID = Rule(
    "duplicate-object-id",
    Severity.ERROR,
    """Two nodes have the same `ObjectId`, as after pasting one.

    They share one pivot, and nothing says which of them a `Parent` or a vertex means. HiveWE will not display such a
    model, and mdx-m3-viewer does not notice. The fix gives the new node an id and a pivot of its own, and the other
    keeps its children and vertices. Where the text does not show which node is new, there is a fix for each. If the
    node came from another model, move its pivot to where it should be.
    """,
)

_MOST_FINDINGS = 50
_MOST_CHOICES = 4


def _named(nodes: list[Entity], position: int, dispute: Dispute) -> str:
    node = nodes[position]
    title = f'{node.field.name} "{excerpt(node.label)}"'
    alike = sorted(at for at in dispute.claimants if (nodes[at].kind, nodes[at].name) == (node.kind, node.name))
    return f"{title} (copy {alike.index(position) + 1} of {len(alike)})" if len(alike) > 1 else title


def _separating(title: str, leaving: Sequence[int]) -> Fix:
    return Fix(title, Together(separate_ids, tuple(leaving)), exclusive=True)


def _fixes(nodes: list[Entity], dispute: Dispute, certainly_new: list[int]) -> Iterator[Fix]:
    if dispute.is_settled and len(certainly_new) > 1:
        yield _separating(f"Give the {len(certainly_new):,} new nodes each its own id and pivot", certainly_new)
        return
    for owner in dispute.claimants[: 1 if dispute.is_settled else _MOST_CHOICES]:
        leaving = dispute.without(owner)
        who = _named(nodes, leaving[0], dispute) if len(leaving) == 1 else f"each but {_named(nodes, owner, dispute)}"
        yield _separating(f"Give {who} its own id and pivot", leaving)


@checks_model(disputes, spaces.node_ids, hierarchy.names, is_sound).only_for(DUPLICATE_OBJECT_ID)
def shared_ids(
    model: Model, disputed: tuple[Dispute, ...], ids: tuple[int, ...], _names: object, sound: bool
) -> Iterator[Report]:
    nodes = model.blocks(*NODE_KINDS)
    found = sorted((position, dispute) for dispute in disputed for position in dispute.claimants[1:])
    certainly_new = [position for position, dispute in found if dispute.is_settled]
    for number, (position, dispute) in enumerate(found[:_MOST_FINDINGS], start=1):
        owner = dispute.claimants[0]
        left_out = len(found) - number if number == _MOST_FINDINGS else 0
        yield DUPLICATE_OBJECT_ID.at(
            field_span(nodes[position], "ObjectId"),
            f"id {ids[position]} is taken by {_named(nodes, owner, dispute)}{and_more(left_out, 'duplicate')}",
            *pointing_at("the other node with this id", NODE_KINDS, [owner], "ObjectId"),
            *(_fixes(nodes, dispute, certainly_new) if sound else ()),
        )

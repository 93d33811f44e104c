"""Actions that tidy the whole model."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.model.refs import usage
from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.model.views import hierarchy
from mdl_ls.ops.node_ids import is_sorted, sort_nodes
from mdl_ls.ops.remove_unused import remove_unused
from mdl_ls.server.actions.base import Action, editing, provides
from mdl_ls.server.snapshot import Snapshot


@provides("source.sortNodes.mdl")
def sorting(snapshot: Snapshot, _start: int, _end: int) -> Iterator[Action]:
    model = snapshot.model
    nodes = model[hierarchy.nodes]
    reason = hierarchy.obstacle_to_renumbering(model) or (
        "the nodes are already in order" if nodes and is_sorted(nodes) else None
    )
    changes = editing(snapshot, partial(sort_nodes, model))
    yield Action("Sort the nodes and their ids", "source.sortNodes.mdl", changes, disabled=reason)


@provides("source.removeUnused.mdl")
def removing(snapshot: Snapshot, _start: int, _end: int) -> Iterator[Action]:
    model = snapshot.model
    reason = UNSOUND if not model[is_sound] else None if model[usage.unused] else "the model has nothing unused"
    title = "Delete unused textures, materials, texture animations and global sequences"
    yield Action(title, "source.removeUnused.mdl", editing(snapshot, partial(remove_unused, model)), disabled=reason)

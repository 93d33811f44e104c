"""Hides or shows a geoset, an emitter, a light or an attachment in one sequence."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from mdl_ls.model.views import timeline
from mdl_ls.ops.visibility import Visibility, can_be_hidden
from mdl_ls.server.actions.base import Action, editing, heading_at, provides
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.wording import printable

KIND = "refactor.rewrite"

_MOST_SEQUENCES = 500


@provides(KIND)
def hiding(snapshot: Snapshot, start: int, _end: int) -> Iterator[Action]:
    """The protocol has no way to ask for a choice, so each sequence has actions of its own."""
    entity = heading_at(snapshot, start)
    if entity and not entity.broken and entity.field.name in ("Alpha", "Visibility"):
        entity = entity.parent
    if entity is None or entity.broken or not can_be_hidden(entity):
        return
    visibility = Visibility(snapshot.model, entity)
    names = [printable(sequence.name[:80]) for sequence in snapshot.model[timeline.sequences][:_MOST_SEQUENCES]]
    counts, hidden = Counter(names), visibility.hidden()
    names = [f'"{name}"' + f" (sequence {index})" * (counts[name] > 1) for index, name in enumerate(names)]

    def action(title: str, index: int, show: bool, only: bool = False) -> Action:
        changes = editing(snapshot, partial(visibility.change, index, show, only))
        return Action(f"{title} {names[index]}", KIND, changes, visibility.obstacle(index))

    for index in range(len(names)):
        yield action("Show in" if index in hidden else "Hide in", index, index in hidden)
    for index in range(len(names)) if len(names) > 1 else ():
        if index in hidden or len(hidden) < len(names) - 1:
            yield action("Show only in", index, True, True)

"""`refactor.delete`, on the heading of anything that the model numbers."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.model import describe, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.spaces import Target
from mdl_ls.model.views.hierarchy import children_of, descendants
from mdl_ls.model.views.skin import bound_vertices
from mdl_ls.ops.delete import delete
from mdl_ls.ops.delete_geometry import delete_geometry
from mdl_ls.ops.obstacles import fault_in, obstacle
from mdl_ls.schema import Space, header
from mdl_ls.server.actions.base import Action, editing, provides, statement_at
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.wording import counted, printable

KIND = "refactor.delete"

_TAKES_ALONG = {Space.SEQUENCE: " and its keys"}


@provides(KIND)
def deletions(snapshot: Snapshot, start: int, _end: int) -> Iterator[Action]:
    if not (found := statement_at(snapshot, start)) or found[0].broken:
        return
    model, (entity, line) = snapshot.model, found
    if entity.kind is header.GLOBAL_SEQUENCES and line in entity.all("Duration"):
        space = Space.GLOBAL_SEQUENCE
        index = spaces.index_of(model, space, Target(entity, line))
        what = f"{space.value} {index}"
    elif line is entity.head and entity.field.defines and entity.field.defines in spaces.HOMES:
        space = entity.field.defines
        index, what = spaces.index_of(model, space, Target(entity)), described(model, entity)
        if entity.name is None and (summary := describe.name(model, Target(entity))):
            what += f" ({printable(summary[-80:])})"
    else:
        return
    changes = editing(snapshot, partial(delete, model, space, {index}))
    yield Action(f"Delete {what}{_TAKES_ALONG.get(space, '')}", KIND, changes, obstacle(model, space, {index}))
    if space is not Space.NODE or fault_in(model, space):
        return
    ids = descendants(model, index)
    has_geometry = not ids.isdisjoint(model[bound_vertices])
    below = counted(len(ids) - 1, "descendant") if index in model[children_of] else ""
    if below or has_geometry:
        along = f"its {below} and their geometry" if below and has_geometry else f"its {below or 'geometry'}"
        yield Action(f"Delete {what} with {along}", KIND, editing(snapshot, partial(delete_geometry, model, ids, True)))
    if has_geometry:
        title = f"Delete only the geometry of {what}{below and f' and its {below}'}"
        yield Action(title, KIND, editing(snapshot, partial(delete_geometry, model, ids, False)))

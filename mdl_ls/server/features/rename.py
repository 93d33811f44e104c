"""Renames a node, a sequence or another named block, from its heading or from a number that stands for it."""

from lsprotocol import types

from mdl_ls import edits
from mdl_ls.errors import MdlError
from mdl_ls.ide import definitions
from mdl_ls.model import Entity, spaces
from mdl_ls.ops.rename import name_span, rename
from mdl_ls.schema import Space
from mdl_ls.server.registry import feature
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Span, Statement


def _named_at(snapshot: Snapshot, position: types.Position) -> tuple[Entity, Span] | None:
    """The block, and what the editor marks while it asks for the name."""
    place = snapshot.place(position)
    if place is None or place.token is None or not isinstance(place.leaf, Statement):
        return None
    if place.on_heading and place.entity.name is not None:
        name = name_span(place.entity)
        on_name = name.start <= place.entity.segment.offset_of(place.leaf) + place.offset <= name.end
        return place.entity, name if on_name else place.span
    for member in definitions.members_at(snapshot.model, place):
        target = spaces.resolve(snapshot.model, member.space, member.number) if member.space is Space.NODE else None
        if target and target.owner.name is not None:
            return target.owner, place.span
    return None


@feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(snapshot: Snapshot, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    if not (found := _named_at(snapshot, params.position)):
        return None
    block, marked = found
    return types.PrepareRenamePlaceholder(snapshot.range(marked), block.label)


@feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
def rename_block(snapshot: Snapshot, params: types.RenameParams) -> types.WorkspaceEdit:
    if not (found := _named_at(snapshot, params.position)):
        raise MdlError("only a block with a name in quotes, such as a node or a sequence, can be renamed")
    block, _ = found
    changes = rename(snapshot.model, block, params.new_name.encode("utf-8", "replace"))
    return snapshot.workspace_edit(edits.resolve(snapshot.model.tree, changes))

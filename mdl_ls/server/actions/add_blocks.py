"""Code actions that add a whole block, offered on the heading of what it goes in or beside."""

from collections.abc import Iterator

from mdl_ls.ide import suggested_names
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.places import place_at
from mdl_ls.model.spaces import Target
from mdl_ls.ops import add
from mdl_ls.schema import FILE, Field, Space, header, names, nodes
from mdl_ls.server.actions.base import Action, editing, provides
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import excerpt

_KIND = "refactor.rewrite"
_BONE, _HELPER, _ATTACHMENT = (FILE.fields[keyword] for keyword in ("Bone", "Helper", "Attachment"))


def _action(snapshot: Snapshot, title: str, field: Field, name: str = "", parent: int | None = None) -> Action:
    model = snapshot.model
    changes = editing(snapshot, lambda: add.add(model, field, name, parent))
    return Action(title, _KIND, changes, disabled=add.obstacle(model, field))


def _new_name(model: Model, keyword: str) -> str:
    return f"{keyword}{len(model[spaces.node_ids]):02}"


def _entry(snapshot: Snapshot, field: Field) -> Action:
    assert field.defines
    name = next(iter(suggested_names.standard_names(snapshot.model, field)[0]), "")
    return _action(snapshot, f"Add a {field.defines.value}", field, name)


def _children(snapshot: Snapshot, node: Entity) -> Iterator[Action]:
    model, shown = snapshot.model, excerpt(node.label)
    id_ = spaces.index_of(model, Space.NODE, Target(node))
    name = suggested_names.attachment_for(model, node)
    yield _action(snapshot, f'Add the attachment "{name}" under "{shown}"', _ATTACHMENT, name, id_)
    for field in (_BONE, _HELPER):
        yield _action(snapshot, f'Add a {field.name.lower()} under "{shown}"', field, _new_name(model, field.name), id_)


@provides(_KIND)
def add_blocks(snapshot: Snapshot, start: int, _: int) -> Iterator[Action]:
    model, place = snapshot.model, place_at(snapshot.model, start)
    if place is None or place.field is None or not (place.on_heading or place.field in add.LISTS):
        return
    entity, field = place.entity, place.field
    is_model = entity.kind is header.MODEL
    if (is_model or field.defines is Space.NODE) and names.ORIGIN in model[suggested_names.unused_attachments]:
        yield _action(snapshot, f'Add the attachment "{names.ORIGIN}"', _ATTACHMENT, names.ORIGIN)
    if field.defines is Space.NODE and entity.kind in (nodes.BONE, nodes.HELPER):
        yield from _children(snapshot, entity)
    if is_model:
        yield _action(snapshot, "Add a bone", _BONE, _new_name(model, _BONE.name))
    yield from (_entry(snapshot, entry) for entry, block in add.LISTS.items() if is_model or field in (entry, block))

"""The standard names that a model has not used yet."""

import re

from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.views.timeline import SequenceInfo, sequences
from mdl_ls.schema import Field, Space, names, nodes

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SIDES = {"l": "left", "r": "right"}


def _without(usual: tuple[str, ...], used: list[str]) -> tuple[str, ...]:
    taken = {names.words_of(name) - {"ref"} for name in used}
    return tuple([name for name in usual if names.words_of(name) - {"ref"} not in taken])


@fact(nodes.ATTACHMENT)
def _attachment_names(attachment: Entity) -> str:
    return attachment.label


@derived(_attachment_names)
def unused_attachments(used: tuple[str, ...]) -> tuple[str, ...]:
    return _without(names.USUAL_ATTACHMENTS, list(used))


@derived(sequences)
def unused_sequences(used: tuple[SequenceInfo, ...]) -> tuple[str, ...]:
    return _without(names.USUAL_SEQUENCES, [sequence.name for sequence in used])


def standard_names(model: Model, field: Field) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For a block that the game finds by name: the usual names that are still free, and those that are not."""
    if field.defines is Space.SEQUENCE:
        usual: tuple[str, ...] = names.USUAL_SEQUENCES
        free = model[unused_sequences]
    elif field.kind is nodes.ATTACHMENT:
        usual, free = names.USUAL_ATTACHMENTS, model[unused_attachments]
    else:
        return (), ()
    return free, tuple([name for name in usual if name not in free])


def attachment_for(model: Model, node: Entity) -> str:
    """The free attachment name that suits a node: `Hand Left Ref` for `Bone_Hand_L`, or else a `Sprite` one."""
    words = {_SIDES.get(word, word) for word in map(str.lower, _WORD.findall(node.label[:200]))} | {"ref"}
    free = model[unused_attachments]
    suited = [name for name in free if names.words_of(name) <= words]
    return next(iter(suited + [name for name in free if name.startswith("Sprite")]), "Sprite Ref")

"""What a keyword means, and what a block is."""

from mdl_ls.model import Entity, Model, describe
from mdl_ls.model.spaces import Target
from mdl_ls.schema import TRACK, Field, geometry, materials
from mdl_ls.schema.reference import facts
from mdl_ls.server.markdown import bullets, code
from mdl_ls.syntax import Token

STATIC = "**static**: this value is fixed. Without `static`, the field is a track of keys."


def explain(field: Field) -> list[str]:
    return [field.help, facts(field)]


def tangent(word: Token) -> list[str]:
    field = TRACK.fields.get(word.text.decode())
    return [f"**{field.name}**", *explain(field)] if field else []


def _described(model: Model, target: Target) -> str:
    name = describe.name(model, target)
    detail = "" if target.statement else describe.detail(model, target.owner)
    # Only a node's detail holds a name from the model.
    start, child_of, parent = detail.partition("child of ")
    detail = start + child_of + (code(parent) if child_of else "")
    return f"{code(name)} ({detail})" if name and detail else code(name) if name else detail


def titled(model: Model, title: str, target: Target) -> str:
    """A bold title, with the target's name and contents, and a material's layers."""
    described = _described(model, target)
    text = f"**{title}**: {described}" if described else f"**{title}**"
    if target.owner.kind is materials.MATERIAL and target.owner.children:
        layers = target.owner.children
        text += "\n" + bullets([f"Layer {n}: {_described(model, Target(layer))}" for n, layer in enumerate(layers)])
    return text


def heading(model: Model, entity: Entity) -> str:
    index = describe.own_index(model, entity)
    title = entity.field.name if index is None else f"{entity.field.name} {index}"
    if entity.kind is TRACK or entity.kind is geometry.GEOSET_EXTENT:
        title += f" of {entity.parent.field.name}"
    return titled(model, title, Target(entity))

"""The values that a field can take: words, codes, standard names, and references by the name of their target."""

from collections.abc import Iterable, Iterator, Mapping

from lsprotocol.types import CompletionItemKind

from mdl_ls.api.named_files import path_field
from mdl_ls.ide import definitions
from mdl_ls.model import Entity, derived, describe, fact, spaces
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import suggested_names, timeline
from mdl_ls.model.views.track import TIMED, Track
from mdl_ls.schema import NODE_KINDS, TRACK, Field, Space, geometry, header, materials
from mdl_ls.schema.types import INTS, STRING, WORDS
from mdl_ls.server.features.completion import paths
from mdl_ls.server.features.completion.choices import Choice, Offer, holding, matches
from mdl_ls.server.features.completion.context import Context

_CODES: dict[str, Mapping[int, str]] = {
    "FormatVersion": {version: meaning for version, meaning in header.VERSIONS.items() if version != 900},
    "ReplaceableId": {0: "none"} | {id_: name for id_, (name, _) in materials.REPLACEABLE_TEXTURES.items()},
    "ShaderTypeId": materials.SHADERS,
}

Listed = tuple[int, str, str]
"""A number, the name of what it stands for, and a detail."""


@fact(*NODE_KINDS)
def _node_facts(node: Entity) -> tuple[str, str, int | None]:
    return node.label, node.field.name, node.integer("Parent")


@derived(_node_facts, spaces.node_ids)
def _nodes(facts: tuple[tuple[str, str, int | None], ...], ids: tuple[int, ...]) -> list[Listed]:
    return [(id_, name, keyword) for (name, keyword, _), id_ in zip(facts, ids, strict=True)]


@derived(_node_facts, spaces.node_ids)
def _children(facts: tuple[tuple[str, str, int | None], ...], ids: tuple[int, ...]) -> dict[int | None, list[int]]:
    children: dict[int | None, list[int]] = {}
    for (_, _, parent), id_ in zip(facts, ids, strict=True):
        children.setdefault(parent, []).append(id_)
    return children


def _possible_parents(context: Context) -> Iterator[Listed]:
    """A node cannot move with itself, or with what moves with it."""
    model = context.model
    family = [spaces.index_of(model, Space.NODE, Target(context.block))]
    seen, children = set(family), model[_children]
    for id_ in family:
        if new := [child for child in children.get(id_, ()) if child not in seen]:
            seen.update(new)
            family += new
    return ((id_, name, keyword) for id_, name, keyword in model[_nodes] if id_ not in seen)


def _targets(context: Context, field: Field) -> Iterable[Listed]:
    model, space, block = context.model, field.ref, context.block
    if space is Space.NODE:
        if field.name == "Parent":
            return _possible_parents(context)
        return ((id_, name, keyword) for id_, name, keyword in model[_nodes] if keyword == "Bone")
    if space is Space.UV_SET:
        geosets = definitions.geosets_drawn_with(model, block.parent)
        sets = min([len(geoset.all("TVertices")) for geoset in geosets], default=1)
        return [(number, "", space.value) for number in range(sets)]
    if space is None or space is Space.VERTEX:
        return []
    members = spaces.members(model, space) if space in spaces.HOMES else spaces.local_members(block.top, space)
    noun = space.value
    return ((number, describe.name(model, member), noun) for number, member in enumerate(members))


def _numbers(context: Context, listed: Iterable[Listed], end: str) -> Iterator[Choice]:
    """Digits match the start of the number, and anything else the name."""
    typed = context.typed_from(context.value_start).strip()
    if typed.isdecimal():
        listed = ((number, name, detail) for number, name, detail in listed if str(number).startswith(typed))
    elif typed:
        every = list(listed)
        listed = map(every.__getitem__, holding(typed, [name for _, name, _ in every]))
    for number, name, detail in listed:
        yield Choice(f"{number} {name}".rstrip(), (f"{number}{end}",), CompletionItemKind.Reference, detail)


def _words(context: Context, field: Field, end: str) -> list[Choice]:
    written = {token.text.decode("ascii", "replace") for token in [*context.values[:-1], *context.after]}
    words = [word for word in field.words if field.type is not WORDS or word.name not in written]
    choices = [Choice(word.name, (word.name + end,), CompletionItemKind.EnumMember, help=word.help) for word in words]
    return matches(context.typed_from(context.value_start), choices)


def _strings(context: Context, names: Mapping[str, str], end: str) -> Offer:
    choices = [Choice(name, (f'"{name}"{end}',), CompletionItemKind.Value, detail) for name, detail in names.items()]
    return Offer(context.value_start, matches(context.typed_from(context.value_start), choices))


def _of_field(context: Context, field: Field) -> Iterator[Choice]:
    opener = context.opener
    if opener and opener.kind == "<=":
        slots = [(slot, name, "slot") for slot, name in enumerate(materials.TEXTURE_SLOTS)]
        yield from _numbers(context, slots if field.slot == 0 else [], context.comma)
        return
    is_list = field.type in (INTS, WORDS)
    if bool(opener) is not is_list or (field.kind and not field.wants_static) or context.following == "{":
        return
    end = context.comma if not is_list else "" if context.following or context.is_in_closed_vector else " },"
    yield from _words(context, field, end)
    listed = [(number, meaning, "") for number, meaning in _CODES.get(field.name, {}).items()]
    if field.counts:
        count = context.model[spaces.block_counts][field.counts]
        listed = [(count, "", f"{field.counts} blocks in this model")]
    yield from _numbers(context, listed or _targets(context, field), end)


def after_keyword(context: Context, field: Field) -> Offer:
    if (path := path_field(context.block)) and path.name == field.name:
        return Offer(context.value_start, paths.choices(context, path.extensions))
    free, taken = suggested_names.standard_names(context.model, field)
    if free or taken:
        return _strings(context, dict.fromkeys(free, "") | dict.fromkeys(taken, "already in this model"), "")
    if field.type is STRING and field.name == "Shader":
        return _strings(context, dict.fromkeys(materials.SHADERS.values(), ""), context.comma)
    return Offer(context.value_start, _of_field(context, field))


def _times(context: Context) -> list[Listed]:
    track, model = context.block, context.model
    if (clock := Track(track).clock) is not None:
        spans = [("the loop", (0, duration)) for duration in model[timeline.durations][max(clock, 0) : clock + 1]]
    else:
        spans = [(name, interval) for name, interval in model[timeline.sequences] if interval]
    return [
        (time, name, f"{which} time")
        for name, interval in spans
        for which, time in zip(("first", "last"), interval, strict=True)
    ]


def _is_at_skin_bone(context: Context) -> bool:
    """Going by the line, as every tool writes one vertex on each: four bones, then four weights."""
    lines = context.snapshot.lines
    start = max(lines.line_start(lines.line_of(context.cursor)), context.cursor - 200)
    return lines.slice(start, context.cursor).count(b",") < 4


def in_row(context: Context) -> Iterator[Choice]:
    """The numbers of a key or table row: a sequence's ends for a time, and targets for a reference."""
    block, field, opener = context.block, context.block.field, context.opener
    if block.kind in TIMED and opener is None:
        end = context.comma
        if block.kind is TRACK and context.stands_alone:
            end = ": "
        yield from _numbers(context, _times(context), end)
    elif block.kind is geometry.SKIN_WEIGHTS:
        if _is_at_skin_bone(context):
            yield from _numbers(context, _targets(context, field), context.comma)
    elif field.ref and (block.kind is geometry.VERTEX_GROUP or (opener and opener.kind == ":")):
        yield from _numbers(context, _targets(context, field), context.comma)

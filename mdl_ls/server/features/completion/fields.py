"""The keywords that a block still allows."""

from collections.abc import Iterator

from lsprotocol.types import CompletionItemKind

from mdl_ls.edits.cameras import camera_text
from mdl_ls.formatter import lay_out_fragment
from mdl_ls.model import Entity, describe, implied, spaces
from mdl_ls.model.views import timeline
from mdl_ls.model.views.framing import framing_of_model
from mdl_ls.ops.add import ADDABLE, LISTS
from mdl_ls.schema import FILE, TRACK, Field, Form, Heading, Space, emitters, geometry, materials, nodes
from mdl_ls.schema.common import IN_TAN, OUT_TAN
from mdl_ls.schema.reference import default_text, facts
from mdl_ls.schema.types import NOTHING, STRING, WORD, WORDS, Type
from mdl_ls.server.features.completion.choices import Blank, Choice
from mdl_ls.server.features.completion.context import Context
from mdl_ls.syntax import Statement

Parts = tuple[str | Blank, ...]

_BODIES: dict[str, Parts] = {
    "Version": ("FormatVersion ", Blank("800"), ","),
    "Model": ("BlendTime 150,",),
    "Layer": ("FilterMode ", Blank("None"), ",\n\tstatic TextureID ", Blank("0"), ","),
    "SegmentColor": ("\n\t".join(["Color { 1, 1, 1 },"] * 3),),
}


def _others(context: Context, field: Field) -> list[Statement | Entity]:
    """The block's lines of this field, apart from the one being typed."""
    items = context.block.all(field.name)
    return [item for item in items if (item.head if isinstance(item, Entity) else item) is not context.leaf]


def _is_in_dialect(context: Context, field: Field) -> bool:
    dialect = context.snapshot.settings.dialect
    if context.block.kind is not materials.LAYER or dialect is None:
        return True
    return (
        dialect == "fan" if field.slot or field.name == "ShaderTypeId" else dialect == "game" or field.name != "Shader"
    )


def _filled_slots(context: Context) -> set[int]:
    return {
        implied.slot_of(field, item) or 0
        for field in context.block.kind.members
        if field.slot is not None
        for item in _others(context, field)
    }


def is_allowed(context: Context, field: Field) -> bool:
    block = context.block
    if not field.since <= context.version <= (field.until or context.version) or not _is_in_dialect(context, field):
        return False
    if (field.kind and field.kind.opaque) or (field.form is Form.TRACK and field.tag is None):
        return False
    if block.kind is FILE:
        own = any(child.head is context.leaf and child.field is field for child in block.children)
        return field.repeats or context.model[spaces.block_counts][field.name] <= own
    if field in (IN_TAN, OUT_TAN):
        return block.choice("interpolation") in ("Hermite", "Bezier")
    if field.slot is not None:
        return field.slot not in _filled_slots(context)
    if field.choice:
        return not any(_others(context, member) for member in block.kind.members if member.choice == field.choice)
    if block.kind is emitters.SEGMENT_COLOR:
        return len(_others(context, field)) < 3
    return (field.repeats and field.type is not WORDS) or not _others(context, field)


def _value(field: Field, type_: Type) -> Parts:
    words = tuple([word.name for word in field.words])
    if type_ is WORD:
        return (Blank(words[0], words),)
    if type_ is WORDS:
        return "{ ", Blank(words[0], words), " }"
    if type_ is STRING:
        return '"', Blank(""), '"'
    if type_.width == 0:
        return (Blank("0" if field.ref else default_text(field) or "0"),)
    numbers = field.default if isinstance(field.default, tuple) else (0,) * (type_.width or 1)
    return "{ ", Blank(", ".join(map(str, numbers))), " }"


def _fixed(context: Context, field: Field) -> Parts:
    if field in (IN_TAN, OUT_TAN):
        return f"{field.name} ", *_value(context.block.field, context.block.field.type), ","
    if field.type is NOTHING:
        return (f"{field.name},",)
    value = _value(field, field.type)
    if field.name == "ObjectId":
        value = (Blank(str(describe.own_index(context.model, context.block))),)
    if field.counts:
        value = (str(context.model[spaces.block_counts][field.counts]),)
    keyword = f"static {field.name}" if field.wants_static else field.name
    return f"{keyword} ", *value, ","


def _first_time(context: Context) -> Blank:
    return Blank(str(next((interval[0] for interval in context.model[timeline.intervals] if interval), 0)))


def _track(context: Context, field: Field) -> Parts:
    steps = field.type.integer or field.name == "Visibility"
    opening = f"{field.name} 1 {{\n\t{'DontInterp' if steps else 'Linear'},\n\t"
    return opening, _first_time(context), ": ", *_value(field, field.type), ",\n}"


def _camera(context: Context) -> Parts:
    text = lay_out_fragment(camera_text("", framing_of_model(context.model)), b"\n").decode().lstrip()
    start, _, end = text.partition('""')
    return f'{start}"', Blank("Portrait"), f'"{end}'


def _block(context: Context, field: Field) -> Parts:
    assert field.kind
    if field.kind is nodes.CAMERA:
        return _camera(context)
    if "GlobalSeqId" in field.kind.fields:
        return f"{field.name} 1 {{\n\t", _first_time(context), ",\n}"
    headings: dict[Heading, Parts] = {
        Heading.NONE: (),
        Heading.NAME: (' "', Blank(""), '"'),
        Heading.COUNT: () if field.kind is geometry.BIND_POSE else (" 0",),
        Heading.TWO_COUNTS: (" 0 0",),
    }
    closer = "\n}," if field.kind is emitters.SEGMENT_COLOR else "\n}"
    return field.name, *headings[field.kind.heading], " {\n\t", *_BODIES.get(field.name, (Blank(""),)), closer


def help_for(field: Field) -> str:
    return f"{field.help}\n\n{facts(field)}"


def keyword_alone(field: Field, detail: str = "", static: bool = False) -> Choice:
    text = f"static {field.name}" if static else field.name
    return Choice(field.name, (text,), CompletionItemKind.Keyword, detail, help_for(field))


def _slots(context: Context) -> Iterator[Choice]:
    """The game's spelling of an HD layer's further textures."""
    if context.version >= 1100 and context.snapshot.settings.dialect != "fan":
        filled, field = _filled_slots(context), materials.LAYER.fields["TextureID"]
        for slot, name in enumerate(materials.TEXTURE_SLOTS):
            if slot and slot not in filled:
                parts = ("static TextureID ", Blank("0"), f" <= {slot},")
                yield Choice(f"TextureID <= {slot}", parts, CompletionItemKind.Field, name, help_for(field))


def needs_more_edits(field: Field) -> bool:
    """Whether the block has a number or holds entries that do, so that it is offered as an addition."""
    return field in ADDABLE or field in LISTS.values()


def choices(context: Context) -> Iterator[Choice]:
    members = sorted(context.block.kind.members, key=lambda field: not field.required)
    for field in members:
        if (context.is_static and not field.wants_static) or not is_allowed(context, field):
            continue
        if not context.stands_alone or field.defines is Space.GEOSET:
            yield keyword_alone(field, static=context.is_static)
        elif needs_more_edits(field):
            pass
        elif field.form in (Form.BLOCK, Form.TABLE):
            yield Choice(field.name, _block(context, field), CompletionItemKind.Struct, "", help_for(field))
        else:
            if field.form is not Form.TRACK:
                detail = "static" if field.wants_static else ""
                yield Choice(field.name, _fixed(context, field), CompletionItemKind.Field, detail, help_for(field))
            if field.kind is TRACK and not context.is_static:
                label = f"{field.name} track" if field.wants_static else field.name
                yield Choice(label, _track(context, field), CompletionItemKind.Event, "track", help_for(field))
    if context.block.kind is materials.LAYER and context.stands_alone:
        yield from _slots(context)

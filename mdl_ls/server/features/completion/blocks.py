"""Whole blocks that need other edits too: an id and a pivot for a node, new counts, later numbers moved up."""

from collections.abc import Iterator
from functools import lru_cache

from lsprotocol.types import CompletionItemKind

from mdl_ls import edits
from mdl_ls.formatter import Change, lay_out_fragment
from mdl_ls.model import Model, spaces
from mdl_ls.model.views import suggested_names
from mdl_ls.ops import add, templates
from mdl_ls.schema import Field, Heading, Space
from mdl_ls.server.features.completion import fields
from mdl_ls.server.features.completion.choices import Blank, Choice, matching
from mdl_ls.server.features.completion.context import Context
from mdl_ls.syntax import decode

_ENTRY_OF = {block: entry for entry, block in add.LISTS.items()}


def _without_typed_text(context: Context) -> Model:
    """Half a heading makes the model unreadable, so additions are worked out on the model without it."""
    model = context.model
    if context.start == context.end:
        return model
    return Model(model.tree.edit(context.start, context.end, b""), model, model.given)


@lru_cache(256)
def _parts(text: bytes) -> fields.Parts:
    """Laid out, with the first string or duration left for the user to change."""
    laid_out = decode(lay_out_fragment(text, b"\n")).lstrip()
    start, quote, rest = laid_out.partition('"')
    name, _, end = rest.partition('"')
    if quote:
        return start + quote, Blank(name), quote + end
    start, duration, end = laid_out.partition("1000")
    return (start, Blank(duration), end) if duration else (laid_out,)


def _names(context: Context, entry: Field) -> list[str]:
    """A name that has been typed in full is kept."""
    if entry.kind is None or entry.kind.heading is not Heading.NAME:
        return [""]
    free, taken = suggested_names.standard_names(context.model, entry)
    typed = context.snapshot.lines.slice(context.value_start, context.end) if context.keyword else b""
    own = [decode(typed).strip('"')] if typed.startswith(b'"') and typed.strip(b'"') else []
    names = [*free, *(taken if context.keyword else ()), *own]
    return list(dict.fromkeys(name for name in names if '"' not in name)) or [templates.default_name(entry)]


def _labels(context: Context, field: Field) -> dict[str, str]:
    """The names to offer a block with, by their labels."""
    entry = _ENTRY_OF.get(field, field)
    names = _names(context, entry)
    if field is not entry or (len(names) == 1 and not context.keyword):
        return {field.name: names[0]}
    return {f'{field.name} "{name}"' if name else field.name: name for name in names}


def _choice(field: Field, label: str, addition: add.Addition) -> Choice:
    text = addition.text if field is addition.field else add.in_new_list(addition)
    detail = f"new {addition.space.value} {addition.number}"
    if addition.space is Space.NODE:
        detail += ", with its pivot"
    return Choice(label, _parts(text), CompletionItemKind.Class, detail, fields.help_for(field), addition=addition)


def _obstacle(context: Context, model: Model, field: Field) -> str | None:
    entry = _ENTRY_OF.get(field, field)
    if reason := add.obstacle(model, entry):
        return reason
    # Neovim changes the typed text before it makes the other edits, so none may be later on its line.
    lines, after = context.snapshot.lines, [token.kind for token in context.after]
    precedes_trailing_comment = (
        "comment" in after and lines.slice(lines.line_start(lines.line_of(context.start)), context.start).strip()
    )
    if len(after) - after.count("comment") > 1 or precedes_trailing_comment:
        return "a new block needs a line of its own"
    is_last = entry.defines is not Space.SEQUENCE or (
        add.position_at(model, entry, context.start) == model[spaces.SIZES[Space.SEQUENCE]]
    )
    return None if is_last else "a new sequence goes after the last one, since triggers play sequences by number"


def choices(context: Context) -> Iterator[Choice]:
    possible = [context.field] if context.field else context.block.kind.members
    allowed = [field for field in possible if fields.needs_more_edits(field) and fields.is_allowed(context, field)]
    offered = [(field, label, name) for field in allowed for label, name in _labels(context, field).items()]
    found = [offered[n] for n in matching(context.typed_from(context.start), [label for _, label, _ in offered])]
    model = _without_typed_text(context) if found else context.model
    obstacles = {field: _obstacle(context, model, field) for field in {field for field, _, _ in found}}
    entries = {field: _ENTRY_OF.get(field, field) for field, reason in obstacles.items() if not reason}
    positions = {field: add.position_at(model, entry, context.start) for field, entry in entries.items()}
    for field, label, name in found:
        if field in entries:
            yield _choice(field, label, add.Addition(model, entries[field], positions[field], name))
    if not context.keyword:
        yield from (fields.keyword_alone(field, reason) for field in allowed if (reason := obstacles.get(field)))


def consequences(context: Context, addition: add.Addition) -> tuple[list[Change], list[Change]]:
    """The other changes, before and after the typed text, by their offsets in the document that still has it."""
    before, after, shift = [], [], context.end - context.start
    for change in edits.resolve(addition.model.tree, [*addition.counts(), *addition.consequences()]):
        if change.start < context.start:
            before.append(change._replace(end=min(change.end, context.start)))
            if change.end > context.start:  # White space around the typed text, which is being replaced.
                after.append(Change(context.end, change.end + shift, b""))
        else:
            after.append(Change(change.start + shift, change.end + shift, change.text))
    return before, after

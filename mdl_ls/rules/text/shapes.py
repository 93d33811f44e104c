"""Values, headings and rows that are missing or do not have the shape that the schema gives."""

import re
from collections.abc import Iterator

from mdl_ls.model import Entity, Note, NoteKind
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import Table, row_text, weights
from mdl_ls.model.tables.integers import first_fraction
from mdl_ls.rules.engine.base import Fix, Report, Rule, replacing
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_notes
from mdl_ls.schema import FIELDS, TRACK, Field, Form, Heading
from mdl_ls.schema.common import IN_TAN, OUT_TAN
from mdl_ls.schema.emitters import SEGMENT_COLOR
from mdl_ls.schema.geometry import SKIN_WEIGHTS
from mdl_ls.schema.header import SEQUENCE
from mdl_ls.schema.types import INTS, NOTHING, SKIN, STRING
from mdl_ls.severity import Severity
from mdl_ls.syntax import Header, Leaf, Rows, Span, Statement, excerpt
from mdl_ls.wording import and_more, counted, short, vector

MISSING_VALUE = Rule(
    "missing-value",
    Severity.ERROR,
    """A field has nothing before its comma, a block has no name, or a sequence has no `Interval`.

    Readers take the next word as the value, and lose their place. Blizzard's reader requires the interval.
    """,
)
VALUE_SHAPE = Rule(
    "value-shape",
    Severity.ERROR,
    """A value has the wrong type or the wrong number of parts.

    This includes a fraction where an index or a time belongs, and a decimal comma (`0,5` for `0.5`). Readers stop
    there, or shift every later value by one place.
    """,
)

_HEADINGS = {
    Heading.NONE: "nothing",
    Heading.NAME: "a name in quotes",
    Heading.COUNT: "one count",
    Heading.TWO_COUNTS: "two counts",
}
_DECIMAL_COMMA = re.compile(rb"\d,\d")
_USE_A_POINT = "; a fraction is written with a point, as in `0.5`"


def _found(statement: Statement) -> str:
    shape = statement.shape
    if shape[:2] in ("{i", "{f"):
        return f"{counted(len(statement.args), 'number')} in braces"
    return "what is in these braces" if "{" in shape else f"`{excerpt(b' '.join(statement.args))}`"


def _default_fix(entity: Entity, statement: Statement, field: Field) -> Fix | None:
    default = field.default
    if default is None:
        if field.ref is None or field.type.width != 0:
            return None
        default = 0
    if isinstance(default, tuple):
        text = vector(default)
    elif field.type is STRING:
        text = f'"{default}"'
    else:
        text = default if isinstance(default, str) else short(default)
    name = entity.name_span(statement)
    return replacing(f"Write `{text}`", Span(name.segment, name.end, name.end), f" {text}")


def _bad_heading(entity: Entity, head: Statement, field: Field) -> Report:
    if field.kind is None:
        what = "it cannot be animated" if field.type is not NOTHING else "it is a flag"
        return VALUE_SHAPE.at(entity.name_span(head), f"`{field.name}` cannot open a block here: {what}")
    if not head.shape:
        name = entity.name_span(head)
        fix = replacing("Add a name", Span(name.segment, name.end, name.end), f' "{field.name}"')
        return MISSING_VALUE.at(name, f"`{field.name}` needs a name in quotes before its `{{`", fix)
    message = f"`{field.name}` takes {_HEADINGS[field.kind.heading]} before its `{{`, not {_found(head)}"
    return VALUE_SHAPE.at(entity.value_span(head), message)


def _bad_statement(entity: Entity, statement: Statement, field: Field) -> Report:
    span = entity.value_span(statement)
    if field.form in (Form.BLOCK, Form.TABLE) or (field.form is Form.TRACK and statement.shape in ("", "i")):
        return VALUE_SHAPE.at(entity.name_span(statement), f"`{field.name}` must open a block in braces")
    wanted = entity.field.type if field in (IN_TAN, OUT_TAN) else field.type
    if not statement.shape:
        message = f"`{field.name}` needs {wanted.description}"
        return MISSING_VALUE.at(span, message, _default_fix(entity, statement, field))
    if wanted.integer and len(statement.args) == (len(statement.args) if wanted is INTS else wanted.width or 1):
        for token in statement.arg_tokens():
            if token.kind in ("float", "non_finite") and statement.shape.startswith("{") is (wanted.width != 0):
                message = f"`{field.name}` takes {wanted.description}, not `{excerpt(token.text)}`"
                return VALUE_SHAPE.at(entity.segment.span(statement, token), message)
    hint = _USE_A_POINT if _has_decimal_comma(statement) and not wanted.integer else ""
    return VALUE_SHAPE.at(span, f"`{field.name}` takes {wanted.description}, not {_found(statement)}{hint}")


def _has_decimal_comma(leaf: Leaf) -> bool:
    return b", " in leaf.text and _DECIMAL_COMMA.search(leaf.text) is not None


def _bad_rows(entity: Entity, leaves: list[Leaf]) -> Report:
    """One report for all the rows that do not fit one block."""
    first, field = leaves[0], entity.field
    more = and_more(sum(leaf.count if isinstance(leaf, Rows) else 1 for leaf in leaves) - 1, "row")
    if not isinstance(first, Rows):
        what = (
            "a list of so many numbers"
            if isinstance(first, Header) and not first.name
            else f"`{excerpt(first.text.strip())}`"
        )
        return VALUE_SHAPE.at(entity.span(first), f"{what} does not belong in `{field.name}`{more}")
    keyed, width, _ = first.shape
    last = row_text.number_token(first, keyed + max(width, 1) - 1)
    span = entity.segment.span(first, row_text.number_token(first, 0), last)
    found = f"{counted(width, 'number')} in braces" if width else "a number without braces"
    follows_digit = entity.segment.leaf_at(span.start - 1).text[-2:-1].isdigit() and not first.lead
    if not width and not keyed and follows_digit and first.text[:1].isdigit():
        message = f"`{excerpt(last.text)}` is left over after a comma{_USE_A_POINT}"
    elif field.form is Form.BLOCK:
        message = f"{'a key' if keyed else found} cannot stand by itself in `{field.name}`"
    elif keyed is not (entity.kind is TRACK):
        message = f"`{field.name}` holds rows, not keys" if keyed else "this key has no time; write `time: value,`"
    else:
        hint = (
            _USE_A_POINT if _DECIMAL_COMMA.search(first.text, 0, last.end) and b", " in first.text[: last.end] else ""
        )
        message = f"a {'key' if keyed else 'row'} of `{field.name}` is {field.type.description}, not {found}{hint}"
    return VALUE_SHAPE.at(span, message + more)


@checks_notes(NoteKind.MISFIT)
def misfits(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    rows: dict[Entity, list[Leaf]] = {}
    for entity, (_, leaf, field) in notes:
        if field is None or not isinstance(leaf, Statement):
            rows.setdefault(entity, []).append(leaf)
        elif isinstance(leaf, Header):
            yield _bad_heading(entity, leaf, field)
        elif field not in (IN_TAN, OUT_TAN) or not _has_misfit_key(entity):
            yield _bad_statement(entity, leaf, field)
    for entity, leaves in rows.items():
        yield _bad_rows(entity, leaves)


@remembered
def _has_misfit_key(track: Entity) -> bool:
    return any(note.kind is NoteKind.MISFIT and not note.field for note in track.notes)


@checks_blocks(*dict.fromkeys(field.kind for field in FIELDS if field.kind and field.type.integer), even_damaged=True)
def fractions_for_indices(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        if entity.field.type.integer and (index := first_fraction(entity)) is not None:
            table = Table(entity)
            message = f"`{entity.field.name}` takes whole numbers, not `{excerpt(table.text(index))}`"
            yield VALUE_SHAPE.at(table.number_span(index), message)


@checks_blocks(SEQUENCE)
def missing_intervals(sequences: list[Entity]) -> Iterator[Report]:
    for sequence in sequences:
        if "Interval" not in sequence.items:
            yield MISSING_VALUE.at(sequence.name_span(), f"{own_name(sequence)} has no `Interval`")


@checks_blocks(SKIN_WEIGHTS, SEGMENT_COLOR)
def incomplete_sets(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        if entity.field.type is SKIN:
            if spare := weights.left_over(entity):
                count = Table(entity).number_count
                message = f"`SkinWeights` takes 8 numbers for each vertex, but has {count:,}: {spare} are left over"
                yield VALUE_SHAPE.at(entity.name_span(), message)
        elif (count := len(entity.all("Color"))) != 3:
            yield VALUE_SHAPE.at(entity.name_span(), f"`SegmentColor` takes 3 colours, but has {count}")

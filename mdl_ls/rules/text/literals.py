"""Numbers and strings that the binary format, or some tool, cannot hold."""

import re
from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, Note, NoteKind
from mdl_ls.model.mdx_text.mdx_strings import stored_string
from mdl_ls.model.tables import Table
from mdl_ls.model.tables.integers import is_whole, outside_int32
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.registry import checks_blocks, checks_notes
from mdl_ls.schema import KINDS, Field, Form, Heading, Kind
from mdl_ls.schema.emitters import POPCORN_EMITTER
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.schema.types import NAME_BYTES
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, Statement, excerpt
from mdl_ls.wording import and_more

NON_FINITE_NUMBER = Rule(
    "non-finite-number",
    Severity.WARNING,
    """A number is `nan` or `inf`, or a form such as `-1.#IND00`.

    An exporter divided by zero. Blizzard's own models have such values in unused fields, so the plain spellings are a
    warning. The forms with `#` are an error: war3-model refuses them, and mdx-m3-viewer silently reads another number.
    """,
)
INTEGER_RANGE = Rule(
    "integer-range",
    Severity.ERROR,
    """A whole number does not fit its place in MDX.

    Times and most other numbers have 32 bits, and a skin weight has 8. A converter wraps it round, or stops.
    """,
)
STRING_TOO_LONG = Rule(
    "string-too-long",
    Severity.WARNING,
    """A name is longer than 79 bytes, or a path longer than 259.

    MDX has no room for more, so converters cut it short or stop. A letter outside ASCII takes two to four bytes.
    One byte more still fits, without the closing zero, as in some working models; that is only information.
    """,
)
STRING_NOT_PORTABLE = Rule(
    "string-not-portable",
    Severity.INFO,
    """A name or path holds a character outside ASCII, or a line break.

    MDL declares no encoding, and some converters cannot write such text. Many working models have names in other
    scripts, so this is off unless asked for. Popcorn strings may hold line breaks.
    """,
    by_default=False,
)

_MAY_BE_NON_FINITE = re.compile(rb"(?i)#|nan|inf")


def _zeroed(spans: list[Span], _: Model) -> list[Edit]:
    return [Edit(span, b"0") for span in spans]


@checks_notes(NoteKind.IRREGULAR)
def non_finite_numbers(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    """One report for each statement, table or track."""
    found: dict[object, list[tuple[Span, bytes]]] = {}
    for entity, (_, leaf, field) in notes:
        if not leaf.is_run and _MAY_BE_NON_FINITE.search(leaf.text) and not (field or entity.field).type.integer:
            for token in leaf.tokens():
                if token.kind == "non_finite":
                    found.setdefault(leaf if field else entity, []).append(
                        (entity.segment.span(leaf, token), token.text)
                    )
    for numbers in found.values():
        span, text = next(((span, text) for span, text in numbers if b"#" in text), numbers[0])
        yield NON_FINITE_NUMBER.at(
            span,
            f"`{excerpt(text)}` is not a finite number{and_more(len(numbers) - 1, 'number')}",
            Fix("Write 0", partial(_zeroed, [span for span, _ in numbers])),
            severity=Severity.ERROR if b"#" in text else None,
        )


def _is_plain_integer(field: Field) -> bool:
    """References, ids and counts that are out of range have rules of their own."""
    has_own_rule = field.ref or field.counts or field.name in ("ObjectId", "FormatVersion")
    return field.type.integer and field.form is not Form.TABLE and not has_own_rule


_INTEGERS = {kind: names for kind in KINDS if (names := [f.name for f in kind.members if _is_plain_integer(f)])}


@checks_blocks(*_INTEGERS, even_damaged=True).only_for(INTEGER_RANGE)
def large_integers(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        for name in _INTEGERS[entity.kind]:
            for item in entity.all(name):
                if not isinstance(item, Statement):
                    continue
                for index, text in enumerate(item.args):
                    if len(text) > 9 and not -(2**31) <= int(text) < 2**32:
                        yield INTEGER_RANGE.at(entity.arg_span(item, index), f"{int(text)} does not fit in 32 bits")


@checks_blocks(EVENT_TRACK, even_damaged=True).only_for(INTEGER_RANGE)
def large_event_times(tracks: list[Entity]) -> Iterator[Report]:
    for track in tracks:
        if is_whole(track) and (index := outside_int32(track)) is not None:
            yield INTEGER_RANGE.at(Table(track).number_span(index), "this time does not fit in 32 bits")


def _string_fields(kind: Kind) -> list[Field]:
    return [field for field in kind.members if field.max_bytes]


_STRINGS = {kind: _string_fields(kind) for kind in KINDS if kind.heading is Heading.NAME or _string_fields(kind)}


def _string_faults(entity: Entity, statement: Statement, limit: int) -> Iterator[Report]:
    text = statement.args[0][1:-1]
    if (size := len(stored_string(entity.segment, statement))) > limit:
        message = f"this {'name' if limit == NAME_BYTES else 'text'} has {size:,} bytes; MDX has room for {limit}"
        severity = Severity.INFO if size == limit + 1 else None
        yield STRING_TOO_LONG.at(entity.arg_span(statement), message, severity=severity)
    if not text.isascii():
        yield STRING_NOT_PORTABLE.at(entity.arg_span(statement), "this text holds characters outside ASCII")
    elif (b"\n" in text or b"\r" in text) and entity.kind is not POPCORN_EMITTER:
        yield STRING_NOT_PORTABLE.at(entity.arg_span(statement), "this text holds a line break")


_USUAL_STRING = re.compile(rb"[ -~]{0,%d}" % (NAME_BYTES + 2)).fullmatch


@checks_blocks(*_STRINGS, even_damaged=True).only_for(STRING_TOO_LONG, STRING_NOT_PORTABLE)
def strings(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        head = entity.block.head
        if head.shape == "s" and not _USUAL_STRING(head.args[0]) and entity.name is not None:
            yield from _string_faults(entity, head, NAME_BYTES)
        for field in _STRINGS[entity.kind]:
            if (statement := entity.statement(field.name)) and not _USUAL_STRING(statement.args[0]):
                yield from _string_faults(entity, statement, field.max_bytes or 0)

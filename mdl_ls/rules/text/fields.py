"""Fields and blocks that are in the wrong form, given twice, or missing."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.repeated_lines import agree
from mdl_ls.model import Entity, Model, Note, NoteKind, implied, spaces
from mdl_ls.model.views import timeline
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule, replacing
from mdl_ls.rules.engine.helpers import pointing_at, removing
from mdl_ls.rules.engine.registry import checks_blocks, checks_model, checks_notes
from mdl_ls.rules.text.versions import needed_version
from mdl_ls.schema import FILE, KINDS, Field, Form
from mdl_ls.schema.header import VERSION
from mdl_ls.severity import Severity
from mdl_ls.syntax import Header, Span, Statement
from mdl_ls.wording import and_more

STATIC_MISUSE = Rule(
    "static-misuse",
    Severity.ERROR,
    """`static` is missing before a fixed value that could be animated, or stands where it does not belong.

    Readers tell a fixed value from a track by this word, and Blizzard's stops at a wrong one. `Visibility`,
    `Translation`, `Rotation` and `Scaling` can only be tracks. MdlxConv writes `static Visibility`, which MDX cannot
    store, so that is only a warning.
    """,
)
DUPLICATE_PROPERTY = Rule(
    "duplicate-property",
    Severity.WARNING,
    """A field is given twice in one block, or is both fixed and animated.

    Converters keep one of them and drop the other, and Blizzard's reader refuses most such repeats. `TextureID` may be
    given once for each slot.
    """,
)
MISSING_BLOCK = Rule(
    "missing-block",
    Severity.ERROR,
    """`Version` or `Model` is missing, or a block that a model has only one of is there twice.

    Readers need both of those. Of two lists such as `Textures`, some keep the last and some join them, so the numbers
    that refer to their entries mean different things. Move the entries into one list.
    """,
)


def _without_static(entity: Entity, statement: Statement) -> Span:
    word = entity.segment.span(statement, statement.tokens()[0])
    has_space = splice.text_of(word._replace(start=word.end, end=word.end + 1)) == b" "
    return word._replace(end=word.end + has_space)


def _as_track(entity: Entity, statement: Statement, field: Field, model: Model) -> list[Edit]:
    value = splice.text_of(entity.value_span(statement))
    starts = sorted({interval[0] for interval in model[timeline.intervals] if interval}) or [0]
    keys = b"".join([b"%d: %b," % (start, value) for start in starts])
    return [
        splice.replace(model, entity, statement, b"%b %d { DontInterp, %b }" % (field.name.encode(), len(starts), keys))
    ]


@checks_notes(NoteKind.STATIC)
def statics(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    for entity, (_, statement, field) in notes:
        assert field and isinstance(statement, Statement)
        name = entity.name_span(statement)
        if field.form is Form.TRACK and type(statement) is not Header and not field.also_plain:
            fixes = [removing("Remove this line", entity, statement)]
            if not entity.child(field.name):
                to_track = Fix(
                    "Make it a track with a key in each sequence", partial(_as_track, entity, statement, field)
                )
                fixes.insert(1 if implied.is_default(statement, field) else 0, to_track)
            is_tolerated = statement.static and field.name == "Visibility"
            message = f"`{field.name}` cannot have a fixed value; it must be a track"
            yield STATIC_MISUSE.at(name, message, *fixes, severity=Severity.WARNING if is_tolerated else None)
        elif statement.static:
            span = _without_static(entity, statement)
            what = "opens a block here" if type(statement) is Header else "is always written without it"
            fix = replacing("Remove `static`", span, b"", safe=True)
            word = span._replace(end=span.start + len("static"))
            yield STATIC_MISUSE.at(word, f"`static` does not belong before `{field.name}`, which {what}", fix)
        else:
            fix = replacing("Add `static`", name._replace(end=name.start), b"static ", safe=True)
            yield STATIC_MISUSE.at(name, f"a fixed `{field.name}` needs `static` before it", fix)


def _repeated(entity: Entity, name: str, items: list[Statement | Entity]) -> Report:
    first, second, *rest = items
    if isinstance(first, Statement) and isinstance(second, Statement) and agree(first, second):
        fault, choices = "is given twice", dict[str, Statement | Entity]({"Remove this one": second})
    elif type(first) is type(second):
        fault, choices = "is given twice", {"Remove this one": second, "Remove the earlier one": first}
    else:
        fixed, track = (first, second) if isinstance(second, Entity) else (second, first)
        fault, choices = "is both fixed and animated", {"Remove the fixed value": fixed, "Remove the track": track}
    return DUPLICATE_PROPERTY.at(
        entity.name_span(second),
        f"`{name}` {fault}{and_more(len(rest), 'time')}",
        Related("the earlier one", entity.name_span(first)),
        *(removing(title, entity, item, *rest) for title, item in choices.items()),
    )


@checks_blocks(*(kind for kind in KINDS if kind is not FILE), even_damaged=True)
def repeated_fields(entities: list[Entity]) -> Iterator[Report]:
    for entity in [entity for entity in entities if entity.repeats]:
        for name in entity.repeats:
            by_slot: dict[int | None, list[Statement | Entity]] = {}
            for item in () if entity.kind.fields[name].repeats else entity.all(name):
                by_slot.setdefault(implied.slot_of(entity.kind.fields[name], item), []).append(item)
            yield from (_repeated(entity, name, items) for items in by_slot.values() if len(items) > 1)


@checks_blocks(VERSION, even_damaged=True)
def format_version_line(versions: list[Entity]) -> Iterator[Report]:
    for version in versions:
        if "FormatVersion" not in version.items and not version.damaged:
            yield MISSING_BLOCK.at(
                version.name_span(),
                "`Version` has no `FormatVersion`",
                Fix("Add `FormatVersion`", partial(_with_format_version, version)),
            )


def _with_format_version(version: Entity, model: Model) -> list[Edit]:
    return [splice.set_field(model, version, "FormatVersion", b"%d" % model[needed_version])]


def _first_block(model: Model) -> Entity | None:
    return next((block for root in model.roots for block in root.children), None)


def _with_block(keyword: str, model: Model) -> list[Edit]:
    version, first = model.first(VERSION), _first_block(model)
    assert first
    text = b"Version { FormatVersion %d, }" % model[needed_version]
    if keyword == "Model":
        text = b'Model "Unnamed" { BlendTime 150, }'
        if version:
            return [splice.add(model, version.parent, text, version)]
    start = first.span()
    text = splice.laid_out(model, first.parent, text).lstrip() + model.tree.newline
    return [Edit(start._replace(end=start.start), text)]


def report_absent(model: Model, keyword: str) -> Iterator[Report]:
    if first := _first_block(model):
        fix = Fix(f"Add `{keyword}`", partial(_with_block, keyword))
        yield MISSING_BLOCK.at(first.name_span(), f"the file has no `{keyword}` block", fix)


@checks_model(spaces.block_counts, spaces.doubtful, spaces.block_keywords)
def single_blocks(model: Model, counts: Counter[str], doubtful: frozenset[str], _: object) -> Iterator[Report]:
    for field in FILE.members:
        if field.name in doubtful or field.kind is None:
            continue
        if field.required and not counts[field.name]:
            yield from report_absent(model, field.name)
        elif counts[field.name] > 1 and not field.repeats:
            second = model.blocks(field.kind)[1]
            yield MISSING_BLOCK.at(
                second.name_span(),
                f"a model has only one `{field.name}` block, but this file has {counts[field.name]:,}",
                *pointing_at("the first one", (field.kind,), [0]),
                _for_second_block(second) if counts[field.name] == 2 and not doubtful else None,
            )


def _for_second_block(second: Entity) -> Fix | None:
    if second.field.required:
        return removing("Delete this block", second.parent, second)
    if not any(member.defines for member in second.kind.members):
        return None

    def joined(model: Model) -> Iterator[Edit]:
        first, whole = model.blocks(second.kind)[0], second.span()
        assert first.block.closer and second.block.closer
        start = second.segment.offset_of(second.head) + len(second.head.text)
        body = splice.text_of(whole._replace(start=start, end=second.segment.offset_of(second.block.closer)))
        yield splice.append(model, first, body)
        yield from splice.set_counts(first, len(spaces.entries(first)) + len(spaces.entries(second)))
        yield splice.delete(model, second.parent, second)

    return Fix(f"Move its entries to the end of the first `{second.field.name}`", joined, exclusive=True)

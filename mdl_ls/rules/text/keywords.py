"""Words that their block does not know."""

from collections.abc import Iterator

from mdl_ls.model import Entity, Note, NoteKind
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.spaces import nearest
from mdl_ls.rules.engine.base import Report, Rule, replacing
from mdl_ls.rules.engine.registry import checks_notes
from mdl_ls.schema import FIELDS, FILE, KINDS, TRACK, Field
from mdl_ls.schema.emitters import PARTICLE_EMITTER2
from mdl_ls.schema.materials import LAYER
from mdl_ls.schema.types import WORD, WORDS
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, Statement, Token, excerpt
from mdl_ls.wording import listed

UNKNOWN_KEYWORD = Rule(
    "unknown-keyword",
    Severity.ERROR,
    """A word is not allowed in this block, in any dialect.

    Blizzard's reader and mdx-m3-viewer refuse the file. war3-model may drop the line, or never finish.
    """,
)
KEYWORD_CASE = Rule(
    "keyword-case",
    Severity.ERROR,
    """A keyword has the wrong capitals.

    Converters match keywords exactly. `TextureID`, `MaterialID` and `AttachmentID` end in `ID`; all others end in `Id`.
    """,
)
WRONG_TRACK_NAME = Rule(
    "wrong-track-name",
    Severity.ERROR,
    """A field has a name that some tools write and others cannot read.

    These are `Speed` for `InitVelocity` in a `ParticleEmitter`, and `AmbientColor` and `AmbientIntensity` for
    `AmbColor` and `AmbIntensity`. War3 Model Editor is reported to crash on them, and other readers refuse them.
    """,
)
UNKNOWN_FILTER_MODE = Rule(
    "unknown-filter-mode",
    Severity.ERROR,
    """`FilterMode` is not one of the seven modes of a layer, or an MDX stores a number that is no mode.

    Converters silently put a default in its place, so the layer is drawn in another way than was meant.
    """,
)


def _title(entity: Entity) -> str:
    return "at the top level" if entity.kind is FILE else f"in `{entity.field.name}`"


def _homes(name: str) -> list[str]:
    """The keywords of the blocks in which a word is allowed."""
    kinds = [kind for kind in KINDS if name in kind.fields]
    if TRACK in kinds:
        return ["a track"]
    return list(dict.fromkeys(f"`{field.name}`" for field in FIELDS if field.kind in kinds))


def _case_report(span: Span, written: str, right: str) -> Report:
    fix = replacing(f"Write `{right}`", span, right, safe=True)
    return KEYWORD_CASE.at(span, f"`{written}` must be written `{right}`", fix)


@checks_notes(NoteKind.UNKNOWN)
def unknown_keywords(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    guesses: dict[tuple[object, str], str | None] = {}
    for entity, (_, statement, _) in notes:
        assert isinstance(statement, Statement)
        name, span = statement.name, entity.name_span(statement)
        if name.lower() == "static" and statement.shape.startswith("w"):
            yield _case_report(span, name, "static")
            continue
        if (entity.kind, name) not in guesses and len(guesses) < 200:  # A guess takes a millisecond.
            guesses[entity.kind, name] = nearest(name, [member.name for member in entity.kind.members] + ["static"])
        meant = guesses.get((entity.kind, name))
        message = f"`{excerpt(name)}` is not allowed {_title(entity)}"
        if (homes := _homes(name)) and len(homes) <= 3:
            message += f"; it belongs in {listed(homes, 'or')}"
        elif meant and meant != name:
            message += f"; did you mean `{meant}`?"
        yield UNKNOWN_KEYWORD.at(
            span, message, replacing(f"Change to `{meant}`", span, meant) if meant and meant != name else None
        )


@checks_notes(NoteKind.MISSPELT)
def misspelt_keywords(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    for entity, (_, statement, field) in notes:
        assert field and isinstance(statement, Statement)
        span = entity.name_span(statement)
        right = next((name for name in (field.name, *field.aliases) if name.lower() == statement.name.lower()), None)
        if right:
            yield _case_report(span, statement.name, right)
        else:
            message = f"`{statement.name}` is called `{field.name}` {_title(entity)}"
            yield WRONG_TRACK_NAME.at(span, message, replacing(f"Write `{field.name}`", span, field.name, safe=True))


@checks_notes(NoteKind.UNKNOWN_WORD)
def unknown_words(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    for entity, (_, statement, field) in notes:
        assert field and isinstance(statement, Statement)
        for token in statement.arg_tokens():
            if not field.word(token.text.decode()):
                yield _unknown_word(entity.segment.span(statement, token), token, field)


@checks_notes(NoteKind.COMMENT)
def stored_filter_modes(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    """MDX shows such a number as the first mode, with a comment that holds until the line is changed."""
    for entity in dict.fromkeys([entity for entity, _ in notes if entity.kind in (LAYER, PARTICLE_EMITTER2)]):
        line = entity.statement("FilterMode") or entity.statement("Blend")
        if line and line.args in ([], [b"None"]) and (item := items_of(entity.segment, line).get("value")):
            yield UNKNOWN_FILTER_MODE.at(entity.name_span(line), f"the stored mode, {excerpt(item.value)}, is unknown")


def _unknown_word(span: Span, token: Token, field: Field) -> Report:
    written, words = token.text.decode(), [word.name for word in field.words]
    meant = nearest(written, words)
    if meant and meant.lower() == written.lower():
        return _case_report(span, written, meant)
    choices = [f"`{word}`" for word in words]
    allowed = listed(choices if field.type in (WORD, WORDS) else ["a number", *choices], "or")
    fixes = [replacing(f"Change to `{word}`", span, word) for word in ([meant] if meant else words)]
    rule = UNKNOWN_FILTER_MODE if field.type is WORD else UNKNOWN_KEYWORD
    return rule.at(span, f"`{field.name}` takes {allowed}, not `{excerpt(written)}`", *fixes)

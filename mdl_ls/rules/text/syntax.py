"""Faults that stop text from being read at all: the wrong kind of file, and broken syntax."""

from collections.abc import Iterator, Sequence

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, Note, NoteKind
from mdl_ls.model.memo import remembered
from mdl_ls.rules.engine.base import RULES, Fix, Report, Rule
from mdl_ls.rules.engine.registry import checks_file, checks_notes, checks_segments
from mdl_ls.rules.text.syntax_repairs import repair
from mdl_ls.schema.types import INTS
from mdl_ls.severity import Severity
from mdl_ls.syntax import Block, Leaf, Rows, Span, Statement, excerpt
from mdl_ls.wording import and_more

NOT_WARCRAFT_MDL = Rule(
    "not-warcraft-mdl",
    Severity.WARNING,
    """The file is empty, binary, or another product's `.mdl`.

    Source, Quake, Simulink and NVIDIA materials use the same extension, and importers give baffling errors for them.
    Nothing else is reported for such a file, and it is never changed.
    """,
)
WRONG_ENCODING = Rule(
    "wrong-encoding",
    Severity.ERROR,
    """The file is saved as UTF-16 or UTF-32.

    Converters read a model one byte at a time, so they see nonsense. Save it as UTF-8. Notepad's "Unicode" and
    Windows PowerShell's `>` both write UTF-16.
    """,
)
BINARY_MDX_AS_MDL = Rule(
    "binary-mdx-as-mdl",
    Severity.ERROR,
    """The file is a binary MDX model with the extension `.mdl`.

    Saving it from a text editor would destroy it. Rename it to `.mdx`.
    """,
)
INPUT_LIMIT = Rule(
    "input-limit",
    Severity.ERROR,
    """The file is past a limit of size, or of the number of statements or syntax errors.

    The limits are far above any real model. Such a file is not checked or changed.
    """,
)
SYNTAX_ERROR = Rule(
    "syntax-error",
    Severity.ERROR,
    """A brace or string is not closed, or text stands where it cannot.

    Converters stop at the first such fault, and often name a later line. Here a block that is not closed ends at the
    next top-level keyword, and the rest of the model is still checked.
    """,
)
MISSING_COMMA = Rule(
    "missing-comma",
    Severity.ERROR,
    """A value, flag, key or row has no comma after it.

    Blizzard's reader stops at it, and so does war3-model in some places. Even the last line of a block needs one.
    """,
)


@checks_file
def whole_file_fault(model: Model) -> Iterator[Report]:
    """The one report for a file that is not a model."""
    tree = model.tree
    if tree.refusal:
        code, message, offset = tree.refusal
    elif not tree.has_blocks:
        code, message, offset = NOT_WARCRAFT_MDL.code, tree.emptiness, 0
    else:
        return
    yield RULES[code].at(Span(tree.segments[0], offset, offset), message)


@checks_segments()
def syntax_errors(roots: list[Entity]) -> Iterator[Report]:
    for root in roots:
        for problem in root.segment.problems:
            span = Span(root.segment, problem.start, problem.end)
            yield SYNTAX_ERROR.at(span, problem.message, repair(root.segment, problem))


def _comma_gaps(entity: Entity, note: Note) -> tuple[int, ...]:
    leaf = note.leaf
    if isinstance(leaf, Statement):
        return () if leaf.comma or leaf is entity.head else (len(leaf.text),)
    assert isinstance(leaf, Rows)
    if leaf.missing_commas and entity.field.type is INTS and not leaf.shape.width and leaf in _list_ends(entity):
        return ()
    return leaf.missing_commas


@remembered
def _list_ends(table: Entity) -> set[Leaf | None]:
    lists = [node for node in table.block.children if isinstance(node, Block)]
    return {next((leaf for leaf in reversed(block.children) if isinstance(leaf, Rows)), None) for block in lists}


@checks_notes(NoteKind.IRREGULAR)
def missing_commas(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    in_rows: dict[Entity, list[tuple[Rows, int]]] = {}
    for entity, note in notes:
        for offset in _comma_gaps(entity, note):
            if isinstance(note.leaf, Rows):
                in_rows.setdefault(entity, []).append((note.leaf, offset))
            else:
                yield _missing_comma(
                    entity, [(note.leaf, offset)], f"`{excerpt(note.leaf.name)}` needs a comma at its end"
                )
    for table, gaps in in_rows.items():
        row = "key" if gaps[0][0].shape.keyed else "row"
        yield _missing_comma(table, gaps, f"this {row} needs a comma at its end{and_more(len(gaps) - 1, 'place')}")


def _missing_comma(entity: Entity, gaps: Sequence[tuple[Leaf, int]], message: str) -> Report:
    segment = entity.segment
    leaf, offset = gaps[0]
    last = next(token for token in leaf.tokens() if token.end == offset)

    def edits(_: Model) -> list[Edit]:
        ends = [segment.offset_of(leaf) + offset for leaf, offset in gaps]
        return [Edit(Span(segment, end, end), b",") for end in ends]

    title = "Add the comma" if len(gaps) == 1 else "Add the commas"
    return MISSING_COMMA.at(segment.span(leaf, last), message, Fix(title, edits, safe=True))

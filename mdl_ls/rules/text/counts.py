"""Counts that disagree with what they count."""

from collections import Counter
from collections.abc import Iterator

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.counts import group_bones, true_counts
from mdl_ls.model.tables import weights
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule, replacing
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.schema import FILE, KINDS, Form, Heading
from mdl_ls.schema.geometry import FACES, GROUPS, SKIN_WEIGHTS
from mdl_ls.schema.header import MODEL
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span
from mdl_ls.wording import counted

COUNT_MISMATCH = Rule(
    "count-mismatch",
    Severity.ERROR,
    """The number in the heading of a track or a geometry list differs from what is in it.

    Most converters read exactly as many rows as the heading says, so they stop with an error or lose the rest. `Faces`
    counts its index lists and then all their indices; `Groups` counts its `Matrices` lines and then all their ids.
    """,
)
LIST_COUNT_MISMATCH = Rule(
    "list-count-mismatch",
    Severity.WARNING,
    """The number in the heading of `Sequences`, `Textures`, `Materials` or a similar list differs from its entries.

    Many converters ignore this number, but one that trusts it stops early or runs past the block.
    """,
)
MODEL_COUNT_MISMATCH = Rule(
    "model-count-mismatch",
    Severity.WARNING,
    """A `Num...` line in `Model` differs from the number of blocks that the model has.

    MDX does not store these numbers and most tools ignore them; their effect on the game's own text reader is not
    known. Leaving such a line out is never reported.
    """,
)


def _is_countable(entity: Entity) -> bool:
    if entity.damaged or (entity.kind in (FACES, GROUPS) and any(child.damaged for child in entity.children)):
        return False
    if entity.kind is GROUPS:  # `Groups 1 0 { Matrices { -1 }, }` is one exporter's way to write no group at all.
        return group_bones(entity) != ((-1,),)
    return entity.kind is not SKIN_WEIGHTS or not weights.left_over(entity)


def _corrected(span: Span, count: int) -> Fix:
    return replacing(f"Change the count to {count}", span, count, safe=True)


@checks_blocks(*(kind for kind in KINDS if kind.heading in (Heading.COUNT, Heading.TWO_COUNTS)), even_damaged=True)
def heading_counts(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        head = entity.block.head
        if (
            head.shape == "i"
            and entity.row_count
            and int(head.args[0]) == entity.row_count
            and entity.kind is not SKIN_WEIGHTS
        ):
            continue
        if not head.shape or not _is_countable(entity):
            continue
        for index, (written, (count, noun)) in enumerate(zip(map(int, head.args), true_counts(entity), strict=True)):
            if written != count:
                is_list = entity.field.form is Form.BLOCK and entity.parent.kind is FILE
                span = entity.arg_span(head, index)
                yield (LIST_COUNT_MISMATCH if is_list else COUNT_MISMATCH).at(
                    span,
                    f"`{entity.field.name}` declares {counted(written, noun)} but has {count:,}",
                    Related("the block ends here", entity.span(entity.block.last_leaf)),
                    _corrected(span, count),
                )


def _last_block(keyword: str) -> Related:
    def find(model: Model) -> Span | None:
        blocks = [block for block in model.blocks() if block.field.name == keyword]
        return blocks[-1].name_span() if blocks else None

    return Related(f"the last `{keyword}`", find)


@checks_blocks(MODEL, even_damaged=True).needing(spaces.block_counts, spaces.doubtful)
def model_counts(models: list[Entity], counts: Counter[str], doubtful: frozenset[str]) -> Iterator[Report]:
    for model in models:
        for field in MODEL.members:
            keyword, statement = field.counts, model.statement(field.name)
            if (
                keyword
                and statement
                and keyword not in doubtful
                and (written := int(statement.args[0])) != counts[keyword]
            ):
                span = model.arg_span(statement)
                message = (
                    f"`{field.name}` is {written:,} but the model has {counted(counts[keyword], f'`{keyword}` block')}"
                )
                yield MODEL_COUNT_MISMATCH.at(span, message, _last_block(keyword), _corrected(span, counts[keyword]))

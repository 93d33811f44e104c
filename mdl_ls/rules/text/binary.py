"""A damaged MDX, as the text of what is left of it tells."""

from bisect import bisect_right
from collections.abc import Iterator

from mdl_ls.model import Entity, Model, Note, NoteKind, spaces
from mdl_ls.model.mdx_text import losses, mdx_comments
from mdl_ls.model.soundness import is_sound
from mdl_ls.rules.engine.base import Report, Rule
from mdl_ls.rules.engine.registry import checks_notes
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, excerpt

DAMAGED_MDX = Rule(
    "damaged-mdx",
    Severity.ERROR,
    """An `.mdx` file is cut short, has a size or count that does not fit, or is not a binary model.

    The message gives the chunk, the byte and what is lost. The rest of the model is checked, except for what follows
    from the loss, and the file is never changed. Export it again from the tool that made it, or keep what can be read
    as a new file: with Save As in an editor, or with `mdl-ls convert Hero.mdx Saved.mdx --salvage`.

    In the text of such a file, each loss is a `// DAMAGED:` line. Delete it when you have dealt with the loss.
    """,
)

_OF_THE_WHOLE_MODEL = frozenset({"unused-resource", "missing-origin", "extent-too-small"})
"""Any lost block might have been what these look for."""
_LONGEST_MESSAGE = 400


@checks_notes(NoteKind.COMMENT)
def stated_losses(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    for segment in dict.fromkeys([entity.segment for entity, note in notes if b"lost=" in note.leaf.text]):
        for item in losses.items_in(segment):
            comment = segment.leaf_at(item.span.start)
            message = losses.message_in(comment.text) or b"part of the MDX that this text comes from is lost"
            yield DAMAGED_MDX.at(segment.span(comment), excerpt(message, _LONGEST_MESSAGE))


def _incomplete_blocks(root: Entity) -> list[Span]:
    blocks = [*root.children, *[entry for block in root.children for entry in block.children]]
    return [
        root.segment.span(block.block)
        for block in blocks
        if "missing" in mdx_comments.items_of(root.segment, block.head)
    ]


def without_follow_ons(model: Model, reports: list[Report]) -> list[Report]:
    """Less what only follows from a loss. While the text has faults of its own, those must show wherever they are."""
    if not model[spaces.lost]:
        return reports
    roots = model.roots if model[is_sound] else []
    incomplete = sorted(model.tree.range(span) for root in roots for span in _incomplete_blocks(root))

    def follows(report: Report) -> bool:
        start, _ = model.tree.range(report.span)
        after = bisect_right(incomplete, start, key=lambda block: block[0])
        return report.rule.code in _OF_THE_WHOLE_MODEL or (after > 0 and start < incomplete[after - 1][1])

    return [report for report in reports if not follows(report)]

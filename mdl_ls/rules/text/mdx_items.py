"""`// mdx:` comments that would stop a conversion."""

from collections.abc import Iterator

from mdl_ls.model import Entity, Note, NoteKind, implied
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.rules.engine.base import Report, Rule
from mdl_ls.rules.engine.registry import checks_notes
from mdl_ls.schema import TRACK
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt

BAD_MDX_COMMENT = Rule(
    "bad-mdx-comment",
    Severity.WARNING,
    """A `// mdx:` comment has left its line, has an item that is not known, or has a `static` that is no value.

    Such a comment holds data that MDL cannot say, so the model is not converted to MDX until it is mended. Put it back
    at the end of its line, or delete it to drop that data. Other tools ignore it.
    """,
)


@checks_notes(NoteKind.COMMENT)
def stored_items(notes: list[tuple[Entity, Note]]) -> Iterator[Report]:
    owners = dict.fromkeys([entity for entity, note in notes if b"mdx:" in note.leaf.text])
    for segment in dict.fromkeys([entity.segment for entity in owners]):
        for item in mdx_comments.items_in_segment(segment):
            if fault := item.fault:
                yield BAD_MDX_COMMENT.at(item.span, fault)
    for track in [entity for entity in owners if entity.kind is TRACK]:
        if (static := implied.static_item(track)) and implied.read_static(static, track.field) is None:
            message = f"`static` takes {track.field.type.description} here, not `{excerpt(static.value)}`"
            yield BAD_MDX_COMMENT.at(static.span, message.replace(" in braces", ""))

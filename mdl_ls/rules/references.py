"""Indices that name nothing."""

from collections.abc import Iterator

from mdl_ls.model import Entity, spaces
from mdl_ls.model.references import is_unset, references_in, referring_kinds
from mdl_ls.rules.base import Related, Report, Rule, checks_blocks
from mdl_ls.schema import Space
from mdl_ls.severity import Severity
from mdl_ls.wording import numbered

BAD_GLOBAL_SEQ_ID = Rule(
    "bad-global-seq-id",
    Severity.ERROR,
    """`GlobalSeqId` names a global sequence that is not there.

    The track or event then has no clock. Global sequences are the `Duration` lines of `GlobalSequences`, numbered from
    0. This happens after pasting a node from another model, or deleting a `Duration`.
    """,
)


@checks_blocks(*referring_kinds(Space.GLOBAL_SEQUENCE), needs=[spaces.SIZES[Space.GLOBAL_SEQUENCE]])
def global_sequence_ids(tracks: list[Entity], size: int | None) -> Iterator[Report]:
    space = Space.GLOBAL_SEQUENCE
    for track in tracks if size is not None else ():
        for found in references_in(track, space):
            index = found.indices[0]
            if size is not None and not 0 <= index < size and not is_unset(index):
                yield BAD_GLOBAL_SEQ_ID.at(
                    found.span(),
                    f"`GlobalSeqId` is {index} but the model has {numbered(size, space.value)}",
                    Related("the global sequences", lambda model: spaces.home_span(model, space)),
                )

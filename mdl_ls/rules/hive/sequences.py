"""How the Hive checker judges sequences and global sequences."""

from collections.abc import Iterator

from mdl_ls.model import Entity, Model, fact, spaces
from mdl_ls.model.queries import OnlyIf
from mdl_ls.model.views import timeline
from mdl_ls.model.views.timeline import SequenceInfo
from mdl_ls.rules.animation import sequence_names, sequences
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.helpers import flagged
from mdl_ls.rules.hive.exemptions import is_in_attachment
from mdl_ls.rules.hive.header import header_kind
from mdl_ls.rules.hive.own import OWN, decides
from mdl_ls.schema import Kind, Space
from mdl_ls.schema.header import SEQUENCES


@decides(sequences.SEQUENCE_ZERO_LENGTH)
@OWN.blocks(SEQUENCES, even_damaged=True)
def zero_lengths(lists: list[Entity]) -> Iterator[Report]:
    for block in lists:
        for sequence in block.children:
            start, end = timeline.interval_of(sequence) or (0, 1)
            if start == end:
                yield sequences.report_zero_length({sequence: start})


@decides(sequences.SEQUENCE_OVERLAP, sequences.SEQUENCE_ORDER)
@OWN.model(timeline.sequences, spaces.SIZES[Space.SEQUENCE], spaces.format_version)
def arrangement(
    model: Model, listed: tuple[SequenceInfo, ...], size: int | None, version: int | None
) -> Iterator[Report]:
    """That checker compares each start with the ends of earlier sequences, in classic models only."""
    if not size or version != 800:
        return
    intervals = {index: ends for index, (_, ends) in enumerate(listed) if ends}
    overlaps = timeline.overlaps_among(intervals)
    for index, other in overlaps.items():
        yield sequences.report_overlap(model, index, other, listed[other].name, intervals[other])
    latest = None
    for index, (start, end) in intervals.items():
        if latest is not None and start < intervals[latest][1] and index not in overlaps:
            yield sequences.report_early(model, index, listed[latest].name)
        if latest is None or end > intervals[latest][1]:
            latest = index


@fact(*sequences.ANIMATED)
def _waiting_counts(block: Entity) -> int:
    return len(sequences.waiting_tracks(block))


@decides(sequences.NO_SEQUENCES, sequences.TRACK_WITHOUT_SEQUENCES)
@OWN.model(OnlyIf(sequences.lacks_sequences, _waiting_counts), header_kind)
def absent_sequences(model: Model, counts: tuple[int, ...] | None, header: Kind | None) -> Iterator[Report]:
    if counts is None or header is None:
        return
    yield sequences.report_no_sequences(model.blocks(header)[0])
    for _, block, _ in flagged(model, _waiting_counts, counts):
        if not is_in_attachment(block):
            yield from map(sequences.report_waiting, sequences.waiting_tracks(block))


@decides(sequences.GLOBAL_SEQUENCE_DURATION)
@OWN.model(timeline.known_durations)
def global_durations(model: Model, durations: tuple[int, ...]) -> Iterator[Report]:
    for index, duration in enumerate(durations):
        if duration <= 0:
            yield sequences.report_duration(model, index, duration)


def _telling_word(name: str) -> str:
    """That checker goes by the first word alone, or by the one after `Alternate`."""
    words = name.lower().partition("-")[0].split()
    if words[:1] == ["alternate"]:
        del words[0]
    return words[0] if words else ""


@decides(sequence_names.SEQUENCE_NAME)
@OWN.blocks(SEQUENCES, even_damaged=True)
def names(lists: list[Entity]) -> Iterator[Report]:
    for block in lists:
        for sequence in block.children:
            if sequence.name is not None and _telling_word(sequence.label) not in sequence_names.KNOWN_WORDS:
                yield sequence_names.report_unknown_name(sequence, fix=sequence_names.respelling(sequence))


@decides(sequence_names.MISSING_STAND, sequence_names.MISSING_DEATH)
@OWN.model(timeline.sequences, spaces.SIZES[Space.SEQUENCE])
def expected_sequences(model: Model, listed: tuple[SequenceInfo, ...], size: int | None) -> Iterator[Report]:
    if not size:
        return
    words = {_telling_word(sequence.name) for sequence in listed}
    if "stand" not in words:
        yield sequence_names.report_missing(model, sequence_names.MISSING_STAND, "Stand")
    if "death" not in words:
        yield sequence_names.report_missing(model, sequence_names.MISSING_DEATH, "Death")

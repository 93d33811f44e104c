"""Sequences that the game cannot find by their names, or that it looks for in vain."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

from mdl_ls.edits import Change, Edit, splice
from mdl_ls.model import Entity, Model, derived, spaces
from mdl_ls.model.views import purpose, timeline
from mdl_ls.model.views.timeline import SequenceInfo
from mdl_ls.rules.engine.base import Fix, Report, Rule, replacing
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import Space
from mdl_ls.schema.header import SEQUENCES
from mdl_ls.schema.names import SEQUENCE_PRIMARY, words_of
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, excerpt
from mdl_ls.wording import and_more

MISSING_STAND = Rule(
    "missing-stand",
    Severity.INFO,
    """A unit has no `Stand` sequence.

    The game plays `Stand` whenever a unit is idle, and mdx-m3-viewer rates its absence as severe. Effects, portraits,
    weapons and shields need none. A model counts as a unit if it walks or attacks and has a collision shape or an
    attachment such as `Head Ref`; if it walks and has `Origin Ref`; or if it walks, attacks and has a `Spell` or
    `Decay`. It does not if its name says `Portrait`, or it has a `Portrait` sequence and neither `Walk` nor `Death`.
    """,
)
MISSING_DEATH = Rule(
    "missing-death",
    Severity.INFO,
    """A unit has no `Death` sequence.

    The game plays `Death` when it removes a unit or an effect, and without one the model is said to linger;
    mdx-m3-viewer rates this as severe. Many doodads and effects do without, so only a unit is reported, as
    `missing-stand` tells one.
    """,
)
SEQUENCE_NAME = Rule(
    "sequence-name",
    Severity.INFO,
    f"""A sequence's name has none of the words by which the game picks one.

    It is legal, but only a trigger can play it. The words are {", ".join(sorted(SEQUENCE_PRIMARY))} and ready, in any
    case and at any place in the name. Names that do not look like a slip for one of them share one finding.
    """,
)
DEATH_LOOPS = Rule(
    "death-loops",
    Severity.HINT,
    """A `Death` or `Decay` sequence lacks `NonLooping`.

    It probably starts again if the model is still there when it ends.
    """,
)
PORTRAIT_PAIRING = Rule(
    "portrait-pairing",
    Severity.HINT,
    """A model has a `Portrait` sequence and no `Camera`.

    The game draws a portrait through the model's camera. A camera without a `Portrait` sequence is not reported, since
    most stock units have one.
    """,
)

KNOWN_WORDS = SEQUENCE_PRIMARY | {"ready"}


def adding_sequence(name: str) -> Fix:
    def add(model: Model) -> list[Change]:
        from mdl_ls.ops.add_blocks import AddSequence  # A check need not wait for this import.

        return AddSequence(name).changes(model)

    return Fix(f'Add a sequence "{name}"', add, exclusive=True)


@lru_cache(4096)
def _meant(word: bytes) -> str | None:
    """Remembered, since each keystroke among the sequences would guess for all of them again."""
    return spaces.nearest(word.decode(), sorted(SEQUENCE_PRIMARY)) if word.isalpha() else None


def respelling(sequence: Entity) -> Fix | None:
    word = next(iter((sequence.name or b"").split()), b"")
    meant = _meant(word[:80])
    if not meant:
        return None
    quoted = sequence.arg_span(sequence.head)
    start = quoted.start + sequence.head.args[0].index(word)
    return replacing(f"Change to `{meant.title()}`", Span(quoted.segment, start, start + len(word)), meant.title())


def report_unknown_name(sequence: Entity, others: int = 0, fix: Fix | None = None) -> Report:
    message = f'only a trigger can play a sequence called "{excerpt(sequence.label)}"{and_more(others, "sequence")}'
    return SEQUENCE_NAME.at(sequence.arg_span(sequence.head), message, fix)


@checks_blocks(SEQUENCES, even_damaged=True).only_for(SEQUENCE_NAME, DEATH_LOOPS)
def names(lists: list[Entity]) -> Iterator[Report]:
    for block in lists:
        unknown = []
        for sequence in [sequence for sequence in block.children if sequence.name is not None]:
            words = words_of(sequence.label)
            if words.isdisjoint(KNOWN_WORDS):
                if fix := respelling(sequence):
                    yield report_unknown_name(sequence, fix=fix)
                else:
                    unknown.append(sequence)
            elif words & {"death", "decay"} and "NonLooping" not in sequence.items and not sequence.damaged:
                yield DEATH_LOOPS.at(
                    sequence.name_span(),
                    f'"{excerpt(sequence.label)}" has no `NonLooping`, so it may play again',
                    Fix("Add `NonLooping`", partial(_stop_looping, sequence=sequence)),
                )
        if unknown:
            yield report_unknown_name(unknown[0], len(unknown) - 1)


def _stop_looping(model: Model, sequence: Entity) -> list[Edit]:
    return [splice.add_field(model, sequence, "NonLooping", b"NonLooping,")]


@derived(timeline.sequences, spaces.SIZES[Space.SEQUENCE])
def _all_words(sequences: tuple[SequenceInfo, ...], size: int | None) -> frozenset[str] | None:
    """None where there is no sequence, or one may be hidden by a syntax error."""
    return KNOWN_WORDS & frozenset().union(*(words_of(name) for name, _ in sequences)) if size else None


@derived(spaces.block_counts, spaces.doubtful)
def _lacks_camera(counts: Counter[str], doubts: frozenset[str]) -> bool:
    return not counts["Camera"] and "Camera" not in doubts


def report_missing(model: Model, rule: Rule, name: str) -> Report:
    span = model.blocks(SEQUENCES)[0].name_span()
    return rule.at(span, f"the model has no `{name}` sequence", adding_sequence(name))


@checks_model(_all_words, _lacks_camera, purpose.is_unit)
def expected_sequences(
    model: Model, words: frozenset[str] | None, lacks_camera: bool, is_unit: bool
) -> Iterator[Report]:
    if words is None:
        return
    for rule, name in ((MISSING_STAND, "Stand"), (MISSING_DEATH, "Death")):
        if name.lower() not in words and is_unit:
            yield report_missing(model, rule, name)
    if "portrait" in words and lacks_camera:
        span = model.blocks(SEQUENCES)[0].name_span()
        yield PORTRAIT_PAIRING.at(span, "the model has a `Portrait` sequence, but no `Camera` to show it through")

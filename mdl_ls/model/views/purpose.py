"""What a model is for, as far as its text tells."""

from collections import Counter

from mdl_ls.model import spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.views import timeline
from mdl_ls.schema.header import MODEL
from mdl_ls.schema.names import words_of
from mdl_ls.schema.nodes import ATTACHMENT

_BODY = frozenset({"overhead", "head", "chest", "hand", "foot"})


@fact(ATTACHMENT)
def _attachment_words(attachment: Entity) -> frozenset[str]:
    return frozenset(words_of(attachment.label))


@fact(MODEL)
def _named_portrait(header: Entity) -> bool:
    return "portrait" in header.label.lower()


@derived(timeline.sequences, _attachment_words, _named_portrait, spaces.block_counts)
def is_unit(
    sequences: tuple[timeline.SequenceInfo, ...],
    attachments: tuple[frozenset[str], ...],
    named_portrait: tuple[bool, ...],
    counts: Counter[str],
) -> bool:
    """A bow or a shield has its bearer's `Walk` and `Attack` too, and a portrait is often a copy of its unit."""
    acts = frozenset[str]().union(*[words_of(sequence.name) for sequence in sequences])
    places = frozenset[str]().union(*attachments)
    if any(named_portrait) or ("portrait" in acts and acts.isdisjoint({"walk", "death"})):
        return False
    if places & _BODY or counts["CollisionShape"]:
        return bool(acts & {"walk", "attack"})
    if "origin" in places:
        return "walk" in acts
    return acts >= {"walk", "attack"} and bool(acts & {"spell", "decay"})

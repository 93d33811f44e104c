"""The words by which the game finds a sequence or an attachment. It reads them in any case and order."""

from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SEQUENCE_PRIMARY = _words("attack birth cinematic death decay dissipate morph portrait sleep spell stand walk")

USUAL_SEQUENCES = (
    "Stand", "Walk", "Attack", "Death", "Spell", "Birth", "Decay", "Decay Flesh", "Decay Bone", "Dissipate",
    "Stand Ready", "Stand Victory", "Stand Channel", "Stand Work", "Stand Hit", "Walk Fast", "Attack Slam",
    "Spell Channel", "Spell Slam", "Spell Throw", "Morph", "Sleep", "Portrait", "Portrait Talk", "Cinematic",
)  # fmt: skip
"""The names that a model is most likely to want, commonest first."""

PLAYED_ONCE = _words("attack birth death decay dissipate morph")
"""Sequences that start with one of these words are usually `NonLooping`."""

ATTACHMENT_PLACES = _words("origin overhead head chest hand foot weapon sprite turret")
ATTACHMENT_MODIFIERS = _words(
    "left right mount rear alternate first second third fourth fifth sixth small medium large rallypoint eattree"
)

ORIGIN = "Origin Ref"
USUAL_ATTACHMENTS = (
    ORIGIN, "Overhead Ref", "Head Ref", "Chest Ref", "Hand Left Ref", "Hand Right Ref", "Foot Left Ref",
    "Foot Right Ref", "Weapon Ref", "Sprite First Ref", "Sprite Second Ref", "Sprite Third Ref", "Sprite Fourth Ref",
    "Sprite Fifth Ref", "Sprite Sixth Ref", "Sprite RallyPoint Ref",
)  # fmt: skip


@lru_cache(1024)
def words_of(name: str) -> frozenset[str]:
    """The words of a name without its dashes and numbers, so that `Head - Ref` and `head ref 2` are the same."""
    return frozenset(filter(None, (word.rstrip("0123456789") for word in name.lower().replace("-", " ").split())))

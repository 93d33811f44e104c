"""Matching things by name, and telling apart those that share one."""

import re
from collections.abc import Container, Sequence
from itertools import count

from mdl_ls.model import Model
from mdl_ls.model.views import timeline
from mdl_ls.schema.names import SEQUENCE_PRIMARY, words_of
from mdl_ls.wording import some_of

AFTER_DEATH = ("decay", "dissipate")
_MOST_LISTED = 50
_LAST_NUMBER = re.compile(r"[0-9]{1,6}$")


def loose(name: str) -> str:
    """`Stand - 1` and `stand 1` are the same name."""
    return " ".join(name.casefold().replace("-", " ").split())


def free_name(name: str, taken: Container[str]) -> str:
    """With the next free number at its end, which the game ignores. `taken` holds loose names."""
    if loose(name) not in taken:
        return name
    stem = _LAST_NUMBER.sub("", name.rstrip()) if re.search(r"\s[0-9]+\s*$", name) else name.rstrip() + " "
    return next(f"{stem}{number}" for number in count(2) if loose(f"{stem}{number}") not in taken)


def quoted(labels: Sequence[str]) -> str:
    return some_of(labels, _MOST_LISTED, lambda label: f'"{label[:80]}"')


def sequence_names(model: Model) -> set[str]:
    return {loose(sequence.name) for sequence in model[timeline.sequences]}


def paired(ours: Sequence[str], theirs: Sequence[str]) -> dict[int, int]:
    """For each of ours that has one, the position of its namesake. Exact names go first, and repeats pair in order."""
    pairs: dict[int, int] = {}
    for key in (str, loose):
        taken, waiting = set(pairs.values()), dict[str, list[int]]()
        for position in reversed(range(len(theirs))):
            if position not in taken:
                waiting.setdefault(key(theirs[position]), []).append(position)
        for position, name in enumerate(ours):
            if position not in pairs and (namesakes := waiting.get(key(name))):
                pairs[position] = namesakes.pop()
    return pairs


def most_similar(model: Model, name: str) -> int | None:
    """The sequence of the same form and action, with the most words in common; or else the plainest `Stand`."""
    wanted = words_of(name)

    def likeness(index: int) -> tuple[int, ...]:
        other = model[timeline.sequences][index].name
        words = words_of(other)
        return (
            loose(other) == loose(name),
            ("alternate" in words) == ("alternate" in wanted),
            len(words & wanted & SEQUENCE_PRIMARY),
            "death" in words and not wanted.isdisjoint(AFTER_DEATH),
            "stand" in words,
            len(words & wanted),
            -len(words),
        )

    playing = [index for index, interval in enumerate(model[timeline.intervals]) if timeline.can_hold_keys(interval)]
    return max(playing, key=likeness, default=None)

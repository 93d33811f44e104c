"""What can be offered, before it is put in the protocol's terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind

from mdl_ls.edits.add import Addition
from mdl_ls.formatter import Change

_SPECIAL = re.compile(r"[$}\\]")
_SPECIAL_IN_OPTION = re.compile(r"[,|\\]")


class Blank(NamedTuple):
    """A part of the inserted text that the user is likely to change."""

    text: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice:
    label: str
    parts: tuple[str | Blank, ...]
    """Later lines are indented relative to the first, with tabs."""
    kind: CompletionItemKind
    detail: str = ""
    help: str = ""
    """Markdown, so never text from a model."""
    also: Change | None = None
    addition: Addition | None = None

    @property
    def plain(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self.parts])

    @property
    def snippet(self) -> str:
        pieces, blanks = [], 0
        for part in self.parts:
            if isinstance(part, str):
                pieces.append(_SPECIAL.sub(r"\\\g<0>", part))
            elif part.options:
                options = ",".join([_SPECIAL_IN_OPTION.sub(r"\\\g<0>", option) for option in part.options])
                pieces.append(f"${{{(blanks := blanks + 1)}|{options}|}}")
            else:
                text = _SPECIAL.sub(r"\\\g<0>", part.text)
                blanks += 1
                pieces.append(f"${{{blanks}:{text}}}" if text else f"${blanks}")
        return "".join(pieces)


class Offer(NamedTuple):
    start: int
    """Of the text that a choice replaces."""
    choices: Iterable[Choice]
    """Only those that match what has been typed, best first."""


def matching(typed: str, labels: Iterable[str]) -> list[int]:
    """Which labels hold all the typed words, in any case. Those that start with what was typed come first."""
    words = typed.replace('"', " ").casefold().split()
    folded = [label.casefold() for label in labels]
    found = list(range(len(folded)))
    for word in words:
        found = [index for index in found if word in folded[index]]
    start = " ".join(words)
    return sorted(found, key=lambda index: not folded[index].startswith(start)) if words else found


def matches(typed: str, choices: Iterable[Choice]) -> list[Choice]:
    every = list(choices)
    return [every[index] for index in matching(typed, [choice.label for choice in every])]

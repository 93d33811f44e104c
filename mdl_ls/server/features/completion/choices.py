"""What can be offered, before it is put in the protocol's terms."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind

from mdl_ls.ops.add import Addition

_SPECIAL = re.compile(r"[$}\\]")
_SPECIAL_IN_OPTION = re.compile(r"[,|\\]")
_WORD_START = re.compile(r'(?<![^ "_])[^ "]|[A-Z]')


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


def _words(typed: str) -> list[str]:
    return typed.replace('"', " ").casefold().split()


def _best_first(words: list[str], labels: Mapping[int, str]) -> list[int]:
    start = " ".join(words)
    return sorted(labels, key=lambda index: not labels[index].startswith(start))


def holding(typed: str, names: Iterable[str]) -> list[int]:
    """Which of a model's names hold all the typed words, in any case. Those that start with them come first."""
    words, found = _words(typed), dict(enumerate(map(str.casefold, names)))
    for word in words:
        found = {index: name for index, name in found.items() if word in name}
    return _best_first(words, found)


@lru_cache(1000)
def _from_each_word(label: str) -> list[str]:
    return [label[start.start() :].casefold() for start in _WORD_START.finditer(label)]


def matching(typed: str, labels: Iterable[str]) -> list[int]:
    """As `holding`, for keywords. A match starts a word of the label, so that `bo` is not `RibbonEmitter`."""
    words = _words(typed)
    found = {
        index: label.casefold()
        for index, label in enumerate(labels)
        if all(any(rest.startswith(word) for rest in _from_each_word(label)) for word in words)
    }
    return _best_first(words, found)


def matches(typed: str, choices: Iterable[Choice]) -> list[Choice]:
    every = list(choices)
    return [every[index] for index in matching(typed, [choice.label for choice in every])]

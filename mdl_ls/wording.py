"""Numbers, counts and foreign text as messages and hovers write them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

_PLURALS = {"vertex": "vertices", "index": "indices", "matrix": "matrices", "entry": "entries"}


def printable(text: str) -> str:
    """With escapes for line breaks, terminal controls and invisible characters."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def plural(noun: str) -> str:
    start, space, last = noun.rpartition(" ")
    return start + space + _PLURALS.get(last, last + "s")


def counted(count: int, noun: str) -> str:
    """`counted(2, "vertex")` is "2 vertices"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def numbered(count: int, noun: str) -> str:
    """How many there are, with the indices that are valid: "3 materials (0 to 2)"."""
    if count == 0:
        return f"no {plural(noun)}"
    return f"{counted(count, noun)} ({'number 0' if count == 1 else f'0 to {count - 1}'})"


def and_more(others: int, noun: str) -> str:
    """The end of a message that stands for several faults."""
    return f" (and {counted(others, f'more {noun}')})" if others else ""


def listed(words: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def some_of(things: Sequence[T], most: int, name: Callable[[T], str] = str, noun: str = "other") -> str:
    """The first few, and a count of the rest: "a, b and 3 others"."""
    rest = [counted(len(things) - most, noun)] if len(things) > most else []
    return listed([*map(name, things[:most]), *rest])


def short(number: float) -> str:
    return f"{number + 0.0:.6g}"


def vector(numbers: tuple[float, ...]) -> str:
    return "{ " + ", ".join(map(short, numbers)) + " }"

"""The one exception that callers see, and two that gather a place on their way up through nested values."""

import json


class DooError(ValueError):
    """Bad input. `str(error)` is the message for the user."""


class UnreadableError(DooError):
    """Bytes that are no sound placement file: the code of the check that says so, and where."""

    def __init__(self, message: str, code: str = "doo-truncated", offset: int = 0) -> None:
        super().__init__(message)
        self.code = code
        self.offset = offset


class Damage(Exception):
    """A binary value that cannot be read. `path` leads to it, as in `[3].itemSets[0]`."""

    def __init__(self, offset: int, reason: str) -> None:
        self.offset = offset
        self.reason = reason
        self.path = ""


class Refusal(Exception):
    """A JSON value that cannot be stored: number `index` of a column, or the part of it at `path`."""

    def __init__(self, index: int, reason: str, path: str = "") -> None:
        self.index = index
        self.reason = reason
        self.path = path

    def within(self, index: int, step: str) -> "Refusal":
        """The same refusal, as seen from the value that holds this one."""
        return Refusal(index, self.reason, step + self.path)


def wrong_value(index: int, wanted: str, value: object) -> Refusal:
    return Refusal(index, f"must be {wanted}, not {quote(value)}")


def quote(value: object) -> str:
    """A JSON value for a message: short, and plain ASCII whatever it holds."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    text = json.dumps(value).removesuffix(".0")
    return text if len(text) <= 40 else text[:37] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

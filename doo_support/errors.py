"""The one exception that callers see, and two that gather a place on their way up through nested values."""

import json

KNOWN_VERSIONS = "6, 7, 8, 13 or, for units, 9"


class DooError(ValueError):
    """Bad input. `str(error)` is the message for the user."""


class UnreadableError(DooError):
    """Bytes that are no sound placement file: the code of the check that says so, and where."""

    def __init__(self, message: str, code: str = "doo-truncated", offset: int = 0) -> None:
        super().__init__(message)
        self.code = code
        self.offset = offset


class BadSyntaxError(DooError):
    """Text that is not JSON, from the character at `offset`."""

    def __init__(self, reason: str, error: json.JSONDecodeError) -> None:
        super().__init__(f"Not valid JSON at line {error.lineno}, column {error.colno}: {reason}")
        self.reason = reason
        self.offset = error.pos


class UnstorableError(DooError):
    """JSON that no file can hold, with the place of its refusal."""

    def __init__(self, refusal: "Refusal") -> None:
        super().__init__(f"{refusal.path.removeprefix('.') or 'The JSON'} {refusal.reason}")
        self.path = refusal.path
        self.key = refusal.key


class Damage(Exception):
    """A binary value that cannot be read. `path` leads to it, as in `[3].itemSets[0]`."""

    def __init__(self, offset: int, reason: str) -> None:
        self.offset = offset
        self.reason = reason
        self.path = ""


class Refusal(Exception):
    """A JSON value that cannot be stored: number `index` of a column, or the part of it at `path`.

    `key` is the key of that object which is at fault.
    """

    def __init__(self, index: int, reason: str, path: str = "", key: str | None = None) -> None:
        self.index = index
        self.reason = reason
        self.path = path
        self.key = key

    def within(self, index: int, step: str) -> "Refusal":
        """The same refusal, as seen from the value that holds this one."""
        return Refusal(index, self.reason, step + self.path, self.key)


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

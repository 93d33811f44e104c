"""The shortest text that reads back as the same 32 bits."""

from typing import Any

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

# The one float whose shortest form becomes its neighbour when it is read by way of a double, as every reader does.
_ROUNDS_TWICE, _ROUNDS_ONCE = b"7.038531e-26", b"7.0385307e-26"


def as_json(numbers: NDArray[Any]) -> bytes:
    """A flat array as a list without spaces, with `nan` and `inf` spelled as in MDL. Whole floats end in `.0`."""
    text = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)
    if b"n" in text:
        odd = numbers[~np.isfinite(numbers)]
        words = np.array([b"inf", b"-inf", b"nan", b"-nan"])[2 * np.isnan(odd) + np.signbit(odd)]
        text = text.replace(b"null", b"%b") % tuple(words.tolist())
    if b"e" in text:
        text = text.replace(_ROUNDS_TWICE, _ROUNDS_ONCE)
    return text


def spelled(numbers: NDArray[Any]) -> list[bytes]:
    """The text of each number of a flat array."""
    return (as_json(numbers)[1:-1] + b",").replace(b".0,", b",").split(b",")[: len(numbers)]


def as_stored(numbers: ArrayLike) -> NDArray[np.float32]:
    """As MDX and the game hold them."""
    with np.errstate(over="ignore"):
        return np.asarray(numbers, np.float32)


def as_written(numbers: ArrayLike) -> NDArray[np.float32]:
    """Floats that an edit has worked out are rounded to 32 bits, and a zero has no sign."""
    return as_stored(numbers) + np.float32(0)


def texts_of(numbers: ArrayLike) -> list[bytes]:
    """For numbers that an edit has worked out."""
    array = np.ravel(numbers)
    return spelled(as_written(array) if array.dtype.kind == "f" else array.astype(np.int64))

"""The shortest text that reads back as the same 32 bits."""

from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

_PLAIN_NANS = (0x7FC00000, 0xFFC00000)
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
    """The text of each of a few numbers."""
    return (as_json(numbers)[1:-1] + b",").replace(b".0,", b",").split(b",")[: len(numbers)]


def nan_items(numbers: NDArray[np.float32]) -> list[bytes]:
    """The comment item for NaNs that `nan` and `-nan` do not spell. The last entry stands for all that follow."""
    bits = numbers.view("<u4")[np.isnan(numbers)]
    if np.isin(bits, _PLAIN_NANS).all():
        return []
    changes = np.flatnonzero(bits != bits[-1])
    return [b"nan=" + b",".join([b"0x%08x" % word for word in bits[: changes[-1] + 2 if len(changes) else 1].tolist()])]


def restore_nans(numbers: NDArray[np.float32], words: list[int]) -> None:
    """Gives the NaNs among `numbers` the bits that `nan_items` noted. The sign is the text's."""
    bits = np.array(words, "<u4")
    if not words or not np.isnan(bits.view("<f4")).all():
        raise ValueError(words)
    where, stored = np.isnan(numbers), numbers.view("<u4")
    noted = bits[np.minimum(np.arange(np.count_nonzero(where)), len(bits) - 1)]
    stored[where] = stored[where] & 0x80000000 | noted & 0x7FFFFFFF

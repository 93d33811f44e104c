"""The bits of NaNs, which text cannot spell."""

import numpy as np
from numpy.typing import NDArray

_PLAIN_NANS = (0x7FC00000, 0xFFC00000)


def nan_items(numbers: NDArray[np.float32]) -> list[bytes]:
    """The comment item for NaNs that `nan` and `-nan` do not spell. The last entry stands for all that follow."""
    bits = numbers.view("<u4")[np.isnan(numbers)]
    if np.isin(bits, _PLAIN_NANS).all():
        return []
    changes = np.flatnonzero(bits != bits[-1])
    last_run_start = changes[-1] + 1 if len(changes) else 0
    return [b"nan=" + b",".join([b"0x%08x" % word for word in bits[: last_run_start + 1].tolist()])]


def restore_nans(numbers: NDArray[np.float32], words: list[int]) -> None:
    """Gives the NaNs among `numbers` the bits that `nan_items` noted. The sign is the text's."""
    bits = np.array(words, "<u4")
    if not words or not np.isnan(bits.view("<f4")).all():
        raise ValueError(words)
    where, stored = np.isnan(numbers), numbers.view("<u4")
    noted = bits[np.minimum(np.arange(np.count_nonzero(where)), len(bits) - 1)]
    stored[where] = stored[where] & 0x80000000 | noted & 0x7FFFFFFF

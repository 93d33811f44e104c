"""Where two versions of a text differ, for a host that is given them whole."""

import numpy as np


def _shared_start(first: memoryview, second: memoryview) -> int:
    length = min(len(first), len(second))
    differs = np.asarray(first[:length]) != np.asarray(second[:length])
    return int(differs.argmax()) if differs.any() else length


def shared_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes are the same at the start, and how many of the rest at the end."""
    front = _shared_start(memoryview(old), memoryview(new))
    return front, _shared_start(memoryview(old)[front:][::-1], memoryview(new)[front:][::-1])

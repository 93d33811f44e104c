"""Expands wildcards on Windows, whose shells leave that to the program."""

import glob
import os


def expand(argument: str) -> list[str]:
    """Only `*` and `?` are wildcards. Brackets are common in names, and `Hero[1].mdl` must never mean `Hero1.mdl`."""
    if os.path.lexists(argument):
        return [argument]
    name = os.path.expanduser(argument)  # noqa: PTH111 - a `Path` would drop the slash of `folder/`
    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207 - it may be absolute

"""All that a rule knows of files."""

from collections.abc import Mapping
from typing import NamedTuple

from mdl_ls.syntax import excerpt
from mdl_ls.wording import listed

_LONGEST_SHOWN = 80


class Missing(NamedTuple):
    """A path at which the game will find nothing."""

    written: str
    places: str
    """Where it was sought, to follow "is not": "in the map or the game's data"."""
    elsewhere: tuple[str, ...] = ()
    """What to write instead, for each file of that name in the map. The likeliest is first."""
    may_be_stock: bool = False

    @property
    def message(self) -> str:
        message = f'"{excerpt(self.written, _LONGEST_SHOWN)}" is not {self.places}'
        if self.elsewhere:
            others = listed([f'"{excerpt(path, _LONGEST_SHOWN)}"' for path in self.elsewhere])
            message += f"; the map has {others}, where the game does not look"
        return message + (", so this works only if it is one of the game's own files" if self.may_be_stock else "")


class FileIndex(NamedTuple):
    """What is known of the files that one model names. Its size follows the model, and not the folders."""

    missing_textures: Mapping[bytes, Missing]
    """By `Image`."""
    missing_paths: Mapping[bytes, Missing]
    """By the `Path` of an attachment or an emitter."""

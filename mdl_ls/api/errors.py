"""Turns the offset of an error into words."""

from collections.abc import Iterator
from contextlib import contextmanager

from mdl_ls.errors import MdlError


@contextmanager
def with_position(text: bytes) -> Iterator[None]:
    """Starts the message of an `MdlError` about this text with its line and column."""
    try:
        yield
    except MdlError as error:
        if error.offset is None:
            raise
        from mdl_ls.api.positions import Positions  # NumPy, which formatting needs for nothing else.

        raise MdlError(Positions(text, error.offset).before(str(error), error.offset)) from None

"""Formats bytes."""

from mdl_ls.api.errors import with_position
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.formatter import format_tree
from mdl_ls.syntax import parse
from mdl_ls.syntax.line_ends import newline_of


@paused_collection()
def format_mdl(data: bytes) -> bytes:
    """Changes white space only. Raises `MdlError` if this is not a model, or its braces or strings are broken."""
    with with_position(data):
        return format_tree(parse(data), newline_of(data))

"""The one way in which an edit of an MDX's text gets back into that file."""

from mdl_ls.api import binary_models
from mdl_ls.edits import Change, mdx_items
from mdl_ls.edits.passes import Passes
from mdl_ls.model import Model
from mdl_ls.syntax import Tree


def stored_again(binary: bytes, before: Tree, changes: list[Change] | Passes, after: Model) -> bytes:
    """`before` is the text of `binary`. Raises `MdlError` rather than lose what only a `// mdx:` comment holds.

    If the changes mean nothing to an MDX, this is `binary` itself, and not the tidied bytes of a round trip.
    """
    if not changes:
        return binary
    mdx_items.require_kept(before, changes, after.tree)
    new, _ = binary_models.encode_model(after)
    return binary if binary_models.is_tidied(binary, new) else new

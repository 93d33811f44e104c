"""The one fault that an MDX can have and its text cannot."""

from mdl_ls.rules.engine.base import Rule
from mdl_ls.severity import Severity

DAMAGED_MDX = Rule(
    "damaged-mdx",
    Severity.ERROR,
    """An `.mdx` file is cut short, has a size or count that does not fit, or is not a binary model.

    The message gives the chunk and the byte. Nothing else is checked, and the file is never changed. Export it again
    from the tool that made it.
    """,
)

"""What the parser needs to know of a keyword without knowing which block it is in."""

from collections.abc import Callable

from mdl_ls.schema.file import FIELDS, FILE
from mdl_ls.schema.types import INT, SKIN, WORDS, Field, Form, Heading


def _spellings(test: Callable[[Field], object]) -> frozenset[str]:
    return frozenset(name for field in FIELDS if test(field) for name in (field.name, *field.aliases))


ALL = _spellings(lambda field: True)
TOP_LEVEL = frozenset(FILE.fields)
TABLES = _spellings(lambda field: field.form is Form.TABLE)
BARE_TABLES = _spellings(lambda field: field.form is Form.TABLE and field.type in (INT, SKIN))
"""Tables whose rows need no braces, so that the table can look like a vector."""
VECTORS = _spellings(lambda field: field.form is Form.PLAIN and field.type.width != 0)
BLOCKS = _spellings(lambda field: field.kind)
TWO_COUNTS = _spellings(lambda field: field.kind and field.kind.heading is Heading.TWO_COUNTS)
WORD_VALUED = _spellings(lambda field: field.words and field.type is not WORDS)

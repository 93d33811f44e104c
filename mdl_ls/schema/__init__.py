"""What every block and field of MDL means. Each is described once, here; this package knows nothing of text."""

from mdl_ls.schema.common import TRACK
from mdl_ls.schema.file import FIELDS, FILE, KINDS, NODE_KINDS
from mdl_ls.schema.types import Field, Form, Heading, Kind, Role, Space, Type, Word

__all__ = [
    "FIELDS",
    "FILE",
    "KINDS",
    "NODE_KINDS",
    "TRACK",
    "Field",
    "Form",
    "Heading",
    "Kind",
    "Role",
    "Space",
    "Type",
    "Word",
]

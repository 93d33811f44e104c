"""The binary format, to and from text.

`layouts` lists the parts of each record in the order of their bytes. Every part knows both directions: it decodes from
a `Reader` into a `Draft` of the text, and encodes from an entity of the text, with the help of a `Writer`.
"""

from mdl_ls.mdx.decoding import decode, editable_tree, unprinted_tree
from mdl_ls.mdx.encoding import Encoded, encode
from mdl_ls.mdx.framing import may_be_round_trip
from mdl_ls.mdx.reader import Damage
from mdl_ls.mdx.salvaging import Loss, Salvaged, salvage
from mdl_ls.mdx.writer import Remark, Unstorable

__all__ = [
    "Damage",
    "Encoded",
    "Loss",
    "Remark",
    "Salvaged",
    "Unstorable",
    "decode",
    "editable_tree",
    "encode",
    "may_be_round_trip",
    "salvage",
    "unprinted_tree",
]

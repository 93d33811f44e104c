"""What an operation is made of. Its file needs nothing else from here than these names."""

from mdl_ls.ops.engine.arguments import Arg, Source, Vector
from mdl_ls.ops.engine.operation import Cursor, Offer, Operation, Prompt, Result
from mdl_ls.ops.engine.sources import source_model
from mdl_ls.ops.engine.things import GEOSETS, NODES, SEQUENCES, Members, Things, Which

__all__ = [
    "GEOSETS",
    "NODES",
    "SEQUENCES",
    "Arg",
    "Cursor",
    "Members",
    "Offer",
    "Operation",
    "Prompt",
    "Result",
    "Source",
    "Things",
    "Vector",
    "Which",
    "source_model",
]

"""The numbers in tables and tracks. Only this package knows how their rows are cut into chunks."""

from mdl_ls.model.tables.decoding import Floats, Indices, Marks, Positions, as_indices, sorted_set
from mdl_ls.model.tables.row_text import spans_around, token_boundary
from mdl_ls.model.tables.table import Keys, Table

__all__ = [
    "Floats",
    "Indices",
    "Keys",
    "Marks",
    "Positions",
    "Table",
    "as_indices",
    "sorted_set",
    "spans_around",
    "token_boundary",
]

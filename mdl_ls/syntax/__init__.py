"""Bytes to a lossless tree, and edits to a new tree. Nothing here knows what a field means.

`lines` needs NumPy, so it is imported by its own name: formatting a sound file does without it.
"""

from mdl_ls.syntax.blocks import Block, Node
from mdl_ls.syntax.leaves import Blank, Closer, Comment, Header, Leaf, Problem, ProblemKind, Rows, RowShape, Statement
from mdl_ls.syntax.segments import Segment, Span
from mdl_ls.syntax.tokens import Token, decode, excerpt, to_float, tokenize
from mdl_ls.syntax.tree import Tree, parse

__all__ = [
    "Blank",
    "Block",
    "Closer",
    "Comment",
    "Header",
    "Leaf",
    "Node",
    "Problem",
    "ProblemKind",
    "RowShape",
    "Rows",
    "Segment",
    "Span",
    "Statement",
    "Token",
    "Tree",
    "decode",
    "excerpt",
    "parse",
    "to_float",
    "tokenize",
]

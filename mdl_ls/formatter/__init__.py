"""The one printer. It changes white space and nothing else."""

from mdl_ls.formatter.document import Change, format_changes, format_tree, lay_out_fragment

__all__ = ["Change", "format_changes", "format_tree", "lay_out_fragment"]

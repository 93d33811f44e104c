"""Changes that keep a model whole. Each gives a list of `Edit`s, and leaves the text around them as it was."""

from mdl_ls.edits.changes import AnyEdit, Edit, apply, resolve
from mdl_ls.formatter import Change

__all__ = ["AnyEdit", "Change", "Edit", "apply", "resolve"]

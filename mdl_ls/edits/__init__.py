"""Changes that keep a model whole. Each gives a list of `Edit`s, and leaves the text around them as it was."""

from mdl_ls.edits.changes import Edit, apply, resolve

__all__ = ["Edit", "apply", "resolve"]

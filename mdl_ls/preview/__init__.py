"""A model as the preview's page draws it, and the link between its text and that picture."""

from mdl_ls.preview.live import Message, Preview
from mdl_ls.preview.picking import Pick

__all__ = ["Message", "Pick", "Preview"]

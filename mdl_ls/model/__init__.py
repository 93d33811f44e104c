"""The tree read through the schema: entities, index spaces, references and arrays."""

from mdl_ls.model.entities import Entity, Note, NoteKind
from mdl_ls.model.model import Model
from mdl_ls.model.queries import Fact, Given, Query, derived, fact

__all__ = ["Entity", "Fact", "Given", "Model", "Note", "NoteKind", "Query", "derived", "fact"]

"""The places that hold the files which a model names. Rules never see these, only a `FileIndex` made from them."""

from mdl_ls.api.sources.folder import Folder, forget_listings
from mdl_ls.api.sources.source import Source, present_in

__all__ = ["Folder", "Source", "forget_listings", "present_in"]

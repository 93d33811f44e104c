"""The names of the files that these readers know."""

from mdl_ls.mapdata.imports import IMPORT_LISTS
from mdl_ls.mapdata.info import INFO_FILE
from mdl_ls.mapdata.objects import OBJECT_FILES

CAMPAIGN_INFO_FILE = "war3campaign.w3f"
INFO_FILES = (INFO_FILE, CAMPAIGN_INFO_FILE)
"""A folder with one of these is a map or a campaign."""
STRING_FILES = ("war3map.wts", "war3campaign.wts")
DATA_FILES = (*INFO_FILES, *STRING_FILES, *IMPORT_LISTS, *OBJECT_FILES)
DATA_SUFFIXES = frozenset(name[-4:] for name in DATA_FILES)
_BY_LOWER_CASE = {name.lower(): name for name in DATA_FILES}


def data_file_named(name: str) -> str | None:
    """Which of `DATA_FILES` it is, in any case."""
    return _BY_LOWER_CASE.get(name.lower())

"""`war3map.imp`, the World Editor's list of imported files. The game does not read it."""

from collections.abc import Iterator

from mdl_ls.errors import MdlError
from mdl_ls.mapdata.cursor import MAX_PATH_BYTES, Cursor

IMPORT_LISTS = {"war3map.imp": b"war3mapImported\\", "war3campaign.imp": b"war3campImported\\"}
"""With the folder that the editor puts before a name that has no path of its own."""
IMPORT_FOLDERS = tuple(folder.decode().casefold() for folder in IMPORT_LISTS.values())


def read_imports(data: bytes, name: str = "war3map.imp") -> Iterator[bytes]:
    """The paths that the listed files may have. Only one of each two exists.

    A flag says whether the editor's folder comes first, but tools disagree on it, and each patch adds values.
    """
    cursor = Cursor(data)
    if (version := cursor.integer()) not in (0, 1):
        raise MdlError(f"the list of imports has version {version}, and only 0 and 1 are known", 0)
    for _ in range(cursor.count("imports", 1)):
        cursor.take(version)  # Version 0 has no flag.
        if len(path := cursor.string()) <= MAX_PATH_BYTES:
            yield from (path, IMPORT_LISTS[name] + path)

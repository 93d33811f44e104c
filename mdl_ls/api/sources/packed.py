"""The files of a packed map or campaign."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from mdl_ls.api.files import is_packed_name, packed_map_holding
from mdl_ls.api.sources.archive import Archive
from mdl_ls.api.sources.source import Member
from mdl_ls.api.sources.unlisted import STANDARD_NAMES, names_in
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, game_path, path_bytes, path_text
from mdl_ls.wording import and_more, counted, printable

_LIST = b"(listfile)"
_BOOKKEEPING = (_LIST, b"(attributes)", b"(signature)")
_MAX_NAME_BYTES = 1024
_LISTED_NAME = re.compile(rb"[^\r\n;\0]+")
_LEADS_OUTSIDE = re.compile(rb"^[\\/]|(?<!\.w3mod):|(^|[\\/:])\.[. ]*([\\/]|$)|[\\/]$|[\x00-\x1f]", re.IGNORECASE)


class _Index(NamedTuple):
    members: dict[GamePath, Member]
    refused: list[bytes]
    """Names that are no path within the map."""
    unnamed: int


class Packed:
    def __init__(self, archive: Archive) -> None:
        self.root, self._archive = archive.root, archive

    @property
    def members(self) -> Mapping[GamePath, Member]:
        return self._index.members

    @property
    def notice(self) -> str | None:
        """That the list of members may be incomplete."""
        if not self._index.unnamed:
            return None
        lack = "no list of its files" if self._archive.entry(_LIST) is None else "a list that leaves out files"
        return f"this map has {lack}, so ours may be incomplete: {counted(self._index.unnamed, 'file')} found no name"

    @property
    def fault(self) -> str | None:
        if not (refused := self._index.refused):
            return None
        name, others = printable(path_text(refused[0][:80])), and_more(len(refused) - 1, "such name")
        return f'the name "{name}" is not a path within the map, so that file is left out{others}'

    @cached_property
    def _index(self) -> _Index:
        archive, members, refused = self._archive, dict[GamePath, Member](), list[bytes]()
        named = {name for name in _BOOKKEEPING if archive.entry(name)}
        tried, unread = set(_BOOKKEEPING), list[bytes]()

        def add(names: Iterable[bytes]) -> None:
            for name in names:
                if name.lower() in tried or len(name) > _MAX_NAME_BYTES:
                    continue
                tried.add(name.lower())
                if entry := archive.entry(name) or archive.entry(name := name.replace(b"/", b"\\")):
                    named.add(name.lower())
                    if _LEADS_OUTSIDE.search(name):
                        refused.append(name)
                    else:
                        members.setdefault(game_path(name), Member(path_text(name), entry.size))
                        unread.append(name)

        with suppress(MdlError):
            add(match[0] for match in _LISTED_NAME.finditer(archive.unpack(_LIST)))
        add(STANDARD_NAMES)
        for name in unread:  # It grows as names are found.
            if len(named) >= archive.count:
                break
            with suppress(MdlError):
                add(names_in(name, partial(archive.unpack, name)))
        return _Index(members, refused, archive.count - len(named))

    @cached_property
    def _folders(self) -> Mapping[GamePath, Collection[str]]:
        folders = defaultdict(set)
        for path in self.members:
            for depth, step in enumerate(path):
                folders[path[:depth]].add(step)
        return folders

    def names(self, folder: GamePath) -> Collection[str]:
        return self._folders.get(folder, ())

    def has(self, path: GamePath) -> bool:
        return path in self.members or (self._index.unnamed > 0 and self._is_unlisted(path))

    def _is_unlisted(self, path: GamePath) -> bool:
        return not _LEADS_OUTSIDE.search(path_bytes("\\".join(path))) and self._archive.has(path)

    def locate(self, path: GamePath) -> Path:
        member = self.members.get(path)
        return self.root.joinpath(*re.split(r"[\\/:]", member.name) if member else path)

    def read(self, path: GamePath) -> bytes:
        if self._is_unlisted(path):  # Most names need no list.
            return self._archive.read(path)
        if member := self.members.get(path):
            return self._archive.unpack(path_bytes(member.name))
        raise MdlError("there is no such file in the map")


def open_packed(root: Path) -> Packed:
    """A packed map on disk or in a campaign. It is the same object until the file changes."""
    outer = packed_map_holding(root) or root
    status = outer.stat()
    return _opened(root, outer, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@lru_cache(maxsize=2)
def _opened(root: Path, outer: Path, _version: object) -> Packed:
    if root == outer:
        return Packed(Archive(root, lambda: root.open("rb")))
    return Packed(Archive(root, partial(io.BytesIO, open_packed(outer).read(root_to(root, outer)))))


def packed_root_of(path: Path) -> Path | None:
    """The packed map that holds this. In a campaign that is one of its maps, or else the campaign."""
    if (outer := packed_map_holding(path)) is None:
        return None
    inner = (parent for parent in reversed(path.parents) if is_packed_name(parent) and outer in parent.parents)
    return next((root for root in inner if open_packed(outer).has(root_to(root, outer))), outer)


def root_to(path: Path, root: Path) -> GamePath:
    return game_path("\\".join(path.relative_to(root).parts))


def read_member(path: Path) -> bytes:
    root = packed_root_of(path)
    assert root
    return open_packed(root).read(root_to(path, root))

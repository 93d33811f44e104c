"""The files of a packed map or campaign."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.api.sources.archive import Archive, stored_name
from mdl_ls.api.sources.source import Member, name_in
from mdl_ls.api.sources.unlisted import STANDARD_NAMES, names_in
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, game_path, path_bytes, path_text
from mdl_ls.mapdata.cursor import MAX_PATH_BYTES
from mdl_ls.wording import and_more, counted, printable

_LIST = b"(listfile)"
_BOOKKEEPING = (_LIST, b"(attributes)", b"(signature)")
_MAX_TRIED_BYTES = 16 * 2**20
"""Of names for one archive. Hashing them takes a few seconds."""
_LEAST_COST = 8
_LISTED_NAME = re.compile(rb"[^\r\n;\0]+")
_LEADS_OUTSIDE = re.compile(rb"^[\\/]|(?<!\.w3mod):|(^|[\\/:])\.[. ]*([\\/]|$)|[\\/]$|[\x00-\x1f]", re.IGNORECASE)


class _Index:
    """The names of an archive's members: those of its list, the standard ones, and those that its members name."""

    def __init__(self, archive: Archive) -> None:
        self.members: dict[GamePath, Member] = {}
        self.refused: list[bytes] = []
        """Names that are no path within the map."""
        self._archive, self._tried, self._allowance = archive, set(_BOOKKEEPING), _MAX_TRIED_BYTES
        self._found: list[bytes] = []
        self.unnamed = archive.count - sum(archive.entry(name) is not None for name in _BOOKKEEPING)
        self.has_list = False
        with suppress(MdlError):
            listed = archive.unpack(_LIST)
            self.has_list = bool(listed)
            self._try(match[0] for match in _LISTED_NAME.finditer(listed))
        self._allowance = max(self._allowance, _MAX_TRIED_BYTES // 16)  # Whatever noise the list held.
        self._try(STANDARD_NAMES)
        for name in self._found:  # It grows as names are found.
            if self.unnamed and self._allowance > 0:
                with suppress(MdlError):
                    self._try(names_in(name, partial(archive.unpack, name)))

    def _try(self, names: Iterable[bytes]) -> None:
        for name in names:
            is_new = len(name) <= MAX_PATH_BYTES and name.lower() not in self._tried
            self._allowance -= _LEAST_COST + len(name) * is_new
            if self._allowance < 0:
                return
            if is_new:
                self._tried.add(name.lower())
                if entry := self._archive.entry(name):
                    self._add(name, entry.size)
                elif b"/" in name:
                    self._try([name.replace(b"/", b"\\")])

    def _add(self, name: bytes, size: int) -> None:
        self.unnamed -= 1
        if _LEADS_OUTSIDE.search(name):
            self.refused.append(name)
        else:
            self.members.setdefault(game_path(name), Member(path_text(name), size))
            self._found.append(name)


class Packed:
    def __init__(self, archive: Archive, version: files.Version) -> None:
        self.root, self._archive, self._version = archive.root, archive, version

    def renewed(self) -> "Packed":
        return self if files.version_of(self.root) == self._version else open_packed(self.root)

    @property
    def members(self) -> Mapping[GamePath, Member]:
        return self._index.members

    @property
    def notice(self) -> str | None:
        """That the list of members may be incomplete."""
        members, unnamed, has_list = self.members, self._index.unnamed, self._index.has_list
        if has_list and not unnamed:
            return None
        lack = "lists only some of its files" if has_list else "has no list of its files"
        found = f"{len(members):,} of {counted(len(members) + unnamed, 'file')}"
        return f"this map {lack}, so the list that was pieced together may be incomplete; it names {found}"

    @property
    def fault(self) -> str | None:
        if not (refused := self._index.refused):
            return None
        name, others = printable(path_text(refused[0][:80])), and_more(len(refused) - 1, "such name")
        return f'the name "{name}" is not a path within the map, so that file is left out{others}'

    @cached_property
    def _index(self) -> _Index:
        return _Index(self._archive)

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
        return path in self.members or (self._index.unnamed > 0 and self.has_by_hash(path))

    def has_by_hash(self, path: GamePath) -> bool:
        """It needs no list, but knows only the case of ASCII letters."""
        return not _LEADS_OUTSIDE.search(stored_name(path)) and self._archive.has(path)

    def locate(self, path: GamePath) -> Path:
        member = self.members.get(path)
        return self.root.joinpath(*re.split(r"[\\/:]", member.name) if member else path)

    def read(self, path: GamePath) -> bytes:
        if self.has_by_hash(path):
            return self._archive.read(path)
        if member := self.members.get(path):
            return self._archive.unpack(path_bytes(member.name))
        raise MdlError("there is no such file in the map")


def open_packed(root: Path) -> Packed:
    """A packed map on disk or in a campaign."""
    return _opened(root, files.version_of(root))


@lru_cache(maxsize=2)
def _opened(root: Path, version: files.Version) -> Packed:
    if outer := files.packed_map_holding(root):
        return Packed(Archive(root, partial(io.BytesIO, open_packed(outer).read(root_to(root, outer)))), version)
    return Packed(Archive(root, lambda: root.open("rb")), version)


def packed_root_of(path: Path) -> Path | None:
    """The packed map that holds this. In a campaign that is one of its maps, or else the campaign."""
    if (outer := files.packed_map_holding(path)) is None:
        return None
    inner = (parent for parent in reversed(path.parents) if files.is_packed_name(parent) and outer in parent.parents)
    return next((root for root in inner if open_packed(outer).has(root_to(root, outer))), outer)


def root_to(path: Path, root: Path) -> GamePath:
    return game_path(name_in(root, path))


def _place_of(member: Path) -> tuple[Packed, GamePath]:
    member = files.absolute(member)
    if (root := packed_root_of(member)) is None:
        raise MdlError("there is no such file in the map")
    return open_packed(root), root_to(member, root)


def read_member(member: Path) -> bytes:
    packed, path = _place_of(member)
    return packed.read(path)


def size_of_member(member: Path) -> int:
    packed, path = _place_of(member)
    return packed.members[path].size if path in packed.members else 0


def holds_folder(member: Path) -> bool:
    """If the map cannot be read, whoever reads the member says so."""
    with suppress(MdlError, OSError):
        packed, path = _place_of(member)
        return not packed.has_by_hash(path) and bool(packed.names(path))
    return False

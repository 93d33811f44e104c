"""The files that a path stands for: itself, or those in a folder or a packed map."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mdl_ls.api import files
from mdl_ls.api.formats import is_markdown
from mdl_ls.api.settings import SettingsError, settings_in
from mdl_ls.errors import MdlError


class Walk(NamedTuple):
    suffixes: Collection[str]
    on_error: Callable[[Path, str], None]
    on_notice: Callable[[Path, str], None]
    into_maps: bool = False
    """Whether to give the data files of maps too, and to enter the packed maps that lie in a folder.

    One that is named is always entered.
    """

    def files_in(self, folder: Path) -> Iterator[Path]:
        """For a path that `is_folder`."""
        if not os.path.isdir(folder):  # noqa: PTH112 - `is_dir` raises in a closed folder
            yield from self._members(folder)
            return

        def unreadable(error: OSError) -> None:
            self.on_error(Path(error.filename), files.explain(error))

        suffixes = [*self.suffixes]
        if self.into_maps:
            from mdl_ls.mapdata.files import DATA_SUFFIXES  # Only a check waits for it.

            suffixes += [*files.PACKED_SUFFIXES, *DATA_SUFFIXES]
        for path in files.files_under(folder, suffixes, unreadable):
            if files.is_packed_name(path):
                yield from () if _is_excluded(path) else self._members(path)
            elif self._wants(path) and not is_markdown(path):
                yield path

    def _wants(self, path: Path) -> bool:
        return path.suffix.lower() in self.suffixes or (self.into_maps and is_map_data(path))

    def _members(self, folder: Path) -> Iterator[Path]:
        from mdl_ls.api.sources.packed import open_packed, packed_root_of, root_to  # Loose files need not wait for it.

        whole = files.absolute(folder)
        try:
            packed = open_packed(packed_root_of(whole / "any") or whole)
            start = root_to(whole, packed.root)
            inside = [packed.locate(path) for path in packed.members if path[: len(start)] == start]
        except (MdlError, OSError) as error:
            self.on_error(folder, files.explain(error))
            return
        if packed.notice:
            self.on_notice(folder, packed.notice)
        if packed.fault:
            self.on_error(folder, packed.fault)
        paths = [folder.joinpath(*path.parts[len(whole.parts) :]) for path in inside]
        for path in sorted(paths, key=lambda path: (path.parent.parts, path.name)):
            if self._wants(path):
                yield path
            elif files.is_packed_name(path) and not files.packed_map_holding(packed.root):
                yield from self._members(path)


def _is_excluded(packed_map: Path) -> bool:
    """Before it is opened, so that a protected map can be left out. Faulty settings are reported for its members."""
    try:
        return settings_in(packed_map.parent).excludes(packed_map)
    except SettingsError:
        return False


def is_map_data(path: Path) -> bool:
    """Whether it is a map's object data or the like, which is checked with that map and not by itself."""
    from mdl_ls.api.sources.maps import map_beside  # Only a check waits for these.
    from mdl_ls.mapdata.files import data_file_named

    game_map = map_beside(path) if data_file_named(path.name) else None
    return game_map is not None and game_map.source.has(game_map.path_of(path))


def data_by_map(paths: Iterable[Path]) -> tuple[list[Path], dict[Path, list[Path]]]:
    """The paths that are not a map's data, and the others by the root of their map."""
    others, maps = list[Path](), dict[Path, list[Path]]()
    for path in paths:
        (maps.setdefault(path.parent, []) if is_map_data(path) else others).append(path)
    return others, maps


def is_folder(path: Path) -> bool:
    """A packed map is one, and so are the folders in it."""
    if os.path.isdir(path) or files.is_packed_map(path):  # noqa: PTH112
        return True
    if not files.packed_map_holding(path):
        return False
    from mdl_ls.api.sources.packed import holds_folder

    return holds_folder(path)

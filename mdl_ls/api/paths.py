"""Whole jobs on a path, for Python programs."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from mdl_ls.api import files
from mdl_ls.api.findings import Finding
from mdl_ls.api.formats import CHECKED_SUFFIXES, format_of
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.settings import SettingsError, settings_in
from mdl_ls.api.walking import Walk, data_by_map, is_folder
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable

if TYPE_CHECKING:
    from mdl_ls.api.assets.listing import Asset
    from mdl_ls.api.named_files import NamedPaths

AnyPath = str | os.PathLike[str]


def _error(path: Path, reason: object) -> MdlError:
    return MdlError(printable(f"{path}: {files.explain(reason) if isinstance(reason, OSError) else reason}"))


def _raise(error: MdlError) -> None:
    raise error from None


@contextmanager
def _reporting(path: Path, on_error: Callable[[MdlError], None]) -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        on_error(error)
    except (MdlError, OSError) as error:
        on_error(_error(path, error))


def _game_data(given: AnyPath | Sequence[AnyPath]) -> tuple[str, ...]:
    from mdl_ls.api.sources.game_data import usable_game_data

    return usable_game_data([given] if isinstance(given, str | os.PathLike) else given)


def read_file(path: AnyPath) -> bytes:
    """A file, or a member of a packed map that is named as if the map were a folder."""
    try:
        return files.read(Path(path))
    except (MdlError, OSError, ValueError) as error:  # The last is for a zero byte in the path.
        raise _error(Path(path), error) from None


def check_path(
    path: AnyPath,
    game_data: AnyPath | Sequence[AnyPath] = (),
    on_error: Callable[[MdlError], None] = _raise,
) -> list[Finding]:
    """What `mdl-ls check` finds in a file, a folder or a packed map, by the nearest `mdl-ls.toml`.

    A file that cannot be read raises `MdlError`. With `on_error`, that gets the error, and the rest is checked.
    """
    from mdl_ls.api.assets.checking import check_map_data  # Reading a file needs no rules.
    from mdl_ls.api.checking import check_data
    from mdl_ls.api.sources.maps import maps_held_still

    given, findings = Path(path), list[Finding]()
    places = _game_data(game_data)
    walk = Walk(
        CHECKED_SUFFIXES,
        on_error=lambda file, reason: on_error(_error(file, reason)),
        on_notice=lambda file, notice: warnings.warn(printable(f"{file}: {notice}"), stacklevel=2),
        into_maps=True,
    )
    named = dict[Path, "NamedPaths"]()
    with maps_held_still():
        wanted = []
        for file in walk.files_in(given) if is_folder(given) else [given]:
            with _reporting(file, on_error):
                if not settings_in(file.parent).excludes(file):
                    wanted.append(file)
        others, maps = data_by_map(wanted)
        for file in others:
            with _reporting(file, on_error), paused_collection():
                data, settings = files.read(file), settings_in(file.parent).with_game_data(places)
                checked = check_data(data, format_of(file, data), settings, file)
                findings += checked.findings
                if checked.named:
                    named[files.absolute(file)] = checked.named
        for root, data_files in maps.items():
            with _reporting(root, on_error):
                findings += check_map_data(data_files, settings_in(root).with_game_data(places), named)
    return findings


def assets(path: AnyPath, game_data: AnyPath | Sequence[AnyPath] = ()) -> "list[Asset]":
    """What `mdl-ls assets` lists of a map. Whatever makes the list incomplete is a warning."""
    from mdl_ls.api.assets.listing import list_assets

    root, places = Path(path), _game_data(game_data)
    try:
        found, notices = list_assets(root, places)
    except SettingsError:
        raise
    except (MdlError, OSError, ValueError) as error:  # The last is for a zero byte in the path.
        raise _error(root, error) from None
    for notice in notices:
        warnings.warn(printable(f"{root}: {notice}"), stacklevel=2)
    return found

"""Whole jobs on a path, for Python programs."""

import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.api.findings import Finding
from mdl_ls.api.formats import CHECKED_SUFFIXES, format_of
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.settings import SettingsError, settings_in
from mdl_ls.api.walking import Walk, is_folder
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable

AnyPath = str | os.PathLike[str]


def _error(path: Path, reason: object) -> MdlError:
    return MdlError(printable(f"{path}: {files.explain(reason) if isinstance(reason, OSError) else reason}"))


def _raise(error: MdlError) -> None:
    raise error from None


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
    from mdl_ls.api.checking import check_data  # Reading a file needs no rules.
    from mdl_ls.api.sources.game_data import usable_game_data
    from mdl_ls.api.sources.maps import maps_held_still

    given, findings = Path(path), list[Finding]()
    places = usable_game_data([game_data] if isinstance(game_data, str | os.PathLike) else game_data)
    walk = Walk(
        CHECKED_SUFFIXES,
        on_error=lambda file, reason: on_error(_error(file, reason)),
        on_notice=lambda file, notice: warnings.warn(printable(f"{file}: {notice}"), stacklevel=2),
        into_maps=True,
    )
    with maps_held_still():
        for file in walk.files_in(given) if is_folder(given) else [given]:
            try:
                if not (settings := settings_in(file.parent).with_game_data(places)).excludes(file):
                    data = files.read(file)
                    with paused_collection():
                        findings += check_data(data, format_of(file, data), settings, file).findings
            except SettingsError as error:
                on_error(error)
            except (MdlError, OSError) as error:
                on_error(_error(file, error))
    return findings

"""Checks that were asked for by name, and that lack what they need. Their silence must not pass for approval."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mdl_ls.api.formats import Format, named_format
from mdl_ls.api.settings import Settings, SettingsError
from mdl_ls.mapdata.files import INFO_FILES, data_file_named
from mdl_ls.wording import and_more, printable

if TYPE_CHECKING:
    from mdl_ls.api.sources.finder import Finder

_PLACES = "a map, `texture-roots` or the game's data"
_OF_MAPS = "unused-import"
_NEEDS = {
    "texture-not-found": _PLACES,
    "file-not-found": _PLACES,
    "doo-unknown-type": "the map of the placement file",
    _OF_MAPS: "a whole map",
}


def _selected(settings: Settings) -> list[str]:
    return [code for code in _NEEDS if code in settings.select and code not in settings.ignore]


def _is_idle(code: str, path: Path, finder: "Finder") -> bool:
    if named_format(path) is Format.DOO:
        return code == "doo-unknown-type" and not finder.map
    return _NEEDS[code] == _PLACES and not finder.can_tell


def _notice(code: str, paths: Sequence[Path | str]) -> str:
    files = printable(str(paths[0])) + and_more(len(paths) - 1, "file")
    return f"`{code}` did not run on {files}: it needs {_NEEDS[code]}"


def idle_in_editor(path: Path, settings: Settings, finder: "Finder") -> list[str]:
    """Each names no file, so that it can be said once."""
    return [_notice(code, ["a model"]) for code in _selected(settings) if _is_idle(code, path, finder)]


def idle_in_run(paths: Sequence[Path], settings_in: Callable[[Path], Settings]) -> Iterator[str]:
    """One message for each check, however many files are checked."""
    idle = defaultdict(list)
    has_map = any(data_file_named(path.name) in INFO_FILES for path in paths)
    for path in paths:
        with suppress(SettingsError):  # The check of the file reports it.
            if codes := _selected(settings := settings_in(path.parent)):
                from mdl_ls.api.sources.finder import Finder  # It imports the rules, for which no worker should wait.

                finder = Finder(path, settings)
                for code in codes:
                    if not has_map if code == _OF_MAPS else _is_idle(code, path, finder):
                        idle[code].append(path)
    return (_notice(code, files) for code, files in idle.items())

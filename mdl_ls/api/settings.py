"""`mdl-ls.toml`, which the editor and the command line both follow."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from mdl_ls.api.files import explain
from mdl_ls.errors import MdlError
from mdl_ls.severity import Severity, Threshold
from mdl_ls.wording import listed, printable

FILE_NAME = "mdl-ls.toml"
_Dialect = Literal["game", "fan"]
_Level = Literal["error", "warning", "info", "hint", "off"]


class SettingsError(MdlError):
    """The message starts with the path of the settings file."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class _Stored(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    select: tuple[str, ...] = ("default",)
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    dialect: _Dialect | None = None
    texture_roots: tuple[str, ...] = ()
    severity: dict[str, _Level] = {}


class Settings(_Stored, frozen=True):
    source: Path | None = None
    """The file that these came from. Its folder is the base of `exclude` and `texture-roots`."""
    preset: Literal["hive"] | None = None
    game_data: tuple[str, ...] = ()
    """Folders and archives. They differ by machine, so no file stores them."""
    shown: Threshold = Threshold(Severity.HINT)
    """Any other finding is only counted, and so gets no place."""

    def excludes(self, path: Path) -> bool:
        if not self.exclude or self.source is None:
            return False
        # Windows users expect a pattern to match in any case.
        relative = Path(os.path.relpath(path, self.source.parent)).as_posix().lower()
        return _matcher(self.exclude)(relative)

    def for_mdx(self) -> "Settings":
        """A binary file has no spelling."""
        return msgspec.structs.replace(self, ignore=(*self.ignore, "dialect-mismatch"))

    def with_game_data(self, places: tuple[str, ...]) -> "Settings":
        return msgspec.structs.replace(self, game_data=places)

    def showing(self, shown: Threshold) -> "Settings":
        return msgspec.structs.replace(self, shown=shown)

    def with_flags(
        self, select: tuple[str, ...], ignore: tuple[str, ...], preset: Literal["hive"] | None
    ) -> "Settings":
        """`--select` and `--preset` start afresh, so that the file cannot hide what they ask for."""
        if select or preset:
            levels = {} if preset else {code: level for code, level in self.severity.items() if level != "off"}
            return msgspec.structs.replace(
                self, select=select or ("default",), ignore=ignore, severity=levels, preset=preset
            )
        return msgspec.structs.replace(self, ignore=self.ignore + ignore)


DEFAULTS = Settings()


@lru_cache(maxsize=64)
def _matcher(exclude: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # Most runs have no patterns, and need not wait for it.

    lines = (pattern.lower().replace("\\", "/").removeprefix("./") for pattern in exclude)
    return GitIgnoreSpec.from_lines(lines).match_file


def _require_choices(table: dict[str, Any]) -> None:
    """msgspec would name neither the choices nor the code."""
    given = [("dialect", table["dialect"], _Dialect)] if "dialect" in table else []
    if isinstance(levels := table.get("severity"), dict):
        given += [(f"severity.{code}", level, _Level) for code, level in levels.items()]
    for key, value, choices in given:
        if value not in get_args(choices):
            wanted = listed([f'"{choice}"' for choice in get_args(choices)], "or")
            raise ValueError(f"`{key[:80]}` takes {wanted}, not {repr(value)[:80]}")


@lru_cache(maxsize=64)
def _parsed(source: Path, data: bytes) -> Settings:
    import tomllib  # Most runs have no settings file, and need not wait for it.

    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
        _require_choices(table)
        stored = msgspec.convert(table, _Stored)
        _matcher(stored.exclude)
    except UnicodeDecodeError:
        raise SettingsError(f"{source}: this file is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        hint = "; write a path in 'single quotes', or with /" if b"\\" in data else ""
        raise SettingsError(f"{source}: {error}{hint}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        hint = ""
        if "unknown field" in str(error):
            hint = "; the keys are " + ", ".join(_Stored.__struct_encode_fields__)
        raise SettingsError(f"{source}: {error}{hint}") from None
    if any(not path.isprintable() for path in (*stored.exclude, *stored.texture_roots)):
        raise SettingsError(f"{source}: a backslash in double quotes is an escape; write a path in 'single quotes'")
    return Settings(**msgspec.structs.asdict(stored), source=source)


def settings_in(folder: Path) -> Settings:
    """From the nearest `mdl-ls.toml`, in this folder or above. Files farther up are not merged in."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 - `resolve` would follow links out of the project
    for parent in (folder, *folder.parents):
        if os.path.isfile(source := parent / FILE_NAME):  # noqa: PTH113 - `is_file` raises in a closed folder
            try:
                return _parsed(source, source.read_bytes())
            except OSError as error:
                raise SettingsError(f"{source}: {explain(error)}") from None
    return DEFAULTS

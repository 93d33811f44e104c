"""Paths as the game reads them."""

GamePath = tuple[str, ...]
"""The folders and the name, case-folded."""

IMPORT_FOLDERS = ("war3mapimported\\", "war3campimported\\")
"""Where the World Editor leaves an import until its path is set."""


def path_text(written: bytes) -> str:
    """Bytes that are not UTF-8 stay apart, so that two names in a legacy code page do not become one."""
    return written.decode("utf-8", "surrogateescape")


def path_bytes(text: str) -> bytes:
    """The reverse of `path_text`."""
    return text.encode("utf-8", "surrogateescape")


def game_path(written: str | bytes) -> GamePath:
    """The game takes any case, and either kind of slash. Reforged's data has a colon after each `.w3mod`."""
    text = written if isinstance(written, str) else path_text(written)
    parts = text.casefold().replace("/", "\\").replace(".w3mod:", ".w3mod\\").split("\\")
    return tuple([part for part in parts if part not in ("", ".")])


def stem_of(name: str) -> str:
    return name.rpartition(".")[0] or name

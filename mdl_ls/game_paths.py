"""Paths as the game reads them."""

GamePath = tuple[str, ...]
"""The folders and the name, case-folded."""

MODEL_EXTENSIONS = (".mdx", ".mdl")
TEXTURE_EXTENSIONS = (".dds", ".blp", ".tga")
"""Both in the order in which the game tries them."""
SOURCE_ART = ".tif"
"""Reforged's models name this in place of the texture that was made from it."""

MODEL, TEXTURE, SOUND, EFFECT = ".mdx", ".blp", ".wav", ".pkb"
SAME_KIND = {
    MODEL: MODEL_EXTENSIONS,
    TEXTURE: (*TEXTURE_EXTENSIONS, SOURCE_ART),
    SOUND: (SOUND, ".mp3", ".flac", ".ogg"),
    EFFECT: (EFFECT, ".pkfx"),
}
"""By the usual one. The game ignores which of these a path ends in."""
USUAL_EXTENSION = {extension: usual for usual, extensions in SAME_KIND.items() for extension in extensions}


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

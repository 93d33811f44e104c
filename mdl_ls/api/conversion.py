"""Between binary files and their text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import doo_support
from mdl_ls import mdx
from mdl_ls.api import binary_models
from mdl_ls.api.formats import FORMATS, Format
from mdl_ls.api.settings import DEFAULTS, Settings, settings_in
from mdl_ls.errors import MdlError
from mdl_ls.syntax.signatures import LFS_POINTER, is_lfs_pointer, is_text
from mdl_ls.wording import counted


class Converted(NamedTuple):
    data: bytes
    notice: str | None = None
    """Something that the user should know, though the job was done."""
    damage: str | None = None
    """Why this is only part of the file."""


class Options(NamedTuple):
    """The arguments of `convert` and `view`. Each format heeds those that concern it."""

    settings: Settings
    replaced: bytes | None = None
    least_id: int = 0
    for_diff: bool = False
    path: Path | None = None
    """Where the file is, so that its map can be asked."""


Conversion = Callable[[bytes, Options], Converted]


def settings_to_convert(path: Path, format_: Format) -> Settings:
    """A faulty settings file stops only the conversions that depend on it."""
    return settings_in(path.parent) if FORMATS[format_].converts_by_settings else DEFAULTS


@contextmanager
def _reading_placements(data: bytes) -> Iterator[None]:
    if is_lfs_pointer(data):
        raise MdlError(LFS_POINTER)
    try:
        yield
    except doo_support.DooError as error:
        raise MdlError(str(error)) from None


def view(
    data: bytes, format_: Format, for_diff: bool = False, settings: Settings = DEFAULTS, path: Path | None = None
) -> Converted:
    """A binary file as text, or as much of it as can be read."""
    job = FORMATS[format_].view
    if job is None:
        raise MdlError("this is not an `.mdx` or `.doo` file, and there is nothing else to view as text")
    run: Conversion = job.load()
    return run(data, Options(settings, for_diff=for_diff, path=path))


def view_for_diff(data: bytes, format_: Format) -> bytes:
    """Text for any bytes, since a history holds damaged files too. It depends on nothing but the file."""
    if not data or is_text(data):
        return data
    try:
        text, _, damage = view(data, format_, for_diff=True)
    except MdlError as error:
        text, damage = b"", str(error)
    if not damage:
        return text
    from hashlib import sha256  # It shows a change in what could not be read. Sound files need not wait for it.

    return text + f"// {damage}\n// {counted(len(data), 'byte')}, SHA-256 {sha256(data).hexdigest()}\n".encode()


def _as_json(placements: doo_support.Placements, options: Options) -> Converted:
    in_map, for_diff = None, options.for_diff
    if not len(placements.records):
        from mdl_ls.api.assets.placed_types import placed_in  # Only an empty file has a question for its map.

        in_map = placed_in(options.path)
    extra = len(placements.trailing_bytes)
    notice = f"there is more after the end of the data ({counted(extra, 'byte')}); it is kept as `trailingBytes`"
    text = doo_support.to_json(placements, for_diff=for_diff, in_map=in_map)
    return Converted(text.encode(), notice if extra and not for_diff else None, placements.incomplete)


def _placements_in(data: bytes | None) -> doo_support.Placements | None:
    with suppress(doo_support.DooError):
        return doo_support.loads(data or b"")
    return None


def next_placement_id(data: bytes | None) -> int:
    """The first id above all in a placement file, and 0 for anything else."""
    placements = _placements_in(data)
    return doo_support.next_id(placements) if placements else 0


def convert(
    data: bytes,
    format_: Format,
    replaced: bytes | None = None,
    settings: Settings = DEFAULTS,
    least_id: int = 0,
    path: Path | None = None,
) -> Converted:
    """To the format's counterpart, whole or not at all. `replaced` is the file that the result will overwrite.

    New placements get their ids from `least_id` up.
    """
    run: Conversion = FORMATS[format_].convert.load()
    return run(data, Options(settings, replaced, least_id, path=path))


def from_mdx(data: bytes, options: Options) -> Converted:
    try:
        return Converted(mdx.decode(data, fan_dialect=options.settings.dialect == "fan"))
    except mdx.Damage as damage:
        if not binary_models.is_damaged(data):
            raise
        raise MdlError(f"{damage}; `mdl-ls convert --salvage` writes what can be read to a new file") from None


def salvage_mdx(data: bytes, options: Options) -> Converted:
    _, text, losses = mdx.salvage(data, fan_dialect=options.settings.dialect == "fan")
    return Converted(text, damage=binary_models.summary(losses))


def salvage(data: bytes, target: Format, settings: Settings) -> Converted:
    """What can be read of an MDX, as MDL or MDX. The notice has a line for each loss."""
    binary, text, losses = mdx.salvage(data, fan_dialect=settings.dialect == "fan")
    return Converted(binary if target is Format.MDX else text, "\n".join(loss.message for loss in losses) or None)


def keep_if_damaged(replaced: bytes) -> None:
    if binary_models.is_damaged(replaced):
        raise MdlError("a damaged model is not replaced, since it may still hold what is lost; save under a new name")


def from_mdl(data: bytes, options: Options) -> Converted:
    if options.replaced and binary_models.is_salvaged(data):
        keep_if_damaged(options.replaced)
    binary, notice = binary_models.encode(data)
    if options.replaced and binary_models.is_tidied(options.replaced, binary):
        return Converted(options.replaced, notice)
    return Converted(binary, notice)


def from_doo(data: bytes, options: Options) -> Converted:
    with _reading_placements(data):
        return _as_json(doo_support.loads(data), options)


def salvage_doo(data: bytes, options: Options) -> Converted:
    with _reading_placements(data):
        return _as_json(doo_support.salvage(data), options)


def from_json(data: bytes, options: Options) -> Converted:
    with _reading_placements(data):
        old = _placements_in(options.replaced)
        placements = doo_support.from_json(data, replaced=old, least_id=options.least_id)
        notice = doo_support.script_notice(old, placements) if old else None
        return Converted(doo_support.dumps(placements), notice)

"""The commands with which editors show a texture, and what a packed map holds."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mdl_ls.api import files
from mdl_ls.api.sources.maps import map_of
from mdl_ls.api.sources.packed import Packed
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath
from mdl_ls.server.features.binary_files import View, file_at, naming
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.textures import decode, worst_flaw
from mdl_ls.wording import counted

LONGEST_SIDE = 2048
"""Of the picture that is sent. At twice this, it could take 150 MB."""


def _picture(path: Path) -> dict[str, Any]:
    from mdl_ls.textures import png

    data = files.read(path)
    picture, flaw = decode(data), worst_flaw(data, on_model=False)
    height, width, _ = picture.pixels.shape
    pixels = picture.within(LONGEST_SIDE)
    return {
        "image": png.data_uri(pixels),
        "opaque": png.data_uri(pixels[..., :3]) if png.has_alpha(pixels) else None,
        "width": width,
        "height": height,
        "description": picture.description,
        "flaw": flaw and flaw.words,
    }


def _entries(packed: Packed, folder: GamePath) -> dict[str, Any] | None:
    """Folders first. A campaign's maps are folders too."""
    inside = [path for path in packed.members if path[: len(folder)] == folder]
    if folder and not inside:
        return None
    is_folder: dict[str, bool] = {}
    for path in {path[len(folder)]: path for path in inside}.values():
        name = packed.locate(path).relative_to(packed.root).parts[len(folder)]
        is_folder[name] = len(path) > len(folder) + 1 or files.is_packed_name(Path(name))
    names = sorted(filter(str.isprintable, is_folder), key=lambda name: (not is_folder[name], name.casefold()))
    notices = [] if folder else [packed.notice, packed.fault]
    if legacy := len(is_folder) - len(names):
        notices.append(f"not shown: {counted(legacy, 'name')} in a legacy code page")
    return {
        "entries": [{"name": name, "isFolder": is_folder[name]} for name in names],
        "notices": list(filter(None, notices)),
    }


def _contents(path: Path) -> dict[str, Any] | None:
    if not (game_map := map_of(path)) or not (packed := game_map.packed):
        raise MdlError("this is not a packed map")
    if (inside := game_map.path_of(path)) and packed.has(inside):
        member = packed.members.get(inside)
        return {"size": member.size if member else 0, "entries": [], "notices": []}
    return _entries(packed, inside)


def _member(path: Path) -> str:
    if not files.packed_map_holding(path):
        raise MdlError("this is not in a packed map")
    return b64encode(files.read(path)).decode()


async def _answer(work: Callable[[Path], object], request: View) -> Json:
    path = file_at(request.uri)
    with naming(path.name):
        return Json(await asyncio.to_thread(work, path))


@command("mdl.viewTexture", View)
async def view_texture(_: Server, request: View) -> Json:
    return await _answer(_picture, request)


@command("mdl.browseMap", View)
async def browse_map(_: Server, request: View) -> Json:
    return await _answer(_contents, request)


@command("mdl.readMember", View)
async def read_member(_: Server, request: View) -> Json:
    return await _answer(_member, request)

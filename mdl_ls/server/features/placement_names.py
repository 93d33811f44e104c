"""The names of a map's own types, which editors show in the JSON of a placement file."""

import asyncio
from pathlib import Path

from mdl_ls.api.assets.placed_types import TypeName, type_names
from mdl_ls.server.features.binary_files import View, file_at
from mdl_ls.server.markdown import code
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.syntax import excerpt


def _shown(id_: str, type_: TypeName) -> dict[str, str]:
    name, noun, base = type_
    origin = f"A stock {noun} that this map renames." if base == id_ else f"A custom {noun}, based on {code(base)}."
    return {
        "label": excerpt(name or f"based on {base}", 60),
        "markdown": f"{code(name)}\n\n{origin}" if name else f"{origin} It has no name of its own.",
    }


def _names(path: Path) -> Json:
    return Json({key: {id_: _shown(id_, each) for id_, each in ids.items()} for key, ids in type_names(path).items()})


@command("mdl.nameDooTypes", View)
async def name_types(_server: Server, request: View) -> Json:
    return await asyncio.to_thread(_names, file_at(request.uri))

"""The commands with which editors show a binary file as text, and save that text back."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import msgspec
from lsprotocol import types

from mdl_ls.api import conversion, files
from mdl_ls.api.formats import Format, is_markdown
from mdl_ls.api.settings import DEFAULTS, Settings, SettingsError, settings_in
from mdl_ls.errors import MdlError
from mdl_ls.server.documents import path_of
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.wording import printable


class View(msgspec.Struct):
    uri: str


class Save(msgspec.Struct, rename="camel"):
    uri: str
    text: str
    base_hash: str | None = None


@contextmanager
def _about(uri: str) -> Iterator[Path]:
    """The file, whose name starts any error."""
    path = path_of(uri)
    if path is None or "\0" in str(path):
        raise MdlError(f"{uri} is not a file on disk")
    try:
        yield path
    except OSError as error:
        raise MdlError(f"{printable(path.name)}: {files.explain(error)}") from None
    except MdlError as error:
        error.args = (f"{printable(path.name)}: {error}",)
        raise


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def _settings(path: Path) -> Settings:
    try:
        return settings_in(path.parent)
    except SettingsError:  # The user hears of it when the text is checked, and it must not keep the file shut.
        return DEFAULTS


async def _view(server: Server, uri: str, format_: Format) -> Json:
    with _about(uri) as path:
        data = await asyncio.to_thread(files.read, path)
        text = await asyncio.to_thread(conversion.view, data, format_, settings=_settings(path))
    if text.notice:
        server.tell(f"{printable(path.name)}: {text.notice}")
    if text.damage:
        message = f"{printable(path.name)} is damaged, so this view cannot be saved: {text.damage}"
        server.tell(message, types.MessageType.Warning)
    return Json({"text": text.data.decode(), "hash": _hash(data)})


async def _save(server: Server, request: Save, format_: Format) -> Json:
    with _about(request.uri) as path:
        if path.suffix.lower() != format_.counterpart.suffix:
            raise MdlError(f"this can only be saved as a `{format_.counterpart.suffix}` file")
        if is_markdown(path) and path.stat().st_size:
            raise MdlError("this is a text file, such as Markdown, and is never replaced by a model")
        text = request.text.encode("utf-8", "surrogatepass")
        converted = await asyncio.to_thread(conversion.convert, text, format_, files.read_if_there(path))
        # Nothing is awaited from here on, so two saves cannot both pass this test.
        current = files.read_if_there(path)
        if request.base_hash is not None and (current is None or _hash(current) != request.base_hash):
            raise files.ChangedOnDisk("the file has changed on disk since it was opened, so it was not overwritten")
        if converted.data != current:
            files.write(path, converted.data, was=current)
    if converted.notice:
        server.tell(converted.notice, types.MessageType.Warning)
    return Json({"hash": _hash(converted.data)})


@command("mdl.viewMdxAsMdl", View)
async def view_mdx(server: Server, request: View) -> Json:
    return await _view(server, request.uri, Format.MDX)


@command("mdl.saveMdlAsMdx", Save)
async def save_mdx(server: Server, request: Save) -> Json:
    return await _save(server, request, Format.MDL)


@command("mdl.viewDooAsJson", View)
async def view_doo(server: Server, request: View) -> Json:
    return await _view(server, request.uri, Format.DOO)


@command("mdl.saveJsonAsDoo", Save)
async def save_doo(server: Server, request: Save) -> Json:
    return await _save(server, request, Format.JSON)

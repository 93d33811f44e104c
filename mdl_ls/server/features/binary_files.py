"""The commands with which editors show a binary file as text, and save that text back."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec
from lsprotocol import types

from mdl_ls.api import conversion, files
from mdl_ls.api.formats import Format, is_markdown
from mdl_ls.api.lost_comments import lost_comments
from mdl_ls.api.settings import DEFAULTS, Settings, SettingsError, settings_in
from mdl_ls.errors import MdlError
from mdl_ls.server.documents import path_of
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.syntax.lines import Lines
from mdl_ls.wording import and_more, printable

_next_ids = WeakKeyDictionary[Server, dict[Path, int]]()
"""Above every id that each placement file has had. With auto save, a deleted record leaves its file at once."""


class HasComments(MdlError):
    code = "has-comments"


class View(msgspec.Struct):
    uri: str


class Save(msgspec.Struct, rename="camel"):
    uri: str
    text: str
    base_hash: str | None = None
    create: bool = False
    """A file that is missing is made, whatever `base_hash` says."""
    refuse_comments: bool = False
    source_name: str | None = None
    """What to call the text in a message, where it is not the view of this file."""


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Starts any error with the name."""
    try:
        yield
    except OSError as error:
        raise MdlError(f"{printable(name)}: {files.explain(error)}") from None
    except MdlError as error:
        error.args = (f"{printable(name)}: {error}",)
        raise


def file_at(uri: str) -> Path:
    path = path_of(uri)
    if path is None or "\0" in str(path):
        raise MdlError(f"{uri} is not a file on disk")
    return path


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def settings_for(path: Path) -> Settings:
    try:
        return settings_in(path.parent)
    except SettingsError:  # The user hears of it when the text is checked, and it must not keep the file shut.
        return DEFAULTS


def _note_ids(server: Server, path: Path, data: bytes | None) -> int:
    """Remembers the ids in this version of a file, and gives the first that no version has had."""
    known = _next_ids.setdefault(server, {})
    known[path] = max(known.get(path, 0), conversion.next_placement_id(data))
    return known[path]


def _refuse_comments(text: bytes) -> None:
    if offsets := list(lost_comments(text)):
        line, others = Lines.of(text).line_of(offsets[0]) + 1, and_more(len(offsets) - 1, "comment")
        raise HasComments(f"the comment on line {line}{others} would be lost, since an MDX cannot hold comments")


def _refuse_if_changed(request: Save, current: bytes | None) -> None:
    is_expected = request.create if current is None else _hash(current) == request.base_hash
    if request.base_hash is not None and not is_expected:
        raise files.ChangedOnDisk("the file has changed on disk since it was opened, so it was not overwritten")


async def _view(server: Server, uri: str, format_: Format) -> Json:
    path = file_at(uri)
    with naming(path.name):
        data = await asyncio.to_thread(files.read, path)
        text = await asyncio.to_thread(conversion.view, data, format_, settings=settings_for(path), path=path)
    _note_ids(server, path, data)
    if text.notice:
        server.tell(f"{printable(path.name)}: {text.notice}")
    if text.damage:
        how = "can only be saved under a new name" if format_ is Format.MDX else "cannot be saved"
        message = f"{printable(path.name)} is damaged, so this view {how}: {text.damage}"
        server.tell(message, types.MessageType.Warning)
    return Json({"text": text.data.decode(), "hash": _hash(data)})


async def _save(server: Server, request: Save, format_: Format) -> Json:
    path = file_at(request.uri)
    with naming(path.name):
        files.refuse_if_packed(path)
        if path.suffix.lower() != format_.counterpart.suffix:
            raise MdlError(f"this can only be saved as a `{format_.counterpart.suffix}` file")
        if is_markdown(path) and path.stat().st_size:
            raise MdlError("this is a text file, such as Markdown, and is never replaced by a model")
        current = files.read_if_there(path)
        if current and format_ is Format.MDL and request.source_name is None:
            # The file decides, since the user may have deleted the lines that tell of the damage.
            await asyncio.to_thread(conversion.keep_if_damaged, current)
        _refuse_if_changed(request, current)
    with naming(request.source_name or path.name):
        text, least_id = request.text.encode("utf-8", "surrogatepass"), _note_ids(server, path, current)
        converted = await asyncio.to_thread(conversion.convert, text, format_, current, least_id=least_id)
        if request.refuse_comments and format_ is Format.MDL:
            await asyncio.to_thread(_refuse_comments, text)
    if converted.data != current:
        with naming(path.name):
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

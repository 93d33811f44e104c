"""Runs operations on the bytes of a model."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from mdl_ls.api import conversion, files
from mdl_ls.api.formats import Format, format_of
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.mdx_editing import stored_again
from mdl_ls.api.settings import DEFAULTS, Settings
from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Model
from mdl_ls.ops.engine import Operation, Source
from mdl_ls.ops.engine.arguments import Form
from mdl_ls.ops.engine.operation import stored_as_text
from mdl_ls.ops.engine.sources import unprinted_model
from mdl_ls.wording import printable


class Edited(NamedTuple):
    data: bytes
    """In the format that was given."""
    summaries: list[str]
    """A line for each operation that changed something."""
    notes: list[str]
    old_text: bytes = b""
    """Like `new_text`, only if it was asked for and something changed."""
    new_text: bytes = b""


def apply(data: bytes, *operations: Operation) -> bytes:
    """The model after the operations, as MDL or MDX like `data`. Raises `MdlError` with the reason for a refusal."""
    data = bytes(data)
    return edit(data, format_of(None, data), map(with_sources, operations)).data


def read_source(source: Source) -> bytes:
    if isinstance(source, bytes):
        return source
    try:
        data = files.read_if_there(Path(source))
    except OSError as error:
        reason = files.explain(error)
    except (MdlError, ValueError) as error:  # The second is for a zero byte in the path.
        reason = str(error)
    else:
        if data is not None:
            return data
        reason = "there is no such file"
    raise MdlError(printable(f"cannot read {source}: {reason}"))


def with_sources(operation: Operation) -> Operation:
    """With the bytes of the files that it names."""
    if not isinstance(operation, Operation):
        raise TypeError(f"expected an operation such as `ops.SortNodes()`, not {operation!r}")
    operation = operation.checked()
    names = [argument.name for argument in operation.arguments() if argument.form is Form.FILE]
    sources = {name: getattr(operation, name) for name in names}
    read = {name: read_source(source) for name, source in sources.items() if source is not None}
    return msgspec.structs.replace(operation, **read)


def _model_of_mdx(data: bytes, settings: Settings, with_texts: bool) -> Model:
    if not with_texts and (model := unprinted_model(data, settings.dialect == "fan")):
        return model
    return Model.of(conversion.convert(data, Format.MDX, settings=settings).data)


@paused_collection()
def edit(
    data: bytes,
    format_: Format,
    operations: Iterable[Operation],
    settings: Settings = DEFAULTS,
    texts: bool = False,
    stored_as: Format | None = None,
) -> Edited:
    """The operations must have been through `with_sources`. Only for `texts` is all of an MDX printed.

    `stored_as` is the format that the caller will convert the result to.
    """
    if format_ not in (Format.MDL, Format.MDX):
        raise MdlError("this is not a model, and only `.mdl` and `.mdx` files can be edited")
    model = _model_of_mdx(data, settings, texts) if format_ is Format.MDX else Model.of(data)
    model.give(stored_as_text, (stored_as or format_) is Format.MDL)
    passes, summaries, notes = Passes(model), list[str](), list[str]()
    for operation in operations:
        outcome = operation.run(passes.model)
        passes.add(outcome.passes)
        notes += outcome.notes
        if outcome.passes:
            summaries.append(outcome.summary)
    after = passes.model
    new = stored_again(data, model.tree, passes, after) if format_ is Format.MDX else after.tree.to_bytes()
    if new == data:
        return Edited(data, [], notes)
    if texts:
        return Edited(new, summaries, notes, model.tree.to_bytes(), after.tree.to_bytes())
    return Edited(new, summaries, notes)

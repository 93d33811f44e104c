"""The other models that an operation takes parts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from mdl_ls.errors import MdlError
from mdl_ls.model import Model
from mdl_ls.model.soundness import require_model, require_sound
from mdl_ls.ops.engine.arguments import Source
from mdl_ls.ops.engine.operation import is_unprinted


def source_model(source: Source) -> Model:
    """The sound model in a `Source` argument, whether MDL or MDX."""
    assert isinstance(source, bytes), "an operation never sees the disk: `api.editing.with_sources` reads its files"
    try:
        return _read(source)
    except MdlError as error:
        raise MdlError(f"the source cannot be used: {error}") from None


@contextmanager
def in_the_source() -> Iterator[None]:
    """Says of a refusal that it is about the source, and not the model that is edited."""
    try:
        yield
    except MdlError as error:
        raise MdlError(f"in the source, {error}") from None


def unprinted_model(binary: bytes, fan_dialect: bool = False) -> Model | None:
    """An MDX, to be edited without its text. None if it is damaged or very large."""
    from mdl_ls import mdx  # Checking a text imports this module, and need not wait for that one.

    tree = mdx.editable_tree(binary, fan_dialect)
    return Model(tree, given={is_unprinted: True}) if tree else None


@lru_cache(1)  # One source serves each file of a folder, and each question of a prompt.
def _read(data: bytes) -> Model:
    from mdl_ls import mdx

    model = (unprinted_model(data) or Model.of(mdx.decode(data))) if data.startswith(b"MDLX") else Model.of(data)
    require_model(model)
    require_sound(model)
    return model

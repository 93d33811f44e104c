"""Operations: changes to a whole model that keep it sound. Each is a class here, such as `ops.DeleteNode`."""

from typing import Any


def _classes() -> dict[str, Any]:
    # Loaded on first use, so that a rule pays only for the modules that it imports.
    from mdl_ls.ops.engine.registry import operations

    return {operation.__name__: operation for operation in operations().values()}


def __getattr__(name: str) -> Any:
    # `from mdl_ls.ops import add` asks here before it imports that module.
    if not name[:1].isupper() or name not in _classes():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _classes()[name]


def __dir__() -> list[str]:
    return sorted([*globals(), *_classes()])

"""Finds the operations, so that no list of them is kept by hand."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from mdl_ls import ops
from mdl_ls.errors import MdlError
from mdl_ls.model.spaces import nearest
from mdl_ls.ops.engine.operation import Operation
from mdl_ls.wording import printable


@cache
def operations() -> dict[str, type[Operation]]:
    """Each public subclass of `Operation` in the package, by its command. Code actions are listed in this order."""
    found: dict[str, type[Operation]] = {}
    for module in walk_packages(ops.__path__, f"{ops.__name__}."):
        for name, value in vars(import_module(module.name)).items():
            is_operation = isinstance(value, type) and issubclass(value, Operation) and value is not Operation
            if is_operation and value.__module__ == module.name and not name.startswith("_"):
                assert value.command() not in found, f"two operations are called {name}"
                found[value.command()] = value
    return found


def operation_named(command: str) -> type[Operation]:
    if command not in operations():
        meant = nearest(command, list(operations()))
        advice = f"; did you mean `{meant}`?" if meant else ""
        raise MdlError(f"there is no operation `{printable(command[:80])}`{advice}")
    return operations()[command]

"""An operation's fields, as the command line, the prompts and the manual see them."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Protocol, Union, get_args, get_origin, runtime_checkable

import msgspec

from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.ops.engine.things import Things, Which
from mdl_ls.wording import listed, printable


@runtime_checkable
class PathLike(Protocol):
    def __fspath__(self) -> str: ...


Vector = tuple[float, float, float]
Source = bytes | str | PathLike
"""Another model, as a path or as its bytes. `source_model` reads it."""


@dataclass(frozen=True)
class Arg:
    """Describes a field of an operation: `factor: Annotated[float, Arg("How many times as large.")]`."""

    help: str
    names: Things | None = None
    """What a field of the type `Which` names."""
    within: str | None = None
    """The earlier `Source` field whose model has that thing, where it is not the model that is edited."""
    only: Callable[[Entity], bool] | None = None
    """Which of those things a prompt lists. Refusing the others is up to the operation."""
    suggest: Callable[[Model, Mapping[str, Any]], object] | None = None
    """What a prompt starts with, from the model and the earlier arguments."""
    metavar: str | None = None


class Form(Enum):
    """What one value is: as the usage line writes it, and as a message asks for it."""

    NAME = "NAME", "a name or an index"
    FILE = "FILE", "a path or the bytes of a model"
    FLAG = "", "true or false"
    CHOICE = "", "one of its choices"
    VECTOR = "X,Y,Z", "three numbers, such as 0,0,50"
    INTEGER = "N", "a whole number"
    NUMBER = "NUMBER", "a number, such as 1.5"
    TEXT = "TEXT", "text"

    def __init__(self, metavar: str, wanted: str) -> None:
        self.metavar, self.wanted = metavar, wanted


@dataclass(frozen=True)
class Argument:
    name: str
    about: Arg
    form: Form
    choices: tuple[object, ...]
    repeats: bool
    required: bool
    default: Any

    @property
    def option(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def metavar(self) -> str:
        return self.about.metavar or "|".join(map(str, self.choices)) or self.form.metavar

    @property
    def default_text(self) -> str:
        """As it would be typed. Empty where leaving the argument out means that there is none."""
        if self.required or self.default in (None, "") or self.form is Form.FLAG:
            return ""
        parts = self.default if isinstance(self.default, tuple) else [self.default]
        return ",".join(f"{part:g}" if isinstance(part, float) else str(part) for part in parts)

    def read(self, given: object) -> Any:
        """The value, from what was typed, sent as JSON or passed in Python. Raises `MdlError` if it cannot be one."""
        if given is None and not self.required:
            return self.default
        if not self.repeats:
            return self._read_one(given)
        several = given if type(given) in (list, tuple, set, frozenset, range) else [given]
        values = tuple(map(self._read_one, several))  # type: ignore[call-overload]
        if self.required and not values:
            raise MdlError(f"`{self.name}` needs at least one value")
        return values

    def _read_one(self, given: Any) -> Any:
        try:
            return self._converted(given)
        except (TypeError, ValueError, OverflowError):
            wanted = listed([f"`{choice}`" for choice in self.choices], "or") or self.form.wanted
            raise MdlError(f"`{self.name}` takes {wanted}, not {printable(repr(given)[:80])}") from None

    def _converted(self, given: Any) -> Any:
        if isinstance(given, bool) != (self.form is Form.FLAG):
            raise TypeError
        match self.form:
            case Form.FLAG:
                return given
            case Form.NAME:
                return given if isinstance(given, Which) else operator.index(given)
            case Form.FILE:
                return given if isinstance(given, Source) else bytes(memoryview(given))
            case Form.CHOICE:
                spellings = [str(choice).casefold() for choice in self.choices]
                return self.choices[spellings.index(str(given).casefold())]
            case Form.VECTOR:
                x, y, z = map(_finite, given.split(",") if isinstance(given, str) else given)
                return x, y, z
            case Form.INTEGER:
                return int(given) if isinstance(given, str) else operator.index(given)
            case Form.NUMBER:
                return _finite(given)
            case Form.TEXT:
                return str.encode(given).decode()  # A lone surrogate could not be written.


def _finite(given: Any) -> float:
    number = float(given)
    if not math.isfinite(number):
        raise ValueError
    return number


def _alternatives(annotation: Any) -> frozenset[Any]:
    is_union = get_origin(annotation) in (Union, UnionType)
    return frozenset(get_args(annotation) if is_union else [annotation]) - {NoneType}


_FORMS = {
    _alternatives(Which): Form.NAME,
    _alternatives(Source): Form.FILE,
    _alternatives(bool): Form.FLAG,
    _alternatives(Vector): Form.VECTOR,
    _alternatives(int): Form.INTEGER,
    _alternatives(float): Form.NUMBER,
    _alternatives(str): Form.TEXT,
}


def _argument(field: msgspec.structs.FieldInfo) -> Argument:
    annotation, about = get_args(field.type)
    repeats = get_origin(annotation) is Sequence
    types = _alternatives(get_args(annotation)[0] if repeats else annotation)
    choices = tuple(choice for type_ in types if get_origin(type_) is Literal for choice in get_args(type_))
    form = Form.CHOICE if choices else _FORMS[types]
    assert (form is Form.NAME) == (about.names is not None), f"`{field.name}`: `Which` and `names` go together"
    assert not repeats or form in (Form.NAME, Form.CHOICE), f"`{field.name}`: a prompt can only repeat what it lists"
    assert field.default_factory is msgspec.NODEFAULT, f"`{field.name}`: the default for none is `()`"
    return Argument(field.name, about, form, choices, repeats, field.required, field.default)


@cache
def arguments_of(operation: type[msgspec.Struct]) -> tuple[Argument, ...]:
    return tuple(map(_argument, msgspec.structs.fields(operation)))

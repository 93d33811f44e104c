"""What to ask the user next, until an operation has its arguments. Clients know these four sorts, and no operation."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec

from mdl_ls.api.editing import read_source
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, describe
from mdl_ls.model.spaces import Target
from mdl_ls.ops.engine import Operation, source_model
from mdl_ls.ops.engine.arguments import Argument, Form
from mdl_ls.ops.engine.registry import operation_named, operations
from mdl_ls.syntax import Tree
from mdl_ls.wording import printable

OPERATION = "operation"
"""The answer that names the operation."""
LEFT_OUT = ""
"""The answer that leaves an optional argument at its default. Neovim would drop a null."""
_ONE_OF = "oneOf"
_BROWSE = "?"


class Choice(msgspec.Struct):
    label: str
    value: Any
    detail: str = ""


class Question(msgspec.Struct, omit_defaults=True):
    name: str
    kind: Literal["one", "several", "text", "file"]
    title: str
    prompt: str
    choices: list[Choice] = []
    value: str = ""
    """The text to start with, or the folder to look in."""
    error: str = ""
    """What was wrong with the last answer to this question."""


def _words(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


class Interview:
    """The client sends all its answers each time, so the server remembers nothing."""

    def __init__(
        self, model: Model, folder: Path | None, answers: Mapping[str, Any], open_files: Mapping[Path, Tree]
    ) -> None:
        """A source among `open_files` is taken as the user sees it, saved or not."""
        self._model, self._folder, self._answers, self._open_files = model, folder, answers, open_files

    @property
    def kind(self) -> type[Operation]:
        if OPERATION not in self._answers:
            raise MdlError(f"`arguments` must name an `{OPERATION}`")
        return operation_named(str(self._answers[OPERATION]))

    def operation(self) -> Operation:
        """With the answers as they are, and the files that they name read."""
        given = {name: answer for name, answer in self._answers.items() if name not in (OPERATION, _ONE_OF)}
        for argument in self.kind.arguments():
            if argument.name in given:
                given[argument.name] = self._value(argument)
        return self.kind.of(given)

    def _value(self, argument: Argument) -> Any:
        answer = self._answers[argument.name]
        value = argument.read(None if answer == LEFT_OUT and not argument.required else answer)
        if argument.form is Form.FILE and value is not None:
            path = Path(os.path.normpath(Path(self._folder or "", value)))
            return self._open_files[path].to_bytes() if path in self._open_files else read_source(path)
        return value

    def next_question(self) -> Question | None:
        if OPERATION not in self._answers:
            choices = [Choice(name, name, kind.purpose()) for name, kind in sorted(operations().items())]
            return Question(OPERATION, "one", "Edit model", "What to do.", choices)
        kind, values = self.kind, dict[str, Any]()
        if reason := kind.unfit(self._model):
            raise MdlError(reason)
        answered = [name for name in kind.one_of if self._answers.get(name, LEFT_OUT) != LEFT_OUT]
        alternative = answered[0] if answered else self._answers.get(_ONE_OF)
        if kind.one_of and alternative not in kind.one_of:
            return self._which_alternative()
        for argument in kind.arguments():
            values[argument.name] = argument.default
            if argument.name in kind.one_of and argument.name != alternative:
                continue
            if question := self._settle(argument, values, argument.required or argument.name == alternative):
                return question
        return None

    def _settle(self, argument: Argument, values: dict[str, Any], required: bool) -> Question | None:
        """Puts its value in `values`, or gives the question that is still open."""
        answer = self._answers.get(argument.name)
        if argument.name not in self._answers:
            return self._question(argument, values, required)
        if argument.form is Form.FILE:
            if answer == _BROWSE:
                return self._question(argument, values, required=True)
            values[argument.name] = self._value(argument)
            if values[argument.name] is not None:
                source_model(values[argument.name])  # A file that is no model is refused before the other questions.
            return None
        try:
            values[argument.name] = self._value(argument)
            if argument.name in self.kind.one_of and values[argument.name] == argument.default:
                raise MdlError(f"`{argument.name}` cannot be left out")
        except MdlError as error:
            question = self._question(argument, values, required)
            if question is None:
                raise
            typed = str(answer) if question.kind == "text" else ""
            return msgspec.structs.replace(question, value=typed, error=str(error))
        return None

    def _which_alternative(self) -> Question:
        alternatives = [argument for argument in self.kind.arguments() if argument.name in self.kind.one_of]
        choices = [Choice(_words(each.name), each.name, _plain(each.about.help)) for each in alternatives]
        return Question(_ONE_OF, "one", _words(self.kind.command()), "Which of these to give.", choices)

    def _question(self, argument: Argument, values: Mapping[str, Any], required: bool) -> Question | None:
        """None for an optional argument with nothing to choose from."""
        title = f"{_words(self.kind.command())}: {_words(argument.name).lower()}"
        name, prompt = argument.name, _plain(argument.about.help)
        if argument.form is Form.FILE and required:
            return Question(name, "file", title, prompt, value=str(self._folder or ""))
        if argument.form in (Form.INTEGER, Form.NUMBER, Form.VECTOR, Form.TEXT):
            suggested = argument.about.suggest(self._model, values) if argument.about.suggest else None
            start = argument.default_text if suggested is None else printable(str(suggested))
            return Question(name, "text", title, prompt if required else f"{prompt} It may be left empty.", value=start)
        choices = self._choices(argument, values)
        if not choices and required:
            assert argument.about.names
            where = "the source" if argument.about.within else "the model"
            raise MdlError(f"{where} has no {argument.about.names.noun} to choose")
        if not choices:
            return None
        if argument.repeats:
            return Question(name, "several", title, prompt, choices)
        if not required and argument.default is None:
            choices.insert(0, Choice("(none)", LEFT_OUT))
        choices.sort(key=lambda choice: choice.value != argument.default)
        return Question(name, "one", title, prompt, choices)

    def _choices(self, argument: Argument, values: Mapping[str, Any]) -> list[Choice]:
        if argument.form is Form.FLAG:
            return [Choice("No", False), Choice("Yes", True)]
        if argument.form is Form.FILE:
            return [Choice("Choose a file...", _BROWSE)]
        about = argument.about
        if about.names is None:
            return [Choice(str(choice), choice) for choice in argument.choices]
        if about.within and values[about.within] is None:
            return []
        model = source_model(values[about.within]) if about.within else self._model
        choices = []
        for index, target in about.names.numbered(model):
            if about.only is None or about.only(target.owner):
                label = printable(about.names.name(model, target)[:200]).strip() or f"{about.names.noun} {index}"
                choices.append(Choice(label, index, _detail(model, index, target)))
        return choices


def _detail(model: Model, index: int, target: Target) -> str:
    if target.statement:
        return f"#{index}"
    parts = [f"#{index} {target.owner.field.name}", describe.detail(model, target.owner)[:200]]
    return printable(", ".join(filter(None, parts)))


def _plain(markdown: str) -> str:
    return markdown.replace("`", "")

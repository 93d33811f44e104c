"""Any operation, with any arguments, either refuses or leaves a model that is as sound as it was."""

import warnings
from contextlib import suppress

import mdl_ls
from mdl_ls import MdlError
from mdl_ls.ops.engine.arguments import Form
from mdl_ls.ops.engine.registry import operations
from tests.markup import TORCH, reports_of

_NUMBERS = [0.1, 0.5, 2, 2, 37, 90, -1, 0, 1e-30, 1e30]
_VALUES = {
    Form.NAME: [0, 0, 0, 1, 1, 2, 5, -1, "Stand"],
    Form.FLAG: [False, True],
    Form.VECTOR: [(0, 0, 50), (1, -2, 3), (1, 0.5, 0), (0, 0, 0), (3e38, 0, -3e38)],
    Form.INTEGER: [0, 1, 100, 100, 1000, 5000, -1, 2**31 - 1, 2**40],
    Form.NUMBER: _NUMBERS,
    Form.TEXT: ["Spell", "Spell", "Stand", "Textures\\", "#ff8000", "", "Факел", 'a"b', "a\nb", "%FF", "a" * 300],
}


def _value(argument, data, rng):
    choices = [data, TORCH.encode()] if argument.form is Form.FILE else argument.choices or _VALUES[argument.form]
    return rng.choices(choices, k=rng.choice([1, 1, 2])) if argument.repeats else rng.choice(choices)


def any_operation(data, rng):
    operation = rng.choice(list(operations().values()))
    wanted = [argument for argument in operation.arguments() if argument.required or rng.random() < 0.4]
    return operation(**{argument.name: _value(argument, data, rng) for argument in wanted})


def _errors(text):
    return {report.rule.code for report in reports_of(text)[1] if report.severity == "error"}


def _binary(text):
    with suppress(MdlError), warnings.catch_warnings(action="ignore", category=UserWarning):
        return mdl_ls.mdl_to_mdx(text)


def _result(data, operation):
    try:
        return mdl_ls.apply(data, operation)
    except MdlError as refusal:
        assert all(map(str.isprintable, str(refusal).split("\n"))), operation


def assert_refused_or_sound(text, rng):
    binary = _binary(text)
    is_sound = binary is not None and not _errors(text)
    for _ in range(4):
        data = binary if binary and rng.random() < 0.3 else text
        operation = any_operation(data, rng)
        result = _result(data, operation)
        if data is binary and not isinstance(operation, mdl_ls.ops.Optimize):  # It weighs the format that is stored.
            from_text = _result(mdl_ls.mdx_to_mdl(binary), operation)
            assert result == (from_text and _binary(from_text)), operation
        if is_sound and result and result != data:
            new_text = mdl_ls.mdx_to_mdl(result) if data is binary else result
            assert not _errors(new_text), (operation, _errors(new_text))
            assert _binary(new_text), operation

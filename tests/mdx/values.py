"""The values of a text model by their place, whatever its dialect and order, for comparing two texts."""

from collections import Counter

import numpy as np

from mdl_ls.model import Entity, Model
from mdl_ls.model.entities import integer_of
from mdl_ls.model.tables import decoding
from mdl_ls.schema import Form
from mdl_ls.schema.materials import SHADERS
from mdl_ls.syntax import to_float

_NOT_STORED = ("RenderMode",)


def _statement(statement, field):
    """(name, value) pairs, without those that only say the default."""
    name, args = field.name, statement.args
    if name == "DontInherit":
        return [(name + word.decode(), True) for word in args]
    if name == "ShaderTypeId":
        return [("Shader", SHADERS[int(args[0])].encode())] * bool(int(args[0]))
    if field.slot is not None:
        return [(f"slot {int(args[1]) if len(args) > 1 else field.slot}", np.array([int(args[0])]))]
    if statement.shape == "s":
        return [(name, args[0][1:-1])] * (args[0] not in (b'""', b'"Shader_SD_Legacy"'))
    if statement.shape == "":
        return [(name, True)] * (not field.choice or bool(field.bit))
    if statement.shape == "w":
        number = integer_of(statement, field)
        return [(name, np.array([number]))] * (field.default not in (number, args[0].decode()))
    numbers = np.array([to_float(arg) for arg in args])
    return [(name, numbers)] * (
        field.repeats or field.default is None or bool((numbers.astype("f4") != np.float32(field.default)).any())
    )


def _collect(entity, path, found):
    if entity.name is not None:
        found[f"{path} name"] = entity.name
    if entity.rows:
        numbers = np.concatenate([decoding.exact_numbers(rows) for rows in entity.rows])
        found[f"{path} rows"] = numbers % 256 if entity.field.name == "VertexGroup" else numbers
    seen = Counter()
    for field, item in entity.members():
        if isinstance(item, Entity):
            seen[field] += 1
            flat = field.name == "Particle"
            _collect(item, path if flat else f"{path}/{field.name} {seen[field] - 1}", found)
        elif not field.counts and field.name not in _NOT_STORED and field.form is not Form.TRACK:
            for name, value in _statement(item, field):
                seen[name] += 1
                found[f"{path}.{name}" + f" {seen[name] - 1}" * (seen[name] > 1)] = value


def values_of(text):
    model, found, seen = Model.of(text), {}, Counter()
    for block in [block for root in model.roots for block in root.children]:
        _collect(block, f"{block.field.name} {seen[block.field]}", found)
        seen[block.field] += 1
    return found


def same(one, other, tolerance=0.0):
    """Equal as 32-bit floats, or within a tolerance that is relative for large numbers."""
    if not isinstance(one, np.ndarray) or not isinstance(other, np.ndarray):
        return type(one) is type(other) and one == other
    one, other = one.astype("f4"), other.astype("f4")
    if not tolerance:
        return one.tobytes() == other.tobytes()
    with np.errstate(over="ignore"):
        return one.shape == other.shape and np.allclose(one, other, tolerance, tolerance, equal_nan=True)

"""Every operation in the registry, through each interface, on a usual model and on one ten times as large."""

import subprocess

import mdl_ls
from mdl_ls.ops.engine import sources
from mdl_ls.ops.engine.registry import operations
from tests.benchmarks.bench_command_line import COMMAND, QUIET
from tests.benchmarks.measure import SCRATCH, best_seconds
from tests.benchmarks.stdio_client import Session
from tests.benchmarks.tenfold import SIZES, cell, character, growth

COLUMNS = ("Python, MDL, ms", "Python, MDX, ms", "Command line, MDX, ms", "Server, ms", "Steepest")
ITSELF = "the model's own file"
ARGUMENTS = {
    "add-node": {"kind": "Bone"},
    "add-resource": {"kind": "material"},
    "add-sequence": {"name": "Spell"},
    "animate": {"value": 0},
    "copy-sequence": {"sequence": "Walk", "name": "Spell", "reverse": True},
    "delete-geometry": {"node": "Bone2"},
    "delete-geoset": {"geoset": 0},
    "delete-geoset-animation": {"geoset_animation": 0},
    "delete-global-sequence": {"global_sequence": 0},
    "delete-material": {"material": 1},
    "delete-node": {"node": "Spare"},
    "delete-sequence": {"sequence": "Walk"},
    "delete-texture": {"texture": 1},
    "delete-texture-animation": {"texture_animation": 0},
    "hide": {"geoset": 0, "sequence": "Walk"},
    "import-part": {"source": ITSELF, "parent": "Bone2"},
    "import-sequence": {"source": ITSELF, "sequence": "Walk"},
    "make-static": {"track": "GeosetAnim 0/Alpha"},
    "mirror": {"axis": "y"},
    "move": {"by": "1,2,3"},
    "recolour": {"hue": 100},
    "regroup-faces": {"split": True},
    "rename": {"node": "Bone2", "name": "Chest"},
    "repath": {"old": "Textures", "new": "Art"},
    "retime": {"sequence": "Stand", "length": 12_000},
    "rotate": {"axis": "y", "degrees": 37},
    "scale": {"factor": 1.5},
    "set-dialect": {"dialect": "fan"},
    "set-interpolation": {"track": "Bone2/Rotation", "to": "Hermite"},
    "set-node-kind": {"node": "Spare", "kind": "Bone"},
    "set-version": {"version": 1000},
    "show": {"geoset": 1, "sequence": "Walk"},
}
"""Of those that need any."""


def _arguments(command, path):
    return {name: str(path) if value is ITSELF else value for name, value in ARGUMENTS.get(command, {}).items()}


def _in_python(command, path):
    def work(data, operation):
        sources._read.cache_clear()
        mdl_ls.apply(data, operation)

    return best_seconds(work, path.read_bytes(), operations()[command].of(_arguments(command, path)), rounds=2)


def _on_command_line(command, path):
    line = [*COMMAND, "edit", command, path, "--force", "--output", SCRATCH / "edited.mdx"]
    for name, value in _arguments(command, path).items():
        line.append("--" + name.replace("_", "-") + ("" if value is True else f"={value}"))
    return best_seconds(lambda: subprocess.run(line, check=True, **QUIET), rounds=1)


def _in_server(command, path, session):
    times, arguments = [], {"operation": command, **_arguments(command, path)}
    for _ in range(2):
        session.type_and_undo(0, " ")  # Or what the first round worked out would serve the second.
        seconds, answer = session.command("mdl.edit", **session.document, arguments=arguments)
        assert answer["changed"], f"the model gives `{command}` nothing to do"
        times.append(seconds)
    return min(times)


def _rows(size):
    text, binary = SCRATCH / f"character{size}.mdl", SCRATCH / f"character{size}.mdx"
    text.write_bytes(character(size))
    binary.write_bytes(mdl_ls.mdl_to_mdx(character(size)))
    with Session(character(size)) as session:
        for command in sorted(operations()):
            in_python = [_in_python(command, path) for path in (text, binary)]
            yield *in_python, _on_command_line(command, binary), _in_server(command, binary, session)


def run():
    for command, *at_each_size in zip(sorted(operations()), *map(list, map(_rows, SIZES)), strict=True):
        pairs = list(zip(*at_each_size, strict=True))
        yield f"`{command}`", *map(cell, pairs), growth(*pairs)

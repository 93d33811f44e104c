"""Generated inputs of a usual size, and with ten times as many of each of their parts."""

import json
import random
import re
from functools import cache

import doo_support
import mdl_ls
from mdl_ls import ops
from tests import generated
from tests.benchmarks.measure import SCRATCH
from tests.mapdata import builder
from tests.maps.archives import packed_map
from tests.maps.models import TEXTURE, binary_model
from tests.markup import TORCH

SIZES = (1, 10)


def cell(seconds):
    """Milliseconds at the two sizes."""
    return " to ".join(f"{each * 1000:,.{1 if each < 0.01 else 0}f}" for each in seconds)


def growth(*pairs):
    return f"x{max(large / usual for usual, large in pairs):.1f}"


@cache
def character(size):
    """Usually 0.3 MB, with 6 geosets, 40 bones and a torch. It has something for every operation to change."""
    text = generated.model(geosets=6 * size, vertices=300, bones=40 * size, keys=6)
    spare = [ops.AddResource(kind) for kind in ("global-sequence", "texture", "material", "texture-animation")]
    torches = [ops.ImportPart(TORCH.encode(), parent=10 + number) for number in range(size)]
    last = [ops.AddNode("Helper", "Spare"), ops.Hide(geoset=1, sequence=["Walk"]), ops.Retime("Walk", start=50_000)]
    text = mdl_ls.apply(text, *spare * size, *torches, *last)
    first, second = re.findall(rb'(?s)\nBone "Bone[01]" .*?\n}', text)
    return text.replace(first + second, second + first).replace(b"TextureID 0,", b"TextureID 0 <= 0,")


def careless(size):
    """With findings that have safe fixes: wrong counts, and words in the wrong capitals."""
    return character(size).replace(b"Translation 24 {", b"Translation 25 {").replace(b"\tLinear,", b"\tlinear,")


def _placements(count, types):
    rng = random.Random(1)
    records = [{"type": rng.choice(types), "position": [rng.uniform(-4e3, 4e3) for _ in "xyz"]} for _ in range(count)]
    return doo_support.dumps(doo_support.from_json(json.dumps({"doodads": records})))


def _map_files(size):
    """A tenth of the doodad types name a missing model, and most textures are unused."""
    textures = {f"Art\\Skin{number}.blp": TEXTURE for number in range(200 * size)}
    models = {f"Models\\{number}.mdx": binary_model(f"Art\\Skin{number}.blp") for number in range(45 * size)}
    types = {
        f"D{number:03}:LRrk": {"dfil": f"Models\\{number}.mdl", "dnam": f"TRIGSTR_{number:03}"}
        for number in range(50 * size)
    }
    script = "".join(f'call AddSpecialEffect("Models\\\\{number % 45}.mdl", 0, 0)\n' for number in range(5000 * size))
    return {
        **textures,
        **models,
        "war3map.w3d": builder.objects(".w3d", types),
        "war3map.wts": builder.strings({number: f"Rock {number}" for number in range(1000 * size)}),
        "war3map.imp": builder.imports(*textures, *models),
        "war3map.doo": _placements(3000 * size, [key[:4] for key in types]),
        "war3map.j": script.encode(),
    }


@cache
def maps(size):
    """As a folder and packed. Usually 45 models, 200 textures, 50 custom types and 3,000 placements."""
    files, packed = _map_files(size), SCRATCH / f"tenfold{size}.w3x"
    packed.write_bytes(packed_map(files))
    return builder.write_map(SCRATCH / f"tenfold{size}", files), packed

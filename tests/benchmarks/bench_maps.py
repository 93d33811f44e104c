"""What a map of 5,000 files costs. The other side of each row is the same work without the map."""

import shutil
import subprocess
from itertools import cycle, islice
from statistics import median
from time import perf_counter

import psutil

import mdl_ls
from mdl_ls.api.settings import DEFAULTS
from mdl_ls.api.sources.finder import TEXTURE_EXTENSIONS, Finder
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.maps import map_of
from tests import generated
from tests.benchmarks.bench_command_line import COMMAND, QUIET
from tests.benchmarks.bench_server import KEYSTROKES, places
from tests.benchmarks.measure import SCRATCH, best_seconds
from tests.benchmarks.stdio_client import Session
from tests.corpus import corpus_files
from tests.mapdata.builder import write_map
from tests.maps.models import TEXTURE, binary_model, model

FILES, MODELS = 5000, 300
ROUNDS = 5
TYPED = {"in a name": KEYSTROKES["in a name"], "in a texture's path": (rb'Image "\w', "x")}


def large_map():
    textures = {f"Art\\{number % 100}\\Skin{number}.blp": TEXTURE for number in range(FILES - MODELS)}
    models = {f"Models\\{number}.mdx": binary_model(name) for number, name in enumerate(islice(textures, MODELS))}
    if real := [path for path in corpus_files("mdx") if path.stat().st_size < 400_000]:
        models = {name: path.read_bytes() for name, path in zip(models, cycle(real))}
    return write_map(SCRATCH / "in" / "map", textures | models)


def extracted(path):
    game_map = map_of(path)
    files = {member.name: game_map.source.read(key) for key, member in game_map.members.items()}
    return write_map(SCRATCH / "in" / "real", files)


def without_map(root):
    copy = shutil.copytree(root, SCRATCH / "out" / root.name, ignore=shutil.ignore_patterns("war3map.w3i"))
    (copy / "mdl-ls.toml").write_text('ignore = ["bad-texture-file"]')  # It runs outside a map too.
    return copy


def check_seconds(*paths):
    """Of processor time, with that of its workers. The paths take turns."""
    times = {path: [] for path in paths}
    for path in paths * ROUNDS:
        before = psutil.Process().cpu_times()
        subprocess.run([*COMMAND, "check", path], **QUIET)
        after = psutil.Process().cpu_times()
        times[path].append(after.children_user + after.children_system - before.children_user - before.children_system)
    return [min(each) for each in times.values()]


def keystrokes(title, data, roots):
    inside, outside = (Session(data, (root / "Models" / "open.mdl").as_uri()) for root in roots)
    with inside, outside:
        for name, (pattern, character) in TYPED.items():
            times = {inside: [], outside: []}
            for offset in islice(cycle(places(data, pattern)), 40):
                for session, seconds in times.items():
                    seconds += session.type_and_undo(offset, character)
            yield f"a keystroke {name}, {title}", *map(median, times.values()), "1x"


def run():
    root = large_map()
    roots = root, without_map(root)
    yield f"`mdl-ls check`, a map of {FILES:,} files with {MODELS} models", *check_seconds(*roots), "0.75x"
    if packed := max(corpus_files("maps"), key=lambda path: path.stat().st_size, default=None):
        real = extracted(packed)
        in_map, alone, in_archive = check_seconds(real, without_map(real), packed)
        yield "`mdl-ls check`, the largest real map as a folder", in_map, alone, "0.75x"
        yield "`mdl-ls check`, that map packed", in_archive, alone, ""
        yield "`mdl_ls.assets`, that map packed", best_seconds(mdl_ls.assets, packed), None, ""
    yield from keystrokes("a small model whose texture is missing", model("Gone.blp"), roots)
    yield from keystrokes("a model of 1 MB", generated.model(geosets=3, vertices=2500, bones=10, keys=25), roots)
    yield f"indexing {FILES:,} files", best_seconds(lambda: Folder(root).members), None, ""
    finder = Finder(root, DEFAULTS)
    finder.missing("Gone.blp", TEXTURE_EXTENSIONS)
    yield "asking whether they have changed, as the server does each second", best_seconds(finder.is_outdated), None, ""
    (root / "Art" / "0" / "New.blp").touch()
    start = perf_counter()
    Finder(root, DEFAULTS).missing("New.blp", TEXTURE_EXTENSIONS)
    yield "following a new file", perf_counter() - start, None, ""

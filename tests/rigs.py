"""Small models with random skeletons, which use every feature that moves a vertex."""

import math
from random import Random

INTERVALS = ((100, 700), (1000, 1400))
DURATION = 500


def braced(numbers):
    return "{ " + ", ".join(f"{number:.6g}" for number in numbers) + " }"


def _value(random, name):
    if name == "Rotation":
        numbers = [random.gauss(0, 0.3), random.gauss(0, 0.3), random.gauss(0, 0.3), random.choice([1, -1])]
        return braced(number / math.hypot(*numbers) for number in numbers)
    return braced(random.uniform(0.5, 1.5) if name == "Scaling" else random.uniform(-20, 20) for _ in range(3))


def _track(random, name):
    interpolation, is_global = random.choice(["DontInterp", "Linear", "Hermite", "Bezier"]), random.random() < 0.15
    times = sorted(random.sample(range(0, DURATION + 1 if is_global else 1500, 100), random.randint(1, 6)))
    text = f"{name} {len(times)} {{ {interpolation}, {'GlobalSeqId 0,' * is_global}\n"
    for time in times:
        text += f"{time}: {_value(random, name)},\n"
        if interpolation in ("Hermite", "Bezier"):
            text += f"InTan {_value(random, name)}, OutTan {_value(random, name)},\n"
    return text + "}\n"


def _points(random, count):
    return "".join(braced(random.uniform(-50, 50) for _ in range(3)) + ",\n" for _ in range(count))


def _baked_track(random, name):
    """A smooth movement with a key on every frame, as converted models have."""
    interpolation = random.choice(["Linear"] * 9 + ["DontInterp"])
    times = [time for start, end in INTERVALS for time in range(start + random.choice([0, 0, 7]), end + 1, 20)]
    waves = [(random.uniform(0, 0.02), random.uniform(0, 6), random.random() ** 3) for _ in range(3)]
    text = f"{name} {len(times)} {{ {interpolation},\n"
    for time in times:
        numbers = [math.sin(time * speed + phase) * size for speed, phase, size in waves]
        if name == "Rotation":
            numbers = [number / math.hypot(*numbers, 0.7) for number in (*numbers, 0.7)]
        else:
            numbers = [1.2 + number if name == "Scaling" else 20 * number for number in numbers]
        text += f"{time}: {braced(numbers)},\n"
    return text + "}\n"


def baked_rig(seed):
    return random_rig(seed, bones=8, vertices=12, track=_baked_track, ignoring=0.02)


def random_rig(seed, bones=5, vertices=6, track=_track, ignoring=0.15):
    random = Random(seed)
    text = 'Version { FormatVersion 1000, }\nModel "Rig" { }\nSequences {\n'
    text += "".join(f'Anim "Stand" {{ Interval {braced(interval)}, }}\n' for interval in INTERVALS)
    text += f"}}\nGlobalSequences {{ Duration {DURATION}, }}\n"
    groups = "".join(f"Matrices {braced(random.sample(range(bones), size))}," for size in (1, 2, 3))
    text += f"Geoset {{ Vertices {{ {_points(random, vertices)} }} Groups {{ {groups} }}\n"
    text += f"VertexGroup {{ {''.join(f'{random.randrange(3)},' for _ in range(vertices))} }} }}\n"
    text += f"Geoset {{ Vertices {{ {_points(random, vertices)} }} SkinWeights {{\n"
    for _ in range(vertices):
        weights = random.choice([(255, 0, 0, 0), (55, 200, 0, 0), (100, 80, 50, 25)])
        text += ", ".join(map(str, [*random.choices(range(bones), k=4), *weights])) + ",\n"
    text += "} }\n"
    ancestry = random.sample(range(bones), bones)
    for id_ in range(bones):
        elders = ancestry[: ancestry.index(id_)]
        text += f'Bone "{id_}" {{ ObjectId {id_}, Parent {random.choice(elders or [-1])},\n'
        for name in ("Translation", "Rotation", "Scaling"):
            text += f"DontInherit {{ {name} }},\n" * (random.random() < ignoring)
            text += track(random, name) * (random.random() < 0.6)
        text += "}\n"
    return f"{text}PivotPoints {{ {_points(random, bones)} }}\n".encode()

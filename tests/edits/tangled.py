"""Small seeded models in which everything refers to everything, in several layouts."""

import re
from random import Random

from mdl_ls import format_mdl

_EXTENT = "MinimumExtent{-9,-9,-9},MaximumExtent{9,9,9},BoundsRadius %d,"
LAYOUTS = ("tabs", "windows", "one line", "comments")


class _Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.intervals, time = [], self.random.choice([0, 50])
        for _ in range(5):
            self.intervals.append((time, end := time + self.random.randint(20, 200)))
            # Mostly a gap; sometimes the next one touches or overlaps this.
            time = self.random.choice([end + 1, end + 30, end + 30, end + 300, end + 300, end, time + 5])
        self.last = max(end for _, end in self.intervals) + 20

    def numbers(self, width):
        return "{" + ",".join(f"{self.random.uniform(0.1, 1):.3f}" for _ in range(width)) + "}"

    def times(self):
        ends = [time for interval in self.intervals for time in interval]
        return sorted({*self.random.sample(ends, 3), *self.random.sample(range(self.last), self.random.randint(0, 9))})

    def track(self, name, value, kinds=("Linear", "Hermite", "Bezier", "DontInterp")):
        kind, times = self.random.choice(kinds), self.times()
        clock = f"GlobalSeqId {self.random.choice([0, 2])}," if self.random.random() < 0.15 else ""
        curved = kind in ("Hermite", "Bezier")
        keys = "".join(f"{time}:{value()}," + f"InTan {value()},OutTan {value()}," * curved for time in times)
        return f"{name} {len(times)}{{{kind},{clock}{keys}}}"

    def layer(self):
        keyed = self.track("TextureID", lambda: self.random.choice([0, 2, 3]), ["DontInterp"])
        texture = self.random.choice([keyed, "static TextureID 2,", "static TextureID 3,"])
        return f"Layer{{FilterMode Blend,{texture}TVertexAnimId 1,static Alpha 0.50,}}"

    def geoset(self, index, bones):
        count, pick = self.random.randint(6, 30), self.random
        rows = {
            name: f"{name} {count}{{{''.join(self.numbers(width) + ',' for _ in range(count))}}}"
            for name, width in (("Vertices", 3), ("Normals", 3), ("TVertices", 2))
        }
        if pick.random() < 0.4:
            groups = [[id_] for id_ in range(bones)]
            row = pick.choice(["%d,%d,0,0,200,55,0,0,", "{%d,%d,0,0,200,55,0,0},"])
            skin = "".join(row % tuple(pick.sample(range(1, bones - 1), 2)) for _ in range(count))
            binding = f"SkinWeights {count}{{{skin}}}"
        else:
            groups = [pick.sample(range(1, bones), pick.choice([1, 1, 2])) for _ in range(5)]
            binding = "VertexGroup{" + "".join(f"{pick.randrange(1, 5)}," for _ in range(count)) + "}"
        triangles = [",".join(map(str, pick.sample(range(count), 3))) for _ in range(count)]
        size = pick.choice([1, 2, 7, count])
        lists = ["{" + ",".join(triangles[at : at + size]) + "}," for at in range(0, count, size)]
        matrices = "".join("Matrices{" + ",".join(map(str, ids)) + "}," for ids in groups)
        return (
            f"Geoset{{{''.join(rows.values())}{binding}Faces {len(lists)} {count * 3}{{Triangles{{{''.join(lists)}}}}}"
            f"Groups {len(groups)} {sum(map(len, groups))}{{{matrices}}}{_EXTENT % 20}"
            + "".join(f"Anim{{{_EXTENT % (30 + n)}}}" for n in range(5))
            + f"MaterialID {pick.choice([0, 2])},SelectionGroup {index},}}"
        )

    def node(self, kind, id_, parent, own=""):
        name = f"SNDxAB{id_:02}" if kind == "EventObject" else f"{kind}{id_}"
        tracks = [
            self.track(field, lambda width=width: self.numbers(width))
            for field, width in (("Translation", 3), ("Rotation", 4))
            if self.random.random() < 0.4
        ]
        link = "" if parent is None else f"Parent {parent},"
        return f'{kind} "{name}"{{ObjectId {id_},{link}{own}{"".join(tracks)}}}'

    def model(self):
        pick, bones = self.random, 9
        kinds = ["Bone"] * bones + ["Helper"] * 3 + ["Attachment", "RibbonEmitter", "EventObject", "EventObject"]
        order = pick.sample(range(12), 12) + list(range(12, len(kinds)))
        parents = {id_: pick.choice([None, *order[: min(at, 12)][-4:]]) for at, id_ in enumerate(order)}

        def own(kind):
            if kind == "EventObject":
                times = pick.choice([self.times(), [self.intervals[1][0] + 2]])
                return f"EventTrack {len(times)}{{{''.join(f'{time},' for time in times)}}}"
            if kind == "RibbonEmitter":
                return self.track("Visibility", lambda: pick.choice("01"), ["DontInterp"]) + "MaterialID 2,"
            return f"GeosetId {pick.randrange(3)},GeosetAnimId {pick.randrange(2)}," * (kind == "Bone")

        alphas = [self.track("Alpha", lambda: pick.choice(["0", "1", "0.5"])), "static Alpha 0.75,"]
        return "".join(
            [
                'Version{FormatVersion 1000,}Model "Tangled"{NumGeosets 3,NumGeosetAnims 2,NumHelpers 3,NumBones 9,',
                "NumEvents 2,}Sequences 5{",
                *(f'Anim "Stand {n}"{{Interval{{{a},{b}}},}}' for n, (a, b) in enumerate(self.intervals)),
                "}GlobalSequences 3{Duration 500,Duration 600,Duration 700,}Textures 4{",
                *(f'Bitmap{{Image "{n}.blp",}}' for n in range(4)),
                "}Materials 3{",
                *(f"Material{{PriorityPlane {n},{self.layer()}}}" for n in range(3)),
                "}TextureAnims 2{",
                *(f"TVertexAnim{{{self.track('Translation', lambda: self.numbers(3))}}}" for _ in range(2)),
                "}",
                *(self.geoset(index, bones) for index in range(3)),
                *(f"GeosetAnim{{{alpha}GeosetId {n},}}" for alpha, n in zip(alphas, (2, 0), strict=True)),
                *(self.node(kind, id_, parents[id_], own(kind)) for id_, kind in enumerate(kinds)),
                f"PivotPoints {len(kinds)}{{{''.join(self.numbers(3) + ',' for _ in kinds)}}}",
            ]
        )


def tangled_text(seed):
    return _Writer(seed).model().encode()


def tangled(seed):
    data, layout = format_mdl(tangled_text(seed)), LAYOUTS[seed % len(LAYOUTS)]
    if layout == "windows":
        return data.replace(b"\t", b"  ").replace(b"\n", b"\r\n").rstrip()
    if layout == "one line":
        return b" ".join(data.split())
    random = Random(seed)
    endings = [b"\n"] * 6 + [b" // a, b: {1}\n", b"\n// alone\n", b" "]
    return re.sub(b"\n", lambda _: random.choice(endings), data) if layout == "comments" else data

"""Builds MDX files from the format's description alone, with none of the converter's code and none of the schema."""

import struct
from itertools import count

VERSIONS = range(800, 1900, 100)
NONE = b"\xff" * 4


def u32(*numbers):
    return b"".join(struct.pack("<I", number & 0xFFFFFFFF) for number in numbers)


def f32(*numbers):
    return struct.pack(f"<{len(numbers)}f", *numbers)


def chunk(tag, *parts):
    return tag + u32(sum(map(len, parts))) + b"".join(parts)


def sized(*parts):
    return u32(4 + sum(map(len, parts))) + b"".join(parts)


def file(*chunks, version=800):
    return b"MDLX" + chunk(b"VERS", u32(version)) + b"".join(chunks)


def node(name=b"n", id_=0, parent=-1, flags=0, *tracks):
    return sized(name.ljust(80, b"\0"), u32(id_, parent, flags), *tracks)


def one_key(tag, value):
    return tag + u32(1, 0, -1, 0) + value


def chunks_of(data):
    at = 4
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at + 4 : at + 8], "little")
        yield data[at : at + 4], data[at + 8 : end]
        at = end


def _braced(texts):
    return texts[0] if len(texts) == 1 else "{ " + ", ".join(texts) + " }"


class Everything:
    """A model with every field of a version, each with a value of its own. `lines` must all be in its text."""

    def __init__(self, rng, version, animated):
        self.rng, self.version, self.animated = rng, version, animated
        self.lines = []
        self._serial, self._ids, self._tracks = count(rng.randrange(2, 50)), count(), []
        self.data = file(*self._chunks(), version=version)

    def since(self, version, make, *arguments):
        return make(*arguments) if self.version >= version else b""

    def _numbers(self, code, width):
        numbers = [next(self._serial) for _ in range(width)]
        if code == "f":
            numbers = [self.rng.choice([-1, 1]) * (number + self.rng.choice([0.25, 0.5])) for number in numbers]
        numbers = [number % 200 + 2 for number in numbers] if code in "BH" else numbers
        return struct.pack(f"<{width}{code}", *numbers), [str(number) for number in numbers]

    def plain(self, names, code="f", width=1, step=1):
        data = b""
        for name in names.split():
            stored, texts = self._numbers(code, width)
            self.lines.append(f"{name.replace('+', ' ')} {_braced(texts[::step])},")
            data += stored
        return data

    def keys(self, name, tag, code="f", width=1, note=""):
        interpolation, length = self.rng.randrange(4), self.rng.randrange(1, 4)
        self.lines += [f"{name} {length} {{{note}", ("DontInterp,", "Linear,", "Hermite,", "Bezier,")[interpolation]]
        data = tag.encode() + u32(length, interpolation) + self.plain("GlobalSeqId", "i")
        for time in range(-1, length - 1):
            data += u32(time * 1000) + self.plain(f"{time * 1000}:", code, width)
            data += self.plain("InTan OutTan", code, width) if interpolation >= 2 else b""
        return data

    def static(self, name, tag, code="f", width=1, step=1):
        """The fixed value now, and perhaps a track for `tracks` to give out."""
        if self.rng.random() >= self.animated:
            return self.plain(f"static+{name}", code, width, step)
        stored, texts = self._numbers(code, width)
        self._tracks.append(self.keys(name, tag, code, width, "\t// mdx: static=" + ",".join(texts[::step])))
        return stored

    def statics(self, pairs):
        return b"".join(self.static(*pair.split("=")) for pair in pairs.split())

    def color(self, name, tag):
        return self.static(name, tag, "f", 3, -1)

    def tracks(self, pairs=""):
        found, self._tracks = self._tracks, []
        for name, tag, *width in (pair.split("=") for pair in pairs.split()):
            found.append(self.keys(name, tag, "f", int(width[0]) if width else 1))
        self.rng.shuffle(found)
        return b"".join(found)

    def text(self, keyword, size, ending=","):
        text = f"Имя {next(self._serial)}\\x"
        self.lines.append(f'{keyword} "{text}"{ending}')
        return text.encode().ljust(size, b"\0")

    def flags(self, names, always=0):
        """`names` are those of the bits from the lowest up; `-` is a bit without one."""
        chosen = {1 << bit: name for bit, name in enumerate(names.split()) if name != "-" and self.rng.random() < 0.7}
        self.lines += [f"{name}," for name in chosen.values()]
        return u32(always + sum(chosen))

    def choice(self, names, keyword=""):
        number = self.rng.randrange(len(names.split()))
        self.lines.append(f"{keyword}{names.split()[number]},")
        return u32(number)

    def extent(self):
        return self.plain("BoundsRadius") + self.plain("MinimumExtent MaximumExtent", "f", 3)

    def rows(self, tag, keyword, width, length=2):
        self.lines.append(f"{keyword} {length} {{")
        rows = [self._numbers("f", width) for _ in range(length)]
        self.lines += [_braced(texts) + "," for _, texts in rows]
        return (b"" if tag is None else tag + u32(length)) + b"".join(stored for stored, _ in rows)

    def node(self, keyword, kind_bit, own_flags=""):
        id_, ignored = next(self._ids), self.rng.randrange(1, 8)
        words = [word for bit, word in ((1, "Translation"), (2, "Scaling"), (4, "Rotation")) if ignored & bit]
        self.lines += [f"ObjectId {id_},", "DontInherit { " + ", ".join(words) + " },"]
        names = "- - - Billboarded BillboardedLockX BillboardedLockY BillboardedLockZ CameraAnchored - - - - - - - "
        head = self.text(keyword, 80, " {") + u32(id_) + self.plain("Parent", "i")
        tracks = self.tracks("Translation=KGTR=3 Rotation=KGRT=4 Scaling=KGSC=3")
        return sized(head, self.flags(names + own_flags, kind_bit + ignored), tracks)

    def _slots(self):
        shader = self.rng.choice([1, 2, 24])
        names = [
            "TextureID",
            *(f"{name}TextureID" for name in ["Normal", "ORM", "Emissive", "TeamColor", "Reflections"]),
        ]
        data = u32(shader, 6)
        for slot, name in enumerate(names):
            if self.animated:  # Only the fan dialect can animate a slot.
                data += u32(7, slot) + self.keys(name, "KMTF", "i", note="\t// mdx: static=7")
            else:
                data += u32(slot + 10, slot)
                self.lines.append(f"static TextureID {slot + 10} <= {slot},")
        name = {1: "HD_DefaultUnit", 2: "SD_FixedFunction", 24: "HD_Crystal"}[shader]
        self.lines.append(f"ShaderTypeId {shader}," if self.animated else f'Shader "Shader_{name}",')
        return data

    def _layer(self):
        unlit = "Unlit" if self.version >= 900 else "-"
        names = f"Unshaded SphereEnvMap WrapWidth WrapHeight TwoSided Unfogged NoDepthTest NoDepthSet {unlit}"
        return sized(
            self.choice("None Transparent Blend Additive AddAlpha Modulate Modulate2x", "FilterMode "),
            self.flags(names + " BackFacesForShadows AmbientOcclusion"),
            u32(0) if self.version >= 1100 else self.static("TextureID", "KMTF", "i"),
            self.plain("TVertexAnimId CoordId", "i"),
            self.static("Alpha", "KMTA"),
            self.since(900, self.static, "EmissiveGain", "KMTE"),
            self.since(1000, self.static, "FresnelColor", "KFC3", "f", 3),
            self.since(1000, self.statics, "FresnelOpacity=KFCA FresnelTeamColor=KFTC"),
            self.since(1100, self._slots),
            self.tracks(),
        )

    def _material(self):
        two_sided = "TwoSided" if self.version >= 900 else "-"
        return sized(
            self.plain("PriorityPlane", "i"),
            self.flags(f"ConstantColor {two_sided} - SortPrimsNearZ SortPrimsFarZ FullResolution"),
            self.text("Shader", 80) if 900 <= self.version <= 1000 else b"",
            b"LAYS" + u32(2) + self._layer() + self._layer(),
        )

    def _skin(self):
        stored, texts = self._numbers("H" if self.version >= 1400 else "B", 8)
        is_fan = self.animated and self.version >= 1100
        self.lines += ["SkinWeights 1 {", (_braced(texts) if is_fan else ", ".join(texts)) + ","]
        return b"SKIN" + u32(8) + stored

    def _geoset(self):
        kinds = [
            "Points",
            "Lines",
            "LineLoop",
            "LineStrip",
            "Triangles",
            "TriangleStrip",
            "TriangleFan",
            "Quads",
            "QuadStrip",
            "Polygons",
        ]
        self.lines += [f"{kind} {{" for kind in kinds]
        self.lines += ["Faces 10 30 {", "{ 65508, 65509, 65510 },", "VertexGroup {", "254,", "Groups 2 3 {"]
        self.lines += ["Matrices { 5 },", "Matrices { 6, 7 },", "Anim {"]
        return sized(
            self.rows(b"VRTX", "Vertices", 3) + self.rows(b"NRMS", "Normals", 3),
            b"PTYP" + u32(10, *range(10)) + b"PCNT" + u32(10, *[3] * 10),
            b"PVTX" + u32(30) + struct.pack("<30H", *range(65505, 65535)),
            b"GNDX" + u32(2) + b"\x01\xfe" + b"MTGC" + u32(2, 1, 2) + b"MATS" + u32(3, 5, 6, 7),
            self.plain("MaterialID SelectionGroup", "i") + self.flags("- - Unselectable"),
            self.since(900, self.plain, "LevelOfDetail", "i") + self.since(900, self.text, "Name", 80),
            self.extent() + u32(2) + self.extent() + self.extent(),
            self.since(900, self.rows, b"TANG", "Tangents", 4) + self.since(900, self._skin),
            b"UVAS" + u32(2) + self.rows(b"UVBS", "TVertices", 2) + self.rows(b"UVBS", "TVertices", 2),
        )

    def _light(self):
        return sized(
            self.node("Light", 0x200) + self.choice("Omnidirectional Directional Ambient"),
            self.since(1300, self.flags, "ShadowCasting"),
            self.statics("AttenuationStart=KLAS AttenuationEnd=KLAE"),
            self.color("Color", "KLAC") + self.static("Intensity", "KLAI"),
            self.color("AmbColor", "KLBC") + self.static("AmbIntensity", "KLBI"),
            self.since(1200, self.plain, "static+ShadowIntensity"),
            self.since(1300, self.statics, "ShadowCastingStart=KLSS ShadowCastingEnd=KLSE"),
            self.since(1600, self.statics, "QuadraticFalloff=KLQF LinearFalloff=KLLF Damping=KLDA"),
            self.tracks("Visibility=KLAV"),
        )

    def _emitters(self):
        yield chunk(b"PREM", sized(
            self.node("ParticleEmitter", 0x1000, "EmitterUsesMDL EmitterUsesTGA"),
            self.statics("EmissionRate=KPEE Gravity=KPEG Longitude=KPLN Latitude=KPLT"), self.text("Path", 260),
            self.statics("LifeSpan=KPEL InitVelocity=KPES"), self.tracks("Visibility=KPEV"),
        ))  # fmt: skip
        yield chunk(b"PRE2", sized(
            self.node("ParticleEmitter2", 0x1000, "Unshaded SortPrimsFarZ LineEmitter Unfogged ModelSpace XYQuad"),
            self.statics("Speed=KP2S Variation=KP2R Latitude=KP2L Gravity=KP2G"), self.plain("LifeSpan"),
            self.statics("EmissionRate=KP2E Length=KP2N Width=KP2W"),
            self.choice("Blend Additive Modulate Modulate2x AlphaKey"), self.plain("Rows Columns", "i"),
            self.choice("Head Tail Both"), self.plain("TailLength Time"), self.plain("Color Color Color", "f", 3, -1),
            self.plain("Alpha", "B", 3), self.plain("ParticleScaling", "f", 3),
            self.plain("LifeSpanUVAnim DecayUVAnim TailUVAnim TailDecayUVAnim", "i", 3), self.plain("TextureID", "i"),
            self.flags("Squirt"), self.plain("PriorityPlane ReplaceableId", "i"), self.tracks("Visibility=KP2V"),
        ))  # fmt: skip
        if self.version >= 900:
            yield chunk(b"CORN", sized(
                self.node("ParticleEmitterPopcorn", 0x1000, "Unshaded SortPrimsFarZ Unfogged PopcornScaling"),
                self.statics("LifeSpan=KPPL EmissionRate=KPPE Speed=KPPS"), self.static("Color", "KPPC", "f", 3),
                self.static("Alpha", "KPPA"), self.plain("ReplaceableId", "i"), self.text("Path", 260),
                self.text("AnimVisibilityGuide", 260), self.tracks("Visibility=KPPV"),
            ))  # fmt: skip
        yield chunk(b"RIBB", sized(
            self.node("RibbonEmitter", 0x4000), self.statics("HeightAbove=KRHA HeightBelow=KRHB Alpha=KRAL"),
            self.color("Color", "KRCO"), self.plain("LifeSpan"), self.static("TextureSlot", "KRTX", "i"),
            self.plain("EmissionRate Rows Columns MaterialID", "i"), self.plain("Gravity"),
            self.tracks("Visibility=KRVS"),
        ))  # fmt: skip

    def _camera(self):
        camera = sized(
            self.text("Camera", 80, " {") + self.plain("Position", "f", 3),
            self.plain("FieldOfView FarClip NearClip") + self.plain("Position", "f", 3),
            self.tracks(
                "Translation=KCTR=3 Rotation=KCRL Translation=KTTR=3 Visibility=KCVS "
                "FocusDistanceKeys=IDUF FocalLengthKeys=ELAF FStopKeys=PTSF"
            ),
        )
        return camera[:3] + bytes([3 if self.version >= 1800 else 0]) + camera[4:]

    def _shape(self, kind):
        name = ("Box", "Plane", "Sphere", "Cylinder")[kind]
        self.lines.append(f"{name},")
        points = self.rows(None, "Vertices", 3, 1 if name == "Sphere" else 2)
        return (
            self.node("CollisionShape", 0x2000) + u32(kind) + points + (self.plain("BoundsRadius") if kind > 1 else b"")
        )

    def _chunks(self):
        text, plain = self.text, self.plain
        yield chunk(
            b"MODL", text("Model", 80, " {"), text("AnimationFile", 260), self.extent(), plain("BlendTime", "i")
        )
        yield chunk(b"SEQS", text("Anim", 80, " {"), plain("Interval", "i", 2), plain("MoveSpeed"),
                    self.flags("NonLooping"), plain("Rarity"), plain("SyncPoint", "i"), self.extent())  # fmt: skip
        yield chunk(b"GLBS", plain("Duration Duration", "i"))
        yield chunk(b"MTLS", self._material())
        yield chunk(b"TEXS", plain("ReplaceableId", "i"), text("Image", 260), self.flags("WrapWidth WrapHeight"))
        yield chunk(b"TXAN", sized(self.tracks("Translation=KTAT=3 Rotation=KTAR=4 Scaling=KTAS=3")))
        yield chunk(b"GEOS", self._geoset())
        yield chunk(b"GEOA", sized(self.static("Alpha", "KGAO"), self.flags("DropShadow", 2),
                                   self.color("Color", "KGAC"), plain("GeosetId", "i"), self.tracks()))  # fmt: skip
        yield chunk(b"BONE", self.node("Bone", 0x100), plain("GeosetId GeosetAnimId", "i"))
        yield chunk(b"LITE", self._light())
        yield chunk(b"HELP", self.node("Helper", 0))
        yield chunk(b"ATCH", sized(self.node("Attachment", 0x800), text("Path", 260), plain("AttachmentID", "i"),
                                   self.tracks("Visibility=KATV")))  # fmt: skip
        yield chunk(b"PIVT", self.rows(None, "PivotPoints", 3))
        yield from self._emitters()
        yield chunk(b"CAMS", self._camera())
        self.lines += ["EventTrack 2 {", "-5,", "77,"]
        yield chunk(b"EVTS", self.node("EventObject", 0x400), b"KEVT", u32(2), plain("GlobalSeqId", "i"), u32(-5, 77))
        yield chunk(b"CLID", *map(self._shape, range(4)))
        if self.version >= 900:
            yield chunk(b"FAFX", text("FaceFX", 80, " {"), text("Path", 260))
            yield chunk(b"BPOS", self.rows(b"", "Matrices", 12))
        yield chunk(b"DILG", plain("GeosetId", "i"))


CUT_SHAPE = chunk(b"CLID", node(), u32(0), bytes(8))
"""Damages the MDX that it is added to."""

"""The parts of a scene. `editors/preview/src/scene.ts` has the same types, and says what each field means."""

from typing import Literal

from msgspec import Struct

Numbers = tuple[float, ...]
Team = Literal["colour", "glow"] | None


class Part(Struct, frozen=True, rename="camel", omit_defaults=True, cache_hash=True, gc=False):
    """Parts compare by value, which is how an update knows what the page already has. Bytes travel as base64."""


class Keys(Part, frozen=True):
    blend: str
    times: bytes
    values: bytes
    arriving: bytes
    leaving: bytes
    lap: int | None
    played: bytes


class Track(Part, frozen=True):
    under: Numbers
    keys: Keys | None = None


class Extent(Part, frozen=True):
    min: Numbers
    max: Numbers
    radius: float


class Overview(Part, frozen=True):
    name: str
    extent: Extent | None
    not_drawn: tuple[str, ...]


class Sequence(Part, frozen=True):
    name: str
    start: int
    end: int
    looping: bool
    extent: Extent | None


class Texture(Part, frozen=True):
    name: str
    team: Team
    file: str | None
    wrap_width: bool
    wrap_height: bool


class HdLayer(Part, frozen=True):
    normal: Track
    orm: Track
    emissive: Track
    team_colour: Track
    reflections: Track
    emissive_gain: Track
    fresnel_colour: Track
    fresnel_opacity: Track
    fresnel_team_colour: Track


class Layer(Part, frozen=True):
    filter_mode: str
    unshaded: bool
    sphere_env_map: bool
    two_sided: bool
    no_depth_test: bool
    no_depth_set: bool
    wrap_width: bool
    wrap_height: bool
    texture: Track
    alpha: Track
    texture_anim: int | None
    uv_set: int
    hd: HdLayer | None


class Material(Part, frozen=True):
    priority_plane: int
    layers: tuple[Layer, ...]


class Transform(Part, frozen=True):
    translation: Track
    rotation: Track
    scaling: Track


class Mesh(Part, frozen=True):
    positions: bytes
    normals: bytes
    tangents: bytes
    uv_sets: tuple[bytes, ...]
    triangles: bytes
    bones: tuple[int, ...]
    vertex_blends: bytes
    blend_starts: bytes
    blend_bones: bytes
    blend_weights: bytes


class Geoset(Part, frozen=True):
    name: str
    material: int | None
    alpha: Track
    colour: Track
    level_of_detail: int
    extent: Extent | None
    sequence_extents: tuple[Extent | None, ...]


class Particles(Part, frozen=True):
    filter_mode: str
    texture: int | None
    team: Team
    priority_plane: int
    sort_far_first: bool
    line_emitter: bool
    model_space: bool
    xy_quad: bool
    squirt: bool
    head: bool
    tail: bool
    speed: Track
    variation: Track
    latitude: Track
    gravity: Track
    emission_rate: Track
    width: Track
    length: Track
    life_seconds: float
    tail_length: float
    middle: float
    colours: tuple[Numbers, ...]
    alphas: Numbers
    sizes: Numbers
    rows: int
    columns: int
    head_cells: tuple[Numbers, Numbers]
    tail_cells: tuple[Numbers, Numbers]


class Ribbon(Part, frozen=True):
    material: int | None
    height_above: Track
    height_below: Track
    alpha: Track
    colour: Track
    cell: Track
    emission_rate: float
    life_seconds: float
    gravity: float
    rows: int
    columns: int


class Light(Part, frozen=True):
    type: str
    attenuation_start: Track
    attenuation_end: Track
    intensity: Track
    colour: Track
    ambient_intensity: Track
    ambient_colour: Track


class CollisionShape(Part, frozen=True):
    type: str
    points: tuple[Numbers, Numbers]
    radius: float


class Node(Transform, frozen=True):
    name: str
    kind: str
    id: int | None
    parent: int | None
    pivot: Numbers
    dont_inherit: tuple[str, ...]
    billboard: str | None
    visibility: Track
    particles: Particles | None = None
    ribbon: Ribbon | None = None
    light: Light | None = None
    shape: CollisionShape | None = None


class Camera(Part, frozen=True):
    name: str
    position: Numbers
    target: Numbers
    translation: Track
    target_translation: Track
    roll: Track
    field_of_view: float
    near: float
    far: float


class Scene(Part, frozen=True):
    overview: Overview
    sequences: tuple[Sequence, ...]
    textures: tuple[Texture, ...]
    materials: tuple[Material, ...]
    texture_anims: tuple[Transform, ...]
    meshes: tuple[Mesh, ...]
    geosets: tuple[Geoset, ...]
    nodes: tuple[Node, ...]
    cameras: tuple[Camera, ...]

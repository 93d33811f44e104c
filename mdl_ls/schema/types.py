"""The vocabulary that the schema is written in."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct

NAME_BYTES = 79
PATH_BYTES = 259

FIRST_VERSION = 800


class Space(Enum):
    """Things that are numbered from zero, and referred to by number."""

    __hash__ = object.__hash__  # An enum's own is written in Python, and these are keys in many loops.

    SEQUENCE = "sequence"
    GLOBAL_SEQUENCE = "global sequence"
    TEXTURE = "texture"
    MATERIAL = "material"
    TEXTURE_ANIM = "texture animation"
    GEOSET = "geoset"
    GEOSET_ANIM = "geoset animation"
    NODE = "node"
    # These three are numbered within one geoset.
    VERTEX = "vertex"
    MATRIX_GROUP = "matrix group"
    UV_SET = "UV set"


class Type(Struct, frozen=True, eq=False):
    """What one value, or one row of a table, looks like."""

    description: str
    integer: bool = False
    width: int | None = 0
    """How many numbers stand in braces: 0 for no braces, None for any number."""


NOTHING = Type("no value")
INT = Type("a whole number", integer=True)
FLOAT = Type("a number")
STRING = Type("text in quotes")
WORD = Type("a word")
WORDS = Type("words in braces", width=None)
INTS = Type("whole numbers in braces", integer=True, width=None)
INT2 = Type("2 whole numbers in braces", integer=True, width=2)
INT3 = Type("3 whole numbers in braces", integer=True, width=3)
SKIN = Type("8 whole numbers", integer=True, width=8)
VECTOR2 = Type("2 numbers in braces", width=2)
VECTOR3 = Type("3 numbers in braces", width=3)
VECTOR4 = Type("4 numbers in braces", width=4)
COLOR = Type("3 numbers in braces: blue, green, red", width=3)
QUATERNION = Type("4 numbers in braces: a quaternion x, y, z, w", width=4)
MATRIX = Type("12 numbers in braces", width=12)


class Form(Enum):
    """How a field is written."""

    PLAIN = auto()  # Name value,
    STATIC = auto()  # static Name value,
    ANIMATED = auto()  # static Name value, or a track
    TRACK = auto()
    BLOCK = auto()
    TABLE = auto()  # a block of rows


class Role(Enum):
    """What becomes of a field's numbers when the whole model is scaled, turned, moved or mirrored."""

    __hash__ = object.__hash__

    UNMOVED = auto()
    POINT = auto()
    OFFSET = auto()  # from one point to another
    DIRECTION = auto()
    TANGENT = auto()  # a direction, then a sign that says which way the bitangent points
    TURN = auto()
    AXIS_FACTORS = auto()
    LENGTH = auto()  # also a speed or an acceleration
    PER_LENGTH = auto()
    PER_AREA = auto()
    CORNER = auto()  # of a box along the axes
    SHAPE_POINT = auto()  # a point or a corner, as the collision shape has it
    FRAME = auto()  # three axes and a point
    ROLL = auto()


class Heading(Enum):
    """What stands between a block's keyword and its brace. Counts may always be left out."""

    NONE = ("",)
    NAME = ("s",)
    COUNT = ("", "i")
    TWO_COUNTS = ("", "ii")


class Word(Struct, frozen=True):
    """A word that can be a field's value, with the number or bit that it stands for."""

    name: str
    value: int
    help: str


Default = int | float | str | tuple[float, ...] | None
Usual = tuple[str, frozenset[str], bool, frozenset[bytes]]
"""The lines of a field that need no closer look: its name, their shapes, whether they are `static`, and their words."""


class Field(Struct, frozen=True, eq=False, dict=True):
    """One keyword in one kind of block."""

    name: str
    type: Type
    help: str
    form: Form = Form.PLAIN
    kind: "Kind | None" = None
    """What is between the braces, where this can be a block, a table or a track."""
    default: Default = None
    since: int = FIRST_VERSION
    until: int | None = None
    aliases: tuple[str, ...] = ()
    """Spellings of other dialects, all valid."""
    mistakes: tuple[str, ...] = ()
    """Names that tools or people write for this field, and that readers refuse."""
    words: tuple[Word, ...] = ()
    ref: Space | None = None
    optional_ref: bool = False
    """Whether -1 is a valid way to refer to nothing."""
    defines: Space | None = None
    counts: str | None = None
    """The top-level keyword that a `Num...` line counts."""
    required: bool = False
    repeats: bool = False
    also_plain: bool = False
    """Whether some dialect writes the fixed value without `static`."""
    slot: int | None = None
    """The HD texture slot that this field fills when it has no `<=`."""
    choice: str | None = None
    """The group of flags, of which a block has one, that this belongs to. `bit` is then its number."""
    bit: int | None = None
    tag: bytes | None = None
    """The track's tag in MDX."""
    unit: str = ""
    role: Role | None = None
    """Every field of floats has one, but for colours."""
    max_bytes: int | None = None
    extra_shapes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Field({self.name})"

    @cached_property
    def shapes(self) -> frozenset[str]:
        """The shapes of statement, as `syntax.Statement.shape` spells them, that give this field a fixed value."""
        if self.form in (Form.BLOCK, Form.TABLE):
            return frozenset(self.extra_shapes)
        return frozenset((*_shapes(self.type), *self.extra_shapes, *(["w"] if self.type is INT and self.words else [])))

    @property
    def usual(self) -> Usual:
        """A fixed value for what should be a track is never so."""
        shapes = frozenset() if self.form is Form.TRACK else self.shapes
        words = frozenset(word.name.encode() for word in self.words if "w" in shapes)
        return self.name, frozenset(shape for shape in shapes if "w" not in shape), self.wants_static, words

    @cached_property
    def wants_static(self) -> bool:
        return self.form in (Form.STATIC, Form.ANIMATED)

    def accepts(self, shape: str) -> bool:
        return shape in self.shapes or (self.type is INTS and self.form is Form.PLAIN and shape.startswith("{i"))

    def word(self, name: str) -> Word | None:
        return self._words_by_name.get(name)

    @cached_property
    def _words_by_name(self) -> dict[str, Word]:
        return {word.name: word for word in self.words}


def _shapes(type_: Type) -> Iterable[str]:
    if type_ is WORDS:
        return ("{i0}", "{w1}", "{w2}", "{w3}")
    if type_ in (NOTHING, STRING, WORD):
        return [{NOTHING: "", STRING: "s", WORD: "w"}[type_]]
    letters = "i" if type_.integer else "if"
    if type_.width == 0:
        return letters
    widths = range(9) if type_.width is None else [type_.width]
    return [f"{{{letter}{width}}}" for letter in letters for width in widths]


class Kind(Struct, frozen=True, eq=False, dict=True):
    """One kind of block: what may stand between its braces."""

    name: str
    """Unique, unlike keywords: `Anim` opens a "Sequence" in one place and a "GeosetExtent" in another."""
    members: tuple[Field, ...] = ()
    heading: Heading = Heading.NONE
    opaque: bool = False
    """The content is kept, and never checked."""
    bit: int | None = None
    """A node's kind bit in MDX."""
    fields: dict[str, Field] = {}
    """Members by every valid spelling."""
    usual: dict[str, Usual] = {}

    def __post_init__(self) -> None:
        self.fields.update({name: member for member in self.members for name in (member.name, *member.aliases)})
        self.usual.update({name: member.usual for name, member in self.fields.items()})

    def __repr__(self) -> str:
        return f"Kind({self.name})"

    @cached_property
    def heading_shapes(self) -> tuple[str, ...]:
        return tuple(self.heading.value)

    @cached_property
    def listed(self) -> list[Field]:
        """The members that take a number in some space."""
        return [member for member in self.members if member.defines]

    @cached_property
    def misspellings(self) -> dict[str, Field]:
        """Members by the lower case of every spelling and known mistake."""
        return {
            name.lower(): member for member in self.members for name in (member.name, *member.aliases, *member.mistakes)
        }

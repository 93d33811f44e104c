"""How an argument names something in a model."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from mdl_ls.errors import MdlError
from mdl_ls.model import Model, describe, spaces
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import hierarchy
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.syntax import decode
from mdl_ls.wording import counted, listed, numbered, printable

Which = int | str | Target
"""An index, a name, or the very thing that a cursor is on."""

_INDEX = re.compile(r"#?([0-9]{1,10})")
_MOST_LISTED = 20


class Things(ABC):
    """One sort of thing that an argument can name. Editors offer them in a list."""

    noun: str

    @abstractmethod
    def targets(self, model: Model) -> list[Target]: ...

    def numbered(self, model: Model) -> list[tuple[int, Target]]:
        return list(enumerate(self.targets(model)))

    def name(self, model: Model, target: Target) -> str:
        return describe.name(model, target)

    def find(self, model: Model, which: Which) -> Target:
        """Raises `MdlError` unless exactly one fits."""
        if isinstance(which, Target):
            return which
        members = self.numbered(model)
        if isinstance(which, int):
            fitting = [(index, target) for index, target in members if index == which]
        else:
            fitting = self._fitting(model, members, which)
        if len(fitting) == 1:
            return fitting[0][1]
        raise MdlError(self._several(which, fitting) if fitting else self._none(model, members, which))

    def find_all(self, model: Model, several: Iterable[Which]) -> list[Target]:
        """Each once, in the order given."""
        return list(dict.fromkeys(self.find(model, which) for which in several))

    def _fitting(self, model: Model, members: list[tuple[int, Target]], text: str) -> list[tuple[int, Target]]:
        """Text may be an index too, and `#3` is nothing else. Capitals and outer spaces count only to break a tie."""
        number = _INDEX.fullmatch(text)
        by_index = [(index, target) for index, target in members if number and index == int(number[1])]
        if number and text.startswith("#"):
            return by_index
        names = {member: self.name(model, member[1]) for member in members}
        exact = [member for member, name in names.items() if name == text]
        loose = [member for member, name in names.items() if name.strip().casefold() == text.strip().casefold()]
        return list(dict.fromkeys(by_index + (exact or loose)))

    def _several(self, which: int | str, fitting: list[tuple[int, Target]]) -> str:
        indices = [f"#{index}" for index, _ in fitting]
        if len(set(indices)) == 1:
            return f"more than one {self.noun} has the number {which}; give a name, or use the fix of that finding"
        if len(indices) > _MOST_LISTED:
            indices[_MOST_LISTED:] = ["others"]
        return f"{_shown(which)} fits more than one {self.noun}; give {listed(indices, 'or')}"

    def _none(self, model: Model, members: list[tuple[int, Target]], which: int | str) -> str:
        message = f"there is no {self.noun} {_shown(which)}"
        if isinstance(which, int) or _INDEX.fullmatch(which) or not members:
            return f"{message}: the model has {numbered(len(members), self.noun)}"
        meant = spaces.nearest(which, [self.name(model, target) for _, target in members])
        return f"{message}; did you mean {_shown(meant)}?" if meant else message


def _shown(which: int | str) -> str:
    if isinstance(which, int) or _INDEX.fullmatch(which):
        return str(which)
    return f'"{printable(which[:80])}"'


class Members(Things):
    """Those of a space of the whole model. A node's index is its id."""

    def __init__(self, space: Space) -> None:
        self.space, self.noun = space, space.value

    def targets(self, model: Model) -> list[Target]:
        return spaces.members(model, self.space)

    def numbered(self, model: Model) -> list[tuple[int, Target]]:
        if self.space is Space.NODE:
            return list(zip(model[spaces.node_ids], self.targets(model), strict=True))
        return super().numbered(model)

    def name(self, model: Model, target: Target) -> str:
        if target.owner.kind is GEOSET and (own := target.owner.string("Name")):
            return decode(own)
        return super().name(model, target)

    def find(self, model: Model, which: Which) -> Target:
        # An operation may be given thousands of indices, and each must not search them all.
        if isinstance(which, int) and not self._may_be_shared(model):
            return spaces.resolve(model, self.space, which) or super().find(model, which)
        return super().find(model, which)

    def _may_be_shared(self, model: Model) -> bool:
        if self.space is not Space.NODE:
            return False
        nodes = model[hierarchy.nodes]
        return nodes is None or bool(nodes.shared)

    def index(self, model: Model, which: Which) -> int:
        return spaces.index_of(model, self.space, self.find(model, which))

    def indices(self, model: Model, several: Iterable[Which]) -> set[int]:
        return {self.index(model, which) for which in several}

    def described(self, model: Model, several: Iterable[Which]) -> str:
        """For a summary: `Bone "Arm" and Helper "Hand"`, or `7 nodes`."""
        targets = self.find_all(model, several)
        if len(targets) > 3:
            return counted(len(targets), self.noun)
        return listed([self._described(model, target) for target in targets])

    def _described(self, model: Model, target: Target) -> str:
        if target.statement:
            return f"{self.noun} {self.index(model, target)}"
        return describe.described(model, target.owner)


NODES, SEQUENCES, GEOSETS = Members(Space.NODE), Members(Space.SEQUENCE), Members(Space.GEOSET)

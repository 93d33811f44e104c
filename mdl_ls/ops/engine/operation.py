"""The base of every operation, and the one way in which any is run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from inspect import cleandoc
from typing import Any, ClassVar, NamedTuple, Self

import msgspec

from mdl_ls.edits import AnyEdit, Change, mdx_items
from mdl_ls.edits.changes import WholeNumbers
from mdl_ls.edits.model_counts import recounted
from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.queries import Given
from mdl_ls.model.soundness import UNSOUND, is_sound, why_no_model
from mdl_ls.ops.engine.arguments import Argument, arguments_of
from mdl_ls.syntax import Statement
from mdl_ls.syntax.limits import MAX_FILE_BYTES
from mdl_ls.wording import listed, printable

stored_as_text = Given(False)
"""Whether the result is known to be written as MDL, and not as MDX."""
is_unprinted = Given(False)
"""Whether the model is an MDX whose text nobody will see."""


class Result(NamedTuple):
    """What `Operation.edits` gives."""

    edits: Iterable[AnyEdit]
    """After several rounds, the `Passes` itself."""
    summary: str
    """What changed, as the end of a line: `deleted geoset 2`. It is not shown if the edits change nothing."""
    notes: Sequence[str] = ()
    """Further lines, which are always shown."""


class Outcome(NamedTuple):
    """What `Operation.run` gives."""

    passes: Passes
    summary: str
    notes: Sequence[str]

    @property
    def changes(self) -> list[Change]:
        return self.passes.changes

    @property
    def model(self) -> Model:
        """After the changes."""
        return self.passes.model


class Cursor(NamedTuple):
    model: Model
    offset: int
    block: Entity | None
    """The block that `line` opens or stands in. None where there is no line, or the nesting is a guess."""
    line: Statement | None
    """The heading or statement that the cursor is on, or with which its line starts."""

    @property
    def heading(self) -> Entity | None:
        """The block whose heading holds the cursor."""
        return self.block if self.block and self.block.head is self.line else None


class Offer(NamedTuple):
    """A code action that runs an operation as it is given."""

    title: str
    operation: "Operation"
    disabled: str | None = None
    """Why it is not worth choosing, although it has no obstacle."""


class Prompt(NamedTuple):
    """A code action that asks for the arguments that are not given. Its title ends in three dots."""

    title: str
    given: Mapping[str, Any]
    """As JSON, so things go by their indices. An optional argument that is None here is not asked for."""
    disabled: str | None = None


class Operation(msgspec.Struct, frozen=True):
    """A subclass's fields are its arguments, and its docstring is its help: one line, then paragraphs of Markdown."""

    one_of: ClassVar[tuple[str, ...]] = ()
    """Optional fields, of which exactly one must be given."""
    needs_sound_model: ClassVar[bool] = True
    """False only if nothing outside the block that it rewrites can matter."""
    action_kind: ClassVar[str] = "refactor.rewrite"
    cost: ClassVar[float] = 2
    """About how many checks of a file it takes as long as. That decides when a folder is worth several processes."""

    def obstacle(self, model: Model) -> str | None:
        """Why it cannot be done, as far as that is cheap to tell. An `MdlError`, as from a name, counts as one too."""
        return None

    def edits(self, model: Model) -> Result:
        """Called only without an obstacle, and may still refuse with `MdlError`. `Num...` lines are mended for it."""
        raise NotImplementedError

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterable[Offer | Prompt]:
        """Its code actions. Editors ask whenever the cursor moves, also in a broken model, so this must be cheap."""
        return ()

    @classmethod
    def command(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "-", cls.__name__).lower()

    @classmethod
    def help(cls) -> str:
        return cleandoc(cls.__doc__ or "")

    @classmethod
    def purpose(cls) -> str:
        return cls.help().partition("\n")[0]

    @classmethod
    def arguments(cls) -> tuple[Argument, ...]:
        return arguments_of(cls)

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """From values as `Argument.read` takes them. Raises `MdlError` for one that is wrong or missing."""
        arguments = {argument.name: argument for argument in cls.arguments()}
        for name in given:
            if name not in arguments:
                raise MdlError(f"`{cls.command()}` has no argument `{printable(name[:80])}`")
        for name, argument in arguments.items():
            if argument.required and given.get(name) is None:
                raise MdlError(f"`{cls.command()}` needs `{name}`")
        values = {name: argument.read(given.get(name)) for name, argument in arguments.items()}
        if cls.one_of and sum(values[name] != arguments[name].default for name in cls.one_of) != 1:
            names = listed([f"`{name}`" for name in cls.one_of], "or")
            raise MdlError(f"`{cls.command()}` needs exactly one of {names}")
        return cls(**values)

    def checked(self) -> Self:
        """With values of the declared types, which a struct does not see to by itself."""
        return self.of(msgspec.structs.asdict(self))

    @classmethod
    def unfit(cls, model: Model) -> str | None:
        """Why it cannot be done to this model, whatever the arguments."""
        return why_no_model(model) or (UNSOUND if cls.needs_sound_model and not model[is_sound] else None)

    def why_not(self, model: Model) -> str | None:
        try:
            return self.unfit(model) or self.obstacle(model)
        except MdlError as error:
            return str(error)

    def run(self, model: Model) -> Outcome:
        """Raises `MdlError` with what stands in the way."""
        operation = self.checked()
        if reason := operation.why_not(model):
            raise MdlError(reason)
        edits, summary, notes = operation.edits(model)
        passes, edits = Passes(model), edits if isinstance(edits, Passes) else list(edits)
        passes.add(edits)
        if not _reads_as_before(model, edits):
            passes.add(recounted(passes.model, model[spaces.block_counts], passes.model[spaces.block_counts]))
            _require_whole(model, passes)
        return Outcome(passes, summary, notes)

    def changes(self, model: Model) -> list[Change]:
        """For a fix: `Fix(title, SortNodes().changes)`."""
        return self.run(model).changes


def _reads_as_before(model: Model, edits: Passes | list[AnyEdit]) -> bool:
    if isinstance(edits, Passes) or not all(isinstance(edit, WholeNumbers) for edit in edits):
        return False
    return model.tree.size + sum([len(edit.text) for edit in edits]) <= MAX_FILE_BYTES


def _require_whole(before: Model, passes: Passes) -> None:
    after = passes.model
    if after.tree.refusal:
        raise MdlError(f"the result could not be read again: {after.tree.refusal.message}")
    if before[is_sound] and not after[is_sound]:
        raise MdlError("the result could not be read again, so nothing was changed")
    mdx_items.require_kept(before.tree, passes, after.tree)

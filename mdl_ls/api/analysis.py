"""Follows one model through its versions, and gives the reports that the user has asked for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mdl_ls.api.named_files import NAMING_BLOCKS, missing_file, paths_of_nodes
from mdl_ls.api.rule_selection import Selection
from mdl_ls.api.settings import DEFAULTS, Settings
from mdl_ls.api.sources.finder import Finder, finder_for_model
from mdl_ls.api.texture_files import flaws_by_image
from mdl_ls.game_paths import TEXTURE_EXTENSIONS
from mdl_ls.model import Given, Model
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.rules import Checker, Report
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.checker import in_order, slow_reports, still_placed
from mdl_ls.rules.engine.file_index import FileIndex
from mdl_ls.rules.engine.suppression import unsuppressed
from mdl_ls.rules.text.binary import without_follow_ons
from mdl_ls.rules.text.syntax import INPUT_LIMIT
from mdl_ls.schema.materials import TEXTURES
from mdl_ls.syntax import Tree


def _checker_for(settings: Settings, codes: frozenset[str]) -> Checker:
    if settings.preset == "hive":
        from mdl_ls.rules.hive.checker import HiveChecker  # Only those who ask for the preset wait for it.

        return HiveChecker(codes)
    return Checker(codes=codes)


class Analysis:
    def __init__(
        self, settings: Settings = DEFAULTS, path: Path | None = None, exhaustive: bool = False, summing: bool = False
    ) -> None:
        """With `exhaustive`, no rule stops after some number of findings. `summing` is `SUMS_DEAD_KEYS`."""
        self.settings = settings
        self.path = path
        self._selection = Selection(settings)
        self._checker = _checker_for(settings, self._selection.enabled)
        self._model: Model | None = None
        self.finder = finder_for_model(path, settings)
        self._flaw_of = flaws_by_image(self.finder)
        self._files: FileIndex | None = None
        self._given: dict[Given[Any], Any] = {
            inputs.DIALECT: settings.dialect,
            inputs.EXHAUSTIVE: exhaustive,
            inputs.SUMS_DEAD_KEYS: summing,
        }

    def check(self, tree: Tree) -> tuple[Model, list[Report]]:
        """The reports of all checks, in the order of the text."""
        model, reports = self.check_quickly(tree)
        return model, merged(model, reports, self.check_slowly(model))

    def check_slowly(self, model: Model) -> list[Report]:
        """What `check_quickly` left out. It may run in another thread."""
        return self.selected(slow_reports(self._checker.slow_checks, model))

    def check_quickly(self, tree: Tree) -> tuple[Model, list[Report]]:
        model = self._model = Model(tree, self._model, self._given)
        # In a map that would cost a look at each of its folders. The server asks about those between keystrokes.
        if self._files is not None and not self.finder.map and any(model.replaced((TEXTURES,))):
            self.look_again()
        if self.finder.can_tell:
            if self._files is None or any(model.replaced(NAMING_BLOCKS)):
                self._files = self._index_files(model)
            model.give(inputs.FILES, self._files)
        model.give(inputs.TEXTURE_FLAW, self._flaw_of)
        return model, self.selected(unsuppressed(model, without_follow_ons(model, self._checker.check(model))))

    def look_again(self) -> None:
        """Files may have come or gone. The next check redoes only what follows from that."""
        self.finder, self._files = Finder(self.path, self.settings), None
        self._flaw_of = flaws_by_image(self.finder)

    def _index_files(self, model: Model) -> FileIndex:
        images = {stored_path(bitmap, "Image") for block in model.blocks(TEXTURES) for bitmap in block.children}
        answers = {image: self.finder.missing(image, TEXTURE_EXTENSIONS) for image in images}
        paths = {
            named.written: missing for named in paths_of_nodes(model) if (missing := missing_file(named, self.finder))
        }
        return FileIndex({image: missing for image, missing in answers.items() if missing}, paths)

    def selected(self, reports: list[Report]) -> list[Report]:
        rate = self._selection.severity
        return [
            report if severity is report.severity else replace(report, severity=severity)
            for report in reports
            if (severity := rate(report.rule.code, report.severity))
        ]


def merged(model: Model, quick: list[Report], slow: list[Report]) -> list[Report]:
    """The slow reports may be of an earlier version. Those whose text has changed since are left out."""
    kept = unsuppressed(model, without_follow_ons(model, still_placed(model, slow))) if slow else []
    return in_order(model, quick + kept) if kept else quick


def most_important(reports: list[Report], limit: int) -> list[Report]:
    """At most `limit` reports, in their order, with a last one that says how many were left out."""
    if len(reports) <= limit:
        return reports
    ranked = sorted(reports, key=lambda report: report.severity.rank)
    kept, first_left = set(ranked[: limit - 1]), ranked[limit - 1]
    message = f"{len(reports) - len(kept):,} more findings are not shown; the limit is {limit:,} for one file"
    return [
        *(report for report in reports if report in kept),
        INPUT_LIMIT.at(first_left.span, message, severity=first_left.severity),
    ]

"""Builds the page whenever hatchling builds a package. Without a working npm, the package has all but the page."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SECONDS = 300
# An npm that cannot reach its registry would otherwise hold up the installation for minutes.
_INSTALL = "ci --omit=dev --ignore-scripts --no-audit --no-fund --fetch-retries=0 --fetch-timeout=60000"


def build_page(folder: Path) -> None:
    def npm(arguments: str) -> None:
        # On Windows it is `npm.cmd`, which only `which` finds.
        command = [shutil.which("npm") or "npm", *arguments.split()]
        subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL, timeout=_SECONDS)

    installed = folder / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (folder / "package-lock.json").stat().st_mtime:
        npm(_INSTALL)
    npm("run --silent build")


class PageHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            build_page(Path(self.root, "editors", "preview"))
        except (OSError, subprocess.SubprocessError) as error:
            self.app.display_warning(f"The preview's page was not built, which needs Node.js and npm: {error}")

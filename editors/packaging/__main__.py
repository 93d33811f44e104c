"""Builds dist/mdl-ls-TARGET.vsix for each target named."""

import argparse
import json
import re
import shutil
import tomllib
from pathlib import Path

from editors.packaging import runtime
from editors.packaging.runtime import LINUX, ROOT, TARGETS, run

EXTENSION = ROOT / "editors" / "vscode"
PAGE = ROOT / "mdl_ls" / "hosting" / "built"
UNIVERSAL = "universal"
MAX_BYTES = 40_000_000
_CLIENT = ("README.md", "language-configuration.json", "dist/extension.js", "generated/*")


def _javascript_licences() -> dict[str, list[Path]]:
    inputs = json.loads((EXTENSION / "dist/inputs.json").read_bytes())["inputs"]
    folders = {EXTENSION / match[0] for name in inputs if (match := re.match(r".*node_modules/(@[^/]+/)?[^/]+", name))}
    manifests = {folder: json.loads((folder / "package.json").read_bytes()) for folder in folders}
    return {
        f"{manifest['name']}-{manifest['version']}": [
            *folder.glob("[Ll][Ii][Cc][Ee][Nn]*"),
            *folder.glob("thirdparty*"),
        ]
        for folder, manifest in manifests.items()
    }


def _notices(licences: dict[str, list[Path]]) -> str:
    parts = ["This package includes the following software, each under its own licence.\n"]
    for name, files in sorted(licences.items()):
        if not files:
            raise SystemExit(f"found no licence for {name}")
        parts += [f"{'=' * 80}\n{name}: {file.name}\n\n{file.read_text('utf-8', 'replace')}" for file in sorted(files)]
    return "\n".join(parts)


def _manifest() -> str:
    manifest = json.loads((EXTENSION / "package.json").read_bytes())
    manifest["version"] = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    for key in ("scripts", "dependencies", "devDependencies", "prettier"):
        del manifest[key]
    return json.dumps(manifest, indent=2)


def package(name: str) -> Path:
    stage, vsix = ROOT / "build" / "vsix" / name, ROOT / "dist" / f"mdl-ls-{name}.vsix"
    shutil.rmtree(stage, ignore_errors=True)
    for source in [path for pattern in _CLIENT for path in EXTENSION.glob(pattern)]:
        copy = stage / source.relative_to(EXTENSION)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
    shutil.copytree(PAGE, stage / "dist" / "preview")
    (stage / "package.json").write_text(_manifest(), "utf-8")
    (stage / ".vscodeignore").touch()  # All that is staged goes in.
    licences = _javascript_licences() | {"three.js": [*PAGE.glob("three*")]}
    options = ["--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", str(vsix)]
    if target := TARGETS.get(name):
        runtime.fetch(LINUX)  # It compiles the bytecode for every target.
        runtime.fetch(target)
        runtime.build(target, stage / "python")
        shutil.copytree(EXTENSION / "bin", stage / "bin")
        licences |= runtime.licences(target, stage / "python")
        options += ["--target", name]
    (stage / "THIRD-PARTY-LICENSES.txt").write_text(_notices(licences), "utf-8")
    vsix.parent.mkdir(exist_ok=True)
    run(EXTENSION / "node_modules/.bin/vsce", "package", *options, cwd=stage)
    return vsix


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=[*TARGETS, UNIVERSAL])
    for name in parser.parse_args().targets:
        if (size := package(name).stat().st_size) > MAX_BYTES:
            raise SystemExit(f"the {name} package has {size:,} bytes, and may have {MAX_BYTES:,}")


if __name__ == "__main__":
    main()

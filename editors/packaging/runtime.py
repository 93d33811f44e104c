"""A CPython from conda-forge, cut down to what mdl-ls needs, with mdl-ls installed in it."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "build" / "tools"
VERSION = "3.12"


@dataclass(frozen=True)
class Target:
    name: str
    """As VS Code calls it."""
    conda_platform: str
    wheel_platform: str
    stdlib: str
    files: dict[str, str]
    """Patterns in the conda environment, and the file or folder (ending in `/`) that each is copied to."""
    packages: tuple[str, ...]
    """The conda packages that those files come from."""

    @property
    def environment(self) -> Path:
        return TOOLS / f"python-{self.conda_platform}"


LINUX = Target(
    "linux-x64",
    "linux-64",
    "x86_64-manylinux_2_28",
    f"lib/python{VERSION}",
    {
        f"bin/python{VERSION}": "bin/python3",
        "lib/libz.so.1": "lib/",
        "lib/libffi.so.8": "lib/",
        "lib/libbz2.so.1.0": "lib/",
    },
    ("python", "libzlib", "libffi", "bzip2"),
)
WINDOWS = Target(
    "win32-x64",
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    {
        "python.exe": "./",
        "python3*.dll": "./",
        "vcruntime140.dll": "./",
        "vcruntime140_1.dll": "./",
        "Library/bin/zlib.dll": "./",
        "DLLs/*.pyd": "DLLs/",
        "Library/bin/ffi-8.dll": "DLLs/",  # Without conda's activation, a library must sit beside its module.
        "Library/bin/libbz2.dll": "DLLs/",
    },
    ("python", "vc14_runtime", "libzlib", "libffi", "bzip2"),
)
TARGETS = {target.name: target for target in (LINUX, WINDOWS)}

# Packages that nothing here imports, and native modules whose libraries are not shipped.
_UNUSED_STDLIB = """
    __pycache__ site-packages test config-* curses dbm distutils ensurepip idlelib lib2to3 pydoc_data sqlite3 tkinter
    turtle* unittest venv wsgiref xml xmlrpc _crypt.* _ctypes_test.* _curses* _elementtree.* _hashlib.* _lzma.*
    _msi.* _sqlite3.* _ssl.* _test* _tkinter.* _uuid.* _xx* nis.* ossaudiodev.* pyexpat.* readline.* xx*
"""
_UNUSED_INSTALLED = """
    bin .lock numpy/f2py numpy/_core/include numpy/_core/lib numpy/random/_examples **/tests **/*.pyi **/*.lib **/*.a
    *.dist-info/direct_url.json *.dist-info/uv_*.json *.dist-info/RECORD
"""
# Pillow's modules for fonts, colour profiles, Tk, AVIF and WebP, and the libraries that only they need.
_UNUSED_OF_PILLOW = """
    PIL/_avif.* PIL/_imagingcms.* PIL/_imagingft.* PIL/_imagingtk.* PIL/_webp.*
    pillow.libs/libavif* pillow.libs/libbrotli* pillow.libs/libfreetype* pillow.libs/libharfbuzz* pillow.libs/liblcms*
    pillow.libs/libpng* pillow.libs/libsharpyuv* pillow.libs/libwebp*
"""


def run(*command: object, cwd: Path = ROOT) -> None:
    subprocess.run([str(part) for part in command], cwd=cwd, check=True)


def _remove(folder: Path, patterns: str) -> None:
    for path in [path for pattern in patterns.split() for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _copy_python(target: Target, folder: Path) -> None:
    unused = shutil.ignore_patterns(*_UNUSED_STDLIB.split())
    shutil.copytree(target.environment / target.stdlib, folder / target.stdlib, ignore=unused)
    for pattern, destination in target.files.items():
        sources = [path for path in target.environment.glob(pattern) if not unused(path.parent, [path.name])]
        if not sources:
            raise FileNotFoundError(target.environment / pattern)
        for source in sources:
            copy = folder / destination / source.name if destination.endswith("/") else folder / destination
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
    if target is LINUX:
        run("strip", folder / "bin/python3", *(folder / target.stdlib).glob("lib-dynload/*.so"))


def _install_server(target: Target, site_packages: Path) -> None:
    # Unlike pip, uv reads each requirement's conditions as the target system would.
    options = {
        "--target": site_packages,
        "--python": LINUX.environment / "bin/python3",
        "--python-platform": target.wheel_platform,
        "--constraints": Path(__file__).with_name("constraints.txt"),
        "--link-mode": "copy",
        "--reinstall-package": "mdl-ls",
    }
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", *(f"{k}={v}" for k, v in options.items()), ROOT)
    _remove(site_packages, _UNUSED_INSTALLED + _UNUSED_OF_PILLOW)


def build(target: Target, folder: Path) -> None:
    _copy_python(target, folder)
    stdlib = folder / target.stdlib
    _install_server(target, stdlib / "site-packages")
    # A package does not keep the times of its files, by which Python usually tells that bytecode is current.
    options = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-s", folder]
    run(LINUX.environment / "bin/python3", "-I", "-m", "compileall", *options, stdlib)
    if target is LINUX:  # These load native libraries, and none of them at the server's start.
        run(folder / "bin/python3", "-I", "-c", "import bz2, mpq, PIL.Image")


def licences(target: Target, folder: Path) -> dict[str, list[Path]]:
    """The licence files of everything in a built runtime, by name and version."""
    found = {}
    for path in (target.environment / "conda-meta").glob("*.json"):
        record = json.loads(path.read_bytes())
        if record["name"] in target.packages:
            files = (target.environment / "licenses" / record["name"]).rglob("*")
            found[f"{record['name']}-{record['version']}"] = [file for file in files if file.is_file()]
    for info in (folder / target.stdlib / "site-packages").glob("*.dist-info"):
        if not info.name.startswith("mdl_ls-"):
            found[info.stem] = [path for path in info.rglob("*") if path.is_file() and _is_licence(path, info)]
    return found


def _is_licence(path: Path, info: Path) -> bool:
    return any(word in str(path.relative_to(info)).lower() for word in ("licen", "copying", "notice"))


def fetch(target: Target) -> None:
    """Installs the target's CPython under build/, once, with licences, which conda leaves in its cache."""
    kept = target.environment / "licenses"
    if not kept.exists():
        shutil.rmtree(target.environment, ignore_errors=True)
        where = ["--prefix", target.environment, "--platform", target.conda_platform]
        run("micromamba", "create", "--yes", "--quiet", *where, "--channel", "conda-forge", f"python={VERSION}")
    for path in (target.environment / "conda-meta").glob("*.json"):
        record = json.loads(path.read_bytes())
        if record["name"] in target.packages and not (kept / record["name"]).exists():
            source = Path(record["extracted_package_dir"], "info", "licenses")
            shutil.copytree(source, kept / record["name"], ignore=shutil.ignore_patterns("*.DOCX", "*.RTF"))

"""Which of a map's files a path or a text may mean. In doubt it is all of them, lest one be called unused."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from mdl_ls.api.sources.layers import layer_of
from mdl_ls.game_paths import MODEL, TEXTURE, USUAL_EXTENSION, GamePath, game_path, path_bytes, path_text
from mdl_ls.mapdata.cursor import MAX_PATH_BYTES
from mdl_ls.mapdata.imports import IMPORT_FOLDERS

_ENDS_A_PATH = bytes(range(32)) + b"\"'=,;[]|%\xff"
_AS_LINES = bytes.maketrans(_ENDS_A_PATH + b"/", b"\n" * len(_ENDS_A_PATH) + b"\\")
_CHUNK_BYTES = 2**20
_COMPANIONS = {
    MODEL: re.compile(r"(?:_v1)?(?:_portrait)?(?:_v1)?\Z"),
    TEXTURE: re.compile(r"(?:_diffuse|_normal|_orm|_emissive)?\Z"),
}
"""What the game adds to a name: for the expansion's model, a portrait, and the maps of an HD texture."""
_VARIATION = re.compile(r"\d{0,3}[ds]?\Z")
"""A dead tree ends in D, and a stump in S."""
_LONGEST_ENDING = 16
_LAST_STEP = re.compile(r"\\([^\\\n]+?\.blp)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")

_Table = Mapping[str, list[GamePath]]


def _pieces(data: bytes) -> str:
    """In lower case, with one extension for each kind of file, and with a line break wherever a path may end."""
    lines = data.removeprefix(BOM_UTF8).translate(_AS_LINES).replace(b"\\\\", b"\\")
    text = path_text(lines).casefold().replace(".w3mod:", ".w3mod\\")
    for extension, usual in USUAL_EXTENSION.items():
        if extension != usual:
            text = text.replace(extension, usual)
    return text


def _chunks(data: bytes) -> Iterator[str]:
    """They overlap by more than any path, so that memory does not follow the size of the file."""
    for start in range(0, len(data), _CHUNK_BYTES):
        yield _pieces(data[start : start + _CHUNK_BYTES + MAX_PATH_BYTES])


def _key(path: str) -> str:
    """A name with a comma or an apostrophe is known by its longest piece."""
    return max(_pieces(path_bytes(path)).split("\n"), key=len).strip()


def _split(key: str) -> tuple[str, str]:
    """The stem and the extension."""
    stem, dot, extension = key.rpartition(".")
    return (stem, dot + extension) if dot and "\\" not in extension else (key, "")


def kind_of(name: str) -> str:
    """The extension that stands for all files of this one's kind."""
    extension = _split(name)[1]
    return USUAL_EXTENSION.get(extension, extension)


def plain_stems(stem: str) -> set[str]:
    """With it, the names from which the game derives this model's: a portrait's, and a variation's."""
    return {stem, _without(_COMPANIONS[MODEL], stem), _without(_VARIATION, stem)}


def _without(ending: re.Pattern[str], stem: str) -> str:
    """Only the end is searched, however long the name."""
    return stem[:-_LONGEST_ENDING] + ending.sub("", stem[-_LONGEST_ENDING:], 1)


class NameIndex:
    def __init__(self, paths: Iterable[GamePath]) -> None:
        self._exact = defaultdict[str, list[GamePath]](list)
        """By path. A portrait is under its model's too, and a file in a `.w3mod` folder under its plain twin's."""
        self._varied = defaultdict[str, list[GamePath]](list)
        self._loose = defaultdict[str, list[GamePath]](list)
        """By what code may write: no extension, or no number."""
        self._by_name = defaultdict[str, list[tuple[str, GamePath]]](list)
        """With the folder of each."""
        for path in paths:
            for spelling in {path, path[len(layer_of(path)) :]}:
                self._add(_key("\\".join(spelling)), path)
        self._in_order = sorted(self._exact)

    def _add(self, key: str, path: GamePath) -> None:
        stem, extension = _split(key)
        for base in {stem, _without(_COMPANIONS[extension], stem)} if extension in _COMPANIONS else (stem,):
            self._exact[base + extension].append(path)
            self._loose[base].append(path)
            folder, _, name = base.rpartition("\\")
            for spelling in (name, name + extension) if folder else ():
                self._by_name[spelling].append((folder, path))
        if extension == MODEL:
            self._varied[_without(_VARIATION, stem) + MODEL].append(path)
            self._loose[_without(_VARIATION, stem)].append(path)
        if (unnumbered := stem.rstrip("0123456789")) != stem:
            self._loose[unnumbered].append(path)

    def meant_by(self, written: bytes, kind: str, has_variations: bool = False) -> list[GamePath]:
        """For a field that holds a path to this kind of file."""
        whole = _key("\\".join(game_path(written)))
        keys = {_split(whole)[0] + kind, whole + kind}
        tables = (self._exact, self._varied) if has_variations else (self._exact,)
        found = [path for table in tables for key in keys for path in table.get(key, ())]
        return found if found or whole.isprintable() else self._in_any_code_page(keys)

    def _in_any_code_page(self, keys: set[str]) -> list[GamePath]:
        """On disk, a name in a legacy code page has become one in Unicode, and nothing says which."""
        return [path for key in keys for path in self._by_outline.get(_outline(key), ())]

    @cached_property
    def _by_outline(self) -> _Table:
        table = defaultdict[str, list[GamePath]](list)
        for key, paths in self._exact.items():
            table[_outline(key)] += paths
        return table

    def in_prose(self, data: bytes) -> set[GamePath]:
        """Whole paths only, since a unit that is called Wisp says nothing of `Wisp.mdx`."""
        return {path for chunk in _chunks(data) for path in _look_up(self._exact, _words(chunk))}

    def in_code(self, data: bytes, *more: _Table) -> set[GamePath]:
        """A script or a table may leave out the extension, or put a path together from its parts."""
        found, names, folders = set[GamePath](), set[str](), set[str]()
        for words in map(_words, _chunks(data)):
            for table in (self._exact, self._loose, *more):
                found.update(_look_up(table, words))
            names |= self._by_name.keys() & words
            folders |= self._folders & words
            for start in (word for word in words if "\\" in word):
                found.update(self._starting_with(start))
        folders = {folder.removesuffix("\\") for folder in folders}
        return found.union(path for name in names for folder, path in self._by_name[name] if folder in folders)

    @cached_property
    def _folders(self) -> set[str]:
        return {folder + end for places in self._by_name.values() for folder, _ in places for end in ("", "\\")}

    def _starting_with(self, start: str) -> Iterator[GamePath]:
        """The editor's own folder holds nearly everything, so it says nothing without a name."""
        if start not in IMPORT_FOLDERS:
            index = bisect_left(self._in_order, start)
            while index < len(self._in_order) and self._in_order[index].startswith(start):
                yield from self._exact[self._in_order[index]]
                index += 1

    def in_table(self, data: bytes) -> set[GamePath]:
        """An `.slk` or a `.txt`, which may stand in for object data."""
        return self.in_code(data, self._varied)

    def in_effect(self, data: bytes) -> set[GamePath]:
        """A Popcorn effect. Nothing marks the ends of its paths, so a texture's name is enough."""
        names = {name for chunk in _chunks(data) for name in _LAST_STEP.findall(chunk)}
        found = {path for name in names for _, path in self._by_name.get(name, ())}
        return found.union(_look_up(self._exact, names), self.in_prose(data))


def _outline(key: str) -> str:
    return _NOT_ASCII.sub("?", key)


def _words(pieces: str) -> set[str]:
    return set(map(str.strip, pieces.split("\n"))) - {""}


def _look_up(table: _Table, words: set[str]) -> Iterator[GamePath]:
    return (path for word in table.keys() & words for path in table[word])

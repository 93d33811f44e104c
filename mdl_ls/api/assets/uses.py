"""What uses each file of a map."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from mdl_ls.api.assets.map_data import MapData
from mdl_ls.api.assets.model_paths import PathsOfModels
from mdl_ls.api.assets.name_index import NameIndex, kind_of, plain_stems
from mdl_ls.api.files import PACKED_SUFFIXES
from mdl_ls.api.settings import Settings
from mdl_ls.api.sources import stock
from mdl_ls.api.sources.finder import Finder
from mdl_ls.api.sources.layers import layer_of
from mdl_ls.api.sources.maps import GameMap, map_of
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import (
    EFFECT,
    MODEL,
    MODEL_EXTENSIONS,
    SAME_KIND,
    TEXTURE,
    TEXTURE_EXTENSIONS,
    GamePath,
    game_path,
    stem_of,
)
from mdl_ls.mapdata.art import ART_FIELDS, DISABLED_ICON, SHADOW_FIELDS, SHADOWS, VARIATIONS
from mdl_ls.mapdata.cursor import MAX_PATH_BYTES
from mdl_ls.mapdata.files import STRING_FILES
from mdl_ls.mapdata.imports import IMPORT_LISTS
from mdl_ls.mapdata.info import INFO_FILE
from mdl_ls.mapdata.objects import OBJECT_FILES
from mdl_ls.syntax import excerpt
from mdl_ls.syntax.signatures import is_wide_text, without_utf16
from mdl_ls.wording import and_more

THE_GAME = "(the game)"
PERHAPS_THE_GAME = "(the game, if it has this path)"

_OWN_FILE = re.compile(r"war3(map|campaign).*|\(.*\)|(conversation|filealiases)\.json|(common|blizzard)\.j|\w\.mpq")
"""At the root. The last is the archive of a tileset."""
_ASSETS = (*SAME_KIND, ".fdf", ".toc", ".ttf", ".otf", ".ai", ".slk")
_FACES = (".facefx", ".animset")
"""How their extensions start. The game derives their names from each other, and how is not known."""
_OTHER_STOCK_FOLDERS = (
    "custom_v0", "custom_v1", "font", "fonts", "melee_v0", "melee_v1", "scripts", "sharedfx", "sound",
)  # fmt: skip
"""Those that hold no models."""
_EXTENSIONS = {MODEL: MODEL_EXTENSIONS, TEXTURE: TEXTURE_EXTENSIONS}
_READERS: dict[str, Callable[[NameIndex, bytes], set[GamePath]]] = {
    **dict.fromkeys((".j", ".lua", ".ai", ".fdf", ".toc"), NameIndex.in_code),
    **dict.fromkeys((".slk", ".txt"), NameIndex.in_table),
    **dict.fromkeys((".wts", ".w3i", ".w3f", ".w3l", ".w3s", ".wtg", ".wct"), NameIndex.in_prose),
    EFFECT: NameIndex.in_effect,
}
_CONVERSATIONS = "conversation.json"
"""Any other JSON is some tool's, and may well be a list of all imports."""


class Uses:
    def __init__(self, data: MapData, finder: Finder, paths_of: PathsOfModels, settings: Settings) -> None:
        self._data, self._finder, self._paths_of = data, finder, paths_of
        self._index = NameIndex(data.members)
        self.users = defaultdict[GamePath, set[str]](set)
        self._unread: dict[str, None] = {}
        """Files that may name others, and cannot be read whole."""
        self._gather(data, "")
        if data.is_campaign:
            self._gather_from_maps()
        self._add_disabled_icons()
        for path in data.members.keys() - self.users.keys():
            if user := self._game_as_user(path):
                self.users[path].add(user)
        unnamed = {path for path in self._unnamed_imports() if not settings.excludes(data.map.source.locate(path))}
        self.unused = set() if self._unread else unnamed
        self.notice = None
        if self._unread and unnamed:
            first, others = excerpt(next(iter(self._unread)), 80), and_more(len(self._unread) - 1, "file")
            self.notice = f'no file is known to be unused, since "{first}"{others} cannot be read'

    def _unnamed_imports(self) -> list[GamePath]:
        """A folder may also hold notes, sources and settings. They count only if the World Editor lists them."""
        listed = {path for name in IMPORT_LISTS for path in self._data.imports(name)}
        return [
            path
            for path in self._data.members
            if path not in self.users
            and (kind_of(path[-1]) in _ASSETS or (path in listed and not kind_of(path[-1]).startswith(_FACES)))
        ]

    def _gather(self, data: MapData, prefix: str) -> None:
        """`prefix` is the path of a campaign's map."""
        for name in OBJECT_FILES:
            if not prefix or game_path(name) in data.members:  # The campaign's own have been seen.
                self._note(prefix + name, self._named_by_objects(data, name))
        for path, member in data.members.items():
            if named := self._named_by_file(data, path, prefix):
                self._note(prefix + member.name, named if prefix else named - {path})
        for name in (*OBJECT_FILES, *STRING_FILES, INFO_FILE):
            if (not prefix or game_path(name) in data.members) and data.fault_of(name):
                self._unread[prefix + name] = None

    def _gather_from_maps(self) -> None:
        for path, member in self._data.map.members.items():
            is_folder = len(path) > 1 and path[-1] == INFO_FILE
            if is_folder or path[-1].endswith(PACKED_SUFFIXES):
                try:
                    inner: GameMap | None = map_of(self._data.map.source.locate(path))
                except (MdlError, OSError):
                    inner = None
                if inner:
                    self._gather(MapData(inner), member.name[: -len(INFO_FILE)] if is_folder else member.name + "\\")
                else:
                    self._unread[member.name] = None

    def _note(self, user: str, paths: Iterable[GamePath]) -> None:
        for path in paths:
            self.users[path].add(user)

    def _named_by_objects(self, data: MapData, name: str) -> Iterator[GamePath]:
        for written, field in data.art(name):
            yield from self._index.meant_by(written, MODEL if field.is_model else TEXTURE, field.endings == VARIATIONS)
        texts = [text for each in data.objects(name) for text in each.texts if text.field not in ART_FIELDS]
        for shadow in {text.value[:MAX_PATH_BYTES] for text in texts if text.field in SHADOW_FIELDS}:
            yield from self._index.meant_by(SHADOWS + shadow, TEXTURE)
        # Some abilities have a path among their data, and a script can read any text.
        yield from self._index.in_prose(b"\n".join({text.value for text in texts}))
        if name in data.faults:
            yield from self._index.in_table(data.read(name) or b"")

    def _named_by_file(self, data: MapData, path: GamePath, prefix: str) -> set[GamePath]:
        kind, name = kind_of(path[-1]), data.members[path].name
        found = set[GamePath]()
        reader = NameIndex.in_prose if path[-1] == _CONVERSATIONS else _READERS.get(kind)
        if kind == MODEL:
            named = self._paths_of(data.map, path)
            found.update(*(self._index.meant_by(each.written, kind_of(each.extensions[0])) for each in named.paths))
            reader = None if named.is_sound else NameIndex.in_prose
            if not named.is_complete:
                self._unread[prefix + name] = None
        if not reader:
            return found
        content = data.read(name, path)
        if content and reader in (NameIndex.in_code, NameIndex.in_table):
            content = without_utf16(content)
        if content is None or is_wide_text(content):
            self._unread[prefix + name] = None
        return found | reader(self._index, content or b"")

    def _add_disabled_icons(self) -> None:
        *folders, prefix = game_path(DISABLED_ICON)
        users = defaultdict[str, set[str]](set)
        for path in self.users:
            if kind_of(path[-1]) == TEXTURE:
                users[prefix + stem_of(path[-1])] |= self.users[path]
        for path in self._data.members:
            if list(path[-3:-1]) == folders and stem_of(path[-1]) in users:
                self.users[path] |= users[stem_of(path[-1])]

    def _game_as_user(self, whole: GamePath) -> str | None:
        path, kind = whole[len(layer_of(whole)) :], kind_of(whole[-1])
        if (len(path) == 1 or path[:-1] == ("scripts",)) and _OWN_FILE.fullmatch(path[-1]):
            return THE_GAME
        stem = stem_of(path[-1])
        names = [(*path[:-1], each + kind) for each in plain_stems(stem)] if kind == MODEL else [path]
        extensions = _EXTENSIONS.get(kind, (path[-1].removeprefix(stem),))
        if any(self._finder.is_stock(name, extensions) for name in names):
            return THE_GAME
        if kind in _EXTENSIONS:
            return PERHAPS_THE_GAME if self._finder.may_be_stock(path, layer_of(whole)) else None
        # The game's data is mostly extracted for its models and textures alone.
        return PERHAPS_THE_GAME if stock.may_hold(path) or (len(path) > 1 and path[0] in _OTHER_STOCK_FOLDERS) else None

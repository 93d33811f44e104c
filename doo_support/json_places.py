"""Where a value stands in JSON text."""

import json
import re
from typing import NamedTuple

_STEP = re.compile(r"\w+")
_FILLER = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder(parse_int=float)


class _Member(NamedTuple):
    start: int
    """Of its key, where it has one."""
    value: int
    end: int


class Places:
    """The text must be valid JSON."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._members: dict[int, dict[str, _Member]] = {}

    def find(self, path: str, key: str | None = None) -> tuple[int, int]:
        """The range of what a path such as `doodads[3].skin`, and then the key, lead to. It ends on its first line.

        For something that is left out, it is the range of what should hold it.
        """
        start = self._after_filler(0)
        found = _Member(start, start, len(self._text))
        for step in _STEP.findall(path) + ([] if key is None else [key]):
            if (inner := self._members_at(found.value).get(step)) is None:
                break
            found = inner
        line_end = self._text.find("\n", found.start, found.end)
        return found.start, found.end if line_end < 0 else line_end

    def _after_filler(self, offset: int) -> int:
        match = _FILLER.match(self._text, offset)
        return match.end() if match else offset

    def _members_at(self, offset: int) -> dict[str, _Member]:
        """By key or index."""
        text = self._text
        if offset not in self._members:
            members = self._members[offset] = {}
            end = offset + 1
            while text[offset] in "{[" and text[start := self._after_filler(end)] not in "}]":
                name, value = str(len(members)), start
                if text[offset] == "{":
                    name, key_end = _DECODER.raw_decode(text, start)
                    value = self._after_filler(key_end)
                _, end = _DECODER.raw_decode(text, value)
                members[name] = _Member(start, value, end)
        return self._members[offset]

"""Follows what the editor has on screen."""

import msgspec

from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.server.viewports import Viewport


class _Visible(msgspec.Struct):
    uri: str
    lines: list[Viewport]


@command("mdl.setVisibleLines", _Visible)
def set_visible_lines(server: Server, visible: _Visible) -> None:
    server.scroll(visible.uri, visible.lines)

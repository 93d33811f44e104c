"""Decides the white space in and before each leaf."""

import re
from typing import TypeGuard

from mdl_ls.formatter.rows import (
    is_laid_out,
    lay_out_commented,
    lay_out_list,
    lay_out_rows,
    lay_out_skin,
    may_have_blank_line,
    squeeze,
)
from mdl_ls.syntax import Blank, Block, Comment, Header, Leaf, Node, Rows, Segment, Statement, Token, tokenize
from mdl_ls.syntax.leaves import BARE
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK, WHITESPACE

_BLANK_LINE = re.compile(rb"(?:\r(?!\n)|\n)[ \t]*+[\r\n]")
_NEEDS_TOKENS = re.compile(rb"[/#iofFNA]|nan")  # A comment, a non-finite number, or an unusual tangent word
_USUAL_LINE = re.compile(rb'\r?+\n?+[ \t]*+(\w++(?: [-+.\w]++| "[^"]*+"| \{ [-+.\w]++(?:, [-+.\w]++)*+ \})*+(?:,| \{))')


# What was last printed. An enum's members take too long to look up.
_NOTHING, _OPENER, _ITEM, _STRAY = "nothing", "opener", "item", "stray"


def _has_comment(leaf: Leaf) -> bool:
    return b"/" in leaf.text and any(token.kind == "comment" for token in tokenize(leaf.text))


def _is_bare(node: Node) -> TypeGuard[Rows]:
    return isinstance(node, Rows) and node.shape == BARE


def _breaks_line(space: bytes) -> bool:
    return b"\n" in space or b"\r" in space


def _join(tokens: list[Token]) -> bytes:
    pieces: list[bytes] = []
    for token in tokens:
        if pieces and token.kind not in ",:":
            pieces.append(b" ")
        pieces.append(token.text)
    return b"".join(pieces)


class Printer:
    """Gives the new text of each leaf, in `pieces`."""

    def __init__(self, newline: bytes, at_start: bool = True, step: bytes = b"\t") -> None:
        self.pieces: list[bytes] = []
        self._newline = newline
        self._step = step
        self._after = _NOTHING if at_start else _ITEM
        self._on_line = 0
        """How many skin weights the current line has."""

    def segment(self, segment: Segment) -> None:
        for node in segment.nodes:
            if isinstance(node, Blank):
                self.pieces.append(node.text if node.text == BYTE_ORDER_MARK else b"")
            elif isinstance(node, Block | Comment):
                self.node(node, self._newline)
            else:
                self._stray(node)

    def _stray(self, leaf: Leaf) -> None:
        lead = leaf.lead
        space = lead if self._after is _STRAY else self._new_line(lead, self._newline)
        self.pieces.append(space + leaf.text[len(lead) :])
        self._after = _STRAY

    def _new_line(self, lead: bytes, line_start: bytes) -> bytes:
        """The white space that starts a line, in place of `lead`."""
        after, self._after = self._after, _ITEM
        if after is _NOTHING:
            return line_start[len(self._newline) :]
        if lead != line_start and after is not _OPENER and _BLANK_LINE.search(lead):
            return self._newline + line_start
        return line_start

    def node(self, node: Node, line_start: bytes) -> None:
        self._on_line = 0
        if isinstance(node, Block):
            self._block(node, line_start)
        elif type(node) is Rows:
            self._rows(node, line_start, is_skin=False)
        elif self._after is not _NOTHING and node.plain and (usual := _USUAL_LINE.fullmatch(node.text)):
            self.pieces.append(line_start + usual[1])
            self._after = _ITEM
        else:
            body = node.text.lstrip(WHITESPACE)
            lead = node.text[: len(node.text) - len(body)]
            if isinstance(node, Statement):
                self.pieces.append(self._new_line(lead, line_start) + self._statement(node, body))
            elif _breaks_line(lead) or self._after is _NOTHING:
                self.pieces.append(self._new_line(lead, line_start) + body)
            else:
                self.pieces.append(b"\t" + body)

    @staticmethod
    def _statement(statement: Statement, body: bytes) -> bytes:
        return body if statement.problem or _has_comment(statement) else _join(statement.tokens())

    def _block(self, block: Block, line_start: bytes) -> None:
        head, closer = block.head, block.closer
        assert isinstance(head, Header) and closer, "a broken segment is never formatted"
        self.node(head, line_start)
        if not head.name:
            self._long_list(block)
            return
        self._after = _OPENER
        inner = line_start + self._step
        for child in block.children:
            if head.name == "SkinWeights" and _is_bare(child):
                self._rows(child, inner, is_skin=True)
            else:
                self.node(child, inner)
        self._after = _ITEM
        self.pieces.append(line_start + self._closer(closer))

    @staticmethod
    def _closer(closer: Leaf) -> bytes:
        return closer.text.lstrip(WHITESPACE) if b"/" in closer.text else squeeze(closer.text)

    def _long_list(self, block: Block) -> None:
        leaves = list(block.leaves())[1:]
        if all(_is_bare(leaf) and b"/" not in leaf.text for leaf in leaves[:-1]):
            self.pieces += [b" " + lay_out_list(squeeze(leaf.text)) for leaf in leaves[:-1]]
            self.pieces.append(b" " + self._closer(leaves[-1]))
        else:
            self.pieces += [leaf.text for leaf in leaves]

    def _rows(self, rows: Rows, line_start: bytes, is_skin: bool) -> None:
        """Bare skin weights go eight to a line; any other row has its own."""
        after, on_line = self._after, self._on_line
        if after is not _NOTHING and is_laid_out(rows, line_start, self._step):
            self.pieces.append(rows.text)
            self._after = _ITEM
            return
        if rows.plain or not (rows.missing_commas or _NEEDS_TOKENS.search(rows.text)):
            space = b" " if on_line else self._new_line(rows.lead, line_start)
            if is_skin:
                text = space + lay_out_skin(squeeze(rows.text), line_start, on_line)
                self._on_line = (on_line + rows.count) % 8
            else:
                text = space + lay_out_rows(squeeze(rows.text), rows.shape, line_start, self._step)
            if text == rows.text or not may_have_blank_line(rows.text):
                self.pieces.append(text)
                return
        elif (
            rows.count > 1
            and not is_skin
            and (laid := lay_out_commented(rows.text, rows.shape, line_start, self._step))
        ):
            self.pieces.append(self._new_line(rows.lead, line_start) + laid)
            return
        self._after, self._on_line = after, on_line
        self.pieces.append(self._row_tokens(rows, line_start, 8 if is_skin else 1))

    def _row_tokens(self, rows: Rows, line_start: bytes, per_line: int) -> bytes:
        parts: list[bytes] = []
        end, in_row, in_braces = 0, False, False
        for token in tokenize(rows.text):
            gap, end = rows.text[end : token.start], token.end
            if token.kind == "comment":
                if in_row:  # There is no safe place to move a comment from within a row.
                    self._on_line = 0
                    return parts[0] + rows.text.lstrip(WHITESPACE)
                space = self._new_line(gap, line_start) if _breaks_line(gap) else b"\t"
                self._on_line = 0
            elif token.kind == "word":
                space = self._new_line(gap, line_start + self._step)
            elif in_row:
                space = b"" if token.kind in (",", ":") else b" "
            else:
                space = b" " if self._on_line else self._new_line(gap, line_start)
                self._on_line = (self._on_line + 1) % per_line
            if token.kind in ("{", "}"):
                in_braces = token.kind == "{"
            if token.kind != "comment":
                in_row = token.kind != "," or in_braces
            parts += (space, token.text)
        return b"".join(parts)

"""Syntax colours. An unknown word gets none, so a misspelling shows before the server has answered."""

import textwrap
from typing import Any, NamedTuple

from mdl_ls.schema import FIELDS, Field, Form
from mdl_ls.schema.types import NOTHING


class Colour(NamedTuple):
    scope: str
    vim_group: str
    vim_link: str


BLOCK = Colour("keyword.control.block", "wc3mdlBlock", "Statement")
FIELD = Colour("variable.other.property", "wc3mdlField", "Identifier")
WORD = Colour("constant.language", "wc3mdlWord", "Constant")
STATIC = Colour("storage.modifier", "wc3mdlStatic", "StorageClass")


def _colour_of(field: Field) -> Colour:
    if field.form in (Form.BLOCK, Form.TABLE):
        return BLOCK
    return WORD if field.type is NOTHING and not field.repeats else FIELD


def keywords() -> dict[Colour, list[str]]:
    """Each keyword once. One with several uses takes the first of these colours that applies."""
    uses = [(name, _colour_of(field)) for field in FIELDS for name in (field.name, *field.aliases)]
    uses += [(word.name, WORD) for field in FIELDS for word in field.words] + [("static", STATIC)]
    by_colour: dict[Colour, list[str]] = {}
    for colour in (BLOCK, FIELD, WORD, STATIC):
        by_colour[colour] = sorted({name for name, its in uses if its is colour}.difference(*by_colour.values()))
    return by_colour


def textmate_grammar() -> dict[str, Any]:
    def match(scope: str, pattern: str) -> dict[str, str]:
        return {"name": f"{scope}.wc3mdl", "match": pattern}

    finite, non_finite = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", r"\d\.#[A-Za-z]+\d*|(?i:nan|inf(?:inity)?)"
    return {
        "name": "Warcraft III MDL",
        "scopeName": "source.wc3mdl",
        "patterns": [
            match("comment.line.double-slash", r"//.*"),
            {"name": "comment.block.wc3mdl", "begin": r"/\*", "end": r"\*/"},
            # A backslash is no escape. A string ends with its line, so that one missing quote does not colour the rest.
            match("string.quoted.double", r'"[^"]*"?'),
            # The last line of a Popcorn emitter's string, the only kind that spans lines.
            match("string.quoted.double", r'^[^"/]*+"(?=,\s*$)'),
            match("constant.numeric", rf"(?<![\w.])[-+]?(?:{non_finite}|{finite})(?!\w)"),
            match("keyword.operator", "<="),
            *(match(colour.scope, rf"\b(?:{'|'.join(names)})\b") for colour, names in keywords().items()),
        ],
    }


_VIM_START = r"""" Generated from the schema by `make editor-files`.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'wc3mdl'

syntax case match
syntax sync ccomment wc3mdlComment minlines=50
syntax match wc3mdlNumber display /[-+]\=\%(\<\d\+\.\=\d*\|\.\d\+\)\%([eE][-+]\=\d\+\|#\a\+\d*\)\=/
syntax match wc3mdlString display /"[^"]*"\=/
syntax match wc3mdlComment display +//.*+ contains=@Spell
syntax region wc3mdlComment start=+/\*+ end=+\*/+ contains=@Spell
highlight default link wc3mdlNumber Number
highlight default link wc3mdlString String
highlight default link wc3mdlComment Comment
"""


def vim_syntax() -> str:
    lines = [_VIM_START]
    for colour, names in keywords().items():
        # Vim would take `Transparent` for an option of the command. An empty optional ending makes it a keyword.
        words = " ".join(f"{name}[]" if name == "Transparent" else name for name in names)
        lines += [f"syntax keyword {colour.vim_group} {line}" for line in textwrap.wrap(words, 90)]
        lines += [f"highlight default link {colour.vim_group} {colour.vim_link}", ""]
    return "\n".join(lines)

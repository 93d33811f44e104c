"""The tangled models as people leave them: with omitted fields, `// mdx:` items, comments and pasted copies."""

import re
from random import Random

from mdl_ls import format_mdl
from tests.edits.tangled import tangled_text


def _sometimes(pattern, replacement, chance=0.5):
    def habit(text, random):
        return re.sub(pattern, lambda match: match.expand(replacement) if random.random() < chance else match[0], text)

    return habit


def _pasted(pattern):
    """The last entry of a list once more, without a thought for its count."""

    def habit(text, _):
        *_, last = re.finditer(pattern, text)
        return text[: last.end()] + last[0] + text[last.end() :]

    return habit


def _commented_out(text, random):
    match = re.search(r'(?s)(?<=\n)(?:Attachment|RibbonEmitter) "\w+" \{.*?\n\}', text)
    out = random.choice([re.sub(r"(?m)^", "// ", match[0]), f"/*\n{match[0]}\n*/"])
    return text.replace(match[0], out)


_TINT = "\tColor 1 { // mdx: static=0,0,0 unused\n\t\tLinear,\n\t\t%s: { 0, 0, 1 },\n\t}\n"
_HABITS = [
    _sometimes(r"\tMaterialID 0,\n", "", 1),
    _sometimes(r"\t+static TextureID 3,\n", ""),
    _sometimes(r"\tMaterialID 2,\n(?=\})", "", 1),
    _sometimes(r"TextureID (\d+) \{\n", r"TextureID \1 {\t// mdx: static=1\n"),
    _sometimes(r"\tAlpha (\d+) \{\n", r"\tAlpha \1 { /* a\n fade */ // mdx: static=0.2\n", 1),
    _sometimes(r"(?<=GeosetAnim \{\n)(?=\tAlpha \d+ \{\n)", "\tstatic Alpha 0,\n", 1),
    _sometimes(r"(?=\tGeosetId 2,\n\})", _TINT % 60, 1),
    _sometimes(r"(?=\tGeosetId 0,\n\})", (_TINT % "90000: { 1, 0, 0 },\n\t\t90001").replace("Color 1", "Color 2"), 1),
    _sometimes(r"static Alpha 0.50,", "Alpha 0 { // mdx: static=0.5\nLinear, }"),
    _sometimes(r"static Alpha 0.50,", "Alpha 1 { // mdx: static=0.3\nDontInterp, 60: 1, }"),
    _sometimes(r"static Alpha 0.50,", "static Alpha 1, // Alpha 1 { prose\n// Alpha 0 { // mdx: static=0\n"),
    _sometimes(r'(Bone "Bone\d)" \{', r'\1%BB" {\t// mdx: escaped'),
    _sometimes(r"\n\t\t(\d+: \{[^\n]*\},)\n(?=\t\t\d|\t\})", r"\n\t\t\1\n\t\t\1\n", 0.2),
    _sometimes(r"Interval \{ 0,", "Interval { -400,", 1),
    _sometimes(r"\Z", "// mdx: chunk=XTRA:0102\n", 1),
    _pasted(r"(?s)\tBitmap \{.*?\n\t\}\n"),
    _pasted(r"(?s)\tMaterial \{.*?\n\t\}\n"),
]


def untidy(seed, with_gap=False):
    """`with_gap` also comments a node out, which leaves its id and its pivot without an owner."""
    random = Random(seed)
    text = format_mdl(tangled_text(seed)).decode()
    for habit in _HABITS:
        text = habit(text, random) if random.random() < 0.55 else text
    text = _commented_out(text, random) if with_gap else text
    return text.replace("\n", random.choice(["\n", "\r\n"])).encode()

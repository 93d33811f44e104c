"""Puts the findings of mdx-m3-viewer's sanity test, and ours under `--preset hive`, in the same terms."""

import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from mdl_ls import mdx
from mdl_ls.api.checking import check_data
from mdl_ls.api.formats import Format
from mdl_ls.api.settings import Settings
from mdl_ls.model import describe, places
from mdl_ls.model.views import timeline
from mdl_ls.schema import TRACK
from tests.markup import reports_of

SCRIPT = Path(__file__).with_suffix(".cjs")
PACKAGE = SCRIPT.parent.parent / "benchmarks" / "node_modules" / "mdx-m3-viewer"

_LEVELS = {"error": "error", "severe": "warning", "warning": "info", "unused": "hint"}

# The peer's rules in the order of its source: a pattern for "object: message", and our code for it.
PEER_RULES = {
    1: (": Unknown version", "unknown-version"),
    2: (": Version 900", "version-900"),
    3: (": The animation file", "animation-file-set"),
    4: (': Missing "Stand"', "missing-stand"),
    5: (': Missing "Death"', "missing-death"),
    6: (": No sequences", "no-sequences"),
    7: (": This sequence starts at the same", "sequence-overlap"),
    8: (": This sequence starts before", "sequence-overlap"),
    9: ("is not a standard name", "sequence-name"),
    10: ("^Sequence.*: Zero length", "sequence-zero-length"),
    11: ("^Sequence.*: Negative length", "sequence-reversed"),
    12: ("^GlobalSequence.*: Zero length", "global-sequence-duration"),
    13: ("^GlobalSequence.*: Negative length", "global-sequence-duration"),
    14: (": No textures", "no-textures"),
    15: (": Corrupted path", "texture-extension"),
    16: (": Unknown replaceable ID", "unknown-replaceable-id"),
    17: ("used together", "path-and-replaceable-id"),
    18: (": Unknown shader", "unknown-shader"),
    19: (": No layers", "material-without-layers"),
    20: ("^Material.*: Invalid filter mode", "unknown-filter-mode"),
    21: (": Too many vertices", "too-many-vertices"),
    22: (": Referenced by", "several-geoset-anims"),
    23: (": Zero faces", "empty-geoset"),
    24: (": Number of sequence extents", "geoset-extent-count"),
    25: (": Referencing geoset", "bone-hidden-by-geoset-anim"),
    26: (": There are no vertices", "bone-without-vertices"),
    27: (": Minimum attenuation", "light-attenuation-range"),
    28: (": Maximum attenuation", "light-attenuation-range"),
    29: (": The maximum attenuation", "light-attenuation-order"),
    30: ("^: Invalid path", "model-path-extension"),
    31: (": Missing the Origin", "missing-origin"),
    32: ("pivot points, got", "pivot-count"),
    33: ("^ParticleEmitter.*: Invalid path", "model-path-extension"),
    34: ("^ParticleEmitter2.*: Invalid filter mode", "unknown-filter-mode"),
    35: (": Invalid replaceable ID", "unknown-replaceable-id"),
    36: (": XY Quad", "particle-xy-quad"),
    37: (": Expected time middle", "particle-time"),
    38: (": Using squirt", "particle-squirt"),
    39: (": No animation visibility guide", "popcorn-guide"),
    40: (": Corrupted face effect path", "face-fx-path"),
    41: ("matrices, got", "bind-pose-count"),
    42: ("has a negative frame", "negative-key"),
    43: ("has the same frame", "duplicate-key"),
    44: ("is lower than the track before", "key-order"),
    45: ("is not in any sequence", "key-outside-sequence"),
    46: ("is not in global sequence", "key-outside-sequence"),
    47: (": Missing opening track", "missing-opening-key"),
    48: ("has exactly the same value", "redundant-key"),
    49: ("has roughly the same value", "redundant-key"),
    50: ("/.*: Zero tracks", "empty-track"),
    51: ("^EventObject \\d+: Zero tracks", "empty-event-track"),
    52: (": This animation exists", "track-without-sequences"),
    53: (": Invalid parent", "bad-parent"),
    54: (": Same object and parent", "self-parent"),
    55: (": Invalid (texture|material|geoset|global sequence)", "bad-reference"),
    56: ("there can only be 256 bones", "skin-index-range"),
    57: ("which is not a bone", "bound-to-non-bone"),
    58: (": Attached to object", "bound-to-missing-node"),
    59: ("has both skin/weights", "skin-and-groups"),
    60: ("Not attached to anything", "loose-vertex"),
    61: ("weights are not normalized", "loose-vertex"),
    62: ("Not attached to anything", "loose-vertex"),
    63: (": Attached to vertex group", "loose-vertex"),
    64: (": Using a variation animation", "legacy-editor-limit"),
    65: (": Using a gravity animation", "legacy-editor-limit"),
    66: (": Interpolation type not set", "interpolated-visibility"),
    67: (": Negative extents", "inverted-extent"),
    68: (": Not used", "unused-resource"),
}
_ANY_RULE = [(number, re.compile(pattern), code) for number, (pattern, code) in PEER_RULES.items()]

# Where we have several codes for what the peer says in one message.
_MERGED = {
    "sequence-order": "sequence-overlap",
    "skin-weight-sum": "loose-vertex",
    "bad-vertex-group": "loose-vertex",
    **dict.fromkeys(
        ["bad-texture-id", "bad-material-id", "bad-geoset-id", "bad-bone-link", "bad-texture-anim-id"], "bad-reference"
    ),
    "bad-global-seq-id": "bad-reference",
}
# The peer says these of the model as a whole; we point at a line.
_OF_THE_MODEL = {
    "missing-stand",
    "missing-death",
    "missing-origin",
    "pivot-count",
    "bind-pose-count",
    "no-sequences",
    "no-textures",
}

_PEER_OBJECTS = {
    "Anim": "Sequence",
    "Duration": "GlobalSequence",
    "Bitmap": "Texture",
    "TVertexAnim": "TextureAnimation",
    "GeosetAnim": "GeosetAnimation",
    "FaceFX": "FaceEffect",
}
_PEER_TRACKS = {"AmbColor": "AmbientColor", "AmbIntensity": "AmbientIntensity", "InitVelocity": "Speed"}
# The peer has the names of these the wrong way round.
_SWAPPED = {"Width": "Length", "Length": "Width"}


class Said(NamedTuple):
    subject: str
    """Such as `Material 2/Layer 0/alpha`; empty for the model itself."""
    code: str
    level: str


def run_peer(paths):
    """For each file, why the peer cannot read it, or its findings with the numbers of the rules that may be meant."""
    output = subprocess.run(["node", SCRIPT, *paths], capture_output=True, check=True, timeout=120).stdout
    return [verdict if isinstance(verdict, str) else _translated(verdict) for verdict in json.loads(output)]


def _translated(findings):
    said = {}
    for path, level, message in findings:
        parts = [part if part[-1].isdigit() else part.replace(" ", "").lower() for part in path if part != "Extent"]
        subject = "/".join(parts)
        matches = {number: code for number, pattern, code in _ANY_RULE if pattern.search(f"{subject}: {message}")}
        (code,) = set(matches.values())
        said.setdefault(Said(subject, code, _LEVELS[level]), set()).update(matches)
    return said


def _track_name(track):
    name = track.field.name
    if track.top.field.name == "Camera":
        return (
            "rotation" if track.parent is not track.top else {"Rotation": "targettranslation"}.get(name, name.lower())
        )
    return (_PEER_TRACKS | _SWAPPED).get(name, name).lower()


def _position(model, entity):
    return describe.own_index(model, entity) if entity.field.defines else describe.position_among_siblings(entity)


def _subject(model, report):
    block = next((b for root in model.roots if root.segment is report.span.segment for b in root.children), None)
    if block is None or report.rule.code in _OF_THE_MODEL or block.field.name == "Attachment":
        return ""
    if report.rule.code == "several-geoset-anims":
        return f"Geoset {block.integer('GeosetId')}"
    if block.field.name == "GlobalSequences":
        # The peer calls them all by the number of the last that has the same duration.
        lines = [line for line in block.all("Duration") if block.span(line).start <= report.span.start]
        last = {duration: index for index, duration in enumerate(model[timeline.known_durations])}
        return f"GlobalSequence {last[int(lines[-1].args[0])]}" if lines else ""
    parts = []
    for entity in reversed(places.enclosing(places.innermost(block, report.span.start))):
        name = entity.field.name
        if entity.kind is TRACK and report.rule.code != "bad-texture-id":
            parts.append(_track_name(entity))
        elif entity is block and entity.field.repeats:
            parts.append(f"{_PEER_OBJECTS.get(name, name)} {model.blocks(entity.kind).index(entity)}")
        elif name == "Layer" or (entity.field.defines and entity.parent is block and not block.field.repeats):
            parts.append(f"{_PEER_OBJECTS.get(name, name)} {_position(model, entity)}")
    return "/".join(parts)


def run_ours(path):
    data = path.read_bytes()
    try:
        text = mdx.decode(data) if data.startswith(b"MDLX") else data
    except mdx.Damage:
        findings = check_data(data, Format.MDX, Settings(preset="hive")).findings
        return {Said("", finding.code, str(finding.severity)) for finding in findings}
    model, reports = reports_of(text, preset="hive")
    return {
        Said(_subject(model, report), _MERGED.get(report.rule.code, report.rule.code), str(report.severity))
        for report in reports
    }

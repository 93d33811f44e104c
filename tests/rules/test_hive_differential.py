"""Under `--preset hive`, the same rules fire on the same objects at the same level as in mdx-m3-viewer."""

import re
import shutil

import pytest

from mdl_ls.rules.hive import levels
from tests.corpus import ROOT, corpus_cases, corpus_files
from tests.markup import CASES, encoded
from tests.rules.hive_models import MODELS, UNREADABLE
from tests.rules.hive_peer import PACKAGE, PEER_RULES, run_ours, run_peer

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and PACKAGE.is_dir()), reason="needs Node.js, and `npm ci` in tests/benchmarks"
)

# Under each title of docs/hive.md: the files, with all that only the peer says (-) and that only we say (+).
DIFFERENCES = {
    "Things that are used": {
        "attachment-clock": ["-GlobalSequence 0: unused-resource"],
        "Retera+ReterasModelStudio__PackHorse_magos.mdl": ["-GlobalSequence 0: unused-resource"],
        "Retera+ReterasModelStudio__PackHorse.mdx": ["-GlobalSequence 0: unused-resource"],
        "layer-without-texture": ["-Texture 0: unused-resource"],
    },
    "Empty tracks and geosets": {
        "no-faces-or-bone": ["-Geoset 0: unused-resource"],
        "geoset-without-vertices.mdl": ["-Geoset 1: unused-resource"],
        "no-sequences": ["-Helper 1/scaling: track-without-sequences"],
        "visibility": ["-Light 2/visibility: interpolated-visibility"],
        "zengfanfan+war3mdlx__eventobj.mdl": ["-EventObject 0: track-without-sequences"],
    },
    "Faults that it reads past": {
        "fraction": ["+Sequence 0: value-shape"],
        "filter-mode": ["+Material 0/Layer 0: unknown-filter-mode", "-Texture 1: unused-resource"],
        "no-interval": ["+Sequence 0: missing-value", "-Sequence 0: sequence-zero-length"],
        "zengfanfan+war3mdlx__sequence.mdl": ["+Sequence 0: missing-value", "-Sequence 0: sequence-zero-length"],
    },
    "Numbers that do not fit": {
        "negative-interval": ["+Sequence 1: sequence-overlap", "-Sequence 1: sequence-reversed"],
        "skin-wide": ["+Geoset 0: bound-to-missing-node"],
    },
    "Reforged fields in version 800": {
        "newer-nodes-800": [
            "+FaceEffect 0: face-fx-path",
            "+ParticleEmitterPopcorn 0: bad-parent",
            "+ParticleEmitterPopcorn 0: popcorn-guide",
        ],
        "skin-800": ["+Geoset 0: bound-to-missing-node", "+Geoset 0: loose-vertex", "+Geoset 0: skin-and-groups"],
    },
}
EXPECTED = {name: lines for files in DIFFERENCES.values() for name, lines in files.items()}

# Sound files that the peer cannot read, with the word at which it stops in a text.
REFUSALS = {
    "Words that it lacks": {
        "v1100-game-dialect.mdl": '"Shader"',
        "v1200-shadow-intensity.mdl": '"static ShadowIntensity"',
        "stijnherfst+HiveWE__minimal_v800.mdl": '"EmitterUsesMdl"',
        "stijnherfst+HiveWE__minimal_v900.mdl": '"<="',
        "stijnherfst+HiveWE__minimal_v1000~2cbb2a.mdl": '"static FresnelAlpha"',
        "stijnherfst+HiveWE__minimal_v1100.mdl": '"Shader"',
        "Retera+ReterasModelStudio__TunableKaelSpheres.mdl": '"BillboardLockZ"',
        "Retera+ReterasModelStudio__TunableShield.mdl": '"BillboardLockZ"',
        "Retera+ReterasModelStudio__TunableStackUp.mdl": '"BillboardLockZ"',
        "UIZorrot+Quenching-Client__dnclordaeronportrait.mdl": '"static ShadowIntensity"',
        "pqhuy98+Warcraft3__BlueUnsummon.mdl": '"ShaderTypeId"',
    },
    "Layouts that it lacks": {
        "stijnherfst+HiveWE__skin_v900.mdl": "Geoset",
        "Bergi-bear+MagicMouse__SDHDPillarNOTES.mdl": "Geoset",
    },
    "A string that ends in a backslash": {"backslash": "Pole"},
}
REFUSED = {name: word for files in REFUSALS.values() for name, word in files.items()}
OTHER_MDX = "MDX of other versions than 800 and 1000"

OWN_FILES = sorted(CASES.glob("*.mdl"))
REAL_FOLDERS = ("fixtures", "mdl", "mdx")
FILES = [*OWN_FILES, *corpus_files(*REAL_FOLDERS)]


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """The path of each model, and what the peer says of it."""
    folder, paths = tmp_path_factory.mktemp("hive"), {path.name: path for path in FILES}
    for name, text in (MODELS | UNREADABLE).items():
        paths[name] = folder / name
        paths[name].write_bytes(encoded(text))
    return dict(zip(paths, zip(paths.values(), run_peer(paths.values()), strict=True), strict=True))


def names(paths):
    return [path.name for path in paths]


def is_other_mdx(path):
    data = path.read_bytes()
    return data.startswith(b"MDLXVERS") and int.from_bytes(data[12:16], "little") not in (800, 1000)


@pytest.mark.parametrize("name", [*MODELS, *names(OWN_FILES), *corpus_cases(*REAL_FOLDERS, choose=names)])
def test_we_say_what_the_peer_says(verdicts, name):
    path, theirs = verdicts[name]
    ours = run_ours(path)
    codes = {said.code for said in ours}
    if not isinstance(theirs, str):
        sides = ("+", ours - theirs.keys()), ("-", theirs.keys() - ours)
        found = sorted(f"{sign}{said.subject}: {said.code}" for sign, only in sides for said in only)
        assert found == EXPECTED.get(name, [])
        assert name not in REFUSED
    elif name in REFUSED:
        assert REFUSED[name] in theirs
        assert codes.isdisjoint(levels.UNREADABLE)
    elif is_other_mdx(path):
        assert codes & {"version-900", "unknown-version"}
    else:
        assert name not in MODELS, theirs
        assert codes.intersection(levels.UNREADABLE), theirs


@pytest.mark.parametrize("code", UNREADABLE)
def test_what_the_peer_cannot_read_is_an_error(verdicts, code):
    path, theirs = verdicts[code]
    assert isinstance(theirs, str)
    assert {said.level for said in run_ours(path) if said.code == code} == {"error"}


def test_our_own_models_trip_every_rule_that_can_fire(verdicts):
    findings = [theirs for name in MODELS if not isinstance(theirs := verdicts[name][1], str)]
    tripped = {number for theirs in findings for numbers in theirs.values() for number in numbers}
    # The peer tests for a skin index above 255 after it has put the index into a byte.
    assert PEER_RULES.keys() - tripped == {56}


def test_the_manual_explains_each_difference():
    titles = re.findall(r"^- \*\*(.+?)\.\*\*", (ROOT / "docs" / "hive.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(titles) == sorted([*DIFFERENCES, *REFUSALS, OTHER_MDX])

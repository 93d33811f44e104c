"""Finds the real files that some tests and all benchmarks read. They are not part of the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("MDL_CORPUS", ROOT.parent / "shared" / "corpus"))

THOROUGH = bool(os.environ.get("MDL_THOROUGH"))

_NO_CORPUS = f"no corpus of real files in {CORPUS}; set MDL_CORPUS"
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason=_NO_CORPUS)


def seeds(count):
    """For a property test. `make test-thorough` takes 25 times as many."""
    return range(count * 25 if THOROUGH else count)


def corpus_files(*folders):
    """Every file in these folders of the corpus, or none where there is no corpus."""
    return sorted(path for folder in folders for path in (CORPUS / folder).glob("*") if path.is_file())


def corpus_cases(*folders, choose=list):
    """The files as cases of a test, or those that `choose` takes of them. With none, one case that skips."""
    reason = f"the corpus has no fitting files in {', '.join(folders)}" if CORPUS.is_dir() else _NO_CORPUS
    return choose(corpus_files(*folders)) or [pytest.param(None, id="corpus", marks=pytest.mark.skip(reason=reason))]


def each_file(*folders):
    """Runs a test once for each corpus file, given as `path`."""
    return pytest.mark.parametrize("path", corpus_cases(*folders), ids=lambda path: path.name)

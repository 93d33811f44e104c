"""Finds the real files that some tests and all benchmarks read. They are not part of the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("MDL_CORPUS", ROOT.parent / "shared" / "corpus"))

THOROUGH = bool(os.environ.get("MDL_THOROUGH"))

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="no corpus of real files; set MDL_CORPUS")


def seeds(count):
    """For a property test. `make test-thorough` takes 25 times as many."""
    return range(count * 25 if THOROUGH else count)


def corpus_files(*folders):
    """Every file in these folders of the corpus, or none where there is no corpus."""
    return sorted(path for folder in folders for path in (CORPUS / folder).glob("*") if path.is_file())


def each_file(*folders):
    """Runs a test once for each corpus file, given as `path`."""
    missing = [pytest.param(None, marks=needs_corpus)]
    return pytest.mark.parametrize("path", corpus_files(*folders) or missing, ids=lambda path: path and path.name)

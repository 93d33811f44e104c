"""The parts of changing a model's version."""

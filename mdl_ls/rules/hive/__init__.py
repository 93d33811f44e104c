"""The preset that predicts the Hive Workshop checker. Nothing else in `rules` knows of it."""

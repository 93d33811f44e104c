"""The preset that predicts the Hive Workshop checker."""

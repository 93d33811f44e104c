"""Faults in sequences, tracks and keys."""

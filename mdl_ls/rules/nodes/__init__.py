"""Faults in nodes and cameras."""

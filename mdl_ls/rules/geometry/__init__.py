"""Faults in meshes, their skins and their bounds."""

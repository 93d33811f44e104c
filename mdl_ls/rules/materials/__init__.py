"""Faults in textures and materials."""

"""Faults in how a model is written, whatever it means."""

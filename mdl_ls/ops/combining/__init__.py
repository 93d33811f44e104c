"""The steps of copying sequences and of bringing parts from one model into another."""

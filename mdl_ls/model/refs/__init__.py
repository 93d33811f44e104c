"""Numbers that stand for other things, and the things that nothing refers to."""

"""Numbers that name nothing, and things that nothing names."""

"""The code actions that are offered at a cursor, one module for each family."""

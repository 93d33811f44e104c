"""Builds the VS Code packages, on Linux. `make vsix` runs it."""

"""The long fuzz run: `make fuzz`, or `python -m tests.fuzz --help`."""

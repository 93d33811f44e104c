"""The numbers in tables and tracks. Only this package knows how rows are cut into chunks."""

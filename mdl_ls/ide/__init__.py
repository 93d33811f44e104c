"""What an editor asks about a place in a model, answered in offsets and plain text."""

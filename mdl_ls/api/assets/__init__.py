"""What a map's own data names: its custom types, and the files that it uses."""

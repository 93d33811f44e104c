"""Reads the names and paths in a map's own data, from bytes. Damage raises `MdlError`, with its byte as the offset."""

"""Generates packet ids, dispatch and handler declarations from a .proto file."""

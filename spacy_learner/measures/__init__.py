"""Parsed Doc -> spans and numbers."""

"""A span-pair head on a transformer."""

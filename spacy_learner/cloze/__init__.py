"""Solving and checking gap-fill tests with a masked language model."""

"""Measure, score and explain learners' English with spaCy."""

__version__ = "0.1.0"

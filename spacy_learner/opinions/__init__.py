"""Subjective expressions, their targets and their polarity."""

EXTRACTOR = "opinion_extractor"
POLARITIES = ("positive", "negative", "neutral")

# The two classes of span.
EXPRESSION, TARGET = 0, 1
SPAN_GROUPS = ("expressions", "targets")
LONGEST_SPAN = 10

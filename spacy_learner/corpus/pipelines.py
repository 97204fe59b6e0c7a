"""Saves a pipeline that has read its user's texts."""

from pathlib import Path

from spacy.language import Language
from spacy.strings import StringStore


def save_without_words(nlp: Language, folder: Path) -> None:
    """spaCy would save every word that it has met, people's names included. Our components need none of them."""
    nlp.to_disk(folder)
    StringStore().to_disk(folder / "vocab" / "strings.json")

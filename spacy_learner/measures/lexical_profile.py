"""The `lexical_profile` component: diversity, density, frequency and spelling."""

from bisect import bisect_left
from collections import Counter

from spacy.tokens import Doc

from .component import ParseReader, ratio, spans_of
from .dictionary import frequency
from .diversity import hdd, mattr, mtld
from .table import FREQUENCY_BANDS
from .tree import Tree, once_per_tree
from .words import find_vocabulary


class LexicalProfile(ParseReader):
    extensions = ("lexical_profile",)

    def __call__(self, doc: Doc) -> Doc:
        tree = self.tree(doc)
        doc._.lexical_profile = dict(lexical_profile(tree))
        doc.spans["misspellings"] = spans_of(doc, tree, find_vocabulary(tree).misspellings, "misspelling")
        return doc


@once_per_tree
def lexical_profile(tree: Tree) -> dict[str, float | None]:
    vocabulary = find_vocabulary(tree)
    words = vocabulary.texts
    frequencies = {i: frequency(words[i]) for i in vocabulary.rated}
    content_zipfs = [frequencies[i][0] for i in vocabulary.content if i in frequencies]
    limits = list(FREQUENCY_BANDS.values())
    in_band = Counter([bisect_left(limits, rank) for _, rank in frequencies.values()])
    return {
        "mtld": mtld(words),
        "mattr": mattr(words),
        "hdd": hdd(words),
        "density": ratio(len(vocabulary.content), len(words)),
        "mean_frequency": ratio(sum([zipf for zipf, _ in frequencies.values()]), len(frequencies)),
        "mean_content_frequency": ratio(sum(content_zipfs), len(content_zipfs)),
        **{band: ratio(in_band[n], len(frequencies)) for n, band in enumerate(FREQUENCY_BANDS)},
        "misspelling_rate": ratio(len(vocabulary.misspellings), len(words)),
    }

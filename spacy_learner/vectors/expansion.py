"""Import a donor's words into a base."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from spacy_learner.corpus import Essay
from spacy_learner.errors import UserError
from spacy_learner.vectors.formats import Source, check_destination, paths_of, read_vectors, write_vectors
from spacy_learner.vectors.selection import check_method, choose_map
from spacy_learner.vectors.table import Matrix, WordVectors, lengths
from spacy_learner.vectors.texts import Corpus, Splitter, corpus_paths, language_for, make_splitter, read_corpus

BLOCK_ROWS = 4_096
EXAMPLES = 5
NEIGHBOURS = 4


@dataclass(frozen=True)
class Expansion:
    vectors: WordVectors  # the base's, then the imported ones
    imported: list[str]
    report: dict[str, Any]  # plain JSON


def expand(
    base: Source,
    donor: Source,
    output: str | Path | None = None,
    *,
    corpus: Corpus | None = None,
    texts: Iterable[str] | None = None,
    method: str = "auto",
    rescale: bool = True,
    language: str | None = None,
    text_column: str | None = None,
    pretokenized: bool = False,
    lowercase: bool = False,
) -> Expansion:
    """Give the base the donor's other words: all of them, or those in the files of `corpus` and in `texts`.

    `output`, if given, becomes word2vec text if it ends in .vec, and otherwise a spaCy pipeline.
    """
    check_method(method)
    paths = corpus_paths(corpus)
    if output is not None:
        check_destination(output, [*paths_of(base, donor), *paths])
    language = language_for(base, donor, language)
    base = read_vectors(base)
    counts, problems = None, list[str]()
    if corpus is not None or texts is not None:
        split = make_splitter(base.pipeline, language, pretokenized, lowercase)
        given = (Essay("", text) for text in ([texts] if isinstance(texts, str) else () if texts is None else texts))
        counts, problems = count_words(chain(read_corpus(paths, text_column), given), split)
    expansion = import_words(base, donor, counts, method, rescale)
    del base  # the expansion holds a copy
    expansion.report["unread"] = problems
    expansion.report["left_out"] = [] if output is None else write_vectors(expansion.vectors, output, language or "en")
    return expansion


def count_words(essays: Iterable[Essay], split: Splitter) -> tuple[Counter[str], list[str]]:
    """How often each word occurs, and what was wrong with the texts that could not be read."""
    counts: Counter[str] = Counter()
    problems = []
    for essay in essays:
        counts.update(split(essay.text))
        if essay.problem:
            problems.append(essay.problem)
    if not counts:
        raise UserError(problems[0] if problems else "The corpus holds no words. Give texts that are not empty.")
    return counts, problems


def import_words(
    base: WordVectors, source: Source, counts: Counter[str] | None, method: str, rescale: bool
) -> Expansion:
    """Import the words of `counts` or, if there is none, all that the donor lists."""
    if base.from_subwords and not base.rows:
        raise UserError(f"{base.name}: floret vectors already cover every word. They can only be the donor.")
    donor = read_vectors(source, None if counts is None else base.rows.keys() | counts.keys())
    if counts is None and donor.from_subwords and not donor.rows:
        raise UserError(f"{donor.name}: floret vectors list no words. Name texts to take them from with --corpus.")
    mapping, quality = choose_map(base, donor, method, rescale)

    wanted = donor.rows if counts is None else dict(counts.most_common())
    missing = [word for word in wanted if word not in base.rows]
    donated, places = donated_vectors(donor, missing, whole=counts is None)
    # Words that share a vector in the donor go on sharing it.
    used, new_rows = np.unique(np.fromiter(places.values(), int), return_inverse=True)
    size = len(base.matrix)
    matrix = np.empty((size + len(used), base.width), np.float32)
    matrix[:size] = base.matrix
    for start in range(0, len(used), BLOCK_ROWS):
        matrix[size + start : size + start + BLOCK_ROWS] = mapping(donated[used[start : start + BLOCK_ROWS]])
    rows = base.rows | dict(zip(places, (size + new_rows).tolist(), strict=True))
    vectors = replace(base, rows=rows, matrix=matrix, from_subwords=None)

    examples = [word for word in list(places)[:1_000] if word.isalpha()][:EXAMPLES] or list(places)[:EXAMPLES]
    neighbours = base.neighbours(matrix[[rows[word] for word in examples]], NEIGHBOURS)
    report: dict[str, Any] = {
        "base_words": len(base),
        "imported": len(places),
        "coverage": {"words": coverage(dict.fromkeys(wanted, 1), base, vectors)},
        "map": quality,
        "examples": dict(zip(examples, neighbours, strict=True)),
    }
    if counts is not None:
        report["coverage"]["tokens"] = coverage(counts, base, vectors)
    return Expansion(vectors, list(places), report)


def donated_vectors(donor: WordVectors, words: list[str], whole: bool) -> tuple[Matrix, dict[str, int]]:
    """A matrix, and the row in it of each word for which the donor has a vector other than zero."""
    matrix, rows = donor.matrix, donor.rows
    if donor.from_subwords and words and not whole:
        matrix, rows = donor.from_subwords(words), {word: row for row, word in enumerate(words)}
    filled = (lengths(matrix) > 0).tolist()
    return matrix, {word: rows[word] for word in words if word in rows and filled[rows[word]]}


def coverage(counts: dict[str, int], base: WordVectors, expanded: WordVectors) -> dict[str, float]:
    total = sum(counts.values())
    before, after = (sum(n for word, n in counts.items() if word in table.rows) / total for table in (base, expanded))
    return {"total": total, "before": before, "after": after}

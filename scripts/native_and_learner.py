"""One table of edited passages and as many learners' essays, with the column "writer"."""

import sys
from itertools import islice

from spacy_learner.corpus import read_essays
from spacy_learner.corpus.writing import write_rows

if __name__ == "__main__":
    edited, essays, output = sys.argv[1:]
    native = list(read_essays(edited))
    sides = {"native": native, "learner": islice(read_essays(essays), len(native))}
    write_rows(({"id": e.id, "writer": side, "text": e.text} for side in sides for e in sides[side]), output)
    print("The native side is edited prose and the learner side school essays: genre differs as well as the writers.")

"""Write the percentiles of each measure in each overall band, which reports use when a class is small.

usage: python scripts/build_band_reference.py ESSAYS.csv    (ELLIPSE essays with the column "overall")
"""

import json
import sys
from pathlib import Path

from spacy_learner.batch import Settings, analyze_essays
from spacy_learner.corpus import read_essays
from spacy_learner.measures.table import MEASURES
from spacy_learner.report.peers import REFERENCE, percentiles_of

# Few essays lie at the ends of the scale, so those bands share their figures.
BAND_GROUPS = ([1.0, 1.5, 2.0], [2.5], [3.0], [3.5], [4.0], [4.5, 5.0])


def main(essays: str) -> None:
    names = [measure.name for measure in MEASURES]
    rows = list(analyze_essays(read_essays(essays), Settings(score=False)))
    groups = []
    for bands in BAND_GROUPS:
        values = [[row[name] for name in names] for row in rows if float(row["overall"]) in bands]
        percentiles = dict(zip(names, percentiles_of(values), strict=True))
        groups.append({"bands": bands, "essays": len(values), "percentiles": percentiles})
    Path(str(REFERENCE)).write_text("[\n" + ",\n".join(map(json.dumps, groups)) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

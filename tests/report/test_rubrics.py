import json

import pytest

from spacy_learner.measures.table import MEASURES
from spacy_learner.report.peers import REFERENCE
from spacy_learner.report.rubrics import Rubric, rubrics_of
from spacy_learner.scoring.scale import Scale

LEVELS = Rubric("level", Scale("levels", ["A1", "A2", "B1", "B2"]))


@pytest.mark.parametrize(
    ("band", "interval", "expected"),
    [
        ("A2", [1.0, 3.0], "A1 to B1"),
        ("A2", [1.4, 2.9], "A2"),
        ("B1", [2.3, 2.8], "B1"),
        ("B2", [2.6, 3.9], "B1 to B2"),
    ],
)
def test_the_likely_range_names_the_levels_inside_the_interval(band, interval, expected):
    assert LEVELS.likely_range({"band": band, "interval": interval}) == expected


def test_a_long_scale_shares_bars_and_loses_no_essay():
    rubric = Rubric("points", Scale("numbers", list(map(float, range(101)))))
    assert rubric.group_of(9) == "8–15"
    bars = rubric.distribution([0, 7, 8, 100])
    assert (bars[0], bars[1], bars[-1]) == (("0–7", 2), ("8–15", 1), ("96–100", 1))


def test_the_reference_has_every_band_and_every_measure():
    """If this fails, run scripts/build_band_reference.py."""
    groups = json.loads(REFERENCE.read_bytes())
    assert [band for group in groups for band in group["bands"]] == rubrics_of(None)[0].scale.values
    assert all(list(group["percentiles"]) == [measure.name for measure in MEASURES] for group in groups)

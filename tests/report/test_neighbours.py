import pytest
from PIL import Image

from spacy_learner.errors import UserError
from spacy_learner.report.neighbours import plot_accuracy


def test_the_plot_is_of_the_kind_that_its_name_says(tmp_path):
    for name in ("k.PNG", "k.svg"):
        plot_accuracy([0.5, 0.875, 0.75], 2, tmp_path / name)
    assert Image.open(tmp_path / "k.PNG").format == "PNG"
    assert ">k = 2: 87.5%<" in (tmp_path / "k.svg").read_text(encoding="utf-8")
    with pytest.raises(UserError, match=r"\.png or \.svg"):
        plot_accuracy([0.5], 1, tmp_path / "k.doc")

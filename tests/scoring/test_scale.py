import pytest

from spacy_learner.errors import UserError
from spacy_learner.scoring.scale import find_scale


@pytest.mark.parametrize(
    ("labels", "kind", "values"),
    [
        ([1.0, 2.5, 3.0], "numbers", [1, 1.5, 2, 2.5, 3]),
        ([60.0, 75.0, 70.0], "numbers", [60, 65, 70, 75]),
        ([-0.2, 0.1, 0.0], "numbers", [-0.2, -0.1, 0, 0.1]),
        ([1.0, 3.333, 4.667], "numbers", [1, 3.333, 4.667]),
        (["b2", "A2", "B1 +", "a2"], "levels", ["A2", "B1", "B1+", "B2"]),
        (["Ｂ１", "C1"], "levels", ["B1", "B2", "C1"]),
        (["A", "C+", "F", "A-"], "levels", ["F", "D", "C", "C+", "B", "A-", "A"]),
        (["native", "Learner", "Native"], "classes", ["Learner", "Native"]),
    ],
)
def test_the_rubric_is_found_from_its_marks(labels, kind, values):
    scale = find_scale("mark", labels)
    assert (scale.kind, scale.values) == (kind, values)
    assert all(scale.number(label, "mark") in scale.points for label in labels)


def test_an_order_may_mix_numbers_and_words():
    scale = find_scale("mark", [3.0, "3+", 4.0], order=["3", "3+", "4"])
    assert [scale.number(label, "mark") for label in (3.0, "3+", 4.0)] == [1, 2, 3]
    with pytest.raises(UserError, match='"5" is not a value'):
        scale.number(5.0, "mark")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([3.0, 3.0], "two different values"),
        ([3.0, 4.0, "absent"], "absent"),
        (["A1", "A2", "B1", "B3"], "B3"),
        ([f"student {n}" for n in range(40)], "no rubric"),
    ],
)
def test_marks_that_make_no_rubric(labels, message):
    with pytest.raises(UserError, match=message):
        find_scale("mark", labels)

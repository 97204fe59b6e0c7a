import pytest
from spacy import displacy

from spacy_learner.measures.table import L2SCA_GROUPS, L2SCA_RATIOS, MEASURES, measure_values


def unmark(marked):
    """The text without brackets, and what each pair held, outer before inner."""
    text, starts, spans = "", [], []
    for character in marked:
        if character == "[":
            starts.append(len(text))
        elif character == "]":
            spans.append((starts.pop(), len(text)))
        else:
            text += character
    return text, [text[start:end] for start, end in sorted(spans, key=lambda span: (span[0], -span[1]))]


MARKED = {
    "dependent_clauses": [
        "I know [that he stole the chicken].",
        "She left [because it rained] and [because she was tired].",
        "I think [that school is fun] and [that teachers are kind].",
        "It rained, we stayed home.",
        "The man [who lives here] is old.",
        "[Because I was tired].",
        "I stayed home [becuase it was cold].",
        "I like it [because its a good idea] and [because your not alone].",
        "She asked him to leave.",
        "My parents make me clean my room.",
        "Why did you leave?",
        "I study hard [so that I can pass].",
        "It was late, so we left.",
    ],
    "finite_clauses": [
        "[She opened the door and left].",
        "[He go to school every day].",
        "[They going to the park now].",
        "[Close the door].",
        "[It rained], and [we stayed home].",
        "[A very good idea].",
        "My Summer Vacation",
        "[I want to go home].",
        "[The news made him happy].",
    ],
    "t_units": [
        "[It rained] and [we stayed home].",
        "[It rained]; [we stayed home].",
        "[It rained], [we stayed home].",
        "[I like my school] [it is very big].",
        "[When it rained, we stayed home], but [Tom went out].",
        "[Because I was tired].",
        "Introduction\n\n[Dogs bark].",
    ],
    "complex_t_units": ["[I know that he left], but she stayed.", "[Because I was tired].", "I want to go."],
    "verb_phrases": ["She [has been reading].", "She [wants [to leave]].", "She [opened the door and left]."],
    "coordinate_phrases": [
        "I like [apples, pears and plums].",
        "She is [kind and clever].",
        "She [opened the door and left].",
        "It rained and we stayed home.",
    ],
    "complex_nominals": [
        "[The tall man] left.",
        "[Tom's dog] barked.",
        "[The roof of the house] fell.",
        "I know [that he left].",
        "[Reading books] is fun.",
        "The dog barked.",
    ],
    "adverbial_clauses": ["[If it rains], I know that the man who called will stay."],
    "relative_clauses": ["If it rains, I know that the man [who called] will stay."],
    "complement_clauses": ["She said [that it rained]."],
    "nonfinite_clauses": ["She wants [to leave].", "She will leave."],
    "passives": ["The cake [was eaten] by Tom.", "Tom has eaten the cake."],
    "adjective_modifiers": ["The [red] car is fast."],
    "noun_modifiers": ["The [school] bus passed New York."],
    "prepositional_modifiers": ["The roof [of the house] fell on Monday."],
    "words": ["[I] [do][n't] [like] [part-time] [jobs]!", "[My] [mother-in-law] - [yes] - [left]."],
}


@pytest.mark.parametrize(("group", "marked"), [(group, marked) for group in MARKED for marked in MARKED[group]])
def test_what_is_counted(nlp, group, marked):
    text, expected = unmark(marked)
    assert [span.text for span in nlp(text).spans[group]] == expected


def test_a_lone_because_clause_is_everything_once(nlp):
    counts = nlp("Because it is very important.")._.syntactic_complexity
    assert [counts[name] for name in ("S", "C", "DC", "T", "CT")] == [1] * 5


def test_a_paragraph_break_ends_a_sentence_under_the_stock_parser_too(stock):
    doc = stock.create_pipe("syntactic_complexity")(stock("My favourite\n\nfood is rice and\n\nI eat it."))
    assert doc._.syntactic_complexity["S"] == 3


def test_distance_and_depth(nlp):
    details = nlp("The dog, sadly, barked.")._.syntactic_details
    assert details["mean_dependency_distance"] == pytest.approx((1 + 2 + 1) / 3)
    assert details["mean_tree_depth"] == 2


def test_every_count_is_a_span_group_that_displacy_shows(nlp, samples):
    for path in (samples / "essays").glob("*.txt"):
        doc = nlp(path.read_text("utf-8"))
        values = measure_values(doc)
        assert list(values) == [measure.name for measure in MEASURES]
        assert list(doc._.syntactic_complexity) == [*L2SCA_GROUPS, *L2SCA_RATIOS]
        for name, group in L2SCA_GROUPS.items():
            assert values[name] == len(doc.spans[group])
        assert values["MLT"] == values["W"] / values["T"]
        assert values["DC"] == sum(values[f"{kind}_clauses"] for kind in ("adverbial", "relative", "complement"))
        assert values["CT"] <= min(values["T"], values["DC"]) and values["T"] <= values["C"]
    assert "DC" in displacy.render(doc, style="span", options={"spans_key": "dependent_clauses"})

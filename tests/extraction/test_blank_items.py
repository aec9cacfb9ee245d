"""A word such as "None" among a list's items is never dropped unseen."""

import pytest
from pydantic import BaseModel

from tests.support.bedrock import claim


class Survey(BaseModel):
    answers: list[str]


class Scores(BaseModel):
    answers: list[int]


@pytest.mark.parametrize("model", [Survey, Scores])
@pytest.mark.parametrize(("word", "written"), [("None", "None"), ("N/A", "N/A"), ("Unknown", ["Unknown"])])
def test_beside_other_items_it_leaves_the_list_open(two, model, word, written):
    claims = [claim("answers", "10", "10"), claim("answers", written, word), claim("answers", "30", "30")]
    result = two.read(model, f"Answers: 10, {word}, 30", claims)
    assert (result.value, result.facts, result.suggested) == (None, {}, {})
    assert f"says {word.lower()!r} beside other items" in result.open[0].reason


def test_one_reader_that_sees_it_is_enough(two):
    basic, none = claim("answers", "Basic", "Basic"), claim("answers", "None", "None")
    assert two.read(Survey, "Answers: None, Basic", [basic], [none, basic]).value is None


def test_a_readers_own_word_for_no_more_items_is_harmless(two):
    claims = [claim("answers", "Basic", "Basic"), claim("answers", "none", "Nothing else")]
    assert two.read(Survey, "Answers: Basic. Nothing else.", claims).value == Survey(answers=["Basic"])


def test_alone_it_is_an_empty_list(two):
    assert two.read(Survey, "Answers: None", [claim("answers", "None", "None")]).value == Survey(answers=[])

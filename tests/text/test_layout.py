import itertools
import math
import textwrap
from collections import defaultdict

import pytest

from nnbook.text.layout import layout_bits
from nnbook.text.tokenisers import (
    CharacterTokeniser,
    LineTokeniser,
    WordTokeniser,
    plain,
)
from tests.lm.samples import story

CASED, LOWER = WordTokeniser(lowercase=False), WordTokeniser()


def bits(text, tokeniser=CASED):
    return layout_bits(text, tokeniser.tokenize(text), tokeniser)


@pytest.mark.parametrize(
    "tokeniser", [CASED, LOWER, LineTokeniser(), CharacterTokeniser()], ids=repr
)
def test_the_texts_with_the_same_tokens_share_a_probability_of_one_at_most(tokeniser):
    texts = {plain("".join(text)) for text in itertools.product("aA \n_.", repeat=4)}
    totals = defaultdict(float)
    for text in texts:
        totals[tuple(tokeniser.tokenize(text))] += 2 ** -bits(text, tokeniser)
    assert 0.8 < max(totals.values()) <= 1


def test_a_small_case_by_hand():
    # The first letter has no gap, as guessed, and so has the line break at the end.
    # A guessed space is right once, then is a line break: not the guess, 1 of 4, and stop.
    line_break = 0.1 * (0.9 / 4) * (0.9 / 4)
    assert 2 ** -bits("a b\nc") == pytest.approx(0.9 * 0.9 * 0.9 * line_break / 2)


def test_wrapping_costs_what_it_takes_to_say_where_the_lines_break():
    words = 3000 * ["word"]
    one_in_ten = -0.1 * math.log2(0.1) - 0.9 * math.log2(0.9)
    assert bits(" ".join(words)) < 5
    wrapped = textwrap.fill(" ".join(words), 49)
    assert bits(wrapped) == pytest.approx(3000 * one_in_ten, rel=0.02)


def test_capitals_are_paid_for_only_where_they_were_dropped():
    text = 500 * "word Word "
    assert bits(text, CASED) < 5
    assert bits(text, LOWER) == pytest.approx(1000, rel=0.02)


def test_a_steady_habit_is_soon_free():
    text = story(600).replace("\n\n", " ")
    assert " -- " in text
    assert bits(text) / len(text) < 0.005


@pytest.mark.parametrize("tokeniser", [CASED, LOWER, LineTokeniser()], ids=repr)
@pytest.mark.parametrize(
    "text",
    [
        "3.5km",
        "我 用Python",
        "İSTANBUL ẞ",
        "<s> a </s>\nb",
        "ᄀ\xad\u1161",
        "?",
        "a" + "_" * 9999,
        "\ud800",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_any_text_can_be_put_back(tokeniser, text):
    assert 0 < bits(text, tokeniser) < math.inf


def test_a_tokeniser_that_loses_letters_gets_no_figure():
    class Stems(LineTokeniser):
        def tokenize(self, text, finished=True):
            return super().tokenize(text.replace("ing", ""), finished)

    assert math.isnan(bits("singing birds", Stems()))

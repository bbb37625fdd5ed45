import copy
import itertools
import math
import pickle
import re

import numpy as np
import pytest

from nnbook.lm.ngram_counts import count_ngrams
from nnbook.lm.scores import Score
from nnbook.lm.smoothing import add_k, kneser_ney
from nnbook.lm.spelling import Speller
from nnbook.lm.text_model import TextModel
from nnbook.text.corpus import build_vocabulary
from nnbook.text.speeches import state_of_the_union
from nnbook.text.tokenisers import (
    CharacterTokeniser,
    LineTokeniser,
    WordTokeniser,
    plain,
)
from tests.lm.samples import story
from tests.text.test_tokenisers import SAVED_AS

WORDS = WordTokeniser(lowercase=False)
TOKENISERS = [WORDS, WordTokeniser(), LineTokeniser(), CharacterTokeniser()]


def counted(text, tokeniser=WORDS, size=None, smooth=kneser_ney):
    tokens = tokeniser.tokenize(text)
    vocabulary = build_vocabulary(tokens, min_count=2, max_size=size)
    return TextModel(
        smooth(count_ngrams(vocabulary.encode(tokens), vocabulary, 3)), tokeniser
    )


@pytest.fixture(scope="module")
def speeches():
    """Nine speeches to train on, and the start of another."""
    *earlier, last = ("\n".join(s.paragraphs) for s in state_of_the_union(1970, 1980))
    return "\n".join(earlier), last[:10_000]


def test_a_model_that_read_more_is_better(speeches):
    training, text = speeches
    little, much = (counted(part).score(text) for part in (training[:10_000], training))
    assert little.perplexity < much.perplexity
    assert little.bits_per_character > much.bits_per_character + 0.5


@pytest.mark.slow
def test_a_smaller_vocabulary_is_worse_all_the_way_down(speeches):
    training, text = speeches
    scores = [counted(training, size=size).score(text) for size in (2, 20, 200, 2000)]
    assert np.all(np.diff([score.perplexity for score in scores]) > 0)
    assert np.all(np.diff([score.bits_per_character for score in scores]) < -0.5)


def test_nonsense_and_another_language_are_much_worse(speeches):
    training, text = speeches
    model = counted(training)
    real = model.score(text)
    for other in [
        re.sub(r"\w{7,}", "blorf", text),
        "blorf " * 5000,
        "Мой отец служил. " * 50,
    ]:
        score = model.score(other)
        assert score.perplexity < real.perplexity
        assert score.bits_per_character > real.bits_per_character + 0.5


@pytest.mark.parametrize("tokeniser", TOKENISERS, ids=repr)
def test_the_probabilities_of_all_texts_sum_to_one_at_most(tokeniser):
    model = counted("a\n\nb\n\na b\n\n" * 3 + "ab", tokeniser)
    parts = ["a", "b", "A", " ", "\n", "<unk>"]
    lines = {plain("".join(text)) for text in itertools.product(parts, repeat=4)}
    # A model never says that a text is over, so the texts must have as many sentences.
    texts = [text for text in lines if tokeniser.tokenize(text).count("</s>") == 1]
    total = sum(2 ** (-model.score(t).bits_per_character * len(t)) for t in texts)
    assert 0.3 < total <= 1


def test_a_spellers_probabilities_sum_to_one():
    speller = Speller(["a", "b", "ab", "ba", "a", "b"] * 50)
    words = ["".join(w) for n in range(4) for w in itertools.product("abz", repeat=n)]
    assert 0.98 < sum(2 ** -speller.bits([word]) for word in words) <= 1
    assert speller.bits(["z🙂"] * 3) == pytest.approx(3 * speller.bits(["z🙂"]))


def test_a_character_model_pays_its_loss_and_the_bytes_of_what_it_does_not_know():
    model = counted(story(), CharacterTokeniser())
    known = model.score(story(9, seed=1))
    assert known.bits_per_character == pytest.approx(math.log2(known.perplexity))
    unknown = model.score("жук")
    assert unknown.bits_per_character > math.log2(unknown.perplexity) + 3 * 16 / 4


def test_a_pretokenised_unk_is_a_word_and_needs_no_spelling():
    model = counted("a <unk> b\n" * 9, LineTokeniser())
    typed, new = model.score("a <unk> b"), model.score("a zebra b")
    assert typed.perplexity == new.perplexity
    # One bit says that it is the word itself, and under one is spent on the spaces.
    assert 1 < 10 * typed.bits_per_character - 4 * math.log2(typed.perplexity) < 2
    assert new.bits_per_character > typed.bits_per_character + 2


@pytest.mark.parametrize("tokeniser", TOKENISERS, ids=repr)
def test_the_way_a_text_was_saved_makes_no_difference(tokeniser):
    model, text = counted(story(), tokeniser), story(12, seed=1) + "A zébu's ж\n"
    for saved in SAVED_AS.values():
        assert model.score(saved(text))._asdict() == model.score(text)._asdict()


def test_what_a_model_calls_impossible_costs_infinitely_many_bits():
    model = counted(story(), smooth=lambda counts: add_k(counts, 0))
    assert model.score("The zebra").bits_per_character == math.inf


def test_an_empty_text_is_refused():
    with pytest.raises(ValueError, match="no tokens"):
        counted(story()).score(" \n")


def test_a_score_is_still_a_tuple_of_three():
    score = Score(7.5, 10, 1, bits_per_character=2.0)
    perplexity, tokens, unknown = score
    assert (perplexity, tokens, unknown) == score[:] == Score(*score) == (7.5, 10, 1)
    fields = {"perplexity": 7.5, "tokens": 10, "unknown": 1, "bits_per_character": 2.0}
    for same in [score, copy.copy(score), pickle.loads(pickle.dumps(score))]:
        assert same._asdict() == fields
    assert score._replace(tokens=3)._asdict() == fields | {"tokens": 3}
    assert math.isnan(Score._make(score).bits_per_character)
    assert "bits_per_character=2.0" in repr(score)

from collections import Counter

import numpy as np
import pytest

from nnbook.text.corpus import (
    TEST_YEARS,
    VALIDATION_YEARS,
    Corpus,
    hold_out,
    speech_corpus,
)
from nnbook.text.speeches import state_of_the_union
from nnbook.text.tokenisers import END, WordTokeniser
from nnbook.text.vocabulary import Vocabulary
from nnbook.text.windows import Chunks, windows


def test_whole_speeches_are_held_out_and_lend_no_word_to_the_vocabulary():
    corpus = speech_corpus(words=None)
    speeches = [
        s
        for s in state_of_the_union(1982)
        if s.year not in VALIDATION_YEARS + TEST_YEARS
    ]
    tokens = corpus.tokeniser.tokenize(
        "\n\n".join(p for s in speeches for p in s.paragraphs)
    )
    assert corpus.vocabulary.decode(corpus.train) == tokens
    assert set(corpus.vocabulary) == {"<unk>", *tokens}
    assert 0 in corpus.validation and 0 in corpus.test


@pytest.mark.parametrize("count", [200, 5000, 50_000])
@pytest.mark.parametrize("sentences", [True, False])
def test_holding_out_shares_no_token_and_loses_none(count, sentences):
    tokens = [END if sentences and i % 4 == 3 else str(i) for i in range(count)]
    train, validation = hold_out(tokens)
    assert Counter(train + validation) == Counter(tokens)
    assert 0.03 < len(validation) / count < 0.07
    assert (validation[-1] == END) == sentences


def test_unknown_words_are_named_once_each_and_only_on_request(capsys):
    corpus = Corpus(WordTokeniser(), Vocabulary(["we", "eat"]), *np.empty((3, 0)))
    text = "We eat zucchini, okra, zucchini"
    quietly = corpus.encode(text)
    corpus.encode("We eat", report_unknown=True)
    assert capsys.readouterr().out == ""
    assert np.array_equal(corpus.encode(text, report_unknown=True), quietly)
    assert capsys.readouterr().out == (
        "Not in the vocabulary, so unknown to the model: 'zucchini', ',', 'okra'\n"
    )


def test_the_last_window_is_not_dropped():
    contexts, targets = windows(range(6), 3)
    assert targets.tolist() == [3, 4, 5] and contexts[-1].tolist() == [2, 3, 4]
    assert windows([7], 2, pad=1)[0].tolist() == [[1, 1]]
    assert windows([7], 2)[0].shape == (0, 2)


def test_each_stream_goes_on_where_it_stopped():
    chunks, targets = zip(
        *Chunks(np.arange(1, 12), start=0, streams=2, steps=3), strict=True
    )
    assert np.vstack(targets).T.tolist() == [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]
    assert np.array_equal(
        np.vstack([chunk.ids for chunk in chunks]) + 1, np.vstack(targets)
    )
    assert [chunk.first for chunk in chunks] == [True, False]

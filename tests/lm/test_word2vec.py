import numpy as np
import pytest

from nnbook.lm import word2vec
from nnbook.lm.word2vec import (
    SkipGram,
    epoch_of_pairs,
    keep_probabilities,
    move_rows,
    noise_distribution,
    pairs_around,
    settings_for,
    train_skip_gram,
)
from nnbook.nn.gradient_check import check_gradient
from nnbook.nn.losses import binary_cross_entropy_from_logits
from nnbook.text.vocabulary import Vocabulary

TOPICS = [["cat", "dog", "horse"], ["red", "green", "blue"]]
VOCABULARY = Vocabulary(TOPICS[0] + TOPICS[1])


def trained(seed=0, **settings):
    rng = np.random.default_rng(seed)
    tokens = [word for i in range(100) for word in rng.choice(TOPICS[i % 2], 30)]
    model = SkipGram(VOCABULARY, rng, width=8)
    train_skip_gram(model, VOCABULARY.encode(tokens), rng, threshold=1, **settings)
    return model


def test_a_step_follows_the_measured_gradient_even_with_repeated_words():
    rng = np.random.default_rng(0)
    ids = np.array([1, 2, 1, 3, 1, 4])
    pairs = pairs_around(ids, 1, np.array([1, 2, 2, 1]), np.array([5, 1, 5]), 2)
    model = SkipGram(VOCABULARY, rng, width=3)
    E, U = rng.normal(size=(2, 7, 3))
    model.E, model.U = E.copy(), U.copy()
    model.step(pairs, rate=1e-3)

    def loss(E, U):
        z = E[pairs.centres] @ U[pairs.others].T
        t = np.broadcast_to(pairs.targets, z.shape)
        return (pairs.weights * binary_cross_entropy_from_logits(z, t)).sum()

    assert check_gradient(lambda E: loss(E, U), E, (E - model.E) / 1e-3)
    assert check_gradient(lambda U: loss(E, U), U, (U - model.U) / 1e-3)


@pytest.mark.parametrize("length", [2, 64, 65, 200])
def test_every_adjacent_pair_is_seen_once_across_passages(length):
    found = []
    ids = np.arange(length)
    for _, pairs in epoch_of_pairs(ids, np.random.default_rng(0), 1, 5, threshold=1):
        rows, columns = np.nonzero(pairs.weights * pairs.targets)
        found += zip(pairs.centres[rows], pairs.others[columns], strict=True)
    assert sorted(found) == [(i, j) for i in ids for j in ids if abs(i - j) == 1]


def test_near_words_count_more_and_noise_counts_five_times_as_much():
    by_distance, noise = np.zeros(5), 0
    for _, pairs in epoch_of_pairs(
        np.arange(20_000), np.random.default_rng(0), 4, 5, 1
    ):
        rows, columns = np.nonzero(pairs.weights * pairs.targets)
        np.add.at(by_distance, abs(pairs.centres[rows] - pairs.others[columns]), 1)
        noise += (pairs.weights * (1 - pairs.targets)).sum()
    assert by_distance / 40_000 == pytest.approx([0, 1, 0.75, 0.5, 0.25], abs=0.02)
    assert noise == pytest.approx(5 * by_distance.sum())


def test_subsampling_and_noise_follow_their_formulas():
    counts = np.array([0, 1, 81, 16, 2])
    assert keep_probabilities(counts, 0.04) == pytest.approx([1, 1, 2 / 9, 0.5, 1])
    assert noise_distribution(counts[:4]) == pytest.approx(np.array([0, 1, 27, 8]) / 36)


def test_repeats_are_summed_and_then_clipped():
    table = np.zeros((3, 2))
    steps = np.array([[0.1, 0], [0.1, 0.2], [3, 0], [0, 4]])
    move_rows(table, np.array([1, 1, 2, 2]), steps)
    assert table == pytest.approx(np.array([[0, 0], [0.2, 0.2], [0.3, 0.4]]))


def test_words_that_keep_the_same_company_become_neighbours():
    vectors = trained().vectors()
    for topic in TOPICS:
        assert {word for word, _ in vectors.neighbours(topic[0], 2)} == set(topic[1:])


def test_clipping_is_what_keeps_a_tiny_vocabulary_from_diverging(monkeypatch):
    assert np.abs(trained().E).max() < 3
    monkeypatch.setattr(word2vec, "LONGEST_STEP", 1e6)
    assert np.abs(trained().E).max() > 30


def test_the_seed_decides_the_result():
    assert np.array_equal(trained(1).E, trained(1).E)
    assert not np.array_equal(trained(1).E, trained(2).E)


@pytest.mark.parametrize("name", ["epochs", "window", "negatives", "rate"])
def test_a_bad_setting_is_named(name):
    with pytest.raises(ValueError, match=name):
        trained(**{name: 0})


@pytest.mark.parametrize(
    ("ids", "message"),
    [([0, 0, 1], "two words"), ([[1, 2]], "one stream"), ([1, 99], "out of range")],
)
def test_a_bad_text_is_explained(ids, message):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=message):
        train_skip_gram(SkipGram(VOCABULARY, rng), ids, rng)


def on_topics(length, **settings):
    """Vectors from a text that changes among 20 topics, each with 40 words of its own."""
    rng = np.random.default_rng(0)
    topics = np.repeat(rng.integers(20, size=length // 10), 10)
    zipf = 1 / np.arange(1, 41)
    ranks = rng.choice(40, length, p=zipf / zipf.sum())
    tokens = [f"{topic}:{rank}" for topic, rank in zip(topics, ranks, strict=True)]
    vocabulary = Vocabulary.build([tokens])
    model = SkipGram(vocabulary, rng, width=24)
    train_skip_gram(model, vocabulary.encode(tokens), rng, **settings)
    return model.vectors()


@pytest.mark.parametrize(
    "length", [6_000, pytest.param(12_000, marks=pytest.mark.slow)]
)
def test_the_defaults_suit_a_short_text(length):
    vectors = on_topics(length)
    assert (vectors.directions @ vectors.directions.T).mean() < 0.7
    on_topic = [
        other.split(":")[0] == word.split(":")[0]
        for word in vectors.words[:200]
        for other, _ in vectors.neighbours(word, 3)
    ]
    assert np.mean(on_topic) > 0.8  # chance is 0.05


def test_a_long_text_gets_word2vecs_usual_settings():
    assert settings_for(1_000_000) == settings_for(50_000_000) == (5, 1e-4)


def test_settings_that_leave_the_vectors_collapsed_are_pointed_out():
    with pytest.warns(UserWarning, match="epochs=5.*same way"):
        on_topics(20_000, epochs=5, threshold=1e-4)


def test_a_text_too_short_to_learn_from_trains_only_on_request():
    with pytest.raises(ValueError, match="500 tokens are too few"):
        on_topics(500)
    assert len(on_topics(500, epochs=100)) > 100

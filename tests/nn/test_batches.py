import numpy as np
import pandas as pd
import pytest

from nnbook.nn.batches import Batches
from nnbook.nn.padding import PaddedBatches, pad
from nnbook.nn.tensor import Tensor

IDS = [[1], [2, 2], [3, 3, 3], [4, 4, 4, 4], [5]]
TAGS = [[0], [1, 0], [2, 1, 0], [3, 2, 1, 0], [4]]
LABELS = [1, 2, 3, 4, 5]


def muddled(**columns):
    """A table whose index is out of order and has a gap."""
    return pd.DataFrame(columns).iloc[[3, 0, 4, 1]]


def test_each_batch_is_cut_to_its_own_longest_sentence():
    batches = Batches(pad(IDS, steps=9), LABELS, 2, np.random.default_rng(0))
    seen = []
    for sentences, labels in batches:
        wanted = pad([IDS[label - 1] for label in labels])
        assert sentences.ids.tolist() == wanted.ids.tolist()
        assert sentences.lengths.tolist() == wanted.lengths.tolist()
        seen += labels.tolist()
    assert sorted(seen) == LABELS != seen and len(batches) == 3


@pytest.mark.parametrize(
    "tags",
    [
        pad(TAGS),
        pad(TAGS, steps=7),
        TAGS,
        pd.Series(TAGS, index=LABELS),
        pad(TAGS).ids,
        np.where(pad(TAGS).mask, pad(TAGS).ids, -100),
    ],
)
def test_tags_are_cut_with_their_sentences_and_padded_with_minus_100(tags):
    found = [targets.tolist() for _, targets in Batches(pad(IDS), tags, 2)]
    assert found == [[[0, -100], [1, 0]], [[2, 1, 0, -100], [3, 2, 1, 0]], [[4]]]


def test_several_labels_for_each_sentence_are_not_taken_for_tags():
    several = np.eye(5, 4, dtype=int)[::-1]
    found = [targets for _, targets in Batches(pad(IDS), several, 2)]
    assert np.vstack(found).tolist() == several.tolist()


@pytest.mark.parametrize("columns", ["x", ["x"], ["x", "flag"], "vector"])
def test_pandas_rows_are_taken_by_position(columns):
    table = muddled(
        x=np.array(LABELS) * 10.0,
        flag=[True] * 5,
        vector=[[10.0 * label, 0] for label in LABELS],
        y=LABELS,
    )
    [(inputs, targets)] = Batches(
        table[columns], table["y"], 9, np.random.default_rng(0)
    )
    assert inputs.dtype == float and sorted(targets) == [1, 2, 4, 5]
    assert inputs.reshape(4, -1)[:, 0].tolist() == (10 * targets).tolist()


def test_pandas_columns_of_sequences_are_taken_by_position():
    table = muddled(ids=IDS, tags=TAGS, y=LABELS)
    [(sentences, targets)] = Batches(pad(table["ids"]), table[["y"]])
    assert sentences.ids[:, :1].tolist() == targets.tolist() == [[4], [1], [5], [2]]
    [((sources, _), tags)] = PaddedBatches(table["ids"], table["tags"])
    assert sources.ids[:, 0].tolist() == [1, 5, 2, 4]
    assert tags.tolist() == [0, 4, 1, 0, 3, 2, 1, 0]


def test_tensors_and_arrays_of_objects_are_passed_on_as_they_are():
    (first, _), _ = Batches(Tensor(np.eye(5)), LABELS, 3)
    assert isinstance(first, Tensor) and first.shape == (3, 5)
    (first, _), _ = Batches(np.array(IDS, dtype=object), LABELS, 3)
    assert first.tolist() == IDS[:3]


def test_a_model_that_pads_for_itself_takes_padded_batches():
    assert pad(pad(IDS, steps=9)).ids.tolist() == pad(IDS).ids.tolist()


@pytest.mark.parametrize(
    ("attempt", "advice"),
    [
        (lambda: Batches(IDS, LABELS), r"Batches\(pad\(ids\), labels\)"),
        (lambda: Batches(pd.Series(IDS), LABELS), r"Batches\(pad\(ids\), labels\)"),
        (lambda: PaddedBatches(IDS, LABELS), r"Batches\(pad\(ids\), labels\)"),
        (lambda: PaddedBatches(pad(IDS), LABELS), r"Batches\(pad\(ids\), labels\)"),
        (lambda: Batches(pad(IDS).ids, TAGS), "pad the inputs too"),
        (lambda: Batches(pad(IDS), TAGS[::-1]), "Sentence 1, .* 2 tokens but 4 tags"),
        (lambda: Batches(pad(IDS), LABELS[:2]), "5 inputs but 2 targets"),
        (lambda: Batches(pad(IDS), TAGS[:2]), "5 inputs but 2 targets"),
        (lambda: Batches(LABELS, LABELS, rng=0), "default_rng"),
        (lambda: PaddedBatches(IDS, TAGS, rng=0), "default_rng"),
        (lambda: Batches(LABELS, LABELS, np.random.default_rng(0)), "rng=rng"),
        (lambda: pad([[1], [2], []]), "Sequence 2, counting from 0, is empty"),
        (lambda: PaddedBatches([[1, 1], []], [[1], [2]]), "Sequence 1, counting"),
        (lambda: pad([["a", "film"], ["7"]]), "vocabulary.encode"),
        (lambda: pad([[0.5], [1, 2]]), "Only whole numbers"),
        (lambda: pad(["a film"]), "tokenize"),
        (lambda: pad([4, 7]), r"\[ids\]"),
    ],
)
def test_slips_are_explained(attempt, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        attempt()

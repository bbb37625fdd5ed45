import numpy as np
import pytest

from nnbook.nn.metrics import (
    accuracy,
    confusion_matrix,
    f1_score,
    macro_f1,
    precision_recall_f1,
)
from nnbook.nn.tensor import Tensor

TARGETS = np.array([1, 1, 1, 1, 0, 0])
SAID = np.array([1, 1, 0, 0, 1, 0])
LOGITS = np.where(SAID, 2.0, -0.5)
each_metric = pytest.mark.parametrize("metric", [accuracy, f1_score, confusion_matrix])


@pytest.mark.parametrize(
    "outputs",
    [
        SAID,
        SAID == 1,
        SAID * 1.0,
        2 * SAID - 1,
        LOGITS,
        LOGITS[:, None],
        Tensor(LOGITS),
        np.eye(2)[SAID] * 0.6 + 0.2,
    ],
)
def test_every_form_of_output_gives_the_same_scores(outputs):
    assert confusion_matrix(outputs, TARGETS).tolist() == [[1, 1], [2, 2]]
    assert accuracy(outputs, TARGETS) == 0.5
    assert precision_recall_f1(outputs, TARGETS) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert macro_f1(outputs, TARGETS) == pytest.approx((4 / 7 + 2 / 5) / 2)


def test_the_example_in_scikit_learns_manual():
    said, targets = [0, 2, 1, 0, 0, 1], [0, 1, 2, 0, 1, 2]
    means = precision_recall_f1(said, targets, "macro")
    assert means == pytest.approx((2 / 9, 1 / 3, 4 / 15))
    assert precision_recall_f1(said, targets, None).f1.tolist() == [0.8, 0, 0]


def test_a_class_counts_if_it_is_a_target_or_a_prediction():
    logits = np.eye(5)[[0, 0, 2]]
    assert macro_f1(logits, [0, 1, 1]) == pytest.approx(2 / 9)
    assert f1_score([0, 0], [0, 0]) == 0


def test_predicted_classes_are_not_read_as_logits():
    assert accuracy([2, 1, 0], [1, 1, 0]) == pytest.approx(2 / 3)


def test_small_logits_are_not_taken_for_probabilities():
    # A young model that has learned only that 62% of the labels are 1.
    rng = np.random.default_rng(0)
    assert accuracy(rng.uniform(0.3, 0.7, 500), np.arange(500) < 310) == 0.62


@each_metric
def test_padding_is_left_out(metric):
    logits = np.eye(2)[[[1, 1, 0, 0], [1, 0, 1, 1]]]
    tags = np.array([[1, 1, 1, 1], [0, 0, -100, -100]])
    wanted = metric(SAID, TARGETS)
    assert np.array_equal(metric(logits, tags), wanted)
    assert np.array_equal(metric(logits, abs(tags), ignore_index=100), wanted)


@each_metric
@pytest.mark.parametrize(
    ("outputs", "targets", "advice"),
    [
        (SAID * 0.6 + 0.2, SAID, "look like probabilities"),
        (np.eye(2)[SAID], np.eye(2)[TARGETS], "one-hot"),
        (LOGITS, TARGETS[:, None], "a column"),
        (TARGETS, np.eye(2)[SAID], "outputs first"),
        (TARGETS, LOGITS, "outputs first"),
        (LOGITS, TARGETS * 2, "must be 0 or 1"),
        ([[np.nan, 1.0]], [0], "NaN"),
        ([1, 0], ["pos", "neg"], "encode_labels"),
        ([1, 0], [-100, -100], "no examples"),
        ([], [], "no examples"),
    ],
)
def test_slips_are_explained(metric, outputs, targets, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        metric(outputs, targets)


def test_the_classes_must_suit_the_score():
    with pytest.raises(ValueError, match="macro_f1"):
        f1_score(np.eye(3), [0, 1, 1])
    with pytest.raises(ValueError, match="not 'micro'"):
        f1_score(SAID, TARGETS, "micro")
    with pytest.raises(ValueError, match="2 is out of range"):
        confusion_matrix([2, 0], [0, 1], classes=2)


def test_a_young_models_logits_on_lopsided_classes_are_not_taken_for_probabilities():
    logits, targets = np.linspace(0.45, 0.95, 20), np.arange(20) % 5 != 3
    assert accuracy(logits, targets) == 0.8

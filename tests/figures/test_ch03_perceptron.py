import numpy as np
import pytest

from nnbook.figures import ch03_perceptron as figures
from nnbook.nn.perceptron import Epoch


def test_the_drawn_boundaries_are_where_the_score_is_zero():
    picture = figures.one_update(np.array([1, 2]), np.array([1, -2]), 0)
    states = [([1, -2], 0), ([2, 0], 1)]
    for axes, (w, b) in zip(picture.figure.axes, states, strict=True):
        ends = axes.collections[-1].get_paths()[0].vertices
        assert len(ends) == 2 and ends @ w + b == pytest.approx(0)


def test_each_replayed_score_explains_its_verdict():
    for run in figures.live_learning().data["runs"]:
        for step in run["steps"]:
            assert step["mistake"] == ((step["z"] > 0) != run["targets"][step["row"]])


def test_mistakes_are_plotted_against_their_own_margin():
    X, targets = np.array([[0, 0.5], [0, -0.5]]), np.array([1, 0])
    learned = Epoch(np.array([0, 1]), 0, 0)
    picture = figures.margin_and_mistakes(
        X, targets, learned, 0.5, {0.1: [10, 20], 0.5: [2, 4]}
    )
    guarantee, average, _ = picture.figure.axes[1].lines
    assert guarantee.get_ydata() == pytest.approx([300, 12])
    assert average.get_xydata().tolist() == [[0.1, 15], [0.5, 3]]


def test_the_ring_marks_the_best_validation_epoch():
    picture = figures.accuracy_by_epoch([0.7, 0.8, 0.9], [0.6, 0.7, 0.65])
    assert picture.figure.axes[0].collections[0].get_offsets().tolist() == [[2, 0.7]]


def test_the_most_telling_word_of_each_sign_comes_first():
    words, w = ["fine", "awful", "the", "superb", "slow"], np.array([2, -9, 0, 7, -3])
    bars = [
        (label.get_text(), bar.get_width())
        for axes in figures.telling_words(words, w, count=2).figure.axes
        for label, bar in zip(axes.get_yticklabels(), axes.patches, strict=True)
    ]
    assert bars == [("awful", -9), ("slow", -3), ("superb", 7), ("fine", 2)]


def test_a_mistake_on_a_negative_example_subtracts_it():
    picture = figures.one_update(np.array([1, 2]), np.array([1, 1]), 0, t=0)
    titles = [axes.get_title() for axes in picture.figure.axes]
    assert titles == ["before: z = 3", "after: z = −3"]
    assert "ends up on the orange side" in picture.caption


def test_overfitting_is_described_only_where_the_curves_show_it():
    rising, level = np.linspace(0.7, 0.95, 12), np.full(12, 0.7)
    assert "long after" in figures.accuracy_by_epoch(rising, level).caption
    assert "long after" not in figures.accuracy_by_epoch(rising, rising).caption

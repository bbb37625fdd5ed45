import numpy as np
import pytest

from nnbook.figures import ch06_losses as figures


def curves(picture):
    return {line.get_label(): line.get_data() for line in picture.figure.axes[0].lines}


def test_an_outlier_tilts_only_the_least_squares_line():
    still = figures.live_line(
        np.arange(1.0, 9), np.array([1.0, 2, 3, 4, 5, 6, 7, 1])
    ).still
    lines = curves(still)
    assert lines["least absolute error"][1] == pytest.approx([0, 9])
    assert np.diff(lines["least squared error"][1]) < 5


def test_mistakes_come_in_steps_while_the_cost_always_moves():
    lines = curves(
        figures.live_one_weight(np.array([0.9, 3]), np.array([0, 1]), -2).still
    )
    assert np.count_nonzero(np.diff(lines["share wrong"][1])) == 2
    assert np.diff(lines["cost"][1]).all()


def test_each_label_has_its_own_curve():
    lines = curves(figures.live_probability(0.7).still)
    assert np.interp(0.7, *lines["label 1"]) == pytest.approx(0.357, abs=5e-4)
    assert np.interp(0.7, *lines["label 0"]) == pytest.approx(1.204, abs=5e-4)


def test_the_likelihood_peaks_where_the_cost_is_least():
    panels = figures.likelihood_and_cost(np.array([1, 0, 0, 0])).figure.axes
    (y, likelihood), (_, cost) = (axes.lines[0].get_data() for axes in panels)
    assert likelihood == pytest.approx(y * (1 - y) ** 3)
    assert y[cost.argmin()] == pytest.approx(0.25)


def test_the_four_losses_of_a_wrong_score():
    lines = curves(figures.losses_of_a_score()).values()
    assert [np.interp(-2, *line) for line in lines] == pytest.approx(
        [2.127, 3, 0.776, 1], abs=5e-4
    )


def test_the_likelihood_of_many_reviews_still_has_a_peak():
    picture = figures.likelihood_and_cost(np.arange(2000) % 4 == 0)
    y, likelihood = picture.figure.axes[0].lines[0].get_data()
    assert y[likelihood.argmax()] == pytest.approx(0.25) and "0.25" in picture.caption


def test_a_large_cost_is_still_on_the_plot():
    picture = figures.cost_by_boldness([100, 1], [2, 0.2], [20, 0.5])
    assert picture.figure.axes[0].get_ylim()[1] > 20
    assert "validation cost at 1." in picture.caption

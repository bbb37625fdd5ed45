import numpy as np
import pytest

from nnbook.figures import ch02_unit as figures
from nnbook.nn import sigmoid_slope, tanh_slope


def test_the_bars_of_a_weighted_sum_end_at_the_score():
    picture = figures.contributions(
        np.array([2.0, 3.0]), np.array([0.5, -1.0]), 4, ["a", "b"]
    )
    bars = picture.figure.axes[0].patches
    assert [bar.get_width() for bar in bars] == [1, -3, 4, 2]
    assert [bar.get_x() for bar in bars] == [0, 1, -2, 0]


def test_each_plotted_slope_is_the_slope_of_the_plotted_activation():
    curves = {axes.get_title(): axes.lines[0] for axes in figures.gallery().figure.axes}
    for line in figures.slopes(1.66).figure.axes[0].lines:
        z, y = curves[line.get_label()].get_data()
        smooth = np.abs(z) > 0.05
        assert line.get_ydata()[smooth] == pytest.approx(
            np.gradient(y, z)[smooth], abs=1e-3
        )


def test_a_large_score_is_still_on_the_plot():
    low, high = figures.sigmoid_and_step(-40).figure.axes[0].get_xlim()
    assert low < -40 < high


@pytest.mark.parametrize("w", [[-2, 0.3, 0.9], [-2, -30, -9], [20, 0, 0]])
def test_the_text_of_each_bar_is_clear_of_the_names_and_on_the_sheet(w):
    figure = figures.contributions(np.ones(3), np.array(w), 0.5, "abc").figure
    figure.draw_without_rendering()
    [axes] = figure.axes
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) == 5
    assert all(axes.bbox.x0 < box.x0 and box.x1 <= figure.bbox.x1 for box in boxes)


def test_the_shaded_band_ends_where_the_two_slopes_are_equal():
    [band] = figures.slopes().figure.axes[0].patches
    edges = band.get_bbox().intervalx
    assert edges == pytest.approx([-1.663, 1.663], abs=1e-3)
    assert sigmoid_slope(edges) == pytest.approx(tanh_slope(edges))

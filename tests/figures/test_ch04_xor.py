import numpy as np
import pytest

from nnbook.figures import ch04_xor as figures
from nnbook.figures.ch04_xor_live import widest_cut

X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
T = np.array([0, 1, 1, 0])


def test_the_three_spaces_show_inputs_scores_and_hidden_outputs():
    W, b, u = np.ones((2, 2)), np.array([0, -1]), np.array([1, -2])
    panels = figures.three_spaces(X, T, list("abcd"), W, b, u).figure.axes
    plotted = [
        [points.get_offsets().tolist() for points in axes.collections[:2]]
        for axes in panels
    ]
    assert plotted == [
        [[[0, 0], [1, 1]], [[0, 1], [1, 0]]],
        [[[0, -1], [2, 1]], [[1, 0], [1, 0]]],
        [[[0, 0], [2, 1]], [[1, 0], [1, 0]]],
    ]


def test_the_blue_region_is_where_the_output_is_above_one_half():
    picture = figures.decisions(X, T, {"first input": lambda points: points[:, 0]})
    _orange, blue = picture.figure.axes[0].collections[2].get_paths()
    assert blue.get_extents().intervalx == pytest.approx([0.5, 1.5])


def test_the_widest_cut_of_the_hand_set_layer_is_its_output_unit():
    u, c = widest_cut(np.array([[0, 0], [1, 0], [1, 0], [2, 1]]), T)
    assert np.append(u, c) / u[0] == pytest.approx([1, -2, -0.5])


def test_no_linear_layer_has_a_cut():
    rng = np.random.default_rng(0)
    for _ in range(20):
        assert widest_cut(X @ rng.normal(size=(2, 2)) + rng.normal(size=2), T) is None


def test_the_links_are_said_to_cross_only_if_they_do():
    assert "links cross" in figures.crossing_links(X, T, list("abcd")).caption
    assert "cross" not in figures.crossing_links(X, X[:, 0], list("abcd")).caption


def test_large_weights_leave_every_phrase_in_view():
    W, b, u = np.array([[9, -20], [4, 4]]), np.array([5, -30]), np.ones(2)
    for axes in figures.three_spaces(X, T, list("abcd"), W, b, u).figure.axes:
        points = np.vstack([drawn.get_offsets() for drawn in axes.collections[:2]])
        assert all(axes.viewLim.contains(*point) for point in points)


def test_points_that_do_not_fit_the_plane_get_a_notice():
    assert "have 3" in figures.crossing_links(t=T, names="abcd", X=np.eye(4, 3)).alt

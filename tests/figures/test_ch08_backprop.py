import numpy as np

from nnbook.figures import ch08_backprop as figures


def texts(picture):
    return [text.get_text() for text in picture.figure.axes[0].texts]


def test_each_use_of_a_value_is_drawn_with_its_own_share():
    values = {"x": 3, "u": 9, "s": 81, "y": 90}
    drawn = texts(figures.used_twice(values, {"x": 114, "u": 19, "s": 1, "y": 1}))
    assert sorted(int(text) for text in drawn if text.isdigit()) == [1, 1, 9, 9, 57, 57]


def test_the_still_of_the_live_graph_shows_the_finished_passes():
    drawn = texts(figures.live_graph(w=2.0, x=3.0).still)
    assert drawn[drawn.index("$w$") :][1:3] == ["value 2", "grad 39"]
    assert drawn[drawn.index("$u = wx$") :][1:3] == ["value 6", "grad 13"]


def test_the_xor_picture_plots_the_costs_and_the_boundary():
    X, t = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    picture = figures.xor_learned(X, t, [0.7, 0.3, 0.1], lambda points: points[:, 0])
    curve, plane = picture.figure.axes[:2]
    assert list(curve.lines[0].get_ydata()) == [0.7, 0.3, 0.1]
    assert np.allclose(plane.collections[1].get_paths()[0].vertices[:, 0], 0.5)
    assert "gets only 2 of the 4" in picture.caption

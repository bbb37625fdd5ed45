import numpy as np
import pytest

from nnbook import Tensor
from nnbook.figures import ch09_autodiff as figures
from nnbook.nn.graph import topological_order


def texts(picture):
    return [text.get_text() for text in picture.figure.axes[0].texts]


def test_the_drawn_layer_has_the_shapes_that_the_engine_records():
    X, W, b = (Tensor(np.ones(s), requires_grad=True) for s in [(5, 3), (4, 3), (4,)])
    recorded = [str(node.shape) for node in topological_order(X @ W.T + b)]
    drawn = [text.split("\n")[1] for text in texts(figures.layer_graph(5, 3, 4))]
    assert sorted(drawn) == sorted(recorded)


def test_the_drawn_shares_add_up_to_the_gradients():
    drawn = texts(figures.shares(3))
    assert {"gradient\n114", "gradient\n19"} <= set(drawn)
    assert drawn[-6:] == ["1", "1", "9", "9", "57", "57"]


def test_the_boundary_is_where_the_score_is_zero():
    points, labels = np.array([[0.0, 0.0], [1.0, 0.0]]), np.array([0, 1])
    picture = figures.decision_map(lambda p: p[:, 0] - 0.5, points, labels, "A line.")
    boundary = picture.figure.axes[0].collections[1].get_paths()[0].vertices
    assert boundary[:, 0] == pytest.approx(0.5)


def test_every_playground_example_is_inside_the_drawn_plane():
    for parts in figures.playground().data["sets"].values():
        for part in parts.values():
            assert np.abs(part["points"]).max() < figures.REACH


def test_a_larger_table_of_gradients_stays_on_the_sheet():
    [axes] = figures.copies_and_sums(np.ones(5), np.ones((6, 5))).figure.axes
    places = np.array([text.get_position() for text in axes.texts])
    assert (places > 0.2).all()
    assert (places < [axes.get_xlim()[1], axes.get_ylim()[1]]).all()


@pytest.mark.parametrize("values", [[10.0, 20.0], [10.0], 10.0])
def test_the_bias_is_drawn_with_the_gradient_that_the_engine_gives(values):
    b, G = Tensor(values, requires_grad=True), np.arange(1.0, 7).reshape(3, 2)
    (b * G).sum().backward()
    drawn = texts(figures.copies_and_sums(b.data, G))
    top = drawn[drawn.index("Backward: add up") + 1 : drawn.index("its\ngradient")]
    assert [float(text) for text in top] == np.ravel(b.grad).tolist()
    copies = drawn[drawn.index("b") + 1 : drawn.index("one copy\nfor each\nexample")]
    assert len(copies) == G.size

import numpy as np
import pytest

from nnbook.figures import ch05_feedforward as figures
from nnbook.nn.activations import softmax
from nnbook.nn.feedforward import Layer


def test_the_arrows_into_a_unit_carry_its_row():
    picture = figures.row_of_weights(np.array([[1, 2], [3, 4]]), np.zeros(2), unit=2)
    texts = {text.get_text() for text in picture.figure.axes[0].texts}
    assert {"$W_{21}$ = 3", "$W_{22}$ = 4"} <= texts


def test_the_still_softmax_bars_are_the_logits_and_their_probabilities():
    z = np.log([1, 3, 4])
    left, right = figures.live_softmax(z).still.figure.axes
    assert [bar.get_height() for bar in left.patches] == pytest.approx(z)
    assert [bar.get_height() for bar in right.patches] == pytest.approx(
        [1 / 8, 3 / 8, 4 / 8]
    )


def test_a_map_shades_each_point_with_the_winning_tag():
    layer = Layer(np.array([[4, -4], [-4, 4], [0, 0]]), np.array([0, 0, 2]), softmax)
    picture = figures.tag_maps({"map": [layer]}, {"a phrase": [0, 1]}, "A caption.")
    axes = picture.figure.axes[0]
    regions = [region.get_paths()[0] for region in axes.collections]
    for point, tag in [((1, 0), 0), ((0, 1), 1), ((0.5, 0.5), 2)]:
        assert [k for k, r in enumerate(regions) if r.contains_point(point)] == [tag]
    assert axes.texts[0].get_text() == "a phrase\n→ verb"


def test_a_wider_tagger_is_drawn_whole():
    W, U = np.ones((9, 2)), np.ones((3, 9))
    axes = figures.live_forward_pass(np.ones(2), W, np.ones(9), U, {}).figure.axes[0]
    assert [text.get_text() for text in axes.texts].count("3.00") == 9
    assert all(axes.viewLim.contains(*text.get_position()) for text in axes.texts)


def test_dollar_signs_in_a_phrase_are_not_mathematics():
    layer = Layer(np.eye(4, 2), np.arange(4), softmax)
    picture = figures.tag_maps({"map": [layer]}, {"$5 ^ $6": [0, 1]}, "A caption.")
    assert picture.png and "$5 ^ $6, class 3" in picture.alt

import numpy as np
import pytest

from nnbook import sigmoid
from nnbook.figures.ch21_architectures import (
    capacity,
    compression,
    copies,
    sliding_filter,
)
from nnbook.figures.ch21_architectures_live import live_game, live_memory, snapshot
from nnbook.nn.adversarial import Game

CENTRES = np.array([[0.0, 0], [2, 0]])


def test_the_filter_is_drawn_after_its_relu():
    axes = sliding_filter(["a", "b", "c"], np.array([-1.0, 2.0])).figure.axes[0]
    assert [text.get_text() for text in axes.texts][:6] == [*"abc", "2", "0", "2"]


def test_the_errors_and_codes_are_plotted_as_given():
    codes = np.arange(12.0).reshape(2, 3, 2)
    errors, plane = compression({1: 0.7, 2: 0.5}, 0.01, codes).figure.axes
    assert errors.lines[0].get_xydata().tolist() == [[1, 0.7], [2, 0.5]]
    assert errors.lines[1].get_xydata().tolist() == [[2, 0.01]]
    assert np.array_equal(plane.lines[0].get_xydata(), codes[0])
    assert np.array_equal(plane.lines[2].get_xydata(), codes[:, 0])


def test_a_snapshot_reads_the_plane_from_the_top_left_and_leaves_the_game_alone():
    game = Game(np.random.default_rng(0))
    game.judge.steps[-1].weight.data *= 10
    before = game.rng.bit_generator.state
    frame = snapshot(game, 0, CENTRES, 0.3)
    assert game.rng.bit_generator.state == before

    packed = live_game({"a": [frame]}, CENTRES, 0.3, 0.1).data["games"][0]["frames"][0]
    verdicts = np.reshape([int(digit, 16) for digit in packed["verdicts"]], (24, 24))
    corners = 2.875 * np.array([[-1, 1], [1, 1], [-1, -1], [1, -1]])
    expected = sigmoid(game.judge.predict(corners)).ravel()
    assert verdicts[::23, ::23].ravel() / 10 == pytest.approx(expected, abs=0.05)
    points = [pair.split(",") for pair in packed["fake"].split()]
    assert np.array(points, float) == pytest.approx(frame["fake"])


def test_the_still_memory_mends_its_cue():
    panels = live_memory(20).still.figure.axes
    stored, cue, settled = (axes.images[0].get_array() for axes in panels)
    assert np.sum(cue != stored) == 20 and np.array_equal(settled, stored)


@pytest.mark.parametrize("size", [1, 3])
def test_the_autoencoder_is_marked_at_the_size_of_its_code(size):
    picture = compression({1: 0.7, 3: 0.1}, 0.2, np.ones((2, 2, size)))
    assert picture.figure.axes[0].lines[1].get_xydata().tolist() == [[size, 0.2]]
    assert ("no worse" in picture.alt) == (size == 3)


def test_only_good_copies_are_said_to_look_like_the_originals():
    images = np.eye(4)
    alt = copies({"original": images, "a": 0 * images, "b": images}).alt
    assert "“a” differ from" in alt and "“b” look like" in alt


def test_the_caption_gives_the_load_at_which_each_memory_fails():
    curves = {"a": np.array([1, 0.4, 0]), "b": np.ones(3)}
    caption = capacity(np.array([0.1, 0.2, 0.3]), curves).caption
    assert "a, at 0.2; b, never" in caption

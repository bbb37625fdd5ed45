import numpy as np
import pytest

from nnbook.figures.ch06_losses import least_absolute_line
from nnbook.nn import losses
from nnbook.nn.metrics import accuracy
from tests.browser.driving import drag_with_mouse, numbers, set_control
from tests.notebooks import live_figures


def stored(script):
    data = next(s["data"] for s in live_figures("06-losses") if s["script"] == script)
    return {name: np.array(value) for name, value in data.items()}


def test_the_line_and_the_best_lines_agree_with_the_library(open_figure):
    figure, data = open_figure("06-losses", "line-fit"), stored("line-fit")
    x, t = data["x"], data["t"]
    set_control(figure, "weight w", 0.8)
    set_control(figure, "bias b", 1.3)
    for _ in range(2):
        x[-1], t[-1] = numbers(figure)["flop"]
        for name, loss, best in [
            ("squared error", losses.squared_error, np.polyfit(x, t, 1)),
            ("absolute error", losses.absolute_error, least_absolute_line(x, t)),
        ]:
            set_control(figure, "loss", name)
            shown = numbers(figure)
            assert shown["cost"] == pytest.approx(loss(0.8 * x + 1.3, t).mean())
            assert shown["least"] == pytest.approx(loss(np.polyval(best, x), t).mean())
        drag_with_mouse(figure.locator(".nn-handle"), -120, -170)


def test_the_marks_of_one_weight_agree_with_the_library(open_figure):
    figure, data = open_figure("06-losses", "one-weight"), stored("one-weight")
    for w in [0, 0.9, 1.8, 5]:
        set_control(figure, "weight w", w)
        z, t = w * data["x"] + data["b"], data["t"]
        cost = losses.binary_cross_entropy_from_logits(z, t).mean()
        assert numbers(figure) == pytest.approx(
            {"wrong": 1 - accuracy(z, t), "cost": cost}
        )


def test_the_loss_of_a_probability_agrees_with_the_library(open_figure):
    figure = open_figure("06-losses", "probability-loss")
    for y, t in [(0.7, 1), (0.001, 1), (0.999, 0), (0.2, 0)]:
        set_control(figure, "output y", y)
        set_control(figure, "true label t", t)
        assert numbers(figure)["loss"] == pytest.approx(
            losses.binary_cross_entropy(y, t)
        )
        assert numbers(figure)["squared"] == pytest.approx(losses.squared_error(y, t))

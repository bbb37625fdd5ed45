import numpy as np
import pytest

from nnbook import Tensor, cross_entropy
from nnbook.figures import ch15_recurrent as figures
from nnbook.figures.ch15_recurrent_live import echo, live_unrolling, predict, reading
from nnbook.lm.recurrent import RecurrentLM
from nnbook.nn.gradient_check import numerical_gradient
from nnbook.text.corpus import build_vocabulary

IDS = np.array([2, 3, 2, 4])


def small_model(cell="rnn"):
    vocabulary = build_vocabulary(["a", "b", "c"])
    model = RecurrentLM(vocabulary, np.random.default_rng(0), cell=cell, width=4)
    return model.to(np.float64).eval()


def test_the_unrolled_figure_shows_the_models_probabilities_and_leaves_it_alone():
    model = small_model()
    found = reading(model, IDS)
    carried, wiped = (
        [s["probability"] for s in found[k]] for k in ("carried", "wiped")
    )
    assert carried == pytest.approx(np.exp(model.log_probabilities(IDS)))
    logits, _ = model(np.array([[model.end, *IDS[:-1]]]))
    assert -np.log(wiped).mean() == pytest.approx(cross_entropy(logits, [IDS]).item())
    assert all(parameter.grad is None for parameter in model.parameters())


def test_the_gradient_bars_match_measured_slopes():
    model = small_model()

    def loss(xs):
        states, _ = model.layers[0](Tensor(xs))
        return cross_entropy(model.output(states[-1]), [3]).item()

    measured = numerical_gradient(loss, model.embedding.weight.data[IDS[:, None]])
    lengths = np.linalg.norm(measured[:, 0], axis=1)
    shown = predict(model, IDS, 3)["gradients"]
    assert shown == pytest.approx(lengths / lengths.max(), rel=1e-4)


def test_the_unrolled_figure_refuses_a_gated_model():
    with pytest.raises(ValueError, match="cell='rnn'"):
        live_unrolling(small_model("lstm"), None, ["a b"])


def test_the_unit_forgets_latches_and_explodes_as_the_chapter_says():
    (faded, small), (held, flat), (zero, huge) = (
        [values[-1] for values in echo(*setting)]
        for setting in [(0.8, 0.5), (1.5, 0.5), (1.5, 0)]
    )
    assert faded < 0.001 and small < 0.002
    assert round(held, 2) == 0.86 and flat < 1e-10
    assert zero == 0 and huge == pytest.approx(1.5**29) and huge > 100_000


def test_a_longer_text_is_unrolled_within_the_page():
    [axes] = figures.unrolled(list("abcdefghijkl")).figure.axes
    assert max(text.get_position()[0] for text in axes.texts) < 6.5
    assert r"$\mathbf{h}_{11}$" in [text.get_text() for text in axes.texts]


def test_the_captions_follow_the_results():
    assert "nearest tokens" in figures.memory({1: 90, 4: 65, 16: 61}, 60).caption
    assert "nearest tokens" not in figures.memory({1: 90, 4: 88, 16: 61}, 60).caption
    far, near = (
        figures.cliff(lambda b: (b - 0.1) ** 2, [0, 0.1], to) for to in (99, 0.2)
    )
    assert "absurd" in far.caption and "absurd" not in near.caption

import io
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest

from nnbook import Tensor, cross_entropy
from nnbook.figures.learning_curves import plot_history
from nnbook.nn import schedules
from nnbook.nn.batches import Batches
from nnbook.nn.costs import mse_loss
from nnbook.nn.functional import relu
from nnbook.nn.history import Diverged
from nnbook.nn.layers import Dropout, Linear, Sequential
from nnbook.nn.metrics import accuracy
from nnbook.nn.optimisers import SGD, Adam, clip_grad_norm
from nnbook.nn.progress_bar import progress_bar
from nnbook.nn.toy_data import circles
from nnbook.nn.training import evaluate, fit
from nnbook.publish.refresh import execute, normalise


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def model(rng):
    return Sequential(Linear(2, 16, rng), relu, Dropout(0.1, rng), Linear(16, 2, rng))


def train(model, rng, *, noise=0.05, count=200, loss=cross_entropy, **options):
    batches = Batches(*circles(count, rng, noise), 16, rng)
    validation = Batches(*circles(100, rng, noise))
    optimiser = Adam(model.parameters(), 0.05)
    return fit(model, loss, optimiser, batches, validation, **options), validation


def test_each_pass_has_every_example_once_in_a_new_order(rng):
    batches = Batches(np.arange(10) * 2, np.arange(10), 4, rng)
    first, second = (np.concatenate([t for _, t in batches]) for _ in range(2))
    assert len(batches) == 3 and sorted(first) == list(range(10))
    assert not np.array_equal(first, second)
    assert all(np.array_equal(x, 2 * t) for x, t in batches)
    with pytest.raises(ValueError, match="3 inputs but 2 targets"):
        Batches(np.ones(3), np.ones(2))


def test_a_network_learns_and_its_history_can_be_plotted(model, rng):
    history, _ = train(model, rng, epochs=10, metric=accuracy)
    assert history.validation_metric[-1] > 0.95 and not model.training
    assert (history.epochs, len(history.step_loss), history.ending) == (
        10,
        130,
        "finished",
    )
    training, validation, _ = plot_history(history).figure.axes[0].lines
    assert list(training.get_ydata()) == history.train_loss
    assert list(validation.get_ydata()) == history.validation_loss


def test_evaluation_does_not_depend_on_the_batch_size(model, rng):
    data = circles(50, rng)
    whole, uneven = (
        evaluate(model, cross_entropy, Batches(*data, n), accuracy) for n in (50, 7)
    )
    assert whole == pytest.approx(uneven) and model.training


def test_early_stopping_restores_the_best_weights(model, rng):
    history, validation = train(model, rng, noise=0.4, count=30, epochs=500, patience=5)
    assert (
        history.ending == "stopped early" and history.epochs == history.best_epoch + 5
    )
    assert evaluate(model, cross_entropy, validation)[0] == min(history.validation_loss)


@pytest.mark.parametrize("patience", [None, 3])
def test_an_interrupt_keeps_the_model_trained_so_far(model, rng, capsys, patience):
    calls = iter(range(100))

    def interrupting_loss(outputs, targets):
        if next(calls) == 90:
            raise KeyboardInterrupt
        return cross_entropy(outputs, targets)

    history, validation = train(
        model, rng, loss=interrupting_loss, epochs=50, patience=patience
    )
    assert history.ending == "interrupted" and "interrupted" in capsys.readouterr().err
    assert evaluate(model, cross_entropy, validation, accuracy)[1] > 0.9


@pytest.mark.parametrize(
    ("value", "rate", "cause"),
    [
        (1, 1e3, "probably too high"),
        (np.nan, 0.01, "inputs hold NaN"),
        (1e200, 0.01, "huge inputs"),
    ],
)
def test_a_loss_that_is_not_finite_stops_with_a_cause(rng, value, rate, cause):
    line, batches = Linear(1, 1, rng), Batches(np.full((4, 1), value), np.ones((4, 1)))
    with pytest.raises(Diverged, match=cause) as caught:
        fit(line, mse_loss, SGD(line.parameters(), rate), batches, epochs=200)
    assert np.isfinite(caught.value.history.step_loss).all()
    assert np.isfinite(line.weight.data).all()


def test_an_optimiser_left_over_from_another_model_is_refused(model, rng):
    stale = SGD(Linear(2, 2, rng).parameters(), 0.1)
    with pytest.raises(ValueError, match="make a new optimiser"):
        fit(model, cross_entropy, stale, Batches(*circles(8, rng)), epochs=1)


def test_a_schedule_sets_each_steps_rate_and_is_undone(rng):
    line = Linear(1, 1, rng)
    optimiser, batches = (
        SGD(line.parameters(), 1.0),
        Batches(np.zeros((2, 1)), np.zeros(2), 1),
    )
    fit(
        line,
        lambda y, t: y.sum(),
        optimiser,
        batches,
        epochs=2,
        schedule=schedules.linear_decay,
    )
    assert line.bias.item() == -(1 + 0.75 + 0.5 + 0.25) and optimiser.lr == 1


def test_warm_up_rises_and_hands_over():
    schedule = schedules.with_warmup(schedules.cosine_decay, share=0.2)
    assert [schedule(done) for done in (0.1, 0.2, 0.6, 1)] == pytest.approx(
        [0.5, 1, 0.5, 0]
    )


@pytest.mark.parametrize(("limit", "expected"), [(1, [0.6, 0.8]), (10, [3, 4])])
def test_clipping_keeps_the_direction_across_parameters(limit, expected):
    a, b = Tensor(0, requires_grad=True), Tensor(0, requires_grad=True)
    (3 * a + 4 * b).backward()
    assert clip_grad_norm([a, b], limit) == 5
    assert [a.grad, b.grad] == pytest.approx(expected)


@pytest.mark.parametrize("terminal", [True, False])
def test_the_bar_shows_in_a_terminal_only_and_wipes_itself(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    with progress_bar(2) as bar:
        bar.delay = bar.mininterval = 0
        bar.update()
    assert ("50%" in screen.getvalue()) == terminal
    assert not screen.getvalue().rstrip("\r").rpartition("\r")[2].strip()


def test_the_bar_leaves_nothing_in_a_notebook(tmp_path):
    source = (
        "from nnbook.nn.progress_bar import progress_bar\n"
        "bar = progress_bar(2)\nbar.delay = bar.mininterval = 0\nbar.update();"
    )
    cells = [
        nbformat.v4.new_code_cell(text) for text in (source, source + "bar.close()")
    ]
    notebook = nbformat.v4.new_notebook(cells=[cells[1], cells[0]])
    execute(notebook, tmp_path)
    finished, running = notebook.cells
    assert "50%" in str(running.outputs) and "%" not in str(finished.outputs)
    normalise(notebook)
    assert finished.outputs == []


def test_weights_and_ignored_targets_do_not_tie_the_loss_to_the_batch_size(model, rng):
    X, t = circles(50, rng)
    t = np.where(np.arange(50) % 5 == 3, -100, t)

    def loss(logits, targets):
        return cross_entropy(logits, targets, weight=[1, 9]) + 0.5

    whole, uneven = (evaluate(model, loss, Batches(X, t, n))[0] for n in (50, 7))
    assert whole == pytest.approx(uneven)


def test_a_metric_sees_all_the_examples_at_once():
    batches = [(np.ones((2, n, 3)), np.zeros((2, n), int)) for n in (4, 1)]
    model = Sequential(Tensor)
    assert (
        evaluate(model, cross_entropy, batches, lambda z, t: len(z) + t.size)[1] == 20
    )


def test_a_missing_slope_is_not_blamed_on_the_learning_rate(rng):
    line, batches = Linear(1, 1, rng), Batches(np.zeros((4, 1)), np.ones((4, 1)))
    model = Sequential(line, Tensor.sqrt)
    with pytest.raises(Diverged, match="square root"):
        fit(model, mse_loss, SGD(line.parameters(), 0.1), batches, epochs=2)


def test_arrays_in_place_of_batches_are_refused(model, rng):
    data, optimiser = circles(2, rng), SGD(model.parameters(), 0.1)
    for given in ([data], data):
        with pytest.raises(TypeError, match=r"Batches\(inputs, targets\)"):
            fit(model, cross_entropy, optimiser, *given, epochs=1)


def test_class_weights_counted_by_pandas_go_to_their_own_classes(rng):
    labels, logits = pd.Series([1, 1, 1, 1, 0, 2, 2]), rng.normal(size=(7, 3))
    counted = cross_entropy(logits, labels, weight=1 / labels.value_counts())
    assert counted.item() == cross_entropy(logits, labels, [1, 1 / 4, 1 / 2]).item()


def test_a_rate_that_is_changed_between_epochs_stands(rng):
    line = Linear(1, 1, rng)
    optimiser, batches = SGD(line.parameters(), 1.0), [(np.zeros((1, 1)), np.zeros(1))]

    def halve(history):
        optimiser.lr /= 2

    fit(line, lambda y, t: y.sum(), optimiser, batches, epochs=3, after_epoch=halve)
    assert line.bias.item() == -(1 + 0.5 + 0.25) and optimiser.lr == 1

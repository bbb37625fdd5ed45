"""A parameter is trained and saved, or the reader is told why it would not be."""

import copy
import pickle
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from nnbook.nn import (
    SGD,
    Batches,
    Dropout,
    Embedding,
    Linear,
    Module,
    Sequential,
    Tensor,
    fit,
    mse_loss,
    no_grad,
    tanh,
    train_step,
)

X, T = np.linspace(-1, 1, 12).reshape(6, 2), np.ones((6, 1))


def leaf(data):
    return Tensor(data, requires_grad=True)


def generator(seed=0):
    return np.random.default_rng(seed)


def network(seed=0):
    rng = generator(seed)
    return Sequential(Linear(2, 3, rng), tanh, Dropout(0.5, rng), Linear(3, 1, rng))


@pytest.mark.parametrize(
    "change",
    [
        "SGD([d], 3).step()",
        "d.data -= 3",
        "d.data = np.zeros(d.shape)",
        "d.data[...] = 0",
        "d.data[0] *= -1",
        "d.detach()[0] = 5",
        "with no_grad(): d -= 3",
        "with no_grad(): d[1] = 3",
    ],
)
@pytest.mark.parametrize("size", [2, 100_000])
def test_a_change_between_forward_and_backward_is_refused_whole(change, size):
    g, d = leaf(1), leaf(np.full(size, 2))
    cost, d.grad = (d * g).sum() + g, np.ones(size)
    exec(change, globals(), {"d": d})
    with pytest.raises(RuntimeError, match="changed after the forward pass"):
        cost.backward()
    assert g.grad is None


def test_a_step_that_moves_one_entry_of_a_large_table_is_noticed():
    table = leaf(np.ones(100_000))
    cost = (table * table)[12_345]
    cost.backward()
    SGD([table], 0.1).step()
    with pytest.raises(RuntimeError, match="changed after"):
        cost.backward()


def test_arrays_may_be_reused_before_the_backward_pass():
    w, one_hot, ids, cost = leaf([1, 1, 1]), np.zeros(3), np.zeros(1, int), 0
    for place in (0, 2):
        one_hot[:], ids[0] = np.arange(3) == place, place
        cost = cost + w @ one_hot + w @ Tensor(one_hot) + w[ids].sum()
    cost.backward()
    assert w.grad.tolist() == [3, 0, 3]


@pytest.mark.parametrize("sign", ["+", "-", "*", "/", "**"])
def test_a_parameter_changes_in_place_only_where_nothing_is_recorded(sign):
    layer = Linear(2, 1, generator())
    weight, expected = layer.weight, eval(f"w {sign} 2", {"w": layer.weight.data})
    with pytest.raises(TypeError, match=r"w\.data -="):
        exec(f"layer.weight {sign}= 2", {"layer": layer})
    with no_grad():
        exec(f"layer.weight {sign}= 2", {"layer": layer})
    assert layer.weight is weight and np.allclose(weight.data, expected)


@pytest.mark.parametrize("holder", [lambda w: w, lambda w: [w], lambda w: {"w": w}])
def test_a_scaled_parameter_is_refused_by_the_constructor(holder):
    class Own(Module):
        def __init__(self):
            self.W = holder(leaf(np.ones(3)) * 0.1)

    with pytest.raises(TypeError, match=r"`W.*never be trained"):
        Own()


@pytest.mark.parametrize(
    "new", ["a.weight.T", "a.weight.data", "Tensor(a.weight.data)"]
)
def test_only_a_parameter_can_replace_a_parameter(new):
    a, b = Linear(2, 2, generator()), Linear(2, 2, generator())
    with pytest.raises(TypeError, match=r"assign to `weight\.data`"):
        b.weight = eval(new)
    b.weight = a.weight
    Sequential(a, b).to(np.float32)
    assert b.weight is a.weight and b.weight.dtype == np.float32


@pytest.mark.parametrize("how", ["replaced", "added"])
def test_a_layer_newer_than_the_optimiser_is_noticed(how):
    model = network()
    optimiser = SGD(model.parameters(), 0.1)
    train_step(model, mse_loss, optimiser, (X, T))
    if how == "replaced":
        model.steps[-1] = Linear(3, 1, generator())
    else:
        model.steps.append(Linear(1, 1, generator()))
    with pytest.raises(ValueError, match="new optimiser"):
        train_step(model, mse_loss, optimiser, (X, T))


def test_fit_notices_a_replaced_layer_but_lets_one_layer_train_alone():
    model = network()
    stale, first = SGD([*model.parameters()], 0.1), model.steps[0].state_dict()
    model.steps[-1] = Linear(3, 1, generator())
    with pytest.raises(ValueError, match=r"lacks steps\.3\.weight"):
        fit(model, mse_loss, stale, Batches(X, T), epochs=1)
    head = SGD(model.steps[-1].parameters(), 0.1)
    fit(model, mse_loss, head, Batches(X, T), epochs=1)
    np.testing.assert_equal(model.steps[0].state_dict(), first)


def test_fit_notices_a_layer_that_the_model_cannot_find():
    hidden = SimpleNamespace(layer=Linear(2, 2, generator()))
    model = Sequential(lambda x: hidden.layer(x), Linear(2, 1, generator()))
    with pytest.raises(ValueError, match="cannot find"):
        fit(model, mse_loss, SGD(model.parameters(), 0.1), Batches(X, T), epochs=1)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (lambda: [leaf([1]) * 0.1], "result of an operation"),
        (lambda: leaf([1, 2]), "list of parameters"),
        (network, "list of parameters"),
        (lambda: network().named_parameters(), "one is a str"),
    ],
)
def test_an_optimiser_refuses_what_it_could_not_train(given, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        SGD(given(), 0.1)


class Remembering(Module):
    """Keeps all that a reader might: results, a fixed projection and a running mean."""

    def __init__(self, rng):
        self.projection, self.mean = Tensor(rng.normal(size=(2, 2))), np.zeros(2)
        self.start = leaf(np.zeros(8))
        self.first, self.last = Linear(2, 8, rng), Linear(8, 1, rng)

    def forward(self, x):
        if self.training:
            self.mean = 0.9 * self.mean + 0.1 * x.mean(axis=0)
        self.h = self.start
        self.h = tanh(self.first((x - self.mean) @ self.projection) + self.h)
        self.kept = [self.h.detach(), Tensor(self.h.data)]
        return self.last(self.h)


def test_results_are_not_parameters_and_buffers_are_saved(tmp_path):
    model = Remembering(generator())
    names = list(model.state_dict())
    fit(model, mse_loss, SGD(model.parameters(), 0.1), Batches(X + 1, T), epochs=3)
    expected = model.predict(X)
    assert model.parameter_count() == 41 and list(model.state_dict()) == names
    model.save(tmp_path / "own")
    again = Remembering(generator(1)).load(tmp_path / "own")
    assert np.array_equal(again(X).data, expected) and not again.training


def test_a_frozen_parameter_is_still_saved():
    table = Embedding(3, 2, generator())
    table.weight.requires_grad = False
    assert list(table.state_dict()) == ["weight"] and table.parameter_count() == 6


def test_loading_keeps_the_precision_and_refuses_another_model(tmp_path):
    model, path = network().to(np.float32), tmp_path / "model"
    model.save(path)
    assert np.array_equal(network(1).load(str(path)).predict(X), model.predict(X))
    with pytest.raises(ValueError, match="do not fit"):
        Linear(2, 1, generator()).load(path)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        network(1).save(path)
    network(1).save(path, overwrite=True)
    assert np.array_equal(network().load(path).predict(X), network(1).predict(X))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(ValueError, match="damaged"):
        model.load(path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_of_a_model_and_its_optimiser_trains_by_itself(clone):
    model = network()
    twin, optimiser = clone((model, SGD(model.parameters(), 0.1)))
    train_step(twin, mse_loss, optimiser, (X, T))
    assert np.array_equal(model.predict(X), network().predict(X))
    assert not np.array_equal(twin.predict(X), model.predict(X))


def test_whole_numbers_put_into_a_parameter_stay_floats():
    layer = Linear(2, 1, generator())
    layer.weight.data = np.array([[1, 2]])
    assert layer.predict([[0.5, 0.25]]).tolist() == [[1]]


def test_parameters_made_from_one_array_move_apart():
    zeros = np.zeros(2)
    a, b, c = leaf(zeros), leaf(zeros), leaf([1, 1])
    c.data = zeros
    (a + 2 * b + 3 * c).sum().backward()
    SGD([a, b, c], 1).step()
    assert [x[0] for x in (a.data, b.data, c.data, zeros)] == [-1, -2, -3, 0]


def test_a_seed_is_not_a_generator():
    with pytest.raises(TypeError, match=r"default_rng\(0\)"):
        Linear(3, 4, 0)


def test_statistics_that_start_as_placeholders_are_saved(tmp_path):
    @dataclass
    class Scaled(Module):
        rate: float

        def __post_init__(self):
            self.layer, self.mean, self.spread = Linear(2, 1, generator()), None, 1.0
            self.shift = np.zeros(1)

        def forward(self, x):
            return self.layer((x - self.mean) / self.spread) + self.shift

    model = Scaled(0.1)
    model.mean, model.spread, model.shift = X.mean(axis=0), X.std(), np.ones(1)
    model.save(tmp_path / "model")
    again = Scaled(0.2).load(tmp_path / "model")
    assert np.array_equal(again.predict(X), model.predict(X)) and again.rate == 0.2


def test_a_layer_is_frozen_by_a_call_and_not_by_an_attribute():
    model = network()
    with pytest.raises(TypeError, match=r"requires_grad_\(False\)"):
        model.steps[0].requires_grad = False
    before = model.steps[0].requires_grad_(False).state_dict()
    fit(model, mse_loss, SGD(model.parameters(), 0.1), Batches(X, T), epochs=1)
    np.testing.assert_equal(model.steps[0].state_dict(), before)


def test_the_last_models_optimiser_is_noticed_in_a_loop_of_ones_own():
    with pytest.raises(RuntimeError, match="new optimiser"):
        train_step(network(), mse_loss, SGD(network().parameters(), 0.1), (X, T))


def test_a_layer_cut_off_from_the_gradient_is_named():
    model = network()
    model.steps[1] = lambda z: Tensor(np.tanh(z.data))
    with pytest.warns(UserWarning, match=r"reached steps\.0\.weight, steps\.0\.bias\."):
        fit(model, mse_loss, SGD(model.parameters(), 0.1), Batches(X, T), epochs=1)

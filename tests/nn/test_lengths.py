import numpy as np
import pytest

from nnbook.nn.recurrent_layers import GRU, LSTM, RNN
from nnbook.nn.tensor import Tensor

LENGTHS = [3, 1, 5, 3]
each_layer = pytest.mark.parametrize("kind", [RNN, GRU, LSTM])


def run(layer, xs, lengths=None):
    """The outputs, the last state, and the gradients of a cost that uses all of them."""
    xs = Tensor(xs, requires_grad=True)
    for parameter in layer.parameters():
        parameter.grad = None
    hs, state = layer(xs, lengths=lengths)
    sum((part**3 + part).sum() for part in (hs, *state)).backward()
    last = np.hstack([part.data for part in state])
    return hs.data, last, xs.grad, [p.grad for p in layer.parameters()]


@each_layer
@pytest.mark.parametrize("bidirectional", [False, True])
def test_each_sequence_gives_what_it_would_alone(kind, bidirectional):
    rng = np.random.default_rng(0)
    layer, xs = kind(2, 3, rng, bidirectional=bidirectional), rng.normal(size=(6, 4, 2))
    for i, n in enumerate(LENGTHS):
        xs[n:, i] = np.nan
    hs, last, to_xs, to_parameters = run(layer, xs, LENGTHS)

    alone = [run(layer, xs[:n, [i]]) for i, n in enumerate(LENGTHS)]
    for i, n in enumerate(LENGTHS):
        assert hs[:n, [i]] == pytest.approx(alone[i][0])
        assert last[[i]] == pytest.approx(alone[i][1])
        assert to_xs[:n, [i]] == pytest.approx(alone[i][2])
        assert not hs[n:, i].any() and not to_xs[n:, i].any()
    for k, gradient in enumerate(to_parameters):
        assert gradient == pytest.approx(sum(each[3][k] for each in alone))


@each_layer
def test_the_second_half_is_a_layer_that_reads_backwards(kind):
    both = kind(2, 3, np.random.default_rng(0), bidirectional=True)
    rng = np.random.default_rng(0)
    first, second, xs = kind(2, 3, rng), kind(2, 3, rng), rng.normal(size=(5, 4, 2))
    halves = [first(xs)[0].data, second(xs[::-1])[0].data[::-1]]
    assert both(xs)[0].data == pytest.approx(np.concatenate(halves, axis=2))
    assert list(first.named_parameters()) == ["W", "U", "b"]


@each_layer
def test_float32_stays_float32(kind):
    layer = kind(2, 3, np.random.default_rng(0), bidirectional=True).to(np.float32)
    hs, state = layer(np.ones((5, 4, 2)), lengths=np.array(LENGTHS, np.uint8))
    assert {part.dtype for part in (hs, *state)} == {np.dtype(np.float32)}


def test_both_directions_get_the_forget_bias():
    layer = LSTM(2, 1, np.random.default_rng(0), 3.0, bidirectional=True)
    assert layer.b.data.tolist() == layer.b_reverse.data.tolist() == [0, 3, 0, 0]


@pytest.mark.parametrize(
    ("shape", "options", "advice"),
    [
        ((4, 5, 2), {"lengths": LENGTHS}, "batch_first=True"),
        ((5, 4, 2), {"lengths": np.ones((4, 5), bool)}, r"its `\.lengths`"),
        ((5, 4, 2), {"lengths": [3, 0, 5, 3]}, "sequence 1, .* length 0"),
        ((5, 4, 2), {"lengths": [3, 1, 6, 3]}, "sequence 2, .* length 6"),
        ((5, 4, 2), {"state": LENGTHS}, "write `lengths=`"),
    ],
)
def test_slips_are_explained(shape, options, advice):
    with pytest.raises(ValueError, match=advice):
        GRU(2, 3, np.random.default_rng(0))(np.ones(shape), **options)


@each_layer
def test_a_seed_is_not_a_generator(kind):
    with pytest.raises(TypeError, match="default_rng"):
        kind(2, 3, 0)

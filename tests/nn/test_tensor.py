import numpy as np
import pytest

import nnbook
from nnbook import Tensor, no_grad
from nnbook.nn import activations, functional
from nnbook.nn.tensor import result


def leaf(data):
    return Tensor(data, requires_grad=True)


def test_a_value_used_twice_sums_its_gradients():
    x = leaf(3)
    u = x * x
    (u * u + u).backward()
    assert x.grad == 114


def test_a_second_backward_adds_to_the_leaves_only():
    x = leaf(2)
    y = (3 * x) * 5
    y.backward()
    y.backward()
    assert x.grad == 30


def test_a_long_chain_needs_no_recursion():
    x, total = leaf(1), Tensor(0)
    for _ in range(5000):
        total = total + x
    total.backward()
    assert x.grad == 5000


def test_a_repeated_id_collects_every_gradient():
    table = leaf(np.zeros((3, 2)))
    (table[[1, 1, 2]] * [[1, 2], [3, 4], [5, 6]]).sum().backward()
    assert table.grad.tolist() == [[0, 0], [4, 6], [5, 6]]


def test_the_sigmoids_slope_comes_from_its_output():
    x = leaf(2)
    functional.sigmoid(x).backward()
    assert x.grad == pytest.approx(0.105, abs=5e-4)


def test_an_array_on_the_left_still_records():
    x = leaf([1, 0])
    y = np.array([[1, 2], [3, 4]]) @ x
    (np.array([1, 10]) * y).sum().backward()
    assert y.data.tolist() == [1, 3] and x.grad.tolist() == [31, 42]


def test_leaves_do_not_share_a_gradient_array():
    a, b = leaf([1, 2]), leaf([3, 4])
    (a + b).sum().backward()
    a.grad *= 0
    assert b.grad.tolist() == [1, 1]


def test_constants_and_detached_tensors_get_no_gradient():
    x, constant = leaf(3), Tensor(2)
    (x * constant * x.detach()).backward()
    assert x.grad == 6 and constant.grad is None


def test_recording_is_off_inside_no_grad_and_back_after_an_error():
    x = leaf(1)
    with pytest.raises(ValueError, match="no_grad"), no_grad():
        assert (x * 2).inputs == ()
        (x * 2).backward()
    assert (x * 2).requires_grad


def test_float64_constants_do_not_widen_float32():
    x = leaf(np.ones(2, np.float32))
    assert (np.ones(2) * x / np.float64(3) + [1, 2]).dtype == np.float32


@pytest.mark.parametrize(
    ("slip", "error", "advice"),
    [
        (lambda x: x.backward(), ValueError, r"\.sum\(\)"),
        (lambda x: x @ x, ValueError, "transpose missing"),
        (lambda x: activations.sigmoid(x), TypeError, "nnbook.nn.functional"),
        (lambda x: x.__isub__(1), TypeError, r"w\.data -="),
        (lambda x: functional.embedding([2], x), ValueError, "id 2 is out of range"),
        (lambda x: functional.embedding([-1], x), ValueError, "id -1 is out of range"),
        (
            lambda x: (
                result(x.data.T, [x], lambda upstream: [upstream]).sum().backward()
            ),
            ValueError,
            "must match",
        ),
    ],
)
def test_a_slip_gets_advice(slip, error, advice):
    with pytest.raises(error, match=advice):
        slip(leaf(np.ones((2, 3))))


def test_comparisons_go_entry_by_entry_from_either_side():
    x, same = Tensor([1.0, 0, 2]), np.array([1.0, 0, 2])
    assert (x == same).tolist() == (same == x).tolist() == [True] * 3
    assert x[x != 0].data.tolist() == [1, 2] and (np.float64(1) < x).sum() == 1
    assert len({x, Tensor(same)}) == 2


def test_a_tie_for_the_largest_splits_the_gradient():
    x = leaf([[1, 3, 3], [5, 0, 2]])
    x.max(axis=1).sum().backward()
    assert x.grad.tolist() == [[0, 0.5, 0.5], [1, 0, 0]]
    assert x.argmax(axis=1).tolist() == [1, 0] and f"{x.min():.1f}" == "0.0"


def test_the_roots_activations_give_back_what_they_are_given():
    x = leaf([0, 0])
    nnbook.softmax(x)[0].backward()
    assert x.grad.tolist() == [0.25, -0.25]
    assert nnbook.softmax([0, 0]).tolist() == [0.5, 0.5]
    assert functional.cat([functional.relu([-1, 2]), np.ones(1)]).shape == (3,)


def test_adding_in_place_leaves_an_earlier_name_alone():
    for x in (leaf([1]) * 1, Tensor([1])):
        residual = x
        x += 1
        assert (residual.item(), x.item()) == (1, 2)


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (np.tanh, "nnbook.nn.functional"),
        (np.mean, r"x\.sum\(\)"),
        (lambda x: x[Tensor([0])], "cannot be an index"),
        (lambda x: Tensor(np.zeros(3)).__setitem__(0, x[0, 0]), "`stack`"),
        (lambda x: functional.where(x, x, 0), "True or False"),
        (lambda x: nnbook.cross_entropy(x, ["pos", "neg"]), "encode_labels"),
        (lambda x: functional.mse_loss(x[:, 0], ["pos", "neg"]), "encode_labels"),
        (lambda x: functional.embedding(nnbook.nn.pad([[1], [0, 1]]), x), r"`\.ids`"),
        (lambda x: functional.tanh((x,)), "pick one"),
        (lambda x: list(x.sum()), "unsized"),
    ],
)
def test_a_slip_of_type_gets_advice(slip, advice):
    with pytest.raises(TypeError, match=advice):
        slip(leaf(np.ones((2, 3))))


def test_a_backward_step_cannot_spoil_a_gradient_that_another_shares():
    def hasty(upstream):
        upstream[0] = 0
        return [upstream]

    x = leaf([1, 2])
    with pytest.raises(ValueError, match="read-only"):
        ((result(x.data, [x], hasty) + x) * 2).sum().backward()

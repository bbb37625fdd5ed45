import numpy as np
import pytest

from nnbook import Tensor
from nnbook.nn import large_tables, optimisers
from nnbook.nn.functional import embedding


class SGD(large_tables.RowByRow, optimisers.SGD): ...


class RMSprop(large_tables.RowByRow, optimisers.RMSprop): ...


RULES = {
    "SGD": lambda ps: SGD(ps, 0.1, momentum=0.9, weight_decay=0.1),
    "RMSprop": RMSprop,
    "AdamW": lambda ps: large_tables.SparseAdamW(ps, 0.1, weight_decay=0.3),
}


def table(rows=6):
    return Tensor(np.random.default_rng(0).normal(size=(rows, 2)), requires_grad=True)


def test_a_repeated_row_is_listed_once_and_grad_is_still_the_whole_array():
    E = table()
    (embedding([1, 1, 2], E, sparse=True) * [[1, 2], [3, 4], [5, 6]]).sum().backward()
    assert E.stored_grad.rows.tolist() == [1, 2]
    assert E.grad.tolist() == [[0, 0], [4, 6], [5, 6], [0, 0], [0, 0], [0, 0]]


COSTS = {
    "two lookups": lambda E, s: embedding([0, 3], E, s) * embedding([3, 4], E, s),
    "beside a dense use": lambda E, s: embedding([0, 3], E, s) @ E.T,
    "of a computed table": lambda E, s: embedding([0, 3], E * E, s),
    "of nothing": lambda E, s: embedding(np.zeros(0, int), E, s),
}


@pytest.mark.parametrize("first", COSTS)
@pytest.mark.parametrize("second", COSTS)
def test_sparse_gradients_add_up_as_dense_ones_do(first, second):
    found = []
    for sparse in (True, False):
        E = table()
        for name in (first, second):
            COSTS[name](E, sparse).sum().backward()
        found.append(E.grad)
    assert np.allclose(*found)


def trained(rule, ids, sparse):
    E = table()
    optimiser = RULES[rule]([E])
    for _ in range(4):
        optimiser.zero_grad()
        (embedding(ids, E, sparse) ** 3).sum().backward()
        optimisers.clip_grad_norm([E], 1.0)
        optimiser.step()
    return E.data


@pytest.mark.parametrize("rule", RULES)
def test_a_sparse_step_moves_its_rows_as_usual_and_leaves_the_others(rule):
    sparse, dense = trained(rule, [4, 1, 4], True), trained(rule, [4, 1, 4], False)
    assert np.allclose(sparse[[1, 4]], dense[[1, 4]])
    assert np.array_equal(sparse[[0, 2, 3, 5]], table().data[[0, 2, 3, 5]])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("sparse", [True, False])
def test_updating_in_pieces_changes_nothing(rule, sparse, monkeypatch):
    whole = trained(rule, [0, 1, 3, 4, 5], sparse)
    monkeypatch.setattr(large_tables, "_PIECE", 4)
    assert np.array_equal(trained(rule, [0, 1, 3, 4, 5], sparse), whole)


def test_a_readers_own_rule_is_given_the_whole_gradient():
    class UnitStep(optimisers.Optimiser):
        def change(self, gradient, memory):
            return gradient / np.linalg.norm(gradient)

    E = table(100_000)
    embedding([7, 90_000], E, sparse=True).sum().backward()
    UnitStep([E], 1.0).step()
    assert np.linalg.norm(E.data - table(100_000).data) == pytest.approx(1)


def test_a_dense_gradient_can_follow_a_sparse_one():
    E = table()
    embedding([1], E, sparse=True).sum().backward()
    optimiser = optimisers.SGD([E], 1.0)
    optimiser.zero_grad()
    E.grad = np.ones(E.shape)
    optimiser.step()
    assert np.allclose(E.data, table().data - 1)

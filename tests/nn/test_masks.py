import numpy as np
import pytest

from nnbook.nn.attention import SelfAttention, attention, causal_mask
from nnbook.nn.tensor import Tensor
from nnbook.nn.transformer_block import Block

X = np.random.default_rng(0).normal(size=(2, 4, 6))
MASK = np.array([[True, True, True, True], [True, True, False, False]])
ADDITIVE = np.where(causal_mask(4), 0, -np.inf)


def block(is_causal):
    return Block(6, 2, np.random.default_rng(1), is_causal=is_causal)


@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize("mask", [MASK, MASK[:, ::-1]], ids=["after", "before"])
def test_padding_changes_nothing(is_causal, mask):
    layer, x = block(is_causal), Tensor(X, requires_grad=True)
    together = layer(x, mask=mask).output[mask]
    alone = [layer(Tensor(X[[i]][:, mask[i]])).output.data[0] for i in range(2)]
    assert together.data == pytest.approx(np.vstack(alone))
    (together**2).sum().backward()
    assert x.grad[mask].all() and not x.grad[~mask].any()


@pytest.mark.parametrize("is_causal", [False, True])
def test_only_a_causal_layer_hides_later_steps(is_causal):
    weights = block(is_causal)(Tensor(X)).weights.data
    assert ((weights > 0) == (causal_mask(4) | (not is_causal))).all()


def test_a_table_for_each_sentence_is_shared_by_its_heads():
    visible = np.stack([np.eye(4, dtype=bool), causal_mask(4).T])
    weights = block(False)(Tensor(X), visible=visible).weights.data
    assert ((weights > 0) == visible[:, None]).all()


def test_a_padding_mask_covers_the_cache_too():
    layer, mask = block(True), MASK[:, ::-1]
    first = layer(Tensor(X[:, :3]), mask=mask[:, :3])
    last = layer(Tensor(X[:, 3:]), first.cache, mask=mask).output.data
    assert last == pytest.approx(layer(Tensor(X), mask=mask).output.data[:, 3:])


def test_ones_and_zeros_serve_as_a_mask():
    x = Tensor(X)
    assert ((attention(x, x, x, np.tri(4))[1].data > 0) == causal_mask(4)).all()


@pytest.mark.parametrize(
    ("is_causal", "options", "advice"),
    [
        (False, {"visible": ADDITIVE}, "mask == 0"),
        (False, {"mask": np.where(MASK, 0, -1e9)}, "mask == 0"),
        (False, {"mask": ~MASK}, "sentence 0 with no real token"),
        (False, {"mask": MASK.T}, "batch first"),
        (False, {"mask": causal_mask(4)}, "use `visible=`"),
        (False, {"visible": MASK}, "as `mask=`"),
        (False, {"visible": ~causal_mask(4)}, "opposite of PyTorch"),
        (True, {"visible": np.ones((4, 4), bool)}, "is_causal=False"),
        (True, {"cache": MASK}, "Give a mask by name"),
    ],
)
def test_a_wrong_mask_is_explained(is_causal, options, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        block(is_causal)(Tensor(X), **options)


@pytest.mark.parametrize(
    ("queries", "keys", "mask"),
    [
        ((2, 1, 6), (2, 4, 6), (2, 4)),  # the batch would become queries
        ((2, 2, 4, 6), (2, 2, 4, 6), (2, 1, 4)),  # the batch would fall on the heads
        ((2, 4, 6), (2, 4, 6), (2, 4, 1)),  # it runs along the queries
        ((2, 4, 6), (2, 4, 6), (2, 1, 1, 4)),  # it would add an axis
    ],
)
def test_a_mask_that_would_broadcast_wrongly_is_refused(queries, keys, mask):
    q, k = Tensor(np.ones(queries)), Tensor(np.ones(keys))
    with pytest.raises(ValueError, match="does not fit scores"):
        attention(q, k, k, np.ones(mask, bool))


def test_other_slips_are_explained():
    layer, x = block(False), Tensor(X)
    with pytest.raises(ValueError, match="Only a causal layer"):
        layer(x, layer(x).cache)
    with pytest.raises(ValueError, match=r"x\[None\]"):
        layer(x[0])
    for kind in (SelfAttention, Block):
        with pytest.raises(TypeError, match="default_rng"):
            kind(6, 2, 0)

"""Lengths, both directions and attention masks, beside PyTorch's."""

import numpy as np
import pytest

from nnbook.nn import recurrent_layers
from nnbook.nn.attention import causal_mask
from nnbook.nn.tensor import Tensor
from nnbook.nn.transformer_block import Block

torch = pytest.importorskip(
    "torch", reason="The comparison with PyTorch is optional: pip install '.[torch]'"
)
LENGTHS = np.array([2, 5, 1, 4])


def agree(ours, theirs):
    np.testing.assert_allclose(ours, theirs.detach(), rtol=0, atol=1e-11)


def disturbed(layer, rng):
    for (
        parameter
    ) in layer.parameters():  # gains of 1 and biases of 0 could hide a fault
        parameter.data = parameter.data + rng.normal(0, 0.2, parameter.shape)
    return layer


def leaves(values):
    return Tensor(values, requires_grad=True), torch.tensor(values, requires_grad=True)


def compare_and_go_back(ours, theirs, rng):
    weights = [rng.normal(size=part.shape) for part in ours]
    for our, their in zip(ours, theirs, strict=True):
        agree(our.data, their)
    sum((p * w).sum() for p, w in zip(ours, weights, strict=True)).backward()
    pairs = zip(theirs, map(torch.tensor, weights), strict=True)
    sum((p * w).sum() for p, w in pairs).backward()


@pytest.mark.parametrize("kind", ["RNN", "GRU", "LSTM"])
@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize("batch_first", [False, True])
@pytest.mark.parametrize("lengths", [LENGTHS, None], ids=["packed", "whole"])
def test_recurrent_layers_agree(kind, bidirectional, batch_first, lengths):
    rng, ways = np.random.default_rng(0), 1 + bidirectional
    options = {"bidirectional": bidirectional, "batch_first": batch_first}
    ours = disturbed(getattr(recurrent_layers, kind)(2, 3, rng, **options), rng)
    theirs = getattr(torch.nn, kind)(2, 3, **options).double()
    names = {"W": "weight_ih_l0", "U": "weight_hh_l0", "b": "bias_ih_l0"}
    twins = {
        p: getattr(theirs, names[name[0]] + name[1:])
        for name, p in ours.named_parameters().items()
    }
    for parameter in theirs.parameters():  # PyTorch's second bias stays zero
        parameter.data.zero_()
    for our, their in twins.items():
        their.data.copy_(torch.tensor(our.data))
    x, their_x = leaves(rng.normal(size=(4, 6, 2) if batch_first else (6, 4, 2)))
    starts = [leaves(rng.normal(size=(4, 3 * ways))) for _ in range(ours.state_parts)]

    hs, last = ours(x, tuple(our for our, _ in starts), lengths=lengths)

    start = [their.reshape(4, ways, 3).transpose(0, 1) for _, their in starts]
    start = tuple(start) if kind == "LSTM" else start[0]
    if lengths is None:
        their_hs, their_last = theirs(their_x, start)
    else:
        rnn = torch.nn.utils.rnn
        packed = rnn.pack_padded_sequence(their_x, lengths, batch_first, False)
        packed, their_last = theirs(packed, start)
        their_hs, _ = rnn.pad_packed_sequence(packed, batch_first, total_length=6)
    their_last = their_last if kind == "LSTM" else [their_last]
    side_by_side = [torch.cat(list(part), dim=1) for part in their_last]

    compare_and_go_back([hs, *last], [their_hs, *side_by_side], rng)
    for our, their in [(x, their_x), *starts, *twins.items()]:
        agree(our.grad, their.grad)


def encoder_layer(block):
    """PyTorch's layer with the block's weights, and the block's parts of each of those."""
    heads = block.attention
    layer = torch.nn.TransformerEncoderLayer(
        8,
        heads.heads,
        dim_feedforward=32,
        dropout=0,
        activation=torch.nn.GELU("tanh"),
        batch_first=True,
        norm_first=True,
    ).double()
    parts = {
        "self_attn.in_proj_": [heads.query, heads.key, heads.value],
        "self_attn.out_proj.": [heads.mix],
        "linear1.": [block.expand],
        "linear2.": [block.shrink],
        "norm1.": [block.attention_norm],
        "norm2.": [block.feedforward_norm],
    }
    twins = {
        layer.get_parameter(prefix + name): [getattr(part, name) for part in ours]
        for prefix, ours in parts.items()
        for name in ["weight", "bias"]
    }
    for their, ours in twins.items():
        their.data.copy_(torch.tensor(np.concatenate([p.data for p in ours])))
    return layer, twins


@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("shape", [None, (5, 5), (4, 5, 5), (4, 4, 5, 5)], ids=str)
def test_a_masked_block_agrees(is_causal, padded, shape):
    # As many heads as sentences, so that a mask along the wrong axis would still fit.
    rng = np.random.default_rng(1)
    ours = disturbed(Block(8, 4, rng, is_causal=is_causal), rng)
    theirs, twins = encoder_layer(ours)
    mask = np.arange(5) < LENGTHS[:, None] if padded else None
    allowed, visible = causal_mask(5) | (not is_causal), None
    if shape:
        visible = ((rng.random(shape) < 0.6) | (np.arange(5) == 0)) & allowed
        allowed = visible[:, None] if len(shape) == 3 else visible
    hidden = ~np.broadcast_to(allowed, (4, 4, 5, 5)).reshape(16, 5, 5)
    x, their_x = leaves(rng.normal(size=(4, 5, 8)))

    y = ours(x, mask=mask, visible=visible).output
    their_y = theirs(
        their_x, torch.tensor(hidden), torch.tensor(~mask) if padded else None
    )

    compare_and_go_back([y], [their_y], rng)
    agree(x.grad, their_x.grad)
    for their, parts in twins.items():
        agree(np.concatenate([p.grad for p in parts]), their.grad)

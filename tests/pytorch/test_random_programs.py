"""Every random program agrees with PyTorch line by line, or stops with one of our messages."""

import re
from collections import Counter

import numpy as np
import pytest

from nnbook import nn
from nnbook.nn import Tensor, functional
from tests.pytorch.programs import PARAMETERS, Writer

torch = pytest.importorskip(
    "torch", reason="The comparison with PyTorch is optional: pip install '.[torch]'"
)

RULES = ["SGD", "RMSprop", "Adam", "AdamW"]
OURS = {
    "F": functional,
    "parameter": lambda values: Tensor(values, requires_grad=True),
    "constant": Tensor,
    "array": np.array,
    "like": lambda tensor, values: np.array(values),
    "backward": Tensor.backward,
    "amax": Tensor.max,
    "argmax": Tensor.argmax,
    **{name: getattr(nn, name) for name in [*RULES, "no_grad", "cross_entropy"]},
}
THEIRS = {
    "F": torch,
    "parameter": lambda v: torch.tensor(v, dtype=torch.float64, requires_grad=True),
    "constant": lambda values: torch.tensor(values, dtype=torch.float64),
    "array": lambda values: torch.tensor(np.array(values)),
    "like": lambda tensor, values: torch.tensor(values, dtype=tensor.dtype),
    "backward": lambda cost: cost.backward(retain_graph=True),
    "amax": torch.amax,
    "argmax": torch.argmax,
    "no_grad": torch.no_grad,
    # PyTorch wants the classes on the second axis, and we want them last.
    "cross_entropy": lambda z, t: torch.nn.functional.cross_entropy(z.flatten(1), t),
    **{name: getattr(torch.optim, name) for name in RULES},
}
# All that we may refuse where PyTorch goes on.
REFUSALS = re.compile(
    "was changed after the forward pass|To update a parameter|Nothing was recorded"
    "|need one class number for each row|only one output for each example"
    "|axis -?\\d is out of bounds for array of dimension 0"
)


def attempt(line, names):
    try:
        exec(line, names)
    except Exception as error:
        return error
    return None


def numbers(value):
    if isinstance(value, torch.Tensor):
        return value.detach().numpy()
    return value.data if isinstance(value, Tensor) else np.asarray(value)


def agree(ours, theirs):
    """False once the numbers have left the range in which the two can be compared."""
    assert (ours is None) == (theirs is None)
    if ours is None:
        return True
    ours, theirs = numbers(ours), numbers(theirs)
    assert ours.shape == theirs.shape
    if not (np.abs(theirs) < 1e6).all():
        return False
    np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-7)
    return True


def settle_rounding(ours, theirs):
    """Give both sides the same last digit, or a tie would fall differently."""
    if isinstance(ours, Tensor) and not np.array_equal(ours.data, numbers(theirs)):
        theirs.data.copy_(torch.tensor(ours.data))


def forget_views(shapes, theirs):
    """After an update they may differ: PyTorch's x[0, 0] is a view, and NumPy's a copy."""
    memory = {name: theirs[name].untyped_storage().data_ptr() for name in shapes}
    changed = {memory.pop(name) for name in [*PARAMETERS, "k"]}
    for name, place in memory.items():
        if place in changed:
            del shapes[name]


KINDS = ["computation"] * 4 + ["gradient"] * 2 + ["update"] * 2 + ["question"]


def run(seed, lines, tally):
    writer, ours, theirs = Writer(seed), dict(OURS), dict(THEIRS)
    for line in writer.opening():
        lines.append(line)
        exec(line, ours)
        exec(line, theirs)
    writer.shapes = {name: ours[name].shape for name in [*PARAMETERS, "k"]}
    for number in range(30):
        kind, name = writer.pick(KINDS), f"x{number}"
        lines.append(getattr(writer, kind)().replace("NEW", name))
        our_error = attempt(lines[-1], ours)
        their_error = attempt(lines[-1], theirs)
        if "parameters has a gradient" in str(our_error):
            our_error = None  # PyTorch must then have moved nothing either
        if our_error and not their_error:
            assert REFUSALS.search(str(our_error)), repr(our_error)
            tally["refused"] += 1
        if kind in ("gradient", "update") and bool(our_error) != bool(their_error):
            return  # the two have parted ways
        if "inplace" in str(their_error):
            return  # PyTorch refuses only once it has added some of the gradients
        if our_error or their_error:
            continue
        if name in ours and not agree(ours[name], theirs[name]):
            continue
        state = [(ours[n], theirs[n]) for n in [*PARAMETERS, "k"]]
        gradients = [(ours[p].grad, theirs[p].grad) for p in PARAMETERS]
        if not all(agree(*pair) for pair in [*state, *gradients]):
            return
        tally[kind] += 1
        if isinstance(ours.get(name), Tensor) and ours[name].size:
            writer.shapes[name] = ours[name].shape
        if kind == "update":
            forget_views(writer.shapes, theirs)
        for known in writer.shapes:
            settle_rounding(ours[known], theirs[known])


@pytest.mark.parametrize("batch", range(4))
@pytest.mark.filterwarnings("ignore")
def test_random_programs_agree_or_are_refused_in_plain_words(batch):
    tally = Counter()
    for seed in range(300 * batch, 300 * (batch + 1)):
        lines = []
        try:
            run(seed, lines, tally)
        except AssertionError as error:
            error.add_note("\n".join([f"Program {seed}:", *lines]))
            raise
    # Refusing everything, or comparing nothing, must not pass.
    assert min(tally[kind] for kind in ["gradient", "update", "question"]) > 300
    assert 0 < tally["refused"] < tally["computation"] / 10

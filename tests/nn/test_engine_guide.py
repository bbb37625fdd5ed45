import re

import numpy as np
import pytest

from nnbook import nn
from tests.notebooks import ROOT


def test_the_guides_operation_and_optimiser_work():
    guide = (ROOT / "docs" / "engine.md").read_text(encoding="utf-8")
    names = {name: getattr(nn, name) for name in nn.__all__} | {"np": np}
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], names)
    assert nn.gradcheck(names["softplus"], [-1.0, 2.0])

    w = nn.Tensor(0.0, requires_grad=True)
    optimiser = names["Adagrad"]([w], lr=1)
    for slope in (3, 4):
        optimiser.zero_grad()
        (slope * w).backward()
        optimiser.step()
    assert w.item() == pytest.approx(-(3 / 3 + 4 / 5))

"""Each notebook's changes, and what is shrunk to save time, are in curious/."""

import os
from importlib import import_module

import pytest

from nnbook.extras import missing_for
from tests.book.student import Cell, Change, in_a_fork, play, readers_cells
from tests.notebooks import BOOK, NOTEBOOKS, swept

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs os.fork.")

EDITABLE = sorted(set(NOTEBOOKS) - {"reference"})


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", swept(EDITABLE, ["07-gradient-descent"], "the curious student")
)
def test_changes_and_second_runs_give_a_result_or_a_plain_message(name, monkeypatch):
    if message := missing_for((BOOK / f"{name}.ipynb").read_text(encoding="utf-8")):
        pytest.skip(message)
    monkeypatch.chdir(BOOK)
    module = f"ch{name[:2]}" if name[0].isdigit() else name
    plan = import_module(f"tests.book.curious.{module}")
    chapter = readers_cells(
        name, getattr(plan, "SHRINK", []), getattr(plan, "MOVES_ON", [])
    )
    faults = in_a_fork(play, chapter, plan.CHANGES, True)
    assert not faults, "\n\n".join(faults)


MODEL = """import numpy as np
from nnbook.nn import Linear
m = Linear(1, 1, np.random.default_rng(0))"""
REFUSAL = "if n < 0:\n    raise ValueError('The count n cannot be less than zero.')"


@pytest.mark.parametrize(
    ("sources", "change", "fault"),
    [
        (["n = 2", "k = [7, 8, 9]", "k[n]"], Change("n = 2", "n = 1"), None),
        (["n = 2", "k = [7, 8, 9]", "k[n]"], Change("n = 2", "n = 3"), "IndexError"),
        (["n = 2", "assert n == 2"], Change("n = 2", "n = 3"), "AssertionError"),
        (["n = 2", "n > 0"], Change("n = 2", "n = 3"), "No output changed"),
        (["n = 2", REFUSAL], Change("n = 2", "n = -1", stops="less than"), None),
        (["n = 2", "1 / n"], Change("n = 2", "n = 0", stops="zero"), "ZeroDivision"),
        (["n = 2", "f'{n}: ok'"], Change("n = 2", "n = 3", never_says="ok"), "says"),
        ([MODEL, "m.bias.data += 1"], None, "changed the model"),
        (["k = []", "k.append(1)\nk"], None, "first showed"),
        (["n = 2", "n + 1", "n = 5"], None, "Run after the last"),
    ],
)
def test_the_student_notices(sources, change, fault):
    chapter = [Cell(source, timing=False) for source in sources]
    faults = in_a_fork(play, chapter, [change] if change else [], True)
    assert any(fault in found for found in faults) if fault else not faults

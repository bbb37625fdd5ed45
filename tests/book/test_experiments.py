"""nbval never moves a control, so these tests do."""

import copy

import nbformat
import pytest

from nnbook.publish.refresh import execute
from tests.notebooks import BOOK, NOTEBOOKS, has_experiment, read, swept

DRIVE_EVERY_CONTROL = """
from nnbook.figures.experiments import Experiment

def ends(control):
    if hasattr(control, "placeholder"):
        return "value", ("a", "internationalization")
    if hasattr(control, "index"):
        return "index", (0, len(control.options) - 1)
    if hasattr(control, "base"):
        return "value", (control.base**control.min, control.base**control.max)
    return "value", (control.min, control.max) if hasattr(control, "min") else (False, True)

shown = [output for output in Out.values() if isinstance(output, Experiment)]
assert shown
for one in shown:
    for name, control in one.controls.items():
        trait, settings = ends(control)
        original, views = getattr(control, trait), set()
        for setting in settings:
            setattr(control, trait, setting)
            assert "<img" in one.view.value, one.view.value
            views.add(one.view.value)
        assert len(views) == 2, f"{name} changes nothing"
        setattr(control, trait, original)
"""


EXPERIMENTS = [name for name in NOTEBOOKS if has_experiment(name)]


# Each runs its chapter a second time.
@pytest.mark.parametrize(
    "name", swept(EXPERIMENTS, ["03-perceptron"], "every experiment")
)
@pytest.mark.slow
def test_each_control_works_at_both_ends(name):
    notebook = copy.deepcopy(read(name))
    last = max(i for i, cell in enumerate(notebook.cells) if "<Experiment" in str(cell))
    notebook.cells[last + 1 :] = [nbformat.v4.new_code_cell(DRIVE_EVERY_CONTROL)]
    execute(notebook, BOOK)
    assert notebook.cells[-1].execution_count

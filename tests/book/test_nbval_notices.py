"""A function of the library is broken slightly, and a chapter must then fail."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.notebooks import ROOT, cells

pytestmark = pytest.mark.slow


def report_with(activation, chapter, folder):
    """What nbval says of a chapter, once this replaces the library's activation."""
    shutil.copytree(ROOT / "code" / "nnbook", folder / "nnbook")
    with (folder / "nnbook/nn/activations.py").open("a", encoding="utf-8") as file:
        file.write(f"\n{activation}\n")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", f"book/{chapter}.ipynb", "-pno:cacheprovider"],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 1 and " 1 failed" in run.stdout, run.stdout
    return run.stdout


def test_a_fault_that_only_changes_an_output_fails_the_chapter(tmp_path):
    broken = "def identity(z):\n    return 1.001 * as_floats(z)"
    assert "Cell outputs differ" in report_with(broken, "02-unit", tmp_path)


def test_a_fault_that_only_a_claim_can_see_fails_the_chapter(tmp_path):
    # The chapter prints nothing that depends on `relu`, but claims its slope at the kink.
    chapter, claim = "08-backpropagation", "numerical_gradient(relu, 0.0)"
    [cell] = [cell for cell in cells(chapter, "code") if claim in cell.source]
    assert cell.metadata.tags == ["claim"]

    broken = "def relu(z):\n    return 1.001 * np.maximum(as_floats(z), 0)"
    report = report_with(broken, chapter, tmp_path)
    assert claim in report and "AssertionError" in report

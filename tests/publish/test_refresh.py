import nbformat
import pytest

from nnbook.cli import main

WIDGETS = """
import ipywidgets
from nnbook.figures import experiment
from nnbook.figures.ch02_unit import sigmoid_and_step
from nnbook.figures.welcome import live_fence

display(ipywidgets.Label("any other widget"))
display(live_fence(), experiment(sigmoid_and_step, z=ipywidgets.FloatSlider()))
"""


def write(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


@pytest.mark.slow
def test_a_second_run_changes_nothing(tmp_path):
    path = write(tmp_path / "a.ipynb", WIDGETS, "print('é')", "print('é')")
    assert main(["refresh", str(path)]) == 0
    first = path.read_bytes()
    assert (
        first.count(b"This is a still picture") == 2 and b"any other widget'" in first
    )
    assert b"jupyter.widget" not in first and b"data-wakes" not in first
    # As Windows tools may save it.
    path.write_bytes(b"\xef\xbb\xbf" + first.replace(b"\n", b"\r\n"))
    assert main(["refresh", str(path)]) == 0
    assert path.read_bytes() == first


@pytest.mark.slow
def test_a_failing_cell_leaves_the_file_alone(tmp_path, capsys):
    path = write(tmp_path / "a.ipynb", "1 / 0")
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("content", [b"", b"# notes", b"[]", b"{}", b"\xff\xfe{\x00"])
def test_a_file_that_is_no_notebook_is_named(tmp_path, capsys, content):
    path = tmp_path / "a.ipynb"
    path.write_bytes(content)
    assert main(["refresh", str(path)]) == 1
    assert "a.ipynb is not a readable notebook" in capsys.readouterr().err
    assert path.read_bytes() == content


def test_missing_notebooks_are_reported(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["refresh"]) == 1 and main(["refresh", "nope.ipynb"]) == 1
    errors = capsys.readouterr().err
    assert "No notebooks in ./book" in errors and "no notebook at nope.ipynb" in errors

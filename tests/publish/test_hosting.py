import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from nnbook.cli import main
from nnbook.publish import hosting
from tests.notebooks import NOTEBOOKS, ROOT
from tests.publish.working import whole_edition

REPOSITORY = "https://github.com/OWNER/NAME"


def write_hosted(folder, repository=REPOSITORY, revision="abc123"):
    return main(
        ["hosted", str(folder), "--repository", repository, "--revision", revision]
    )


def test_hosted_notebooks_install_the_revision_and_are_otherwise_unchanged(tmp_path):
    assert write_hosted(tmp_path, f"{REPOSITORY}.git") == 0
    library = f"git+{REPOSITORY}@abc123"
    assert library in (tmp_path / "requirements.txt").read_text()
    for name in NOTEBOOKS:
        notebook = nbformat.read(tmp_path / f"book/{name}.ipynb", as_version=4)
        assert library in notebook.cells[0].source
        edition = whole_edition().files[f"book/{name}.ipynb"].decode()
        assert notebook.cells[1:] == nbformat.reads(edition, as_version=4).cells

    # Where the library is already there, as on Binder, the cell does nothing.
    del notebook.cells[1:]
    assert NotebookClient(notebook).execute().cells[0].outputs == []


def test_the_set_up_cell_pins_the_data_that_the_library_does(tmp_path):
    write_hosted(tmp_path)
    cell = nbformat.read(tmp_path / "book/welcome.ipynb", as_version=4).cells[0]
    pins = [word for word in cell.source.split() if "==" in word]
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    assert pins and all(f'"{pin}"' in project for pin in pins)


@pytest.mark.parametrize("bad", [{"repository": "OWNER/NAME"}, {"revision": "a; b"}])
def test_a_bad_address_or_revision_writes_nothing(tmp_path, bad):
    assert write_hosted(tmp_path, **bad) == 1 and not list(tmp_path.iterdir())


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    (tmp_path / "requirements.txt").write_text("mine")
    assert write_hosted(tmp_path) == 1
    assert (tmp_path / "requirements.txt").read_text() == "mine"


@pytest.mark.sweep("building the site with launch buttons")
def test_launch_buttons_appear_when_the_address_is_known(tmp_path):
    shutil.copytree(ROOT / "book/images", tmp_path / "book/images")
    shutil.copy(ROOT / "book/welcome.ipynb", tmp_path / "book")
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/welcome\n")
    command = [
        Path(sys.executable).with_name("jupyter-book"),
        "build",
        "--all",
        tmp_path,
    ]

    def page(repository):
        environment = os.environ | {hosting.VARIABLE: repository}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return (tmp_path / "_build/html/book/welcome.html").read_text(encoding="utf-8")

    assert "mybinder" not in page("")
    known = page(REPOSITORY)
    assert "gh/OWNER/NAME/notebooks?urlpath=lab/tree/book/welcome.ipynb" in known
    assert "github/OWNER/NAME/blob/notebooks/book/welcome.ipynb" in known

"""What the site offers to take away: the whole book, and each notebook by itself."""

import zipfile
from importlib import metadata
from pathlib import Path

import nbformat

from nnbook.publish.edition import installed_edition
from nnbook.publish.readers_edition import without_claims
from nnbook.publish.wheel import make_wheel

WHOLE_BOOK = "whole-book.zip"  # at the root of the site
BUTTON = '<div class="nn-download"></div>'  # in book/download.md

_GUARD_ID = "needs-nnbook"
_GUARD = """\
# This notebook needs the book's library. If it is missing, say where to get it.
import importlib.util


class MissingLibrary(ImportError):
    def _render_traceback_(self):
        return [str(self)]  # Jupyter shows this in place of a traceback


if importlib.util.find_spec("nnbook") is None:
    raise MissingLibrary(
        "This notebook needs the book's library, nnbook, which is not on PyPI. "
        "It comes with the whole book, together with the steps to start. "
        {where!r}
    )"""


def write_whole_book(site: Path) -> None:
    """Zip the installed edition: its pages, its wheel, and the steps to start."""
    pages = installed_edition().files
    wheel_name, wheel = make_wheel(pages)
    steps = pages["book/download.md"].decode().replace("\r\n", "\n")
    files = {
        "README.txt": steps.replace(f"{BUTTON}\n\n", "").encode(),
        "requirements.txt": f"./{wheel_name}\n".encode(),
        wheel_name: wheel,
        **{name: page for name, page in pages.items() if name.startswith("book/")},
    }
    folder = f"nnbook-{metadata.version('nnbook')}"
    with zipfile.ZipFile(site / WHOLE_BOOK, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{folder}/{name}", content)


def make_stand_alone(path: Path, address: str) -> None:
    """Rewrite a notebook for someone who has nothing else. The site's address may be empty."""
    notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    where = (
        f"Download it from {address.rstrip('/')}/{WHOLE_BOOK}"
        if address
        else 'On the website that this came from, choose "Download the book".'
    )
    cells = [c for c in without_claims(notebook)["cells"] if c.get("id") != _GUARD_ID]
    guard = nbformat.v4.new_code_cell(_GUARD.format(where=where), id=_GUARD_ID)
    opens_with_prose = bool(cells) and cells[0].cell_type == "markdown"
    cells.insert(int(opens_with_prose), guard)
    notebook.cells = cells
    nbformat.write(nbformat.v4.upgrade(notebook), path)

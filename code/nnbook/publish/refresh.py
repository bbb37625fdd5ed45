"""Running a notebook again and storing it in a form that a second run leaves unchanged."""

import hashlib
import os
from collections import Counter
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from nnbook.publish.copies.files import write
from nnbook.publish.stored_figures import put_to_sleep

# One thread gives the same sums on every run, and is far faster when another core is busy.
ONE_THREAD = dict.fromkeys(
    [
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    ],
    "1",
)

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {
        "name": "python",
        "file_extension": ".py",
        "pygments_lexer": "ipython3",
    },
}


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell in a new kernel, replacing the outputs. A failing cell raises."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(env={**os.environ, **ONE_THREAD})


def normalise(notebook: NotebookNode) -> None:
    """Remove whatever differs from run to run or from machine to machine."""
    put_to_sleep(notebook)
    notebook.metadata = nbformat.from_dict(_METADATA)
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(
            f"{seen[cell.source]} {cell.source}".encode()
        ).hexdigest()[:12]
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})


def refresh(path: Path) -> None:
    """Run and store one notebook. If anything fails, the file stays as it was."""
    notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    execute(notebook, path.parent)
    normalise(notebook)
    write(path, (nbformat.writes(notebook) + "\n").encode())

"""A notebook as readers get it: without the cells that guard its prose."""

from typing import Any

CLAIM = "claim"


def without_claims(notebook: dict[str, Any]) -> dict[str, Any]:
    """Drop the claim cells, in place, and close the gaps they leave in the numbering."""
    cells = notebook["cells"]
    kept = [cell for cell in cells if CLAIM not in cell["metadata"].get("tags", [])]
    if len(kept) < len(cells):
        notebook["cells"] = kept
        were_run = (cell for cell in kept if cell.get("execution_count"))
        for count, cell in enumerate(were_run, 1):
            for part in (cell, *cell["outputs"]):
                if "execution_count" in part:
                    part["execution_count"] = count
    return notebook

"""The file behind `Module.save` and `Module.load`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from nnbook.nn.archives import (
    check_destination,
    flattened,
    grouped,
    read_archive,
    write_archive,
)

FORMAT, VERSION = "nnbook weights", 1


class Saved(NamedTuple):
    """A module's `state_dict`, its `other_numbers`, and whether it was in training mode."""

    weights: dict[str, np.ndarray]
    others: dict[str, np.ndarray]
    training: bool


def write_weights(path: Path, saved: Saved, overwrite: bool) -> None:
    """Store a module's numbers."""
    path = path.expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder called {path.parent}.")
    check_destination(path, overwrite)
    header = {"format": FORMAT, "version": VERSION, "training": saved.training}
    arrays = flattened({"weights": saved.weights, "others": saved.others})
    write_archive(path, header, arrays, overwrite)


def read_weights(path: Path) -> Saved:
    """What `write_weights` stored. Nothing in the file is ever run."""
    path = path.expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file called {path}.")
    try:
        header, arrays = read_archive(path)
        ours = header.get("format") == FORMAT
    except PermissionError:
        raise
    except Exception as error:  # zip, NumPy and JSON each have many ways to object
        raise ValueError(f"{path} is damaged, or holds no saved weights.") from error
    if not ours:
        raise ValueError(
            f"{path} was not written by a Module's `save`. A model from `nnbook train` "
            "opens with nnbook.lm.load."
        )
    if header["version"] > VERSION:
        raise ValueError(f"{path} was written by a newer nnbook. Install that one.")
    groups = grouped(arrays)
    return Saved(groups["weights"], groups["others"], header["training"])

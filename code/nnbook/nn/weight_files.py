"""The file behind `Module.save` and `Module.load`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from nnbook.nn.archives import read_archive, write_archive

FORMAT, VERSION = "nnbook weights", 1
_PREFIX = "weights/"  # so that no parameter's name can clash with the header's


def write_weights(
    path: Path, state: Mapping[str, np.ndarray], training: bool, overwrite: bool
) -> None:
    """Store a module's arrays, and whether it was in training mode."""
    path = path.expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder called {path.parent}.")
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is a folder or a device. Give a file name.")
    if path.exists() and not overwrite:
        raise FileExistsError(
            f"{path} exists. Choose another name, or pass overwrite=True."
        )
    header = {"format": FORMAT, "version": VERSION, "training": training}
    arrays = {_PREFIX + name: array for name, array in state.items()}
    write_archive(path, header, arrays, overwrite)


def read_weights(path: Path) -> tuple[dict[str, np.ndarray], bool]:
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
    state = {name.removeprefix(_PREFIX): array for name, array in arrays.items()}
    return state, header["training"]

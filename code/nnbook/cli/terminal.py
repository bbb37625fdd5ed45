"""What the commands share: reading a path, and printing a line of progress."""

import os
import sys
from pathlib import Path

from tqdm import tqdm


def user_path(text: str) -> Path:
    """A path as typed, with ~ for the home folder."""
    return Path(text).expanduser()


def report(line: str) -> None:
    """Print at once, above any progress bar."""
    tqdm.write(line)
    sys.stdout.flush()


def discard_output() -> None:
    """After a pipe has closed, send the rest nowhere, or Python will complain as it exits."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())

"""Where a run of `train` keeps its progress, and which file its model may replace."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path

from nnbook.lm import storage
from nnbook.lm.text_model import TextModel
from nnbook.nn.archives import read_archive


class Destination:
    """The file `out`, and a folder beside it that holds the run until it is finished.

    `run` stands for the text and all the settings. It is part of the folder's name, so a run
    finds its own progress and never touches another's. Every file is written in the folder
    and then moved, so that whenever the program is killed, nothing is left half written.
    """

    def __init__(self, out: Path, force: bool, run: str) -> None:
        self.out, self.force, self.run = out, force, run
        self.folder = out.with_name(f"{out.name}.{run[:8]}.unfinished")
        self.partial = self.folder.with_suffix(".partial")
        self.checkpoint = self.folder / "checkpoint"

    @contextmanager
    def claimed(self, report: Callable[[str], object]) -> Iterator[None]:
        """Make the folder, or raise now if the finished model could not be saved."""
        pattern = f"{escape(self.out.name)}.????????.unfinished"
        for other in sorted(set(self.out.parent.glob(pattern)) - {self.folder}):
            report(
                f"{other} holds an unfinished run with other settings or another text, and "
                f"is left alone. To finish it, repeat that run, with `force=True` if {self.out} "
                "is no longer its own. To give it up, delete the folder."
            )
        if not (self.force or self._is_free()):
            raise FileExistsError(
                f"{self.out} exists. Choose another name, or replace it with `force=True`."
            )
        self.folder.mkdir(exist_ok=True)
        try:
            yield
        except OSError as error:
            if self.folder.exists():
                raise
            raise FileNotFoundError(
                f"{self.folder} has gone, so this run has stopped. If the same command was "
                f"running twice, the other has finished {self.out}."
            ) from error
        finally:
            with suppress(OSError):
                self.folder.rmdir()  # only if there is nothing in it

    def rounds_done(self) -> int:
        """How many passes of `fit` the checkpoint holds."""
        if not self.checkpoint.exists():
            return 0
        try:
            return len(read_archive(self.checkpoint)[0]["history"]["train_loss"])
        except Exception as error:  # zip, NumPy and JSON each have many ways to object
            raise ValueError(
                f"{self.checkpoint} is damaged. Delete it to start afresh."
            ) from error

    def save_unfinished(self, model: TextModel) -> Path:
        """Save as `out` if that replaces nobody's work, and otherwise beside it."""
        return self._written(model).replace(
            self.out if self._is_free() else self.partial
        )

    def save_finished(self, model: TextModel) -> Path:
        """Save as `out`, and clear away the run."""
        written = self._written(model)
        if not (self.force or self._is_free()):
            raise FileExistsError(
                f"{self.out} appeared during training, so the model was saved as {written}."
            )
        written.replace(self.out)
        self.partial.unlink(missing_ok=True)
        shutil.rmtree(self.folder)
        return self.out

    def _written(self, model: TextModel) -> Path:
        path = self.folder / "model"
        storage.write(path, model.model, model.tokeniser, overwrite=True)
        self._receipt(path).touch()
        return path

    def _is_free(self) -> bool:
        return not self.out.exists() or (
            self.folder.exists() and self._receipt(self.out).exists()
        )

    def _receipt(self, model_file: Path) -> Path:
        """An empty file whose presence shows that this run wrote these very bytes."""
        return self.folder / hashlib.sha256(model_file.read_bytes()).hexdigest()[:16]

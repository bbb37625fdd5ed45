import shlex
from pathlib import Path

import pytest

from nnbook.cli import main
from tests.lm.samples import story


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in a folder that holds two stories."""
    monkeypatch.chdir(tmp_path)
    Path("story.txt").write_text(story(), encoding="utf-8")
    Path("other.txt").write_text(story(30, seed=1), encoding="utf-8")

    def run_(line, fails=False):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        return err if fails else out

    return run_

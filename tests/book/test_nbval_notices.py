import os
import shutil
import subprocess
import sys

import pytest

from tests.notebooks import ROOT


@pytest.mark.slow
def test_breaking_a_library_function_fails_the_chapter(tmp_path):
    shutil.copytree(ROOT / "code" / "nnbook", tmp_path / "nnbook")
    # No assertion in the chapter covers `identity`, so only the comparison can catch this.
    with (tmp_path / "nnbook/nn/activations.py").open("a", encoding="utf-8") as file:
        file.write("\ndef identity(z):\n    return 1.001 * as_floats(z)\n")
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "book/02-unit.ipynb",
            "-p",
            "no:cacheprovider",
        ],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 1
    assert "Cell outputs differ" in run.stdout and " 1 failed" in run.stdout

import json
import os
import subprocess
import sys
import time
import urllib.request
import zipfile

import pytest

from nnbook.cli import main
from tests.notebooks import ROOT
from tests.publish.working import UNIT, snapshot, whole_edition


def test_a_second_init_adds_what_is_missing_and_keeps_the_readers_work(
    tmp_path, capsys
):
    folder = tmp_path / "my book"
    assert main(["init", str(folder)]) == 0
    worked, deleted = folder / "book/02-unit.ipynb", folder / "book/glossary.md"
    worked.write_text("my answers")
    deleted.unlink()
    capsys.readouterr()

    assert main(["init", str(folder)]) == 0
    said = capsys.readouterr().out
    assert worked.read_text() == "my answers" and deleted.is_file()
    assert f"Files added to {folder}: 1." in said and "02-unit.ipynb" in said


def test_a_file_in_the_way_is_reported_and_kept(tmp_path, capsys):
    (tmp_path / "book").write_text("mine")
    assert main(["init", str(tmp_path / "book")]) == 1
    assert "is a file" in capsys.readouterr().err
    assert main(["init", str(tmp_path)]) == 1
    assert (tmp_path / "book").read_text() == "mine"


def test_a_copy_has_no_claim_cells():
    files = whole_edition().files
    chapters = [json.loads(files[name]) for name in files if name.endswith(".ipynb")]
    assert len(chapters) == len(list(ROOT.glob("book/*.ipynb")))
    cells = [cell for chapter in chapters for cell in chapter["cells"]]
    assert not [cell for cell in cells if "claim" in cell["metadata"].get("tags", [])]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="This needs a POSIX shell.")
def test_the_command_that_init_prints_opens_the_copy(tmp_path, capsys):
    assert main(["init", str(tmp_path / "Ann's $book")]) == 0
    said = capsys.readouterr().out.splitlines()
    command = said[said.index("To open the book:") + 1]
    line = f"exec {command} --no-browser --allow-root --ip=127.0.0.1"
    environment = {"HOME": str(tmp_path), "PATH": os.defpath}
    with subprocess.Popen(line, shell=True, env=environment, cwd="/") as server:
        try:
            deadline = time.monotonic() + 120
            while not (opener := next(tmp_path.rglob("jpserver-file-to-run*"), None)):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            info = json.loads(next(opener.parent.glob("jpserver-*.json")).read_text())
            url = f"{info['url']}api/contents/book?token={info['token']}"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(url) as reply:
                assert b"02-unit.ipynb" in reply.read()
            assert "lab/tree/book/welcome.ipynb" in opener.read_text()
        finally:
            server.terminate()


@pytest.mark.sweep("building the site from a wheel")
def test_a_wheel_writes_a_copy_that_runs_and_builds(tmp_path):
    installed, copy = tmp_path / "installed", tmp_path / "copy"

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(installed)}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(
            command, cwd=tmp_path, env=environment, text=True
        )

    python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    assert str(installed) in python("-c", "import nnbook; print(nnbook.__file__)")

    nnbook = ["-c", "import sys, nnbook.cli; sys.exit(nnbook.cli.main())"]
    python(*nnbook, "init", copy)
    written, edition = snapshot(copy), whole_edition().files
    assert edition.keys() <= written.keys() and written[UNIT] == edition[UNIT]
    python(*nnbook, "refresh", copy / "book/welcome.ipynb")
    python(
        "-c",
        "from jupyter_book.cli.main import main; main()",
        "build",
        "-W",
        "-q",
        copy,
    )
    assert "nn-mount" in (copy / "_build/html/book/welcome.html").read_text(
        encoding="utf-8"
    )

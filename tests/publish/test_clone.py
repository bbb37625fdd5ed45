"""Copies from a clone that a reader, or an author, has been working in."""

import json
import shutil
import subprocess

import pytest

from nnbook.cli import copy_commands, main
from nnbook.publish import edition
from nnbook.publish.copies import notebooks
from nnbook.publish.refresh import normalise
from tests.notebooks import BOOK, ROOT
from tests.publish.working import DESCENT, UNIT, Chapter, old_copy, snapshot

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="This needs git.")


def git(root, *arguments, check=True):
    command = ["git", "-C", root, *arguments]
    return subprocess.run(command, check=check, capture_output=True, text=True).stdout


def commit(root):
    git(root, "add", ".")
    git(root, "commit", "-m", "Change")


def publish(root):
    """Make the folder hold two chapters of today's book."""
    for name in (UNIT, DESCENT, "_toc.yml", "_config.yml", ".gitignore"):
        shutil.copy(ROOT / name, root / name)
    commit(root)


@pytest.fixture
def old_clone(tmp_path, monkeypatch):
    settings = tmp_path / "gitconfig"
    settings.write_text("[user]\nname = reader\nemail = reader@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    root = old_copy(tmp_path / "the clone")
    git(root, "init")
    commit(root)
    monkeypatch.setattr(edition, "book_root", lambda: root)
    monkeypatch.setattr(copy_commands, "_open_in_jupyter", lambda *_: None)
    return root


@pytest.fixture
def clone(old_clone):
    publish(old_clone)
    return old_clone


@pytest.fixture
def lab(old_clone, capsys):
    def lab_():
        assert main(["lab", str(old_clone / "my-book")]) == 0
        return capsys.readouterr().out

    return lab_


def work(root, value="-0.3"):
    with Chapter(root / UNIT) as chapter:
        return chapter.answer("score-by-hand", value).source


def follow(said):
    steps = [line for line in said.splitlines() if line.startswith("  git ")]
    assert steps
    for line in steps:
        subprocess.run(line, shell=True, check=True, capture_output=True)


def test_no_stored_notebook_is_taken_for_a_readers():
    stored = {
        path.name: notebooks.read(path.read_bytes()) for path in BOOK.glob("*.ipynb")
    }
    assert not [name for name in stored if not edition.is_as_refreshed(stored[name])]


def test_working_in_the_copy_leaves_the_clone_clean(clone, lab):
    lab()
    work(clone / "my-book")
    assert "git" not in lab().replace(str(clone), "")
    assert not git(clone, "status", "--porcelain")


@pytest.mark.parametrize("committed", [False, True])
def test_the_edition_has_none_of_a_readers_work(clone, committed):
    before = edition.installed_edition().files
    work(clone)
    with Chapter(clone / DESCENT) as chapter:
        del chapter.cells[0]
    shutil.copy(clone / UNIT, clone / "book/Untitled.ipynb")
    if committed:
        git(clone, "add", UNIT, "book/Untitled.ipynb")
        git(clone, "commit", "-m", "Answer")
    (clone / "_config.yml").write_text("title: Mine")
    assert edition.installed_edition().files == before


def test_an_authors_change_arrives_once_it_is_refreshed(clone):
    with Chapter(clone / UNIT) as chapter:
        chapter.cells[0].source += "\n\nA new paragraph."
    assert b"A new paragraph" not in edition.installed_edition().files[UNIT]
    normalise(chapter.notebook)
    (clone / UNIT).write_text(json.dumps(chapter.notebook))
    assert b"A new paragraph" in edition.installed_edition().files[UNIT]


def test_an_authors_change_arrives_once_it_is_committed(clone, lab):
    lab()
    mine = work(clone / "my-book")
    with Chapter(clone / UNIT) as chapter:
        chapter.cells[0].source += "\n\nA new paragraph."
    commit(clone)
    assert "clone" not in lab().replace(str(clone), "")
    chapter = Chapter(clone / "my-book" / UNIT)
    assert chapter.index("A new paragraph") < chapter.index(mine)


def test_with_no_git_work_is_never_passed_off_as_the_book(clone, tmp_path, capsys):
    (clone / ".git").rename(tmp_path / "gone")
    with Chapter(clone / UNIT):
        pass
    assert main(["init", str(tmp_path / "opened")]) == 0
    work(clone)
    assert main(["init", str(tmp_path / "worked")]) == 1
    assert "02-unit.ipynb has been changed" in capsys.readouterr().err
    assert not (tmp_path / "worked").exists()


@pytest.mark.parametrize("command", ["init", "update", "lab"])
def test_the_clone_itself_is_never_taken_for_a_copy(clone, command):
    before = snapshot(clone)
    assert main([command, str(clone)]) == 1 and snapshot(clone) == before


def test_work_in_the_clone_is_brought_once_and_the_clone_can_be_cleaned(clone, lab):
    mine = work(clone)
    (clone / "book/data.csv").write_text("1,2")
    before = snapshot(clone / "book")
    said = lab()
    copy = clone / "my-book"
    assert snapshot(clone / "book") == before and f"{UNIT}: has your work" in said
    assert (copy / "book/data.csv").read_text() == "1,2"
    fresh = json.loads(edition.installed_edition().files[UNIT])["cells"]
    assert Chapter(copy / UNIT).index(mine) and len(Chapter(copy / UNIT).cells) == len(
        fresh
    )

    with Chapter(copy / UNIT) as chapter:
        chapter.cell(mine).source = "answer = 5"
    later = snapshot(copy)
    follow(lab())
    assert not git(clone, "status", "--porcelain", "--untracked-files=no")
    assert "stash" not in lab().replace(str(clone), "") and snapshot(copy) == later
    git(clone, "stash", "pop")
    assert Chapter(clone / UNIT).index(mine)


def test_work_in_both_places_gives_two_notebooks(clone, lab):
    lab()
    here, there = work(clone / "my-book", "1"), work(clone, "2")
    assert "02-unit-clone-1.ipynb" in lab()
    assert Chapter(clone / "my-book" / UNIT).index(here)
    assert Chapter(clone / "my-book/book/02-unit-clone-1.ipynb").index(there)


@pytest.mark.parametrize("popped", [False, True])
def test_work_that_was_stashed_to_pull_the_new_edition_is_found(old_clone, lab, popped):
    mine = work(old_clone)
    git(old_clone, "stash")
    publish(old_clone)
    if popped:
        git(old_clone, "stash", "pop", check=False)
        assert "<<<<<<<" in (old_clone / UNIT).read_text(encoding="utf-8")
    said = lab()
    assert Chapter(old_clone / "my-book" / UNIT).index(mine)
    assert not list(old_clone.glob("my-book/book/*clone*"))
    if popped:
        follow(said)
    assert not git(old_clone, "status", "--porcelain")

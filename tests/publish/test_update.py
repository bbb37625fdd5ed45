"""Bringing a worked copy to a new edition."""

import itertools
import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest

from nnbook.cli import main
from nnbook.publish.copies import fingerprints, lines, notebooks
from nnbook.publish.edition import Edition
from nnbook.publish.working_copy import update, write_copy
from tests.notebooks import ROOT
from tests.publish.working import (
    DESCENT,
    UNIT,
    Chapter,
    old_copy,
    small_edition,
    snapshot,
)

with_or_without_ids = pytest.mark.parametrize("ids", ["ids kept", "ids lost"])


@pytest.fixture
def old(tmp_path):
    return old_copy(tmp_path / "old copy")


def updated(folder, edition=None):
    """What the update says of each file. A second one must do nothing."""
    edition = edition or small_edition()
    said = {n: " ".join([what, *notes]) for n, what, notes in update(folder, edition)}
    after = snapshot(folder)
    assert not list(update(folder, edition)) and snapshot(folder) == after
    for name in said.keys() & edition.files.keys() - {"_toc.yml"}:
        notebook = json.loads(after[name])
        assert len({cell["id"] for cell in notebook["cells"]}) == len(notebook["cells"])
        nbformat.validate(notebook)
    return said


def fresh(name):
    return [notebooks.text(c) for c in json.loads(small_edition().files[name])["cells"]]


def test_every_release_ships_its_fingerprints():
    releases = {path.name for path in (ROOT / "tests/released").glob("[0-9]*")}
    assert releases == {path.stem for path in fingerprints.RELEASED.glob("*.json")}


@with_or_without_ids
def test_running_and_saving_a_chapter_is_no_edit(old, ids):
    with Chapter(old / UNIT) as chapter:
        for cell in chapter.cells:
            cell.source = cell.source.replace("\n", "\r\n") + "\r\n"
            cell.metadata.collapsed = False
            if cell.cell_type == "code":
                cell.execution_count = 99
                cell.outputs = [nbformat.v4.new_output("stream", text="mine")]
        chapter.cells.append(nbformat.v4.new_code_cell(""))
        if ids == "ids lost":
            chapter.lose_ids()
    path = old / UNIT
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))

    assert updated(old)[UNIT].startswith("replaced")
    assert small_edition().files.items() <= snapshot(old).items()


@with_or_without_ids
def test_answers_and_added_cells_arrive_in_their_places(old, ids):
    with Chapter(old / UNIT) as chapter:
        number = chapter.answer("score-by-hand", "-0.3")
        number.outputs = [nbformat.v4.new_output("stream", text="my output")]
        code = chapter.answer("scores", "helper(X, w) + b")
        chapter.add("**Exercise 2.2", "def helper(X, w):\n    return X @ w")
        chapter.add('check("scores"', "Заметка", "markdown")
        chapter.add("Заметка", "helper(np.eye(2), [1, 2])")
        chapter.cells.insert(0, nbformat.v4.new_code_cell("first = 1"))
        chapter.cells.append(nbformat.v4.new_raw_cell("last"))
        if ids == "ids lost":
            chapter.lose_ids()
    before = (old / UNIT).read_bytes()

    said = updated(old)
    expected = fresh(UNIT)
    at = next(i for i, s in enumerate(expected) if 'check("score-by-hand"' in s)
    expected[at] = number.source
    at = next(i for i, s in enumerate(expected) if 'check("scores"' in s)
    expected[at : at + 1] = [
        "def helper(X, w):\n    return X @ w",
        code.source,
        "Заметка",
        "helper(np.eye(2), [1, 2])",
    ]
    now = Chapter(old / UNIT)
    assert now.sources == ["first = 1", *expected, "last"]
    assert now.cell(number.source).outputs == number.outputs
    assert "earlier/02-unit-1.ipynb" in said[UNIT] and "carried over" in said[UNIT]
    assert (old / "earlier/02-unit-1.ipynb").read_bytes() == before


@pytest.mark.parametrize("name", [UNIT, DESCENT])
def test_a_cell_added_after_any_cell_stays_between_the_same_prose(old, name):
    with Chapter(old / name) as chapter:
        for i in range(len(chapter.cells), 0, -1):
            chapter.cells.insert(i, nbformat.v4.new_code_cell(f"mine_{i} = 1"))
    updated(old)
    now = Chapter(old / name).sources
    assert [source for source in now if not source.startswith("mine_")] == fresh(name)
    in_both = set(now) & set(chapter.sources)
    assert [s for s in now if s in in_both] == [
        s for s in chapter.sources if s in in_both
    ]
    assert sum(s.startswith("mine_") for s in now) == len(chapter.cells) // 2


@with_or_without_ids
@pytest.mark.parametrize(
    "answer",
    [
        "answer = -0.3",
        'answer = -0.3\nprint(check(id="score-by-hand", answer=answer))',
        "check('score-by-hand', -0.3)",
        'answer = -0.3\n# check("score-by-hand", answer)',
    ],
)
def test_an_answer_whose_check_was_changed_takes_the_starters_place(old, answer, ids):
    with Chapter(old / UNIT) as chapter:
        chapter.cell('check("score-by-hand"').source = answer
        if ids == "ids lost":
            chapter.lose_ids()
    updated(old)
    assert Chapter(old / UNIT).sources == [
        answer if 'check("score-by-hand"' in source else source
        for source in fresh(UNIT)
    ]


def test_two_answers_to_one_exercise_are_both_kept(old):
    with Chapter(old / UNIT) as chapter:
        first = chapter.answer("score-by-hand", "1").source
        chapter.add(first, second := first.replace("1", "2"))
    updated(old)
    now = Chapter(old / UNIT)
    assert now.index(second) == now.index(first) + 1
    assert len(now.cells) == len(fresh(UNIT)) + 1


def edition_of(*sources, name=UNIT):
    cells = [
        notebooks.new_cell("markdown" if source[0] == "#" else "code", source)
        for source in sources
    ]
    cells = [cell | {"id": notebooks.fingerprint(cell)} for cell in cells]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return Edition(ROOT, {name: notebooks.written(notebook)})


TRAIN = "rate = 0.1\nmodel = train(data, rate, steps=100)"
STARTER = 'answer = ...\n\ncheck("sum", answer)'
FIRST = edition_of("# One", "seed = 0\ndata = draw(seed)", TRAIN, "# Two", STARTER)
SECOND = edition_of(
    "# One",
    "seed = 0\ndata = draw(seed)",
    TRAIN.replace("100", "200"),
    "plot(model)",
    "# Two",
    STARTER,
)


@with_or_without_ids
def test_an_edited_cell_stays_unless_the_book_has_changed_it_too(tmp_path, ids):
    write_copy(tmp_path, FIRST)
    with Chapter(tmp_path / UNIT) as chapter:
        chapter.cell("seed = 0").source = "seed = 7\ndata = draw(seed)"
        chapter.cell("rate = ").source = mine = TRAIN.replace("0.1", "0.5  # ```")
        chapter.add(mine, "print(model)")
        if ids == "ids lost":
            chapter.lose_ids()
    assert "rate = 0.5" in updated(tmp_path, SECOND)[UNIT]
    now = Chapter(tmp_path / UNIT)
    quoted = now.cells.pop(4)
    assert quoted.cell_type == "markdown" and f"python\n{mine}\n````" in quoted.source
    assert now.sources == [
        "# One",
        "seed = 7\ndata = draw(seed)",
        TRAIN.replace("100", "200"),
        "plot(model)",
        "print(model)",
        "# Two",
        STARTER,
    ]


def test_deleted_cells_return_and_duplicates_are_kept(tmp_path):
    write_copy(tmp_path, FIRST)
    with Chapter(tmp_path / UNIT) as chapter:
        del chapter.cells[0]
        chapter.add("# Two", "seed = 0\ndata = draw(seed)")
        chapter.add("# Two", TRAIN)
    updated(tmp_path, SECOND)
    now = Chapter(tmp_path / UNIT)
    assert now.sources[0] == "# One" and now.cell(TRAIN).cell_type == "markdown"
    assert now.sources.count("seed = 0\ndata = draw(seed)") == 2


def test_an_answer_outlasts_a_changed_starter_and_a_withdrawn_exercise(tmp_path):
    write_copy(tmp_path, FIRST)
    with Chapter(tmp_path / UNIT) as chapter:
        mine = chapter.answer("sum", "42").source
    updated(tmp_path, edition_of("# Moved", f"# a number\n{STARTER}"[2:], "# One"))
    assert Chapter(tmp_path / UNIT).sources == ["# Moved", mine, "# One"]
    assert (
        "no exercise 'sum'" in updated(tmp_path, edition_of("# Moved", "# One"))[UNIT]
    )
    assert Chapter(tmp_path / UNIT).sources == ["# Moved", mine, "# One"]
    updated(tmp_path, FIRST)
    assert Chapter(tmp_path / UNIT).sources[-2:] == ["# Two", mine]


def test_a_copy_of_this_edition_is_left_as_the_reader_has_it(tmp_path):
    write_copy(tmp_path, FIRST)
    updated(tmp_path, SECOND)
    with Chapter(tmp_path / UNIT) as chapter:
        del chapter.cells[chapter.index("plot")]
        chapter.answer("sum", "42")
    before = snapshot(tmp_path)
    assert not updated(tmp_path, SECOND) and snapshot(tmp_path) == before


def test_an_old_chapter_put_into_a_new_copy_is_updated(old, tmp_path):
    write_copy(tmp_path, small_edition())
    with Chapter(old / DESCENT) as chapter:
        chapter.cells.append(nbformat.v4.new_code_cell("mine"))
    shutil.copy(old / DESCENT, tmp_path / DESCENT)
    assert list(updated(tmp_path)) == [DESCENT]
    assert Chapter(tmp_path / DESCENT).sources == [*fresh(DESCENT), "mine"]


@pytest.mark.parametrize(
    "damage", [b"", b'{"cells": [{"cell_ty', b"[]", b'{"cells": [3]}', b"\xff\x00\xfe"]
)
def test_a_damaged_chapter_is_kept_named_and_replaced(old, damage):
    (old / UNIT).write_bytes(damage)
    assert "could not be read" in updated(old)[UNIT]
    assert (old / "earlier/02-unit-1.ipynb").read_bytes() == damage
    assert Chapter(old / UNIT).sources == fresh(UNIT)


@with_or_without_ids
@pytest.mark.parametrize(
    "name", ["book/02-unit-Copy1.ipynb", "book/done [1]/02-unit.ipynb", "mine.ipynb"]
)
def test_a_chapter_is_updated_wherever_it_is_and_whatever_its_name(old, name, ids):
    (old / name).parent.mkdir(exist_ok=True)
    shutil.copy(old / UNIT, old / name)
    expected, before = {}, set()
    for value, each in enumerate([UNIT, name]):
        with Chapter(old / each) as chapter:
            mine = chapter.answer("score-by-hand", str(value)).source
            if ids == "ids lost":
                chapter.lose_ids()
        expected[each] = [mine if '"score-by-hand"' in s else s for s in fresh(UNIT)]
        before.add((old / each).read_bytes())
    assert f"your copy of {UNIT}" in updated(old)[name]
    assert {each: Chapter(old / each).sources for each in expected} == expected
    assert set(snapshot(old / "earlier").values()) >= before


def test_an_old_chapter_that_arrives_later_under_another_name_is_updated(old):
    content = (old / UNIT).read_bytes()
    updated(old)
    (old / "book/late.ipynb").write_bytes(content)
    assert list(updated(old)) == ["book/late.ipynb"]
    assert Chapter(old / "book/late.ipynb").sources == fresh(UNIT)


def test_own_files_old_versions_and_other_copies_are_left(old):
    for place in ("earlier", "book/.ipynb_checkpoints", "_build/html"):
        (old / place).mkdir(parents=True)
        shutil.copy(old / UNIT, old / place)
    old_copy(old / "venv/nnbook_pages")
    (old / "book/notes.ipynb").write_text("{")
    (old / "book/data.csv").write_text("1,2")
    with Chapter(shutil.copy(old / UNIT, old / "excerpt.ipynb")) as chapter:
        del chapter.cells[8:]
    with Chapter(shutil.copy(old / UNIT, old / "both.ipynb")) as chapter:
        chapter.cells += Chapter(old / DESCENT).cells
    own = {k: v for k, v in snapshot(old).items() if k not in small_edition().files}
    said = updated(old)
    assert own.items() <= snapshot(old).items()
    assert said.keys() - small_edition().files.keys() == {"both.ipynb"}
    assert "several chapters" in said["both.ipynb"]


def run_all(path):
    names = {"check": lambda id, answer: None}
    for cell in Chapter(path).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


BEFORE = edition_of("# One", "b = 1\nz = b + 1", "# Two", STARTER, "# Three")
AFTER = edition_of(
    "# One", "b = 1\ntotal = b + 2", "# Two", STARTER, "# Three", "# Four"
)


@with_or_without_ids
def test_an_answer_stays_below_the_helper_that_it_needs(tmp_path, ids):
    write_copy(tmp_path, BEFORE)
    with Chapter(tmp_path / UNIT) as chapter:
        chapter.add("# Three", "def double(n):\n    return 2 * n")
        chapter.cells.remove(mine := chapter.answer("sum", "double(21)"))
        chapter.cells.append(mine)
        chapter.add("double(21)", "more = answer + 1")
        if ids == "ids lost":
            chapter.lose_ids()
    assert "answer to 'sum' stays below" in updated(tmp_path, AFTER)[UNIT]
    assert run_all(tmp_path / UNIT)["more"] == 43
    updated(tmp_path, BEFORE)
    assert run_all(tmp_path / UNIT)["more"] == 43


def update_with_lines_added(folder, added):
    write_copy(folder, BEFORE)
    with Chapter(folder / UNIT) as chapter:
        chapter.cell("b = 1").source = f"b = 7\n{added}\nz = b + 1"
        chapter.add("# Two", "result = mine")
    return updated(folder, AFTER)[UNIT]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("mine = 2", 2),
        ("mine = -2\nb += mine\n%time b", -2),
        ("mine = [1, 2]", [1, 2]),
        ("from math import inf as mine", float("inf")),
    ],
)
def test_a_plain_definition_in_a_changed_cell_stays_code(tmp_path, added, expected):
    assert "mending" not in update_with_lines_added(tmp_path, added)
    names = run_all(tmp_path / UNIT)
    assert (names["result"], names["b"]) == (expected, 1)


def test_a_function_in_a_changed_cell_keeps_what_it_needs(tmp_path):
    added = "import functools\nk = 5\n@functools.cache\ndef mine(n):\n    return k * n"
    update_with_lines_added(tmp_path, added)
    function = run_all(tmp_path / UNIT)["result"]
    assert function(2) == 10 and function.cache_info().misses == 1


@pytest.mark.parametrize(
    "added", ["mine = b * 2", "mine = []\nmine.append(b)", "mine = 0\nmine += b"]
)
def test_a_value_that_depends_on_the_old_cell_is_named_not_guessed(tmp_path, added):
    said = update_with_lines_added(tmp_path, added)
    assert "'result = mine' needs mending: no cell above it now defines mine." in said
    with pytest.raises(NameError):
        run_all(tmp_path / UNIT)


def test_a_variable_that_the_book_has_renamed_is_named(tmp_path):
    write_copy(tmp_path, BEFORE)
    with Chapter(tmp_path / UNIT) as chapter:
        chapter.answer("sum", "len([z, b, never_defined])")
    said = updated(tmp_path, AFTER)[UNIT]
    assert "answer to 'sum' needs mending: no cell above it now defines z." in said


def test_a_chapter_that_the_book_drops_is_left_and_named(tmp_path):
    write_copy(tmp_path, FIRST)
    said = updated(tmp_path, edition_of("# Other", name=DESCENT))
    assert "no longer" in said[UNIT] and (tmp_path / UNIT).is_file()


def test_edited_contents_get_the_new_pages_and_keep_the_readers(old):
    line, mine = b"      - file: book/04-xor\n", b"      - file: book/mine\n"
    toc = old / "_toc.yml"
    toc.write_bytes(toc.read_bytes().replace(line, line + mine).replace(b"\n", b"\r\n"))
    updated(old)
    assert toc.read_bytes() == small_edition().files["_toc.yml"].replace(
        line, line + mine
    )


@pytest.mark.parametrize(
    ("theirs", "new", "expected", "lost"),
    [
        ("aXc", "abcd", "aXcd", 0),
        ("ac", "zabc", "zac", 0),
        ("abcX", "abcd", "abcdX", 0),
        ("abcd", "abcde", "abcde", 0),
        ("aXc", "aYc", "aYc", 1),
        ("abcdX", "abcd", "abcd", 1),
    ],
)
def test_changes_to_a_text_file_merge_or_are_named(theirs, new, expected, lost):
    def file(letters):
        return "".join(f"{letter}\n" for letter in letters).encode()

    base = fingerprints.line_prints(file("abc"))
    merged, notes = lines.carry(base, file(theirs), file(new))
    assert merged == file(expected) and len(notes) == lost


class Killed(BaseException):
    pass


def killed_at(step, monkeypatch, action):
    """Stop dead, with no clearing up, half way through a write or on either side of a rename."""
    steps, rename = itertools.count(), Path.replace

    def reach():
        if next(steps) == step:
            raise Killed

    def sync(descriptor):
        try:
            reach()
        except Killed:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
            raise

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        patch.setattr(Path, "replace", lambda a, b: (reach(), rename(a, b), reach()))
        patch.setattr(Path, "unlink", lambda *_, **__: None)
        try:
            action()
        except Killed:
            return True
    return False


@pytest.mark.slow
def test_a_kill_at_any_write_loses_and_doubles_nothing(old, tmp_path, monkeypatch):
    with Chapter(old / UNIT) as chapter:
        chapter.answer("score-by-hand", "-0.3")
        chapter.add('check("scores"', "mine = 1")
        for cell in chapter.cells[:8]:
            cell.source += "\n# edited"
        chapter.lose_ids()
    (old / DESCENT).write_text("damaged")
    with (old / "_toc.yml").open("a") as toc:
        toc.write("      - file: book/mine\n")
    unbroken = shutil.copytree(old, tmp_path / "unbroken")
    updated(unbroken)

    for step in itertools.count():
        copy = shutil.copytree(old, tmp_path / str(step))
        if not killed_at(
            step, monkeypatch, lambda c=copy: [*update(c, small_edition())]
        ):
            break
        list(update(copy, small_edition()))
        assert snapshot(copy) == snapshot(unbroken), step
    assert step == 3 * 8  # two records, and three files with their old versions


def test_a_later_edition_can_follow_a_killed_update(tmp_path, monkeypatch):
    third = edition_of("# One", TRAIN.replace("100", "300"), STARTER)
    for step in range(12):
        write_copy(copy := tmp_path / str(step), FIRST)
        with Chapter(copy / UNIT) as chapter:
            mine = chapter.answer("sum", "42").source
        assert killed_at(step, monkeypatch, lambda c=copy: [*update(c, SECOND)])
        updated(copy, third)
        assert Chapter(copy / UNIT).sources == [
            "# One",
            TRAIN.replace("100", "300"),
            mine,
        ]


def test_the_command_says_what_changed(old, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("nnbook.cli.copy_commands.installed_edition", small_edition)
    assert main(["update", str(old)]) == 0
    assert f"{UNIT}: replaced" in capsys.readouterr().out
    assert main(["update", str(old)]) == 0
    assert capsys.readouterr().out == f"{old} is already up to date.\n"
    for wrong in (tmp_path / "absent", old / "book", old / UNIT):
        before = snapshot(tmp_path)
        assert main(["update", str(wrong)]) == 1 and snapshot(tmp_path) == before

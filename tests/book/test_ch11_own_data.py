"""Chapter 11's last section, run on other files than its sample."""

import ast
import csv

import numpy as np
import pytest

from tests.book.student import readers_cells

SOURCES = [cell.source for cell in readers_cells("11-classifying-text", [])]
FIRST, LAST = (
    next(i for i, source in enumerate(SOURCES) if setting in source)
    for setting in ("PATH = ", "SENTENCE = ")
)


def run_section(path):
    """Run the cells with the reader's settings, after the earlier imports and definitions."""
    names = {}
    for node in ast.parse("\n".join(SOURCES[:FIRST])).body:
        if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
            exec(ast.unparse(node), names)
    section = "\n".join(SOURCES[FIRST : LAST + 1])
    for old, new in [
        ("PATH = sample", f"PATH = {str(path)!r}"),
        ('"review"', '"message"'),
        ('"verdict"', '"topic"'),
        ("A dull script", "Clue1"),
    ]:
        section = section.replace(old, new)
    exec(section, names)
    return names


@pytest.mark.parametrize(
    "sizes", [[15, 15], [200, 12], [30, 20, 10, 1], [12] * 9], ids=str
)
def test_it_learns_any_classes_from_a_file_with_copies(sizes, tmp_path):
    rng, filler = np.random.default_rng(0), [f"word{i}" for i in range(20)]
    rows = [
        [f"Kind {k}", " ".join([f"clue{k} sign{k}", *rng.choice(filler, 4)])]
        for k, size in enumerate(sizes)
        for _ in range(size)
    ]
    with (tmp_path / "own.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Topic", "Message"], *rows, *rows])

    names = run_section(tmp_path / "own.csv")

    assert names["tallies"].sum(axis=0).tolist() == sizes
    assert names["macro_f1"](names["guesses"]["our model"], names["t"][2]) > 0.8
    assert names["classes"][names["chances"].argmax()] == "Kind 1"

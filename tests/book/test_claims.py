"""What keeps the prose true stands in cells tagged `claim`, which no reader gets."""

import ast

import pytest

from tests.notebooks import CHAPTERS, NOTEBOOKS, cells, read


def is_claim(cell):
    return "claim" in cell.metadata.get("tags", [])


def assertions(name):
    for cell in cells(name, "code"):
        if not is_claim(cell):
            tree = ast.parse(cell.source)
            yield from (node for node in ast.walk(tree) if isinstance(node, ast.Assert))


def test_readers_meet_few_assertions():
    assert sum(1 for name in NOTEBOOKS for _ in assertions(name)) <= 40


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_an_assertion_that_a_reader_meets_has_a_message(name):
    assert not [ast.unparse(node) for node in assertions(name) if node.msg is None]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_claim_asserts_something_and_shows_nothing(name):
    claims = [cell for cell in read(name).cells if is_claim(cell)]
    assert claims
    for cell in claims:
        assert cell.cell_type == "code" and "assert" in cell.source and not cell.outputs

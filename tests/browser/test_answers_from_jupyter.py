"""A student starts in the page, goes on in a working copy, and comes back."""

import json

import pytest
from playwright.sync_api import expect

from nnbook.cli import main
from tests.browser.answering import Exercise
from tests.browser.test_saved_answers import export_file, import_file
from tests.publish.test_moving_answers import run
from tests.publish.working import UNIT, Chapter

pytestmark = pytest.mark.usefixtures("fetched")


def test_answers_go_from_the_page_to_a_copy_and_back(open_page, address, tmp_path):
    page = open_page(f"{address}/book/progress.html")
    unit = page.context.new_page()
    unit.goto(f"{address}/book/02-unit.html")
    number, code = Exercise(unit, "score-by-hand"), Exercise(unit, "scores")
    number.write("−3/10")
    page.wait_for_function("() => localStorage.getItem('nnbook:1:score-by-hand')")
    copy, there, back = (
        tmp_path / name for name in ("copy", "there.json", "back.json")
    )
    there.write_text(json.dumps(export_file(page)))

    assert main(["init", str(copy)]) == 0
    assert main(["import-answers", str(there), str(copy)]) == 0
    with Chapter(copy / UNIT) as chapter:
        run(chapter.cell("answer = -3/10"))
        run(chapter.answer("scores", "X @ w + b"))
        chapter.answer("sigmoid-decision", '"b"')
    assert main(["export-answers", str(copy), str(back)]) == 0

    expect(import_file(page, back.read_bytes())).to_have_text("Imported 3 answers.")
    expect(page.locator(".nn-progress")).to_contain_text("passed 2 of")
    expect(number.editor).to_have_value("−3/10")
    expect(code.editor).to_contain_text("return X @ w + b")
    expect(unit.locator("input[name='sigmoid-decision'][value='b']")).to_be_checked()

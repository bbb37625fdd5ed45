import copy
import re

import pytest
import yaml

from nnbook.publish.readers_edition import CLAIM
from nnbook.publish.refresh import normalise
from tests.notebooks import (
    BOOK,
    CHAPTERS,
    NOTEBOOKS,
    PAGES,
    ROOT,
    cells,
    figures,
    has_experiment,
    live_figures,
    read,
)

each_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))


def outputs(name):
    return [output for cell in cells(name, "code") for output in cell.outputs]


def pictures(name):
    shown = (output.get("data", {}).get("text/html", "") for output in outputs(name))
    return [html for html in shown if "<img" in html]


def is_exempt(cell):
    tagged = any(tag.startswith("nbval") for tag in cell.metadata.get("tags", []))
    return tagged or "NBVAL_" in cell.source or "PYTEST_VALIDATE" in cell.source


@each_notebook
def test_every_cell_was_run_in_order_and_without_complaint(name):
    # nbval compares nothing for a cell that has no execution count.
    counts = [cell.execution_count for cell in cells(name, "code")]
    assert counts == list(range(1, len(counts) + 1))
    assert outputs(name)
    assert not [
        o
        for o in outputs(name)
        if o.output_type == "error" or o.get("name") == "stderr"
    ]


@each_notebook
def test_it_is_stored_as_refresh_leaves_it(name):
    again = copy.deepcopy(read(name))
    normalise(again)
    assert again == read(name), f"Run: nnbook refresh book/{name}.ipynb"
    assert (BOOK / f"{name}.ipynb").stat().st_size <= 1_500_000


@each_notebook
def test_a_figure_is_stored_as_two_lines_with_no_script_or_widget(name):
    text = (BOOK / f"{name}.ipynb").read_text(encoding="utf-8")
    assert not re.search("jupyter.widget|data-wakes|liveFigure", text)
    assert all(html.count("\n") <= 1 for html in figures(name))


@each_notebook
def test_every_picture_has_a_caption_and_alt_text(name):
    assert not [
        output for output in outputs(name) if "image/png" in output.get("data", {})
    ]
    for html in pictures(name):
        alt = re.search('alt="([^"]*)"', html)[1]
        caption = re.search("<figcaption>(.*)</figcaption>", html)[1]
        assert len(alt.split()) >= 8 and len(caption.split()) >= 5 and alt != caption


@each_notebook
def test_markdown_has_nothing_that_jupyter_would_show_raw(name):
    for cell in cells(name, "markdown"):
        assert not re.search(
            r"```\{|^:::|\{\w+\}`|^\(\S+\)=$", cell.source, re.MULTILINE
        )
        assert cell.source.count("<div") == cell.source.count("</div>")


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_pictures_a_live_figure_and_a_progress_table(name):
    assert len(pictures(name)) >= 3 and live_figures(name)
    assert f"progress({int(name[:2])})" in [cell.source for cell in cells(name, "code")]


def test_few_cells_are_exempt_from_comparison():
    code = [cell for name in NOTEBOOKS for cell in cells(name, "code")]
    code = [cell for cell in code if CLAIM not in cell.metadata.get("tags", [])]
    assert sum(map(is_exempt, code)) < 0.1 * len(code)


def test_every_part_has_an_experiment_with_stock_widgets():
    for part in TOC["parts"]:
        if part.get("numbered"):
            names = [entry["file"].removeprefix("book/") for entry in part["chapters"]]
            assert any(map(has_experiment, names)), part["caption"]


def test_the_contents_list_every_page():
    listed = [
        TOC["root"],
        *(c["file"] for part in TOC["parts"] for c in part["chapters"]),
    ]
    assert sorted(listed) == [f"book/{page}" for page in PAGES]

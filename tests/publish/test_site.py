"""What the site makes of a notebook, however it was saved."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup

from nnbook.figures.embedding import HOW_TO_WAKE, as_script
from nnbook.figures.experiments import VIEW
from nnbook.figures.live import LiveFigure, bundle
from nnbook.figures.picture import Picture
from nnbook.figures.style import subplots
from nnbook.publish.site import for_the_web
from nnbook.publish.stored_figures import put_to_sleep, shown, state_of

DATA = {"word": "</script><b>", "again": "<script data-wakes>\n"}
STILL = Picture(subplots(height=1, width=1)[0], "caption", "alt")
STATE = {"script": "fence", "caption": "caption", "alt": "alt", "data": DATA}


def saved(*outputs, **metadata):
    """A notebook as JSON gives it, with each text split into lines."""
    outputs = [nbformat.v4.new_output("display_data", data) for data in outputs]
    cells = [nbformat.v4.new_code_cell(outputs=outputs)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
    return json.loads(nbformat.writes(notebook))


def on_the_site(notebook):
    [data] = shown(for_the_web(notebook))
    assert list(data) == ["text/html"] and HOW_TO_WAKE not in data["text/html"]
    return data["text/html"]


@pytest.mark.parametrize("refreshed", [True, False])
def test_a_figure_gets_the_librarys_script_and_its_data_stay_text(refreshed):
    html = LiveFigure("fence", DATA, STILL)._repr_html_()
    notebook = saved({"text/html": html.replace("liveFigure", "anOlderKit")})
    if refreshed:
        put_to_sleep(notebook)
    html = on_the_site(notebook)
    assert as_script(bundle("fence")) in html and "anOlderKit" not in html
    page = BeautifulSoup(html, "html.parser")
    assert state_of(html) == STATE and len(page("script")) == 2 and page.b is None


def test_a_script_that_the_library_lacks_leaves_the_picture():
    html = LiveFigure("fence", DATA, STILL)._repr_html_()
    html = on_the_site(saved({"text/html": html.replace('"fence"', '"../js/fence"')}))
    assert "<img" in html and "in Jupyter" in html and "<script data-wakes" not in html


def as_released(model_id):
    """A figure as edition 0.2.0 stored it. Running it in JupyterLab changed its id."""
    state = {"state": {"a": {"state": STATE | {"_esm": "the script of its day"}}}}
    return saved(
        {VIEW: {"model_id": model_id}, "text/html": STILL._repr_html_()},
        widgets={"application/vnd.jupyter.widget-state+json": state},
    )


def test_a_released_figure_keeps_the_script_that_fits_its_data():
    html = on_the_site(as_released("a"))
    assert state_of(html) == STATE and html.count("<script data-wakes>") == 1
    assert "the script of its day" in html and "liveFigure" not in html


def test_a_widget_that_has_lost_its_state_leaves_its_picture():
    html = on_the_site(as_released("b"))
    assert "<img" in html and "in Jupyter" in html and "<script" not in html

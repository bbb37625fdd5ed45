"""The examples of docs/your-own-model.md, run as one program."""

import re
from contextlib import chdir
from itertools import product
from types import SimpleNamespace

import pytest

from tests.notebooks import ROOT

PAGE = (ROOT / "docs" / "your-own-model.md").read_text(encoding="utf-8")
TOPICS = {
    "delivery": ["parcel", "courier", "box", "van"],
    "payment": ["card", "refund"],
    "account": ["password"],
}
OPENINGS = ["my", "where is my", "help with the", "I have a question about a"]
ENDINGS = ["", "?", "please", "is late", "does not work", "again today"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("project"), {}
    rows = [
        f"{' '.join(words)},{topic}\n"
        for topic, things in TOPICS.items()
        for words in product(OPENINGS, things, ENDINGS)
    ]
    (folder / "messages.csv").write_text("".join(blocks("text") + rows))
    with chdir(folder):
        exec("\n".join(blocks("python")), names)
    return SimpleNamespace(**names)


@pytest.mark.parametrize("name", ["model", "weighted", "encoder"])
def test_each_classifier_learns_and_ignores_padding(page, name):
    model = getattr(page, name)
    logits = model.predict(page.encode(page.test.texts))
    assert page.macro_f1(logits, page.test.labels) > 0.9
    for text, together in zip(page.test.texts, logits, strict=True):
        assert model.predict(page.encode([text]))[0] == pytest.approx(together)


def test_the_tagger_tells_one_bark_from_another(page):
    assert "".join(page.tag_names[k] for k in page.found) == "NVDNVDNV"


def test_the_loaded_model_is_the_saved_one(page):
    assert (page.loaded.predict(page.encode(page.test.texts)) == page.logits).all()
    assert page.answer == "delivery"

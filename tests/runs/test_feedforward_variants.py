from dataclasses import replace

import numpy as np
import pytest

from nnbook.lm.vectors import WordVectors
from nnbook.runs import feedforward_variants as run
from nnbook.text.corpus import speech_corpus


@pytest.fixture(scope="module")
def corpus():
    whole = speech_corpus(words=60)
    return replace(whole, train=whole.train[:600], validation=whole.validation[:100])


def test_thinning_keeps_whole_passages_from_all_through_the_text():
    kept = run.thinned(np.arange(4200), one_in=4)
    assert kept.tolist() == [*range(500), *range(2000, 2500), *range(4000, 4200)]


@pytest.mark.parametrize("start", run.STARTS)
def test_each_start_does_what_its_name_says(corpus, start):
    vectors = WordVectors(["the"], np.ones((1, run.RECIPE.model["width"])))
    model = run.starting_model(corpus, vectors, start)
    table, output = model.embedding.weight.data.copy(), model.output.weight.data.copy()
    assert np.allclose(table[corpus.vocabulary["the"]], 0.1) == ("pretrained" in start)
    run.train_and_score(model, corpus.train, corpus.validation, epochs=1)
    assert np.array_equal(model.embedding.weight.data, table) == ("frozen" in start)
    assert not np.array_equal(model.output.weight.data, output)


@pytest.mark.filterwarnings("ignore:.*point much the same way")  # so little text
def test_a_miniature_run_is_stored_and_read_back(corpus, monkeypatch, tmp_path):
    monkeypatch.setattr(run, "FILE", tmp_path / "variants.json")
    monkeypatch.setattr(run, "speech_corpus", lambda: corpus)
    monkeypatch.setattr(run, "PRETRAINING_ENDS", 1792)
    run.regenerate()
    found = run.load(run.FILE)
    assert tuple(found.contexts) == run.CONTEXTS
    assert list(found.small_text) == list(found.whole_text) == list(run.STARTS)
    assert all(1 < value < 60 for value in found.whole_text.values())


def test_the_stored_run_has_the_current_settings():
    stored = run.load()
    settings = stored.settings
    assert settings["seed"] == run.SEED and settings["model"] == run.RECIPE.model
    assert settings["training"] == run.RECIPE.training | {"epochs": run.EPOCHS}
    small = run.thinned(speech_corpus().train, run.SMALL_TEXT["one_in"])
    assert settings["small_text"] == run.SMALL_TEXT | {"tokens": len(small)}
    pretraining = run.SKIP_GRAM | {"until": run.PRETRAINING_ENDS}
    assert pretraining.items() <= settings["pretraining"].items()
    assert tuple(stored.contexts) == run.CONTEXTS
    assert list(stored.small_text) == list(stored.whole_text) == list(run.STARTS)


def test_a_window_longer_than_four_gains_nothing():
    scores = run.load().contexts
    assert scores[1] - 5 > scores[2] > scores[4] + 1
    assert 0 < scores[8] - scores[4] < 1


def test_pretraining_helps_as_chapter_14_says():
    stored = run.load()
    assert stored.settings["words_with_vectors"] == 1874
    assert round(stored.settings["pretraining"]["tokens"], -5) == 2_000_000
    for scores, behind, ahead in [
        (stored.small_text, 3, 8),
        (stored.whole_text, 10, 3),
    ]:
        learned, frozen = scores["random, learned"], scores["pretrained, frozen"]
        assert scores["random, frozen"] > frozen + 20
        assert frozen - learned == pytest.approx(behind, abs=1)
        assert learned - scores["pretrained, fine-tuned"] == pytest.approx(ahead, abs=1)

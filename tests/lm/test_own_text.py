import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nnbook.cli import main
from nnbook.lm import load, own_network, train
from nnbook.lm.kinds import KINDS, Network, Settings, stored_classes
from nnbook.text.corpus import own_corpus
from nnbook.text.parts import Parts, deal
from nnbook.text.tokenisers import CharacterTokeniser, LineTokeniser, WordTokeniser
from tests.lm.samples import story, zipf_text

GUIDE = Path(__file__).parents[2] / "docs" / "adding-a-model.md"
LEVELS = [{}, {"level": "char"}, {"pretokenized": True}]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rare.txt").write_text(zipf_text(400))
    Path("novel.txt").write_text(story(), encoding="utf-8")


@pytest.mark.parametrize("options", LEVELS)
def test_a_file_gives_every_model_one_vocabulary(options):
    first, *others = (
        train("rare.txt", name, epochs=1, **options).model.vocabulary.words
        for name in KINDS
    )
    assert all(words == first for words in others)


@pytest.mark.parametrize("holding_out", [True, False])
@pytest.mark.parametrize("text", [story(), zipf_text(3000), "One short line of text."])
@pytest.mark.parametrize(
    "tokeniser", [WordTokeniser(), CharacterTokeniser(), LineTokeniser()]
)
def test_unk_is_always_among_the_training_tokens(tokeniser, text, holding_out):
    corpus = own_corpus(tokeniser, tokeniser.tokenize(text), [], holding_out)
    assert corpus.vocabulary["<unk>"] in corpus.train


@pytest.mark.parametrize("pretokenized", [False, True])
def test_a_text_of_rare_words_teaches_how_often_new_ones_come(pretokenized):
    Path("rare.txt").write_text(zipf_text(3000))
    trained = train("rare.txt", "lstm", epochs=2, pretokenized=pretokenized)
    score = trained.score(zipf_text(1000, seed=1))
    expected = trained.model.next_probabilities([0, 0, 0])[0]
    assert expected == pytest.approx(score.unknown / score.tokens, rel=0.5)


def test_a_text_with_no_rare_token_loses_none():
    tokens = list("ACGT" * 100)
    corpus = own_corpus(CharacterTokeniser(), tokens, [], holding_out=False)
    assert corpus.vocabulary.decode(corpus.train)[:400] == tokens


@pytest.mark.parametrize("holding_out", [True, False])
def test_a_text_with_its_own_unk_keeps_every_word(holding_out):
    tokens = LineTokeniser().tokenize("<unk> " + zipf_text(3000))
    corpus = own_corpus(LineTokeniser(), tokens, [], holding_out)
    assert set(corpus.vocabulary) == set(tokens)
    assert len(corpus.train) + len(corpus.validation) == len(tokens)


def test_parts_cover_the_text_in_turn_and_each_spans_it():
    ids = np.arange(10_000)
    parts = Parts(deal(ids, 3), lambda part: [(part, part)], done=4)
    second, third, first = (next(iter(parts))[0] for _ in range(3))
    assert first[0] == 0 < second[0] < third[0]
    assert set(np.concatenate([first, second, third])) == set(ids)
    assert len(first) < 1.02 * len(ids) / 3 and np.ptp(second) > 9000
    assert np.mean(np.diff(second) == 1) > 0.97


def test_a_long_run_is_announced_and_the_forecast_changes_nothing(monkeypatch):
    monkeypatch.setattr(own_network, "PART", 500)
    quiet, announced = [], []
    usual = train("novel.txt", "gru", epochs=1, report=quiet.append)
    kind = KINDS["gru"]
    monkeypatch.setitem(
        KINDS, "gru", replace(kind, words=replace(kind.words, tokens=100))
    )
    long = train("novel.txt", "gru", report=announced.append)
    assert announced.pop(2).startswith("This will take about")
    assert announced == quiet and long.score(story()) == usual.score(story())


@pytest.mark.parametrize(
    "options",
    [
        {"epochs": 0},
        {"order": 99},
        {"seed": -1},
        {"level": "char", "pretokenized": True},
        {"out": "rare.txt"},
    ],
)
def test_python_callers_are_told_of_keywords(options):
    with pytest.raises((ValueError, FileExistsError), match=r"^(?!.*--).*`\w+"):
        train("novel.txt", "rnn", **options)


@pytest.mark.parametrize(
    ("epochs", "dropout", "lr"),
    [(1, 0.1, 0.01), (9, 0.25, 0.01 * 2 / 3), (100, 0.3, 0.002)],
)
def test_many_epochs_bring_more_dropout_and_a_lower_rate(epochs, dropout, lr):
    settings = Settings({"dropout": 0.1}, {"lr": 0.01}, tuned_epochs=4).for_epochs(
        epochs
    )
    assert (settings.model["dropout"], settings.training["lr"]) == pytest.approx(
        (dropout, lr)
    )


def test_the_names_in_model_files_never_change():
    assert {name: kind.__name__ for name, kind in stored_classes().items()} == {
        "ngram": "NgramModel",
        "feedforward": "FeedforwardLM",
        "recurrent": "RecurrentLM",
        "transformer": "TransformerLM",
    }


def test_two_classes_cannot_share_a_stored_name(monkeypatch):
    mine = type("Mine", (KINDS["rnn"].model_class,), {})
    monkeypatch.setitem(KINDS, "mine", Network(mine, "recurrent"))
    with pytest.raises(ValueError, match="name of its own"):
        train("novel.txt", "mine", epochs=1, out="m")


def test_a_new_keyword_in_the_table_reaches_the_file(monkeypatch):
    class Scaled(KINDS["feedforward"].model_class):
        def __init__(self, vocabulary, rng, scale=1, **settings):
            super().__init__(vocabulary, rng, **settings)
            self.scale = scale

    monkeypatch.setitem(KINDS, "mine", Network(Scaled, "mine", Settings({"scale": 3})))
    train("novel.txt", "mine", epochs=1, out="m")
    assert load("m").model.scale == 3


def test_the_guide_to_adding_a_model(monkeypatch, capsys):
    monkeypatch.setitem(KINDS, "gated", None)  # so that the guide's entry is removed
    Path("sequel.txt").write_text(story(30, seed=1), encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.S):
        exec(code, names)
    loaded, trained = names["model"], names["trained"]
    assert type(loaded.model) is names["GatedLM"]
    assert loaded.score(story()) == trained.score(story())
    assert loaded.score(story(30, seed=1)).perplexity < 3
    assert "\nThe " in capsys.readouterr().out

    options = ["--model", "gated", "--level", "char", "--epochs", "1", "--out", "m"]
    assert main(["train", "novel.txt", *options]) == main(["generate", "m"]) == 0


def interrupt_after_an_epoch(line):
    if line.startswith("Epoch 1"):
        raise KeyboardInterrupt


def test_an_interrupted_model_is_not_saved_over_a_file():
    Path("best").write_text("a finished model")
    model = train("novel.txt", "rnn", epochs=2, report=interrupt_after_an_epoch)
    with pytest.raises(FileExistsError, match="interrupted"):
        model.save("best", overwrite=True)
    model.save("other")
    assert Path("best").read_text() == "a finished model" and load("other")


def test_an_interrupt_saves_the_model_though_nobody_is_listening(monkeypatch):
    class Closed:
        def write(self, text):
            raise BrokenPipeError

        def isatty(self):
            return False

    monkeypatch.setattr("sys.stderr", Closed())
    train("novel.txt", "rnn", epochs=2, out="m", report=interrupt_after_an_epoch)
    assert load("m")


def test_a_run_that_its_twin_has_finished_says_so():
    def let_the_twin_finish(line):
        if line.startswith("Epoch 1"):
            train("novel.txt", "rnn", epochs=2, out="m")

    with pytest.raises(FileNotFoundError, match="the other has finished m"):
        train("novel.txt", "rnn", epochs=2, out="m", report=let_the_twin_finish)
    assert load("m")

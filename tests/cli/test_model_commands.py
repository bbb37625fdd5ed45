import gzip
import json
import re
from pathlib import Path

import pytest

from nnbook.lm.kinds import KINDS
from nnbook.text import files
from tests.lm.samples import story


@pytest.mark.parametrize("model", KINDS)
@pytest.mark.parametrize("level", ["word", "char"])
def test_train_measure_and_generate(run, model, level):
    said = run(f"train story.txt --model {model} --level {level} --epochs 4 --out m")
    assert ("validation perplexity" in said) == (model != "ngram")
    score = json.loads(run("perplexity m other.txt --json"))
    assert list(score) == ["perplexity", "tokens", "unknown", "bits_per_character"]
    assert score["perplexity"] < 4 and score["unknown"] == 0

    text = run("generate m --prompt 'The cat' --length 40 --seed 1")
    assert text.startswith("The cat") and text == run(
        "generate m --prompt 'The cat' --length 40 --seed 1"
    )
    assert run("generate m --temperature 0") == run("generate m --temperature 0")
    if level == "char":
        assert len(text) == len("The cat") + 40 + 1
    else:
        assert not re.search("<unk>|</s>| [.,!]", text)


@pytest.mark.parametrize(("level", "length"), [("word", 900), ("char", 210)])
def test_a_transformer_learns_from_the_shortest_of_texts(run, level, length):
    Path("short.txt").write_text(story()[:length], encoding="utf-8")
    said = run(f"train short.txt --model transformer --level {level} --order 3 --out m")
    assert "the order is ignored" in said
    first, *later = map(float, re.findall(r"validation perplexity (\S+)", said))
    assert min(later) < 0.7 * first
    assert len(run("generate m --length 80 --seed 1")) >= 80  # more than its window


def test_a_seed_fixes_the_model(run):
    for name, seed in ["a1", "b1", "c2"]:
        run(f"train story.txt --model gru --epochs 1 --seed {seed} --out {name}")
    a, b, c = (run(f"perplexity {name} other.txt --json") for name in "abc")
    assert a == b != c


def test_the_validation_file_is_scored_and_never_learned(run):
    Path("valid.txt").write_text("The zebra sees the zebra.")
    said = run("train story.txt --model rnn --valid valid.txt --epochs 1 --out m")
    score = json.loads(run("perplexity m valid.txt --json"))
    assert score["unknown"] == 2
    assert float(re.search(r"perplexity (\S+)", said)[1]) == pytest.approx(
        score["perplexity"], 1e-2
    )


def test_the_benchmarks_convention_with_gzip(run):
    Path("train.gz").write_bytes(gzip.compress(b" a <unk> b \n\n c a b once . \n"))
    Path("test.txt").write_text("once <unk>\n\nnew\n")
    run("train train.gz --model ngram --order 2 --pretokenized --out m")
    score = json.loads(run("perplexity m test.txt --json"))
    assert (score["tokens"], score["unknown"]) == (6, 1)


def test_another_encoding_gives_the_same_result_once_named(run):
    Path("old.txt").write_text(story(), encoding="cp1252")
    assert re.search(
        "old.txt.*--encoding", run("train old.txt --model ngram --out m", fails=True)
    )
    run("train old.txt --model ngram --out m --encoding cp1252")
    assert run("perplexity m old.txt --encoding cp1252") == run(
        "perplexity m story.txt"
    )


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", "", "bad is empty"),
        (b"\xef\xbb\xbf \n", "", "bad is empty"),
        (b"Too short.", "", "too short"),
        (b"\x7fELF\0\0\0", "", "binary"),
        (gzip.compress(b"word " * 999, mtime=0)[:-9], "", "damaged gzip"),
        (b"ACGT" * 999, "", "--level char"),
        (("字" * 99 + "\n").encode() * 200, "--pretokenized", "--level char"),
    ],
)
def test_a_bad_text_gets_one_line(run, content, options, message):
    Path("bad").write_bytes(content)
    said = run(f"train bad --model lstm --out m {options}", fails=True)
    assert message in said and said.count("\n") == 1 and not Path("m").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train missing --model rnn --out m", "no file called missing"),
        ("train . --model rnn --out m", "folder"),
        ("train story.txt --model cnn --out m", "invalid choice"),
        ("train story.txt --model rnn --out m --epochs 0", "--epochs"),
        ("train story.txt --model rnn --out m --seed -1", "--seed"),
        ("train story.txt --model ngram --out m --order 0", "--order"),
        (
            "train story.txt --model rnn --out m --encoding morse",
            "not a known text encoding",
        ),
        (
            "train story.txt --model rnn --out m --level char --pretokenized",
            "cannot go with",
        ),
        ("train story.txt --model rnn --out nowhere/m", "Cannot write"),
        ("train story.txt --model rnn --out other.txt", "--force"),
        ("train story.txt --model rnn --out story.txt --force", "one of the texts"),
        ("perplexity story.txt story.txt", "not an nnbook model"),
        ("generate missing", "no model file"),
    ],
)
def test_a_bad_command_gets_one_line_before_any_training(
    run, monkeypatch, line, message
):
    monkeypatch.setattr("nnbook.lm.own_network.train_language_model", None)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    said = run(line, fails=True)
    assert message in said and said.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "option", ["--length -1", "--temperature -1", "--top-p 2", "--seed -1"]
)
def test_a_bad_way_to_generate_gets_one_line(run, option):
    run("train story.txt --model ngram --out m")
    assert run(f"generate m {option}", fails=True).count("\n") == 1


def test_the_size_limit_counts_all_files_after_unzipping(run, monkeypatch):
    monkeypatch.setattr(files, "SIZE_LIMIT", Path("story.txt").stat().st_size + 100)
    Path("small.gz").write_bytes(gzip.compress(b"a " * 99))
    assert "past the limit" in run(
        "train story.txt small.gz --model ngram --out m", fails=True
    )

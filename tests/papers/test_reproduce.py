import gzip

import pytest

from nnbook.cli import main
from nnbook.lm import load
from nnbook.papers import data, reproduce, results
from nnbook.papers.rows import MIXED, ROWS
from nnbook.text.tokenisers import CharacterTokeniser, LineTokeniser
from tests.lm.samples import story

PARTS = {
    name: story(size, seed)
    for seed, (name, size) in enumerate({"train": 60, "valid": 12, "test": 18}.items())
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A toy text that stands in for each data set, and recipes shrunk to suit it."""
    folder = tmp_path / "data"
    folder.mkdir()
    for name, text in PARTS.items():
        (folder / f"ptb.{name}.txt").write_text(text, encoding="utf-8")
        contents = data._contents(LineTokeniser().tokenize(text))
        monkeypatch.setitem(data._STANDARD, f"ptb.{name}.txt", contents)
    (folder / "input.txt").write_text(PARTS["train"], encoding="utf-8")
    contents = data._contents(CharacterTokeniser().tokenize(PARTS["train"]))
    monkeypatch.setitem(data._STANDARD, "input.txt", contents)
    for name, row in ROWS.items():
        if row.recipe:
            recipe = row.recipe._replace(
                model=row.recipe.model | {"width": 8},
                training=row.recipe.training
                | {"epochs": 3, "samples": 5, "batch_size": 64},
            )
            shrunk = row._replace(
                recipe=recipe, steps_an_epoch=row.steps_an_epoch and 2
            )
            monkeypatch.setitem(ROWS, name, shrunk)
    monkeypatch.chdir(tmp_path)
    return folder


def test_every_row_runs_and_its_result_is_that_of_its_saved_model(folder):
    for name in ROWS:
        assert main(["reproduce", name, str(folder)]) == 0
    found = results.load("reproduced")
    assert list(found) == list(ROWS) and not list(folder.parent.rglob("*.checkpoint"))
    for name in MIXED:
        score = load(f"reproduced/{name}.model").score(PARTS["test"]).perplexity
        assert found[name].test == pytest.approx(score, abs=1e-3)
    assert found["mixture"].validation <= min(found[n].validation for n in MIXED) + 0.01


def test_the_test_set_is_scored_once_across_an_interrupt_and_a_rerun(
    folder, tmp_path, monkeypatch
):
    unbroken = reproduce.reproduce("rnn", folder, tmp_path / "unbroken")
    scored, score = [], reproduce.score
    monkeypatch.setattr(
        reproduce,
        "score",
        lambda model, ids: scored.append(len(ids)) or score(model, ids),
    )

    def interrupt(line):
        if line.startswith("Epoch 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reproduce.reproduce("rnn", folder, tmp_path / "out", interrupt)
    assert not scored
    for _ in range(2):
        resumed = reproduce.reproduce("rnn", folder, tmp_path / "out")
        assert (resumed.test, resumed.curve) == (unbroken.test, unbroken.curve)
    assert scored.count(data._STANDARD["ptb.test.txt"].tokens) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("read", [data.penn_treebank, data.tiny_shakespeare])
def test_files_as_windows_saves_them_give_the_same_corpus(folder, read, encoding):
    clean = read(folder)
    for path in list(folder.iterdir()):
        text = "\ufeff" + path.read_text(encoding="utf-8").rstrip().replace(
            "\n", "\r\n"
        )
        path.with_name(f"{path.name}.gz").write_bytes(
            gzip.compress(text.encode(encoding))
        )
        path.unlink()
    assert reproduce._fingerprint(read(folder)) == reproduce._fingerprint(clean)


def refusal(capsys, *arguments):
    assert main(["reproduce", *map(str, arguments)]) == 1
    return capsys.readouterr().err


def test_the_wrong_data_is_named(folder, capsys):
    assert "is not a folder" in refusal(capsys, "rnn", folder / "input.txt")
    assert "neither ptb.train.txt nor" in refusal(capsys, "rnn", folder.parent)
    assert "first reproduce kneser-ney" in refusal(capsys, "mixture", folder)
    (folder / "ptb.test.txt").write_text("too short\n")
    assert "has 3 tokens" in refusal(capsys, "rnn", folder)


@pytest.mark.parametrize("name", data._STANDARD)
@pytest.mark.parametrize(
    "alter",
    [
        lambda text: text.replace("cat", "dog", 1),
        lambda text: text.replace("cat", "yak"),  # every id may stay as it was
        lambda text: "".join(reversed(text.splitlines(keepends=True))),
    ],
    ids=["one word", "a word renamed", "lines reordered"],
)
def test_altered_data_of_the_right_length_is_refused(folder, capsys, name, alter):
    path = folder / name
    path.write_text(alter(path.read_text(encoding="utf-8")), encoding="utf-8")
    row = "shakespeare" if name == "input.txt" else "kneser-ney"
    said = refusal(capsys, row, folder)
    assert f"not the standard {name}" in said and "has been changed" in said
    assert not (folder.parent / "reproduced").exists()


def test_no_option_is_suggested_that_the_command_lacks(folder, capsys):
    (folder / "ptb.test.txt").write_bytes("un café noir".encode("cp1252"))
    said = refusal(capsys, "rnn", folder)
    assert "unaltered copy" in said and "--encoding" not in said


@pytest.mark.parametrize("name", ["rnn.model", "rnn.json", "rnn.checkpoint"])
def test_a_file_that_is_in_the_way_is_never_overwritten(folder, capsys, name):
    (folder / name).write_text("mine")
    assert name in refusal(capsys, "rnn", folder, "--out", folder)
    assert (folder / name).read_text() == "mine"

import json
from pathlib import Path

import pytest

from nnbook.lm import load


@pytest.mark.parametrize("mode", ["", "--level char", "--pretokenized"])
def test_bits_come_first_and_every_model_counts_the_same_characters(run, mode):
    text = "The cat  sees a zébu.\n\n  A bird -- again!\n"
    Path("text.txt").write_bytes(("\ufeff" + text.replace("\n", " \r\n")).encode())
    run(f"train story.txt --model ngram --out m {mode}")
    score = load("m").score(text)
    assert json.loads(run("perplexity m text.txt --json")) == score._asdict()
    first, second, *_ = run("perplexity m text.txt").splitlines()
    assert (
        first
        == f"{score.bits_per_character:.3f} bits per character on {len(text)} characters."
    )
    assert second.startswith(
        f"Perplexity {score.perplexity:.2f} on {score.tokens} tokens"
    )


def test_a_perplexity_that_is_mostly_unknown_words_comes_with_a_warning(run):
    Path("russian.txt").write_text("Мой отец служил при графе.", encoding="utf-8")
    run("train story.txt --model ngram --out m")
    assert "guesses of <unk>" in run("perplexity m russian.txt")
    assert "<unk>" not in run("perplexity m other.txt")

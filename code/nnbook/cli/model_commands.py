"""The commands that use a model: perplexity and generate."""

import argparse
import json
import sys
from typing import Any

from nnbook.cli.terminal import discard_output, user_path
from nnbook.lm.gpt2 import GPT2
from nnbook.lm.gpt2_files import REPOSITORY
from nnbook.lm.text_model import TextModel, load
from nnbook.nn.speed import steady_speed
from nnbook.text.files import read_texts
from nnbook.text.tokenisers import plain


def _open_model(name: str) -> TextModel | GPT2:
    """A model file, a GPT-2 folder or the published GPT-2. What is on the disk comes first."""
    path = user_path(name)
    if name in ("gpt2", REPOSITORY) and not path.exists():
        return GPT2()
    if name.lower().replace("-", "") == "gpt2" and not path.exists():
        raise FileNotFoundError(
            f"There is no model file called {name}. For the published GPT-2, write gpt2."
        )
    return GPT2(path) if path.is_dir() else load(path)


def _perplexity(options: argparse.Namespace) -> None:
    model = _open_model(options.model)
    [text] = read_texts([options.file], options.encoding)
    if isinstance(model, GPT2) and len(text) > 20_000:
        print(
            f"GPT-2 is slow: allow roughly {len(text) / 15_000:,.0f} min for this text.",
            file=sys.stderr,
        )
    score = model.score(text)
    if options.json:
        print(json.dumps(score._asdict()))
        return
    print(
        f"{score.bits_per_character:.3f} bits per character on {len(plain(text)):,} characters."
    )
    print(
        f"Perplexity {score.perplexity:.2f} on {score.tokens:,} tokens, {score.unknown:,} unknown."
    )
    if score.unknown > score.tokens / 5:
        print(
            "With so many unknown tokens, the perplexity mostly measures guesses of <unk>. "
            "Compare models by their bits per character."
        )


def _decoding(options: argparse.Namespace) -> dict[str, Any]:
    names = "temperature", "top_k", "top_p", "seed"
    return {name: getattr(options, name) for name in names}


def _stream(gpt2: GPT2, options: argparse.Namespace) -> None:
    with steady_speed():
        pieces = gpt2.stream(options.prompt, options.length, **_decoding(options))
        # The last token is written but never read.
        read = max(1, len(gpt2.tokeniser.encode(options.prompt))) + options.length - 1
        if read > gpt2.context:
            print(
                f"The text may outgrow the context of {gpt2.context:,} tokens. Each time "
                "that is full, the model will forget the older half and go on.",
                file=sys.stderr,
            )
        try:
            print(options.prompt, end="", flush=True)
            for piece in pieces:
                print(piece, end="", flush=True)
        finally:
            print(flush=True)


def _write(model: TextModel, options: argparse.Namespace) -> None:
    text = model.generate(options.prompt, options.length, **_decoding(options))
    tokens = model.tokeniser.tokenize(options.prompt, finished=False)
    if unknown := [t for t in dict.fromkeys(tokens) if t not in model.model.vocabulary]:
        print(f"Not in the model's vocabulary: {' '.join(unknown)}", file=sys.stderr)
    print(text, flush=True)


def _generate(options: argparse.Namespace) -> None:
    if options.seed is not None and options.seed < 0:
        raise ValueError(f"--seed must be at least 0, not {options.seed}.")
    if options.length > sys.maxsize:
        raise ValueError(
            f"--length {options.length} is too large. Ask for fewer tokens."
        )
    model = _open_model(options.model)
    try:
        if isinstance(model, GPT2):
            _stream(model, options)
        else:
            _write(model, options)
    except BrokenPipeError:
        # A reader such as head has had enough, which is no fault.
        discard_output()


def add_to(commands: Any) -> None:
    """Add these commands to argparse's subparsers."""
    encoding = {
        "default": "utf-8",
        "metavar": "NAME",
        "help": "of the text (default: utf-8)",
    }

    models = "a model file, a GPT-2 folder, or gpt2 (550 MB, downloaded once)"
    command = commands.add_parser("perplexity", help="measure a model on a text")
    command.set_defaults(run=_perplexity)
    add = command.add_argument
    add("model", metavar="MODEL", help=models)
    add("file", type=user_path, metavar="FILE")
    add(
        "--json",
        action="store_true",
        help="print the keys bits_per_character, perplexity, tokens and unknown",
    )
    add("--encoding", **encoding)

    command = commands.add_parser("generate", help="let a model write")
    command.set_defaults(run=_generate)
    add = command.add_argument
    add("model", metavar="MODEL", help=models)
    add("--prompt", default="", metavar="TEXT", help="the text to go on from")
    add(
        "--length", type=int, default=100, metavar="N", help="new tokens (default: 100)"
    )
    add(
        "--temperature",
        type=float,
        default=1.0,
        metavar="T",
        help="0 is greedy (default: 1)",
    )
    add("--top-k", type=int, metavar="K", help="draw from the K likeliest tokens only")
    add(
        "--top-p",
        type=float,
        metavar="P",
        help="draw from the nucleus of probability P only",
    )
    add("--seed", type=int, metavar="N", help="default: different text each time")

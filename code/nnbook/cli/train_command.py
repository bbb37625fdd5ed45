"""The command that trains a model on the reader's own text."""

import argparse
from pathlib import Path
from typing import Any

from nnbook.cli.terminal import report, user_path
from nnbook.lm.kinds import KINDS
from nnbook.lm.own_text import train
from nnbook.lm.storage import check_destination
from nnbook.text.files import SIZE_LIMIT


def _train(options: argparse.Namespace) -> None:
    out: Path = options.out
    for source in filter(None, [*options.files, options.valid]):
        if out.exists() and source.exists() and out.samefile(source):
            raise ValueError(
                f"--out {out} is one of the texts. Give the model its own name."
            )
    check_destination(out, options.force)
    model = train(
        options.files,
        options.model,
        valid=options.valid,
        order=options.order,
        level=options.level,
        pretokenized=options.pretokenized,
        epochs=options.epochs,
        seed=options.seed,
        encoding=options.encoding,
        report=report,
    )
    history = model.history
    if history and not history.step_loss:
        raise KeyboardInterrupt  # before anything was learned, so there is nothing to save
    model.save(out, options.force)
    kept = (
        f" from epoch {history.best_epoch}"
        if history and history.validation_loss
        else ""
    )
    print(f"Saved the model{kept} as {out}.")
    if history and history.ending == "interrupted":
        raise KeyboardInterrupt


def add_to(commands: Any) -> None:
    """Add this command to argparse's subparsers."""
    command = commands.add_parser(
        "train", help="train a language model on your own text"
    )
    command.set_defaults(run=_train)
    add = command.add_argument
    limit = f"text, plain or gzipped; {SIZE_LIMIT // 10**6} MB in all at most"
    add("files", type=user_path, nargs="+", metavar="FILE", help=limit)
    add("--model", required=True, choices=KINDS)
    add(
        "--out",
        type=user_path,
        required=True,
        metavar="MODEL",
        help="the file to write",
    )
    add("--force", action="store_true", help="replace that file if it exists")
    add(
        "--valid",
        type=user_path,
        metavar="FILE",
        help="validation text (default: 5%% is held out)",
    )
    add(
        "--order",
        type=int,
        metavar="N",
        help="ngram and feedforward see N - 1 earlier tokens",
    )
    add("--level", choices=["word", "char"], default="word", help="default: word")
    add(
        "--pretokenized", action="store_true", help="a sentence a line, split on spaces"
    )
    add("--epochs", type=int, metavar="N", help="default: about two minutes' worth")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="of the text (default: utf-8)",
    )

"""The file of answers that the website exports and imports. See docs/website.md."""

import json
from datetime import datetime, timedelta
from typing import Any, NamedTuple, get_args

from nnbook.exercises.exercise import Status
from nnbook.publish.copies import dates

FORMAT, VERSION = "nnbook answers", 1


class Attempt(NamedTuple):
    """An answer as it is typed in the page, how it fared, and when it was saved."""

    answer: str
    status: Status
    saved: datetime


def read(content: bytes) -> dict[str, list[Attempt]]:
    """Each exercise's attempts, with the current one last."""
    try:
        file = json.loads(content)
    except (ValueError, RecursionError):
        raise ValueError("It is damaged, or is not a file of answers.") from None
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise ValueError("It is not a file of answers from this book.")
    version = file.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError("It comes from a newer edition of the book. Install that one.")
    try:
        if version == VERSION:
            return {id: _attempts(record) for id, record in file["answers"].items()}
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        pass
    raise ValueError("It is damaged.")


def _attempts(record: dict[str, Any]) -> list[Attempt]:
    saved = dates.parse(record["saved"])
    # Those set aside have no date of their own, and must not outrank the current one.
    before = saved - timedelta(milliseconds=1)
    return [*(_attempt(o, before) for o in record["others"]), _attempt(record, saved)]


def _attempt(record: dict[str, Any], saved: datetime) -> Attempt:
    if not isinstance(record["answer"], str) or record["status"] not in get_args(
        Status
    ):
        raise TypeError
    return Attempt(record["answer"], record["status"], saved)


def written(answers: dict[str, list[Attempt]]) -> bytes:
    """The file. By `saved` the page tells which of two answers is the newer."""
    records = {
        id: {
            "answer": current.answer,
            "status": current.status,
            "others": [{"answer": o.answer, "status": o.status} for o in others],
            "saved": current.saved.isoformat("T", "milliseconds"),
        }
        for id, (*others, current) in answers.items()
    }
    file = {"format": FORMAT, "version": VERSION, "answers": records}
    return json.dumps(file, indent=1).encode() + b"\n"

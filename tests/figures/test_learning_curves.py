import pytest

from nnbook.figures.learning_curves import plot_history
from nnbook.nn.history import History


@pytest.mark.parametrize(
    ("train", "validation", "words"),
    [
        ([0.7, 0.4, 0.1], [0.7, 0.4, 0.2], "falls on both"),
        ([0.7, 0.4, 0.1], [0.7, 0.3, 0.5], "has turned upwards"),
        ([0.7, 0.4, 0.9], [0.7, 0.3, 0.9], "the mean loss"),
        ([0.7, 0.69], [0.7, 0.69], "the mean loss"),
        ([0.7, 0.1], [], "the mean loss"),
    ],
)
def test_the_caption_follows_the_curves(train, validation, words):
    history = History(train_loss=train, validation_loss=validation)
    assert words in plot_history(history).caption
    assert plot_history(history, "Mine.").caption == "Mine."

from collections import Counter

import pytest

from nnbook.figures import ch01_why_data as figures
from nnbook.text.acl_titles import YEARS, titles_in


def test_unfavourable_counts_point_left_and_favourable_ones_right():
    picture = figures.word_counts(["a", "b"], Counter(a=3, b=1), Counter(a=2))
    assert [bar.get_width() for bar in picture.figure.axes[0].patches] == [-2, 0, 3, 1]


def test_the_learning_curve_is_drawn_beside_the_rule_and_the_coin():
    lines = figures.learning_curve([10, 100], [0.52, 0.7], 0.6).figure.axes[0].lines
    heights = [list(line.get_ydata()) for line in lines]
    assert heights == [[0.52, 0.7], [0.6, 0.6], [0.5, 0.5]]


def test_a_repeated_word_votes_once_and_an_unseen_word_not_at_all():
    live = figures.live_votes(["dull dull film"], {1: {}, 5: {"dull": -0.5}})
    assert live.data["votes"] == [[[0, 0], [-0.5, 0]]]


def test_the_still_of_the_titles_shows_the_library_counts():
    shares, counts = figures.live_titles().still.figure.axes
    for year, share, count in zip(YEARS, shares.patches, counts.patches, strict=True):
        assert share.get_center()[0] == pytest.approx(year)
        assert share.get_height() == titles_in(year).share
        assert count.get_height() == titles_in(year).neural


def test_a_caption_names_the_balanced_word_and_the_unknown_one():
    caption = figures.word_counts(list("abc"), Counter(a=9, b=5), Counter(b=5)).caption
    assert "“b” is almost" in caption and caption.endswith("sentence: “c”.")


@pytest.mark.parametrize(("rule", "said"), [(0.6, True), (0.4, False), (0.8, False)])
def test_the_learner_is_said_to_overtake_only_if_it_does(rule, said):
    caption = figures.learning_curve([100, 10], [0.7, 0.52], rule).caption
    assert ("overtakes" in caption) == said

"""Plots and live figures for chapter 1: why neural networks."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.picture import Picture
from nnbook.figures.style import BLUE, GREY, ORANGE, subplots, tint
from nnbook.text.acl_titles import YEARS, titles_in
from nnbook.text.tokens import tokenize


def _unknown(words: Iterable[str]) -> str:
    """A sentence for the end of a caption, if there are any such words."""
    quoted = ", ".join(f"“{word}”" for word in dict.fromkeys(words))
    return quoted and f" Unknown, being in no training sentence: {quoted}."


def word_counts(
    words: Sequence[str],
    favourable: Mapping[str, int],
    unfavourable: Mapping[str, int],
) -> Picture:
    """How many sentences of each kind contain each word."""
    figure, axes = subplots(height=0.9 + 0.28 * len(words))
    for name, counts, sign, colour in [
        ("unfavourable", unfavourable, -1, ORANGE),
        ("favourable", favourable, 1, BLUE),
    ]:
        bars = axes.barh(words, [sign * counts[word] for word in words], color=colour)
        axes.bar_label(bars, [str(counts[word]) for word in words], padding=4, size=10)
        side = "left" if sign > 0 else "right"
        axes.text(5 * sign, -1, f"{name} sentences", ha=side, va="center", color=colour)
    axes.axvline(0, color=GREY, linewidth=0.8, linestyle="-")
    axes.set(xticks=[], ylim=(len(words) - 0.4, -1.5))
    axes.margins(x=0.1)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.tick_params(left=False, labelsize=11)
    totals = {word: favourable[word] + unfavourable[word] for word in words}
    balanced = [
        word
        for word, total in totals.items()
        if abs(favourable[word] - unfavourable[word]) < 0.05 * total
    ]
    caption = "A word is good evidence when its bar is lopsided."
    if balanced:
        caption += f" The bar for “{balanced[0]}” is almost perfectly balanced."
    return Picture(
        figure,
        caption=caption + _unknown(word for word in words if not totals[word]),
        alt="Bars of favourable against unfavourable sentences for each word: "
        + ", ".join(f"{w} {favourable[w]} to {unfavourable[w]}" for w in words),
    )


def learning_curve(
    sizes: Sequence[int], accuracies: Sequence[float], rule: float
) -> Picture:
    """Accuracy against the number of training sentences, beside that of a fixed rule."""
    sizes, accuracies = zip(*sorted(zip(sizes, accuracies, strict=True)), strict=True)
    figure, axes = subplots(height=3.0)
    axes.plot(sizes, accuracies, marker="o", label="learned weights")
    axes.axhline(rule, color=ORANGE, linestyle="--", label="our two lists")
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1.4, label="tossing a coin")
    axes.set(xscale="log", xlabel="training sentences", ylabel="validation accuracy")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper left")
    overtakes = accuracies[0] < rule < accuracies[-1]
    return Picture(
        figure,
        caption="The rule needs no examples and gains nothing from them. "
        + ("The learner starts behind it and overtakes it. " if overtakes else "")
        + "Equal steps to the right multiply the data by equal factors.",
        alt=f"Accuracy goes from {accuracies[0]:.0%} with {sizes[0]:,} sentences to "
        f"{accuracies[-1]:.0%} with {sizes[-1]:,}, "
        f"{'crossing' if overtakes else 'beside'} a level line at {rule:.0%}.",
    )


def live_votes(
    sentences: Sequence[str], weights_by_size: Mapping[int, Mapping[str, float]]
) -> LiveFigure:
    """The weight of each word of a sentence, as the training set grows."""
    words = [list(dict.fromkeys(tokenize(sentence))) for sentence in sentences]
    if not words or not all(words):
        raise ValueError("There must be a sentence, and each needs a word to vote.")
    known = set().union(*weights_by_size.values())
    votes = [
        [
            [weights.get(word, 0.0) for word in row]
            for weights in weights_by_size.values()
        ]
        for row in words
    ]
    first = np.array(votes[0][-1])
    figure, axes = subplots(height=2.6)
    bars = axes.barh(words[0], first, color=[BLUE if w > 0 else ORANGE for w in first])
    axes.bar_label(bars, [f"{w:.2f}".replace("-", "−") for w in first], padding=4)
    axes.invert_yaxis()
    axes.set(xlim=(-1.1, 1.1), xlabel="learned weight")
    still = Picture(
        figure,
        caption="Each word votes with its learned weight, to the right for favourable and to "
        "the left for unfavourable. The verdict goes by the total."
        + _unknown(word for row in words for word in row if word not in known),
        alt=f"One bar for each word of a sentence. At first the sentence is “{sentences[0]}”, "
        f"whose weights add up to {first.sum():.2f}.",
    )
    data = {
        "sentences": list(sentences),
        "sizes": list(weights_by_size),
        "words": words,
        "votes": votes,
    }
    return LiveFigure("word-votes", data, still)


def live_threshold_unit() -> LiveFigure:
    """A McCulloch-Pitts unit, with a switch on each input."""
    exciting = {"good reviews": 1, "a friend is going": 1, "cheap tickets": 0}
    veto, threshold = "exam tomorrow", 2
    figure, axes = diagram.canvas(height=2.7, width=6.0)
    unit = diagram.circle(axes, 3.9, 1.35, f"≥ {threshold}?", radius=0.4)
    switches = {**exciting, veto: 0}
    texts = [str(value) for value in switches.values()]
    inputs = diagram.column(axes, 2.0, 1.35, texts, diagram.INPUT, gap=0.65)
    for name, node in zip(switches, inputs, strict=True):
        diagram.label(axes, 1.65, node.y, name, ha="right")
        vetoes = name == veto
        diagram.arrow(axes, node, unit, "veto" * vetoes, at=0.4, dashed=vetoes)
    diagram.arrow(axes, unit, diagram.circle(axes, 5.3, 1.35, "1", diagram.OUTPUT))
    still = Picture(
        figure,
        caption="The unit counts its active exciting inputs and fires if the count reaches the "
        "threshold. The dashed input is a veto.",
        alt="Three exciting inputs and one inhibiting input lead to a unit with a threshold. "
        "At first two exciting inputs are on, the threshold is 2, and the unit fires.",
    )
    data = {"exciting": list(exciting.items()), "veto": veto, "threshold": threshold}
    return LiveFigure("threshold-unit", data, still)


def live_titles() -> LiveFigure:
    """ACL titles that contain "neural", as a share and as a count."""
    counts = [titles_in(year) for year in YEARS]
    figure, (left, right) = subplots(1, 2, height=2.8)
    left.bar(YEARS, [count.share for count in counts], color=BLUE)
    left.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    left.set(title="Share of titles", xlabel="year")
    right.bar(YEARS, [count.neural for count in counts], color=tint(BLUE, 0.6))
    right.set(title="Number of titles", xlabel="year")
    peak = max(YEARS, key=lambda year: titles_in(year).share)
    still = Picture(
        figure,
        caption="Papers at the ACL conference with “neural” in the title, counted in the ACL "
        "Anthology’s conference volumes, without workshops.",
        alt=f"Bars for {YEARS[0]} to {YEARS[-1]}. The share is near zero until 2012, climbs to "
        f"{titles_in(peak).share:.0%} in {peak}, and falls back to {counts[-1].share:.0%}.",
    )
    data = {
        "years": YEARS,
        "neural": [count.neural for count in counts],
        "totals": [count.total for count in counts],
        "start": peak,
    }
    return LiveFigure("acl-titles", data, still)

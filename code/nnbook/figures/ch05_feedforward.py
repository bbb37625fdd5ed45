"""Figures for chapter 5: feedforward networks."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.patches import Rectangle

from nnbook.figures import diagram
from nnbook.figures.live import LiveFigure
from nnbook.figures.notice import notice
from nnbook.figures.picture import Picture
from nnbook.figures.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    subplots,
    tint,
)
from nnbook.nn.activations import relu, softmax
from nnbook.nn.feedforward import Layer, affine, forward

TAGS = ("noun", "verb", "adjective")
_TAG_COLOURS = (ORANGE, BLUE, GREEN, PURPLE, GREY)
_TAG_HATCHES = ("..", "//", "", "xx")


def _tags(count: int) -> list[str]:
    return [TAGS[k] if k < len(TAGS) else f"class {k}" for k in range(count)]


def _symbols(letter: str, count: int, first: int = 1) -> list[str]:
    return [f"${letter}_{{{i}}}$" for i in range(first, first + count)]


def architecture() -> Picture:
    """The tagger's units and connections, named."""
    figure, axes = diagram.canvas(height=3.5)
    inputs = diagram.column(axes, 1.75, 1.9, _symbols("x", 2), diagram.INPUT, gap=1.0)
    hidden = diagram.column(axes, 3.55, 1.9, _symbols("h", 4))
    outputs = diagram.column(axes, 5.35, 1.9, _symbols("y", 3, 0), diagram.OUTPUT, 0.85)
    diagram.connect(axes, inputs, hidden)
    diagram.connect(axes, hidden, outputs)
    for node, clue in zip(inputs, ["article\nbefore?", "noun\nafter?"], strict=True):
        diagram.label(axes, node.x - 0.38, node.y, clue, ha="right")
    for node, tag in zip(outputs, TAGS, strict=True):
        diagram.label(axes, node.x + 0.38, node.y, tag, ha="left")
    for x, name in [(1.75, "inputs"), (3.55, "hidden units"), (5.35, "output units")]:
        diagram.label(axes, x, 0.25, name, color=GREY)
    diagram.label(axes, 2.5, 3.15, r"$W$, $\mathbf{b}$", size=13)
    diagram.label(axes, 4.55, 3.15, "$U$", size=13)
    return Picture(
        figure,
        caption="Every arrow points to the right, and every arrow carries one weight. The first "
        "bundle of arrows will become the matrix W, and the second the matrix U.",
        alt="Two inputs are each joined to four hidden units, and those are each joined to three "
        "output units, labelled noun, verb and adjective.",
    )


def row_of_weights(W: np.ndarray, b: np.ndarray, unit: int) -> Picture:
    """The arrows into one unit, beside its row of W. Units are counted from 1."""
    d, n = W.shape
    if not 1 <= unit <= d:
        raise ValueError(
            f"The units are numbered from 1 to {d}, so there is no {unit}."
        )
    level = 0.16 + 0.31 * max(d, n, 4)
    figure, axes = diagram.canvas(height=2 * level + 0.3, width=5.76 + 0.62 * n)
    inputs = diagram.column(
        axes, 0.5, level, _symbols("x", n), diagram.INPUT, gap=3 / max(n, 2)
    )
    hidden = diagram.column(axes, 2.9, level, _symbols("h", d), gap=0.62)
    diagram.connect(axes, inputs, hidden, colour=FAINT)
    chosen = hidden[unit - 1]
    for j, source in enumerate(inputs):
        text = f"$W_{{{unit}{j + 1}}}$ = {diagram.written(W[unit - 1, j])}"
        diagram.arrow(axes, source, chosen, text, colour=BLUE, width=2, at=0.42)
    top = level + 0.31 * d
    for left, name, values in [
        (4.3, "$W$", W),
        (4.76 + 0.62 * n, r"$\mathbf{b}$", b[:, None]),
    ]:
        texts = [[diagram.written(value) for value in row] for row in values]
        marked = np.indices(values.shape)[0] == unit - 1
        diagram.grid(axes, (left, top), texts, BLUE, marked, cell=0.62)
        diagram.label(axes, left + 0.31 * values.shape[1], top + 0.22, name, size=13)
    diagram.arrow(
        axes, chosen, (4.25, chosen.y), f"row {unit}", colour=BLUE, head=False
    )
    return Picture(
        figure,
        caption=f"The arrows into unit {unit} are row {unit} of W, and its bias is entry {unit} "
        "of b. The first subscript of a weight says where its arrow ends.",
        alt=f"On the left, the arrows from the inputs into hidden unit {unit} are picked out. On "
        "the right, the same weights are a shaded row of the matrix W, next to a shaded bias.",
    )


def batch_shapes() -> Picture:
    """Which row and column make one entry of a batch's scores."""
    figure, axes = diagram.canvas(height=2.8)
    m, n, d, cell = 5, 2, 4, 0.34
    example, unit = np.arange(m) == 1, np.arange(d) == 2
    blocks = [
        (0.7, "$X$", "m × n", GREEN, np.outer(example, np.ones(n))),
        (2.2, r"$W^\top$", "n × d", BLUE, np.outer(np.ones(n), unit)),
        (4.0, r"$\mathbf{b}$", "d, for every row", BLUE, unit[None]),
        (5.95, "scores", "m × d", ORANGE, np.outer(example, unit)),
    ]
    for x, name, shape, colour, marked in blocks:
        rows, columns = marked.shape
        corner = (x - cell * columns / 2, 1.4 + cell * rows / 2)
        diagram.grid(axes, corner, [[""] * columns] * rows, colour, marked, cell)
        diagram.label(axes, x, 2.52, name, size=13)
        diagram.label(axes, x, 0.28, shape, color=GREY)
    for x, sign in [(1.28, "×"), (3.1, "+"), (4.97, "=")]:
        diagram.label(axes, x, 1.4, sign, size=15)
    return Picture(
        figure,
        caption="Five examples pass through four units. The second example's row meets the third "
        "unit's weights and bias, and the score lands in row 2, column 3.",
        alt="A 5 by 2 grid times a 2 by 4 grid, plus a row of 4, equals a 5 by 4 grid. One row, "
        "one column and one bias are shaded, and so is the single score that they make.",
    )


def live_softmax(z: np.ndarray) -> LiveFigure:
    """Logits that the reader moves, singly or together, beside their probabilities."""
    y = softmax(z)
    figure, panels = subplots(1, 2, height=2.8)
    for axes, title, values, colour, style in [
        (panels[0], "logits z", z, BLUE, ".1f"),
        (panels[1], "probabilities y", y, ORANGE, ".3f"),
    ]:
        bars = axes.bar(range(len(z)), values, color=tint(colour, 0.7))
        axes.bar_label(
            bars, [diagram.written(v, style) for v in values], padding=2, size=10
        )
        axes.set(title=title, xlabel="class", xticks=range(len(z)))
        axes.margins(y=0.15)
    still = Picture(
        figure,
        caption="Softmax keeps the order of the logits and turns the gaps between them into "
        "shares of 1. Moving all the logits together changes no share.",
        alt=f"Bars for {len(z)} logits beside bars for their probabilities. At first the largest "
        f"logit, {z.max():g}, takes a probability of {y.max():.3f}.",
    )
    return LiveFigure("softmax-bars", {"z": z}, still)


def live_forward_pass(
    x: np.ndarray,
    W: np.ndarray,
    b: np.ndarray,
    U: np.ndarray,
    phrases: Mapping[str, Sequence[float]],
) -> LiveFigure | Picture:
    """The tagger, worked out one unit at a time on inputs that the reader sets."""
    h = relu(affine(x, W, b))
    z = U @ h
    y = softmax(z)
    tags = _tags(len(y))
    level = 0.33 + 0.38 * max(len(x), len(h), len(y), 4)
    figure, axes = diagram.canvas(height=2 * level - 0.3)
    columns = []
    for place, name, values, colour in [
        (0.6, "inputs x", x, diagram.INPUT),
        (2.3, "hidden h", h, diagram.HIDDEN),
        (4.0, "logits z", z, diagram.OUTPUT),
        (5.6, "probabilities y", y, diagram.OUTPUT),
    ]:
        texts = [diagram.written(value, ".2f") for value in values]
        columns.append(diagram.column(axes, place, level, texts, colour, 0.76, 0.31))
        diagram.label(axes, place, 0.18, name, color=GREY)
    diagram.connect(axes, columns[0], columns[1])
    diagram.connect(axes, columns[1], columns[2])
    for logit, output, tag in zip(columns[2], columns[3], tags, strict=True):
        diagram.arrow(axes, logit, output)
        diagram.label(axes, output.x + 0.4, output.y, tag, ha="left")
    diagram.label(axes, 4.8, level + 0.11 + 0.38 * len(y), "softmax")
    caption = (
        "Each unit needs only its own row of weights and the column of numbers to its left. "
        "Softmax comes last, because it needs all the logits."
    )
    alt = (
        "The tagger with a number in each unit. The starting inputs end in a probability of "
        f"{y.max():.2f} for {tags[y.argmax()]}."
    )
    if len(x) != 2 or len(h) > 4 or len(y) > 3:
        caption += " There is no room to step through a network of this size."
        return Picture(figure, caption, alt)
    still = Picture(figure, caption, alt)
    data = {"x": x, "W": W, "b": b, "U": U, "tags": tags, "phrases": [*phrases.items()]}
    return LiveFigure("forward-pass", data, still)


def tag_maps(
    networks: Mapping[str, Sequence[Layer]],
    phrases: Mapping[str, Sequence[float]],
    caption: str,
) -> Picture:
    """The tag that each network prefers, all over the square of inputs."""
    clues = np.array(list(phrases.values()))
    if clues.shape[-1] != 2:
        return notice(
            f"A map has room for two clues, and these phrases have {clues.shape[-1]}."
        )
    tags = _tags(max(len(layers[-1].b) for layers in networks.values()))
    looks = list(zip(tags, cycle(_TAG_COLOURS), cycle(_TAG_HATCHES), strict=False))
    figure, panels = subplots(1, len(networks), height=4.3, sharey=True, squeeze=False)
    ticks = np.linspace(min(clues.min(), 0) - 0.25, max(clues.max(), 1) + 0.25, 201)
    points = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    verdicts = []
    for axes, (title, layers) in zip(panels[0], networks.items(), strict=True):
        logs = np.log(forward(layers, points) + np.finfo(float).tiny)
        for k, (_, colour, hatch) in enumerate(looks[: logs.shape[-1]]):
            # Contouring a class's lead over its best rival gives borders without jagged edges.
            lead = logs[..., k] - np.delete(logs, k, axis=-1).max(axis=-1)
            region = axes.contourf(
                ticks,
                ticks,
                lead,
                [0, np.inf],
                colors=[tint(colour, 0.3)],
                hatches=[hatch],
            )
            region.set_hatchcolor(tint(colour, 0.55))
        for phrase, x in phrases.items():
            tag = tags[forward(layers, x).argmax()]
            axes.plot(x[0], x[1], "o", color=INK)
            axes.annotate(
                f"{phrase}\n→ {tag}",
                (x[0], x[1]),
                (24, 22) * np.where(np.array(x) > 0.5, -1, 1),
                textcoords="offset points",
                ha="center",
                va="center",
                size=10,
                bbox=backing,
                parse_math=False,
            )
            verdicts.append(f"{title}: {phrase}, {tag}")
        axes.set(title=title, xlabel="$x_1$: article before?", aspect="equal")
        axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    panels[0, 0].set_ylabel("$x_2$: noun after?")
    swatches = [
        Rectangle(
            (0, 0), 1, 1, facecolor=tint(c, 0.3), edgecolor=tint(c, 0.55), hatch=h
        )
        for _, c, h in looks
    ]
    figure.legend(swatches, tags, loc="outside lower center", ncols=len(tags))
    alt = f"The square of inputs, shaded by the winning tag. {'; '.join(verdicts)}."
    return Picture(figure, caption, alt)

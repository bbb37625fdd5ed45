import numpy as np

from nnbook.figures import ch16_gates as figures
from nnbook.figures.ch16_gates_live import live_gates
from nnbook.runs import ladder, long_range


def test_gradients_are_drawn_relative_to_the_last_input():
    axes = figures.gradient_reach({"RNN": np.array([4.0, 2, 1])}).figure.axes[0]
    assert list(axes.lines[0].get_ydata()) == [1, 0.5, 0.25]
    assert axes.get_yscale() == "log"


def test_every_seed_is_drawn_in_its_models_row():
    stored = long_range.load()
    panels = figures.every_seed(stored).figure.axes
    names = [text.get_text() for text in panels[0].get_yticklabels()]
    assert names == list(long_range.CELLS)
    for axes, scores in zip(panels, stored.values(), strict=True):
        for row, (name, marks) in enumerate(zip(names, axes.collections, strict=True)):
            x, y = marks.get_offsets().T
            assert np.array_equal(x, scores[name]) and (y.round() == row).all()


def test_the_bars_and_the_table_give_the_stored_scores():
    stored = ladder.load()
    bars = figures.ladder_bars(stored).figure.axes[0].patches
    assert [bar.get_width() for bar in bars] == [r.test for r in stored.rungs.values()]
    rows = figures.ladder_table(stored).markdown.splitlines()[2:-2]
    for row, (name, rung) in zip(rows, stored.rungs.items(), strict=True):
        assert row.startswith(f"| {name} | {rung.sees} | {rung.parameters:,} |")
        assert row.endswith(f"| {rung.validation:.1f} | {rung.test:.1f} |")


def test_the_live_figure_takes_its_rows_and_the_cell_before_them():
    values = np.arange(10.0).reshape(5, 2) / 10
    trace = dict.fromkeys(["forget", "input", "output", "cell"], values)
    (unit,) = live_gates(["a", "b"], trace, 2, {"slow": 1}).data["units"]
    assert unit["cell"] == [0.5, 0.7] and unit["start"] == 0.3
    assert live_gates(["a"], trace, 0, {"slow": 1}).data["units"][0]["start"] == 0


def test_the_captions_follow_the_results():
    lost, kept = ({"GRU, bias 0": np.array([1, end])} for end in (1e-6, 0.5))
    assert "lose the gradient" in figures.gradient_reach(lost).caption
    assert "lose the gradient" not in figures.gradient_reach(kept).caption
    stored = long_range.load()
    assert "start open" in figures.every_seed(stored).caption
    for gap, scores in stored.items():
        assert "start open" not in figures.every_seed({gap: scores}).caption

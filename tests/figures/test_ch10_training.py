import numpy as np
import pytest

from nnbook.figures import ch10_training as figures
from nnbook.figures.ch10_training_race import RATES, STEPS, SURFACES, path
from nnbook.figures.ch10_training_trials import Run, Trial, attempt, compare
from nnbook.nn.history import Diverged, History
from nnbook.nn.layers import Linear, Sequential

POINTS = np.array([[1.0, 0], [-1, 0]]), np.array([1, 0])


def run_with_margin(margin):
    layer = Linear(2, 2, np.random.default_rng(0))
    layer.weight.data[...] = [[0, 0], [margin, 0]]
    one_wrong = POINTS[0], np.array([1, 1])
    return Run(Sequential(layer), History(), POINTS, one_wrong)


def trial_of(*margins):
    return Trial([run_with_margin(margin) for margin in margins])


def final_cost(surface, optimiser, rate):
    return path(surface, optimiser, rate)[-1, 2]


def test_the_table_has_the_mean_and_range_over_seeds():
    row = compare({"ours": trial_of(1, 3)}).markdown.splitlines()[-1]
    assert row == "| ours | 100% | 50% | **1.18** (0.81–1.55) |"


def test_a_trial_beats_another_only_if_the_ranges_do_not_overlap():
    assert trial_of(1, 2).beats(trial_of(3, 4))
    assert not trial_of(1, 3).beats(trial_of(2, 4))


def test_a_trial_needs_a_run():
    with pytest.raises(ValueError, match="at least one run"):
        Trial([])


def test_the_sweep_plots_training_accuracy():
    row = [trial_of(1, -1), trial_of(1, 2)]
    picture = figures.rate_sweep([0.1, 1], {"one": row, "other": row})
    assert list(picture.figure.axes[0].lines[0].get_ydata()) == [50, 100]


@pytest.mark.parametrize("name", SURFACES)
def test_each_contour_joins_points_of_equal_cost(name):
    surface, angles = SURFACES[name], np.linspace(0, 6, 7)
    for along, across in surface.contours:
        points = along * np.cos(angles) + 1j * across * np.sin(angles)
        points *= np.exp(1j * np.radians(surface.tilt))
        assert np.ptp(surface.cost(points.real, points.imag)) < 1e-9


def test_plain_descent_follows_its_closed_form():
    k = np.arange(STEPS + 1)
    expected = np.column_stack([-4 * 0.98**k, 2 * 0.2**k])
    assert np.allclose(path("narrow valley", "SGD", 0.1)[:, :2], expected)


def test_in_the_valley_momentum_ends_lower_and_sgd_is_thrown_out():
    sgd = final_cost("narrow valley", "SGD", 0.1)
    assert final_cost("narrow valley", "momentum", 0.1) < sgd / 5
    assert len(path("narrow valley", "SGD", 0.3)) < STEPS


@pytest.mark.parametrize("optimiser", ["SGD", "momentum"])
@pytest.mark.parametrize("rate", RATES[:3])
def test_tilting_does_not_affect_rules_with_one_step_size(optimiser, rate):
    straight, tilted = (
        path(f"{kind} valley", optimiser, rate) for kind in ("narrow", "tilted")
    )
    assert np.allclose(straight[:, 2], tilted[:, 2])


@pytest.mark.parametrize("optimiser", ["RMSProp", "Adam"])
def test_adaptive_rules_lead_except_in_the_tilted_valley(optimiser):
    for surface in SURFACES:
        rival = min(final_cost(surface, name, 0.1) for name in ("SGD", "momentum"))
        leads = final_cost(surface, optimiser, 0.1) < rival
        assert leads == (surface != "tilted valley")


def overflowing(seed):
    raise Diverged("The rate is too high.", History())


def test_a_run_that_diverges_is_reported_and_never_averaged_away():
    mixed = Trial([run_with_margin(1), attempt(overflowing, 0)])
    assert "| – | – | 1 of 2 runs diverged |" in compare({"ours": mixed}).markdown
    assert trial_of(0.5).beats(mixed) and not mixed.beats(trial_of(3))
    with pytest.raises(Diverged, match="too high"):
        figures.decay_maps({"ours": mixed})

    picture = figures.rate_sweep([1, 9], {"SGD": [trial_of(1, -1), mixed]})
    assert "diverged" in picture.caption and "can fit" not in picture.caption
    assert "SGD does best at 1." in picture.alt


def test_the_map_covers_inputs_of_any_scale():
    points = POINTS[0] * 400 + [[2000, 0.04], [2000, 0.06]], POINTS[1]
    run = run_with_margin(1)._replace(training=points)
    [axes] = figures.decay_maps({"raw": Trial([run])}).figure.axes
    assert [*axes.get_xlim(), *axes.get_ylim()] == pytest.approx(
        [1000, 3000, 0.025, 0.075]
    )

from nnbook.figures import ch22_pytorch as figures


def test_a_tied_table_is_drawn_once_and_an_unfilled_place_gets_zeros():
    sources = {"in": "table", "out": "table", "second bias": None}
    texts = [text.get_text() for text in figures.crossing(sources).figure.axes[0].texts]
    assert texts[2:] == [
        *["table", "in"],
        *["out", "tied"],
        *["zeros", "second bias", "then frozen"],
    ]


def test_each_library_has_its_own_losses_drawn_from_step_one():
    lines = figures.side_by_side([3, 2], [5, 4]).figure.axes[0].lines
    assert {line.get_label(): line.get_xydata().tolist() for line in lines} == {
        "nnbook": [[1, 3], [2, 2]],
        "PyTorch": [[1, 5], [2, 4]],
    }


def test_gaps_are_powers_of_ten_with_rounding_error_hidden():
    runs = {"sound": [3 + 1e-15, 2, 1], "faulty": [3, 1.99]}
    data = figures.live_faults([3.0, 2.0, 1.0], runs).data
    assert data["ours"] == [3, 2] and data["floor"] == -10
    assert data["runs"] == [
        {"name": "sound", "losses": [3, 2], "powers": [-10, -10]},
        {"name": "faulty", "losses": [3, 1.99], "powers": [-10, -2]},
    ]


def test_the_caption_says_whether_the_runs_agree():
    assert "every turn" in figures.side_by_side([3, 2], [3, 2 + 1e-13]).caption
    assert "at step 2" in figures.side_by_side([3, 2], [3, 2.001]).caption


def test_a_run_that_diverges_is_drawn_as_far_as_it_goes():
    figure = figures.live_faults([3, 2, 1], {"wild": [3, 9, float("nan")]})
    assert figure.data["runs"][0]["losses"] == [3, 9]
    assert "wild, step 2" in figure.still.alt
